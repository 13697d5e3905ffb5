"""The table in play, its journal, the pages and the command line."""
