"""Everything that Upcard keeps on disk."""
