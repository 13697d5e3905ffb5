"""Draws the picture for "Your own deck", from a made-up pack: `python -m docs.pictures.own_deck`."""

from pathlib import Path
from random import Random

import cv2
import numpy as np

from benchmarks.packs import laid_out
from vision.annotate import contact_sheet
from vision.identify.laid_out import cards_in
from vision.recogniser import Recogniser
from vision.scenes.library import Library
from vision.scenes.look_alikes import illustrated
from vision.scenes.paint import fit

photo = laid_out(illustrated(Library(), Random(3), 6), Random(0))
cards = cards_in(photo, Recogniser().outlines(photo))
sheet = contact_sheet(zip(["Ash", "Birch", "Cedar", "Elm", "Fir", "Oak"], cards, strict=True))
parts = [fit(part, 640, 640 * len(part) / part.shape[1]) for part in (photo, sheet)]
cv2.imwrite(str(Path(__file__).with_name("own-deck.png")), np.vstack(parts) & 0xF8, [cv2.IMWRITE_PNG_COMPRESSION, 9])
