"""Looks for more of a series' markers in the ink that nothing has explained yet."""

from __future__ import annotations

import cv2
import numpy as np

from digitizer.geometry import Array, Box, Mask
from digitizer.masks import pixels_of
from digitizer.pixels.ink import FAINTEST_INK, LIKELY, Ink
from digitizer.pixels.shades import coverage
from digitizer.pixels.stencil import Stencil

# Shares of a marker's ink:
_LEAST_NEW = 0.16
_LEAST_SHOWN = 0.38  # of the part that its line and neighbours leave
_MOST_BARE = 0.12
_MOST_FOUND = 300


class Search:
    """The pixels of a plot that may be a marker's."""

    def __init__(self, ink: Ink, box: Box) -> None:
        self._ink, self._box = ink, box
        other = np.maximum(ink.part(ink.maps.whisker), ink.part(ink.maps.furniture)) > LIKELY
        other |= ink.covered | ink.lettered
        self._rows, self._columns = pixels_of((ink.relief > FAINTEST_INK) & ~other)
        self._tints = ink.tint[self._rows, self._columns]

    def markers_like(self, stencil: Stencil, explained: Mask) -> Array:
        """The centres at which the stencil covers much unexplained ink of its own, and no paper."""
        shape = np.nan_to_num(stencil.picture).astype(np.float32)
        free = ~explained[self._rows, self._columns]
        own = coverage(self._tints[free], stencil.tint)
        if own[own > 0.5].sum() <= _LEAST_NEW * shape.sum() or shape.sum() < 3:
            return np.zeros((0, 2))
        ink = np.zeros(self._ink.shape, np.float32)
        ink[self._rows[free], self._columns[free]] = own
        mass = cv2.boxFilter(ink, -1, shape.shape, normalize=False)
        rows, columns = pixels_of(mass[::2, ::2] > _LEAST_NEW * shape.sum())
        if not len(rows):
            return np.zeros((0, 2))
        near = Box(columns.min(), rows.min(), columns.max(), rows.max()).scaled(2).grown(len(shape))
        window = near.slices()
        merit = _merit(stencil, shape, ink[window], self._ink.relief[window], explained[window])
        apart = np.ones((round(0.7 * stencil.size) | 1,) * 2, np.uint8)
        rows, columns = pixels_of((merit > 0) & (merit >= cv2.dilate(merit, apart)))
        best = np.argsort(-merit[rows, columns])[:_MOST_FOUND]
        centres = np.c_[columns[best] + window[1].start, rows[best] + window[0].start] + 0.5
        return stencil.fitted(centres[[self._box.contains(x, y) for x, y in centres]])


def _merit(stencil: Stencil, shape: Array, ink: Array, relief: Array, explained: Mask) -> Array:
    """For each pixel, how well a marker centred on it would do; 0 where none can be."""
    paper = np.clip(1 - relief / (0.3 * np.linalg.norm(stencil.tint) + FAINTEST_INK), 0, 1)
    around = np.nan_to_num(1 - stencil.picture).astype(np.float32) ** 4
    weights = shape**2 / (shape**2).sum()
    new = cv2.filter2D(ink, -1, shape / (shape**2).sum() - around / (around.sum() + 1) / 2)
    room = 1 - cv2.filter2D(explained.astype(np.float32), -1, weights)
    bare = cv2.filter2D(paper.astype(np.float32), -1, weights)
    fits = (new > np.maximum(_LEAST_NEW, _LEAST_SHOWN * room)) & (bare < _MOST_BARE)
    return np.where(fits, new - 2 * bare, 0)
