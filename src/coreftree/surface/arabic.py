"""Arabic names, which may open with a common noun, and which lose a letter after the preposition ل."""

from __future__ import annotations

from collections.abc import Iterable

from coreftree.languages.arabic import normalise
from coreftree.languages.language import words
from coreftree.surface.reader import Reader
from coreftree.surface.spans import NameSpan, key_of

_OWN_LAM = words("لبنان ليبيا لندن ليلي ليفربول لوس ليون لشبونة لاهاي لويس لوكسمبورغ ليتوانيا لاتفيا لينا")
"""Common names whose first letter only looks like what is left of the article."""
_DESIGNATORS = words("شركة مجموعة مؤسسة بنك مصرف جامعة نادي حزب حركة صحيفة جريدة قناة وكالة فندق مستشفي")
"""Many firms are named by a common word, and so need this one before it."""


class ArabicReader(Reader):
    natural_gender = True

    def find_names(self) -> Iterable[NameSpan]:
        c, spans = self.columns, list(super().find_names())
        clipped = [span for span in spans if span.text[0] == "ل" and self._follows_lam(span.start)]
        whole = _OWN_LAM | {normalise(span.text.split()[0]) for span in set(spans) - set(clipped)}
        for span in clipped:
            if normalise(span.text.split()[0]) not in whole:
                span.text = span.written = f"ا{span.text}"
        for span in spans:
            # Tokens may be parts of words.
            span.key = key_of(span.text.split()) or span.key
            if normalise(c.words[span.start - 1]) in _DESIGNATORS:
                span.written = c.text(span.start - 1, span.end)
        return spans

    def _follows_lam(self, token: int) -> bool:
        return normalise(self.columns.words[token - 1]).endswith("ل") and not self.columns.gap(token - 1)
