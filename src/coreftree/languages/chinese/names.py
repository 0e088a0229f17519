"""Where a person's name really starts and ends. No space tells, so a model may cut it short or run past it.

A character beside the name can belong to it only if jieba's dictionary has no word for it on its other side.
"""

from __future__ import annotations

import re
from itertools import takewhile
from typing import NamedTuple

from coreftree.languages.chinese.characters import simplified
from coreftree.languages.chinese.nouns import SURNAMES, TITLES
from coreftree.languages.language import words

DOUBLE_SURNAMES = words("欧阳 司马 诸葛 上官 东方 皇甫 尉迟 公孙 慕容 司徒 夏侯 令狐")
_SURNAMES = SURNAMES | frozenset(
    "向时成安华路章关包米南花牛宁付严覃莫施洪温芦季俞鲍葛伍韦申尤毕聂丛焦柳邢岳齐梅庞樊兰殷陶翟颜倪庄左祝"
    "舒耿牟卜詹苗凌费纪靳盛童欧甄项曲游阳裴席卫查屈霍翁隋甘景薄单司柏柯阮桂闵解柴车冉房边辜吉饶刁瞿戚丘古"
    "池滕晋苑邬臧畅宫苟褚廉简娄盖符奚穆党燕郎邸冀谈姬屠郜晏栾郁商蒙喻揭窦迟敖糜鄢冷卓仇艾蓝巩稽井练仲"
    "乐虞卞封竺冼楚佟栗匡宗巫鞠桑荆谌银扬沙伏岑习胥蔺肖闫辛管涂谷祁尚麦"
)
_PREPOSITIONS = "向于"
"""They are surnames too."""
_UNFINISHED = "大小晓思一"
"""They open a given name, and seldom end one."""
_FOLLOWERS = (*(title for title in TITLES.split() if len(title) == 2), "导演", "将军", "公主", "自己", "本人")
_PARTICLES = "的之和与在是说"
_SOUNDS = frozenset(
    "阿埃艾爱安昂奥巴拜班邦保鲍贝本比彼宾波伯博布查达戴丹道德登迪蒂丁杜顿多厄恩尔法菲费芬弗夫福盖冈戈格根贡"
    "古哈海汉豪赫亨胡华霍基吉加贾杰捷金卡凯坎康柯科克肯库奎昆拉莱赖兰朗劳勒雷蕾里利莉丽林琳卢鲁露路伦罗洛玛"
    "马迈麦曼梅门蒙米密摩莫默姆穆纳娜奈南内尼妮宁纽努诺欧帕潘佩彭皮普齐奇乔切琼丘瑞萨塞赛桑瑟森沙莎什施史舒"
    "斯丝松苏索塔泰坦汤唐特提廷图托瓦威韦维温沃乌西希谢辛逊雅亚娅扬耶伊因尤约泽扎詹珍朱兹佐"
)
"""The characters that spell foreign names."""
_AFTER_NAMES = "家氏姓们等某人语式案妈爸姐哥叔兄弟妹嫂总老"
_NAME_TAGS = words("nr nrt nrfg")
_CONTENT_TAGS = _NAME_TAGS | words("n ng ns nz a ag g j zg x b")
"""jieba's tags for the characters that are no verbs, particles or numbers."""
_TRADITIONAL = (
    "諸诸 韋韦 畢毕 聶聂 龐庞 鮑鲍 閔闵 饒饶 晉晋 鄔邬 暢畅 婁娄 欒栾 鬱郁 竇窦 鞏巩 諶谌 揚扬 藺蔺 閆闫 "
    "塗涂 穀谷 荊荆 貢贡 萊莱 瓊琼 薩萨 遜逊 茲兹 邁迈 諾诺 烏乌 紮扎 榮荣 軒轩 詠咏 瑩莹 曉晓 憲宪 賢贤 "
    "銘铭 錦锦 鴻鸿 濱滨 嬌娇 蓮莲 韻韵 誠诚 彥彦 淵渊 鈞钧 綺绮 儀仪 瑋玮 謙谦 "
)
"""Further characters of names. The list of `simplified` is a part of stored models, and cannot grow."""
_SIMPLIFIED = str.maketrans({pair[0]: pair[1] for pair in _TRADITIONAL.split()})
_HAN = re.compile("[\u3400-\u9fff]+")
_DOTS = "·•‧・"
_WINDOW = 12


class _Word(NamedTuple):
    text: str
    tag: str

    @property
    def is_stray(self) -> bool:
        is_character = len(self.text) == 1 and _HAN.match(self.text)
        return bool(is_character) and self.tag in _CONTENT_TAGS and self.text not in _AFTER_NAMES


def _words(text: str) -> list[_Word]:
    import rjieba  # Importing it loads the dictionary, which no other run needs.

    # jieba's guesses at unknown words take in the verb after a name, so only its dictionary is asked.
    return [_Word(*pair) for pair in rjieba.tag(text.encode(errors="replace").decode(), False)]


def _surname_length(name: str) -> int:
    return 2 if name[:2] in DOUBLE_SURNAMES else int(name[:1] in _SURNAMES)


def whole_name(text: str, start: int, end: int) -> tuple[int, int]:
    """The range of the name of which a model found `text[start:end]`."""
    offset = max(0, start - _WINDOW)
    near = simplified(text[offset : end + _WINDOW]).translate(_SIMPLIFIED)
    a, b = start - offset, end - offset
    for size in (1, 2):
        if b - size > a and near.startswith(_FOLLOWERS, b - size):
            b -= size
            break
    a, b = _listed_name(near, a, b)
    if size := _missing_start(near[:a], near[a:b]):
        # In 向小雨道歉, "apologise to Xiaoyu", the name stands without its 向 in other places.
        is_bare_elsewhere = text.count(text[start:end]) > text.count(text[start - 1 : end])
        a -= 0 if near[a - 1] in _PREPOSITIONS and is_bare_elsewhere else size
    return offset + a, offset + b + _missing_end(near[a:b], near[b:])


def _listed_name(text: str, start: int, end: int) -> tuple[int, int]:
    """The dictionary has well-known names. Its longer ones often take in a title."""
    done = 0
    for word, tag in _words(text):
        is_name = tag in _NAME_TAGS and len(word) <= 3 and not word.endswith((*_FOLLOWERS, *_PARTICLES))
        is_around = done <= start and end <= done + len(word)
        if is_name and (is_around or start < done < end < done + len(word)):
            return min(start, done), done + len(word)
        done += len(word)
    return start, end


def _missing_start(before: str, name: str) -> int:
    """How many characters before the name belong to it."""
    if not before or not _HAN.match(name):
        return 0
    if before[-1] in _DOTS:
        return (size := len(list(takewhile(_SOUNDS.__contains__, before[-2::-1])))) and size + 1
    if len(name) <= 2 and before[-2:] in DOUBLE_SURNAMES:
        return 2
    last, *others = earlier = _words(before)[::-1]
    if len(last.text) > 1 or not _HAN.match(last.text) or last.text in _PARTICLES:
        return 0
    if (len(name) <= 2 and last.text in _SURNAMES) or last.text + name[0] in DOUBLE_SURNAMES:
        return 1
    if len(name) == 1 and name not in SURNAMES and others and others[0].text in _SURNAMES:
        return 2
    return _foreign_part(earlier) if name[0] in _SOUNDS and name[0] not in SURNAMES else 0


def _missing_end(name: str, after: str) -> int:
    if not after or not _HAN.match(name[-1]) or after.startswith(_FOLLOWERS):
        return 0
    if after[0] in _DOTS:
        return (size := len(list(takewhile(_SOUNDS.__contains__, after[1:])))) and size + 1
    later, surname = _words(after), _surname_length(name)
    room = surname + 2 - len(name)
    if not surname or room < 0:
        return _foreign_part(later)
    if room == 1 and name[-1] in _UNFINISHED and len(later[0].text) == 1 and _HAN.match(after):
        return int(after[0] not in _PARTICLES)
    return len(list(takewhile(lambda word: word.is_stray, later[:room])))


def _foreign_part(neighbours: list[_Word]) -> int:
    parts = takewhile(lambda word: _SOUNDS.issuperset(word.text) and word.tag in _CONTENT_TAGS, neighbours)
    return sum(len(word.text) for word in parts)
