"""Batches of documents resolved on a Dask cluster.

Only the client reads and writes, so the workers need neither its files nor its model file.
"""

from __future__ import annotations

import logging
import pickle
from collections.abc import Iterable, Iterator
from concurrent.futures import CancelledError
from itertools import count
from typing import Any

from coreftree.batch.job import Job, Outcome
from coreftree.errors import CoreftreeError, warn
from coreftree.formats.unread import UnreadDocument
from coreftree.workers import AHEAD, in_order

_CONNECT_SECONDS = 10
_AGAIN = "With -o, --resume goes on from here."


def cluster_map(job: Job, batches: Iterable[list[UnreadDocument]], *, address: str) -> Iterator[Outcome]:
    try:
        import dask
        from distributed import Client, KilledWorker
    except ImportError:
        raise CoreftreeError("--scheduler needs Dask", "Run: pip install 'coreftree[dask]'") from None
    # Whatever goes wrong is told once, below.
    for name in ("distributed", "distributed.client"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        remedy = "Give the address that `dask scheduler` prints, such as tcp://127.0.0.1:8786."
        raise CoreftreeError(f"cannot reach a Dask scheduler: {error}", remedy, address) from None
    with client, dask.config.set({"distributed.admin.large-graph-warning-threshold": "1TB"}):
        try:
            yield from _outcomes(client, job, batches)
        except KilledWorker:
            cause = "one batch of documents killed several workers, perhaps for want of memory"
            raise CoreftreeError(cause, f"Raise the workers' --memory-limit. {_AGAIN}", address) from None
        except (OSError, CancelledError) as error:
            cause = f"lost the Dask scheduler ({type(error).__name__})"
            raise CoreftreeError(cause, f"Start it again. {_AGAIN}", address) from None
        except (ImportError, RuntimeError) as error:
            remedy = "Install the same coreftree, Dask and Python on the scheduler and on every worker."
            raise CoreftreeError(f"the cluster cannot run the job: {error}", remedy, address) from None


def _outcomes(client: Any, job: Job, batches: Iterable[list[UnreadDocument]]) -> Iterator[Outcome]:
    def ahead() -> int:
        """Asked anew each time, since workers come and go."""
        return AHEAD * max(1, len(client.nthreads()))

    if not client.nthreads():
        warn("the cluster has no workers yet; waiting for one")
    # As the result of a task, the job reaches each worker once, and outlives the workers that hold it.
    shared = client.submit(pickle.loads, pickle.dumps(job), pure=False)
    priorities = count(0, -1)

    def submit(batch: list[UnreadDocument]) -> Any:
        # Dask would search a list of documents for tasks; bytes it leaves alone.
        return client.submit(
            resolve_batch, shared, pickle.dumps(batch), pure=False, priority=next(priorities)
        )

    return in_order(submit, batches, ahead)


def resolve_batch(job: Job, batch: bytes) -> Outcome:
    return job(pickle.loads(batch))
