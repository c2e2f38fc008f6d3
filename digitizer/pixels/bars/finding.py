"""Finds the baseline of a plot's bars, and the columns that stand on it."""

from __future__ import annotations

import statistics
from collections.abc import Iterator, Sequence
from functools import cache, partial

import numpy as np

from digitizer.calibration import Calibration
from digitizer.findings import Key, Plot, Ruler, Scene
from digitizer.geometry import Array, Box
from digitizer.perception.maps import InkMaps
from digitizer.pixels.bars.bounds import holding_the_bars, legend_boxes
from digitizer.pixels.bars.columns import Column, measure
from digitizer.pixels.bars.plausibility import ENOUGH, are_bars, merit_of
from digitizer.pixels.bars.skyline import Skyline, skyline_of
from digitizer.pixels.bars.slots import Profile, find_slots
from digitizer.pixels.bars.stand import (
    OVERSHOOT,
    Stand,
    is_categorical,
    stand_of,
)

SHORTEST = 1.2  # pixels: the outline of an empty bin is no longer


class Site:
    """A plot area in which to look for bars or areas."""

    def __init__(
        self, scene: Scene, maps: InkMaps, plot: Plot, keys: Sequence[Key], covered: Sequence[Box]
    ) -> None:
        self._plot, self._keys = plot, len(keys)
        self._stand = cache(
            partial(
                stand_of,
                scene,
                maps,
                holding_the_bars(scene, maps, plot.box),
                covered=covered,
                legends=legend_boxes(keys, scene),
            )
        )

    def stands(self, horizontal: bool) -> Iterator[Stand]:
        """The plot area on each likely baseline."""
        stand, plot = self._stand(horizontal), self._plot
        return map(
            stand.based_at, _baselines(stand, plot.x if horizontal else plot.y or plot.y2, plot.box)
        )

    def columns(self) -> list[Column]:
        """Those on the baseline that explains most of what the network takes for bars."""
        best: tuple[float, list[Column]] = (0.0, [])
        for horizontal in _orientations(self._plot):
            ruler = self._plot.y if horizontal else self._plot.x
            ticks = len(ruler.axis.ticks) if ruler else 0
            labels = ticks * is_categorical(ruler)
            for trial, stand in enumerate(self.stands(horizontal)):
                columns = _columns_on(
                    stand, expected={labels, ticks * self._keys * (self._keys > 1)}
                )
                if not are_bars(columns, labels, self._keys, on_axis=trial == 0):
                    continue
                merit = merit_of(columns)
                if not best[1] or merit > best[0] + 0.1:
                    best = merit, columns
                if best[0] > ENOUGH:
                    return best[1]
        return best[1]


def _orientations(plot: Plot) -> tuple[bool, ...]:
    """Whether to look for bars that grow sideways, in the order of what is likelier."""
    if is_categorical(plot.x) != is_categorical(plot.y):
        return (is_categorical(plot.y),)
    return (True, False) if plot.x and not plot.y else (False, True)


def _baselines(stand: Stand, ruler: Ruler | None, box: Box) -> Iterator[float]:
    """Where bars may start: at zero, where the network sees them start, or at the plot's edge."""
    edges = (box.left, box.right) if stand.horizontal else (box.bottom, box.top)
    near, far = map(stand.row_of, edges)
    rows: list[float] = []
    if ruler and ruler.axis.scale in ("linear", "other") and len(ruler.axis.ticks) > 1:
        zero = stand.row_of(Calibration(ruler.axis).pixel(0.0))
        rows.append(zero if 0 <= zero <= stand.rows else near if zero < 0 else far)
    elif ruler:
        rows.append(near)
    rows += [_common_start(stand), near]
    for index, row in enumerate(rows):
        if all(abs(row - earlier) > 2 for earlier in rows[:index]):
            yield stand.along(row)


def _common_start(stand: Stand) -> float:
    """The edge that most of the columns with a bar in them have in common."""
    barred = (stand.bar[::4] > 128).any(axis=0)
    if not barred.any():
        return OVERSHOOT
    pixels = stand.pixels[:, np.flatnonzero(barred)[::4]].astype(np.int16)
    changed = (np.abs(np.diff(pixels, axis=0)).sum(axis=2) > 30).mean(axis=1)
    believed = (stand.bar[:, barred][:, ::4] > 128).mean(axis=1)
    reach = stand.thickest_line + 2
    rise = np.r_[believed[reach:], np.zeros(reach)] - np.r_[np.zeros(reach), believed[:-reach]]
    return float(np.argmax(changed * rise[1:]) + 1)


def _columns_on(stand: Stand, expected: set[int]) -> list[Column]:
    sides = [(side, skyline_of(side)) for side in (stand, stand.flipped())]
    columns: list[Column] = []
    for slot in find_slots(_profile(sides), expected):
        found = [column for side, skyline in sides if (column := measure(side, skyline, slot))]
        found.sort(key=lambda column: -column.length)
        # The foot of a bar, or its whisker's cap, shows a little on the other side too.
        columns += found[:1] + [c for c in found[1:] if c.length > 2 * stand.thickest_line]
    return [column for column in _at_outline_middles(columns) if column.length > SHORTEST]


def _profile(sides: Sequence[tuple[Stand, Skyline]]) -> Profile:
    (up, rising), (down, falling) = sides
    upwards = rising.heights >= falling.heights
    heights = np.where(upwards, rising.heights, -falling.heights)
    colors = np.where(upwards[:, None], _colors(up, rising), _colors(down, falling))
    ends = (up.base + heights).clip(0, up.rows - 1)
    obscured = up.veiled[ends, np.arange(up.columns)]
    return Profile(heights, colors, obscured, cap=3 * up.thickest_line)


def _colors(stand: Stand, skyline: Skyline) -> Array:
    """The usual colour of each column's ink, from some rows of it."""
    shares = np.arange(1, 17) * 0.618 % 1  # uneven, so as not to keep step with a hatch
    rows = (stand.base + np.outer(shares, skyline.heights)).astype(int).clip(0, stand.rows - 1)
    ranked = np.sort(stand.pixels[rows, np.arange(stand.columns)], axis=0)
    return np.asarray(ranked[4:-4].mean(axis=0))


def _at_outline_middles(columns: list[Column]) -> list[Column]:
    """Where most bars are outlined all are, though on some the outline is the fill's colour."""
    widths = [column.outline for column in columns if column.outline]
    if len(widths) < len(columns) / 3 or not widths:
        return columns
    half = statistics.median(widths) / 2
    return [column if column.end_is_stroked else column.shortened(half) for column in columns]
