"""The parts of people's names."""

import re
from collections.abc import Sequence
from typing import Optional

from ner_reasoning.names import common_words
from ner_reasoning.names.short_forms import chinese_name_parts
from ner_reasoning.redaction.folding import folded_words
from ner_reasoning.text.case_and_script import simplified
from ner_reasoning.text.document import Entity

_WORD = re.compile(r"[^\W\d_](?:[^\W\d_]|[\u00ad\u0300-\u036f])+")
_CHINESE_NAME = re.compile("[\u3400-\u9fff]{2,4}")
_NO_NAMES = (
    frozenset([*common_words.TITLES, *common_words.SEX_OF_TITLE, *common_words.CHINESE_TITLES])
    | common_words.SMALL_WORDS
    | common_words.GENERATIONS
)
# Common ones. Any other first character may be that of a given name or of a foreign name.
_SURNAMES = common_words.COMPOUND_SURNAMES | frozenset(
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林高罗郑梁谢宋唐许邓韩冯曹彭曾肖田董潘袁蔡蒋余于杜叶程魏苏吕丁任卢"
    "姚沈钟姜崔谭陆范汪廖石金韦贾夏付方邹熊白孟秦邱侯江尹薛闫雷龙黎史陶贺毛段郝顾龚邵万覃武钱戴严莫孔向常"
    "汤康易乔赖文施洪辛柯庄温牛樊葛邢安齐伍庞颜倪聂章鲁岳翟殷詹申耿关兰焦俞左柳甘祝包宁尚符舒阮纪梅童凌毕"
    "单季裴霍涂成苗谷盛曲翁冉骆蓝路游靳管柴蒙鲍华喻祁蒲房滕屈饶解牟艾尤阳时穆农司卓古吉缪简车项连芦麦褚娄"
    "窦戚岑景党宫费卜冷晏席卫米柏宗瞿桂全佟应臧闵苟邬边卞姬师和仇栾隋商刁沙荣巫寇桑郎甄丛仲虞敖巩明佘池查"
    "麻苑迟邝官封谈匡鞠惠荆乐冀郁胥南班储原栗燕楚鄢劳谌奚皮粟冼蔺楼盘满闻厉伊仝区郜阚花权强帅屠朴练廉禹井"
    "萧傅阎欧"
)


def is_person(label: str) -> bool:
    return common_words.kind_of(label) is common_words.Kind.PERSON


def name_words(name: str) -> list[str]:
    """The words of a name as they are written, less titles, particles and initials."""
    return [word for word in _WORD.findall(name) if "".join(folded_words(word)) not in _NO_NAMES]


def chinese_surname(mentions: Sequence[Entity]) -> Optional[str]:
    """The surname of a person, by the fullest mention that is a Chinese name."""
    names = ("".join(mention.text.split()) for mention in mentions if is_person(mention.label))
    name = max(filter(_CHINESE_NAME.fullmatch, names), key=len, default="")
    surname, given = chinese_name_parts(name)
    return surname if given and simplified(surname) in _SURNAMES else None
