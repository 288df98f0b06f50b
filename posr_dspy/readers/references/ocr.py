"""Text from pictures, on this machine. RapidOCR's wheel holds its models."""

import io
import os
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from posr_dspy.core.extras import require_extra
from posr_dspy.readers import limits
from posr_dspy.readers.files import parsing, read_bytes
from posr_dspy.readers.references.layout import Page, Piece

PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp", ".webp", ".gif")
_MODULES = ("rapidocr", "onnxruntime")


def can_read_pictures() -> bool:
    return all(map(find_spec, _MODULES))


def picture_pages(path: Path) -> list[Page]:
    """A page for each picture in the file. A scanner's TIFF holds several."""
    from PIL import Image, ImageOps, ImageSequence

    data = io.BytesIO(read_bytes(path))
    with parsing(path, "a picture"), Image.open(data) as image:
        frames = ImageSequence.Iterator(image) if image.format == "TIFF" else [image]
        limits.PAGES.check(getattr(image, "n_frames", 1), path)
        return [read_picture(ImageOps.exif_transpose(frame), path) for frame in frames]


def read_picture(image: Any, source: Path) -> Page:
    from PIL import Image

    require_extra("ocr", f"Reading the pictures in {source}", *_MODULES)
    # Screenshots may be transparent, and cropped so tightly that the text at their edge is missed.
    page = Image.new("RGB", (image.width + 40, image.height + 40), "white")
    page.paste(clear := image.convert("RGBA"), (20, 20), clear)
    found = _engine()(page, use_cls=False)
    pieces = [
        Piece(text, *map(float, box.min(axis=0)), *map(float, box.max(axis=0)))
        for text, box in (zip(found.txts, found.boxes, strict=True) if getattr(found, "txts", None) else [])
    ]
    return Page(page.width, page.height, pieces)


@cache
def _engine() -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # onnxruntime reports home unless this is set before import
    from rapidocr import RapidOCR

    return RapidOCR(params={"Global.log_level": "critical"})
