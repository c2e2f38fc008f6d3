"""Whether a block of swatches and text is a legend, or data with labels beside it."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from digitizer.colors import distance
from digitizer.findings import Plot, Scene
from digitizer.geometry import Array, Box, Picture, Rgb
from digitizer.legend.blocks import ALIGNED, Block, Pair

CONTRAST = 30  # of 255, between ink and paper
SAME_INK = 8.0  # Lab units

# In text heights.
FRAME_PADDING = 3.5
CORNER = 3.0  # a legend that a program places keeps this close to the plot's edges
USUAL_PITCH = 3.0


def frame_of(block: Block, scene: Scene, plots: Sequence[Plot]) -> Box | None:
    """The box drawn around a block, which leaves room for a title."""
    box, padding = block.box, FRAME_PADDING * block.unit
    edges = [
        rule
        for rule in scene.rules
        if rule.level
        and rule.start <= box.left + block.unit / 2
        and rule.end >= box.right - block.unit / 2
        and not any(_spans(rule.start, rule.end, plot.box, block.unit) for plot in plots)
    ]
    frames = [
        Box(top.start, top.at, top.end, bottom.at)
        for top in edges
        if box.top - 2 * padding <= top.at <= box.top + 1
        for bottom in edges
        if box.bottom - 1 <= bottom.at <= box.bottom + padding
        and max(abs(top.start - bottom.start), abs(top.end - bottom.end)) <= block.unit
    ]
    snug = [frame for frame in frames if frame.width <= 2 * box.width + 2 * padding]
    return min(snug, key=lambda frame: frame.area, default=None)


def _spans(start: float, end: float, plot: Box, unit: float) -> bool:
    return abs(start - plot.left) < unit and abs(end - plot.right) < unit


def is_legend(block: Block, frame: Box | None, scene: Scene, plots: Sequence[Plot]) -> bool:
    if frame:
        return True
    unit, count = block.unit, len(block.pairs)
    hosts = [
        plot.box
        for plot in plots
        if any(plot.box.grown(unit).contains(*pair.swatch.centre) for pair in block.pairs)
    ]
    if hosts and 2 * sum(_runs_on(pair, scene.pixels) for pair in block.pairs) > count:
        return False
    if count == 1:
        return _is_lone_entry(block.pairs[0], hosts)
    if not hosts or all(pair.swatch.width > 1.5 * unit for pair in block.pairs):
        return True
    return _is_regular(block) and not _are_all_alike(block, scene.pixels)


def _is_lone_entry(pair: Pair, hosts: Sequence[Box]) -> bool:
    """A marker with a word beside it is a labelled point, unless it is out of the data's way."""
    unit = pair.phrase.height
    if not any(letter.isalnum() for letter in pair.phrase.text) or pair.swatch.width < unit / 2:
        return False
    if not hosts:
        return True
    if pair.swatch.width > 1.5 * unit:
        return pair.gap > unit / 4  # a leader line comes closer
    host, box = hosts[0], pair.box
    margins = (
        min(box.left - host.left, host.right - box.right),
        min(box.top - host.top, host.bottom - box.bottom),
    )
    return (
        pair.text_is_right
        and any(letter.isalpha() for letter in pair.phrase.text)
        and all(0 < margin <= CORNER * unit for margin in margins)
    )


def _is_regular(block: Block) -> bool:
    """Labelled points line up by accident, but seldom at even, close steps."""
    unit = block.unit
    if not block.pitches:
        return block.box.width <= 2.5 * sum(pair.box.width for pair in block.pairs)
    is_even = len(block.pitches) > 1 and float(np.ptp(block.pitches)) <= ALIGNED * unit
    return is_even or min(block.pitches) <= USUAL_PITCH * unit


def _are_all_alike(block: Block, pixels: Picture) -> bool:
    """Numbers beside markers of one colour and size are the values of one series."""
    if any(letter.isalpha() for pair in block.pairs for letter in pair.phrase.text):
        return False
    inks = [ink_of(pair.swatch, pixels) for pair in block.pairs]
    return not block.pitches and all(
        ink and distance(ink, inks[0] or ink) < SAME_INK for ink in inks
    )


def _runs_on(pair: Pair, pixels: Picture) -> bool:
    """Whether the swatch's ink goes on away from the text, as a line does from its last point."""
    ink, swatch, unit = ink_of(pair.swatch, pixels), pair.swatch, pair.phrase.height
    if ink is None:
        return False
    left = swatch.left - 1.5 * unit - 1 if pair.text_is_right else swatch.right + 1
    beyond = Box(left, swatch.top - 1.5 * unit, left + 1.5 * unit, swatch.bottom + 1.5 * unit)
    paper = _paper(swatch, pixels)
    shades = pixels[beyond.slices()] - paper
    full = np.subtract(ink, paper)
    strength = shades @ full / (full @ full)
    off_color = np.abs(shades - strength[..., None] * full).max(axis=2, initial=0)
    is_same = (strength > 0.4) & (off_color < CONTRAST)
    return bool(is_same.size and is_same.any(axis=0).mean() > 0.7)


def ink_of(box: Box, pixels: Picture) -> Rgb | None:
    """The colour in a box that is furthest from the paper around it."""
    colors = pixels[box.slices()].reshape(-1, 3)
    contrast = np.abs(colors - _paper(box, pixels)).max(axis=1)
    if contrast.max(initial=0) < CONTRAST:
        return None
    red, green, blue = np.median(colors[contrast >= 0.8 * contrast.max()], axis=0)
    return int(red), int(green), int(blue)


def _paper(box: Box, pixels: Picture) -> Array:
    patch = pixels[box.grown(2).slices()]
    if not patch.size:
        return np.full(3, 255.0)
    paper: Array = np.median(
        np.concatenate([patch[0], patch[-1], patch[:, 0], patch[:, -1]]), axis=0
    )
    return paper
