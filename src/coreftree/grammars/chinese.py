"""Chinese: nothing inflects, noun phrases end in their head, and words are not spaced."""

from __future__ import annotations

import re

from coreftree.caching import cached_property
from coreftree.document import Mention
from coreftree.grammars.neutral import LONGEST_NAME, Change, Grammar, Kind, Name
from coreftree.grammars.tokens import REACH
from coreftree.languages.language import words

_PRONOUN = re.compile(r"(?:([他她它牠])|[我你妳您咱])([们們]?)(的?)|其|自己")
_COUNTED = re.compile(
    r"[一二两兩三四五六七八九十几幾]+[个個只隻位名本家条條张張辆輛件座台部封把所些群批份款项項种種匹头頭棵块塊间間]"
)
_QUANTIFIED = re.compile(r"每|任何|所有|有些|有的|哪|谁|誰|什么|什麼|没有|沒有")
_AND = words("和 与 與 及 以及 跟 、")
_PAIRED = words("俩 倆 两 兩 两个 兩個 两人 兩人 二人 三人 三 几 幾 们 們 这 這 这个 這個 这些 這些")
_TAKE_OBJECT = words("将 將 把 对 對 为 為 与 與 使 令 让 讓 向 给 給 被 称 稱 替")
_COPULAS = words("是 就是 叫 叫做 名叫 的名字是 的名字叫")
_NO_PRONOUNS = words(
    "其他 其它 吉他 其中 其实 其實 其次 其余 其餘 其后 其後 其间 其間 尤其 极其 極其 与其 與其 他人"
)
_WRAPPED = re.compile(r"(?<=[^\x00-\x7f]) $")
_TITLE_MARKS = {"《": "》", "〈": "〉"}


class Chinese(Grammar):
    untagged = Kind.NOUN
    uninflected = True

    def conjoined(self, names: list[str]) -> str:
        return f"{'、'.join(names[:-1])}和{names[-1]}"

    def is_personal(self, token: int) -> bool:
        return bool(_PRONOUN.fullmatch(self.word(token)))

    def is_third_person(self, token: int) -> bool:
        return self.is_personal(token) and self.word(token)[0] in "他她它牠其"

    def is_proper(self, token: int) -> bool:
        """A noun compounded with a name is one too: 李老师, 北京大学."""
        compounded = self.governor(token - 1) == token and self.relation(token - 1) == "compound"
        return super().is_proper(token) or (compounded and super().is_proper(token - 1))

    def name_head(self, mention: Mention) -> int:
        """A name may follow its description: 我的朋友张伟."""
        last = mention.token_end - 1
        return last if self.is_proper(last) else self.head(mention)

    def equates(self, mention: Mention, other: Mention) -> bool:
        first, second = sorted((mention, other), key=lambda m: m.order)
        if not 0 <= second.start - first.end <= 12:
            return False
        between = "".join(self.document.text[first.end : second.start].split())
        return not between or between in _COPULAS

    def name(self, mention: Mention) -> Name | None:
        kind = self.kind(mention)
        if (
            mention.parts
            or kind < Kind.NOUN
            or len(mention.tokens) > REACH
            or _QUANTIFIED.match(mention.text)
        ):
            return None
        head = self.name_head(mention)
        coordinated = any(self.word(token) in _AND for token in mention.tokens[1:-1])
        span = self._extent(mention, head, coordinated)
        if not 0 < len(span) <= LONGEST_NAME:
            return None
        pieces = self.pieces(span)
        if pieces and kind == Kind.NAME and len(pieces[-1][1]) > 2:
            # Segmenters often run a short name together with the word after it.
            pieces = (*pieces[:-1], (pieces[-1][0], pieces[-1][1].rstrip("是的了")))
        if "\n" in mention.text:
            pieces = tuple((token, _WRAPPED.sub("", piece)) for token, piece in pieces)
        text = "".join(piece.strip() for _, piece in pieces)
        if not text or any(text.count(left) != text.count(right) for left, right in _TITLE_MARKS.items()):
            return None
        if kind == Kind.NOUN and not coordinated and _COUNTED.match(text):  # 一只狗 becomes 这只狗
            token, first = pieces[0]
            pieces = ((token, self._demonstrative(token) + first.removeprefix("一").strip()), *pieces[1:])
        plural = True if coordinated or text[-1] in "们們" else None
        if plural is None and self.upos(head) == "PROPN" and self.entity_type(head) in ("person", ""):
            plural = False
        return Name(mention, pieces, head, span.start, span.stop, kind == Kind.NAME, plural)

    def _extent(self, mention: Mention, head: int, coordinated: bool) -> range:
        """The mention without clauses and appositions; empty where dropping them would drop a conjunct."""
        start, end = mention.token_start, mention.token_end
        while end > head + 1 and (self.word(end - 1) == "的" or self._breaks(end - 1)):
            end -= 1
        if coordinated:
            broken = any(self._breaks(t) or self.upos(t) == "VERB" for t in range(start, end))
            return range(0) if broken else range(start, end)
        end = next((token for token in range(head + 1, end) if self._breaks(token)), end)
        for token in range(start, head):
            modified = self.word(token) == "的" and (
                self.is_proper(head) or any(self.upos(t) in ("VERB", "ADP") for t in range(start, token))
            )
            if modified or self._breaks(token):
                start = token + 1
        if (
            self.upos(head) == "PROPN"
            and self.entity_type(head) == "person"
            and self.word(start) not in _TITLE_MARKS
        ):
            first = head
            while (
                first > start
                and self.is_proper(first - 1)
                and len(self.word(first) + self.word(first - 1)) < 4
            ):
                first -= 1
            start = first if len(self.word(head)) > 1 or first < head else start
        return range(start, end)

    def _breaks(self, token: int) -> bool:
        word = self.word(token)
        return bool(word.strip()) and self.is_punctuation(token) and word not in "《》〈〉、·•-"

    def _demonstrative(self, token: int) -> str:
        offset = self.document.starts[token]
        around = self.document.text[max(0, offset - 200) : offset + 200]
        return "這" if any(character in around for character in "這們個說來為隻會對") else "这"

    def replace(self, mention: Mention, name: Name, *, in_name: bool = False) -> Change | None:
        token = mention.token_start
        if self.kind(mention) != Kind.PRONOUN:
            own = self.name(mention)
            if not own or (own.start, own.end) != (token, mention.token_end) or _COUNTED.match(mention.text):
                return None
            return Change(mention.start, mention.end, name.text) if name.proper >= own.proper else None
        pronoun = _PRONOUN.fullmatch(mention.text)
        if not pronoun or not self.is_third_person(token) or self.word(token + 1) in _PAIRED:
            return None
        text, start, end = self.document.text, mention.start, mention.end
        if text[max(0, start - 1) : end] in _NO_PRONOUNS or text[start : end + 1] in _NO_PRONOUNS:
            return None
        if not pronoun[1]:
            return Change(start, end, name.text + self._after_owner(token, literary=True))
        if name.plural is not None and name.plural != bool(pronoun[2]):
            return None
        kind = name.type or self.entity_type(name.head)
        if kind == "person" if pronoun[1] in "它牠" else kind in ("place", "organization") and not pronoun[2]:
            return None
        return Change(start, end, name.text + (pronoun[3] or self._after_owner(token, literary=False)))

    def _after_owner(self, token: int, *, literary: bool) -> str:
        """他妈妈 needs no particle, but 张伟的妈妈 does. 其 holds its own, and 其父 becomes 张伟之父."""
        following = self.word(token + 1)
        if self.document.heads is not None and not literary:
            owner = self.governor(token) == token + 1 and self.relation(token) == "nmod"
        else:
            owner = self.relation(token) in ("nmod", "det", "compound") or token in self._nested
        if (
            literary
            and self.word(token - 1) in _TAKE_OBJECT
            and self.upos(token + 1) in ("VERB", "ADP", "ADV")
        ):
            return ""
        if not owner or following[:1] in "的之" or not (literary or self.upos(token + 1) == "NOUN"):
            return ""
        return "之" if literary and len(following) == 1 else "的"

    @cached_property
    def _nested(self) -> set[int]:
        """The tokens that open a longer mention."""
        return {m.token_start for chain in self.document.chains for m in chain if len(m.tokens) > 1}
