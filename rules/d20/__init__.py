"""Hands of cards in place of the d20 in D&D 5e."""
