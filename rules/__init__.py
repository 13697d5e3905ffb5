"""Cards, decks, odds and the games. Pure: no I/O, clock or global randomness."""
