"""Reads histograms that are drawn as an outline alone: level treads, joined by upright risers."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from digitizer.findings import Key, Mark, Plot, Scene, Style, Trace
from digitizer.geometry import Array, Mask
from digitizer.pixels.bars.looks import to_rgb
from digitizer.pixels.bars.skyline import spans
from digitizer.pixels.bars.slots import Profile, Slot, find_slots
from digitizer.pixels.bars.stand import INK, OVERSHOOT, PALE, Stand, apart, middle

FEWEST_RISERS = 5
MOST_INKS = 6
ONE_INK = 0.97  # the cosine between two colours, seen from the background, that are one ink
JOINED = 0.8  # the share of neighbouring treads that a riser must join
FOOT = 0.12  # the share of its height within which a histogram comes down to the axis


def has_risers(scene: Scene, plot: Plot) -> bool:
    """A quick look for several upright strokes that do not cross the whole plot."""
    pixels = scene.pixels[plot.box.grown(-2).slices()][::2]
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    thin = (
        cv2.morphologyEx(
            grey, cv2.MORPH_BLACKHAT, np.ones((1, max(7, round(0.5 * scene.text_height) | 1)))
        )
        > PALE
    )
    length = round(0.6 * scene.text_height) | 1
    upright = cv2.erode(thin.view(np.uint8), np.ones((length, 1))).mean(axis=0)
    return len(spans((upright > 0) & (upright < 0.85))) >= FEWEST_RISERS


def outline_traces(stand: Stand, keys: Sequence[Key]) -> list[Trace]:
    """A series of bins for each ink that climbs from the axis in steps of one width."""
    clear = (np.abs(stand.votes[stand.base :]) == 2) | stand.worded[stand.base :]
    inked = (stand.contrast[stand.base :] > 2 * INK) & clear
    bold = inked & (stand.votes[stand.base :] == 2) & (stand.contrast[stand.base :] > PALE)
    bold[-OVERSHOOT - stand.thickest_line :] = False
    bold[bold.mean(axis=1) > 0.85] = False
    traces = []
    for color in _riser_inks(stand, bold):
        heights = _treads(stand, bold, color)
        slots = find_slots(Profile.plain(heights))
        tops = [int(np.median(heights[round(s.left) : round(s.right)])) for s in slots]
        if _is_staircase(stand, inked, slots, tops):
            marks = (_mark(stand, *pair) for pair in zip(slots, tops, strict=True) if pair[1])
            style = Style(to_rgb(color), hollow=True, patch=True)
            traces.append(Trace("bars", style, tuple(marks), _keys(stand, color, keys)))
    return traces


def _riser_inks(stand: Stand, bold: Mask) -> Iterator[Array]:
    length = np.ones((round(stand.text_height) | 1, 1))
    upright = cv2.erode(bold.view(np.uint8), length, borderValue=(0,)).view(bool)
    upright[:, bold.mean(axis=0) > 0.85] = False
    colors = stand.pixels[stand.base :][upright].astype(np.float32)
    for _ in range(MOST_INKS):
        if len(colors) < 2 * stand.text_height:
            return
        probes = colors[:: 1 + len(colors) // 12]
        alike = max((_cosines(stand, colors, probe) > ONE_INK for probe in probes), key=np.sum)
        strengths = apart(colors[alike], stand.background)
        yield middle(colors[alike][strengths >= np.percentile(strengths, 70)])
        colors = colors[~alike]


def _cosines(stand: Stand, colors: Array, ink: Array) -> Array:
    a, b = colors - stand.background, ink - stand.background
    return np.asarray(a @ b / (np.linalg.norm(a, axis=-1) * np.linalg.norm(b) + 1e-6))


def _treads(stand: Stand, bold: Mask, color: Array) -> Array:
    """For each column, the row past the highest level stroke of one ink."""
    colors = stand.pixels[stand.base :][bold]
    is_strong = apart(colors, stand.background) > 0.35 * apart(color, stand.background)
    own = np.zeros(bold.shape, np.uint8)
    own[bold] = is_strong & (_cosines(stand, colors, color) > ONE_INK)
    level = cv2.morphologyEx(own, cv2.MORPH_OPEN, np.ones((1, stand.thickest_line | 1)))
    heights = (level * np.arange(1, len(level) + 1, dtype=np.int16)[:, None]).max(axis=0)
    # Another outline hides a tread where it crosses it.
    width = np.ones((1, stand.thickest_line | 1))
    closed = cv2.morphologyEx(heights[None], cv2.MORPH_CLOSE, width)
    # A tread juts out past its bin by half of the stroke on each side.
    stroke = int(np.median(level.sum(axis=0)[heights > 0])) if heights.any() else 1
    heights = cv2.erode(closed, np.ones((1, max(stroke - 1, 1) | 1)))[0]
    return np.asarray(
        heights * (heights > stroke / 2 + 1)
    )  # over empty bins the outline runs along the axis


def _is_staircase(stand: Stand, inked: Mask, slots: Sequence[Slot], tops: Sequence[int]) -> bool:
    """Whether risers join the treads to each other, and the outer ones to the axis."""
    if len(set(tops)) < FEWEST_RISERS - 1 or sum(slot.regular for slot in slots) < FEWEST_RISERS:
        return False
    if slots[0].width <= stand.thickest_line:
        return False  # slices of a curve, of its markers or of their caps
    reach = stand.thickest_line // 2 + 1

    def is_joined(side: float, a: int, b: int) -> bool:
        riser = inked[min(a, b) : max(a, b), max(round(side) - reach, 0) : round(side) + reach]
        return bool(riser.size and riser.any(axis=1).mean() > 0.9 and riser.all(axis=0).any())

    joints = [
        is_joined(a.right, low, high)
        for (a, low), (b, high) in itertools.pairwise(zip(slots, tops, strict=True))
        if b.left - a.right < reach and abs(low - high) > stand.thickest_line
    ]
    ends = (slots[0].left, tops[0]), (slots[-1].right, tops[-1])
    # The frame is no riser, though it joins any curve that fills the plot to the axis.
    framed = slots[0].left < 2 * reach and slots[-1].right > stand.columns - 2 * reach
    comes_down = all(
        top < FOOT * max(tops) or (not framed and is_joined(x, 2, top)) for x, top in ends
    )
    return bool(comes_down and len(joints) >= FEWEST_RISERS - 2 and np.mean(joints) >= JOINED)


def _mark(stand: Stand, slot: Slot, top: int) -> Mark:
    """The middle of the stroke that ends at the row `top`."""
    rows = np.arange(max(top - stand.thickest_line, 0), top + 1) + stand.base
    inner = slice(round(slot.middle - slot.width / 4), round(slot.middle + slot.width / 4) + 1)
    strengths = middle(stand.contrast[rows, inner].T) + 1e-6
    start, _ = spans(strengths > strengths[-3:].max() / 4)[-1]
    end = float(np.average(rows[start:] + 0.5, weights=strengths[start:]))
    box = stand.box(slot.left, slot.right, stand.base, end)
    return Mark(box.centre[0], stand.along(end), bar=box)


def _keys(stand: Stand, color: Array, keys: Sequence[Key]) -> tuple[Key, ...]:
    alike = [key for key in keys if _cosines(stand, np.array(key.style.color), color) > ONE_INK]
    return tuple(alike) if len(alike) == 1 else ()
