"""Finds the ends of hollow and hatched bars: lines that roof the space between two upright sides.

A grid line, a reference line or a curve that crosses the gap between two bars does so too. A true
roof is in the ink of its sides, and stops at them.
"""

from __future__ import annotations

import cv2
import numpy as np

from digitizer.geometry import Array, Mask
from digitizer.pixels.bars.stand import BOLD, INK, LIKELY, PALE, SURE, Stand, apart, middle

COVERAGE = 0.45  # the share of a dashed outline that is ink, at the least
DASH = 0.8  # text heights: the widest gap in a dashed outline
WALL = 3  # columns of a side in which to look for its outline


def mended(inked: Mask, walls: Array, text_height: float) -> Mask:
    """The ink with the gaps in level lines closed, as between dashes or round a whisker."""
    inked = inked[: walls.max() + 2]
    ink = inked.view(np.uint8)
    lines = cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones((1, 3)))
    lines |= np.arange(len(ink))[:, None] < walls
    gap = np.ones((1, round(DASH * text_height) | 1))
    return inked | cv2.morphologyEx(lines, cv2.MORPH_CLOSE, gap).view(bool)


def ruled_rows(stand: Stand, walls: Array, inked: Mask) -> Array:
    """For each row, the contrast of the line that runs on outside all bars, or 0."""
    inner = walls.copy()
    inner[: stand.thickest_line] = inner[-stand.thickest_line :] = 0  # the frame
    level = np.minimum(np.maximum.accumulate(inner), np.maximum.accumulate(inner[::-1])[::-1])[::2]
    rows = min(int(walls.max()) + 3, len(inked))
    outside = (level <= np.arange(rows)[:, None] - 2) | (level == 0)
    marked = outside & inked[:rows, ::2]
    counts = marked.sum(axis=1)
    strength = (stand.contrast[stand.base :][:rows, ::2] * marked).sum(axis=1) / (counts + 1e-6)
    # A tick may fill a narrow margin, but it does not cross the gaps between the bars.
    is_open = walls[::2] <= np.arange(rows)[:, None]
    crosses = (is_open & inked[:rows, ::2]).sum(axis=1) > 0.25 * is_open.sum(axis=1)
    return np.where(crosses & (counts > COVERAGE * outside.sum(axis=1)), strength, 0)


def find_roofs(stand: Stand, walls: Array, beams: Mask, ruled: Array, floor: int) -> Array:
    """For each column, the row past its highest roof. `walls` are the heights of upright ink."""
    roofs = np.zeros_like(walls)
    for row, left, right in _bridges(stand, walls, beams)[::-1].tolist():
        if row > floor and not roofs[left:right].all():
            line = ruled[max(row - 2, 0) : row + 3].max()
            if _is_roof(stand, walls, row, left, right, line):
                roofs[left:right] = roofs[left:right].clip(row + 1)
    return roofs


def _bridges(stand: Stand, walls: Array, beams: Mask) -> Array:
    """The row and the columns of each line that spans a valley between walls, the lowest first."""
    rows = int(walls.max())
    valleys = np.full((rows, len(walls) + 2), 2, np.int8)  # 0 is a wall, 1 a beam, 2 open sky
    valleys[:, 1:-1] = (walls <= np.arange(rows)[:, None]) * (2 - beams[:rows].view(np.int8))
    flat = valleys.ravel()
    starts = np.flatnonzero(flat[1:] != flat[:-1]) + 1
    kinds = flat[starts]
    found = np.flatnonzero((kinds[:-2] == 0) & (kinds[1:-1] == 1) & (kinds[2:] == 0))
    row, left = np.divmod(starts[found + 1] - 1, valleys.shape[1])
    width = starts[found + 2] - starts[found + 1]
    probes = (left[:, None] + width[:, None] * np.linspace(0.02, 0.98, 16)).astype(int)
    inked = stand.contrast[stand.base + row[:, None], probes] > INK
    is_label = stand.worded[stand.base + row[:, None], probes].all(axis=1)
    kept = (width >= 2) & (inked.mean(axis=1) >= COVERAGE) & ~is_label
    # A crack between two bars is blurred shut all the way up, so only its top may be a roof.
    kept &= (width > 6) | (np.minimum(walls[left - 1], walls[left + width]) <= row + 2)
    return np.column_stack([row, left, left + width])[kept]


def _is_roof(stand: Stand, walls: Array, row: int, left: int, right: int, ruled: float) -> bool:
    at, reach = stand.base + row, stand.thickest_line
    flanks = slice(max(left - WALL, 0), left), slice(right, right + WALL)
    corners = sum(int(walls[flank].max() <= row + DASH * stand.text_height) for flank in flanks)
    inked = stand.contrast[at, left:right] > INK
    if not (inked[:2].any() and inked[-2:].any()) and np.count_nonzero(np.diff(inked)) < 3:
        return False  # a whisker's cap; only a dashed roof may stop short of its walls
    if _is_over_a_fill(stand, walls[left:right], left) and not (corners == 2 and inked.all()):
        return False  # of a hollow segment on a filled one, both corners show
    roof = _boldest(stand, np.s_[max(at - 1, 0) : at + 2, left:right], along=1)
    under = slice(max(at - 12, stand.base), at + 1)
    sides = [_boldest(stand, (under, flank), along=0) for flank in flanks]
    if max(apart(side, stand.background) for side in sides) < PALE:
        return False  # grid lines
    matches = sum(_same_ink(roof, side, stand.background) for side in sides)
    deeper = (max(left - reach - 1, 0), min(right + reach, stand.columns - 1))
    for side, column in zip(sides, deeper, strict=True):
        is_solid = apart(middle(stand.pixels[under, column]), side) < 2 * INK
        if (
            is_solid
            and walls[column] > row - reach
            and not (
                _same_ink(roof, side, stand.background)
                and apart(side, stand.background) > 1.5 * BOLD
            )
        ):
            return False  # the side of a bar that has no outline
    belief = float(stand.bar[max(at - 4 * reach, stand.base) : at, left:right].mean())
    if stand.veiled[at, left:right].any():  # the legend's own frame is a box too
        return corners == matches == 2 and stand.veiled[stand.base : at, left].mean() < 0.5
    is_ruled = ruled and stand.contrast[at, left:right].mean() < 1.3 * ruled + INK
    if is_ruled and apart(roof, stand.background) < 2 * ruled + INK:
        return corners > 0 and matches == 2 and belief > LIKELY
    if corners:
        return matches > 0 or _is_level(stand, at, left, right)
    beyond = stand.pixels[at, np.clip([left - reach - 1, right + reach], 0, stand.columns - 1)]
    stops = apart(beyond, roof).min() > 2 * INK and apart(roof, stand.background) > BOLD
    return (matches + (belief > SURE) >= 2 or stops) and _is_level(stand, at, left, right)


def _is_over_a_fill(stand: Stand, heights: Array, left: int) -> bool:
    """Whether a filled bar stands in a valley."""
    usual = np.sort(heights)[len(heights) * 2 // 3]
    columns = left + np.flatnonzero(np.abs(heights - usual) <= 2)
    if usual < 2 * stand.thickest_line or len(columns) < len(heights) / 2:
        return False
    rows = stand.base + (np.linspace(0.2, 0.9, 8)[:, None] * heights[columns - left]).astype(int)
    return bool(np.mean(stand.votes[rows, columns] < 0) < 0.2)


def _boldest(stand: Stand, part: tuple[slice, slice], along: int) -> Array:
    """The colour of the line in a band of pixels that runs `along` one axis."""
    contrast, pixels = stand.contrast[part], stand.pixels[part]
    if not along:
        contrast, pixels = contrast.T, pixels.swapaxes(0, 1)
    line = int(contrast.sum(axis=1).argmax())
    return pixels[line, np.argsort(contrast[line])[contrast.shape[1] * 3 // 4]].astype(np.float32)


def _is_level(stand: Stand, row: int, left: int, right: int) -> bool:
    """Whether a line lies in the same rows in both of its halves."""
    band = stand.contrast[max(row - 3, 0) : row + 4, left:right]
    half = band.shape[1] // 2
    halves = band[:, :half].mean(axis=1), band[:, -half:].mean(axis=1)
    first, second = (np.flatnonzero(each >= 0.6 * each.max())[-1] for each in halves)
    return bool(first == second)


def _same_ink(a: Array, b: Array, background: Array) -> bool:
    """Whether two colours may be one ink, spread more or less thinly over the background."""
    a, b = a - background, b - background
    weak, strong = sorted((float(np.linalg.norm(a)), float(np.linalg.norm(b))))
    return weak > 0.4 * strong and float(a @ b) > 0.97 * weak * strong
