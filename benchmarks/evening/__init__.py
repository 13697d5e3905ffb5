"""A simulated evening: people at a table whose truth is known, and Upcard checked against it after every step."""
