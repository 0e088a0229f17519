"""Work shared among processes: lazily, in order, and with the same result as in one process."""

from __future__ import annotations

import os
import signal
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, islice
from typing import Any, TypeVar

from coreftree.document import Document
from coreftree.errors import CoreftreeError, CoreftreeWarning

Item = TypeVar("Item")
Value = TypeVar("Value")

AHEAD = 3
"""Batches in flight for each worker: enough that one slow batch does not leave the others idle."""

_BATCH_ITEMS = 256
_BATCH_CHARACTERS = 50_000
_THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


def count_jobs(jobs: int) -> int:
    """0 stands for every core that this process may use."""
    if type(jobs) is not int or jobs < 0:
        raise CoreftreeError(f"jobs cannot be {jobs!r}", "Give a number of processes, or 0 for all cores.")
    if jobs:
        return jobs
    from loky import cpu_count

    return int(cpu_count())


def in_groups(
    items: Iterable[Item], weigh: Callable[[Item], int], least: int, most: int | None = None
) -> Iterator[list[Item]]:
    """Runs of items. Each ends as soon as it weighs `least`, or has `most` items."""
    group: list[Item] = []
    weight = 0
    for item in items:
        group.append(item)
        weight += weigh(item)
        if weight >= least or len(group) == most:
            yield group
            group, weight = [], 0
    if group:
        yield group


def batches(items: Iterable[Item], weigh: Callable[[Item], int]) -> Iterator[list[Item]]:
    """About a second's work each, where `weigh` counts characters of text."""
    return in_groups(items, weigh, _BATCH_CHARACTERS, _BATCH_ITEMS)


def in_order(submit: Callable[[Item], Any], items: Iterable[Item], ahead: Callable[[], int]) -> Iterator[Any]:
    """The results of the futures that `submit` makes. Only so many items are ever read ahead."""
    pending: deque[Any] = deque()
    for item in items:
        pending.append(submit(item))
        while pending and len(pending) >= ahead():
            yield pending.popleft().result()
    while pending:
        yield pending.popleft().result()


def with_warnings(function: Callable[[Item], Value], item: Item) -> tuple[Value, list[Any]]:
    """The result with its warnings, since a worker cannot show them to the user."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", CoreftreeWarning)
        return function(item), [warning.message for warning in caught]


def worker_killed(option: str) -> CoreftreeError:
    cause = "a worker process was killed, perhaps for want of memory"
    return CoreftreeError(cause, f"Try again with fewer {option}.")


def parallel_map(function: Callable[[Item], Value], items: Iterable[Item], jobs: int) -> Iterator[Value]:
    """`map` on `jobs` processes. The function is sent with each item, so items should be batches."""
    items = iter(items)
    first = list(islice(items, 2 if jobs > 1 else 0))
    if len(first) < 2:
        yield from map(function, chain(first, items))
        return
    # Unlike the standard library's pool, loky sends lambdas and needs no `if __name__ == "__main__"`.
    from loky import BrokenProcessPool, get_reusable_executor

    pool = get_reusable_executor(
        jobs,
        timeout=300,
        initializer=follow,
        initargs=(os.getpid(),),
        env=dict.fromkeys(_THREAD_LIMITS, "1"),
    )
    submit = partial(pool.submit, with_warnings, function)
    try:
        for value, caught in in_order(submit, chain(first, items), lambda: AHEAD * jobs):
            for warning in caught:
                warnings.warn(warning, stacklevel=2)
            yield value
    except BrokenProcessPool:
        raise worker_killed("--jobs") from None
    except BaseException:
        # Otherwise Ctrl-C, or a reader that has had enough, would wait for every batch in flight.
        pool.shutdown(kill_workers=True)
        raise


def in_batches(
    function: Callable[[list[Document]], Iterable[Value]], documents: Iterable[Document], jobs: int
) -> Iterator[Value]:
    """All that a function yields for batches of documents. The batches do not depend on `jobs`."""
    groups = batches(documents, lambda document: len(document.text))
    return chain.from_iterable(parallel_map(lambda batch: list(function(batch)), groups, jobs))


def one_process(prepare: Callable[[Item], None], item: Item, *, idle_seconds: int | None) -> Any:
    """An executor whose one process begins with `prepare(item)`. An idle one ends, and returns if needed."""
    from loky import ProcessPoolExecutor

    parent = os.getpid()

    def begin() -> None:
        follow(parent)
        prepare(item)

    return ProcessPoolExecutor(
        1, timeout=idle_seconds, initializer=begin, env=dict.fromkeys(_THREAD_LIMITS, "1")
    )


def follow(parent: int) -> None:
    """Leave Ctrl-C to the parent, and end when it does, even if it is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    # On Windows a process keeps its parent's id for ever; the pool's timeout ends the worker there.
    if os.name == "posix":
        threading.Thread(target=watch, daemon=True).start()
