"""Measure speed, memory and scaling, and write the figures into docs/performance.md.

    python benchmarks/performance.py DATA [--only speed,start-up,book,shapes,corpus,jobs,training]

DATA holds ontogum/ and litbank.tar.gz. Each section of the page is replaced as soon as it is measured, and
the others stay. Inputs and models are kept in --work. It needs Linux and psutil.
"""

import argparse
import filecmp
import json
import os
import platform
import re
import shutil
import sys
import tempfile
import textwrap
from pathlib import Path

# A CPU second must mean one thread's. This has to be set before NumPy is imported.
os.environ.update(dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1"))

from performance_tools import SHAPES, STAGES, Inputs, alone, resolve, run, seconds, stages, stream

import coreftree

PAGE = Path(__file__).resolve().parents[1] / "docs" / "performance.md"
RESOLVE = ("resolve", "--model", "en-fast")
REPEATS = 5
OPENING = """# Performance

[Models](models.md#time-and-memory) has the costs of `en` and `en-accurate`. This page has those of the
pipeline around the linear models.

One command measures every figure here and writes this page. `--only book,jobs` measures those sections
alone.

<!-- not run -->
```sh
python benchmarks/performance.py DATA  # the folder that holds ontogum/ and litbank.tar.gz
```

Times are CPU seconds unless they say wall clock. Memory is the peak of resident memory. Other work on the
machine slows every figure, so each section gives the load average at its end. [scaling.md](scaling.md)
has the options.
"""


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
    return f"""From parsed input, `coreftree resolve` reads OntoGUM dev three times over and writes it in its
own format. The models are trained on OntoGUM train with default settings.

{table(("Recipe", "Format", "Tokens/s"), *parsed)}"""


def start_up(inputs):
    paragraph = inputs.text("paragraph.txt", lambda: [json.loads(inputs.paragraphs()[1])["text"]])
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        wall = Path(scratch, "wall")
        wall.touch()
        for number, (name, writable, cache) in enumerate((
            ("Ordinary install", True, Path(scratch, "unused")),
            ("Read-only install", False, Path(scratch, "cache")),
            ("Read-only install and home folder", False, wall / "cache"),
        )):  # fmt: skip
            package = Path(scratch, str(number), "coreftree")
            shutil.copytree(
                Path(coreftree.__file__).parent, package, ignore=shutil.ignore_patterns("__pycache__")
            )
            # A file in the way of the cache's folder stops even root, as permissions would not.
            for module in () if writable else package.rglob("__init__.py"):
                module.with_name("__pycache__").touch()
            env = {**os.environ, "PYTHONPATH": str(package.parent), "XDG_CACHE_HOME": str(cache)}
            env.pop("NUMBA_CACHE_DIR", None)
            first, *later = (run(*RESOLVE, paragraph, env=env) for _ in range(3))
            rows.append((name, *(f"{cost.wall:.1f} ({cost.cpu:.1f})" for cost in (first, min(later)))))
    return f"""Seconds for `coreftree resolve` with `en-fast` on a paragraph of
{len(paragraph.read_text().split())} words: wall clock, and CPU in brackets. The first run compiles Numba's
kernels. They are cached beside the package, else in the user's cache folder, else not at all;
`NUMBA_CACHE_DIR` names another place.

{table(("", "First run", "Later runs"), *rows)}"""


def book(inputs):
    paths = [inputs.book(500_000, step) for step in (10, 1)]
    words = [len(path.read_text().split()) for path in paths]
    tokens, times, memory, html_time, html_memory = zip(
        *(alone(stages, path, "en-fast") for path in paths), strict=True
    )

    def row(name, values, style):
        return name, *(format(value, style) for value in values), f"{values[1] / values[0]:.1f}"

    rows = [
        row("Words", words, ","),
        row("Tokens", tokens, ","),
        *(row(f"{stage}, s", pair, ".2f") for stage, *pair in zip(STAGES, *times, strict=True)),
        row("**All of these, s**", list(map(sum, times)), ".1f"),
        row("**Memory, MB**", memory, ",.0f"),
        row("Then the HTML view, s", html_time, ".1f"),
        row("Memory with the view, MB", html_memory, ",.0f"),
    ]
    return f"""`en-fast` on one text made of LitBank's novels and GUM's documents, begun again when they run
out, and on a tenth of its passages. Scoring includes features and chains. The HTML page explains only a
document's first mentions, so that stage grows more slowly than the text.

{table(("", "A tenth", "The book", "Ratio"), *rows)}"""


def shapes(inputs):
    heads = "Document", "10,000 tokens, s", "100,000 tokens, s", "Ratio", "The two views, s", "Memory, MB"
    rows = []
    for name, (format, _) in SHAPES.items():
        model = "sieves" if format == "conll" else "en-fast"
        small, large = (alone(stages, inputs.shape(name, tokens), model) for tokens in (10_000, 100_000))
        before, after = sum(small.times), sum(large.times)
        page = f"{small.html_time:.2f}, {large.html_time:.2f}"
        rows.append(
            (
                name,
                f"{before:.2f}",
                f"{after:.2f}",
                f"{after / before:.1f}",
                page,
                f"{large.html_memory:,.0f}",
            )
        )
    return f"""From parsing to rewriting, and then the HTML view, on documents made to provoke quadratic
work. The model is `en-fast`, and for the nested noun phrases `sieves`, since `en-fast` reads no constituents.

{table(heads, *rows)}"""


def corpus(inputs):
    small = inputs.corpus(300)
    large = inputs.text("corpus-300-10.jsonl", lambda: [small.read_text()] * 10)
    (time, memory), (more_time, more_memory) = (alone(stream, small, path) for path in (small, large))
    rows = (
        ("Seconds", f"{time:.1f}", f"{more_time:.1f}", f"{more_time / time:.1f}"),
        ("Memory, MB", f"{memory:.0f}", f"{more_memory:.0f}", f"{more_memory / memory:.2f}"),
    )
    return f"""`coreftree resolve` with `en-fast` on paragraphs in JSON lines, and on the same ten times over,
without start-up.

{table(("", "300 documents", "3,000 documents", "Ratio"), *rows)}"""


def jobs(inputs):
    documents = 8000
    path, outputs = inputs.corpus(documents), [inputs.work / f"jobs-{count}.jsonl" for count in (1, 2)]
    run(*RESOLVE, inputs.corpus(150))
    costs = [run(*RESOLVE, path, "--jobs", count, "-o", output) for count, output in enumerate(outputs, 1)]
    words = sum(len(document.text.split()) for document in coreftree.read(path))
    rows = (
        (
            count,
            f"{cost.wall:.1f}",
            f"{cost.cpu:.1f}",
            f"{costs[0].wall / cost.wall:.2f}",
            f"{cost.resident:.0f}",
        )
        for count, cost in enumerate(costs, 1)
    )
    same = "are the same, byte for byte" if filecmp.cmp(*outputs, shallow=False) else "**differ**"
    return f"""`coreftree resolve --jobs` with `en-fast` on {documents:,} paragraphs of {words:,} words,
start-up included. The outputs {same}.

{table(("Jobs", "Wall clock, s", "CPU, s", "Speed-up", "Memory of all processes, MB"), *rows)}"""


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
    return f"""`coreftree train --system latent-trees --jobs 2` for 50 epochs without dev data, on OntoGUM
train with its Penn trees, and on the same ten times over. Memory is summed over the processes. Documents
and features lie in a mapped temporary file, whose pages the system takes back when it is short; the last
column leaves out the pages of files.

{table(("Tokens", "Wall clock, s", "CPU, s", "Memory, MB", "Without files, MB"), *rows)}"""


SECTIONS = {
    "speed": ("Speed", speed),
    "start-up": ("Start-up", start_up),
    "book": ("A book as one document", book),
    "shapes": ("Awkward documents", shapes),
    "corpus": ("Ten times the corpus", corpus),
    "jobs": ("Two processes", jobs),
    "training": ("Training", training),
}


def machine():
    named = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    processor = named[1] if named else platform.machine()
    return (
        f"Measured on {len(os.sched_getaffinity(0))} cores of {processor}, "
        f"with Python {platform.python_version()}, at a load of {os.getloadavg()[0]:.1f}."
    )


def write_section(title, text):
    known = (
        dict(re.findall(r"(?ms)^## (.*?)\n\n(.*?)\s*(?=^## |\Z)", PAGE.read_text())) if PAGE.exists() else {}
    )
    known[title] = text
    sections = [f"## {title}\n\n{known[title]}\n" for title, _ in SECTIONS.values() if title in known]
    PAGE.write_text("\n".join([OPENING, *sections]))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", default=",".join(SECTIONS), help="sections, separated by commas")
    parser.add_argument("--work", type=Path, default=PAGE.parents[1] / "build" / "performance")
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
        write_section(title, text)
        print(text, flush=True)


if __name__ == "__main__":
    main()
