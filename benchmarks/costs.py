"""What the English models cost in time and memory.

    OMP_NUM_THREADS=1 python benchmarks/costs.py DATA speed|start|book [MODEL...]

DATA holds ontogum/ and prose/. `speed` needs spaCy's en_core_web_sm, and `book` takes one model.
"""

from __future__ import annotations

import argparse
import gzip
import json
import resource
import subprocess
import sys
import time
from pathlib import Path

import coreftree
from coreftree.languages.identifying import identify


def dev_texts(data: Path) -> list[str]:
    return [document.text for document in coreftree.read(data / "ontogum" / "dev.conllu.gz")]


def speed(options: argparse.Namespace) -> None:
    import spacy

    whole = dev_texts(options.data)[::4]
    words = " ".join(whole).split()
    paragraphs = [" ".join(words[start : start + 70]) for start in range(0, 3500, 70)]
    pipes = {"en_core_web_sm": spacy.load("en_core_web_sm").pipe}
    pipes |= {name: coreftree.load(name).pipe for name in options.models}
    # The language identifier loads at the first doubtful text. That is a cost of starting, not of speed.
    identify("Dette er ikke skrevet på engelsk.")
    for label, texts in (("whole documents", whole), ("paragraphs of 70 words", paragraphs)):
        rates = {}
        for name, pipe in pipes.items():
            list(pipe([" ".join(words[-400:])]))
            started = time.process_time()
            list(pipe(texts))
            rates[name] = len(" ".join(texts).split()) / (time.process_time() - started)
            ratio = rates[name] / rates["en_core_web_sm"]
            print(f"{label}, {name}: {rates[name]:,.0f} words per CPU second, {ratio:.2f} times spaCy's")


def start(options: argparse.Namespace) -> None:
    paragraph = " ".join(dev_texts(options.data)[0].split()[:150]).encode()
    for name in options.models:
        times = []
        for _ in range(3):
            started = time.monotonic()
            command = [Path(sys.executable).with_name("coreftree"), "resolve", "--model", name]
            subprocess.run(command, input=paragraph, check=True, capture_output=True)
            times.append(time.monotonic() - started)
        print(f"{name}: {min(times):.1f} s from starting the command to a paragraph's chains")


def stories(data: Path, length: int) -> str:
    """Whole stories, and then as much of one as makes this many words."""
    parts = []
    with gzip.open(data / "prose" / "stories.jsonl.gz") as lines:
        for line in lines:
            parts.append(text := json.loads(line)["text"])
            if (words := len(text.split())) >= length:
                parts[-1] = text.removesuffix("".join(text.split(maxsplit=length)[length:]))
                break
            length -= words
    return "\n\n".join(parts)


def book(options: argparse.Namespace) -> None:
    """One text of growing length. Peak memory never falls, so the order matters."""
    resolver = coreftree.load(options.models[0])
    resolver("Loading takes a while. It happens once.")
    for length in (options.words // 10, options.words):
        text, started = stories(options.data, length), time.process_time()
        result = resolver(text)
        result.explain(result.links[-1].anaphor)
        seconds = time.process_time() - started
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print(f"{length:,} words: {seconds:.0f} CPU s, peak {peak:,.0f} MB", flush=True)
        del result


def main() -> None:
    parts = {"speed": speed, "start": start, "book": book}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("part", choices=parts)
    parser.add_argument("models", nargs="*", metavar="MODEL", default=["en", "en-accurate", "en-fast"])
    parser.add_argument("--words", type=int, default=500_000, help="of the book")
    options = parser.parse_args()
    parts[options.part](options)


if __name__ == "__main__":
    main()
