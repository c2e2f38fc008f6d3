"""Level and upright lines, to a fraction of a pixel: spines, grids, ticks and edges of tints.

A rule is found by its edges, as a long run of pixels that differ in one way from the row beside
them, and is then measured on its usual cross-section. Upright rules are the level rules of the
transposed picture.
"""

from __future__ import annotations

from bisect import bisect
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

import cv2
import numpy as np

from digitizer.findings import Rule
from digitizer.geometry import Array, Mask, Picture
from digitizer.perception.maps import InkMaps

# Sizes in text heights.
SHORTEST_RULE = 2.5
WIDEST_RULE = 0.45
WIDEST_GAP = 0.7  # between the dots or dashes of a grid line
WIDEST_MARKER = 2.0  # a line goes on behind ink of this width
LONGEST_TICK = 1.6
SHORTEST_SPINE = 4.0

FAINTEST_EDGE = 4  # grey levels over two rows; pale grids and tints differ from paper by 5 or more
BOLD_EDGE = 20  # noise never breaks an edge of this contrast
BARE_PAPER = 8
MARKER_INK = 50
FAINTEST_TICK = 14  # a tick has too few pixels to be told from noise at less
LEAST_INKED = 0.3  # the share of a dotted line's length that its dots take
SAMPLES = 21  # cross-sections whose median stands for a rule
MOST_EDGES = 1500  # a photograph or hatching has far more, and the longest are enough
MOST_SPINES = 150
DARK_PAPER = 100  # the grey level below which ticks are lighter than their ground


def find_rules(pixels: Picture, maps: InkMaps | None, text_height: float) -> tuple[Rule, ...]:
    """Every long level or upright line of a picture, and the ticks that stand on them."""
    if min(pixels.shape[:2]) < 3:
        return ()
    grey = cv2.cvtColor(np.ascontiguousarray(pixels), cv2.COLOR_RGB2GRAY)
    clear = np.ones_like(grey) if maps is None else (maps.text < 128).view(np.uint8)
    views = (
        _View(True, pixels, grey, clear, text_height),
        _View(False, pixels.swapaxes(0, 1), cv2.transpose(grey), cv2.transpose(clear), text_height),
    )
    rules: list[Rule] = []
    for view in views:
        lines = _merged(_measured(view, _edge_runs(view)))
        spines = [line for line in lines if line.length >= SHORTEST_SPINE * text_height]
        spines.sort(key=lambda line: -line.length)
        rules += lines + _ticks_on(view, spines[:MOST_SPINES])
    return tuple(rules)


@dataclass(frozen=True, eq=False)
class _View:
    """The picture, laid so that the rules being sought are level."""

    level: bool
    pixels: Picture
    grey: Array
    clear: Mask  # not text
    text_height: float

    @cached_property
    def paper(self) -> float:
        rim = (self.grey[0], self.grey[-1], self.grey[:, 0], self.grey[:, -1])
        return float(np.median(np.concatenate(rim)))

    @cached_property
    def faintest(self) -> int:
        """The least contrast of an edge, which is higher on the speckled paper of a scan."""
        speckle = cv2.absdiff(self.grey[:-2:7], self.grey[2::7])[:, ::3]
        middling, high = np.percentile(speckle, (50, 75))
        return int(max(FAINTEST_EDGE, min(6 * middling, 2.6 * high, 255)))

    @property
    def widest(self) -> int:
        return max(3, round(WIDEST_RULE * self.text_height))


def _along(length: float) -> Array:
    return np.ones((1, int(length) | 1), np.uint8)


def _edge_runs(view: _View) -> Array:
    """A row for each long edge: its row, first and last column, and sample columns on its ink."""
    padded = cv2.copyMakeBorder(view.grey, 1, 1, 0, 0, cv2.BORDER_REPLICATE)
    above, below = padded[:-2], padded[2:]
    changes = (cv2.subtract(above, below), cv2.subtract(below, above))
    runs = np.concatenate([_long_runs(change, view) for change in changes])
    return runs[np.argsort(runs[:, 1] - runs[:, 2], kind="stable")[:MOST_EDGES]]


def _long_runs(change: Array, view: _View) -> Array:
    edge = (change >= view.faintest).view(np.uint8) & view.clear
    shortest, gap = SHORTEST_RULE * view.text_height, max(WIDEST_GAP * view.text_height, 4)
    inked = cv2.reduce(edge, 1, cv2.REDUCE_SUM, dtype=cv2.CV_32S).ravel()
    rows = np.flatnonzero(inked >= LEAST_INKED * shortest)
    stride = edge.shape[1] + int(gap) + 2  # keeps the end of a row far from the next one's start
    row_index, columns = np.divmod(np.flatnonzero(edge[rows] > 0), edge.shape[1])
    if not columns.size:
        return np.empty((0, 3 + SAMPLES), int)
    steps = np.diff(row_index * stride + columns)
    breaks = np.flatnonzero(steps > 1)
    middles = rows[row_index[breaks]], (columns[breaks] + columns[breaks + 1]) // 2
    tone = np.abs(view.grey[middles] - view.paper)
    bare = (steps[breaks] > 0.7 * view.widest + 1) & (tone < BARE_PAPER)
    hidden = (steps[breaks] < WIDEST_MARKER * view.text_height) & (tone > MARKER_INK)
    hidden &= (view.clear[middles] > 0) & (np.diff(row_index)[breaks] == 0)
    long = np.diff(breaks, prepend=-1, append=len(steps)) >= shortest
    hidden &= long[:-1] | long[1:]
    breaks = breaks[bare | ((steps[breaks] > gap) & ~hidden)]
    # Even a narrow gap of bare paper ends a bold solid line, as between panels side by side.
    pieces = np.r_[0, breaks + 1]
    counts = np.diff(pieces, append=len(columns))
    contrast = np.add.reduceat(change[rows[row_index], columns], pieces, dtype=int) / counts
    solid = (counts >= SHORTEST_SPINE * view.text_height) & (contrast > BOLD_EDGE)
    breaks = breaks[(steps[breaks] > gap) | solid[:-1] | solid[1:]]
    firsts, lasts = np.r_[0, breaks + 1], np.r_[breaks, len(columns) - 1]
    lengths = columns[lasts] - columns[firsts] + 1
    kept = (lengths >= shortest) & (lasts - firsts + 1 >= LEAST_INKED * lengths)
    firsts, lasts = firsts[kept], lasts[kept]
    shares = (np.arange(SAMPLES) + 0.5) / SAMPLES
    samples = firsts[:, None] + ((lasts - firsts)[:, None] * shares).astype(int)
    return np.column_stack(
        [rows[row_index[firsts]], columns[firsts], columns[lasts], columns[samples]]
    )


def _ridges(profiles: Array, widest: int) -> tuple[Array, Array]:
    """How far each place along the rows is darker, and lighter, than both of its sides."""
    kernel = _along(widest + 3)
    return (
        cv2.morphologyEx(profiles, cv2.MORPH_BLACKHAT, kernel, borderType=cv2.BORDER_REPLICATE),
        cv2.morphologyEx(profiles, cv2.MORPH_TOPHAT, kernel, borderType=cv2.BORDER_REPLICATE),
    )


def _humps(heights: Array, near: slice) -> tuple[Array, Array, Array]:
    """The height, centre and width of each row's highest hump that peaks within `near`."""
    places = np.arange(heights.shape[1])
    tops = heights[:, near].argmax(axis=1) + near.start
    peaks = heights[np.arange(len(heights)), tops]
    low = heights <= 0.1 * peaks[:, None]
    valleys = np.cumsum(low, axis=1)
    own = (valleys == valleys[np.arange(len(heights)), tops][:, None]) & ~low
    weights = heights * own
    total = np.maximum(weights.sum(axis=1), 1e-6)
    return peaks, weights @ places / total, total / np.maximum(weights.max(axis=1), 1e-6)


def _measured(view: _View, runs: Array) -> list[tuple[Rule, float]]:
    """The line or step that each edge belongs to, with its contrast."""
    if not len(runs):
        return []
    reach = view.widest + 4
    rows = (runs[:, :1] + np.arange(-reach, reach + 1)).clip(0, len(view.grey) - 1)
    sections = np.sort(view.grey[rows[:, :, None], runs[:, None, 3:]], axis=2)
    profiles = sections[:, :, SAMPLES // 2].astype(np.float32)
    dark, light = (
        np.array(_humps(ridge, slice(reach - 2, reach + 3)))
        for ridge in _ridges(profiles, view.widest)
    )
    ridge, middle, width = np.where(dark[0] >= light[0], dark, light)
    step, boundary, _ = _humps(np.abs(np.diff(profiles, axis=1)), slice(reach - 1, reach + 1))
    is_line = ridge >= np.maximum(0.3 * step, FAINTEST_EDGE - 1)
    ats = runs[:, 0] - reach + np.where(is_line, middle + 0.5, boundary + 1)
    on_ink = ats.astype(int).clip(0, len(view.grey) - 1)
    colors = np.sort(view.pixels[on_ink[:, None], runs[:, 3:]], axis=1)[:, SAMPLES // 2]
    contrasts = np.where(is_line, ridge, step)
    return [
        (Rule(view.level, at, float(first), last + 1.0, thick, tuple(color)), contrast)
        for at, (first, last), thick, color, contrast in zip(
            ats.tolist(),
            runs[:, 1:3].tolist(),
            (width * is_line).tolist(),
            colors.tolist(),
            contrasts.tolist(),
            strict=True,
        )
        if contrast >= view.faintest / 2
    ]


def _merged(found: list[tuple[Rule, float]]) -> list[Rule]:
    """One rule for all the edges of a line, without the faint echoes that JPEG sets beside it."""
    kept: list[tuple[Rule, float]] = []
    by_row: dict[int, list[int]] = {}
    for rule, contrast in sorted(found, key=lambda pair: -pair[0].length * pair[1]):
        row = int(rule.at)
        for index in (i for near in range(row - 6, row + 7) for i in by_row.get(near, ())):
            other, strength = kept[index]
            shared = min(rule.end, other.end) - max(rule.start, other.start)
            apart = abs(rule.at - other.at) - other.width / 2
            if shared > 0 and apart <= 0.8 and contrast >= 0.12 * strength:
                if shared < rule.length:
                    start, end = min(rule.start, other.start), max(rule.end, other.end)
                    kept[index] = replace(other, start=start, end=end), strength
                break
            if shared > 0.7 * rule.length and apart <= 5 and contrast < 0.12 * strength:
                break
        else:
            by_row.setdefault(row, []).append(len(kept))
            kept.append((rule, contrast))
    return [rule for rule, _ in kept]


def _ticks_on(view: _View, spines: list[Rule]) -> list[Rule]:
    """The short strokes that start at either side of any of these lines."""
    depth = max(round(LONGEST_TICK * view.text_height), 5) + 1
    margin = view.widest + 3
    strips, places = [], []
    for spine, side in product(spines, (-1, 1)):
        first = max(int(spine.start) - margin, 0)
        nearest = int(spine.at + side * (spine.width / 2 + 0.9))
        rows = (nearest + side * np.arange(depth)).clip(0, len(view.grey) - 1)
        strip = view.grey[rows, first : int(spine.end) + margin]
        on_dark_paper = np.median(strip[2, ::8]) < DARK_PAPER
        strips.append(~strip if on_dark_paper else strip)
        places.append((spine, side, nearest, first))
    if not strips:
        return []
    # Laid end to end, all the strips take one pass.
    starts = np.cumsum([0, *(strip.shape[1] for strip in strips)]).tolist()
    ridge = cv2.morphologyEx(np.hstack(strips), cv2.MORPH_BLACKHAT, _along(margin))
    ticks = []
    for centre, width, length in _strokes(ridge):
        index = bisect(starts, centre) - 1
        spine, side, nearest, first = places[index]
        at = first + centre - starts[index]
        if spine.start - margin / 2 < at < spine.end + margin / 2 and 0 <= nearest < len(view.grey):
            start, end = sorted((spine.at, nearest + side * length + (side < 0)))
            color = tuple(view.pixels[nearest, int(at)].tolist())
            ticks.append(Rule(not view.level, at, start, end, width, color))
    return ticks


def _strokes(ridge: Array) -> list[list[float]]:
    """The place, width and length of each stroke that runs from the first row and ends in time."""
    root = np.minimum(ridge[0], 2.0 * ridge[1])
    inked = np.flatnonzero(root >= FAINTEST_TICK)
    if not inked.size:
        return []
    firsts = np.flatnonzero(np.diff(inked, prepend=-2) > 1)
    weights = root[inked]
    totals, peaks = np.add.reduceat(weights, firsts), np.maximum.reduceat(weights, firsts)
    centres = np.add.reduceat(weights * inked, firsts) / totals
    # A major tick may share its root with the minor one beside it.
    beside = (centres.round().astype(int) + np.array([[-1], [0], [1]])).clip(0, len(root) - 1)
    shafts = ridge[:, beside].max(axis=1) / peaks
    unbroken = np.logical_and.accumulate(shafts >= 0.3)
    lengths = (shafts.clip(0, 1) * unbroken).sum(axis=0)
    strokes = np.column_stack([centres + 0.5, totals / peaks, lengths])
    found: list[list[float]] = strokes[(lengths >= 1.2) & ~unbroken[-1]].tolist()
    return found
