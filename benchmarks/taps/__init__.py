"""Counts what people do beyond laying cards."""
