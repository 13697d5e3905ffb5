"""What the pages are sent: the TV's, the GM's and a player's views, the log and the recap."""
