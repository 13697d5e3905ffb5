"""A real reverse proxy and a TCP forwarder on loopback, standing where a user's tunnel would."""

import shutil
import socket
import socketserver
import subprocess
import threading
import time
from contextlib import contextmanager, suppress

import pytest

NAMING_VISITORS = "proxy_set_header Host $http_host; proxy_set_header X-Forwarded-For $proxy_add_x_forwarded_for;"
BARE = ""
"""As nginx comes: it puts its own Host in, and names no visitor."""
HOLDING_STREAMS = NAMING_VISITORS + "proxy_ignore_headers X-Accel-Buffering; proxy_buffer_size 1m; proxy_buffers 4 1m;"
_TEMPORARY = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


@contextmanager
def proxy(folder, port, settings=NAMING_VISITORS):
    """Yields its URL."""
    if not (nginx := shutil.which("nginx") or shutil.which("/usr/sbin/nginx")):
        pytest.skip("needs nginx")
    with socket.create_server(("127.0.0.1", 0)) as free:
        own_port = free.getsockname()[1]
    (folder / "nginx.conf").write_text(f"""
        daemon off; master_process off; pid nginx.pid; events {{}}
        http {{
            access_log access.log; client_max_body_size 60m;
            {"".join(f"{name}_temp_path {name};" for name in _TEMPORARY)}
            server {{ listen 127.0.0.1:{own_port}; location / {{ proxy_pass http://127.0.0.1:{port}; {settings} }} }}
        }}""")
    with subprocess.Popen([nginx, "-p", folder, "-c", "nginx.conf", "-e", "nginx.log"]) as process:
        try:
            while process.poll() is None:
                with suppress(ConnectionRefusedError), socket.create_connection(("127.0.0.1", own_port)):
                    break
                time.sleep(0.02)
            yield f"http://localhost:{own_port}"
        finally:
            process.kill()


def _copy(source, target):
    with suppress(OSError):
        while data := source.recv(2**16):
            target.sendall(data)
        target.shutdown(socket.SHUT_WR)


@contextmanager
def forwarder(port):
    """Yields its URL. As `ssh -R` does, it passes bytes on, and adds nothing by which it could be told."""

    class Forward(socketserver.BaseRequestHandler):
        def handle(self):
            with socket.create_connection(("127.0.0.1", port)) as upcard:
                threading.Thread(target=_copy, args=(self.request, upcard), daemon=True).start()
                _copy(upcard, self.request)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Forward) as server:
        server.daemon_threads = True
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://localhost:{server.server_address[1]}"
        finally:
            server.shutdown()
