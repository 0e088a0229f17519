"""Train the bundled model `en-accurate`; see docs/models.md. An interrupted run goes on where it was.

python scripts/build_accurate.py --data DIR --work DIR
"""

from __future__ import annotations

import english_data
import english_prose
from english_teachers import BASE_SOURCE, SOURCES, WORDS, Teachers

from coreftree.resolver.model_file import save_model

SETTINGS = {
    "epochs": 1, "auxiliary_epochs": 1, "batch": 600, "learning_rate": 0.0007,
    "sources": [*SOURCES, BASE_SOURCE],
}  # fmt: skip


def main() -> None:
    options = english_data.arguments("en-accurate.coreftree", __doc__).parse_args()
    teachers, prose = Teachers(options.data, options.work), english_prose.prose(options.data, WORDS)
    save_model(teachers.teach(prose, both=True, start=teachers["base"], config=SETTINGS), options.output)


if __name__ == "__main__":
    main()
