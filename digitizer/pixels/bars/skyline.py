"""How far the bars reach from the baseline, column by column.

A filled bar is a run of ink from the baseline. Of a hollow or hatched one only the two sides are,
and it reaches to the highest line that roofs the space between them.
"""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from digitizer.geometry import Array, Mask
from digitizer.pixels.bars.stand import BOLD, INK, LIKELY, OVERSHOOT, SURE, Stand, apart

GAP = 1.5  # text heights of background, which no line or label over a bar amounts to
CORNER = 2  # pixels by which a side may end past its roof, through blur


@dataclass(frozen=True, eq=False)
class Skyline:
    """In rows past the baseline, for each column."""

    heights: Array
    roofs: Array  # of the hollow bars alone
    ruled: Array  # for each row: the contrast of a grid or reference line on it, or 0
    floor: int  # the rows that the axis line takes up


def skyline_of(stand: Stand) -> Skyline:
    if stand.rows - stand.base <= OVERSHOOT + 2:
        nothing = np.zeros(stand.columns, np.int16)
        return Skyline(nothing, nothing, nothing, 0)
    inked = stand.contrast[stand.base :] > INK
    runs = _without_grid(stand, _runs(stand, stand.votes[stand.base :]))
    low = runs[runs <= stand.thickest_line]
    floor = int(np.percentile(low, 25)) if low.size else 0
    # JPEG rings along an axis line, but more faintly than the shortest bar shows.
    faint = stand.contrast[stand.base + floor : stand.base + floor + 3].max(axis=0) < 2.5 * INK
    runs[runs <= floor + 4 * faint] = 0
    inked &= ~stand.hidden[stand.base :]
    ruled = _ruled_rows(stand, runs, inked)
    roofs = _roofs(stand, runs, inked, ruled, floor)
    return Skyline(opened(np.maximum(runs, roofs), 3), roofs, ruled, floor)


def opened(heights: Array, width: int) -> Array:
    """Without the peaks that are narrower than `width`."""
    kernel = np.ones((1, width | 1))
    return cv2.morphologyEx(heights[None], cv2.MORPH_OPEN, kernel, borderValue=(0,))[0]


def spans(mask: Mask) -> list[tuple[int, int]]:
    """Where each run of true values starts and ends."""
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def _runs(stand: Stand, votes: Array) -> Array:
    """In each column, where the sum of the votes peaks before it meets a wide gap."""
    totals = np.cumsum(votes, axis=0, dtype=np.int16)
    peaks = np.maximum.accumulate(np.maximum(totals, 0), axis=0)
    # A bar starts at the baseline, so there the gap must be narrower still.
    allowed = np.minimum(peaks + 2 * stand.thickest_line, round(2 * GAP * stand.text_height))
    is_open = np.logical_and.accumulate(peaks - totals < allowed, axis=0)
    best = (peaks * is_open).max(axis=0)
    return np.where(best > 0, (peaks < best).sum(axis=0) + 1, 0).astype(np.int16)


def _without_grid(stand: Stand, runs: Array) -> Array:
    """Thin lines that cross the whole plot are its grid or its frame."""
    far = stand.rows - OVERSHOOT - stand.thickest_line
    dash = round(stand.text_height)  # a dashed line may stop this far short
    level = opened(runs, stand.thickest_line + 1)
    lines = np.flatnonzero((runs >= far - dash - stand.base) & (runs > level))
    if lines.size and far > dash:
        # The side of a hollow bar may lie on such a line, and then is bolder than the rest of it.
        own = stand.contrast[far - dash : far, lines].max(axis=0).astype(int)
        bolder = stand.contrast[stand.base :, lines] > own + 2 * INK
        runs[lines] = np.maximum(level[lines], _runs(stand, np.where(bolder, 2, -2)))
    return runs


def _roofs(stand: Stand, runs: Array, inked: Mask, ruled: Array, floor: int) -> Array:
    """For each column, the highest unbroken line over it from one wall of ink to another."""
    roofs = np.zeros_like(runs)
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
    seen = stand.bar[stand.base : at, left:right]
    belief = float(seen[-4 * reach :].mean()) if seen.size else 0.0
    sides = [
        _side(stand, at, slice(max(left - 3, 0), left)),
        _side(stand, at, slice(right, right + 3)),
    ]
    roof = np.median(stand.pixels[at - 1 + int(band.mean(axis=1).argmax()), left:right], axis=0)
    matches = sum(_same_ink(roof, side, stand.background) for side in sides)
    if stand.veiled[at, left:right].any():
        return corners == 2 and matches == 2 and stand.veiled[stand.base : at, left].mean() < 0.5
    if ruled and np.median(stand.contrast[at, left:right]) < 1.3 * ruled + INK:
        return corners > 0 and matches == 2 and belief > LIKELY
    if matches and corners:
        return True
    beyond = stand.pixels[at, np.clip([left - reach - 1, right + reach], 0, stand.columns - 1)]
    stops = apart(beyond, roof).min() > 2 * INK and apart(roof, stand.background) > BOLD
    return (matches + (belief > SURE) >= 2 or stops) and _is_level(
        stand.contrast[max(at - 3, 0) : at + 3, left:right]
    )


def _is_level(band: Array) -> bool:
    """Whether a line lies in the same rows at both of its ends."""
    inset = band.shape[1] // 6
    return bool(np.abs(band[:, inset].astype(int) - band[:, -inset - 1]).max() < 0.25 * band.max())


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
