"""Gathers evidence for each place on the table. It knows cards and observations, and no pixels."""
