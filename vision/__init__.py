"""Frames in, settled cards per zone out."""
