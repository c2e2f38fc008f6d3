"""Finds the markers that look like one that a person has clicked, even under others."""

from __future__ import annotations

import cv2
import numpy as np

from digitizer.errors import UsageError
from digitizer.geometry import Array, Box, Mask
from digitizer.pixels.ink import Ink
from digitizer.pixels.shades import coverage
from digitizer.review.points import Pixel

_LARGEST = 2.5  # text heights across a marker
_MARGIN = 3  # pixels of paper around the example
_FAINT = 0.25  # the coverage from which a pixel belongs to a marker
_SOLID = 0.7  # and from which it lies inside it
_BLUR = 1.0  # pixels; a thin outline falls differently on the grid at each marker
# The shares of the example that a match must have: ink of any colour where the example has ink,
# its own edges, and none of its own ink just inside a hollow one.
_BODY, _EDGES, _HOLLOW = 0.9, 0.4, 0.4
_FILLED, _ARC = 0.98, 0.1  # for a marker in a clump, of its own ink and of its edges
_GLIMPSE, _BARE = 0.03, 0.04  # or less of its edges, with this much ink that no other explains
_NEEDLESS = 0.01  # a marker that has less of its ink to itself is none


def example_at(ink: Ink, tint: Array, at: Pixel) -> Array:
    """The coverage of the marker at a place of the scene, in the middle of an array."""
    around = ink.local(Box(*at, *at).grown(_LARGEST * ink.unit)).slices()
    own = coverage(ink.tint[around], tint).astype(np.float32)
    _, parts = cv2.connectedComponents((own > _FAINT).view(np.uint8))
    rows, columns = np.nonzero(parts)
    x, y = np.array(at) - ink.origin - (around[1].start, around[0].start)
    nearest = np.hypot(columns + 0.5 - x, rows + 0.5 - y).argmin()
    part = (parts == parts[rows[nearest], columns[nearest]]).view(np.uint8)
    part = _without_line(part, own)
    left, top, width, height = cv2.boundingRect(part)
    if max(width, height) > min(_LARGEST * ink.unit, 2 * min(width, height)):
        raise UsageError("that is no lone marker; click one that no line or other marker touches")
    return np.pad((own * part)[top : top + height, left : left + width], _MARGIN)


def _without_line(part: Array, own: Array) -> Array:
    """A filled marker without the thin line that runs into it."""
    solid = (part & (own > _SOLID)).astype(np.uint8)
    core = cv2.morphologyEx(solid, cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
    is_filled = core.sum() > part.sum() / 2
    return np.asarray(part & cv2.dilate(core, np.ones((3, 3), np.uint8)) if is_filled else part)


def matches(ink: Ink, tint: Array, example: Array, box: Box) -> Array:
    """The middles of the markers in a box that look like the example, in the scene."""
    own = (coverage(ink.tint, tint) * ~ink.covered).astype(np.float32)
    outside = np.ones(ink.shape, bool)
    outside[ink.local(box).slices()] = False
    possible = _is_possible(own, (ink.peak > _FAINT * np.linalg.norm(tint)) | outside, example)
    possible[outside] = False
    slopes, wanted = _slopes(own), _slopes(example)
    # The edge of a fill is steeper than a thin outline, and must not count for more.
    slopes /= np.maximum(np.hypot(*slopes) / np.hypot(*wanted).max(), 1)
    merits = sum(map(_laid_over, slopes, wanted)) / np.square(wanted).sum() * possible
    # Markers nearer than this would print as one.
    reach = np.ones((round(min(example.shape) / 3) | 1,) * 2, np.uint8)
    needed = np.where((merits >= _EDGES) & (merits >= cv2.dilate(merits, reach)), _EDGES, np.inf)
    # In a clump a marker shows only a short arc, but all of it lies in ink of its own colour.
    fills = _laid_over(own, example > _SOLID) >= _FILLED * example[example > _SOLID].sum()
    needed[fills & np.isinf(needed)] = _ARC
    rows, columns = np.nonzero(merits >= needed)
    order = np.lexsort((-merits[rows, columns], -needed[rows, columns]))
    places = _with_own_edges(np.c_[rows, columns][order], needed, slopes, wanted)
    places = _covering(places, fills & (merits > _GLIMPSE), own > _SOLID, example)
    return np.asarray(places[:, ::-1] + np.array(example.shape[::-1]) % 2 / 2 + ink.origin)


def _is_possible(own: Array, inked: Array, example: Array) -> Array:
    body = (example > _FAINT).view(np.uint8)
    possible = _laid_over(inked, body) >= _BODY * body.sum()
    outlines, _ = cv2.findContours(body, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    hole = cv2.drawContours(np.zeros_like(body), outlines, -1, (1,), cv2.FILLED) > body
    rim = hole & (cv2.dilate(body, np.ones((5, 5), np.uint8)) > 0)
    return np.asarray(possible & (_laid_over(1 - own, rim) >= _HOLLOW * rim.sum() - 1e-3))


def _with_own_edges(places: Array, needed: Array, slopes: Array, wanted: Array) -> Array:
    """Those of the places, best first, that show edges which no better one accounts for."""
    height, width = wanted.shape[1:]
    left = np.pad(slopes, ((0, 0), (height // 2, height), (width // 2, width)))
    steep = np.hypot(*wanted)
    kept = []
    for row, column in places:
        window = left[:, row : row + height, column : column + width]
        if (window * wanted).sum() >= needed[row, column] * np.square(wanted).sum():
            window[:, ((window * wanted).sum(axis=0) > 0) & (steep > steep.max() / 4)] = 0
            kept.append((row, column))
    return np.reshape(kept, (-1, 2))


def _covering(sure: Array, fills: Mask, solid: Mask, example: Array) -> Array:
    """The sure places, and others from `fills` for ink that they leave bare, less needless ones."""
    body, core = example > _FAINT, example > _SOLID
    margins = [(side // 2, side) for side in example.shape]
    layers, solid = np.pad(np.zeros(solid.shape, int), margins), np.pad(solid, margins)

    def window(place: Array) -> tuple[slice, ...]:
        return tuple(slice(at, at + side) for at, side in zip(place, body.shape, strict=True))

    def bare(place: Array) -> float:
        return float((solid[window(place)] & (layers[window(place)] == 0))[core].mean())

    places = list(sure)
    for place in places:
        layers[window(place)] += body
    for place in sorted(np.argwhere(fills), key=bare, reverse=True):
        if bare(place) >= _BARE:
            layers[window(place)] += body
            places.append(place)
    # Two markers that almost coincide also show the edges of a third between them.
    needed = []
    for place in places:
        if (layers[window(place)] == 1)[core].mean() < _NEEDLESS:
            layers[window(place)] -= body
        else:
            needed.append(place)
    return np.reshape(needed, (-1, 2))


def _slopes(picture: Array) -> Array:
    return np.array(np.gradient(cv2.GaussianBlur(picture, (0, 0), _BLUR)))


def _laid_over(picture: Array, stencil: Array) -> Array:
    """For each place of the stencil's middle, the sum of its products with the picture."""
    picture, stencil = picture.astype(np.float32), stencil.astype(np.float32)
    return cv2.filter2D(picture, -1, stencil, borderType=cv2.BORDER_CONSTANT)
