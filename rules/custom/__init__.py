"""Games that are described in a TOML file: one engine, with no code for any particular game."""
