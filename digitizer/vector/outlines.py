"""Finds text that was turned into outlines: whole labels, and single signs within real text."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import cv2
import numpy as np

from digitizer.geometry import Box
from digitizer.sources.drawing import Glyph, overlaps
from digitizer.vector.markers import outline_name
from digitizer.vector.shapes import Shape

LARGEST_LETTER = 0.08  # of the figure's longer side
FEWEST_VERTICES = 7  # of a shape that only a letter would have
# In letter sizes.
LETTER_GAP, WORD_GAP = 0.4, 1.0
SIGN_GAP, DASH_GAP = 0.75, 0.45
NEARBY_OBJECTS = 60  # a sign is painted within this many objects of its label


def outlined_labels(shapes: Sequence[Shape], side: float) -> list[list[Shape]]:
    """Runs of small fills that were painted in turn, side by side, and are not all markers."""
    runs: list[list[Shape]] = [[]]
    for shape in shapes:
        if not _may_be_letter(shape, side):
            runs.append([])
        elif runs[-1] and _continues(runs[-1], shape):
            runs[-1].append(shape)
        else:
            runs.append([shape])
    return [run for run in runs if _is_text(run)]


def cut_at_widest_gaps(run: Sequence[Shape], count: int) -> list[Sequence[Shape]]:
    """A level run as `count` words."""
    gaps = [after.box.left - before.box.right for before, after in pairwise(run)]
    cuts = sorted((np.argsort(gaps)[::-1][: count - 1] + 1).tolist())
    return [run[start:end] for start, end in pairwise([0, *cuts, len(run)])]


def angle_of(run: Sequence[Shape]) -> float:
    """Degrees anticlockwise, from the first of a label's letters to the last."""
    size = max(shape.size for shape in run)
    large = [shape.box.centre for shape in run if shape.size > 0.55 * size]
    dx, dy = large[-1][0] - large[0][0], large[-1][1] - large[0][1]
    length = math.hypot(dx, dy)
    if length < 0.3 * size:
        return 0.0
    # Letters of different heights, and scripts, put the ends up to half a letter out of line.
    slack = 0.55 if len(large) > 2 or _has_script(run) else 0.3
    if abs(dy) < min(slack * size, 0.8 * abs(dx)):
        return 0.0
    if abs(dx) < 0.4 * size:
        return math.copysign(90.0, -dy)
    angle = math.degrees(math.atan2(-dy, dx))
    return 15.0 * round((angle if abs(angle) <= 90 else angle - math.copysign(180, angle)) / 15)


def _has_script(run: Sequence[Shape]) -> bool:
    return run[-1].size < 0.85 * max(shape.size for shape in run)


def _may_be_letter(shape: Shape, side: float) -> bool:
    is_filled = shape.fill and (not shape.stroke or shape.stroke.color == shape.fill.color)
    return bool(is_filled) and shape.size < LARGEST_LETTER * side


def _is_intricate(shape: Shape) -> bool:
    if len(shape.points) < FEWEST_VERTICES or outline_name(shape):
        return False
    return shape.holed or shape.area < 0.8 * _hull_area(shape)


def _hull_area(shape: Shape) -> float:
    return float(cv2.contourArea(cv2.convexHull(shape.points.astype(np.float32))))


def _is_text(run: Sequence[Shape]) -> bool:
    kinds = {(len(shape.points), round(shape.box.width), round(shape.box.height)) for shape in run}
    return (len(kinds) > 1 or len(run) < 5) and any(map(_is_intricate, run))


def _continues(run: Sequence[Shape], shape: Shape) -> bool:
    if shape.fill != run[-1].fill:
        return False
    if overlaps(shape.box, run[-1].box):
        return True
    size = max(other.size for other in [shape, *run[-6:]])
    recent = Box.around(other.box for other in run[-3:])
    shared = recent.intersection(shape.box)
    across, down = max(-shared.width, 0) / size, max(-shared.height, 0) / size
    if len(run) == 1 and shape.order != run[0].order and not _is_intricate(run[0]):
        # A legend's marker, or a tick, comes just before its label.
        is_sign = run[0].size < 1.6 * shape.size and (not outline_name(run[0]) or run[0].size < 0.3 * size)
        return is_sign and math.hypot(across, down) < LETTER_GAP
    whole = Box.around(other.box for other in run)
    is_upright = whole.height > 1.5 * max(size, whole.width) or (
        len(run) > 1 and abs(angle_of(run)) == 90
    )
    if is_upright:
        return across == 0 and down < WORD_GAP
    if down == 0 and across < WORD_GAP:
        return True
    is_level = len(run) > 1 and angle_of(run) == 0
    is_below = shape.box.top > recent.bottom and len(run) > 1
    return math.hypot(across, down) < (LETTER_GAP / 2 if is_level and is_below else LETTER_GAP)


def with_signs(glyphs: Sequence[Glyph], shapes: Sequence[Shape]) -> tuple[list[Glyph], set[Shape]]:
    """The glyphs, with the outlines among them put in their places as glyphs.

    Some programs draw whatever their font's encoding lacks, such as a minus or a Greek letter.
    """
    glyphs, signs = list(glyphs), set[Shape]()
    if not glyphs:
        return glyphs, signs
    orders = np.array([glyph.order for glyph in glyphs])
    largest = 1.5 * max(max(glyph.box.width, glyph.box.height) for glyph in glyphs)
    candidates = [shape for shape in shapes if shape.fill and not shape.stroke and shape.size < largest]
    sign_orders: set[int] = set()
    beside: dict[int, list[Glyph]] = {}
    for shape in candidates:
        first, last = np.searchsorted(orders, (shape.order - NEARBY_OBJECTS, shape.order + NEARBY_OBJECTS))
        near = [
            (gap, index)
            for index in range(first, last)
            if (gap := _gap(shape, glyphs[index], beside.get(index, ()))) < SIGN_GAP
        ]
        if not near:
            continue
        gap, index = min(near)
        if _is_dash(shape, glyphs[index]) and gap < DASH_GAP:
            # A minus belongs to the number after it, and shares its size and baseline.
            index = min([item for item in near if _ahead(shape.box, glyphs[item[1]]) < 0] or near)[1]
        elif not _is_intricate(shape) and shape.order not in sign_orders:
            continue
        beside.setdefault(index, []).append(_as_glyph(shape, glyphs[index]))
        signs.add(shape)
        sign_orders.add(shape.order)
    merged = [
        item
        for index, glyph in enumerate(glyphs)
        for item in sorted([glyph, *beside.get(index, ())], key=lambda g: _ahead(g.box, glyph))
    ]
    return merged, signs


def _direction(glyph: Glyph) -> tuple[float, float]:
    return math.cos(math.radians(glyph.angle)), -math.sin(math.radians(glyph.angle))


def _ahead(box: Box, glyph: Glyph) -> float:
    """How far the middle of a box lies along a glyph's line from that glyph's middle."""
    dx, dy = _direction(glyph)
    return (box.centre[0] - glyph.box.centre[0]) * dx + (box.centre[1] - glyph.box.centre[1]) * dy


def _gap(shape: Shape, glyph: Glyph, signs: Sequence[Glyph]) -> float:
    """From a shape to a glyph on whose line it lies, or to the signs beside that, in font sizes."""
    if shape.paint.on_white != glyph.color or shape.size > 1.3 * glyph.size:
        return math.inf
    dx, dy = _direction(glyph)
    x, y = shape.box.centre[0] - glyph.origin[0], shape.box.centre[1] - glyph.origin[1]
    if not -0.25 < (x * dy - y * dx) / glyph.size < 0.8:
        return math.inf
    shared = Box.around(item.box for item in (glyph, *signs)).intersection(shape.box)
    return math.hypot(min(shared.width, 0), min(shared.height, 0)) / glyph.size


def _is_dash(shape: Shape, glyph: Glyph) -> bool:
    is_thin = 0.7 * _hull_area(shape) < shape.area < 0.2 * shape.size**2
    return is_thin and shape.size > 0.3 * glyph.size


def _as_glyph(shape: Shape, beside: Glyph) -> Glyph:
    dx, dy = _direction(beside)
    length = abs(dx) * shape.box.width + abs(dy) * shape.box.height + 0.15 * beside.size
    x, y = shape.box.centre[0] - beside.origin[0], shape.box.centre[1] - beside.origin[1]
    start = x * dx + y * dy - length / 2
    origin = beside.origin[0] + start * dx, beside.origin[1] + start * dy
    return replace(beside, text="", box=shape.box, origin=origin, advance=length, spaced=False)
