"""Builds dist/Upcard: a folder that needs no Python, and starts with a double click.

Run it on the system that the app is for, after `pip install ".[app]"`.
"""

import shutil
import sys
from pathlib import Path

import PyInstaller.__main__
from PIL import Image, ImageDraw

ROOT = Path(__file__).resolve().parents[1]
BUILD, DIST = ROOT / "build" / "app", ROOT / "dist"
DATA = ("server/games", "server/web/static", "server/web/templates")


def draw_icon() -> Path:
    """The back of a card, as the pages draw it."""
    icon = Image.new("RGBA", (256, 256))
    draw = ImageDraw.Draw(icon)
    draw.rounded_rectangle((40, 4, 216, 252), 18, fill="#f8f3e6")
    draw.rounded_rectangle((54, 18, 202, 238), 8, fill="#24506b")
    draw.polygon([(128, 54), (177, 128), (128, 202), (79, 128)], fill="#e9c46f")
    icon.save(path := BUILD / "icon.png")
    return path


def write_spec() -> Path:
    data = [(str(ROOT / folder), folder) for folder in DATA]
    data += [
        (str(path), "models")
        for path in (ROOT / "models").iterdir()
        if path.suffix in (".onnx", ".json", ".npz", ".txt")
    ]
    mac = {
        # Without these texts, macOS ends an app that opens a camera, and may block a camera app's stream.
        "NSCameraUsageDescription": "Upcard reads the cards on your table.",
        "NSLocalNetworkUsageDescription": "Upcard reads your camera's stream, and serves the TV and players' phones.",
        "LSUIElement": True,
    }
    icon = str(draw_icon()) if sys.platform != "linux" else None
    (spec := BUILD / "Upcard.spec").write_text(
        f"""
analysis = Analysis(
    [{str(ROOT / "server" / "desktop.py")!r}], pathex=[{str(ROOT)!r}], datas={data!r},
    excludes=["onnx", "sympy", "tkinter", "torch", "ultralytics", "vision.training"],
)
program = EXE(PYZ(analysis.pure), analysis.scripts, exclude_binaries=True, name="Upcard", console=False, icon={icon!r})
folder = COLLECT(program, analysis.binaries, analysis.datas, name="Upcard")
BUNDLE(folder, name="Upcard.app", icon={icon!r}, bundle_identifier="org.upcard.app", info_plist={mac!r})
""",
        encoding="utf-8",
    )
    return spec


def main() -> None:
    BUILD.mkdir(parents=True, exist_ok=True)
    PyInstaller.__main__.run([str(write_spec()), "--noconfirm", f"--workpath={BUILD}", f"--distpath={DIST}"])
    shutil.copy(ROOT / "LICENSE", DIST / "Upcard" / "LICENSE.txt")


if __name__ == "__main__":
    main()
