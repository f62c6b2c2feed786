"""Builds a self-contained page. Users' text is JSON in it, and is shown only as text nodes."""

import base64
import hashlib
import json
from collections.abc import Iterable
from importlib import resources
from string import Template
from typing import Any


def build_page(title: str, files: Iterable[str], data: dict[str, Any], policy: str = "") -> str:
    """Joins these files of the package by their kinds, after those that all pages have."""
    parts = {"html": "", "css": _read("page.css"), "js": _read("elements.js")}
    for name in files:
        parts[name.rpartition(".")[2]] += _read(name)
    return Template(_read("page.html")).substitute(
        parts,
        title=title,
        # The page's policy lets this one script run, and a report fetch nothing.
        script_hash=base64.b64encode(hashlib.sha256(parts["js"].encode()).digest()).decode(),
        policy=policy,
        # With no "<" in it, no text can close the element that holds it.
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
    )


def review_page(kind: str, data: dict[str, Any]) -> str:
    """Gives the page for a "folder", or the server's for a "pasted" text."""
    shared = "review.css", "review.html", "client.js", "names.js", "reading.js", "review.js"
    own = ("pages.js", "folder.js") if kind == "folder" else ("pasted.js",)
    files = [f"review/{name}" for name in (f"{kind}.html", *shared, *own)]
    return build_page("Check what is hidden", files, data, "; connect-src 'self'; img-src data:")


def _read(name: str) -> str:
    return resources.files(__package__).joinpath(name).read_text(encoding="utf-8")
