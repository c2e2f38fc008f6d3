"""Measures the bar or the stack of bars that stands in a slot."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np

from digitizer.geometry import Array, Mask
from digitizer.pixels.bars.edges import Edge, edge_between
from digitizer.pixels.bars.looks import Look, look_of
from digitizer.pixels.bars.skyline import Skyline, spans
from digitizer.pixels.bars.slots import Slot
from digitizer.pixels.bars.stand import INK, Stand, apart

MOST_SAMPLES = 24  # columns of a bar that are enough to tell its colour in each row
EDGE_WORTH = 3.0  # a clean edge counts for as much as this many rows of ink
SPANNING = 0.75  # the share of a bar's width along which the border of two segments shows


@dataclass(frozen=True, eq=False)
class Segment:
    start: float
    end: float
    look: Look


@dataclass(frozen=True, eq=False)
class Column:
    """A bar, or a stack with its segments in order from the baseline. Units are the stand's."""

    stand: Stand
    slot: Slot
    segments: tuple[Segment, ...]
    outline: float  # its width; 0 where none shows
    end_shows: bool  # false where it runs under a legend or out of the plot
    end_is_stroked: bool

    @property
    def end(self) -> float:
        return self.segments[-1].end

    @property
    def length(self) -> float:
        return self.end - self.segments[0].start

    def shortened(self, by: float) -> Column:
        last = self.segments[-1]
        last = replace(last, end=max(last.end - by, last.start))
        return replace(self, segments=(*self.segments[:-1], last))


class Strip:
    """The inside of a slot, over the whole height of the stand."""

    def __init__(self, stand: Stand, slot: Slot, inset: float) -> None:
        inset = min(inset, (slot.width - 1) / 2.5)
        left = round(slot.left + inset)
        self.stand = stand
        self.inner = slice(left, max(round(slot.right - inset), left + 1))
        columns = np.arange(self.inner.start, self.inner.stop)
        # A whisker runs down the middle.
        self.off_middle = np.abs(columns + 0.5 - slot.middle) > min(
            stand.thickest_line / 2 + 0.5, len(columns) / 4
        )
        if self.off_middle.any():
            columns = columns[self.off_middle]
        picks = np.linspace(0, len(columns) - 1, min(len(columns), MOST_SAMPLES)).round()
        self.samples = columns[picks.astype(int)]
        self.pixels = stand.pixels[:, self.samples]
        self.clear = ~(stand.worded[:, self.samples] | stand.hidden[:, self.samples])
        self.veiled = stand.veiled[:, self.samples].any(axis=1)
        ranked = np.sort(self.pixels, axis=1)
        count = len(self.samples)
        self.colors = (ranked[:, count // 2] + ranked[:, (count - 1) // 2].astype(np.float32)) / 2

    def color(self, start: int, end: int) -> Array:
        """The usual colour of some rows, and not of the text on them."""
        start = min(max(start, 0), len(self.colors) - 1)
        rows = slice(start, max(end, start + 1))
        clear = self.clear[rows].mean(axis=1) > 0.6
        return np.median(self.colors[rows][clear] if clear.any() else self.colors[rows], axis=0)

    def look(self, start: int, end: int, rim: Array | None = None) -> Look:
        stand = self.stand
        start = min(max(start, 0), stand.rows - 1)
        rows = slice(start, max(end, start + 1))
        clear = ~(stand.worded[rows, self.inner] | stand.hidden[rows, self.inner]) & self.off_middle
        if not self.veiled[rows].all():
            clear &= ~self.veiled[rows, None]
        # Some tens of rows and columns show any hatch, so long as they are neighbours.
        usable = np.flatnonzero(clear.any(axis=1))
        first = usable[max(len(usable) // 2 - 40, 0)] if usable.size else 0
        window = np.s_[first : first + 80, :60]
        pixels, clear = stand.pixels[rows, self.inner][window], clear[window]
        if stand.direction < 0:
            pixels, clear = pixels[::-1], clear[::-1]
        if stand.horizontal:
            pixels, clear = pixels.swapaxes(0, 1), clear.T
        return look_of(pixels, clear, rim)


def measure(stand: Stand, skyline: Skyline, slot: Slot) -> Column | None:
    inner = slice(round(slot.left + slot.width / 8), round(slot.right - slot.width / 8))
    reach = int(np.percentile(skyline.heights[inner], 40))
    if reach <= skyline.floor:
        return None
    side = _outline(stand, slot, reach)
    strip = Strip(stand, slot, inset=side.width + 1.5)
    roof = int(np.percentile(skyline.roofs[inner], 40))
    top = _top_row(strip, roof, int(skyline.heights[inner].max()))
    if top <= stand.base + skyline.floor:
        return None
    foot = stand.base + max(skyline.floor, math.ceil(side.width / 2))
    pieces = _pieces(strip, foot, top, side)
    start, stop = pieces[-1]
    outside = strip.color(top + 1, top + 3) if top + 1 < stand.rows else stand.background
    if apart(outside, stand.background) > INK and not strip.veiled[min(top + 1, stand.rows - 1)]:
        outside = stand.background
    inside = strip.color(max(start, stop - 8), stop)
    depth = math.ceil(side.width) + 3
    end = edge_between(
        strip.colors, max(top - depth, start), top + 2, inside, outside, bool(side.width)
    )
    borders = [float(stand.base)]
    for below, above in zip(pieces, pieces[1:], strict=False):
        colors = (
            strip.color(max(below[0], below[1] - 8), below[1]),
            strip.color(above[0], min(above[1], above[0] + 8)),
        )
        borders.append(edge_between(strip.colors, below[1] - 1, above[0] + 1, *colors).at)
    borders.append(max(end.at, borders[-1]))
    segments = tuple(
        Segment(
            borders[i], borders[i + 1], strip.look(a + (b - a > 4), b - (b - a > 4), side.color)
        )
        for i, (a, b) in enumerate(pieces)
    )
    return Column(stand, slot, segments, side.width, _end_shows(strip, top), bool(end.width))


def _outline(stand: Stand, slot: Slot, reach: int) -> Edge:
    """The stroke along a bar's sides, if both have one."""
    rows = np.unique(np.linspace(0.2 * reach, 0.9 * reach, 15).astype(int)) + stand.base
    depth = min(stand.thickest_line + 1, int(slot.width / 2))
    left, right = round(slot.left), round(slot.right)
    columns = np.arange(left - 3, right + 3).clip(0, stand.columns - 1)
    across = np.median(stand.pixels[np.ix_(rows, columns)], axis=0)
    inside = np.median(across[3 + depth // 2 : len(across) - 3 - depth // 2], axis=0)
    sides = [
        edge_between(colors, len(colors) - 3 - depth, len(colors) - 1, inside, beyond)
        for colors in (across, across[::-1])
        # Past a stroke that two bars share there may be more stroke, but hardly of its colour.
        for beyond in [colors[-1] if apart(colors[-1], colors[-3]) > INK else stand.background]
    ]
    return min(sides, key=lambda side: side.width)


def _top_row(strip: Strip, roof: int, highest: int) -> int:
    """The row past the bar: an edge, with ink in most rows before it and in few rows after."""
    stand = strip.stand
    rows = slice(stand.base, min(stand.base + highest + 3, stand.rows))
    inked = stand.contrast[rows, strip.samples] > INK
    votes = np.where(strip.clear[rows], 2.0 * inked - 1, 0).mean(axis=1)
    votes[strip.veiled[rows]] = votes[strip.veiled[rows]].clip(0)
    votes[:roof] = 1
    strength = apart(strip.colors[rows], stand.background)
    padded = np.r_[strength, 0, 0]
    drops = (np.maximum(strength, np.r_[0, strength[:-1]]) - padded[1:-1]).clip(0)
    usual = max(float(np.percentile(strength, 75)), 2.0 * INK)
    edges = (drops / usual).clip(0, 1) * ~stand.hidden[rows, strip.samples].any(axis=1)
    return stand.base + int(np.argmax(np.cumsum(votes) + EDGE_WORTH * edges)) + 1


def _end_shows(strip: Strip, top: int) -> bool:
    stand = strip.stand
    beyond = slice(top, top + 2)
    return top < stand.rows and stand.hidden[beyond, strip.samples].mean() < 0.5


def _pieces(strip: Strip, foot: int, top: int, side: Edge) -> list[tuple[int, int]]:
    """The rows inside each segment of a stack, clear of the borders between them."""
    last = top - math.ceil(side.width) - 1
    if last - foot < 3:
        start = min(foot, top - 1)
        return [(start, max(last, start + 1))]
    borders = _border_rows(strip, foot, last)
    found = [(foot + a, foot + b) for a, b in spans(~borders)]
    pieces: list[tuple[int, int]] = []
    fills: list[tuple[Array, Array, float]] = []
    for start, end in found:
        fill = _fill(strip, start, end, side)
        if fill is None:
            continue
        # A fill that comes back was never left: what lay between is a line or a pattern on it.
        earlier = next((i for i, other in enumerate(fills) if _same_fill(fill, other)), None)
        if earlier is not None:
            start = pieces[earlier][0]
            del pieces[earlier:], fills[earlier:]
        pieces.append((start, end))
        fills.append(fill)
    return pieces or [(foot, last)]


def _border_rows(strip: Strip, first: int, last: int) -> Mask:
    """The rows across which the colour changes the same way along most of the bar's width."""
    rows = np.arange(first, last)
    before, after = (rows - 1).clip(first), (rows + 1).clip(max=last - 1)
    pixels = strip.pixels.astype(np.int16)
    borders = np.zeros(len(rows), bool)
    for other in (before, after):
        change = pixels[rows] - pixels[other]
        way = np.sign(change.sum(axis=1, keepdims=True))
        changed = (change * way).sum(axis=2) > INK
        clear = strip.clear[rows] & strip.clear[other]
        # Text may lie across a border, but its own strokes seldom span the bar.
        in_the_clear = (changed & clear).sum(axis=1) >= np.maximum(SPANNING * clear.sum(axis=1), 3)
        borders |= in_the_clear | (
            changed.mean(axis=1) >= np.where(clear.all(axis=1), SPANNING, 0.95)
        )
    return borders


def _fill(strip: Strip, start: int, end: int, side: Edge) -> tuple[Array, Array, float] | None:
    """The median and mean colours and the roughness of some rows, unless they show no fill."""
    usable = (strip.clear[start:end].mean(axis=1) > 0.6) & ~strip.veiled[start:end]
    if not usable.any():
        return None
    pixels = strip.pixels[start:end][usable]
    median = np.median(strip.colors[start:end][usable], axis=0)
    is_thin = end - start <= strip.stand.thickest_line - 2
    if is_thin and (
        side.color is not None or apart(median, strip.stand.background) <= INK or median.max() < 60
    ):
        return None  # a stroke, a gap or a whisker's cap
    means = pixels.mean(axis=1)
    return median, np.median(means, axis=0), float(np.median(apart(pixels, median).mean(axis=1)))


def _same_fill(a: tuple[Array, Array, float], b: tuple[Array, Array, float]) -> bool:
    rough = max(a[2], b[2])
    if min(a[2], b[2]) < INK / 3:
        return bool(apart(a[0], b[0]) < INK * 1.25 and rough < 1.5 * INK)
    return bool(
        min(apart(a[0], b[0]), apart(a[1], b[1])) < INK + 0.15 * rough
        and abs(a[2] - b[2]) < INK + 0.3 * rough
    )
