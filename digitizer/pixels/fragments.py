"""Makes whole curves of the pieces in which lines were found, and drops the scraps."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from digitizer.geometry import Box
from digitizer.pixels.centreline import Line
from digitizer.pixels.ink import Ink, sample
from digitizer.pixels.lines import StyledLine
from digitizer.pixels.shades import HUE, shade_of
from digitizer.pixels.vertices import kept_indices

_SAME_HUE = 1.5
_OTHER_DASHES = 1.9
# How long a line without a key must be: against the plot's width,
_SHORTEST, _LONGEST_ARROW = 0.12, 0.45
# against the longest of its colour, and against one that the legend has for that colour.
_SCRAP, _SCRAP_OF_KEYED = 0.3, 0.65
_BETWEEN = np.linspace(0.15, 0.85, 6)[:, None]


def whole_curves(ink: Ink, lines: Sequence[StyledLine]) -> list[StyledLine]:
    wholes: list[StyledLine] = []
    for line in sorted(lines, key=lambda line: (line.key is None, -line.length)):
        whole = next((whole for whole in wholes if _is_part(ink, line, whole)), None)
        if whole:
            _absorb(whole.line, line.line)
        elif line.key or _extent(line.line) > _SHORTEST * ink.shape[1]:
            wholes.append(line)
    return [line for line in wholes if line.key or not _is_scrap(ink, line, wholes)]


def _extent(line: Line) -> float:
    return float(np.hypot(*np.ptp(line.points, axis=0)))


def _same_hue(one: Line, other: Line) -> bool:
    shades = shade_of(np.array([one.tint, other.tint])) * HUE
    return bool(one.color == other.color or np.linalg.norm(shades[0] - shades[1]) < _SAME_HUE)


def _is_part(ink: Ink, line: StyledLine, whole: StyledLine) -> bool:
    """Whether a line goes on where a curve leaves off, or runs through the same ink.

    A noisy curve is so broad that several paths find room in it.
    """
    if line.key or not _same_hue(line.line, whole.line):
        return False
    is_alike = line.dashes.distance(whole.dashes) < _OTHER_DASHES
    x = np.intersect1d(line.line.x, whole.line.x)
    if len(x) < 6:
        return is_alike or line.length < _SCRAP * whole.length
    one, other = line.line.at(x), whole.line.at(x)
    between = np.stack(np.broadcast_arrays(x, one + _BETWEEN * (other - one)), axis=-1)
    inked = sample(ink.peak, between) > 0.45 * np.linalg.norm(whole.line.tint)
    joined = (inked.mean(axis=0) > 0.8) | (np.abs(one - other) < whole.line.width + 1)
    return bool(joined.mean() > (0.7 if is_alike else 0.85))


def _absorb(whole: Line, part: Line) -> None:
    """Takes the part's columns wherever the whole has none, or did not see its own ink."""
    better = ~np.isin(part.x, whole.x) | (part.seen & ~np.isin(part.x, whole.x[whole.seen]))
    kept = ~np.isin(whole.x, part.x[better])
    order = np.argsort(np.r_[whole.x[kept], part.x[better]])
    for name in ("x", "y", "seen"):
        setattr(whole, name, np.r_[getattr(whole, name)[kept], getattr(part, name)[better]][order])


def _is_scrap(ink: Ink, line: StyledLine, lines: Sequence[StyledLine]) -> bool:
    least = max(
        (_SCRAP_OF_KEYED if other.key else _SCRAP) * len(other.line.x)
        for other in lines
        if _same_hue(other.line, line.line)
    )
    if len(line.line.x) < least:
        return True
    return _extent(line.line) < _LONGEST_ARROW * max(ink.shape) and _is_arrow(ink, line.line)


def _is_arrow(ink: Ink, line: Line) -> bool:
    """A straight stroke that starts at some text."""
    if len(kept_indices(line.x, line.y, ink.unit / 3)) > 2:
        return False
    ends = (Box(x, y, x, y).grown(1.2 * ink.unit) for x, y in line.points[[0, -1]])
    return any(ink.lettered[end.slices()].any() for end in ends)
