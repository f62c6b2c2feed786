"""Finds a Chinese name's surname, which courts leave in a redacted judgment."""

import re
from collections.abc import Iterable
from typing import Optional

from ner_reasoning.names.common_words import COMPOUND_SURNAMES
from ner_reasoning.names.short_forms import chinese_name_parts
from ner_reasoning.text.case_and_script import simplified

_CHINESE_NAME = re.compile("[\u3400-\u9fff]{2,4}")
# These are the common ones. Any other first character may begin a given or a foreign name.
_SURNAMES = COMPOUND_SURNAMES | frozenset(
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林高罗郑梁谢宋唐许邓韩冯曹彭曾肖田董潘袁蔡蒋余于杜叶程魏苏吕丁任卢"
    "姚沈钟姜崔谭陆范汪廖石金韦贾夏付方邹熊白孟秦邱侯江尹薛闫雷龙黎史陶贺毛段郝顾龚邵万覃武钱戴严莫孔向常"
    "汤康易乔赖文施洪辛柯庄温牛樊葛邢安齐伍庞颜倪聂章鲁岳翟殷詹申耿关兰焦俞左柳甘祝包宁尚符舒阮纪梅童凌毕"
    "单季裴霍涂成苗谷盛曲翁冉骆蓝路游靳管柴蒙鲍华喻祁蒲房滕屈饶解牟艾尤阳时穆农司卓古吉缪简车项连芦麦褚娄"
    "窦戚岑景党宫费卜冷晏席卫米柏宗瞿桂全佟应臧闵苟邬边卞姬师和仇栾隋商刁沙荣巫寇桑郎甄丛仲虞敖巩明佘池查"
    "麻苑迟邝官封谈匡鞠惠荆乐冀郁胥南班储原栗燕楚鄢劳谌奚皮粟冼蔺楼盘满闻厉伊仝区郜阚花权强帅屠朴练廉禹井"
    "萧傅阎欧"
)


def chinese_surname(names: Iterable[str]) -> Optional[str]:
    """Gives a person's surname, by the fullest of their names that is Chinese."""
    unspaced = ("".join(name.split()) for name in names)
    name = max(filter(_CHINESE_NAME.fullmatch, unspaced), key=len, default="")
    surname, given = chinese_name_parts(name)
    return surname if given and simplified(surname) in _SURNAMES else None
