"""Training in forked processes that step on the same weights without waiting (Hogwild; Niu et al. 2011)."""

from __future__ import annotations

import multiprocessing
import os
import sys
from collections.abc import Callable, Iterable

import torch
from torch import Tensor

from coreftree.workers import follow, worker_killed


def usable(processes: int, device: torch.device) -> int:
    """Only Linux forks safely once PyTorch has run, and a GPU's state does not survive a fork."""
    return processes if sys.platform == "linux" and device.type == "cpu" else 1


def side_by_side(train: Callable[[int], float], rounds: range, shared: Iterable[Tensor]) -> float:
    """Train a round in each process, and give the first one's loss. The others change only `shared`."""
    if len(rounds) == 1:
        return train(rounds[0])
    for tensor in shared:
        tensor.share_memory_()
    context, parent = multiprocessing.get_context("fork"), os.getpid()

    def work(number: int) -> None:
        follow(parent)
        train(number)

    workers = [context.Process(target=work, args=(number,)) for number in rounds[1:]]
    # OpenMP's threads do not exist in a forked process, which would wait for them for ever.
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        for worker in workers:
            worker.start()
        loss = train(rounds[0])
        for worker in workers:
            worker.join()
    finally:
        torch.set_num_threads(threads)
        for worker in workers:
            if worker.is_alive():
                worker.kill()
    if any(worker.exitcode for worker in workers):
        raise worker_killed("processes")
    return loss
