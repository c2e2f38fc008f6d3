"""Finds the figures of a scanned page, from the shapes of its ink."""

from __future__ import annotations

from dataclasses import replace

import cv2
import numpy as np

from digitizer.geometry import Array, Box, Mask, Picture
from digitizer.sources.captions import Caption, PageLine
from digitizer.sources.regions import Region, find_regions
from digitizer.text.engine import Engine

# In heights of the page's usual letter.
LARGEST_LETTER = 4.0
WORD_GAP = 1.8
LABEL_LENGTH = 22.0  # enough of a line to tell whether it starts a caption
CAPITAL = 1.35
MOST_LINES = 400  # more are the dots of a halftone


def scanned_regions(pixels: Picture, page: Box, engine: Engine) -> list[Region] | None:
    """The figures, in points. `None` where the page has no captions or text to divide it by."""
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    ink = cv2.threshold(grey, 0, 1, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)[1]
    _, names, stats, _ = cv2.connectedComponentsWithStats(ink)
    sizes = stats[1:, 2:4]
    letters = sizes[(sizes.min(axis=1) > 2) & (sizes[:, 1] > 4), 1]
    if not letters.size:
        return None
    unit = float(np.median(letters))
    is_large = (sizes[:, 1] > LARGEST_LETTER * unit) | (sizes[:, 0] > 4 * LARGEST_LETTER * unit)
    boxes = _line_boxes(np.r_[0, ~is_large].astype(np.uint8)[names], unit)
    if len(boxes) > MOST_LINES:
        return None
    scale = page.width / pixels.shape[1]
    starts = [box._replace(right=min(box.right, box.left + LABEL_LENGTH * unit)) for box in boxes]
    lines = [
        PageLine(text, box.scaled(scale), CAPITAL * unit * scale)
        for box, text in zip(boxes, _read(pixels, starts, engine), strict=True)
    ]
    graphics = [box.scaled(scale) for box in _boxes(stats[1:][is_large])]
    # The shadows along a scan's edges are no figure.
    inner = page.grown(-2 * unit * scale)
    regions = find_regions(lines, [box for box in graphics if box == box.intersection(inner)], page)
    if regions is None:
        return None
    return [
        replace(region, caption=_read_whole(region.caption, pixels, scale, engine))
        if region.caption
        else region
        for region in regions
    ]


def _line_boxes(letters: Mask, unit: float) -> list[Box]:
    smeared = cv2.morphologyEx(
        letters, cv2.MORPH_CLOSE, np.ones((1, int(WORD_GAP * unit) | 1), np.uint8)
    )
    stats = cv2.connectedComponentsWithStats(smeared)[2][1:]
    return _boxes(stats[stats[:, 3] > 0.7 * unit])


def _boxes(stats: Array) -> list[Box]:
    return [Box(x, y, x + width, y + height) for x, y, width, height, _ in stats.tolist()]


def _read(pixels: Picture, boxes: list[Box], engine: Engine) -> list[str]:
    crops = [pixels[box.grown(box.height / 5).slices()] for box in boxes]
    return [transcript.text for transcript in engine.read(crops)] if crops else []


def _read_whole(caption: Caption, pixels: Picture, scale: float, engine: Engine) -> Caption:
    texts = _read(pixels, [line.box.scaled(1 / scale) for line in caption.lines], engine)
    lines = (replace(line, text=text) for line, text in zip(caption.lines, texts, strict=True))
    return replace(caption, lines=tuple(lines))
