"""Queues of requests and the processes that answer them, kept apart by the requests' lengths."""

from __future__ import annotations

import asyncio
import sys
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import Future
from contextlib import suppress
from typing import Any

from loky import BrokenProcessPool

from coreftree.service.answering import Reply, answer, take_models
from coreftree.service.bodies import RequestBody, ResolveBody
from coreftree.workers import one_process

BOUNDS = (5_000, 50_000)
"""The characters at which a request passes to the next lane, so that it never waits for a far longer one."""
_BATCH_CHARACTERS = 20_000
_FULL_BATCH = 16
"""So many requests are not worth keeping for more to come."""
_IDLE_SECONDS = 300
_GATHERING_SHARE, _GATHERING_SECONDS = 0.25, 0.05
"""The longest wait for a fuller batch: as a share of the time that the last one took, and in all."""
_SAMPLE = "Anna Berg founded a firm. She sold it."
_BUSY = Reply.refusal(503, "too many requests are waiting", "Try again shortly, or serve with more --jobs.")
_KILLED = Reply.refusal(
    503, "a worker process was killed, perhaps for want of memory", "Try again, or send a shorter text."
)


class _Worker:
    """A process, which starts when it is first needed and again after it has died."""

    def __init__(self, models: Mapping[str, bytes], idle_seconds: int | None) -> None:
        self._models, self._idle_seconds = models, idle_seconds
        self._pool: Any = None

    def submit(self, bodies: Sequence[RequestBody]) -> Future[list[Reply]]:
        if self._pool is not None:
            with suppress(BrokenProcessPool):
                return self._pool.submit(answer, bodies)
        self.stop()
        self._pool = one_process(take_models, self._models, idle_seconds=self._idle_seconds)
        return self._pool.submit(answer, bodies)

    def stop(self) -> None:
        if self._pool is not None:
            self._pool.shutdown(kill_workers=True)
            self._pool = None


class _Lane:
    def __init__(self, workers: list[_Worker], max_waiting: int) -> None:
        self.workers, self._idle, self._max_waiting = workers, list(workers), max_waiting
        self._waiting: dict[asyncio.Future[Reply], RequestBody] = {}
        self._running: set[asyncio.Task[None]] = set()
        self._arrival = asyncio.Event()

    def submit(self, body: RequestBody) -> asyncio.Future[Reply]:
        reply: asyncio.Future[Reply] = asyncio.get_running_loop().create_future()
        if len(self._waiting) >= self._max_waiting:
            reply.set_result(_BUSY)
            return reply
        self._waiting[reply] = body
        reply.add_done_callback(lambda _: self._waiting.pop(reply, None))
        self._arrival.set()
        self._dispatch()
        return reply

    def _dispatch(self) -> None:
        while self._idle and self._waiting:
            task = asyncio.create_task(self._run(self._idle.pop(), self._batch()))
            self._running.add(task)  # The loop holds a task only weakly.
            task.add_done_callback(self._running.discard)

    def _batch(self) -> dict[asyncio.Future[Reply], RequestBody]:
        batch: dict[asyncio.Future[Reply], RequestBody] = {}
        weight = 0
        for reply in list(self._waiting):
            weight += self._waiting[reply].weight
            if batch and weight > _BATCH_CHARACTERS:
                break
            batch[reply] = self._waiting.pop(reply)
        return batch

    async def _run(self, worker: _Worker, batch: dict[asyncio.Future[Reply], RequestBody]) -> None:
        replies, began = [_KILLED] * len(batch), time.monotonic()
        try:
            replies = await asyncio.wrap_future(worker.submit(list(batch.values())))
        except BrokenProcessPool:
            pass
        except Exception as error:
            # The message may quote a text.
            print(f"error: a worker failed with {type(error).__name__}", file=sys.stderr)
        # Being cancelled skips the rest, so a service that is stopping starts no further batch.
        for reply, value in zip(batch, replies, strict=True):
            if not reply.done():
                reply.set_result(value)
        await self._gather(len(batch), _GATHERING_SHARE * (time.monotonic() - began))
        self._idle.append(worker)
        self._dispatch()

    async def _gather(self, answered: int, seconds: float) -> None:
        """Clients that were just answered often ask again at once, and a fuller batch costs less for each."""
        expected = min(len(self._waiting) + answered, _FULL_BATCH, self._max_waiting)
        with suppress(TimeoutError):
            async with asyncio.timeout(min(seconds, _GATHERING_SECONDS)):
                while len(self._waiting) < expected:
                    self._arrival.clear()
                    await self._arrival.wait()


class Lanes:
    """Each lane has up to `jobs` processes. Those for long texts end when idle, and free their memory."""

    def __init__(self, models: Mapping[str, bytes], *, jobs: int, max_waiting: int) -> None:
        self.models = list(models)
        self._lanes = [
            _Lane([_Worker(models, idle_seconds) for _ in range(jobs)], max_waiting)
            for idle_seconds in (None, *[_IDLE_SECONDS] * len(BOUNDS))
        ]

    def warm_up(self) -> None:
        """Start the processes for short texts, so that the first request is as quick as any other."""
        samples = [ResolveBody(text=_SAMPLE, model=name, rewrite=True) for name in self.models]
        for started in [worker.submit(samples) for worker in self._lanes[0].workers]:
            started.result()

    def submit(self, body: RequestBody) -> asyncio.Future[Reply]:
        """Cancelling the reply takes a waiting request out of its queue."""
        return self._lanes[sum(body.weight > bound for bound in BOUNDS)].submit(body)

    def stop(self) -> None:
        for lane in self._lanes:
            for worker in lane.workers:
                worker.stop()
