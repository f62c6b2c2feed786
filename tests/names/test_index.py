import csv
import io

from openpyxl import load_workbook

from ner_reasoning import load
from ner_reasoning.names.index import COLUMNS, write_index
from tests.helpers import EXPORT, cli, demo_texts, write_jsonl
from tests.redaction.helpers import labelled


def test_convert_writes_a_row_for_each_entity_and_text_stays_text(tmp_path):
    text = "=1+1 said Mr Talbeck.\n\nJoren Talbeck, JOREN TALBECK and\x07 _x0041_"
    people = ["Mr Talbeck", "Joren Talbeck", "JOREN TALBECK"]
    record = labelled(text, PER=people, ORG=["=1+1", "_x0041_"]).to_json()
    record["entities"][2]["link"] = "007"
    corpus = write_jsonl(tmp_path / "in.jsonl", [{**record, "id": "@case"}])
    for name in ("index.xlsx", "index.csv"):
        assert cli("convert", corpus, tmp_path / name, "--to", "entities").status == 0

    header, *rows = load_workbook(tmp_path / "index.xlsx")["entities"].iter_rows()
    assert tuple(cell.value for cell in header) == COLUMNS
    assert [cell.value for cell in rows[1]] == [
        *["@case", 2, "Joren Talbeck", "PER", "007", "Mr Talbeck; JOREN TALBECK", 3],
        "=1+1 said Mr Talbeck.",
    ]
    assert (rows[0][2].value, rows[0][2].data_type) == ("=1+1", "s")
    assert rows[2][2].value == "_x005F_x0041_"  # openpyxl shows the escape, and Excel undoes it
    lines = (tmp_path / "index.csv").read_text("utf-8-sig").splitlines()
    assert lines[1] == "'@case,1,'=1+1,ORG,,,1,'=1+1 said Mr Talbeck."
    assert "no .jsonl file" in cli("convert", corpus, tmp_path / "a.jsonl", "--to", "entities").err


def test_tag_counts_every_mention_and_passes_kept_columns_on(tmp_path):
    texts = demo_texts("chinese")[:4]
    source = write_jsonl(tmp_path / "in.jsonl", [{"text": text, "year": 1998} for text in texts])
    arguments = ["tag", EXPORT, source, "--to", "entities", "--keep", "year", "--workers", 1]
    assert cli(*arguments, "-o", tmp_path / "index.csv").status == 0
    saved = (tmp_path / "index.csv").read_bytes().decode("utf-8-sig")
    assert cli(*arguments).out == saved
    rows = list(csv.DictReader(io.StringIO(saved)))
    assert list(rows[0]) == [*COLUMNS, "year"] and rows[0]["year"] == "1998"
    for number, document in enumerate(load(EXPORT).pipe(texts), start=1):
        counts = [int(row["count"]) for row in rows if row["document"] == str(number)]
        assert sum(counts) == len(document.entities) > 0


def test_an_id_that_a_spreadsheet_would_run_stays_text(tmp_path):
    ids = ["\t=1+1", " =1+1", "\r@a", "＝1+1"]
    entities = [{"start": 0, "end": 2, "text": "Li", "label": label} for label in ("PER", "LOC")]
    records = [{"id": id, "text": "Li", "entities": entities} for id in ids]
    write_index(tmp_path / "a.csv", records, labels=["PER"])
    with open(tmp_path / "a.csv", encoding="utf-8-sig", newline="") as file:
        rows = [(row["document"], row["label"]) for row in csv.DictReader(file)]
    assert rows == [(f"'{id}", "PER") for id in ids]
