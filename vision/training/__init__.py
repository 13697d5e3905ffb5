"""Trains and exports the models. Nothing else imports ultralytics or torch."""

import os

import platformdirs

# Ultralytics reads these when it is imported. Without them it sends telemetry and installs packages.
os.environ["YOLO_OFFLINE"] = "1"
os.environ["YOLO_AUTOINSTALL"] = "false"
os.environ["YOLO_VERBOSE"] = "false"
os.environ["YOLO_CONFIG_DIR"] = platformdirs.user_cache_dir("upcard", appauthor=False, ensure_exists=True)
