"""A stand-in for a phone's camera app: an MJPEG stream on loopback."""

import base64
import ssl
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from vision.geometry import Image
from vision.photos import as_jpeg


class StreamingCamera:
    """It sends whatever it was last shown. Set `silent` to make it hang, and `down` to make it refuse."""

    def __init__(self, rate: float) -> None:
        self.rate, self.url, self.jpeg = rate, "", b""
        self.silent = self.down = False
        self.tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self.password = ""
        """As "name:password". It is asked for once it is set."""

    def show(self, picture: Image) -> None:
        self.jpeg = as_jpeg(picture)


@contextmanager
def streaming_camera(first: Image, rate: float = 15, certificate: Path | None = None) -> Iterator[StreamingCamera]:
    """With a certificate, it speaks HTTPS. Like most such apps, it has a home page."""
    camera = StreamingCamera(rate)
    camera.show(first)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            expected = f"Basic {base64.b64encode(camera.password.encode()).decode()}"
            if camera.password and self.headers["Authorization"] != expected:
                self._page(401, b"Who is it?")
            elif self.path != "/video":
                self._page(200 if self.path == "/" else 404, b'<html><img src="/video"></html>')
            else:
                self._video()

        def _page(self, status: int, content: bytes) -> None:
            self.send_response(status)
            self.send_header("Content-Type", "text/html")
            self.send_header("Content-Length", str(len(content)))
            self.send_header("WWW-Authenticate", 'Basic realm="camera"')
            self.end_headers()
            self.wfile.write(content)

        def _video(self) -> None:
            self.send_response(503 if camera.down else 200)
            self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
            self.end_headers()
            with suppress(OSError):
                while not camera.down:
                    if jpeg := b"" if camera.silent else camera.jpeg:
                        self.wfile.write(
                            b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n%s\r\n"
                            % (len(jpeg), jpeg)
                        )
                    time.sleep(1 / camera.rate)

        def log_message(self, *_: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        if certificate:
            camera.tls.load_cert_chain(certificate)
            server.socket = camera.tls.wrap_socket(server.socket, server_side=True)
        camera.url = f"http{'s' if certificate else ''}://127.0.0.1:{server.server_port}/video"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield camera
        finally:
            camera.down = True
            server.shutdown()
