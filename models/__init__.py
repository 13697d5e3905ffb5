"""The shipped weights and their YOLO definitions."""
