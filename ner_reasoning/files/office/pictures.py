"""Gives a copy its pictures: blanks, or pixels without the names that are saved beside them."""

import io
from typing import Optional

from PIL import Image

from ner_reasoning.files.office.markup import Element, attribute, child
from ner_reasoning.files.office.package import MAX_BYTES, Package

_MAX_PIXELS = 50_000_000
# Drawings, such as SVG and EMF, are not among these: their words are text, which was not read.
_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "TIFF")
_SIDES = ("left", "top", "right", "bottom")

Crop = tuple[float, ...]  # These are the fractions that are cut off at each of the four sides.


def blank() -> bytes:
    """Gives a grey that the frame stretches to its size, and that text behind it shows through."""
    Image.new("RGBA", (8, 8), (128, 128, 128, 128)).save(saved := io.BytesIO(), "PNG")
    return saved.getvalue()


def decoded(package: Package, part: Optional[str]) -> Optional[Image.Image]:
    """Gives None for what is missing, is not made of pixels, is damaged, or is too large."""
    if part is None or package.size(part) > MAX_BYTES:
        return None
    try:
        with Image.open(io.BytesIO(package.content(part)), formats=_FORMATS) as image:
            if image.width * image.height > _MAX_PIXELS:
                return None
            if image.mode.startswith("I"):  # Pillow would clip 16 bits to white, not scale them.
                return image.convert("I").point(lambda level: level / 257).convert("RGB")
            pixels = image.convert("RGBA" if image.has_transparency_data else "RGB")
            pixels.format = image.format
            return pixels
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return None


def crop_of(reference: Element) -> Crop:
    frame = child(reference.getparent(), "srcRect")
    if frame is not None:
        return tuple(_fraction(attribute(frame, side[0]), 100_000) for side in _SIDES)
    return tuple(_fraction(attribute(reference, f"crop{side}"), 1) for side in _SIDES)


def bare(picture: Image.Image, crop: Crop) -> tuple[bytes, str]:
    """Gives the bytes and the format of a picture that is white wherever it is cropped off."""
    (left, top, right, bottom), (width, height) = crop, picture.size
    box = (left * width, top * height, (1 - right) * width, (1 - bottom) * height)
    canvas = Image.new(picture.mode, picture.size, "white")
    if left + right < 1 and top + bottom < 1:
        canvas.paste(picture.crop(box), (round(box[0]), round(box[1])))
    form = "jpeg" if picture.format in ("JPEG", "MPO") else "png"
    canvas.save(saved := io.BytesIO(), form, quality=95)
    return saved.getvalue(), form


def _fraction(value: str, whole: int) -> float:
    return max(float(value.rstrip("f%") or 0) / {"f": 65_536, "%": 100}.get(value[-1:], whole), 0)
