"""Distil the bundled model `en`; see docs/models.md. An interrupted run goes on.

python scripts/build_english.py --data DIR --work DIR
"""

from __future__ import annotations

import english_data
from english_prose import further_prose, prose
from english_teachers import SOURCES, WORDS, Teachers

from coreftree.resolver.model import Model
from coreftree.resolver.model_file import save_model

ENCODER_SOURCE = "all-MiniLM-L6-v2 (Reimers & Gurevych 2019; Wang et al. 2020; Apache 2.0)"
FIRST_STAGE = {"window": 300, "epochs": 1, "auxiliary_epochs": 1}
# Which neurons matter shows only in an encoder that already does the task.
LATER_STAGES = {
    "encoder_neurons": 768, "epochs": 2, "auxiliary_epochs": 2, "batch": 700,
    "sources": [*SOURCES, ENCODER_SOURCE],
}  # fmt: skip


def main() -> None:
    options = english_data.arguments("en.coreftree", __doc__).parse_args()
    data, teachers = options.data, Teachers(options.data, options.work)

    def first() -> Model:
        return teachers.teach(prose(data, 300_000), config=FIRST_STAGE)

    def second() -> Model:
        start = teachers.kept("en-1", first)
        return teachers.teach(further_prose(data, WORDS, 2_600_000), start=start, config=LATER_STAGES)

    start = teachers.kept("en-2", second)
    save_model(
        teachers.teach(prose(data, WORDS), both=True, start=start, config=LATER_STAGES), options.output
    )


if __name__ == "__main__":
    main()
