"""How far `resolve` has come, on standard error."""

from __future__ import annotations

import sys
import time
from typing import TYPE_CHECKING, Any

from coreftree.document.excerpts import inert

if TYPE_CHECKING:
    from coreftree.batch.run import Tally

_LOG_SECONDS = 10


class Progress:
    """A line that redraws itself on a terminal, or one every ten seconds in a log. One batch needs none."""

    def __init__(self, *, quiet: bool) -> None:
        self._quiet = quiet
        self._began = self._logged = time.monotonic()
        self._batches = self._tokens = 0
        self._live: Any = None

    def say(self, text: str) -> None:
        sys.stderr.write(inert(text))

    def advance(self, tally: Tally, tokens: int) -> None:
        self._batches += 1
        self._tokens += tokens
        if self._quiet or self._batches == 1:
            return
        if self._live is None and sys.stderr.isatty():
            from rich.console import Console
            from rich.live import Live

            console = Console(file=sys.stderr, soft_wrap=True, highlight=False)
            self._live = Live(console=console, transient=True, redirect_stdout=False, auto_refresh=False)
            self._live.start()
        if self._live is not None:
            self._live.update(self._line(tally), refresh=True)
        elif time.monotonic() - self._logged >= _LOG_SECONDS:
            self._logged = time.monotonic()
            print(self._line(tally), file=sys.stderr, flush=True)

    def stop(self) -> None:
        if self._live is not None:
            self._live.stop()

    def sum_up(self, tally: Tally) -> None:
        if tally.skipped or (self._batches > 1 and not self._quiet):
            print(self._line(tally), file=sys.stderr)

    def _line(self, tally: Tally) -> str:
        seconds = max(time.monotonic() - self._began, 1e-3)
        skipped = f", skipped {tally.skipped:,}" if tally.skipped else ""
        return (
            f"resolved {tally.resolved:,} document{'s' * (tally.resolved != 1)}{skipped}: "
            f"{tally.tokens:,} tokens, {seconds:,.0f} s, {self._tokens / seconds:,.0f} tokens/s"
        )
