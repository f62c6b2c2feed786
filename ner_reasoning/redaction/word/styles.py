"""The names of styles and fonts, which firms call after themselves and their clients."""

from collections.abc import Sequence
from functools import cache

from ner_reasoning.files.word.markup import (
    Element,
    attribute,
    child,
    descendants,
    local_name,
    qualified,
    remove,
)
from ner_reasoning.redaction.forms import NameForms
from ner_reasoning.redaction.word import vocabulary


def rename_styles(roots: Sequence[Element], names: NameForms) -> None:
    """Every style of the author's own gets a number, and any other that holds a hidden name."""
    new_ids: dict[str, str] = {}
    styles = [style for root in roots if local_name(root) == "styles" for style in root]
    for style in styles:
        old_id, name = attribute(style, "styleId"), child(style, "name")
        is_custom = attribute(style, "customStyle") in ("1", "true", "on")
        if old_id and (is_custom or any(names.find(f"{old_id}, {attribute(name)}"))):
            new_id = new_ids.setdefault(old_id, f"s-{len(new_ids) + 1}")
            style.set(qualified(style, "styleId"), new_id)
            if name is not None:
                name.set(qualified(name, "val"), new_id)
    defined = {attribute(style, "styleId") for style in styles}
    for root in roots:
        for reference in descendants(root, *vocabulary.STYLE_REFERENCES):
            if (old_id := attribute(reference)) in new_ids:
                reference.set(qualified(reference, "val"), new_ids[old_id])
            elif old_id not in defined and any(names.find(old_id)):
                remove(reference)


def rename_fonts(roots: Sequence[Element], names: NameForms) -> None:
    """A font that holds a hidden name becomes Arial, unless everyone has it."""

    @cache
    def gives_away(font: str) -> bool:
        return font not in vocabulary.COMMON_FONTS and any(names.find(font))

    for root in roots:
        for element in descendants(root, *vocabulary.WITH_FONTS):
            for key, value in element.items():
                if key.rpartition("}")[2] in vocabulary.FONT_ATTRIBUTES and gives_away(value):
                    element.set(key, "Arial")
