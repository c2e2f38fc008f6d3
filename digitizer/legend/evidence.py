"""Whether a block of swatches and text is a legend, or data with labels beside it."""

from __future__ import annotations

from collections.abc import Sequence

import cv2
import numpy as np

from digitizer.colors import is_grey
from digitizer.findings import Plot, Scene
from digitizer.geometry import Array, Box, Picture, Rgb
from digitizer.legend.blocks import ALIGNED, Block, Pair

CONTRAST = 30  # of 255, between ink and paper

# In text heights.
FRAME_PADDING = 3.5
CORNER = 3.0  # a legend that a program places keeps this close to the plot's edges
USUAL_PITCH = 3.0
WIDEST_SWATCH = 8.0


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
    unit, pairs = block.unit, block.pairs
    if len(pairs) > 1 and all(look_alike(pairs[0].swatch, p.swatch, scene.pixels) for p in pairs):
        return False  # bullets, ticks, or the markers of one series
    if frame:
        return True
    hosts = [
        plot.box
        for plot in plots
        if any(plot.box.grown(unit).contains(*pair.swatch.centre) for pair in pairs)
    ]
    if hosts and 2 * sum(_runs_on(pair, scene.pixels) for pair in pairs) > len(pairs):
        return False
    if len(pairs) == 1:
        return _is_lone_entry(pairs[0], hosts)
    if not hosts:
        return True
    if all(pair.phrase.is_number for pair in pairs) and _are_values(block, hosts[0]):
        return False
    return all(pair.swatch.width > 1.5 * unit for pair in pairs) or _is_regular(block)


def _is_lone_entry(pair: Pair, hosts: Sequence[Box]) -> bool:
    """A marker with a word beside it is a labelled point, unless it is out of the data's way."""
    unit, text = pair.phrase.height, pair.phrase.text
    if pair.phrase.is_number or not any(letter.isalnum() for letter in text):
        return False
    if not unit / 2 <= pair.swatch.width <= WIDEST_SWATCH * unit:
        return False
    if pair.swatch.width > 1.5 * unit:
        return not hosts or pair.gap > unit / 4  # a leader line comes closer
    if not hosts:
        return pair.text_is_right and is_grey(pair.phrase.color)  # rather than a link's icon
    host, box = hosts[0], pair.box
    margins = (
        min(box.left - host.left, host.right - box.right),
        min(box.top - host.top, host.bottom - box.bottom),
    )
    return pair.text_is_right and all(0 < margin <= CORNER * unit for margin in margins)


def _are_values(block: Block, host: Box) -> bool:
    """Numbers stand by bars of all lengths or by markers that lines join, and seldom in step."""
    unit, swatches = block.unit, [pair.swatch for pair in block.pairs]
    widths = [swatch.width for swatch in swatches]
    return (
        max(widths) - min(widths) > unit
        or any(abs(swatch.left - host.left) < unit / 5 for swatch in swatches)
        or max(block.gutters, default=0) > 2 * USUAL_PITCH * unit
    )


def _is_regular(block: Block) -> bool:
    """Labelled points line up by accident, but seldom at even, close steps."""
    unit = block.unit
    if not block.pitches:
        return block.box.width <= 2.5 * sum(pair.box.width for pair in block.pairs)
    is_even = len(block.pitches) > 1 and float(np.ptp(block.pitches)) <= ALIGNED * unit
    return is_even or min(block.pitches) <= USUAL_PITCH * unit


def look_alike(a: Box, b: Box, pixels: Picture) -> bool:
    """Whether two swatches have the same size and, coarsely, the same pixels."""
    if max(abs(a.width - b.width), abs(a.height - b.height)) > 1 + a.height / 10:
        return False
    crops = [pixels[box.slices()] for box in (a, b)]
    if not all(crop.size for crop in crops):
        return False
    one, other = (cv2.resize(crop, (8, 4), interpolation=cv2.INTER_AREA) for crop in crops)
    return bool(cv2.absdiff(one, other).max() < CONTRAST / 2)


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
