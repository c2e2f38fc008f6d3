"""Measures the colour and form of each marker that the network has spotted."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from digitizer.geometry import Array, Box
from digitizer.perception.maps import MARKER_SHAPES, Spots
from digitizer.pixels.ink import FAINTEST_INK, Ink, sample
from digitizer.pixels.shades import shade_of, squared_lengths

_ANGLES = np.arange(16) * np.pi / 8


def rings(radii: Array) -> Array:
    """The places at which a marker is sampled. The radii are shares of its size."""
    return np.reshape(radii[:, None, None] * np.c_[np.cos(_ANGLES), np.sin(_ANGLES)], (-1, 2))


_RINGS = rings(np.array([0.08, 0.2, 0.32, 0.43, 0.56]))
# Which rings show the colour: a filled marker may have an edge of another, a hollow one a line
# running through it.
_FILL_WEIGHTS = np.repeat([1.0, 1.0, 0.4, 0.08, 0.0], len(_ANGLES))
_OUTLINE_WEIGHTS = np.repeat([0.2, 0.4, 1.0, 1.0, 0.3], len(_ANGLES))
_SHARED_WEIGHT = 0.02  # of a sample that lies in another marker too
_STROKED = [MARKER_SHAPES.index(shape) for shape in ("plus", "cross")]
SURE_SCORE = 0.35
BOLDER = 1.6  # a marker is at least so many times as wide as its line


@dataclass(frozen=True, eq=False)
class Markers:
    """A row for each marker."""

    centres: Array
    scores: Array
    sizes: Array
    shapes: Array
    hollow: Array
    tints: Array
    stamps: Array  # the ink on each ring sample, from 0 to 1
    clear: Array  # the share of it that no other marker overlaps

    def __len__(self) -> int:
        return len(self.scores)

    def __getitem__(self, rows: Array) -> Markers:
        return Markers(*(column[rows] for column in vars(self).values()))

    @classmethod
    def joined(cls, parts: Sequence[Markers]) -> Markers:
        columns = zip(*(vars(part).values() for part in parts), strict=True)
        return cls(*map(np.concatenate, columns))

    @property
    def forms(self) -> Array:
        """Shape and fill as vectors, which lie about 1 apart for markers that look different."""
        stamps = self.stamps * (1.6 / np.sqrt(self.stamps.shape[1]))
        return np.asarray(np.c_[np.sqrt(self.shapes) * 0.6, self.hollow * 0.8, stamps])


def markers_in(ink: Ink, box: Box) -> Markers:
    """The markers whose centres lie in a box of the scene, the likeliest first."""
    spots = ink.maps.spots
    x, y = spots.centres.T
    rows = np.flatnonzero((x >= box.left) & (x <= box.right) & (y >= box.top) & (y <= box.bottom))
    rows = rows[np.argsort(-spots.scores[rows], kind="stable")]
    centres = spots.centres[rows] - ink.origin
    shown = sample(ink.covered.view(np.uint8), centres) == 0
    columns = (spots.scores, spots.sizes, spots.shapes, spots.hollow)
    return measured(ink, Spots(centres[shown], *(column[rows[shown]] for column in columns)))


def measured(ink: Ink, spots: Spots) -> Markers:
    """Adds the colour and form to spots whose centres count from the ink's origin."""
    centres, scores, sizes, shapes = spots.centres, spots.scores, spots.sizes, spots.shapes
    places = centres[:, None] + sizes[:, None, None] * _RINGS
    tints = sample(ink.tint, places)
    contrast = np.linalg.norm(tints, axis=2)
    sure = scores >= SURE_SCORE
    shared = _overlap(ink, centres[sure], sizes[sure], places) > sure[:, None]
    outlined = np.maximum(spots.hollow, shapes[:, _STROKED].sum(axis=1))[:, None] > 0.5
    strength = contrast / np.maximum(contrast.max(axis=1, keepdims=True, initial=0), 1)
    weights = np.where(
        outlined,
        _OUTLINE_WEIGHTS * strength**4,
        _FILL_WEIGHTS * np.where(contrast > FAINTEST_INK, np.sqrt(strength), 0.01),
    )
    own = _commonest(tints, weights * np.where(shared, _SHARED_WEIGHT, 1))
    stamps = np.clip(contrast / np.maximum(np.linalg.norm(own, axis=1, keepdims=True), 1), 0, 1)
    clear = 1 - shared.mean(axis=1)
    return Markers(centres, scores, sizes, shapes, spots.hollow, own, stamps, clear)


def discs(shape: tuple[int, int], centres: Array, radii: Array) -> Array:
    """For each pixel, how many of the discs cover it."""
    count = np.zeros(shape, np.uint8)
    for (x, y), radius in zip(centres, radii, strict=True):
        rows, columns = Box(x, y, x, y).grown(radius + 1).slices()
        part = count[rows, columns]
        if part.size:
            disc = np.zeros_like(part)
            middle = round((x - 0.5 - columns.start) * 16), round((y - 0.5 - rows.start) * 16)
            cv2.circle(disc, middle, round(radius * 16), (1,), -1, shift=4)
            part += disc & (part < 255)
    return count


def _overlap(ink: Ink, centres: Array, sizes: Array, places: Array) -> Array:
    """How many markers lie over each place."""
    return sample(discs(ink.shape, centres, sizes * 0.55), places)


def _commonest(tints: Array, weights: Array) -> Array:
    """For each row, the mean of the weightiest group of like tints."""
    shades = shade_of(tints)
    rows = np.arange(len(tints))
    best, result = np.full(len(tints), -1.0), np.zeros((len(tints), 3), np.float32)
    heaviest = np.argsort(-weights, axis=1, kind="stable")
    for seed in heaviest[:, 0:36:3].T:
        near = weights * np.exp(-squared_lengths(shades - shades[rows, seed][:, None])) + 1e-9
        support = near.sum(axis=1)
        better = support > best
        result[better] = ((near[..., None] * tints).sum(axis=1) / support[:, None])[better]
        best = np.maximum(best, support)
    return result
