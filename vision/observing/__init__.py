"""Where the pixels end: it joins motion and the recogniser, and gives tracking one observation for each look."""
