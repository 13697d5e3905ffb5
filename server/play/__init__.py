"""The campaign in play: its one writer, the cards on the table, and the shelf of other campaigns."""
