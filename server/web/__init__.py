"""The Flask pages and the API that they use."""
