"""The error bar at the end of a bar."""

from __future__ import annotations

import numpy as np

from digitizer.geometry import Array
from digitizer.pixels.bars.columns import Column
from digitizer.pixels.bars.stand import INK, LIKELY, apart

STEM = 22.0  # levels by which a stem stands out from what lies on both sides of it
FADED = 0.45  # a stem has ended where it stands out by less than this share of what it did
BOLD = 110.0  # levels by which few grid lines stand out


def whisker_ends(column: Column, end: float) -> tuple[float | None, float | None]:
    """The rows where the whisker at row `end` stops, nearer the baseline and further from it."""
    stem = _stem_column(column, end)
    if stem is None:
        return None, None
    outer = _reach(column, stem, end, 1)
    return (None if outer is None else _reach(column, stem, end, -1)), outer


def _stem_column(column: Column, end: float) -> int | None:
    """The column near a bar's middle that stands out most just past its end."""
    stand, slot = column.stand, column.slot
    first = round(end + column.outline / 2 + 0.5)
    slack = 1.5 + 0.03 * slot.width
    columns = np.arange(round(slot.middle - slack - 0.5), round(slot.middle + slack + 0.5))
    columns = columns.clip(0, stand.columns - 1)
    past = stand.contrast[first : first + 3, columns]
    if not past.size or past[0].max() < STEM:
        return None
    return int(columns[past.sum(axis=0).argmax()])


def _reach(column: Column, stem: int, end: float, way: int) -> float | None:
    stand, slot = column.stand, column.slot
    first = round(end + column.outline / 2) if way > 0 else round(end - column.outline / 2) - 1
    rows = np.arange(first, stand.rows if way > 0 else -1, way)
    if len(rows) < 2 or not 0 <= first < stand.rows:
        return None
    line = stand.pixels[rows, stem].astype(np.float32)
    gap = max(2, min(stand.thickest_line, int(slot.width / 2 - column.outline - 1)))
    flanks = [
        stand.pixels[rows, np.clip(stem + side, 0, stand.columns - 1)] for side in (-gap, gap)
    ]
    ground = _ground(column, rows, way)
    strength = apart(line, ground)
    ridge = np.minimum(apart(line, flanks[0]), apart(line, flanks[1]))
    usual = float(np.median(strength[:3]))
    if usual < STEM:
        return None
    shows = strength > max(FADED * usual, INK)
    if way < 0:  # the bar's own hatch is not the stem's colour, or not for long
        shows &= apart(line, np.median(line[:3], axis=0)) < np.maximum(strength, STEM) * 1.2
    length = _run(shows)
    worded = stand.worded[rows[:length], stem]
    if worded.any() and stand.whisker[rows[:length], stem][worded].mean() < 100:
        length = int(worded.argmax())
    beside = np.minimum(apart(flanks[0], ground), apart(flanks[1], ground))
    capped = (beside > FADED * np.maximum(strength, usual)) & (ridge < 0.6 * strength)
    if length == 0 or length >= len(rows) - 1:
        return None
    # A grid line behind the bar is a stem too, but it is paler, and the network knows it.
    is_plain = (ridge[:length] > STEM).any() and (usual > BOLD or way < 0)
    if not is_plain and stand.whisker[rows[:length], stem].max() < LIKELY:
        return None
    tip = length - 1
    if capped[max(tip - 1, 0) : length].any():
        near = slice(max(tip - stand.thickest_line + 1, 0), length + 1)
        weights = np.where(beside[near] > 0.2 * beside[near].max(), beside[near], 0)
        offset = float(np.average(np.arange(len(rows))[near] + 0.5, weights=weights))
    else:
        offset = tip + float((strength[tip : tip + 2] / usual).clip(0, 1).sum())
    return float(first + offset if way > 0 else first + 1 - offset)


def _ground(column: Column, rows: Array, way: int) -> Array:
    """What lies behind the stem in each row."""
    ground = np.tile(column.stand.background, (len(rows), 1))
    for segment in column.segments:
        ground[(rows >= segment.start) & (rows + 0.5 < segment.end)] = segment.look.ground
    return ground


def _run(shows: Array) -> int:
    """The length of the first run of true values."""
    missing = np.flatnonzero(~shows)
    return int(missing[0]) if missing.size else len(shows)
