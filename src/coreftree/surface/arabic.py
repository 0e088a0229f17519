"""Arabic names, which are spelled with and without vowel marks and lose a letter after a preposition."""

from __future__ import annotations

from collections.abc import Iterable

from coreftree.languages.arabic import normalise
from coreftree.languages.language import words
from coreftree.surface.reader import Reader
from coreftree.surface.spans import NameSpan, key_of

_OWN_LAM = words(
    "لبنان ليبيا لندن ليلي ليفربول لوس ليون لشبونة لاهاي لويس لوكسمبورغ ليتوانيا لاتفيا لينا لمي"
)
"""Common names whose first letter only looks like what is left of the article."""


class ArabicReader(Reader):
    natural_gender = True

    def find_names(self) -> Iterable[NameSpan]:
        c, spans = self.columns, list(super().find_names())
        clipped = [
            span
            for span in spans
            if span.text[0] == "ل"
            and normalise(c.words[span.start - 1])[-1:] == "ل"
            and not c.gap(span.start - 1)
        ]
        whole = _OWN_LAM | {normalise(span.text.split()[0]) for span in set(spans) - set(clipped)}
        for span in clipped:
            if normalise(span.text.split()[0]) not in whole:
                span.text = span.written = f"ا{span.text}"
        for span in spans:
            span.key = key_of(span.text.split()) or span.key
        return spans
