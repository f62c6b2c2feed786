"""Reading a page in headless Chromium, under its own content policy."""

from ner_reasoning import Document
from ner_reasoning.inference.decoding.explanation import ExplainedDocument
from ner_reasoning.text.document import Span
from ner_reasoning.text.splitting import Splitter
from ner_reasoning.web.report.report_page import Subject, write_page

PHONE = {"width": 375, "height": 667}


def span(text, name, label, occurrence=0):
    start = -1
    for _ in range(occurrence + 1):
        start = text.index(name, start + 1)
    return Span(start, start + len(name), label)


def pair(text, gold, found, id=None, confidences=None):
    """A gold document and its prediction. Each entity is the arguments of `span` after the text."""
    right = Document(text, id=id)
    right.add_entities(span(text, *entity) for entity in gold)
    predicted = ExplainedDocument(text, id=id, sentences=Splitter()(right).sentences)
    spans = {span(text, *entity): (confidences or {}).get(entity[0], 0.9) for entity in found}
    predicted.add_entities(spans, spans)
    return right, predicted


def show(tab, folder, *pairs):
    path = folder / f"report{len(list(folder.iterdir()))}.html"
    write_page(*zip(*pairs, strict=True), path, Subject("runs/mine", "dev.jsonl"))
    tab.goto(path.as_uri())
    return tab


def texts(tab, selector):
    return tab.locator(selector).all_text_contents()


def table_rows(tab, selector):
    return [row.replace("\t", ",") for row in tab.locator(f"{selector} tr").all_inner_texts()]


def why(tab, name):
    """The panel's text, once the tag that a screen reader calls `name` is clicked."""
    tab.get_by_role("button", name=name, exact=True).first.click()
    return tab.text_content("#details")


def focused(tab):
    return tab.evaluate("document.activeElement.ariaLabel ?? document.activeElement.id")


def tab_stops(tab):
    """Presses Tab through the documents, and yields the name of each stop."""
    tab.focus("summary")
    tab.keyboard.press("Tab")
    while tab.evaluate("Boolean(document.activeElement.closest('article'))"):
        yield focused(tab)
        tab.keyboard.press("Tab")


def is_in_view(tab, selector):
    """Whether the element is on the screen, with no bar or panel over it."""
    return tab.locator(selector).first.evaluate(
        """node => {
            const box = node.getClientRects()[0];
            return node.contains(document.elementFromPoint(box.x + 1, box.y + box.height / 2));
        }"""
    )


def small_controls(tab):
    """The visible controls that are under 44 px high, but for the tags within the text."""
    return tab.eval_on_selector_all(
        "button:not(.tag), input, select, summary",
        "all => all.filter(n => n.offsetHeight && n.offsetHeight < 44).map(n => n.outerHTML)",
    )
