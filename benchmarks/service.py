"""Measure `coreftree serve`: its throughput beside `pipe`'s, its memory, and its answers during a long text.

    python benchmarks/service.py DATA [--model NAME] [--paragraphs N] [--requests N]

DATA holds ontogum/. Throughput is compared by the wall clock and in CPU seconds, which other work on the
machine disturbs less. The service's CPU time is that of all its processes, without the clients'.
"""

import argparse
import http.client
import json
import os
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import cycle, islice
from pathlib import Path
from statistics import median

os.environ.update(dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1"))

import psutil
from performance_tools import COMMAND

import coreftree

CLIENTS = 8
ROUNDS = 3


def passages(data, sentences):
    for document in coreftree.read(data / "ontogum" / "dev.conllu.gz"):
        edges = [document.starts[token] for token in document.sentence_starts[::sentences]]
        yield from (document.text[start:end] for start, end in zip(edges, [*edges[1:], None], strict=True))


class Service:
    def __init__(self, process):
        self.process, self.port = (
            psutil.Process(process.pid),
            int(process.stderr.readline().rpartition(b":")[2]),
        )

    def processes(self):
        return [self.process, *self.process.children()]

    def cpu(self):
        return sum(sum(process.cpu_times()[:2]) for process in self.processes())

    def megabytes(self):
        return sum(process.memory_info().rss for process in self.processes()) / 1e6

    def ask(self, texts):
        """One client's requests, one after another. None asks for /health."""
        with closing(http.client.HTTPConnection("127.0.0.1", self.port)) as connection:
            for text in texts:
                if text is None:
                    connection.request("GET", "/health")
                else:
                    body = json.dumps({"text": text}).encode()
                    connection.request("POST", "/resolve", body, {"Content-Type": "application/json"})
                response = connection.getresponse()
                assert response.read() and response.status == 200, response.status

    def flood(self, texts):
        shared = iter(list(texts))
        with ThreadPoolExecutor(CLIENTS) as clients:
            list(clients.map(self.ask, [shared] * CLIENTS))


def timed(work, cpu=time.process_time):
    began = time.perf_counter(), cpu()
    work()
    return time.perf_counter() - began[0], cpu() - began[1]


def throughput(service, resolver, texts):
    def piped():
        list(resolver.pipe(texts))

    list(resolver.pipe(texts[:20]))
    service.flood(texts[:20])
    # The two take turns, so that a busy spell spares neither.
    rounds = [(*timed(piped), *timed(lambda: service.flood(texts), service.cpu)) for _ in range(ROUNDS)]
    wall, cpu, served_wall, served_cpu = map(sum, zip(*rounds, strict=True))
    count, words = ROUNDS * len(texts), sum(len(text.split()) for text in texts) / len(texts)
    print(
        f"{len(texts)} texts of {words:.0f} words, {ROUNDS} times: pipe {count / cpu:.0f} a CPU second, the "
        f"service {count / served_cpu:.0f}, which is {cpu / served_cpu:.0%} ({wall / served_wall:.0%} by the "
        "wall clock)"
    )


def memory(service, texts, requests):
    # A number makes each text new, so that a cache without a bound would show.
    fresh, step = (f"{text} Ref{number}x." for number, text in enumerate(cycle(texts))), requests // 5
    for done in range(step, requests + 1, step):
        service.flood(islice(fresh, step))
        print(f"after {done:,} requests: {service.megabytes():.0f} MB")


def during_a_long_text(service, texts):
    book, waits = "\n\n".join(texts), {"/health": [], "a short text": []}
    with ThreadPoolExecutor(1) as client:
        began, long = time.perf_counter(), client.submit(service.ask, [book])
        while not long.done():
            for times, text in zip(waits.values(), (None, texts[0]), strict=True):
                times.append(timed(lambda text=text: service.ask([text]))[0])
            time.sleep(0.2)
        long.result()
    print(f"{len(book):,} characters took {time.perf_counter() - began:.1f} s; meanwhile")
    for name, times in waits.items():
        print(f"  {name} took {1000 * median(times):.0f} ms, and at most {1000 * max(times):.0f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", default="en-fast")
    parser.add_argument("--paragraphs", type=int, default=200, help="texts of four sentences, for throughput")
    parser.add_argument("--requests", type=int, default=10_000, help="single sentences, for memory")
    parser.add_argument("--only", default="throughput,memory,long", help="parts, separated by commas")
    arguments = parser.parse_args()
    paragraphs, parts = list(passages(arguments.data, 4)), arguments.only.split(",")
    command = [COMMAND, "serve", "--model", arguments.model, "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as process:
        try:
            service = Service(process)
            if "throughput" in parts:
                throughput(service, coreftree.load(arguments.model), paragraphs[: arguments.paragraphs])
            if "memory" in parts:
                memory(service, list(passages(arguments.data, 1)), arguments.requests)
            if "long" in parts:
                during_a_long_text(service, paragraphs)
        finally:
            process.terminate()
    print(f"load {os.getloadavg()[0]:.1f}")


if __name__ == "__main__":
    main()
