"""What a user gets outside the checkout."""

import ast
import json
import os
import re
import shlex
import subprocess
import sys
import threading
import tomllib
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer
from importlib.metadata import packages_distributions
from pathlib import Path
from queue import Queue

import pytest
from hatchling.builders.wheel import WheelBuilder
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from benchmarks.running import Running
from tests.helpers import lines, table_picture, upcard
from vision.photos import as_jpeg

ROOT = Path(__file__).parents[2]


def test_the_wheel_reads_a_photo_and_serves_its_pages(tmp_path, monkeypatch):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path / "site")
        assert {name.split("/")[0] for name in archive.namelist() if "dist-info" not in name} == {
            "models",
            "rules",
            "server",
            "vision",
        }
    monkeypatch.chdir(tmp_path / "site")
    assert sum(path.stat().st_size for path in Path("models").glob("*.onnx")) <= 10 * 10**6
    (tmp_path / "a.jpg").write_bytes(as_jpeg(table_picture("9d")))
    assert lines(upcard("read", tmp_path / "a.jpg", "--json", env=os.environ))[0]["cards"][0]["card"] == "9D"
    with Running(tmp_path / "data") as running:
        assert {running.request(path).status for path in ("/", "/gm", "/static/js/pages/gm/camera.js")} == {200}


def test_a_models_py_in_the_current_folder_is_left_alone(tmp_path):
    (tmp_path / "models.py").write_text("raise SystemExit('not these models')")
    (tmp_path / "a.jpg").write_bytes(as_jpeg(table_picture("9d")))
    finished = upcard("read", "a.jpg", "--json", cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(ROOT)})
    assert lines(finished)[0]["cards"][0]["card"] == "9D"


def test_a_missing_libgl_is_explained(tmp_path):
    (tmp_path / "cv2.py").write_text('raise ImportError("libGL.so.1: cannot open shared object file")')
    for arguments in (["read", "a.jpg"], ["--no-browser"]):
        finished = upcard(*arguments, env=os.environ | {"PYTHONPATH": str(tmp_path)})
        assert (finished.returncode, "apt install libgl1" in finished.stderr, "Traceback" in finished.stderr) == (
            1,
            True,
            False,
        )


def test_a_missing_visual_c_runtime_is_explained(tmp_path):
    failure = "DLL load failed while importing onnxruntime_pybind11_state: The specified module could not be found."
    (tmp_path / "onnxruntime.py").write_text(f"raise ImportError({failure!r})")
    finished = upcard("--no-browser", env=os.environ | {"PYTHONPATH": str(tmp_path)})
    assert (finished.returncode, "Visual C++" in finished.stderr, "Traceback" in finished.stderr) == (1, True, False)


def imports_of(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            yield from [node.module] if isinstance(node, ast.ImportFrom) else (alias.name for alias in node.names)


def test_every_library_that_playing_imports_is_declared():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    declared = {canonicalize_name(Requirement(line).name) for line in project["dependencies"]}
    paths = [
        path for top in ("server", "vision") for path in (ROOT / top).rglob("*.py") if "training" not in path.parts
    ]
    imported = {name.split(".")[0] for path in paths for name in imports_of(path)}
    known = packages_distributions()
    libraries = imported & known.keys() - {"models", "rules", "server", "vision"}
    assert {name for name in libraries if declared.isdisjoint(map(canonicalize_name, known[name]))} == set()


def test_imports_run_one_way():
    for path in (ROOT / "rules").rglob("*.py"):
        assert {name.split(".")[0] for name in imports_of(path)} <= {"rules", *sys.stdlib_module_names} - {"time", "os"}
    for path in (ROOT / "vision").rglob("*.py"):
        assert {name for name in imports_of(path) if name.startswith(("rules", "server"))} <= {
            "rules.cards",
            "rules.errors",
            "rules.packs",
            "rules.shipped_packs",
        }
    for path in [*(ROOT / "vision").rglob("*.py"), *(ROOT / "server").rglob("*.py")]:
        assert "training" in path.parts or not any(
            name.startswith(("torch", "ultralytics")) for name in imports_of(path)
        )


@pytest.mark.parametrize(
    "command, printed",
    re.findall(r"^\$ upcard (resolve .*)\n(.*)", (ROOT / "docs" / "command-line.md").read_text(encoding="utf-8"), re.M),
)
def test_the_manuals_examples(command, printed):
    assert upcard(*shlex.split(command)).stdout.strip() == printed


def test_the_webhook_example_posts_each_finished_result_once(serve):
    posts = Queue()

    class Chat(BaseHTTPRequestHandler):
        def do_POST(self):
            posts.put(json.loads(self.rfile.read(int(self.headers["Content-Length"])))["content"])
            self.send_response(204)
            self.end_headers()

    running = serve("--game", "draconis")
    running.command("cards", gm="2d", player="3s")
    with HTTPServer(("127.0.0.1", 0), Chat) as chat:
        threading.Thread(target=chat.serve_forever, daemon=True).start()
        command = [
            sys.executable,
            ROOT / "docs" / "webhook.py",
            running.link("/"),
            f"http://127.0.0.1:{chat.server_port}/hook",
        ]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as example:
            try:
                example.stdout.readline()
                running.command("cards", gm="9d 8c", player="ks 7h")
                running.command("note", text="Nothing to post")
                running.command("cards", gm="kd", player="2h")
                assert [posts.get(timeout=30) for _ in range(2)] == [
                    "17 against 17 · Narrow success",
                    "2 against 10 · Failure",
                ]
            finally:
                example.kill()
                chat.shutdown()
