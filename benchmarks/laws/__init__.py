"""A driver that plays any game from the actions that its views offer, and checks the laws of play."""
