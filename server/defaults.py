"""What both ways of starting share. It imports nothing that could fail on the user's computer."""

from pathlib import Path

import platformdirs

DEFAULT_PORT = 8752
RUNNING_FILE = "running.txt"
"""In the data folder while Upcard runs: the link to its GM's page."""
_LINUX_LIBRARIES = ("libGL", "libgthread", "libglib", "libxcb")


def default_data_folder() -> Path:
    return platformdirs.user_data_path("upcard", appauthor=False)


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
