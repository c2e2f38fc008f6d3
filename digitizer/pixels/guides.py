"""Finds level and upright lines that cross a whole plot: reference lines, and the grid."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import cv2
import numpy as np

from digitizer.findings import Guide, Key, Plot, Ruler, Style
from digitizer.geometry import Array, Box, Mask
from digitizer.pixels.centreline import Line
from digitizer.pixels.dashes import dashes_along
from digitizer.pixels.ink import LIKELY, Ink
from digitizer.pixels.lines import StyledLine
from digitizer.pixels.markers import Markers
from digitizer.pixels.shades import coverage, distances, shade_of

_LEVEL = 0.6  # pixels by which the measured height of a level line varies
_FULL_SPAN = 0.96
_SPAN = 0.8  # of the plot's width or height
_DOTTED_SHARE = 0.25  # of its length is inked, at least


def find_guides(
    ink: Ink, plot: Plot, markers: Markers, keys: Iterable[Key]
) -> tuple[list[Guide], Mask]:
    """The reference lines, and where any straight line lies that is not a series."""
    box = ink.local(plot.box)
    guides: list[Guide] = []
    straight = np.zeros(ink.shape, bool)
    key_tints = np.array([ink.tint_of(key.style.color) for key in keys if key.style.line]).reshape(
        -1, 3
    )
    for level, ruler in ((True, plot.y), (False, plot.x)):
        found = _straight_lines(ink, box, level, markers, key_tints)
        for guide in found:
            reach = guide.style.width / 2 + 1
            at = guide.at - ink.origin[int(level)]
            (straight if level else straight.T)[max(round(at - reach), 0) : round(at + reach)] = (
                True
            )
        guides += _off_grid(ink, found, ruler, plot.box)
    return guides, straight


def _straight_lines(
    ink: Ink, box: Box, level: bool, markers: Markers, key_tints: Array
) -> list[Guide]:
    order = (0, 1) if level else (1, 0)
    extent = box.slices()[order[1]]
    line = (ink.part(ink.maps.line) > LIKELY).transpose(order)[:, extent]
    ridge = ink.ridge.transpose(order)[:, extent]
    tints = ink.tint.transpose(*order, 2)[:, extent]
    rows = (line.mean(axis=1) > _SPAN) & ((ridge & line).mean(axis=1) > _DOTTED_SHARE)
    guides = []
    for first, last in np.flatnonzero(np.diff(rows, prepend=False, append=False)).reshape(-1, 2):
        at, width = float(first + last) / 2, float(last - first)
        carried = np.abs(markers.centres[:, int(level)] - at) < markers.sizes / 3
        # A noisy or slowly drifting series fills some rows too, but not always the same ones.
        above = np.median(cv2.dilate(ridge[first:last].view(np.uint8), np.ones((1, 9))).min(axis=0))
        if carried.sum() >= 3 or width > ink.unit / 2 or not above:
            continue
        tint = np.median(tints[first:last][ridge[first:last]], axis=0)
        is_keyed = level and (coverage(key_tints, tint) > 0.6).any()
        if is_keyed and line[first:last].any(axis=0).mean() < _FULL_SPAN:
            continue
        ends = np.array([[extent.start, at], [extent.stop, at]])[:, order]
        dashes = dashes_along(ink, ends, tint, width, ink.covered)
        style = Style(ink.color_of(tint), line=dashes.name, width=width)
        guides.append(Guide(level, at + ink.origin[int(level)], style))
    return guides


def _off_grid(ink: Ink, guides: list[Guide], ruler: Ruler | None, box: Box) -> list[Guide]:
    """Those that are neither the frame nor one of several like lines at ticks."""
    if not guides:
        return []
    at = np.array([guide.at for guide in guides])
    ticks = np.array([tick.pixel for tick in ruler.axis.ticks] if ruler else [])
    edges = np.array((box.top, box.bottom) if guides[0].level else (box.left, box.right))
    shades = shade_of(np.array([ink.tint_of(guide.style.color) for guide in guides]))
    at_tick = (np.abs(at[:, None] - ticks) < 2).any(axis=1)
    gridded = ((distances(shades, shades) < 2) & at_tick).sum(axis=1) >= max(2, len(ticks) / 2)
    framing = (np.abs(at[:, None] - edges) < 2).any(axis=1)
    return [guide for guide, out in zip(guides, gridded | framing, strict=True) if not out]


def level_guides(
    ink: Ink, plot: Plot, lines: Sequence[StyledLine]
) -> tuple[list[Guide], list[StyledLine]]:
    """Lines that are level from end to end as reference lines, and the lines that are not.

    One that the legend names and that stops short of the frame is a series of equal values.
    """
    level = [
        line
        for line in lines
        if _is_level(line.line, ink.unit)
        and (not line.key or len(line.line.x) > _FULL_SPAN * plot.box.width)
    ]
    guides = [
        Guide(True, float(np.median(line.line.y[line.line.seen]) + ink.origin[1]), line.style)
        for line in level
        if len(line.line.x) > plot.box.width / 3
    ]
    return _off_grid(ink, guides, plot.y, plot.box), [line for line in lines if line not in level]


def _is_level(line: Line, unit: float) -> bool:
    """Other series may draw a traced line a little aside here and there."""
    off = np.abs(line.y[line.seen] - np.median(line.y[line.seen]))
    return bool(
        (off < max(_LEVEL, line.width / 3)).mean() > 0.7 and np.percentile(off, 97) < unit / 2
    )
