"""Puts the names of a key back into a file: an edited copy, or a summary."""

import shutil
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Optional

from ner_reasoning.corpus.writing import json_line
from ner_reasoning.files.copying import CopyRequest, checksum_of, write_copies
from ner_reasoning.files.encodings import read_lines
from ner_reasoning.files.kinds import suffix_of
from ner_reasoning.files.opening import FileText, read_file
from ner_reasoning.files.sandbox import isolated, scratch_folder
from ner_reasoning.files.saving import check_output, replacing, write_file
from ner_reasoning.files.source_file import FileOptions, LeftOut, Refusal
from ner_reasoning.inference.tagging.streaming import json_values, line_of
from ner_reasoning.redaction.key import KeyRow, fits, read_key, reversal_of
from ner_reasoning.redaction.placeholders import MASK
from ner_reasoning.redaction.restoring import Restorer, count_numbered, standard_form
from ner_reasoning.redaction.text_context import mask
from ner_reasoning.text.document import Offsets
from ner_reasoning.text.errors import DataError, PathOrStr, located
from ner_reasoning.text.replacements import Replacement, replaced

RESTORED = LeftOut("name was put back", "names were put back")
UNKNOWN = LeftOut("placeholder is not in the key", "placeholders are not in the key")
_MAX_LISTED, _MAX_CHARACTERS = 10, 50_000_000

Counts = Counter[LeftOut]


def restore_file(
    key: PathOrStr,
    file: PathOrStr,
    output: PathOrStr = "-",
    *,
    document: Optional[int] = None,
    encoding: Optional[str] = None,
    force: bool = False,
) -> Counts:
    """Writes the file with its names put back, and counts them and whatever was left out."""
    rows, counts = [row for row in read_key(key) if "replacements" in row], Counts()
    if document is not None and not (rows := [row for row in rows if row["id"] == document]):
        raise DataError(f"{key}: it has no redacted document {document}")
    if output != "-":
        check_output(output, [key, file], force)
    if suffix_of(str(file)) in (".jsonl", ".ndjson"):
        _write(output, "".join(_restored_rows(file, encoding, rows, counts)))
        return +counts

    # A copy that has kept its name says which document it is.
    rows = [row for row in rows if row.get("file") == Path(file).name] or rows
    options = FileOptions(encoding, _MAX_CHARACTERS, keep_pictures=True)
    with located(str(file)):
        read = _read(file, options)
        if output == "-" or suffix_of(str(output)) in (".txt", ".md"):
            _write(output, replaced(read.text, _names_for(read.text, rows, counts)))
            return +(counts + read.left_out)
        if read.has_pages or file == "-":
            raise DataError("only its text can be restored, so OUT must end in .txt")
        found = _names_for(read.text, rows, counts, read.fixed)
        with scratch_folder() as folder:
            request = CopyRequest(checksum_of(read.text), found, folder / "copy", as_text=False)
            (copy,) = isolated(write_copies, Path(file), options, {0: request})
            if isinstance(copy, Refusal):
                raise copy
            if copy.path.suffix != suffix_of(str(output)):
                raise DataError(f"OUT must end in {copy.path.suffix} or in .txt")
            with open(copy.path, "rb") as written, replacing(output) as target:
                shutil.copyfileobj(written, target)
    return +(counts + copy.left_out)


def _names_for(
    text: str, rows: Sequence[KeyRow], counts: Counts, fixed: Sequence[Offsets] = ()
) -> list[Replacement]:
    """Gives each mention its own form while they stand as they did, and else the fullest."""
    issued = [each for row in rows for each in reversal_of(row)]
    is_fixed = mask(len(text), fixed)
    found = [each for each in Restorer(issued).find(text) if not is_fixed[each.start]]
    if len(rows) > 1 and any(row.get("numbering") != "run" for row in rows):
        _require_one_meaning(text, rows)
    if len(rows) == 1 and issued and fits(text, issued):
        found = issued + [each for each in found if each.start >= issued[-1].end]
    elif [standard_form(each.text) for each in found] == [standard_form(e.text) for e in issued]:
        pairs = zip(found, issued, strict=True)
        found = [each._replace(placeholder=own.placeholder) for each, own in pairs]
    elif MASK in text and any(each.text == MASK for each in issued):
        raise DataError("masks all look alike, so only one document's unedited copy is restored")
    counts.update({RESTORED: len(found), UNKNOWN: count_numbered(replaced(text, found))})
    return found


def _require_one_meaning(text: str, rows: Sequence[KeyRow]) -> None:
    meanings: dict[str, dict[str, KeyRow]] = {}
    for row in rows:
        for each in Restorer(reversal_of(row)).find(text):
            meanings.setdefault(each.text, {}).setdefault(each.placeholder, row)
            if len(meanings[each.text]) > 1:
                listed = [f"{r['id']} {Path(r.get('source', '')).name}" for r in rows[:_MAX_LISTED]]
                raise DataError(
                    f"{each.text} is not the same in all of the key's {len(rows):,} documents."
                    " Which one is meant? Give its `id` with --document:\n" + "\n".join(listed)
                )


def _restored_rows(
    file: PathOrStr, encoding: Optional[str], rows: list[KeyRow], counts: Counts
) -> Iterator[str]:
    """Restores the strings of each row, from the document that has its `id`."""
    by_id = {str(row["id"]): [row] for row in rows}
    for number, record in json_values(file, encoding):
        with located(line_of(file, number)):
            if not isinstance(record, dict):
                raise DataError("this is no JSON object")
            own = by_id.get(str(record.get("id")), rows)
            for name, value in record.items():
                if isinstance(value, str):
                    record[name] = replaced(value, _names_for(value, own, counts))
        yield json_line(record)


def _read(file: PathOrStr, options: FileOptions) -> FileText:
    if file == "-":
        text = "".join(line for _, line in read_lines(file, options.encoding))
        return FileText(text, Counter(), [], [], has_pages=False)
    documents = list(isolated(read_file, Path(file), options))
    if len(documents) != 1:
        raise DataError("it is not one document; save each message as a file of its own")
    if isinstance(documents[0], Refusal):
        raise documents[0]
    return documents[0]


def _write(output: PathOrStr, text: str) -> None:
    if output == "-":
        sys.stdout.write(text)
    else:
        write_file(output, [text])
