"""Measures the middle of a stroke in each pixel column."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from digitizer.geometry import Array, Mask
from digitizer.pixels.ink import Ink, sample
from digitizer.pixels.shades import coverage, is_colored
from digitizer.pixels.strokes import CELL, Palette, Stroke

_SPIKE = 5.0  # times as tall as the line is wide
_DETOUR = 3.5  # pixels by which a covered stretch must leave the straight way to be followed


@dataclass(eq=False)
class Line:
    """A line with one height for each of a run of pixel columns."""

    color: int  # in the palette
    tint: Array
    width: float
    x: Array
    y: Array
    seen: Mask  # where its own ink shows

    @property
    def points(self) -> Array:
        return np.asarray(np.c_[self.x, self.y])

    def spans(self, x: float) -> bool:
        return bool(self.x[0] <= x <= self.x[-1])

    def at(self, x: Array | float) -> Array:
        return np.asarray(np.interp(x, self.x, self.y))


def measure(ink: Ink, palette: Palette, stroke: Stroke, others: list[Stroke]) -> Line | None:
    """`others` are the strokes of the same colour, whose ink may run together with this one's."""
    low, high = _spans(stroke, ink.shape[1])
    column, top, bottom = _runs(palette, stroke.color, low, high)
    if len(column) < 3:
        return None
    # So may that of an upright grid line.
    tips = np.array([top, bottom - 1], int), column
    crowded = ink.ruled[tips].min(axis=0) & ~is_colored(ink.tint[tips]).min(axis=0)
    crowded &= bottom - top > ink.unit / 2
    for other in others:
        other_low, other_high = _spans(other, ink.shape[1])
        crowded |= (other_low[column] <= bottom + 1) & (other_high[column] >= top - 1)
    top = np.where(crowded, np.maximum(top, low[column] - 1), top)
    bottom = np.where(crowded, np.minimum(bottom, high[column] + 1), bottom)

    x = column + 0.5
    middle = sample(ink.tint, np.c_[x, np.floor((top + bottom) / 2) + 0.5])
    tint = np.median(middle, axis=0)
    top = top - coverage(sample(ink.tint, np.c_[x, top - 0.5]), tint)
    bottom = bottom + coverage(sample(ink.tint, np.c_[x, bottom + 0.5]), tint)
    y = (top + bottom) / 2
    width = float(np.percentile((bottom - top) / np.hypot(1, np.gradient(y, x)), 50))
    summits, troughs = _turns(top, bottom, width)
    own = palette.mask(stroke.color, ink.shape)
    for turns, ends, way in ((summits, top, -1), (troughs, bottom, 1)):
        y[turns] = ends[turns] - way * width / 2
        for index in np.flatnonzero(turns & ~crowded & (bottom - top > _SPIKE * width)):
            y[index] += way * _climb(own, column[index], ends[index], way)

    every = np.arange(column[0], column[-1] + 1)
    seen = np.isin(every, column)
    path = (low[every] + high[every]) / 2
    return Line(stroke.color, tint, width, every + 0.5, _bridged(every, column, y, path), seen)


def _spans(stroke: Stroke, columns: int) -> tuple[Array, Array]:
    """From which row to which a stroke's cells run in each pixel column; infinite off its ends."""
    count = -(-columns // CELL)
    low, high = np.full(count, np.inf), np.full(count, -np.inf)
    np.minimum.at(low, stroke.cells[:, 0], stroke.cells[:, 1] * CELL)
    np.maximum.at(high, stroke.cells[:, 0], (stroke.cells[:, 1] + 1) * CELL)
    return np.repeat(low, CELL), np.repeat(high, CELL)


def _runs(palette: Palette, color: int, low: Array, high: Array) -> tuple[Array, Array, Array]:
    """In each column, the upright run of a colour's pixels that overlaps the span most."""
    own = palette.belief[:, color] > 0.25
    order = np.lexsort((palette.rows[own], palette.columns[own]))
    rows, columns = palette.rows[own][order], palette.columns[own][order]
    starts = np.flatnonzero((np.diff(columns, prepend=-1) != 0) | (np.diff(rows, prepend=-9) > 2))
    ends = np.append(starts[1:], len(rows))[: len(starts)] - 1
    column, top, bottom = columns[starts], rows[starts], rows[ends] + 1
    overlap = np.minimum(bottom, high[column]) - np.maximum(top, low[column])
    best = np.lexsort((-overlap, column))
    best = best[(np.diff(column[best], prepend=-1) != 0) & (overlap[best] >= -1)]
    return column[best], top[best].astype(float), bottom[best].astype(float)


def _turns(top: Array, bottom: Array, width: float) -> tuple[Mask, Mask]:
    """Where a line turns back within its own width, or ends, it reaches the end of the run."""
    window = np.ones((2 * max(1, round(width / 2)) + 1, 1), np.uint8)
    tall = bottom - top > width + 1.5
    summits = tall & (top <= cv2.erode(top[:, None], window).ravel())
    troughs = tall & (bottom >= cv2.dilate(bottom[:, None], window).ravel())
    summits &= ~troughs | (np.arange(len(top)) % 2 == 0)
    return summits, troughs & ~summits


def _climb(own: Mask, column: int, row: float, way: int) -> int:
    """How much farther a thin spike goes on in the columns beside this one."""
    inked = own[:, max(column - 2, 0) : column + 3].max(axis=1)
    onwards = inked[round(row) :] if way > 0 else inked[: max(round(row), 0)][::-1]
    return int(np.append(onwards, False).argmin())


def _bridged(every: Array, column: Array, y: Array, path: Array) -> Array:
    """Gaps are crossed straight, unless the ink that covers the line leads another way."""
    heights = np.interp(every, column, y)
    smooth = cv2.blur(path[:, None], (1, 7), borderType=cv2.BORDER_REPLICATE).ravel()
    for gap in np.flatnonzero(np.diff(column) > 8):
        inside = slice(column[gap] + 1 - every[0], column[gap + 1] - every[0])
        if np.abs(smooth[inside] - heights[inside]).max() > _DETOUR:
            heights[inside] = smooth[inside]
    return heights
