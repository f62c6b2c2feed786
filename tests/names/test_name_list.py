import pytest

from ner_reasoning import DataError, Document
from ner_reasoning.names.name_list import Name, NameList, read_names
from ner_reasoning.text.splitting import Splitter
from tests.helpers import write


@pytest.mark.parametrize(
    ("name", "content", "encoding"),
    [
        ("a.tsv", "Acme, Inc.\tfirm\n北京\tcity\n", "utf-8"),
        ("a.txt", "Acme, Inc. \t firm\t12\r\n\r\n北京\tcity\t3", "utf-16"),
        ("a.csv", '"Acme, Inc.",firm\n北京,city\n', "utf-8-sig"),
        ("a.csv", "id;Type;Name\n1;firm;Acme, Inc.\n2;city;北京\n", "utf-8"),
    ],
)
def test_a_list_as_people_save_it(tmp_path, name, content, encoding):
    names = read_names(write(tmp_path / name, content, encoding))
    assert [name[:2] for name in names] == [("Acme, Inc.", "firm"), ("北京", "city")]


@pytest.mark.parametrize("file", ["a.txt", "a.csv"])
@pytest.mark.parametrize(
    ("content", "names"),
    [
        ("Acme, Inc.\nOslo\n", [("Acme, Inc.", "NAME"), ("Oslo", "NAME")]),
        ("Smith, John\nLI, NA\n", [("Smith, John", "NAME"), ("LI, NA", "NAME")]),
        ("name\nLi, Na\nWu, Na\n", [("Li, Na", "NAME"), ("Wu, Na", "NAME")]),
        ("Smith, John, PER\nOslo, LOC\n", [("Smith, John", "PER"), ("Oslo", "LOC")]),
        ("Norvane, supplier\nAnna, staff\n", [("Norvane", "supplier"), ("Anna", "staff")]),
        ("Boeing 747\nAirbus 320\n", [("Boeing 747", "NAME"), ("Airbus 320", "NAME")]),
        ("Boeing 747 SP\n小米 10\n", [("Boeing 747 SP", "NAME"), ("小米 10", "NAME")]),
        ("Name,ID\nOslo,Q585\nKelby,\n", [("Oslo", "NAME", "Q585"), ("Kelby", "NAME")]),
        ("id\tname\ttype\n7\tOslo\tcity\n", [("Oslo", "city", "7")]),
    ],
)
def test_a_name_keeps_its_commas_and_numbers(tmp_path, file, content, names):
    assert read_names(write(tmp_path / file, content)) == [Name(*name) for name in names]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Oslo\tcity\nBergen\n", "line 2: expected a name and its type"),
        ("Oslo\tcity\n\tcity\n", "line 2: expected a name and its type"),
        ("name,type\n", "a header and no names"),
        ("\n", "the file is empty"),
        ("".join(f"Smith,J{n}\n" for n in range(30)), "the second column cannot be theirs"),
        ("Oslo, Norway\nBergen, Norway\n", "'Norway' may be a type, or the end of a name"),
        ("name,type\nSmith, John,PER\n", "line 2: it has 3 cells, and the header 2"),
    ],
)
def test_a_bad_list(tmp_path, content, message):
    with pytest.raises(DataError, match=f"a.txt.*{message}"):
        read_names(write(tmp_path / "a.txt", content))


def test_the_lists_own_case_wins_and_then_the_longest():
    listed = [("New York", "city"), ("York", "city"), ("York", "duke"), ("The York", "pub")]
    names = NameList(Name(*name) for name in [*listed, ("广州", "city")])
    found = names.find(
        ["New", "York", ",", "the", "York", ",", "NEW", "YORK", ",", "Yorkshire", "廣", "州"]
    )
    assert [(m.start, m.end, m.types, m.has_its_case) for m in found] == [
        (0, 2, ["city"], True),
        (4, 5, ["city", "duke"], True),
        (6, 8, ["city"], False),
        (10, 12, ["city"], True),
    ]


@pytest.mark.parametrize(
    ("listed", "written"),
    [
        ("Niall J O'Dervan", "Niall J O’Dervan"),
        ("Niall Oʼ Dervan", "Niall O' Dervan"),
        ("Anne-Lise Dorrow", "Anne\u2011Lise Dorrow"),
        ("Anne–Lise Dorrow", "Anne-Lise Dor\u00adrow"),
        ("约翰·史密斯", "约翰・史密斯"),
        ("Boeing B52 Group", "Boeing B52 Group"),
        *((name, name) for name in ("LinkedIn Corp", "TNFα", "삼성SDI", "McDonald's XMLHttp")),
        ("U.S. Steel", "U.S. Steel"),
    ],
)
@pytest.mark.parametrize("rules", [2, Splitter().rules])
def test_a_name_matches_in_any_typography_and_splitting(listed, written, rules):
    document = Splitter(rules=rules)(Document(f"{written} ( {written} )"))
    spans = NameList([Name(listed, "x")]).in_document(document)
    assert [document.text[start:end] for start, end, _ in spans] == [written] * 2
