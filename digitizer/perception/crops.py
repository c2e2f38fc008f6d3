"""Cuts a label out of the picture: upright, tight around its ink, and free of its neighbours."""

from __future__ import annotations

import math
from dataclasses import dataclass

import cv2
import numpy as np

from digitizer.geometry import Array, Box, Mask, Picture, Rgb
from digitizer.perception.labels import Label

SURROUNDINGS = 0.6  # looked at on each side of the network's box, in digit heights
MARGIN = 0.2  # around the ink of a crop, in ink heights, as the engines expect
INK_LEVEL = 0.35  # of the label's full contrast
LEAST_CONTRAST = 20


@dataclass(frozen=True, eq=False)
class Crop:
    pixels: Picture
    box: Box  # upright, in the picture
    color: Rgb
    inked: Array  # where along the label its columns of ink lie


def cut_out(pixels: Picture, label: Label) -> Crop | None:
    """`None` if there is no ink where the network saw the label."""
    axes, extent = label.axes(), label.extent()
    around = extent.grown(SURROUNDINGS * label.height + 2)
    left, top = math.floor(around.left), math.floor(around.top)
    window = _window(
        pixels, axes, Box(left, top, math.ceil(around.right), math.ceil(around.bottom))
    )
    expected = extent.moved(-left, -top)
    paper = _paper(window, expected)
    difference = cv2.absdiff(window, np.full_like(window, paper))
    contrast = np.maximum(np.maximum(difference[..., 0], difference[..., 1]), difference[..., 2])
    inside = contrast[expected.slices()].ravel()
    full = int(np.partition(inside, -1 - len(inside) // 30)[-1 - len(inside) // 30])
    if full < LEAST_CONTRAST:
        return None
    is_ink = contrast > INK_LEVEL * full
    ink = _ink_box(is_ink, expected)
    if ink is None:
        return None
    strong = window[ink.slices()][contrast[ink.slices()] >= 0.9 * contrast[ink.slices()].max()]
    red, green, blue = (round(level) for level in strong.mean(axis=0).tolist())
    # Beyond the faint fringe of the ink lie only ticks and neighbours, so the margin is blank.
    margin = max(round(MARGIN * ink.height) - 1, 0)
    kept = window[ink.grown(1).slices()]
    crop = cv2.copyMakeBorder(
        kept, margin, margin, margin, margin, cv2.BORDER_CONSTANT, value=paper.tolist()
    )
    inked = np.flatnonzero(is_ink[ink.slices()].any(axis=0)) + ink.left + left + 0.5
    return Crop(crop, _upright(ink.moved(left, top), axes), (red, green, blue), inked)


def _window(pixels: Picture, axes: Array, box: Box) -> Picture:
    """The part of the picture that `box` covers along the given axes."""
    origin = axes.T @ (box.left + 0.5, box.top + 0.5) - 0.5
    method = cv2.INTER_CUBIC if axes[0, 0] * axes[0, 1] else cv2.INTER_NEAREST
    return cv2.warpAffine(
        pixels,
        np.column_stack([axes.T, origin]),
        (int(box.width), int(box.height)),
        flags=method | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    )


def _paper(window: Picture, expected: Box) -> Array:
    """The usual colour along the rim of the label's box, which even bold letters leave free."""
    part = window[expected.grown(1).slices()]
    rim = np.concatenate([part[0], part[-1], part[:, 0], part[:, -1]])
    return np.asarray(np.sort(rim, axis=0)[len(rim) // 2])


def _ink_box(ink: Mask, expected: Box) -> Box | None:
    """Around the glyphs that lie mostly in the box. One that a line runs through is cut to it."""
    count, parts, stats, _ = cv2.connectedComponentsWithStats(ink.view(np.uint8))
    rows, columns = Box(*(round(edge) for edge in expected)).slices()
    inner = parts[rows, columns]
    share = np.bincount(inner.ravel(), minlength=count) / np.maximum(stats[:, 4], 1)
    starts, ends = stats[:, :2], stats[:, :2] + stats[:, 2:4]
    runs_off = (starts == 0).any(axis=1) | (ends == ink.shape[::-1]).any(axis=1)
    whole, joined = ~runs_off & (share >= 0.4), runs_off & (share >= 0.15)
    whole[0] = joined[0] = False
    boxes = []
    if whole.any():
        boxes.append(Box(*starts[whole].min(axis=0).tolist(), *ends[whole].max(axis=0).tolist()))
    if joined.any() or not boxes:
        cut = joined[inner] if boxes else inner > 0
        x, y, width, height = cv2.boundingRect(cut.view(np.uint8))
        if width:
            boxes.append(Box(x, y, x + width, y + height).moved(columns.start, rows.start))
    return Box.around(boxes) if boxes else None


def _upright(box: Box, axes: Array) -> Box:
    corners = np.array([(x, y) for x in box[::2] for y in box[1::2]]) @ axes
    return Box(*corners.min(axis=0).tolist(), *corners.max(axis=0).tolist())
