"""How far the bars reach from the baseline, column by column.

A filled bar is a run of ink from the baseline. Of a hollow or hatched one only the two sides are,
and it reaches to the highest line that roofs the space between them.
"""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from digitizer.geometry import Array, Mask
from digitizer.pixels.bars.stand import INK, LIKELY, OVERSHOOT, Stand, apart

CORNER = 2  # pixels by which a side may end past its roof, through blur


@dataclass(frozen=True, eq=False)
class Skyline:
    """In rows past the baseline, for each column."""

    heights: Array
    roofs: Array  # of the hollow bars alone
    floor: int  # the rows that the axis line takes up


def skyline_of(stand: Stand) -> Skyline:
    if stand.rows - stand.base <= OVERSHOOT + 2:
        nothing = np.zeros(stand.columns, np.int16)
        return Skyline(nothing, nothing, 0)
    inked = stand.contrast[stand.base :] > INK
    unknown = (stand.worded | stand.hidden)[stand.base :]
    # A pixel votes for or against there being a bar. The bar ends where the votes peak.
    votes = 2 * inked.view(np.int8) - 1
    votes[unknown | (stand.veiled[stand.base :] & ~inked)] = 0
    totals = np.cumsum(np.ascontiguousarray(votes.T), axis=1, dtype=np.int16)
    runs = np.where(totals.max(axis=1) > 0, totals.argmax(axis=1) + 1, 0).astype(np.int16)
    runs = _without_grid(runs, len(inked) - OVERSHOOT, stand.thickest_line)
    low = runs[runs <= stand.thickest_line]
    floor = int(np.percentile(low, 25)) if low.size else 0
    runs[runs <= floor] = 0
    roofs = _roofs(stand, runs, inked & ~stand.hidden[stand.base :], floor)
    return Skyline(opened(np.maximum(runs, roofs), 3), roofs, floor)


def opened(heights: Array, width: int) -> Array:
    """Without the peaks that are narrower than `width`."""
    kernel = np.ones((1, width | 1))
    return cv2.morphologyEx(heights[None], cv2.MORPH_OPEN, kernel, borderValue=(0,))[0]


def spans(mask: Mask) -> list[tuple[int, int]]:
    """Where each run of true values starts and ends."""
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def _without_grid(runs: Array, far: int, thickness: int) -> Array:
    """Thin lines that cross the whole plot are its grid or its frame."""
    crossing = runs >= far - thickness - 0.03 * far  # a dashed line may stop a dash short
    return np.where(crossing, opened(runs, thickness + 1), runs)


def _roofs(stand: Stand, runs: Array, inked: Mask, floor: int) -> Array:
    """For each column, the highest unbroken line over it from one wall of ink to another."""
    roofs = np.zeros_like(runs)
    ruled = _ruled_rows(stand, runs, inked)
    for row, left, right in _bridges(runs, inked, floor):  # from the lowest up
        if _is_roof(stand, runs, row, left, right, ruled[row]):
            roofs[left:right] = row + 1
    return roofs


def _bridges(runs: Array, inked: Mask, floor: int) -> list[tuple[int, int, int]]:
    """The row and columns of each line of ink that spans a valley between two walls."""
    rows = int(runs.max())
    valleys = np.zeros((rows, len(runs) + 2), np.int8)
    valleys[:, 1:-1] = (runs <= np.arange(rows)[:, None]) * (2 - inked[:rows].view(np.int8))
    valleys[:, [0, -1]] = 2  # 0 is a wall, 1 is ink over a valley, 2 is open sky
    flat = valleys.ravel()
    starts = np.flatnonzero(flat[1:] != flat[:-1]) + 1
    kinds = flat[starts]
    found = np.flatnonzero((kinds[:-2] == 0) & (kinds[1:-1] == 1) & (kinds[2:] == 0))
    row, left = np.divmod(starts[found + 1], valleys.shape[1])
    width = starts[found + 2] - starts[found + 1]
    # Only the far side of a line counts, and a blur or a hatch can bridge a crack.
    above = inked[np.minimum(row + 1, len(inked) - 1), left - 1 + width // 2]
    ends = np.minimum(runs[left - 2], runs[left - 1 + width]) == row + 1
    kept = (row > floor) & (width >= 2) & (~above | ends | (width > 6))
    return np.column_stack([row, left - 1, left - 1 + width])[kept].tolist()  # type: ignore[no-any-return]


def _ruled_rows(stand: Stand, runs: Array, inked: Mask) -> Array:
    """For each row, the contrast of the line that runs on outside all bars, or 0."""
    level = np.minimum(np.maximum.accumulate(runs), np.maximum.accumulate(runs[::-1])[::-1])
    rows = int(runs.max())
    outside = level[::2] <= np.arange(rows)[:, None] - CORNER
    outside[:, level[::2] == 0] = True
    marked = outside & inked[:rows, ::2]
    counts = marked.sum(axis=1)
    strength = (stand.contrast[stand.base :][:rows, ::2] * marked).sum(axis=1) / (counts + 1e-6)
    return np.where(counts > 0.45 * outside.sum(axis=1), strength, 0)


def _is_roof(stand: Stand, runs: Array, row: int, left: int, right: int, ruled: float) -> bool:
    """Whether a line across a valley is the end of a bar, and not one that crosses a gap."""
    at, reach = stand.base + row, stand.thickest_line
    if stand.worded[at, left:right].all():
        return False
    walls = runs[max(left - 3, 0) : left].max(), runs[right : right + 3].max()
    corners = sum(int(wall <= row + reach) for wall in walls)
    # A thin line is shared between two rows, so its strength is their sum.
    band = stand.contrast[max(at - 1, 0) : at + 2, left:right]
    strength = float(np.median(band.max(axis=0)))
    seen = stand.bar[stand.base : at, left:right]
    belief = float(seen[-4 * reach :].mean()) if seen.size else 0.0
    if ruled and np.median(stand.contrast[at, left:right]) < 1.3 * ruled + INK:
        return corners == 2 and belief > LIKELY
    sides = [
        _side(stand, at, slice(max(left - 3, 0), left)),
        _side(stand, at, slice(right, right + 3)),
    ]
    roof = np.median(stand.pixels[at - 1 + int(band.mean(axis=1).argmax()), left:right], axis=0)
    matches = sum(_same_ink(roof, side, stand.background) for side in sides)
    return strength > INK and (matches == 2 or (matches and corners) or belief > 2 * LIKELY)


def _side(stand: Stand, row: int, columns: slice) -> Array:
    """The strongest colour in a wall, a little under its roof."""
    rows = slice(max(row - 12, stand.base), row + 1)
    colors = np.median(stand.pixels[rows, columns], axis=0)
    return colors[apart(colors, stand.background).argmax()]


def _same_ink(a: Array, b: Array, background: Array) -> bool:
    """Whether two colours may be one ink, spread more or less thinly over the background."""
    a, b = a - background, b - background
    weak, strong = sorted((float(np.linalg.norm(a)), float(np.linalg.norm(b))))
    return weak > 0.4 * strong and float(a @ b) > 0.97 * weak * strong
