"""The queues, with workers that answer only when a test lets them, and what a real worker does."""

import asyncio
import json
import os
import pickle
import signal
from concurrent.futures import Future

import pytest

import coreftree


@pytest.fixture
def held(monkeypatch):
    """The batches that workers were given, each with the future of its replies."""
    from coreftree.service import lanes

    batches = []

    def submit(worker, bodies):
        batches.append(([body.text for body in bodies], future := Future()))
        return future

    monkeypatch.setattr(lanes._Worker, "submit", submit)
    return batches


def with_client(test, **limits):
    import httpx

    from coreftree.service.app import make_app
    from coreftree.service.gate import Access
    from coreftree.service.lanes import Lanes

    async def run():
        lanes = Lanes({"en-fast": pickle.dumps(coreftree.load("en-fast"))}, jobs=1, **limits)
        transport = httpx.ASGITransport(make_app(lanes, Access("127.0.0.1", None, (), 10**6)))
        try:
            async with (
                asyncio.timeout(240),
                httpx.AsyncClient(transport=transport, base_url="http://localhost") as client,
            ):
                await test(client, lanes)
        finally:
            lanes.stop()

    asyncio.run(run())


async def until(condition):
    while not condition():
        await asyncio.sleep(0.001)


def release(batch):
    from coreftree.service.answering import Reply

    texts, future = batch
    future.set_result([Reply(200, text.encode()) for text in texts])


def test_long_texts_fill_their_own_queue_and_hold_up_nothing_else(held):
    async def test(client, lanes):
        def ask(text):
            return asyncio.create_task(client.post("/resolve", json={"text": text}))

        books = [ask("x" * 60_000) for _ in range(3)]
        [turned_away], books = await asyncio.wait(books, return_when=asyncio.FIRST_COMPLETED)
        assert (turned_away.result().status_code, turned_away.result().headers["Retry-After"]) == (503, "1")
        assert (await client.get("/health")).status_code == 200
        for count, text in enumerate(("x" * 6000, "Hi."), 2):
            shorter = ask(text)
            await until(lambda count=count: len(held) == count)
            release(held[-1])
            assert (await shorter).text == text
        assert not any(book.done() for book in books)

    with_client(test, max_waiting=1)


def test_waiting_requests_go_as_one_batch_without_those_given_up(held):
    from coreftree.service.bodies import ResolveBody

    async def test(client, lanes):
        replies = [lanes.submit(ResolveBody(text=text)) for text in "abcd"]
        replies.pop(2).cancel()
        for count in (1, 2):
            await until(lambda count=count: len(held) == count)
            release(held[-1])
        assert [reply.content for reply in await asyncio.gather(*replies)] == [b"a", b"b", b"d"]
        assert [texts for texts, _ in held] == [["a"], ["b", "d"]]

    with_client(test, max_waiting=8)


@pytest.mark.skipif(os.name != "posix", reason="needs SIGKILL")
def test_a_killed_worker_fails_its_request_and_is_replaced():
    from coreftree.service.bodies import ResolveBody

    async def test(client, lanes):
        reply, [worker] = lanes.submit(ResolveBody(text="Hi.")), lanes._lanes[0].workers
        await until(lambda: worker._pool)
        os.kill(next(iter(worker._pool._processes)), signal.SIGKILL)
        assert (await reply).status == 503
        assert (await client.post("/resolve", json={"text": "Anna lost her keys."})).json()["chains"]

    with_client(test, max_waiting=8)


def test_a_fault_or_a_warning_touches_only_its_own_request(monkeypatch, capsys):
    from coreftree.errors import warn
    from coreftree.service import answering
    from coreftree.service.bodies import ResolveBody

    def record(result, options):
        if "Zebulon" in result.text:
            raise KeyError(result.text)
        if "odd" in result.text:
            warn(result.text)
        return {}

    monkeypatch.setattr(answering, "_PICKLES", {"en-fast": pickle.dumps(coreftree.load("en-fast"))})
    monkeypatch.setattr(answering, "record_of", record)
    for text, status in (("Zebulon left.", 500), ("It is odd.", 200)):
        own, other = answering.answer([ResolveBody(text=text), ResolveBody(text="Hi.")])
        assert (own.status, other) == (status, (200, b"{}\n"))
    assert json.loads(own.content) == {"warnings": ["It is odd."]}
    log = capsys.readouterr().err
    assert "KeyError" in log and "Zebulon" not in log


def test_stopping_with_requests_in_the_queue_starts_no_further_batch(held):
    from coreftree.service.bodies import ResolveBody

    async def test(client, lanes):
        lanes.submit(ResolveBody(text="a"))
        await until(lambda: held)
        lanes.submit(ResolveBody(text="b"))
        [running] = asyncio.all_tasks() - {asyncio.current_task()}
        running.cancel()
        await asyncio.wait([running])
        await asyncio.sleep(0)
        assert [texts for texts, _ in held] == [["a"]]

    with_client(test, max_waiting=4)


def test_a_worker_that_fails_oddly_costs_one_batch_and_logs_no_text(held, capsys):
    from coreftree.service.bodies import ResolveBody

    async def test(client, lanes):
        first, second = (lanes.submit(ResolveBody(text=text)) for text in ("secret", "b"))
        await until(lambda: held)
        held[0][1].set_exception(ValueError("secret"))
        await until(lambda: len(held) == 2)
        release(held[1])
        assert ((await first).status, (await second).status) == (503, 200)

    with_client(test, max_waiting=4)
    assert capsys.readouterr().err == "error: a worker failed with ValueError\n"
