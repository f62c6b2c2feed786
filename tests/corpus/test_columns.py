import gzip
import os
import re

import pytest

from ner_reasoning import DataError, read_documents
from ner_reasoning.corpus.formats.state import Reading
from ner_reasoning.corpus.reading import read_corpus
from tests.helpers import named, write

CLEAN = "Li B-PER\nNa I-PER\nwon O\n# O\n\n#tag O\nin O\n北京 B-LOC\n"
EXPECTED = [
    ([["Li", "Na", "won", "#"]], [("Li Na", "PER")]),
    ([["#tag", "in", "北京"]], [("北京", "LOC")]),
]
CSV_ROWS = "1,Li,B-PER\n1,Na,I-PER\n1,won,O\n1,#,O\n2,#tag,O\n2,in,O\n2,北京,B-LOC\n"


def read(tmp_path, content, name="corpus.txt", **options):
    documents = read_documents(write(tmp_path / name, content), **options)
    return [(document.tokens(), named(document)) for document in documents]


def each_row(replacement):
    return re.sub(r"(?m)^(\S+) (\S+)$", replacement, CLEAN)


FORMS = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(" ", "\t"),
    "tabs and spaces": CLEAN.replace(" ", "\t", 3),
    "aligned": each_row(r" \1    \2  "),
    "trailing tabs": each_row(r"\1\t\2\t\t"),
    "quoted": each_row(r'"\1"\t"\2"'),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "bom": "\ufeff" + CLEAN,
    "utf-16": CLEAN.encode("utf-16"),
    "gzip": gzip.compress(CLEAN.encode(), mtime=0),
    "no final newline": CLEAN.rstrip(),
    "blank runs": "\n" + CLEAN.replace("\n\n", "\n \n\t\n\u3000\n\n"),
    "header": "token tag\n" + CLEAN,
    "title": "Our news corpus, 2020\n\n" + CLEAN,
    "title and header": "Export\nWord NER\n" + CLEAN,
    "comments": "# sent_id = 1\n# text = O\n# checked twice\n" + CLEAN,
    "chunk column": each_row(r"\1 NN I-NP \2"),
    "index first": "# sent_id = 1\n"
    "1\tLi\tB-PER\t_\n2\tNa\tI-PER\t_\n3-4\twon#\t_\t_\n3\twon\tO\t_\n"
    "4\t#\tO\t_\n\n1\t#tag\tO\t_\n2\tin\tO\t_\n3\t北京\tB-LOC\t_\n",
    "tag first": each_row(r"\2\t\1"),
    "underscores": CLEAN.replace("-", "_"),
    "lower case": each_row(lambda row: f"{row[1]} {row[2].lower()}"),
    "suffixes": re.sub(r"(\w)-(\w+)", r"\2-\1", CLEAN),
    "iob1": CLEAN.replace("B-", "I-"),
    "bare labels": re.sub("[BI]-", "", CLEAN),
    "bioul": CLEAN.replace("I-PER", "L-PER").replace("B-LOC", "U-LOC"),
    "bmes": CLEAN.replace("I-PER", "E-PER").replace("B-LOC", "S-LOC"),
    "csv": "sentence_id,word,tag\n" + CSV_ROWS,
    "csv with no header": CSV_ROWS,
    "csv with semicolons": "Export;;\n;;\nSentence;Token;Label\n" + CSV_ROWS.replace(",", ";"),
    "csv with ids on first rows": 'Sentence #,Word,Tag\nS 1,"Li",B-PER\n,Na,I-PER\n,won,O\n,#,O\n'
    "S 2,#tag,O\n,in,O\n,北京,B-LOC\n,,\n",
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_reads_as_the_clean_one(tmp_path, form):
    assert read(tmp_path, FORMS[form]) == EXPECTED


def test_gb18030_is_asked_for_and_then_read(tmp_path):
    with pytest.raises(DataError, match=r"corpus\.txt, line 8: .*`encoding`"):
        read(tmp_path, CLEAN.encode("gb18030"))
    assert read(tmp_path, CLEAN.encode("gb18030"), encoding="gb18030") == EXPECTED


@pytest.mark.parametrize(
    "content",
    [
        "-DOCSTART- -X- O\n\na O\n\nb O\n\n-DOCSTART- -X- O\n\nc B-X\n",
        "a O\n\nb O\n\n-DOCSTART- O\n\nc B-X\n\n-DOCSTART- O\n",
        "# newdoc id = 1\na O\n\nb O\n\n# newdoc\nc B-X\n",
        "doc_id,sent_id,word,tag\nA,1,a,O\nA,2,b,O\nB,2,c,B-X\n",
    ],
)
def test_documents_from_markers(tmp_path, content):
    assert read(tmp_path, content) == [([["a"], ["b"]], []), ([["c"]], [("c", "X")])]


@pytest.mark.parametrize("row", ["  O", " \tO", "\tO", "\u3000 O", "\u3000\tO"])
def test_a_space_as_a_token_shifts_no_span(tmp_path, row):
    content = f"去 O\n{row}\n北 B-LOC\n京 I-LOC\n"
    assert read(tmp_path, content) == [([["去", "北", "京"]], [("北京", "LOC")])]


def test_labels_keep_their_hyphens(tmp_path):
    content = "Up B-creative-work\nx I-creative-work\n"
    assert read(tmp_path, content)[0][1] == [("Up x", "creative-work")]


def test_position_digits(tmp_path):
    content = "北0\tB-LOC\n京1\tI-LOC\n10\tO\n210\tO\n\ufffd\ufffd0\tO\n"
    assert read(tmp_path, content) == [
        ([["北", "京", "1", "2", "\ufffd\ufffd"]], [("北京", "LOC")])
    ]
    assert read(tmp_path, "A1 O\nB2 B-X\n")[0][0] == [["A1", "B2"]]
    with pytest.raises(DataError, match="line 2: '京' does not end in its position"):
        read(tmp_path, "北0 O\n京 O\n", position_digits=True)


def test_labels_are_kept_or_renamed(tmp_path):
    assert [row[1] for row in read(tmp_path, CLEAN, labels=["LOC"])] == [[], [("北京", "LOC")]]
    assert read(tmp_path, CLEAN, labels={"PER": "P"})[0][1] == [("Li Na", "P")]
    with pytest.raises(DataError, match=r"it has \['LOC', 'PER'\]"):
        read(tmp_path, CLEAN, labels=["PERSON"])


def test_two_columns_of_entity_tags_are_never_guessed(tmp_path):
    content = "Bank B-ORG O\nof I-ORG O\nOslo I-ORG B-LOC\n"
    with pytest.raises(DataError, match=r"columns \[1, 2\].*`tag_column`"):
        read(tmp_path, content)
    assert read(tmp_path, content, tag_column=-1)[0][1] == [("Oslo", "LOC")]
    both = [("Bank of Oslo", "ORG"), ("Oslo", "LOC")]
    assert read(tmp_path, content, tag_column=[1, 2])[0][1] == both


def test_ill_formed_tags_are_repaired_and_reported_once_or_refused(tmp_path, caplog):
    good = "a B-X\nb E-X\nc S-X\n\n" * 3
    path = write(tmp_path / "a.txt", good + "d B-LOC\ne E-ORG\nf O\ng B-X\n\nh E-X\n")
    source = Reading()
    found = [pair for document in read_corpus(path, source)[3:] for pair in named(document)]
    assert found == [("d", "LOC"), ("e", "ORG"), ("g", "X"), ("h", "X")]
    assert (source.scheme, len(source.repairs), len(caplog.records)) == ("BIOES", 4, 1)
    with pytest.raises(DataError, match=r"a\.txt, line 13: .* LOC are not well-formed BIOES"):
        read_documents(path, strict=True)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN + "Oslo\n", ", line 9: expected 2 columns, found 1"),
        (CLEAN + "New York B-LOC\n", ", line 9: expected 2 columns, found 3"),
        (CLEAN + "Oslo X-LOC\n", ", line 9: 'X-LOC' is not an entity tag"),
        (CLEAN + "\n#tag B-\n", ", line 10: 'B-' is not an entity tag"),
        ("Oslo B-\n" + CLEAN, ", line 1: 'B-' is not an entity tag"),
        ("Oslo\n" + CLEAN, ", line 1: expected 2 columns"),
        ("Oslo\n\n" + CLEAN.replace("won O", "won"), ", line 5: expected 2 columns"),
        ("Just some prose.\n", ", line 1: expected a token and an entity tag"),
        ("\n \n", ": the corpus is empty"),
        ("word,tag\n,O\n,B-X\n", ": the corpus is empty"),
        (gzip.compress(CLEAN.encode(), mtime=0)[:-9], ": the compressed data is damaged"),
    ],
)
def test_a_fault_names_the_file_the_line_and_the_cause(tmp_path, content, message):
    with pytest.raises(DataError, match=re.escape("corpus.txt" + message)):
        read(tmp_path, content)


def test_on_request_a_bad_sentence_is_skipped_and_listed(tmp_path, caplog):
    assert read(tmp_path, CLEAN + "\nin O\nOslo\n", skip_bad_records=True) == EXPECTED
    assert "line 11: expected 2 columns" in caplog.text


def test_each_file_of_a_folder_or_glob_is_a_document(tmp_path):
    for name in ("b.txt", "a.txt", ".DS_Store"):
        write(tmp_path / name, f"{name} O\n\nx B-X\n")
    for path in (tmp_path, tmp_path / "*.txt"):
        assert [d.tokens() for d in read_documents(path)] == [
            [["a.txt"], ["x"]],
            [["b.txt"], ["x"]],
        ]


def test_chinese_is_joined_without_spaces_except_between_latin_words(tmp_path):
    path = write(tmp_path / "a.txt", "我们 O\n去 O\nNew B-LOC\nYork I-LOC\nA O\n座 O\n3 O\nD O\n")
    assert read_documents(path)[0].text == "我们去New York A座3D"


def test_labels_that_differ_only_in_spelling_are_pointed_out(tmp_path, caplog):
    read(tmp_path, "a B-PER\nb B-Per\nc B-ＰＥＲ.\nd B-LOC\n")
    assert "['PER', 'Per', 'ＰＥＲ.'] differ only in spelling" in caplog.text


def test_a_pipe_is_refused_rather_than_read_without_its_start(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(DataError, match="not a pipe"):
        read_documents(tmp_path / "pipe")


def test_one_marker_above_many_sentences_and_dropped_labels_are_pointed_out(tmp_path, caplog):
    assert len(read(tmp_path, "-DOCSTART- O\n" + (CLEAN + "\n") * 30, labels=["PER", "LOCC"])) == 1
    assert "all 60 sentences one document" in caplog.text
    assert "leaves out the entities labelled ['LOC']" in caplog.text
