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
from digitizer.pixels.bars.columns import Column, cover_of, measure
from digitizer.pixels.bars.skyline import Skyline, skyline_of
from digitizer.pixels.bars.slots import Profile, find_slots
from digitizer.pixels.bars.stand import (
    INK,
    LIKELY,
    OVERSHOOT,
    PALE,
    SURE,
    Stand,
    apart,
    is_categorical,
    stand_of,
)

INSIDE = 4  # pixels from a bar's edge at which the network is sure of it
SHORTEST = 1.2  # pixels: the outline of an empty bin is no longer
ENOUGH = 0.8  # the share of the network's bar ink that ends the search for a better baseline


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
                _holding_the_bars(scene, maps, plot.box),
                covered=covered,
                legends=_legend_boxes(keys, scene),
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
                if not _are_bars(columns, labels, self._keys, on_axis=trial == 0):
                    continue
                # Read the wrong way, stacked bars and the gaps between them make stacks too.
                gapped = np.mean([_has_gaps(column) for column in columns])
                merit = explained_share(columns) - float(gapped) / 2
                if not best[1] or merit > best[0] + 0.1:
                    best = merit, columns
                if best[0] > ENOUGH:
                    return best[1]
        return best[1]


def _holding_the_bars(scene: Scene, maps: InkMaps, box: Box) -> Box:
    """The plot area, widened where bars run out of it. With no frame its edge is only a guess."""
    left, top, right, bottom = map(round, box)
    rows, columns = Box(left, top, right, bottom).slices()
    views = (
        lambda array: array[rows, : left + INSIDE][:, ::-1].swapaxes(0, 1),
        lambda array: array[: top + INSIDE, columns][::-1],
        lambda array: array[rows, right - INSIDE :].swapaxes(0, 1),
        lambda array: array[bottom - INSIDE :, columns],
    )
    past = [_overrun(view(scene.pixels), view(maps.bar)) for view in views]
    height, width = maps.bar.shape
    return Box(left - past[0], top - past[1], right + past[2], bottom + past[3]).intersection(
        Box(0, 0, width, height)
    )


def _overrun(pixels: Array, bar: Array) -> int:
    """How far past the edge bars go on. Rows count outwards, from `INSIDE` before the edge."""
    if len(bar) < INSIDE + 2 or (crossing := bar[0] > 128).sum() < 3:
        return 0
    pixels, bar = pixels[:, crossing], bar[:, crossing]
    goes_on = (apart(pixels, pixels[0]) < INK) | (bar > SURE)
    lengths = np.sort(np.logical_and.accumulate(goes_on, axis=0).sum(axis=0))
    overrun = int(lengths[-3]) - INSIDE
    return overrun + 2 * INSIDE if overrun > 0 else 0


def _legend_boxes(keys: Sequence[Key], scene: Scene) -> list[Box]:
    """About where the legends' boxes lie. Entries near each other are in one."""
    boxes: list[Box] = []
    for entry in (key.entry for key in keys if key.entry.swatch.area):
        box = Box.around([entry.swatch, *(word.box for word in entry.words)])
        reach = box.grown(5 * scene.text_height, 2 * scene.text_height)
        near = [other for other in boxes if reach.intersection(other).area]
        boxes = [*(other for other in boxes if other not in near), Box.around([box, *near])]
    return [box.grown(0.8 * scene.text_height) for box in boxes]


def _are_bars(columns: Sequence[Column], labels: int, keys: int, on_axis: bool) -> bool:
    """Whether columns make a chart, and are not ticks, shaded regions or slices of other ink."""
    sound = [column for column in columns if column.is_sound]
    if not sound or len(sound) < len(columns) / 2:
        return False
    stand, count = sound[0].stand, len({column.slot for column in sound})
    if max(column.length for column in sound) < 1.5 * stand.text_height:
        return False
    if (
        all(len(c.segments) == 1 and c.end > stand.rows - 2 * OVERSHOOT for c in sound)
        and not labels
    ):
        return False
    if sum(column.length * column.slot.width for column in sound) < _other_ink(columns):
        return False
    seen = np.concatenate(
        [c.stand.bar[c.stand.base : int(c.end) + 1, int(c.slot.middle)] for c in sound]
    )
    is_believed = np.mean(seen > LIKELY) > 0.3
    if np.mean([len(column.segments) for column in sound]) > max(keys + 1, 6):
        return False  # columns of markers
    if on_axis and labels and labels / 2 <= count <= labels * max(keys, 1):
        return True
    steps = np.abs(np.diff([column.length for column in sound])) > stand.thickest_line
    if on_axis and count >= 8 and steps.mean() > 0.5 and sound[0].slot.width > stand.thickest_line:
        return True
    enough = 0.5 if on_axis else ENOUGH
    return bool(count >= 2 - bool(labels) and is_believed and explained_share(columns) > enough)


def explained_share(columns: Sequence[Column]) -> float:
    """How much of what the network takes for bars lies in the sound ones of these columns."""
    stand = columns[0].stand
    believed = (stand.bar > 128) & ~stand.hidden
    total = np.count_nonzero(believed)
    rest = believed & ~cover_of([column for column in columns if column.is_sound], stand)
    return 1 - np.count_nonzero(rest) / total if total else 1.0


def _has_gaps(column: Column) -> bool:
    stand, slot = column.stand, column.slot
    votes = stand.votes[stand.base : int(column.end), round(slot.left) : round(slot.right)]
    return not column.is_hollow and bool(votes.size) and (votes < 0).all(axis=1).mean() > 0.08


def _other_ink(columns: Sequence[Column]) -> int:
    """The pixels of bold ink that is neither these columns, nor text, nor the frame."""
    stand = columns[0].stand
    other = (stand.votes == 2) & (stand.contrast > PALE) & ~cover_of(columns, stand)
    other[other.mean(axis=1) > 0.3] = False
    other[:, other.mean(axis=0) > 0.6] = False
    return int(np.count_nonzero(other))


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
    return ranked[4:-4].mean(axis=0)


def _at_outline_middles(columns: list[Column]) -> list[Column]:
    """Where most bars are outlined all are, though on some the outline is the fill's colour."""
    widths = [column.outline for column in columns if column.outline]
    if len(widths) < len(columns) / 3 or not widths:
        return columns
    half = statistics.median(widths) / 2
    return [column if column.end_is_stroked else column.shortened(half) for column in columns]
