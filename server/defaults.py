"""What both ways of starting share. It imports nothing that could fail on the user's computer."""

import os
import sys
import webbrowser
from pathlib import Path

import platformdirs

DEFAULT_PORT = 8752
RUNNING_FILE = "running.txt"
"""In the data folder while Upcard runs: the link to its GM's page."""
_LINUX_LIBRARIES = ("libGL", "libgthread", "libglib", "libxcb")


def default_data_folder() -> Path:
    return platformdirs.user_data_path("upcard", appauthor=False)


def open_in_browser(url: str) -> None:
    """On Linux, OpenCV and the built app each point to their own libraries, with which a desktop's programs crash."""
    if sys.platform == "linux":
        ours = (f"{os.sep}cv2{os.sep}", getattr(sys, "_MEIPASS", "\0"))
        for name in os.environ.keys() & {"LD_LIBRARY_PATH", "QT_QPA_PLATFORM_PLUGIN_PATH", "QT_QPA_FONTDIR"}:
            folders = os.environ.pop(name).split(os.pathsep)
            if others := [folder for folder in folders if not any(each in folder for each in ours)]:
                os.environ[name] = os.pathsep.join(others)
    webbrowser.open(url)


def missing_library(error: ImportError) -> str | None:
    """What to install, if a library of the system is what failed to load."""
    if any(library in str(error) for library in _LINUX_LIBRARIES):
        return (
            f"OpenCV needs a system library that is missing ({error}). On Debian or Ubuntu, run: "
            "sudo apt install libgl1 libglib2.0-0. On Fedora: sudo dnf install mesa-libGL glib2."
        )
    if "DLL load failed" not in str(error):
        return None
    if "cv2" in str(error):
        return (
            f"OpenCV needs a part of Windows that is missing ({error}). On an N edition, add the Media Feature Pack "
            "under Settings, Optional features."
        )
    return (
        f"Upcard needs the Microsoft Visual C++ Redistributable ({error}). Install it from "
        "https://aka.ms/vs/17/release/vc_redist.x64.exe, and start Upcard again."
    )
