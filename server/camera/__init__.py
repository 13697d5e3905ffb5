"""The camera in use: its session, zones, held hands and teaching."""
