"""Measure speed, memory and scaling, for docs/scaling.md.

    python benchmarks/performance.py DATA [--only speed,start-up,book,shapes,corpus,jobs,training]

DATA holds ontogum/ and litbank.tar.gz. Inputs and models are kept in --work. It needs Linux and psutil.
"""

import argparse
import filecmp
import json
import os
import platform
import re
import sys
import tempfile
import textwrap
from pathlib import Path

# A CPU second must mean one thread's. This has to be set before NumPy is imported.
os.environ.update(dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1"))

from performance_tools import SHAPES, STAGES, Inputs, alone, resolve, run, seconds, stages, stream

import coreftree

ROOT = Path(__file__).resolve().parents[1]
RESOLVE = ("resolve", "--model", "en-fast")
REPEATS = 5


def table(*rows):
    lines = [f"| {' | '.join(map(str, row))} |" for row in rows]
    return "\n".join([lines[0], "|---" + "|--:" * (len(rows[0]) - 1) + "|", *lines[1:]])


def least(*functions):
    """Each function's best time after a first call. They take turns, so that a busy spell spares none."""
    rounds = [list(map(seconds, functions)) for _ in range(REPEATS + 1)]
    return list(map(min, zip(*rounds[1:], strict=True)))


def count_tokens(path):
    return sum(len(document.words) for document in coreftree.read(path))


def speed(inputs):
    parsed = []
    for system, format in (
        ("latent-trees", "conll"),
        ("latent-trees", "conllu"),
        ("softmax-trees", "conllu"),
    ):
        path, model = inputs.repeated("dev", format, 3), inputs.model(system, format)
        [best] = least(lambda: resolve(path, "--model", model))  # noqa: B023
        parsed.append((f"`{system}`", f"`{format}`", f"{count_tokens(path) / best:,.0f}"))
    return f"""`coreftree resolve` on OntoGUM dev three times over, with default models from OntoGUM train.

{table(("Recipe", "Format", "Tokens/s"), *parsed)}"""


def start_up(inputs):
    paragraph = inputs.text("paragraph.txt", lambda: [json.loads(inputs.paragraphs()[1])["text"]])
    with tempfile.TemporaryDirectory() as empty:
        cost = run("resolve", paragraph, env={**os.environ, "NUMBA_CACHE_DIR": empty})
    return f"""The first run compiles Numba's kernels, so `en` takes {cost.cpu:.0f} seconds for a paragraph.
They are cached beside the package, else in the user's cache folder, or in `NUMBA_CACHE_DIR`. If none of these
is writable, every run compiles them."""


def book(inputs):
    paths = [inputs.book(500_000, step) for step in (10, 1)]
    words = [len(path.read_text().split()) for path in paths]
    _, times, _, html_time, html_memory = zip(
        *(alone(stages, path, "en-fast") for path in paths), strict=True
    )
    rows = [(stage, *(f"{value:.1f}" for value in pair)) for stage, *pair in zip(STAGES, *times, strict=True)]
    rows.append(("HTML view", *(f"{value:.1f}" for value in html_time)))
    return f"""One text of LitBank's novels and GUM's documents, repeated. The HTML view explains only the
first mentions, and brings the book's memory to {html_memory[1]:,.0f} MB.

{table(("Stage", *(f"{count:,} words" for count in words)), *rows)}"""


def shapes(inputs):
    rows = []
    for name, (format, _) in SHAPES.items():
        model = "sieves" if format == "conll" else "en-fast"
        small, large = (alone(stages, inputs.shape(name, tokens), model) for tokens in (10_000, 100_000))
        times = (f"{sum(one.times):.1f} + {one.html_time:.1f}" for one in (small, large))
        rows.append((name, *times, f"{large.html_memory:,.0f}"))
    return f"""Made to provoke quadratic work: parsing to rewriting + the HTML view. The last needs `sieves`,
which reads constituents.

{table(("Document", "10,000 tokens", "100,000 tokens", "MB"), *rows)}"""


def corpus(inputs):
    small = inputs.corpus(300)
    large = inputs.text("corpus-300-10.jsonl", lambda: [small.read_text()] * 10)
    (time, memory), (more_time, more_memory) = (alone(stream, small, path) for path in (small, large))
    return f"""After start-up, 300 paragraphs in JSON lines take {time:.1f} seconds and {memory:.0f} MB, and
3,000 take {more_time:.0f} seconds and {more_memory:.0f} MB."""


def jobs(inputs):
    documents = 8000
    path, outputs = inputs.corpus(documents), [inputs.work / f"jobs-{count}.jsonl" for count in (1, 2)]
    run(*RESOLVE, inputs.corpus(150))
    one, two = (run(*RESOLVE, path, "--jobs", count, "-o", output) for count, output in enumerate(outputs, 1))
    if not filecmp.cmp(*outputs, shallow=False):
        sys.exit("one process and two gave different outputs")
    return f"""On {documents:,} paragraphs, `--jobs 2` is {one.wall / two.wall:.2f} times as fast as one
process by the wall clock, and takes {two.resident:.0f} MB in all."""


def training(inputs):
    config = inputs.text("fifty.toml", lambda: ["epochs = 50\n"])
    options = (
        "--system",
        "latent-trees",
        "--config",
        config,
        "--jobs",
        2,
        "-o",
        inputs.work / "cost.coreftree",
    )
    tokens, rows = count_tokens(inputs.gum("train", "conll")), []
    for times in (1, 10):
        cost = run("train", inputs.repeated("train", "conll", times), *options)
        rows.append((f"{tokens * times:,}", *(f"{value:,.0f}" for value in cost)))
    return f"""`coreftree train --system latent-trees --jobs 2`, 50 epochs without dev data, on OntoGUM
train's Penn trees and on ten copies. The last column omits mapped files, whose pages the system can reclaim.

{table(("Tokens", "Wall clock", "CPU", "MB, all processes", "Without files"), *rows)}"""


SECTIONS = {
    "speed": ("Parsed input", speed),
    "start-up": ("The first run", start_up),
    "book": ("The stages of a book", book),
    "shapes": ("Awkward documents", shapes),
    "corpus": ("Many documents", corpus),
    "jobs": ("Two processes", jobs),
    "training": ("Training", training),
}


def machine():
    """Other work slows every figure, so each section says how much there was."""
    named = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    processor = named[1] if named else platform.machine()
    return f"*{processor}, Python {platform.python_version()}, load {os.getloadavg()[0]:.1f}.*"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", default=",".join(SECTIONS), help="sections, separated by commas")
    parser.add_argument("--work", type=Path, default=ROOT / "build" / "performance")
    arguments = parser.parse_args()
    names = arguments.only.split(",")
    if unknown := set(names) - set(SECTIONS):
        parser.error(f"there is no section {min(unknown)}; choose from {', '.join(SECTIONS)}")
    inputs = Inputs(arguments.data.resolve(), arguments.work.resolve())
    for title, measure in map(SECTIONS.get, names):
        print(f"measuring: {title}", file=sys.stderr)
        blocks = [*measure(inputs).split("\n\n"), machine()]
        text = "\n\n".join(
            block if block[0] == "|" else textwrap.fill(block, 120, break_on_hyphens=False)
            for block in blocks
        )
        print(f"## {title}\n\n{text}\n", flush=True)


if __name__ == "__main__":
    main()
