"""The inputs of performance.py, and its clocks. Memory is read from Linux's /proc."""

import contextlib
import gzip
import io
import json
import multiprocessing
import os
import re
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor, wait
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

import psutil

import coreftree

COMMAND = Path(sys.executable).with_name("coreftree")
STAGES = ("Parsing", "Mentions", "Arcs", "Features to chains", "JSON", "Rewriting")


class Inputs:
    """Files made from the corpora, once each."""

    def __init__(self, data, work):
        self.data, self.work = data, work
        work.mkdir(parents=True, exist_ok=True)

    def made(self, name, make):
        path = self.work / name
        if not path.exists():
            draft = path.with_name(f"draft-{name}")
            make(draft)
            draft.replace(path)
        return path

    def text(self, name, pieces):
        return self.made(name, lambda path: path.write_text("".join(pieces()), encoding="utf-8"))

    def gum(self, split, format="conllu"):
        return self.data / "ontogum" / f"{split}.{format}.gz"

    def repeated(self, split, format, times):
        text = gzip.decompress(self.gum(split, format).read_bytes()).decode()
        return self.text(f"{split}-{times}.{format}", lambda: [text] * times)

    def model(self, system, format):
        options = ("--system", system, "--dev", self.gum("dev", format))
        return self.made(
            f"{system}-{format}.coreftree",
            lambda path: run("train", self.gum("train", format), *options, "-o", path),
        )

    def paragraphs(self):
        """Four sentences each, of LitBank's novels and then of GUM."""

        def lines():
            run("corpus", "litbank", "--from", self.data / "litbank.tar.gz", "-o", self.work / "litbank")
            for document in coreftree.read([self.work / "litbank", *map(self.gum, ("train", "dev", "test"))]):
                edges = [document.starts[token] for token in document.sentence_starts[::4]]
                for start, end in zip(edges, [*edges[1:], None], strict=True):
                    yield json.dumps({"text": _closed_up(document.text[start:end])}) + "\n"

        return self.text("paragraphs.jsonl", lines).read_text().splitlines(keepends=True)

    def corpus(self, documents):
        """An even sample of the paragraphs, or all of them over and over."""
        lines = self.paragraphs()
        step = max(1, len(lines) // documents)
        return self.text(f"corpus-{documents}.jsonl", lambda: islice(cycle(lines[::step]), documents))

    def book(self, words, step):
        """The paragraphs, begun again when they run out. A step of 10 takes every tenth run of 5."""
        paragraphs, count = [], 0
        for line in cycle(self.paragraphs()):
            paragraphs.append(json.loads(line)["text"] + "\n\n")
            count += len(paragraphs[-1].split())
            if count >= words:
                break
        return self.text(
            f"book-{step}.txt", lambda: (p for n, p in enumerate(paragraphs) if n // 5 % step == 0)
        )

    def shape(self, name, tokens):
        suffix, make = SHAPES[name]
        return self.text(f"{name.split(',')[0].replace(' ', '-')}-{tokens}.{suffix}", lambda: [make(tokens)])


def _closed_up(text):
    """LitBank has only tokens. Without spaces before its punctuation, words count as in a printed book."""
    return re.sub(r" (?=[.,;:?!”)]|n[’']t|[’'](?:s|d|m|ll|re|ve)\b)|(?<=[“(]) ", "", text).strip()


def _dependency_chain(tokens):
    rows = (
        f"{n}\tof\tof\tADP\tIN\t_\t{n + 1}\tcase\t_\t_\n"
        f"{n + 1}\tfriends\tfriend\tNOUN\tNNS\tNumber=Plur\t{n - 1}\t{'nmod' if n > 1 else 'root'}\t_\t_\n"
        for n in range(1, tokens, 2)
    )
    return "".join(["# newdoc id = chain\n", *rows, "\n"])


def _nested_phrases(tokens):
    depth = 1000
    bits = ["(NP*"] * (depth - 1) + ["*" + ")" * (depth - 1)]
    sentence = "".join(f"nested\t0\t{n}\tfriend\tNN\t{bit}\t-\n" for n, bit in enumerate(bits)) + "\n"
    return f"#begin document (nested); part 000\n{sentence * (tokens // depth)}#end document\n"


def _endless_sentence(tokens):
    words = "and Anna told her friend that he lost it".split()  # noqa: SIM905
    return json.dumps({"sentences": [list(islice(cycle(words), tokens))]})


SHAPES = {
    "One sentence, given as such": ("jsonl", _endless_sentence),
    "One name, repeated": ("txt", lambda tokens: "Anna " * tokens),
    "One pronoun, repeated": ("txt", lambda tokens: "she " * tokens),
    "Brackets and quotations, never closed": ("txt", lambda tokens: 'Anna said ( " her ' * (tokens // 5)),
    "A dependency tree, half as deep as long": ("conllu", _dependency_chain),
    "Noun phrases, nested 999 deep": ("conll", _nested_phrases),
}


class Cost(NamedTuple):
    wall: float
    cpu: float
    resident: float
    """In MB, at the peak, summed over the command's processes."""
    private: float
    """The same without the pages of files, which the system takes back when it needs them."""


def run(*arguments, env=None):
    """What a `coreftree` command costs, its workers and start-up included."""
    began = time.perf_counter()
    process = psutil.Popen(
        [COMMAND, *map(str, arguments)], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, env=env
    )
    resident = private = 0
    with ThreadPoolExecutor(1) as pool:
        said = pool.submit(process.stderr.read)
        while not wait([said], timeout=0.2).done:
            with contextlib.suppress(psutil.Error):
                sizes = [one.memory_info() for one in (process, *process.children(recursive=True))]
                resident = max(resident, sum(size.rss for size in sizes))
                private = max(private, sum(size.rss - size.shared for size in sizes))
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(said.result().decode())
    return Cost(time.perf_counter() - began, usage.ru_utime + usage.ru_stime, resident / 1e6, private / 1e6)


def alone(function, *arguments):
    """Call a function in a new process, so that its peak of memory is its own."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def peak():
    return int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) * 1024 / 1e6


def seconds(function, *arguments):
    began = time.process_time()
    function(*arguments)
    return time.process_time() - began


def resolve(source, *options):
    """The command within this process, where its start-up can be paid beforehand."""
    from coreftree.cli.main import main

    with contextlib.redirect_stdout(io.TextIOWrapper(open(os.devnull, "wb"))):  # noqa: PTH123
        try:
            main(["resolve", str(source), "--quiet", "--model", "en-fast", *map(str, options)])
        except SystemExit as stop:
            if stop.code:
                raise RuntimeError(f"cannot resolve {source}") from None


def stream(small, large):
    """CPU seconds and the peak of memory for a corpus, after a start on a smaller one."""
    resolve(small)
    return seconds(resolve, large), peak()


class Stages(NamedTuple):
    tokens: int
    times: list[float]
    memory: float
    html_time: float
    html_memory: float


def stages(path, model):
    """What one document costs in each of STAGES, and then as a page."""
    from coreftree.resolver.model import Model
    from coreftree.resolver.resolving import Resolver
    from coreftree.systems.system import Pipeline

    resolver, spent = coreftree.load(model), Counter()
    warm = resolver("Anna Lopez lost her keys. She found them later.")
    warm.rewrite(), warm.to_html()

    def clock(owner, name):
        def timed(*arguments, real=getattr(owner, name), **options):  # noqa: B008
            spent[name] -= time.process_time()
            value = real(*arguments, **options)
            spent[name] += time.process_time()
            return value

        setattr(owner, name, timed)

    clock(Pipeline, "mentions"), clock(Pipeline, "arcs"), clock(Model, "analyse"), clock(Resolver, "_resolve")
    began = time.process_time()
    result = resolver(coreftree.read(path)[0])
    mentions, arcs, resolving = spent["mentions"], spent["arcs"], spent["analyse"] + spent["_resolve"]
    times = [time.process_time() - began - resolving, mentions, arcs, resolving - mentions - arcs]
    times += map(seconds, (lambda: json.dumps(result.to_dict()), result.rewrite))
    memory = peak()
    page = seconds(result.to_html)
    return Stages(len(result.document.words), times, memory, page, peak())
