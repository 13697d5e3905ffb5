"""Names a card of any pack by its picture. Start at reader.py."""
