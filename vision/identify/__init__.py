"""Names a card of any pack by its picture. Start at reader.py.

1. The outliner finds each card's corners, and small sketches of every face give a shortlist (gallery.py).
2. The card is aligned with each face on it, and compared in its lines, shades and colours (comparing.py, duels.py).
3. A small network turns those gaps into odds (judging.py). The more alike the pack's own faces are, the closer a match
   must be (calibrating.py).
4. Sure cards are peeled from the top, and those beneath are judged by what shows (peeling.py). Keypoints and edges
   suggest more places (keypoints.py, edges.py, beneath.py).
"""
