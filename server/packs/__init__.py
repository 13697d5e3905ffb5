"""Packs that users teach: their file, and what they are taught from."""
