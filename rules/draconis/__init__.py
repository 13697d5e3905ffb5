"""Draconis: the player's total against the GM's."""
