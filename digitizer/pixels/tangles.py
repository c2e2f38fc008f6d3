"""Sorts out lines that cross, merge or are parts of one curve."""

from __future__ import annotations

from itertools import combinations, permutations

import numpy as np

from digitizer.geometry import Array
from digitizer.pixels.centreline import Line
from digitizer.pixels.dashes import along
from digitizer.pixels.strokes import CELL

_STEEP_GAP = 5.0  # text heights of an upright stretch that both branches may have left out
_LOOK = 2.5  # text heights of a line from which its slope and dashing are judged


def uncross(lines: list[Line], unit: float) -> None:
    """Where two lines of one colour meet, each goes on as the one that it is most like."""
    look = round(_LOOK * unit)
    for one, other in combinations(lines, 2):
        if one.color != other.color:
            continue
        x = np.intersect1d(one.x, other.x)
        near = np.abs(one.at(x) - other.at(x)) < (one.width + other.width) / 2 + 2
        edges = np.flatnonzero(np.diff(near, prepend=False, append=False)).reshape(-1, 2)
        for first, last in edges[(edges[:, 0] > 3) & (edges[:, 1] < len(x) - 3)]:
            before = np.array([_habit(line, x[first] - look, x[first]) for line in (one, other)])
            after = np.array([_habit(line, x[last], x[last] + look) for line in (one, other)])
            if ((before - after[::-1]) ** 2).sum() < ((before - after) ** 2).sum():
                _swap_tails(one, other, x[(first + last) // 2])


def follow_cover(lines: list[Line], unit: float) -> None:
    """A line that ends by running under another goes on beneath it."""
    for line, cover in permutations(sorted(lines, key=lambda line: -len(line.x)), 2):
        for end in (0, -1):
            beyond = cover.x < line.x[0] if end == 0 else cover.x > line.x[-1]
            if beyond.any() and cover.spans(line.x[end]) and _runs_under(line, cover, end, unit):
                order = np.argsort(np.r_[line.x, cover.x[beyond]])
                line.x = np.r_[line.x, cover.x[beyond]][order]
                line.y = np.r_[line.y, cover.y[beyond]][order]
                line.seen = np.r_[line.seen, np.zeros(beyond.sum(), bool)][order]


def turns_back(one: Array, other: Array, unit: float) -> bool:
    """Whether a polyline's end and another's start are one curve that doubles back there."""
    reach = np.array([1, _STEEP_GAP]) * unit
    if (np.abs(one[-1] - other[0]) > reach).any():
        return False
    closed = (np.abs(one[0] - other[-1]) < unit).all() and (np.abs(one[-1] - other[0]) < unit).all()
    arriving = one[-1] - along(one[::-1], 1.0)[: round(unit)][-1]
    leaving = along(other, 1.0)[: round(unit)][-1] - other[0]
    return bool(closed or (arriving @ leaving > 0 and arriving @ (other[0] - one[-1]) > -2 * unit))


def _habit(line: Line, start: float, end: float) -> tuple[float, float]:
    """A stretch's direction, and the share of it that is inked."""
    inside = (line.x >= start) & (line.x <= end)
    return _direction(line, start, end), 1.5 * float(line.seen[inside].mean())


def _direction(line: Line, start: float, end: float) -> float:
    start, end = max(start, line.x[0]), min(end, line.x[-1])
    return float(np.arctan2(line.at(end) - line.at(start), end - start))


def _swap_tails(one: Line, other: Line, x: float) -> None:
    cut, other_cut = np.searchsorted(one.x, x), np.searchsorted(other.x, x)
    for name in ("x", "y", "seen"):
        first, second = getattr(one, name), getattr(other, name)
        setattr(one, name, np.r_[first[:cut], second[other_cut:]])
        setattr(other, name, np.r_[second[:other_cut], first[cut:]])


def _runs_under(line: Line, cover: Line, end: int, unit: float) -> bool:
    x = line.x[end]
    stretch = (x, x + unit) if end == 0 else (x - unit, x)
    direction = _direction(cover, x - unit / 2, x + unit / 2)
    apart = abs(line.y[end] - cover.at(x)) * np.cos(direction)
    # The search for the second line of a colour keeps clear of the first.
    if apart > (line.width + cover.width) / 2 + (3 * CELL if line.color == cover.color else 1.5):
        return False
    if abs(_direction(line, *stretch) - direction) > 0.6:
        return False
    # If it is the other that is hidden here, this one lies on top, and its end is real.
    there = (cover.x >= stretch[0]) & (cover.x <= stretch[1])
    return line.color == cover.color or bool(cover.seen[there].mean() > 0.3)
