"""From one picture to its cards: where to look, which crops belong together, and what they are."""
