"""Gives what the page is told of a review."""

import base64
from collections.abc import Iterator, Sequence
from io import BytesIO
from pathlib import Path
from typing import Any

from ner_reasoning.files.opening import parts_of
from ner_reasoning.files.source_file import FileOptions, Refusal
from ner_reasoning.redaction.placeholders import Numbering
from ner_reasoning.redaction.second_pass import numbering_group
from ner_reasoning.text.document import Offsets
from ner_reasoning.web.review.reviewing import Review

_MAX_PIXELS = 1600  # This is a picture's longer side.


def view(
    review: Review,
    index: int,
    since: int = 0,
    style: str = "placeholder",
    numbering: str = "document",
) -> dict[str, Any]:
    """Gives one document's text, and the mentions of all that changed after the version `since`."""
    review.refresh(index)
    changed = (number for number, at in enumerate(review.changed_at) if at > since)
    return {
        "version": review.version,
        "documents": [_document(review, number) for number in changed],
        "shown": index,
        "text": review.proposals[index].source.text,
        "placeholders": _placeholders(review, index, style, numbering),
        "queue": review.queue(),
        "checked": list(review.decisions.labels),
        "pending": review.pending(),
        "can_undo": bool(review.undoing),
    }


def _document(review: Review, index: int) -> dict[str, Any]:
    (source, proposed), plan = review.proposals[index], review.plan(index)
    left_out = source.read.left_out.items() if source.read else ()
    return {
        "index": index,
        "name": source.where,
        "refusal": proposed.cause if isinstance(proposed, Refusal) else None,
        "notes": [kind.sentence(count) for kind, count in left_out],
        "has_pages": bool(source.read and source.read.has_pages),
        "is_checked": plan.is_checked,
        "boxes": plan.boxes,
        "mentions": [{**mark._asdict(), "state": state} for mark, state in review.mentions[index]],
    }


def _placeholders(review: Review, index: int, style: str, numbering: str) -> list[str]:
    """Numbers a document as its copy will be. An invented name would look like a missed one."""
    numbers = Numbering("placeholder" if style == "fake" else style)
    sources = [source for source, _ in review.proposals]
    group = numbering_group(sources[index].file, numbering)
    together = [index]
    if group:
        together = [i for i, s in enumerate(sources) if numbering_group(s.file, numbering) == group]
    for each in together:
        numbers.reserve(sources[each].text)
    for each in together[: together.index(index) + 1]:
        replacements = numbers.replacements(sources[each].text, review.hidden(each))
    return [replacement.placeholder for replacement in replacements]


def layout(path: Path, options: FileOptions, spans: Sequence[Offsets]) -> Iterator[dict[str, Any]]:
    """Gives the sizes of a file's pages, and each span's boxes. This runs inside the sandbox."""
    for open_part in parts_of(path, options):
        source: Any = open_part()
        sizes = [page.size for page in source.pages]
        yield {"sizes": sizes, "boxes": list(map(source.boxes_of, spans))}


def picture(path: Path, options: FileOptions, page: int) -> Iterator[dict[str, Any]]:
    """Gives a page of the original. This runs inside the sandbox."""
    for open_part in parts_of(path, options):
        source: Any = open_part()
        image, file = source.page_picture(page).convert("RGB"), BytesIO()
        image.thumbnail((_MAX_PIXELS, _MAX_PIXELS))
        image.save(file, "JPEG", quality=85)
        yield {"picture": f"data:image/jpeg;base64,{base64.b64encode(file.getvalue()).decode()}"}
