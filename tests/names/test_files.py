import gzip

import pytest

from ner_reasoning import DataError
from ner_reasoning.names.word_lists import read_entries, read_vectors
from tests.helpers import write

CLEAN = "北京 1 2\nNew York 3 4.5\nWindows 95 5 6\n海 -7 8e-1\n"
INDICES = {"海": 0, "北京": 1, "new york": 2, "absent": 3, "Windows 95": 4}


@pytest.mark.parametrize(
    ("content", "encoding"),
    [
        (CLEAN, None),
        ("4 2\n" + CLEAN, None),
        ("北京\t1\t2\nNew York\t3\t4.5\nWindows 95\t5 6\n海\t-7\t8e-1", None),
        (CLEAN.replace("\n", " \r\n"), None),
        ("\ufeff" + CLEAN + "\n\n", None),
        (CLEAN + "北京 9 9\n", None),
        (CLEAN + "\u3000 9 9\n", None),
        (CLEAN.encode("utf-16"), None),
        (CLEAN.encode("gb18030"), "gb18030"),
        (gzip.compress(CLEAN.encode(), mtime=0), None),
    ],
)
def test_a_vector_file_as_people_save_it(tmp_path, content, encoding):
    matrix, filled = read_vectors(write(tmp_path / "v.txt", content), INDICES, 2, encoding)
    assert matrix.ravel().tolist() == pytest.approx([-7, 0.8, 1, 2, 3, 4.5, 0, 0, 5, 6])
    assert filled.tolist() == [True, True, True, False, True]


def test_an_exact_word_wins_over_an_earlier_one_in_another_case(tmp_path):
    matrix, _ = read_vectors(write(tmp_path / "v.txt", "Us 1 1\nus 2 2\n"), {"us": 0}, 2)
    assert matrix.tolist() == [[2, 2]]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("海 1", "expected 2 numbers, found 1"),
        ("海 0.1 2 3", "expected 2 numbers, found 3"),
        ("海 1 x", "could not convert"),
        ("海 1 nan", "the vector has a value that is not finite"),
        ("海 1 2".encode("gb18030"), "these bytes are not text"),
    ],
)
def test_a_bad_row_is_reported_by_line(tmp_path, row, cause):
    row = row if isinstance(row, bytes) else row.encode()
    with pytest.raises(DataError, match=f"v.txt, line 3: {cause}"):
        read_vectors(write(tmp_path / "v.txt", b"a 1 2\nb 1 2\n" + row), INDICES, 2)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("北京\n\n 上海 \r\nＡＴＭ", ["北京", "上海", "ATM"]),
        ("AT&T 3 nz\n北京 34488 ns\n上海 5\n云计算 n\n", ["AT&T", "北京", "上海", "云计算"]),
        ("北京\n上海\n云计算 5 n\n", ["北京", "上海", "云计算"]),
        ("New York\nApollo 11\nBank of  Kelby\n", ["New York", "Apollo 11", "Bank of Kelby"]),
        ('word,count\n"Kelby, Ltd",12\nKelby,3\n', ["Kelby, Ltd", "Kelby"]),
        ("Our list\nMade:,today\n\nword,count\nKelby,3\n", ["Kelby"]),
        ("Kelby,LOC\nname,X\nSmith,PER\n", ["Kelby", "name", "Smith"]),
        ("Smith, John\nLi, Na\n", ["Smith, John", "Li, Na"]),
        ("北京\u3000LOC\nNew York LOC\n", ["北京", "New York"]),
        ("word\tcount\nNew York\t12\nKelby\t3\n", ["New York", "Kelby"]),
    ],
)
def test_word_lists(tmp_path, content, words):
    assert [entry.word for entry in read_entries(write(tmp_path / "w.txt", content))] == words


def test_a_row_that_may_be_too_wide_is_pointed_out(tmp_path, caplog):
    assert len(list(read_entries(write(tmp_path / "v.txt", CLEAN)))) == 4
    assert "line 3: is this row too wide? It is read as the word 'Windows 95'" in caplog.text


@pytest.mark.parametrize(
    ("content", "warning"),
    [
        ("Oslo\t59.9\t10.7\n", "2 columns are read as vectors"),
        ("北京\n小米 10\n", "in lines like '小米 10'"),
    ],
)
def test_a_list_that_can_be_read_in_two_ways_says_which(tmp_path, caplog, content, warning):
    list(read_entries(write(tmp_path / "w.txt", content)))
    assert warning in caplog.text
