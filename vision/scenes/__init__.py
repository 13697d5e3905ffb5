"""Drawn tables, for training, tests and the demo."""
