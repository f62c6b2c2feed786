"""A picture's pixels, without the names that cameras and editors save beside them."""

import io
from typing import NamedTuple, Optional

from PIL import Image

MOST_BYTES = 50_000_000
_MOST_PIXELS = 50_000_000
# Drawings, such as SVG and EMF, are left out: their words are text, which was not read.
_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "TIFF")


class Picture(NamedTuple):
    content: bytes
    format: str  # png or jpeg


def bare_picture(content: bytes) -> Optional[Picture]:
    """None for what is not a picture of pixels, is damaged, or is too large."""
    saved = io.BytesIO()
    try:
        with Image.open(io.BytesIO(content), formats=_FORMATS) as image:
            if image.width * image.height > _MOST_PIXELS:
                return None
            is_photo = image.format in ("JPEG", "MPO")
            is_clear = "A" in image.mode or "transparency" in image.info
            pixels = image.convert("RGBA" if is_clear else "RGB")
        pixels.info.clear()
        pixels.save(saved, "JPEG" if is_photo else "PNG", quality=95)
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return None
    return Picture(saved.getvalue(), "jpeg" if is_photo else "png")
