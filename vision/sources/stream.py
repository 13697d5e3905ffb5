"""A camera on the network, such as a phone's camera app: MJPEG over HTTP or HTTPS, or RTSP."""

import hashlib
import io
import re
import socket
import ssl
import warnings
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from typing import Any
from urllib.parse import urljoin, urlsplit

import cv2
import requests
import urllib3
from requests.auth import HTTPDigestAuth
from requests.utils import get_auth_from_url

from vision.sources.base import Frames, FrameSource, SourceError, at_least_one, captured

_SCHEMES = ("http", "https", "rtsp", "rtsps")
_TIMEOUT = 5
_WITH_PASSWORD = "Put them in the address, as in {}://name:password@{}"

# A pinned certificate is checked, though not in the way that this warning looks for.
warnings.filterwarnings("ignore", category=urllib3.exceptions.InsecureRequestWarning)


class UntrustedError(SourceError):
    """Nobody vouches for the stream's certificate. The user may, by its fingerprint."""

    def __init__(self, message: str, fingerprint: str) -> None:
        super().__init__(message)
        self.fingerprint = fingerprint


def is_stream_address(name: str) -> bool:
    return name.partition("://")[0].lower() in _SCHEMES and "://" in name


@dataclass
class Stream(FrameSource):
    url: str
    certificate: str = ""
    """With a fingerprint, that certificate is accepted and no other."""
    can_hang = True

    def __post_init__(self) -> None:
        self._scheme, _, rest = self.url.partition("://")
        self._scheme = self._scheme.lower()
        self.url = f"{self._scheme}://{rest}"

    def frames(self) -> Frames:
        if self._scheme.startswith("rtsp"):
            timeouts = [
                cv2.CAP_PROP_OPEN_TIMEOUT_MSEC,
                _TIMEOUT * 1000,
                cv2.CAP_PROP_READ_TIMEOUT_MSEC,
                _TIMEOUT * 1000,
            ]
            advice = "If it has a name and password: " + _WITH_PASSWORD.format("rtsp", "…").lower()
            failure = f"The stream cannot be opened. Check its address, and that it is running. {advice}"
            yield from _decoded(cv2.VideoCapture(self.url, cv2.CAP_FFMPEG, timeouts), failure)
        else:
            # Given the address, FFmpeg would go through the user's proxy, and might check no certificate.
            with closing(_Body(self._response)) as body:
                failure = "The stream cannot be opened: that address answers, but sends no MJPEG or other video."
                yield from _decoded(cv2.VideoCapture(body, cv2.CAP_FFMPEG, []), failure)

    def _response(self, first_byte: int) -> requests.Response:
        """A response that may be a video. Anything else raises its cause."""
        try:
            response = self._get(first_byte)
            if response.status_code == 401 and "digest" in response.headers.get("WWW-Authenticate", "").lower():
                response.close()
                response = self._get(first_byte, HTTPDigestAuth(*get_auth_from_url(self.url)))
            if refusal := self._refusal(response):
                response.close()
                raise SourceError(refusal)
            return response
        except requests.exceptions.SSLError as error:
            raise self._certificate_trouble() from error
        except (ValueError, requests.exceptions.InvalidURL) as error:
            raise SourceError("The stream cannot be opened: that is not a whole address.") from error
        except (OSError, urllib3.exceptions.HTTPError) as error:
            raise SourceError(
                "The stream cannot be opened: nothing answers at that address. Check the address, that the app is "
                "running, and that both are on the same Wi-Fi."
            ) from error

    def _get(self, first_byte: int, auth: HTTPDigestAuth | None = None) -> requests.Response:
        with requests.Session() as session:
            session.trust_env = False  # A proxy for the internet cannot reach a camera in this room.
            if self.certificate:
                session.verify = False
                session.mount("https://", _Pinned(self.certificate))
            headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={first_byte}-"} if first_byte else {})
            return session.get(self.url, headers=headers, auth=auth, stream=True, timeout=_TIMEOUT)

    def _refusal(self, response: requests.Response) -> str:
        address = urlsplit(self.url)
        place = address.netloc.rpartition("@")[2]
        if response.status_code in (401, 403):
            if address.username:
                return "The stream refused that name and password."
            return "The stream needs a name and password. " + _WITH_PASSWORD.format(self._scheme, place + address.path)
        if not response.ok:
            return f"The stream cannot be opened: it answers {response.status_code}. Check the end of its address."
        if "html" not in response.headers.get("Content-Type", ""):
            return ""
        page = response.raw.read(2**16, decode_content=True).decode(errors="replace")
        linked = re.search(r"""(?:src|href)=["'](/?[\w/]*(?:video|mjpe?g|stream)[\w/]*(?:\.mjpe?g)?)["']""", page, re.I)
        guess = urljoin(f"{self._scheme}://{place}/", linked[1] if linked else "/video")
        return f"That is the app's web page, and not its video. The video's address may be {guess}"

    def _certificate_trouble(self) -> SourceError:
        address = urlsplit(self.url)
        context = ssl.create_default_context()
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
        try:
            with (
                socket.create_connection((address.hostname, address.port or 443), _TIMEOUT) as plain,
                context.wrap_socket(plain, server_hostname=address.hostname) as secure,
            ):
                fingerprint = hashlib.sha256(secure.getpeercert(binary_form=True) or b"").hexdigest()
        except OSError:
            return SourceError("The stream does not speak HTTPS. Begin its address with http://.")
        if self.certificate:
            message = "The stream's certificate has changed since you trusted it. Trust it again if it is your camera."
        else:
            message = "The stream's certificate is self-signed, as is usual for camera apps. Trust it on the GM's page."
        return UntrustedError(message, fingerprint)


def _decoded(capture: cv2.VideoCapture, failure: str) -> Frames:
    # A stream's own clock is often made up, so it counts only where frames arrive ahead of it.
    frames = captured(capture, own_clock=True, wall_clock=capture.get(cv2.CAP_PROP_FRAME_COUNT) <= 0)
    return at_least_one(frames, lambda: SourceError(failure))


class _Pinned(requests.adapters.HTTPAdapter):
    def __init__(self, fingerprint: str) -> None:
        self._fingerprint = fingerprint
        super().__init__()

    def init_poolmanager(self, *arguments: Any, **options: Any) -> None:
        super().init_poolmanager(*arguments, assert_fingerprint=self._fingerprint, **options)


class _Body(io.BufferedIOBase):
    """A response as OpenCV reads it. An exception would abort the process there, so a failure ends the stream."""

    def __init__(self, get_from: Callable[[int], requests.Response]) -> None:
        self._response: requests.Response | None = None
        self._get_from, self._place = get_from, 0
        self._response = get_from(0)
        length = self._response.headers.get("Content-Length", "")
        self._size = int(length) if length.isdecimal() and self._response.headers.get("Accept-Ranges") == "bytes" else 0
        """Known for a video file, whose index may be at its end. Only that can be read out of order."""

    def read(self, size: int | None = -1) -> bytes:
        try:
            if self._response is None:
                self._response = self._get_from(self._place)
            content = self._response.raw.read1(size)
        except (OSError, urllib3.exceptions.HTTPError, SourceError):
            return b""
        self._place += len(content)
        return content

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        if not self._size:
            return -1
        self.close()
        self._place = offset + {io.SEEK_CUR: self._place, io.SEEK_END: self._size}.get(whence, 0)
        return self._place

    def close(self) -> None:
        if self._response is not None:
            self._response.close()
            self._response = None
