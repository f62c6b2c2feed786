"""Says what labels and the common words of names mean. The words have no capitals or accents."""

import re
from enum import Enum
from functools import cache


class Kind(Enum):
    """Says what a label names, which decides how its names are shortened."""

    PERSON = "person"
    BODY = "body"
    PLACE = "place"
    VALUE = "value"  # This is a date, a sum or a code, of which a part is something else.
    OTHER = "other"


_LABELS = {
    Kind.PERSON: "per pers person persons people persona personne ps nr patient doctor staff judge"
    " lawyer author party nombre 人名 人物 姓名",
    Kind.BODY: "org organization organisation company corporation firm court institution og nt"
    " supplier customer 机构 机构名 组织 公司",
    Kind.PLACE: "loc location gpe place city country fac facility address lc ns 地名 地点 地址",
    Kind.VALUE: "date time datetime num number cardinal ordinal quantity money percent code id"
    " age phone email url 时间 日期",
}


@cache
def kind_of(label: str) -> Kind:
    """Gives the kind that the label's last telling word has, so that PATIENT_ID is a value."""
    words = re.findall(r"[^\W_]+", label.lower())
    for word in reversed(words):
        for kind, labels in _LABELS.items():
            if word in labels.split():
                return kind
    return Kind.PERSON if {"name", "surname"} & set(words) else Kind.OTHER


def words_in(text: str) -> frozenset[str]:
    return frozenset(text.split())


MALE, FEMALE = "male", "female"
SEX_OF_TITLE = {
    **dict.fromkeys(words_in("mr sir lord herr herrn monsieur sr senor signor 先生"), MALE),
    **dict.fromkeys(words_in("mrs ms miss dame lady madam frau madame mme mlle"), FEMALE),
    **dict.fromkeys(words_in("sra srta senora dona signora 女士 小姐 太太 夫人"), FEMALE),
}
TITLES = words_in(
    "the mx dr dra prof professor judge justice hon rev president senator governor minister"
    " gen general col colonel capt captain lt sgt sergeant officer inspector saint st"
    " king queen prince princess emperor empress duke duchess pope bishop"
)
CHINESE_TITLES = words_in(
    "先生 女士 小姐 太太 夫人 同志 教授 老师 博士 医生 律师 法官 经理 总经理 董事长 主任 主席 总理"
    " 部长 局长 院长 校长 市长 书记 总"
)
COMPOUND_SURNAMES = words_in(
    "欧阳 司马 上官 诸葛 东方 皇甫 尉迟 公孙 慕容 长孙 宇文 司徒 司空 夏侯 令狐 轩辕 端木 独孤 南宫"
    " 西门 闻人 赫连 澹台 公冶 宗政 濮阳 淳于 单于 太叔 申屠 钟离 鲜于 呼延 百里 东郭 拓跋"
)
# These follow a name to tell a son from his father.
GENERATIONS = words_in("jr sr junior senior ii iii iv vi vii viii")
# These are no name by themselves, and an acronym may leave them out.
SMALL_WORDS = words_in(
    "a al and at bin da de del della der des di do dos du e el en et for ibn in la le of on the"
    " to und van von y"
)
LEGAL_FORMS = words_in(
    "ab ag as bv co company corp corporation gmbh inc incorporated limited llc llp lp ltd nv"
    " oy plc pte pty sa sarl spa srl"
)
CHINESE_LEGAL_FORMS = re.compile("(集团)?(股份)?(有限)?(责任)?(公司)?$")
# These begin the names of many unrelated bodies.
COMMON_OPENINGS = words_in(
    "american association bank board british central church city civil college commission"
    " committee council court criminal department district east eastern european federal first"
    " general global government grand great high house institute international labour ministry"
    " national north northern office public real regional republic royal saint school second"
    " social south southern state supreme union united university west western world"
)
_FORMAL = "((federal|people's|islamic|democratic) )*(republic|kingdom|state|commonwealth|city) of "
STATE = re.compile(f"{_FORMAL}(?P<country>.+)")
# These are the words for a place's kind, which its usual name leaves out.
PLACE_WORDS = re.compile(f"^{_FORMAL}|^mount | (river|province|island|islands)$|(?<=..)[省市县]$")
