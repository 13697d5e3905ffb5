"""A stand-in for a phone's camera app: an MJPEG stream on loopback."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from vision.geometry import Image
from vision.photos import as_jpeg


class StreamingCamera:
    """It sends whatever it was last shown. Set `silent` to make it hang, and `down` to make it refuse."""

    def __init__(self, rate: float) -> None:
        self.rate, self.url, self.jpeg = rate, "", b""
        self.silent = self.down = False

    def show(self, picture: Image) -> None:
        self.jpeg = as_jpeg(picture)


@contextmanager
def streaming_camera(first: Image, rate: float = 15) -> Iterator[StreamingCamera]:
    camera = StreamingCamera(rate)
    camera.show(first)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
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
        camera.url = f"http://127.0.0.1:{server.server_port}/video"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield camera
        finally:
            camera.down = True
            server.shutdown()
