"""Induce the English templates that `latent-trees` merges with those of Chinese and Arabic.

    python scripts/build_templates.py DATA

They are set (a) of Fernandes et al. 2014, section 7.5: from the pairs of sieves 2 to 5. DATA holds ontogum/.
"""

import sys
from pathlib import Path

from english_data import NON_COMMERCIAL

import coreftree
from coreftree.languages.language import ENGLISH_TEMPLATES
from coreftree.learning.templates import format_templates

CONFIG = {"sieves": ["alias", "head", "discourse", "pronouns"], "merging": False, "epochs": 1}
HEADER = "# By scripts/build_templates.py, from OntoGUM train (Zhu, Pradhan & Zeldes 2021; CC BY 4.0).\n"

if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    documents = coreftree.read(Path(sys.argv[1]) / "ontogum" / "train.conll.gz")
    usable = [document for document in documents if document.genre not in NON_COMMERCIAL]
    resolver = coreftree.train(usable, system="latent-trees", config=CONFIG, progress=print)
    Path(ENGLISH_TEMPLATES).write_text(HEADER + format_templates(resolver.info()["templates"]))
