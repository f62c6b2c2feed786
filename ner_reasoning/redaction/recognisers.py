"""Lists the identifiers that are hidden with no model. An earlier row wins a tie."""

from stdnum import iban

from ner_reasoning.redaction import checks
from ner_reasoning.redaction.ordinary_words import DATE, UNIT_AFTER
from ner_reasoning.redaction.recognising import Recogniser


def _alone(pattern: str) -> str:
    """Keeps a pattern from matching part of a word, of a decimal or of a sum."""
    return rf"\b(?<!\d\.)(?<![$£€¥])(?:{pattern})(?!\w|\.\d| ?{UNIT_AFTER})"


_HAN = r"[\u4e00-\u9fff]"
_WORD = r"[A-Za-z\d][\w.-]{1,40}(?<![.-])"
# In a letterhead, the date may stand just after a phone number.
_NO_DATE_LINE = rf"(?![\t\n](?=\d\d?\D{{0,3}} [A-Z]){DATE})"
_DIGIT_GROUPS = rf"(?!{DATE})\(?\d(?:(?:\)?[ ./-]?\(?|(?<=\d{{3}})\n(?=\d{{3}}))\d){{5,22}}"
_CODE = r"(?:[A-Z]{1,2} )?\w[\w/.:-]{0,40}\b(?<=\w)(?: (?:\d{2,6}|[A-D])\b(?![/:-]|[.,]\d)){0,4}"
_LOCAL_PART = r"[\wÀ-ɏ](?:[\wÀ-ɏ.%+'’-]|(?<=[-_])\n){0,63}"
_DOMAIN = r"(?:(?:[\wÀ-ɏ]|-\n?){1,63}\.(?:\s(?=(?:com?|net|org|edu|gov|uk|cn)\b))?){1,8}"
_PASSWORD = r"[!#-&(-+\--:<-~]{3,200}(?<![.:)}])"
_SECRET_CUES = (
    r"(?:pass(?:word|wd|code|phrase)|pwd?|secret|token|(?:api|access|secret)[ _-]?key)"
    r"(?=\"? ?[:=]| \S{0,30}\d)|pass(?:word|code|phrase)(?= is| was)|bearer(?= \S{16})"
    "|密[码钥]|口令"
)
_BIRTH_CUES = (
    r"born|b\.(?= \d)|birthday|birth[ _]?date|date[ _]of[ _]birth|d\.?o\.?b|出生|生日|生于"
)
_PHONE_CUES = "tel|(?:tele|cell)?phone|mobile|cell|fax|call|ring|电话|手机|座机|传真|拨打"
_ID_CUES = (
    "passport|licen[cs]e|ssn|ein|tin|vat|nhs|nino|mrn|npi|vin|imei|plate|registration|serial|badge"
    r"|id|ref|reference|case|docket|policy|claim|nos?\.|no(?= ?:)|number|code(?= ?:)|#|qq"
    "|[证卡案院诊历单工学编序机架牌税册同车字]号|[号代编验]码|护照|[份行胞住驶]证"
)
# A plain word counts as a login only after a colon or the like, and not in "your username will".
_LOGIN_CUES = (
    r"(?:user|login|user[ _]?(?:name|id)|account(?! ?[:=])|handle|skype|telegram|wechat|instagram)"
    r"(?=\"? ?[:=]|(?: is)?\s+[a-z]+[\d_.]\w)|user ?name(?= is)|password for(?= \w+ from)"
    "|微信|登录名|[用账帐]户名|[账帐音手钉博宝]号"
)
_STREETS = "Street|St|Road|Rd|Avenue|Ave|Lane|Ln|Drive|Boulevard|Blvd|Way|Place|Square|Terrace"
_STATES = (
    "A[KLRZ]|C[AOT]|D[CE]|FL|GA|HI|I[ALN]|K[SY]|LA|M[ADEINOST]|N[CDEHJMVY]|O[HKR]|P[AR]|RI|S[CD]"
    "|T[NX]|UT|V[AT]|W[AIVY]"
)
_PROVINCES = "京津沪渝冀豫云辽黑湘皖鲁新苏浙赣鄂桂甘晋蒙陕吉闽贵粤青藏川宁琼"
_NO_SUM = r"(?<!USD |EUR |GBP |RMB |CNY |人民币 )(?<!人民币|金额[: ]|合计[: ])(?<!金额|合计)"
_FILE_ENDINGS = r"\.(?i:pdf|docx?|xlsx?|pptx?|jpe?g|png|zip|csv|txt|eml)\b"

RECOGNISERS = (
    Recogniser("EMAIL", rf"\b{_LOCAL_PART}(?:@\s?|\s@ |\n@){_DOMAIN}[A-Za-z]{{2,24}}"),
    Recogniser("SECRET", r"-----BEGIN [A-Z ]{0,20}KEY-----[\w+/=\s]{1,10000}-----END[A-Z -]*"),
    Recogniser("SECRET", r"\b(?:[sp]k[-_]|gh[pos]_|xox[abp]-|AKIA|AIza|eyJ)[\w.-]{16,}\b"),
    Recogniser("SECRET", r"://[^\s:/@]{1,64}:(?P<entity>[^\s/@]{1,200})@"),
    Recogniser("SECRET", r"\d{3,8}\b", "pin|cvv|cvc|otp|(?:security|access) code|验证码"),
    Recogniser("SECRET", _PASSWORD, _SECRET_CUES, checks.is_secret),
    Recogniser("BIRTH_DATE", rf"[^\d\n.;。,]{{0,30}}?(?P<entity>{DATE}|\d{{4,8}}年?)", _BIRTH_CUES),
    Recogniser("BIRTH_DATE", rf"(?![A-Za-z ])(?:{DATE})(?= ?(?:出生|生(?![效产活成意])))"),
    # A Chinese or American identity number counts even if mistyped, since it still tells much.
    Recogniser("ID", _alone(r"\d{6}\s?(?:19|20)\d\d\s?[01]\d\s?[0-3]\d\s?\d{3}[\dXx]")),
    Recogniser("ID", _alone(r"(?<!-)\d{3}(?:-\d\d-| \d\d )\d{4}(?!-)")),
    Recogniser("ACCOUNT", r"\b[A-Za-z]{2}\d\d(?:[\s-]?[A-Za-z\d]){11,30}", check=iban.is_valid),
    Recogniser("CARD", _alone(r"\d{4}(?:[\s-]?\d){10,15}"), check=checks.is_card),
    Recogniser("CARD", _alone(r"[3-6]\d{3}(?:[\s-]\d{4}){3}(?: \d{3})?")),
    Recogniser("CARD", _DIGIT_GROUPS, "card|银行卡", checks.is_code),
    Recogniser(
        "ACCOUNT", _DIGIT_GROUPS, "account|acct|a/c|sort code|routing|[账帐][号户]", checks.is_code
    ),
    Recogniser("ACCOUNT", r"(?:ending(?: in| with)? |尾号为?|\*{4} ?)(?P<entity>\d{4})\b"),
    Recogniser("ACCOUNT", _alone(r"\d{16,40}|(?!19|20)\d{4}(?: \d{4}){3,5}(?: \d{1,3})?")),
    # A phone number has a country code, or the form of America's, Europe's or China's, or a cue.
    Recogniser(
        "PHONE", r"(?:\+|\b00)[1-9][\d\s()./-]{5,22}\d", check=checks.is_international_phone
    ),
    Recogniser("PHONE", r"(?:\b1[ .-])?(?:\(\d{3}\)[\s-]?|\b\d{3}[\s./-]\n?)\d{3}[\s.-]\n?\d{4}\b"),
    Recogniser("PHONE", r"\(0\d{1,4}\) ?\d{3,4}[ -]?\d{3,4}\b"),
    Recogniser(
        "PHONE",
        _alone(rf"(?=0)(?!{DATE})0\d(?:{_NO_DATE_LINE}[\s./-]?\d){{8,10}}"),
        check=checks.is_national_phone,
    ),
    Recogniser("PHONE", _alone(r"1[3-9]\d(?:[ -]?(?:\n?\d){4}){2}")),
    Recogniser(
        "PHONE", _alone(rf"(?<!-)[2-9]\d\d-\d{{4}}(?!-)|(?<={_HAN})[2-9]\d{{3}}[ -]\d{{4}}")
    ),
    Recogniser("PHONE", _DIGIT_GROUPS, _PHONE_CUES, checks.is_code),
    # These are the numbered parts of an address, and postcodes. A model finds the rest.
    Recogniser(
        "ADDRESS", rf"\b\d{{1,5}}[A-Za-z]? ?(?:[A-Z][a-z]{{1,20}} ?){{1,3}}(?:{_STREETS})\b"
    ),
    Recogniser("ADDRESS", r"\b(?i:P\.? ?O\.? Box|Suite|Apt\.?|Apartment|Flat) #?\d{1,6}[A-Z]?\b"),
    Recogniser(
        "ADDRESS", r"(?<=[路街巷道弄村])(?:[A-Z\d-]{1,6}(?:号楼|单元|[号弄楼栋幢座层室])){1,6}"
    ),
    Recogniser("ADDRESS", _alone(r"[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}|[A-Z]\d[A-Z] ?\d[A-Z]\d")),
    Recogniser("ADDRESS", _alone(rf"(?:{_STATES}),? {{1,2}}\d{{5}}(?:-\d{{4}})?")),
    Recogniser("ADDRESS", _CODE, "post(?:al)? ?code|zip(?: code)?|邮政?编|邮递区", checks.is_code),
    # These are IP, MAC and web addresses, handles, and logins.
    Recogniser("ID", _alone(r"(?:\d{1,3}\.){3}\d{1,3}"), check=checks.is_network_address),
    Recogniser(
        "ID", r"\b(?:[\dA-Fa-f]{0,4}:){2,7}[\dA-Fa-f]{1,4}", check=checks.is_network_address
    ),
    Recogniser("ID", _alone(r"[\dA-Fa-f]{2}(?:[:-][\dA-Fa-f]{2}){5}")),
    Recogniser("ID", r"(?:https?://|www\.)(?![\w.-]{1,80}\.gov\b)[!#-;=?-~]+(?<![.,;:!?')\]])"),
    Recogniser("ID", r"\b[a-z\d][a-z\d-]{2,40}\.(?:com|net|org|co)(?:\.[a-z]{2})?\b"),
    Recogniser("ID", rf"\b(?<!\\)[A-Z]{{2,15}}\\(?P<entity>{_WORD})"),
    Recogniser("ID", rf"@(?<!\w@)[A-Za-z]{_WORD}"),
    Recogniser("ID", _WORD, _LOGIN_CUES, checks.is_secret),
    Recogniser("ID", rf"[\\/](?:Users|home|\\[\w.$-]{{1,64}})[\\/]{{1,2}}(?P<entity>{_WORD})"),
    # A file's name often holds a party's, in a form that no model reads.
    Recogniser("ID", rf"\b[A-Za-z\d]{{1,40}}[-_](?:[\w-]|{_HAN}){{1,80}}?(?={_FILE_ENDINGS})"),
    # These are Chinese and American case numbers, plates, and British insurance numbers.
    Recogniser("ID", rf"[(〔\[]\d{{4}}[)〕\]](?:{_HAN}|\d){{1,16}}?\d号"),
    Recogniser("ID", r"\b(?:\d:)?\d\d-?(?i:cv|cr|bk|mc|md)-?\d{3,6}(?:-[A-Z]{2,4}){0,2}\b"),
    Recogniser("ID", rf"[{_PROVINCES}][A-Z][·. ]?[A-Z\d]{{5,6}}\b"),
    Recogniser("ID", _alone(r"[A-Z]{2}(?:\d\d ?[A-Z]{3}|(?: \d\d){3} [A-D])")),
    # Any other reference has a cue, or a check digit, or too many digits to be anything else.
    Recogniser("ID", rf"{_CODE}(?![\d,.]{{0,12}}{UNIT_AFTER})", _ID_CUES, checks.is_code),
    Recogniser("ID", _alone(r"\d{2,4}(?:[ ./-]\d{2,5}){2,6}"), check=checks.is_national_number),
    Recogniser(
        "ID", _alone(r"(?<!-)[A-Z\d][A-Z\d-]{5,40}[A-Z\d](?!:\d)"), check=checks.is_long_code
    ),
    Recogniser("ID", _alone(rf"(?=\d{{7}}){_NO_SUM}\d{{7,15}}"), check=checks.is_code),
)
LABELS = tuple(sorted({recogniser.label for recogniser in RECOGNISERS}))
