"""Opens photos as people save them."""

import io
import itertools
import math
import re
from pathlib import Path
from typing import cast

import cv2
import numpy as np
from PIL import ExifTags, ImageFile, ImageOps, UnidentifiedImageError
from PIL import Image as Pillow
from pillow_heif import register_heif_opener

from vision.geometry import Image, shrink

MAX_PIXELS = 120_000_000
MAX_WEBP_PIXELS = 52_000_000
"""Pillow holds four copies of a WebP picture while it decodes."""
MAX_FRAME_SIDE = 4096
WORKING_SIDE = 2560
PHOTO_SUFFIXES = {".avif", ".bmp", ".gif", ".heic", ".heif", ".jpeg", ".jpg", ".png", ".tif", ".tiff", ".webp"}
_FORMATS = ("JPEG", "PNG", "WEBP", "BMP", "TIFF", "AVIF", "HEIF", "GIF")
_DAMAGE = (OSError, ValueError, SyntaxError, EOFError, RuntimeError, cv2.error)
_TILE = 1024
_BEHIND_TRANSPARENCY = (70, 70, 70, 255)

register_heif_opener()
ImageFile.MAXBLOCK = 2**24  # Pixels are then copied out in one piece, which saves a tenth of a photo's loading.
Pillow.MAX_IMAGE_PIXELS = None  # The limits above take its place, with a message of our own.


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
        except _DAMAGE as error:
            raise PhotoError(f"The picture is cut off or damaged: {str(error).strip()}") from error


def load_frame(jpeg: bytes) -> Image:
    """One frame of a video. The header is checked first, so that an oversized one costs nothing."""
    try:
        with Pillow.open(io.BytesIO(jpeg), formats=["JPEG"]) as frame:
            if max(frame.size) > MAX_FRAME_SIDE:
                raise PhotoError(f"A frame is limited to {MAX_FRAME_SIDE} pixels a side.")
            return _pixels(frame)
    except UnidentifiedImageError as error:
        raise PhotoError("A frame must be a JPEG picture.") from error
    except _DAMAGE as error:
        raise PhotoError("The frame is cut off or damaged.") from error


def _pixels(photo: Pillow.Image) -> Image:
    (width, height), limit = photo.size, MAX_WEBP_PIXELS if photo.format == "WEBP" else MAX_PIXELS
    if width * height > limit:
        raise PhotoError(f"The picture has {width}×{height} pixels, past the limit of {limit // 10**6} megapixels.")
    reduction = max(1, max(width, height) // 1920)
    photo.draft("RGB", (max(1, width // reduction), max(1, height // reduction)))
    photo.load()
    flat = _flat(photo)
    flat.getexif()
    flat.info = {}  # Or Pillow writes the tags again, which fails for some cameras' own.
    ImageOps.exif_transpose(flat, in_place=True)
    # Pillow keeps four bytes a pixel, and OpenCV repacks them faster.
    pixels = np.frombuffer(flat.tobytes("raw", "RGBX"), np.uint8).reshape(flat.height, flat.width, 4)
    return shrink(cv2.cvtColor(pixels, cv2.COLOR_RGBA2BGR), WORKING_SIDE)


def _flat(photo: Pillow.Image) -> Pillow.Image:
    """As plain RGB, under twice the working size. Tile by tile, since each copy of a vast picture takes 480 MB."""
    factor = max(1, max(photo.size) // WORKING_SIDE)
    if factor == 1 and photo.mode == "RGB" and not photo.has_transparency_data:
        return photo
    # Pillow's own conversion would clip deep greys to white.
    white = photo.mode[0] in "IF" and (65535 if "16" in photo.mode else cast(float, photo.getextrema()[1]) or 1)
    flat = Pillow.new("RGB", (math.ceil(photo.width / factor), math.ceil(photo.height / factor)))
    flat.getexif()[ExifTags.Base.Orientation] = photo.getexif().get(ExifTags.Base.Orientation, 1)
    side = factor * math.ceil(_TILE / factor)
    for left, top in itertools.product(range(0, photo.width, side), range(0, photo.height, side)):
        tile = photo.crop((left, top, min(left + side, photo.width), min(top + side, photo.height)))
        if white:
            tile = Pillow.fromarray(cv2.convertScaleAbs(np.asarray(tile).astype(np.float32), alpha=255 / white))
        if tile.has_transparency_data:
            tile = Pillow.alpha_composite(Pillow.new("RGBA", tile.size, _BEHIND_TRANSPARENCY), tile.convert("RGBA"))
        flat.paste(tile.convert("RGB").reduce(factor), (left // factor, top // factor))
    return flat


def as_jpeg(picture: Image, long_side: int = WORKING_SIDE) -> bytes:
    return cv2.imencode(".jpg", shrink(picture, long_side), [cv2.IMWRITE_JPEG_QUALITY, 85])[1].tobytes()
