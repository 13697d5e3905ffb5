"""Tells whether a video file is shorter than its own headers say.

OpenCV ends a cut file as quietly as a whole one, and its frame count is no guide: that is too high for a trimmed
video, for one with a variable frame rate, and for one whose sound outlasts its picture. The libraries do no better:
MediaInfo calls a whole file truncated if it was written as a stream, and PyAV passes a cut WebM.
"""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

_MATROSKA, _MATROSKA_SEGMENT = b"\x1a\x45\xdf\xa3", b"\x18\x53\x80\x67"
_FIRST_MP4_BOXES = (b"ftyp", b"moov", b"mdat", b"wide", b"free")


# Each of these takes the first bytes of a top-level part, and gives its length: 0 where none is stated.


def _mp4_box(head: bytes) -> int:
    length = int.from_bytes(head[:4])
    return 0 if not head[4:8].isalnum() else int.from_bytes(head[8:16]) if length == 1 else length


def _avi_chunk(head: bytes) -> int:
    length = int.from_bytes(head[4:8], "little")
    return length + 8 if head.startswith(b"RIFF") and length != 2**32 - 1 else 0


def _matroska_element(head: bytes) -> int:
    if not head.startswith((_MATROSKA, _MATROSKA_SEGMENT)) or len(head) < 12:
        return 0
    # The length's own width is told by its leading zeros, and all ones mean that it is unknown.
    width = 9 - head[4].bit_length()
    unknown = 2 ** (7 * width) - 1
    length = int.from_bytes(head[4 : 4 + width]) & unknown
    return 0 if length == unknown else 4 + width + length


def _measure_for(head: bytes) -> Callable[[bytes], int]:
    return _mp4_box if head[4:8] in _FIRST_MP4_BOXES else _avi_chunk if head[8:12] == b"AVI " else _matroska_element


def is_cut_short(path: Path) -> bool:
    """For MP4, MOV, AVI, MKV and WebM. Other formats state no length."""
    if not path.is_file():
        return False
    with suppress(OSError), path.open("rb") as file:
        size, measure, end = path.stat().st_size, _measure_for(file.read(16)), 0
        while end < size and file.seek(end) == end and (length := measure(file.read(16))):
            end += length
        return end > size
    return False
