"""Quick looks at the pixels of a swatch, before anyone has read its style."""

from __future__ import annotations

import cv2
import numpy as np

from digitizer.geometry import Box, Picture, Rgb
from digitizer.perception.swatches import CONTRAST, paper_around


def look_alike(a: Box, b: Box, pixels: Picture, slack: float = CONTRAST / 2) -> bool:
    """Whether two swatches have the same size and, coarsely, the same pixels."""
    if max(abs(a.width - b.width), abs(a.height - b.height)) > 1 + a.height / 10:
        return False
    crops = [pixels[box.slices()] for box in (a, b)]
    if not all(crop.size for crop in crops):
        return False
    one, other = (cv2.resize(crop, (8, 4), interpolation=cv2.INTER_AREA) for crop in crops)
    return bool(cv2.absdiff(one, other).max() < slack)


def share_beyond(swatch: Box, leftwards: bool, unit: float, pixels: Picture) -> float:
    """How much of the way to one side has the same ink, as it has where a line ends here."""
    ink = ink_of(swatch, pixels)
    left = swatch.left - 1.5 * unit - 1 if leftwards else swatch.right + 1
    beyond = Box(left, swatch.top - 1.5 * unit, left + 1.5 * unit, swatch.bottom + 1.5 * unit)
    if ink is None or not pixels[beyond.slices()].size:
        return 0.0
    paper = paper_around(pixels, swatch).astype(float)
    shades = pixels[beyond.slices()] - paper
    full = np.subtract(ink, paper)
    strength = shades @ full / (full @ full)
    off_color = np.abs(shades - strength[..., None] * full).max(axis=2)
    is_same = (strength > 0.3) & (off_color < CONTRAST)
    return float(is_same.any(axis=0).mean())


def ink_of(box: Box, pixels: Picture) -> Rgb | None:
    """The colour in a box that is furthest from the paper around it."""
    colors = pixels[box.slices()].reshape(-1, 3)
    contrast = np.abs(colors - paper_around(pixels, box).astype(int)).max(axis=1)
    if contrast.max(initial=0) < CONTRAST:
        return None
    red, green, blue = np.median(colors[contrast >= 0.8 * contrast.max()], axis=0)
    return int(red), int(green), int(blue)


def is_tinted(box: Box, pixels: Picture) -> bool:
    """Whether a box is filled with a colour that is too pale to count as ink."""
    colors = pixels[box.slices()].reshape(-1, 3)
    paper = paper_around(pixels, box.grown(box.width / 4, 0))
    return bool(colors.size and np.abs(np.median(colors, axis=0) - paper).max() > CONTRAST / 4)
