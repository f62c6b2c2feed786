"""Lists the words and forms that name nobody, and that a reader of a redacted copy needs."""

from ner_reasoning.names.common_words import CHINESE_TITLES, LEGAL_FORMS, SEX_OF_TITLE, words_in

_MONTHS = "January February March April May June July August September October November December"
_MONTH = "(?i:" + "|".join(f"{m[:3]}(?:{m[3:]}|\\.)?" for m in _MONTHS.split()) + r"|sept\.?)"
_DAY = r"[0-3]?\d(?:st|nd|rd|th)?"
_YEAR = r"(?:19|20)\d\d"
_HAN_NUMBER = r"[\d〇○零一二三四五六七八九十]"
DATE = (
    rf"(?<!\d)(?:{_YEAR}[./-][01]?\d[./-][0-3]?\d(?:T\d\d)?"
    rf"|[0-3]?\d(?:[./-]| / )[0-3]?\d(?:[./-]| / )(?:{_YEAR}|\d\d)"
    rf"|{_DAY}(?: day)?(?: of)?[\s-]?{_MONTH}(?:,?[\s-]?{_YEAR}|-\d\d|(?![A-Za-z]))"
    rf"|\b{_MONTH}\s(?:{_DAY},?\s{_YEAR}|{_YEAR}|{_DAY}\b)"
    rf"|(?:(?:民国)?{_HAN_NUMBER}{{2,4}} ?年 ?)?{_HAN_NUMBER}{{1,2}} ?月"
    rf"(?: ?{_HAN_NUMBER}{{1,3}} ?[日号])?)(?!\d)"
)
UNIT_AFTER = r"(?:[元万亿股%]|[美港欧日][元币]|平方|(?:USD|EUR|GBP|dollars|euros|pounds|shares)\b)"
MEASURE = (
    r"(?:[$£€¥]|USD|EUR|GBP|RMB|CNY) ?\d[\d,.]{0,30}"
    rf"|(?<![\d.,])(?:\d[\d,.]{{0,30}} ?{UNIT_AFTER}|\d{{1,3}}(?:,\d{{3}}){{1,8}}(?:\.\d+)?"
    r"|\d{1,12}\.\d{1,30}(?![.-]?\d)|[0-2]?\d:[0-5]\d(?::[0-5]\d)?(?: ?[AaPp][Mm])?)"
)
CLAUSE = (
    r"(?:\b(?i:sections?|clauses?|articles?|paragraphs?|rules?|exhibit|schedule|item|form|part)|§§?)"
    r" ?[\dA-Z][\dA-Z.-]{0,12}(?![a-z])(?:\(\w{1,4}\)){0,5}"
    r"|\b\d{1,3} (?:U\.? ?S\.? ?C|C\.? ?F\.? ?R)\.?[ §]{0,4}[\d.]{0,12}"
    r"|《[^《》\n]{1,40}(?:法|法典|条例)》"
)
# A disease or a method that is called after somebody.
EPONYM = (
    r"(?<![A-Z][a-z]\s)(?<![A-Z][a-z]{2}\s)\b[A-Z][a-z]{2,20}"
    r"(?:['’]s(?= (?:disease|syndrome|palsy|[a-z]{3,9}oma)\b)"
    r"|(?= (?:syndrome|catheter|test|sign|reflex|scale|manoeuvre|maneuver|fracture)\b))"
    r"|\b(?:Alzheimer|Parkinson|Crohn|Huntington|Hodgkin|Asperger|Tourette)['’]s(?! [a-z])"
)

NEGATIONS = words_in(
    "no not never neither nor none nothing nobody without cannot n't"
    " dont didnt doesnt isnt wasnt arent hasnt havent couldnt wouldnt shouldnt"
)
FORM_ANSWERS = words_in("yes applicable available known unknown other pending required")
# At the start of a sentence these have a capital, and a model may take one for a given name.
VERBS_BEFORE_NAME = words_in(
    "tell ask call phone text email message contact remind thank thanks invite meet"
    " send give pay inform notify add cc"
)
# These stand before a name and are never one. King and Bishop are titles too, but also surnames.
HONORIFICS = (frozenset(SEX_OF_TITLE) - {"lord", "dona"}) | words_in(
    "mx dr prof professor hon honorable honourable rev senator governor officer sergeant inspector"
    " captain nurse dear attn messrs"
)
ROLES = words_in(
    """
    administrator agency agent appellant appellants appellee appellees applicant assignee assignor
    attorney attorneys author bank beneficiary board borrower broker buyer carrier chair chairman
    chief claimant clerk client committee company consultant contractor corporation counsel court
    creditor customer debtor defendant defendants director directors distributor doctor employee
    employer executive executor firm government grantee grantor guarantor holder insured insurer
    investor issuer landlord lender lenders lessee lessor licensee licensor magistrate manager
    member members mortgagee mortgagor notary owner parent parties partner partnership party patient
    petitioner plaintiff plaintiffs president provider purchaser recipient registrant respondent
    secretary seller sender shareholder subsidiary supplier tenant tenants treasurer tribunal
    trustee vendor vice witness
    general accountant analyst assistant associate auditor coordinator custodian deputy engineer
    intern junior paralegal representative senior solicitor specialist staff supervisor
    """
)
FIELD_LABELS = words_in(
    """
    account address amount attachment attachments attention balance bcc birth by case cc cell city
    code contact country date dated description dob e email facsimile fax from iban id invoice its
    mail mobile name names no note notes number page passport phone postcode re ref reference
    remarks sent signature signed ssn state status subject tel telephone title to total zip
    acct action department division doc ein first item last middle ph qty street terms type
    """
)
# What follows these labels is a remark, which is often begun in lower case.
REMARK_LABELS = words_in("about action description item outcome purpose reason result status topic")
ORDINARY = (
    HONORIFICS
    | ROLES
    | FIELD_LABELS
    | FORM_ANSWERS
    | words_in(
        """
        a agreement an but and appeals are as at building business circuit closing common contract
        district effective esq exhibit faithfully for fw fwd goods he hello hey hi i if in is it
        lease of office ok on or our please premises property regards schedule section services she
        shares sincerely stock supreme term thank thanks that the they this truly was we whereas
        with you your yours monday tuesday wednesday thursday saturday sunday
        brother daughter father husband mother sister son spouse wife
        """
    )
)
CHINESE_ROLES = words_in(
    """
    甲方 乙方 丙方 丁方 双方 买方 卖方 出租人 承租人 出租方 承租方 出借人 借款人 贷款人
    保证人 担保人 供货方 供应商 原告 被告 被告人 第三人 上诉人 被上诉人 申请人 被申请人 证人
    当事人 法定代表人 负责人 联系人 代理人 委托人 受托人 经办人 收件人 发件人 审判长 审判员
    陪审员 书记员 患者 医师 主持人 记录人 参会人员 用人单位 劳动者 员工 客户
    """
)
CHINESE_ORDINARY = (
    CHINESE_ROLES
    | (CHINESE_TITLES - {"总"})
    | words_in(
        """
        本院 法院 本公司 该公司 贵公司 公司 贵司 我司 银行 医院 姓名 地址 住址 住所地 电话
        手机 邮箱 邮编 账号 户名 开户行 日期 签字 盖章 身份证 号码 编号 人民币 不得 没有 不
        未 无 非
        """
    )
)
# These are ordinary by themselves, but after a firm's name they are its last word.
FIRM_ENDINGS = LEGAL_FORMS | words_in("agency bank committee partnership property services")
# These are names too, but a text has them so often that each mention must be judged by itself.
EVERYDAY_NAMES = words_in(
    _MONTHS.lower()
    + """
    angel art baker banks bell best bill bird bishop black bond book brown bush butler carpenter
    carter case chance chase child church clay close cook cross dale dawn day dean drew early
    english faith field fisher ford forest foster fox frank free french friday gates good grace
    grant gray green grey guy hall hand hart head hill holder hope house hunt hunter jack joy judge
    just key king knight lake lane large law little long lord love low major mark marks marsh mason
    miles north park parks pat patience penny porter post power price prince read rice rich river
    rob rock rose sharp short small snow south spring stone street strong sue summer swift victor
    wall ward waters weeks wells west white will winter wise wood woods young
    """
)
