"""Chinese names, which are not cut into words."""

from __future__ import annotations

from collections.abc import Iterable

from coreftree.surface.reader import Reader
from coreftree.surface.spans import NameSpan, name_span


class ChineseReader(Reader):
    natural_gender = True

    def find_names(self) -> Iterable[NameSpan]:
        c = self.columns
        for span in super().find_names():
            last = span.end - 1
            # A treebank tags only the first word of 南京大学 as a proper noun.
            if c.document.names is None and c.heads[last] == span.end and c.deprels[last] == "compound":
                span = name_span(c, span.start, span.end + 1)
            yield span
