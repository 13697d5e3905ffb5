"""The networks, each a thin wrapper with typed output."""
