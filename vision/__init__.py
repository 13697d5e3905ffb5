"""Frames in, settled cards per zone out."""

import os

# These libraries read their settings when they are imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ.setdefault(
    "OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS", "0"
)  # Or Windows takes many seconds to open a camera.
os.environ.setdefault("OPENCV_THREAD_POOL_ACTIVE_WAIT_WORKER", "0")  # Or idle threads spin after every frame.
os.environ.setdefault("OPENCV_LOG_LEVEL", "OFF")
os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
