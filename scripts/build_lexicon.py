"""Compile the English lexicon of gender, number, animacy and class.

    python scripts/build_lexicon.py --data DATA --wordnet /usr/share/wordnet

DATA/lexicons holds Bergsma & Lin's counts (gender.a?.gz) and gendered_words.json.gz. Stored models depend
on every entry, so a lexicon that differs must ship under a new name, beside the old one.
"""

from __future__ import annotations

import argparse
import gzip
import json
import re
from collections import defaultdict
from pathlib import Path

from coreftree.mentions.lexicon import LexiconEntry, lexicon_path

MIN_COUNT = 15
WORD = re.compile(r"[^\W\d_][\w'.&-]*")
# WordNet's lexicographer files for nouns, numbered from 3.
CLASSES = """top act animal artifact attribute body cognition communication event feeling food group location
    motive object person phenomenon plant possession process
    quantity relation shape state substance time""".split()  # noqa: SIM905


def verdict(masculine: int, feminine: int, neuter: int, plural: int) -> str:
    """What the pronouns that were seen with a noun say of it, where they are clear."""
    human = masculine + feminine
    if plural > 2 * (human + neuter):
        return "plural"
    if neuter > 2 * human:
        return "neuter"
    if human > 2 * neuter:
        return (
            "masculine" if masculine > 4 * feminine else "feminine" if feminine > 3 * masculine else "human"
        )
    return ""


def read_counts(folder: Path) -> tuple[dict[str, str], dict[str, str]]:
    """The verdicts on words that stand alone, and on words that begin a longer name."""
    alone, given = {}, {}
    for path in sorted(folder.glob("gender.a?.gz")):
        with gzip.open(path, "rt", encoding="utf-8", errors="replace") as lines:
            for line in lines:
                phrase, _, numbers = line.partition("\t")
                word = phrase.removesuffix(" !")
                if WORD.fullmatch(word) and sum(counts := [int(n) for n in numbers.split()]) >= MIN_COUNT:
                    if word == phrase:
                        alone[word] = verdict(*counts)
                    elif (said := verdict(*counts)) in ("masculine", "feminine", "human"):
                        given[word] = said
    return alone, given


def read_wordnet(folder: Path) -> tuple[dict[str, str], dict[str, list[str]]]:
    """The class of each common noun's first sense, and each noun's irregular plurals."""
    synsets = {}
    for line in (folder / "data.noun").read_text().splitlines():
        if not line.startswith(" "):
            offset, number, _, size, *rest = line.split()
            synsets[offset] = CLASSES[int(number) - 3], rest[: 2 * int(size, 16) : 2]
    classes = {}
    for line in (folder / "index.noun").read_text().splitlines():
        if not line.startswith(" "):
            word, _, senses, *rest = line.split()
            # A sense spelt with a capital is somebody's name.
            common = [synsets[offset][0] for offset in rest[-int(senses) :] if word in synsets[offset][1]]
            if common and WORD.fullmatch(word) and "_" not in word:
                classes[word] = common[0]
    classes |= {"person": "person", "individual": "person", "animal": "animal", "creature": "animal"}
    irregular = defaultdict(list)
    for line in (folder / "noun.exc").read_text().splitlines():
        plural, singular, *_ = line.split()
        irregular[singular].append(plural)
    return classes, irregular


def read_natural_gender(path: Path) -> dict[str, str]:
    """The gender of each noun's first sense for a person. Unlike counts, this has doctors of either sex."""
    senses = json.loads(gzip.decompress(path.read_bytes()))
    senses.sort(key=lambda sense: sense.get("wordnet_senseno", ""), reverse=True)
    names = {"m": "masculine", "f": "feminine"}
    return {sense["word"].lower(): names.get(sense["gender"], "") for sense in senses}


def regular_plural(word: str) -> str:
    if word.endswith("man"):
        return word[:-3] + "men"
    if re.search("[^aeiou]y$", word):
        return word[:-1] + "ies"
    return word + ("es" if word.endswith(("s", "x", "z", "ch", "sh")) else "s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--wordnet", type=Path, required=True, help="WordNet 3.0's dict folder")
    parser.add_argument("--output", type=Path, default=lexicon_path("english-1"))
    options = parser.parse_args()

    alone, given = read_counts(options.data / "lexicons")
    natural = read_natural_gender(options.data / "lexicons" / "gendered_words.json.gz")
    classes, irregular = read_wordnet(options.wordnet)
    singulars = {}
    for word in sorted(classes):
        for plural in (*irregular.get(word, ()), regular_plural(word)):
            # Unattested plurals would double the file for nothing.
            if plural in alone:
                singulars[plural] = word

    groups = defaultdict(list)
    for word in sorted({*alone, *given, *classes}):
        category = classes.get(singulars.get(word, word), "")
        gender = natural.get(word, "") if category == "person" else ""
        entry = LexiconEntry(alone.get(word, ""), given.get(word, ""), gender, category)
        if any(entry):
            groups[entry].append(word)
    text = "".join(f"{','.join(entry)}\t{' '.join(words)}\n" for entry, words in sorted(groups.items()))
    options.output.write_bytes(gzip.compress(text.encode(), mtime=0))
    print(f"{options.output}: {sum(map(len, groups.values())):,} words")


if __name__ == "__main__":
    main()
