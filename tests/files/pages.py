"""Small PDFs and scans for tests, and outside readers of their copies."""

import re
import shutil
import subprocess
from io import BytesIO

import pytest
from PIL import Image

from ner_reasoning.files.copying import write_checked
from ner_reasoning.files.kinds import open_documents
from ner_reasoning.files.source_file import FileOptions
from ner_reasoning.text.replacements import Replacement

needs_readers = pytest.mark.skipif(
    not (shutil.which("tesseract") and shutil.which("pdftotext")),
    reason="Tesseract and poppler-utils are needed",
)

# Helvetica is /F, and /Z is a Chinese font that takes UTF-16.
FONTS = (
    "/F<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>"
    "/Z<</Type/Font/Subtype/Type0/BaseFont/STSong-Light/Encoding/UniGB-UCS2-H/DescendantFonts"
    "[<</Type/Font/Subtype/CIDFontType0/BaseFont/STSong-Light"
    "/CIDSystemInfo<</Registry(Adobe)/Ordering(GB1)/Supplement 2>>>>]>>"
)


def pdf(*pages, annotations="", entries="", catalog="", streams=()):
    """Takes each page's content. The pages are 300 by 200 points, and inherit all that they can.

    Further `streams` are pairs of entries and content (or None), and are numbered from 3.
    """
    first = 3 + len(streams)
    kids = " ".join(f"{first + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        f"<</Type/Catalog/Pages 2 0 R{catalog}>>",
        f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]/MediaBox[0 0 300 200]"
        f"/Resources<</Font<<{FONTS}>>/ExtGState<</Clear<</ca 0>>>>>>>>",
        *(stream(*each) for each in streams),
    ]
    for content in pages:
        page = f"/Type/Page/Parent 2 0 R/Annots[{annotations}]/Contents {len(objects) + 2} 0 R"
        objects += [f"<<{page}{entries}>>", stream("", content)]
    body = "".join(f"{number} 0 obj\n{each}\nendobj\n" for number, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF\n".encode("latin-1")


def stream(entries, content):
    if content is None:
        return f"<<{entries}>>"
    return f"<<{entries}/Length {len(content)}>>\nstream\n{content}\nendstream"


def lines(*texts, x=20, y=170, size=12):
    shown = " ".join(f"({text}) Tj T*" for text in texts)
    return f"BT /F {size} Tf {size + 2} TL {x} {y} Td {shown} ET "


def opened(content, name="a.pdf", **options):
    return next(open_documents(BytesIO(content), name, FileOptions(**options)))


def redacted(source, *names):
    matches = re.finditer("|".join(names), source.text) if names else ()
    replacements = [Replacement(*match.span(), match[0], "PER", "[PER]") for match in matches]
    copy = BytesIO()
    write_checked(source, replacements, copy)
    return copy.getvalue()


def counts(source):
    return [kind.sentence(count) for kind, count in (+source.left_out).items()]


def run(command, content):
    return subprocess.run(command.split(), input=content, capture_output=True, check=True)


def poppler_text(content):
    result = run("pdftotext -raw - -", content)
    assert not result.stderr
    return " ".join(result.stdout.decode().split())


def poppler_picture(content, dpi=200):
    return Image.open(BytesIO(run(f"pdftoppm -r {dpi} -singlefile", content).stdout))


def ocr_text(picture, language="eng"):
    command = f"env OMP_THREAD_LIMIT=1 tesseract stdin stdout --psm 6 -l {language}"
    return " ".join(run(command, saved(picture, "PPM")).stdout.decode().split())


def saved(picture, format, **options):
    file = BytesIO()
    picture.save(file, format, **options)
    return file.getvalue()


def darkest(picture, left, bottom, right, top):
    """Takes an area in points, as the content of `pdf` does."""
    scale = picture.width / 300
    area = [round(scale * each) for each in (left, 200 - top, right, 200 - bottom)]
    return picture.convert("L").crop(area).getextrema()[0]
