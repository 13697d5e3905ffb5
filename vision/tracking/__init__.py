"""Cards through time: the camera's own motion, what has changed, and which card is which."""
