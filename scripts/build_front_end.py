"""Train the English front end on GUM and EWT. Needs PyTorch; see docs/models.md.

    python scripts/build_front_end.py --data DIR --vectors DIR --work DIR

WORK/final is the model to bundle. An interrupted run goes on from its last checkpoint.
"""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from english_data import NON_COMMERCIAL

from coreftree.training.front_end.stages import build


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "--data", type=Path, required=True, help="holds gum.tar.gz and ud/en_ewt-train.conllu.gz"
    )
    parser.add_argument(
        "--vectors", type=Path, required=True, help="the vocab folder of en_core_web_lg 3.8.0"
    )
    parser.add_argument("--work", type=Path, required=True, help="for checkpoints and finished models")
    parser.add_argument("--steps", type=int, default=14_000, help="of the final stage")
    options = parser.parse_args()
    for line in build(options.data, options.vectors, options.work, options.steps, NON_COMMERCIAL):
        print(line, file=sys.stderr)


if __name__ == "__main__":
    main()
