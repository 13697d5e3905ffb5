"""Opens photos as people save them."""

import io
import re
from pathlib import Path

import cv2
import numpy as np
from PIL import Image as Pillow
from PIL import ImageOps, UnidentifiedImageError
from pillow_heif import register_heif_opener

from vision.geometry import Image, shrink

MAX_PIXELS = 120_000_000
WORKING_SIDE = 2560
PHOTO_SUFFIXES = {".avif", ".bmp", ".gif", ".heic", ".heif", ".jpeg", ".jpg", ".png", ".tif", ".tiff", ".webp"}
_FORMATS = ("JPEG", "PNG", "WEBP", "BMP", "TIFF", "AVIF", "HEIF", "GIF")
_BEHIND_TRANSPARENCY = (70, 70, 70, 255)

register_heif_opener()
Pillow.MAX_IMAGE_PIXELS = None  # The limit above takes its place, with a message of our own.


class PhotoError(Exception):
    """A photo cannot be read. The message names the cause."""


def photos_in(folder: Path) -> list[Path]:
    """In the order that a file manager shows, with 2.jpg before 10.jpg."""
    photos = (path for path in folder.iterdir() if path.suffix.lower() in PHOTO_SUFFIXES and path.name[0] != ".")
    return sorted(photos, key=lambda path: re.sub(r"\d+", lambda digits: digits[0].zfill(20), path.name.casefold()))


def load_photo(source: Path | bytes) -> Image:
    """The photo upright, as 8-bit BGR, with at most WORKING_SIDE pixels a side."""
    try:
        file = io.BytesIO(source) if isinstance(source, bytes) else source.open("rb")
    except OSError as error:
        raise PhotoError(f"The file cannot be opened: {error.strerror}.") from error
    with file:
        if not file.read(1):
            raise PhotoError("The file is empty.")
        try:
            with Pillow.open(file, formats=_FORMATS) as photo:
                return _pixels(photo)
        except UnidentifiedImageError as error:
            message = "The file is not a picture (JPEG, PNG, WebP, BMP, TIFF, HEIC, AVIF or GIF), or it is cut off."
            raise PhotoError(message) from error
        except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
            raise PhotoError(f"The picture is cut off or damaged: {str(error).strip()}") from error


def _pixels(photo: Pillow.Image) -> Image:
    width, height = photo.size
    if width * height > MAX_PIXELS:
        raise PhotoError(
            f"The picture has {width}×{height} pixels, past the limit of {MAX_PIXELS // 10**6} megapixels."
        )
    reduction = max(1, max(width, height) // 1920)
    photo.draft("RGB", (max(1, width // reduction), max(1, height // reduction)))
    ImageOps.exif_transpose(photo, in_place=True)
    if photo.mode[0] in "IF":
        # Pillow's own conversion would clip deep greys to white.
        grey = np.asarray(photo).astype(np.float32)
        photo = Pillow.fromarray(
            cv2.convertScaleAbs(grey, alpha=255 / (65535 if "16" in photo.mode else grey.max() or 1))
        )
    if photo.has_transparency_data:
        photo = Pillow.alpha_composite(Pillow.new("RGBA", photo.size, _BEHIND_TRANSPARENCY), photo.convert("RGBA"))
    pixels = (photo if photo.mode == "RGB" else photo.convert("RGB")).tobytes("raw", "BGR")
    return shrink(np.frombuffer(pixels, np.uint8).reshape(photo.height, photo.width, 3), WORKING_SIDE)


def as_jpeg(picture: Image, long_side: int = WORKING_SIDE) -> bytes:
    return cv2.imencode(".jpg", shrink(picture, long_side), [cv2.IMWRITE_JPEG_QUALITY, 85])[1].tobytes()
