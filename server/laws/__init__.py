"""Random play that checks the laws of play. `upcard games check` runs a little of it, and the benchmark a lot."""
