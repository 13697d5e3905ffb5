"""Fills every page in every game, at every size of screen, and looks for what cannot be read or reached."""
