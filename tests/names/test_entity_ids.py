import pytest

from ner_reasoning.names.entity_ids import with_entity_ids, with_links
from ner_reasoning.names.links import Links
from ner_reasoning.text.listed_name import Name
from tests.names.marked import document_of


def ids(document):
    return [entity.entity_id for entity in document.entities]


def links(document):
    return [entity.link for entity in document.entities]


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("[Talbeck], [Joren Talbeck], [Mr Talbeck], [J. Talbeck], [JOREN], [J.T.]", [1] * 6),
        ("[Talbeck, Joren], [Dr Joren Peter Talbeck], [J. P. Talbeck], [Talbeck’s]", [1] * 4),
        ("[Mr Talbeck], [Mrs Talbeck], [Talbeck], [Mr. Talbeck]", [1, 2, 3, 1]),
        ("Mr [Talbeck] and Mrs [Talbeck], then Mr. [Talbeck]", [1, 2, 1]),
        ("[Joren Talbeck] sued. [Mr Talbeck] and [Mrs Talbeck] won.", [1, 1, 2]),
        ("[Mrs Talbeck] married [Joren Talbeck]. [Mr Talbeck] sued.", [1, 2, 2]),
        ("[Mr Joren Talbeck], [Anna Talbeck], [Mrs Talbeck]", [1, 2, 2]),
        ("[Joren Talbeck], [Anna Talbeck], [Talbeck], [Anna], [Talbeck]", [1, 2, 3, 2, 3]),
        ("[Joren Talbeck], [Jan Talbeck], [J. Talbeck]", [1, 2, 3]),
        ("[Owen Nair Jr.], [Owen Nair Sr.], [Nair Jr]", [1, 2, 1]),
        ("[Kelby] lives in [Kelby|LOC].", [1, 2]),
        ("[the Bank of New Kelby|ORG], [BNK|ORG], [Bank of New Kelby|ORG]", [1, 1, 1]),
        ("[Norvane Energy Ltd|ORG], [Norvane|ORG], [Norvane Energy|ORG]", [1, 1, 1]),
        ("[Norvane|ORG] founded [Norvane Europe|ORG].", [1, 2]),
        ("[Norvane Ltd|ORG] sued [Norvane GmbH|ORG]. [Norvane|ORG] won.", [1, 2, 3]),
        ("[Kelby District Court|ORG] sat. The [District Court|ORG] rose.", [1, 1]),
        ("[the Kingdom of Sweden|ORG], [Swedish Government|ORG], [Swedish Bar|ORG]", [1, 1, 2]),
        ("[Statens Vegverk|ORG] (“[Road Office|ORG]”) and [Road Office|ORG]", [1, 1, 1]),
        ("[Owen Nair] ([Anna Marlow]) in [Kelby|LOC] ([Norway|LOC])", [1, 2, 3, 4]),
        ("[United States|LOC], [U.S.|LOC], [West Virginia|LOC], [Virginia|LOC]", [1, 1, 2, 3]),
        ("[5 May 2001|DATE], [May 2001|DATE], [5 May 2001|DATE]", [1, 2, 1]),
        ("[梁书怡]，[梁女士]，[书怡]，[梁書怡]，[梁先生]，[李明]，[小李]", [1, 1, 1, 1, 2, 3, 3]),
        ("[欧阳明]，[欧阳]先生，[欧文]，[王明]，[王芳]，[王先生]", [1, 1, 2, 3, 4, 5]),
        ("[北京大学|ORG]，[北大|ORG]，[晴川能源集团|ORG]，[晴川|ORG]", [1, 1, 2, 2]),
        ("[东岭市第一纺织厂|ORG]（以下简称“[一纺|ORG]”）", [1, 1]),
        ("[约翰·史密斯]，[史密斯]，[约翰•史密斯]", [1, 1, 1]),
    ],
)
def test_who_is_who(marked, expected):
    assert ids(with_entity_ids(document_of(marked))) == expected


def test_ids_that_a_person_gave_are_kept():
    document = document_of("[Anna Lee], [Bo Lee], [Mr Nair], [Anna], [Owen]")
    given = [7, 7, None, None, None]
    document.entities = [
        e.identified(n, None) for e, n in zip(document.entities, given, strict=True)
    ]
    assert ids(with_entity_ids(document)) == [7, 7, 8, 7, 9]


LISTED = Links(
    Name(*row)
    for row in [
        ("Talbeck, Joren", "client", "c1"),
        ("Owen Nair", "client", "c2"),
        ("Owen Nair", "client", "c3"),
        ("Mr Sandell", "client", "c4"),
        ("Kelby", "LOC", "p1"),
        ("Norvane", "ORG", "o1"),
        ("Big Blue Oil", "ORG", "o1"),
        ("Norvane Europe", "ORG", "o2"),
        ("myotonic dystrophy", "DISEASE", "d1"),
        ("DM", "DISEASE", "d2"),
    ]
)


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("[Dr JOREN TALBECK], [Talbeck], [Anna Lee]", ["c1", "c1", None]),
        ("[Talbeck], [Joren Talbek], [Owen Nair]", [None] * 3),
        ("[Mrs Sandell], [Mr. Sandell]", [None, "c4"]),
        ("[Kelby], [Kelby|GPE]", [None, "p1"]),
        ("[Myotonic-dystrophy|DISEASE] ([DM|DISEASE])", ["d1", "d1"]),
        ("[DM|DISEASE]", ["d2"]),
    ],
)
def test_links(marked, expected):
    document = with_links(document_of(marked), LISTED)
    assert links(document) == expected and not any(ids(document))


def test_one_link_is_one_entity_and_two_are_two():
    document = document_of("[Norvane Europe|ORG], [Norvane|ORG], [Big Blue Oil|ORG]")
    assert ids(with_entity_ids(document)) == [1, 1, 2]
    assert ids(with_entity_ids(document, LISTED)) == [1, 2, 2]


def test_a_rows_names_join_and_link_mentions_that_never_give_them_whole():
    names = [("Joren Talbeck", "PER", "1"), ("Anna Lee", "PER", "2"), ("Bo Lee", "PER", "3")]
    document = document_of("[Joren], [Mr Talbeck], [Lee]", known_names=[Name(*n) for n in names])
    document = with_entity_ids(document)
    assert (ids(document), links(document)) == ([1, 1, 2], ["1", "1", None])
