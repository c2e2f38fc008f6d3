"""Settles the case of a first letter whose capital differs only in size, by measuring it."""

from __future__ import annotations

from dataclasses import replace

import cv2
import numpy as np

from digitizer.geometry import Array
from digitizer.text.transcript import Transcript

_SAME_SHAPE = frozenset("cosvwxz")
_TALL = frozenset("bdfhkl")
_CAPITAL = 0.8  # of the height of the label's tallest letter


def with_measured_case(transcript: Transcript, grey: Array) -> Transcript:
    text, other = transcript.text, transcript.text[:1].upper() + transcript.text[1:]
    has_tall = any(c in _TALL or c.isupper() or (c.isascii() and c.isdigit()) for c in text[1:])
    is_open = text[:1] in _SAME_SHAPE and other in transcript.guesses
    if not (is_open and has_tall and _first_letter_height(grey) > _CAPITAL):
        return transcript
    guesses = tuple(text if guess == other else guess for guess in transcript.guesses)
    return replace(transcript, text=other, guesses=guesses)


def _first_letter_height(grey: Array) -> float:
    """As a share of the height from its foot to the top of the label."""
    levels = cv2.normalize(grey, grey.astype(np.uint8), 0, 255, cv2.NORM_MINMAX, cv2.CV_8U)
    light = cv2.threshold(levels, 0, 1, cv2.THRESH_OTSU)[1] > 0
    rows, columns = np.nonzero(light != (light.mean() > 0.5))
    first = rows[columns < columns.min() + np.ptp(rows) / 2 + 1]
    return float(np.ptp(first) + 1) / float(first.max() - rows.min() + 1)
