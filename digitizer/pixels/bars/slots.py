"""Cuts a skyline into bars of one width.

Touching bars may share a height or a colour, and whiskers, hatches and grid lines all look like
edges, so no edge is trusted alone. The width is the greatest that cuts every run of ink into parts
with level tops.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from digitizer.geometry import Array
from digitizer.pixels.bars.skyline import spans
from digitizer.pixels.bars.stand import apart

NARROWEST = 3.0  # pixels
LEVEL = 1.6  # pixels by which the two shoulders of a bar may differ
AGREEMENT = 0.85  # the share of the ink that a width must explain
OTHER_FILL = 45  # levels between the mean colours of two shoulders, more than a hatch causes
_SAMPLES = np.array([[0.12, 0.2, 0.28], [0.4, 0.5, 0.6], [0.72, 0.8, 0.88]])  # across a bar

Span = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Slot:
    """The columns of one bar or stack."""

    left: float
    right: float
    regular: bool = True  # level, and as wide as the others

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2


@dataclass(frozen=True, eq=False)
class Profile:
    """For each column, how far the ink reaches (less than 0 on the other side), and its colour."""

    heights: Array
    colors: Array
    cap: float  # how far a whisker's cap may stand clear of a bar and still run into it


def find_slots(profile: Profile) -> list[Slot]:
    runs = [(a, b) for a, b in _runs(profile.heights) if b - a >= NARROWEST]
    width = _common_width(profile, runs)
    if width is None:
        return []
    slots = []
    for run in runs:
        if run[1] - run[0] > 0.6 * width:
            slots += _cut(profile, run, width)
    return slots


def _runs(heights: Array) -> list[Span]:
    """Stretches of ink. A crack between equal heights is a pale hatch or line over one bar."""
    runs: list[Span] = []
    for start, end in spans(heights != 0):
        if runs and start - runs[-1][1] <= 3:
            before = heights[max(runs[-1][1] - 2, runs[-1][0])]
            if abs(before - heights[min(start + 1, end - 1)]) <= 1:
                start = runs.pop()[0]
        runs.append((start, end))
    return runs


def _common_width(profile: Profile, runs: Sequence[Span]) -> float | None:
    if not runs:
        return None
    starts, ends = np.array(runs).T
    # Square roots, so that short bars have a say and specks have little.
    weights = np.sqrt(np.abs(profile.heights).astype(float))
    masses = np.array([weights[a:b].sum() for a, b in runs])
    lengths = ends - starts
    best: tuple[float, float] | None = None
    for width in _trial_widths(lengths[np.argsort(-masses)[:3]]):
        counts = np.maximum(np.round(lengths / width), 1).astype(int)
        fitting = _fits(lengths / counts, width)
        if masses[fitting].sum() < 0.5 * masses.sum():
            continue
        lefts, widths = _parts(starts[fitting], lengths[fitting], counts[fitting])
        level = _are_level(profile, lefts, widths)
        explained = (widths * weights[(lefts + widths / 4).astype(int)])[level].sum() / masses.sum()
        if explained >= AGREEMENT:
            return width
        if best is None or explained > best[0] + 0.1:
            best = explained, width
    return best[1] if best and best[0] > 0.5 else None


def _trial_widths(lengths: Array) -> list[float]:
    widths = {
        float(length / count)
        for length in lengths
        for count in range(1, int(length / NARROWEST) + 1)
    }
    return sorted(widths, reverse=True)


def _fits(widths: Array, width: float) -> Array:
    """An outline or a blur widens a lone bar more than each of several that touch."""
    return np.abs(widths - width) <= min(0.12 * width + 2, 0.4 * width)


def _parts(starts: Array, lengths: Array, counts: Array) -> tuple[Array, Array]:
    """The left edges and widths of the equal parts of runs."""
    widths = np.repeat(lengths / counts, counts)
    places = np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)
    return np.repeat(starts, counts) + places * widths, widths


def _are_level(profile: Profile, lefts: Array, widths: Array) -> Array:
    """Whether each part looks like one bar: two equal shoulders, and a middle much the same."""
    inset = np.minimum(1.5 / widths, 0.5)[:, None, None]  # the edges are blurred
    columns = (
        lefts[:, None, None] + widths[:, None, None] * _SAMPLES.clip(inset, 1 - inset)
    ).astype(int)
    signed = profile.heights[columns]
    ranked = np.sort(np.abs(signed), axis=2)
    # What lies over a bar mostly adds to its height, but a pale line can take from it.
    low, usual = ranked[:, :, 0], ranked[:, :, 1]
    shoulders = np.minimum(np.abs(low[:, 0] - low[:, 2]), np.abs(usual[:, 0] - usual[:, 2]))
    height = np.minimum(usual[:, 0], usual[:, 2])
    middle = (ranked[:, 1, 2] >= height - LEVEL) & (low[:, 1] <= height + profile.cap)
    colors = np.median(profile.colors[columns], axis=2)
    one_fill = apart(colors[:, 0], colors[:, 2]) < OTHER_FILL
    return (shoulders <= LEVEL) & middle & one_fill & (signed[:, 0, 1] * 1.0 * signed[:, 2, 1] >= 0)


def _cut(profile: Profile, run: Span, width: float) -> list[Slot]:
    """The equal parts of a run, of about the common width, that are most often level."""
    start, length = run[0], run[1] - run[0]
    nearest = max(round(length / width), 1)
    counts = [
        n for n in range(max(nearest - 3, 1), nearest + 4) if _fits(np.array(length / n), width)
    ]
    best: tuple[float, list[Slot]] | None = None
    for count in counts or [nearest]:
        lefts, widths = _parts(np.array([start]), np.array([length]), np.array([count]))
        level = _are_level(profile, lefts, widths) & bool(counts)
        merit = level.mean() - 0.15 * abs(count - nearest)
        if best is None or merit > best[0]:
            parts = zip(lefts.tolist(), widths.tolist(), level.tolist(), strict=True)
            best = merit, [Slot(left, left + size, regular) for left, size, regular in parts]
    return best[1] if best else []
