"""What the characters of a Chinese noun say: whom it names, and which longer name it is short for."""

from __future__ import annotations

import re

from coreftree.languages.language import Features, words


def _ending(listing: str) -> re.Pattern[str]:
    return re.compile(f"(?:{'|'.join(listing.split())})$")


TITLES = (
    "先生 女士 小姐 太太 夫人 老师 教授 博士 医生 大夫 律师 经理 主任 校长 院长 局长 部长 市长 主席 总统 "
    "总理 同志 同学 师傅 老板 教练 警官 阿姨 叔叔 爷爷 奶奶 大爷 大妈 总 老 姐 哥"
)
_WOMAN = _ending(
    "女 妈 母 母亲 姐 妹 妻 妻子 奶奶 姥姥 婆 姨 姑 婶 嫂 娘 妇 太太 夫人 女士 女儿 女孩 女孩子 女生 女人 "
    "女友 女朋友 女王 皇后 王后 公主"
)
_MAN = _ending(
    "男 爸 父 父亲 哥 弟 兄 丈夫 儿子 孙子 爷 叔 伯 舅 先生 男孩 男孩子 男生 男人 男子 男友 男朋友 老公 "
    "外公 国王 皇帝 王子 小伙子 老汉 老头"
)
_PERSON = _ending(
    "人 者 员 师 士 民 友 客 官 徒 匠 童 孩 孩子 女子 学生 医生 考生 究生 业生 学家 作家 画家 专家 术家 "
    "业家 治家 乐家 选手 歌手 助手 对手 凶手 校长 院长 局长 部长 市长 省长 县长 村长 队长 船长 组长 家长 "
    "事长 书长 厂长 店长 所长 司机 警察 邻居 同事 同学 同志 教授 教练 经理 助理 总理 总统 总裁 总监 主席 "
    "主任 首相 领导 老板 店主 房东 师傅 大夫 导演 导游 编辑 翻译 裁判 会计 顾问 大使 将军 书记 秘书 代表 "
    "青年 少年 婴儿 观众 听众 群众 用户 客户 伙伴 明星 冠军 保安 父母 夫妇 夫妻"
)
_SEVERAL = words("父母 夫妇 夫妻 兄弟 姐妹 子女 男女")
# An animal may be 它, 他 or 她, and a body of people 它 or 他们.
_EITHER = _ending(
    "狗 犬 猫 马 牛 羊 猪 鸡 鸭 鹅 鸟 鱼 虎 狮 狼 熊 象 猴 兔 兔子 猴子 狮子 狐狸 鼠 龟 鸦 动物"
)
_GROUP = _ending("公司 集团 政府 队 组 团 委员会 警方 部门 机构 家庭 家")
SURNAMES = frozenset(
    "王李张刘陈杨赵黄周吴徐孙胡朱高林何郭马罗梁宋郑谢韩唐冯于董萧程曹袁邓许傅沈曾彭吕苏卢蒋蔡贾丁魏薛叶阎余"
    "潘杜戴夏钟汪田任姜范方石姚谭廖邹熊金陆郝孔白崔康毛邱秦江史顾侯邵孟龙万段雷钱汤尹黎易常武乔贺赖龚文鲁"
)
_WOMENS_NAMES = frozenset("丽芳娜婷娟静敏秀英梅兰玲燕霞莉萍红雪慧琳颖倩洁蕾薇妮娅莎琴珍凤花美媛瑶丝")
_MENS_NAMES = frozenset("伟强军刚勇杰涛磊斌鹏峰辉浩龙飞建国志雄彪亮凯东")
_PLACE = _ending("国 省 市 县 区 镇 村 州 洲 山 河 江 湖 海 岛 路 街 京 城 港")
_PLACES = words(
    "北京 上海 天津 重庆 南京 武汉 广州 深圳 杭州 西安 厦门 香港 台湾 浙江 四川 山东 东京 纽约 伦敦"
)

_ADDRESS = re.compile(f"[老小阿](.)|(.)(?:{'|'.join(TITLES.split())})")
_DESIGNATOR = re.compile(
    f"(?:科技|技术|股份|控股|有限|公司|集团)+|[市省县镇村]|共和国|{'|'.join(TITLES.split())}"
)
_INSTITUTION = words("大学 学院 银行 航空 汽车 酒店 医院")
_DEMONSTRATIVE = re.compile(r"[这那该此本][一]?[个位名家所座只条辆本部款种项场支]?(.+)")


def is_personal_name(word: str) -> bool:
    if "·" in word or _ADDRESS.fullmatch(word):
        return not SURNAMES.isdisjoint(word[:2]) or "·" in word
    return 2 <= len(word) <= 3 and word[0] in SURNAMES and word[-1] not in "省市县区镇村路街"


def describe_noun(word: str, proper: bool, given: Features) -> Features:
    singular = word.removesuffix("们") or word
    gender = "Fem" if _WOMAN.search(singular) else "Masc" if _MAN.search(singular) else ""
    plural = singular != word or word in _SEVERAL
    if plural:
        found = {"Animacy": "Hum", "Number": "Plur", "Gender": "" if word in _SEVERAL else gender}
    elif gender or _PERSON.search(word):
        found = {"Animacy": "Hum", "Gender": gender, "Number": "Sing" if gender or proper else ""}
    elif proper and (given.get("Animacy") == "Hum" or ("Animacy" not in given and is_personal_name(word))):
        gender = "Fem" if word[-1] in _WOMENS_NAMES else "Masc" if word[-1] in _MENS_NAMES else ""
        found = {"Animacy": "Hum", "Number": "Sing", "Gender": gender}
    elif _EITHER.search(word) or _GROUP.search(word):
        found = {}
    elif proper and "Animacy" not in given and not _PLACE.search(word):
        found = {"Number": "Sing"}
    else:
        found = {"Animacy": "Inan", "Gender": "Neut", "Number": "Sing" if proper else ""}
    if not proper and (found.get("Animacy") == "Hum" or not found):
        # With no article to say so, a bare noun for a person, an animal or a body usually names a known one.
        found["Definite"] = "Def"
    return found | given


def _abbreviates(short: str, full: str) -> bool:
    """北大 for 北京大学: characters from all along the name, in order."""
    letters = iter(full)
    scattered = short[0] == full[0] and short not in full and all(letter in letters for letter in short)
    return scattered and len(full) >= len(short) + 2 and not is_personal_name(short)


def shortens(short: str, full: str) -> bool:
    if pointed := _DEMONSTRATIVE.fullmatch(short):  # 该校 or 这家公司
        kind = pointed[1]
        return full.endswith(("大学", "中学", "小学", "学校") if kind == "校" else kind)
    if (address := _ADDRESS.fullmatch(short)) and not SURNAMES.isdisjoint(address.groups()):  # 老李 or 李先生
        return is_personal_name(full) and not _ADDRESS.fullmatch(full) and full[0] in address.groups()
    if not 2 <= len(short) < len(full):
        return False
    if full.startswith(short):  # 华为 for 华为公司, but not 北京 for 北京大学
        rest = full.removeprefix(short)
        place = short in _PLACES or _PLACE.search(short)
        return bool(_DESIGNATOR.fullmatch(rest)) or rest[0] == "·" or (rest in _INSTITUTION and not place)
    if full.endswith(short):  # 小明 for 王小明, 库克 for 蒂姆·库克
        rest = full.removesuffix(short)
        return rest in SURNAMES or rest[-1] == "·" or (len(short) > 3 and bool(_PLACE.search(rest)))
    return _abbreviates(short, full)
