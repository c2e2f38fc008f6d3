"""Places the markers that others hide, from the lines that run into them."""

from __future__ import annotations

import numpy as np

from digitizer.geometry import Array
from digitizer.pixels.centreline import Line
from digitizer.pixels.ink import FAINTEST_INK, Ink, sample
from digitizer.pixels.shades import coverage

_SHARED = 0.6  # of a series' markers must stand in others' columns for it to have all their x
_SEGMENT_SAMPLES = np.linspace(0.04, 0.96, 40)
_ANGLES = np.arange(12) * np.pi / 6
_CIRCLE = np.c_[np.cos(_ANGLES), np.sin(_ANGLES)]


def marker_columns(centres: Array, size: float) -> Array:
    """The x at which markers stand, where like ones are taken together."""
    x = np.sort(centres[:, 0])
    parts = np.split(x, np.flatnonzero(np.diff(x) > max(size / 4, 1.2)) + 1)
    return np.array([np.median(part) for part in parts if len(part)])


def hidden_markers(
    ink: Ink, own: Array, others: Array, tint: Array, size: float, line: Line
) -> Array:
    """The centres that a line's series lacks, given its `own` and those of the `others`."""
    columns = marker_columns(others, size)
    if not len(columns) or not len(own):
        return np.zeros((0, 2))
    gaps = np.abs(own[:, :1] - columns)
    spanned = (own[:, 0] > columns[0] - size) & (own[:, 0] < columns[-1] + size)
    if (gaps.min(axis=1) < size / 3).sum() < _SHARED * spanned.sum():
        return np.zeros((0, 2))
    missing = list(columns[gaps.min(axis=0) > size / 2])
    known, found = own, []
    while missing:
        x = min(missing, key=lambda x: np.abs(known[:, 0] - x).min())
        missing.remove(x)
        covers = others[np.abs(others[:, 0] - x) < size / 2, 1]
        neighbours = _neighbours(known, x, np.array(missing))
        y = _best_height(ink, x, covers, neighbours, tint, size, line)
        if y is not None:
            found.append((x, y))
            known = np.vstack([known, (x, y)])
    return np.array(found).reshape(-1, 2)


def _neighbours(known: Array, x: float, missing: Array) -> list[Array]:
    """The next known marker on each side, unless a missing one may come first."""
    sides = []
    for side in (known[known[:, 0] < x], known[known[:, 0] > x]):
        if len(side):
            nearest = side[np.abs(side[:, 0] - x).argmin()]
            if not ((missing - x) * (missing - nearest[0]) < 0).any():
                sides.append(nearest)
    return sides


def _best_height(
    ink: Ink, x: float, covers: Array, neighbours: list[Array], tint: Array, size: float, line: Line
) -> float | None:
    offsets = np.arange(-size, size + 0.1, 0.25)
    heights = np.unique(np.round(4 * (covers[:, None] + offsets)) / 4)
    if line.spans(x):
        heights = np.union1d(heights, np.round(4 * (line.at(x) + offsets / 2)) / 4)
    if not neighbours:
        return None
    places = np.c_[np.full(len(heights), x), heights]
    own_disc, bare_disc = _ink_at(ink, places[:, None] + 0.3 * size * _CIRCLE, tint)
    own_rim, _ = _ink_at(ink, places[:, None] + 0.42 * size * _CIRCLE, tint)
    segments = np.array([_segment_ink(ink, places, end, size, line) for end in neighbours])
    own_line, bare_line = segments.mean(axis=0)
    off_centre = np.abs(heights[:, None] - covers).min(axis=1, initial=size) / size
    worth = own_line - 1.5 * bare_line + 0.3 * (own_disc + own_rim) - bare_disc - 0.3 * off_centre
    best = int(worth.argmax())

    inside = len(neighbours) == 2 or (line.spans(x - size) and line.spans(x + size))
    leads_here = own_line[best] > 0.15 or own_disc[best] > 0.5 or (inside and bare_line[best] < 0.3)
    under_cover = off_centre[best] < 0.6 or own_disc[best] > 0.75
    return float(heights[best]) if leads_here and under_cover and bare_line[best] < 0.6 else None


def _segment_ink(ink: Ink, starts: Array, end: Array, size: float, line: Line) -> Array:
    """The shares of own ink and of bare paper on the way from each start to the end."""
    way = end - starts
    length = np.hypot(*way.T)[:, None]
    margin = np.minimum(0.55 * size / length, 0.45)
    shares = margin + (1 - 2 * margin) * _SEGMENT_SAMPLES
    aside = way[:, ::-1] * (1, -1) / length * max(line.width / 2 - 0.4, 0.2)
    middle = starts[:, None] + shares[..., None] * way[:, None]
    places = np.concatenate([middle + side * aside[:, None] for side in (-1, 0, 1)], axis=1)
    return np.array(_ink_at(ink, places, line.tint))


def _ink_at(ink: Ink, places: Array, tint: Array) -> tuple[Array, Array]:
    tints = sample(ink.tint, places)
    full = np.maximum(
        0.8 * sample(ink.peak, places), max(3 * FAINTEST_INK, 0.3 * np.linalg.norm(tint))
    )
    bare = 1 - np.minimum(np.linalg.norm(tints, axis=2) / full, 1)
    return coverage(tints, tint).mean(axis=1), bare.mean(axis=1)
