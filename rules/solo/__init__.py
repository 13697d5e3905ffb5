"""The solo draw: one card against a stat, or against the oracle."""
