"""Reads a histogram, outlined or filled, from one bin that a person has marked."""

from __future__ import annotations

from itertools import pairwise

import numpy as np

from digitizer.errors import UsageError
from digitizer.geometry import Array, Box
from digitizer.pixels.ink import FAINTEST_INK, Ink
from digitizer.pixels.shades import coverage

_NARROWEST = 4.0  # pixels: a narrower bin has no top between its two sides
_AIM = 1.5  # pixels by which a click may miss a corner
_OWN, _INKED = 0.3, 0.85  # the shares of a top that show its own ink, and any ink at all


def bin_tops(ink: Ink, tint: Array, box: Box, sides: tuple[float, float]) -> Array:
    """The middle of the top of each bin that is not empty. Places are those of the scene."""
    left, right = sorted(side - ink.origin[0] for side in sides)
    if right - left < _NARROWEST:
        raise UsageError("that bin is too narrow; click the two corners of its top")
    box = ink.local(box)
    own = coverage(ink.tint, tint) * ~ink.covered
    own[: max(round(box.top), 0)] = 0
    edges = _edges(own, left, right)
    edges = edges[(edges > box.left - _AIM) & (edges < box.right + _AIM)]
    tops = []
    for start, end in pairwise(edges):
        margin = max((end - start) / 10, _AIM)
        columns = slice(max(round(start + margin), 0), round(end - margin))
        row = _top(own[:, columns], ink.contrast[:, columns] > FAINTEST_INK, ink.unit)
        if row is not None and row < box.bottom - 1:
            tops.append(((start + end) / 2, row))
    return np.asarray(np.reshape(tops, (-1, 2)) + ink.origin)


def _edges(own: Array, left: float, right: float) -> Array:
    """The evenly spaced columns that meet the most sides. A click's error would add up."""
    steps = np.abs(np.diff(own, axis=1, prepend=0, append=0)).sum(axis=0)
    # The root keeps the low bins far out, which tell the width best, from being outvoted.
    sides = np.sqrt(np.convolve(steps, [1, 2, 1], "same"))
    width, columns = right - left, np.arange(len(sides))
    counts = np.arange(-int(left / (width - _AIM)) - 1, (len(sides) - left) / (width - _AIM) + 1)
    starts = left + np.linspace(-_AIM, _AIM, 13)
    widths = width + np.linspace(-_AIM, _AIM, 12 * len(counts) + 1)
    sides -= sides.mean()

    def merit(comb: Array) -> float:
        return float(np.interp(comb, columns, sides, left=0, right=0).sum())

    return np.asarray(
        max((start + step * counts for start in starts for step in widths), key=merit)
    )


def _top(own: Array, inked: Array, unit: float) -> float | None:
    """The middle of the highest line across a bin, or the upper edge of its fill."""
    shares = own.mean(axis=1)
    rows = np.flatnonzero((shares >= _OWN) & (inked.mean(axis=1) >= _INKED))
    if not rows.size:
        return None
    first = max(int(rows[0]) - 1, 0)
    near = shares[first : first + max(round(unit / 3), 4)]
    if near[-1] >= _OWN:
        return first + float((1 - near / near.max()).sum())
    return first + float(np.average(np.arange(len(near)) + 0.5, weights=near))
