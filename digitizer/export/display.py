"""A panel's values as people read them: the table of the terminal, the report and notebooks."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import TypeVar

from digitizer.export.table import axis_heading, told_apart
from digitizer.export.values import value_text
from digitizer.export.wide import Side, WideTable, other_side, wide_table
from digitizer.model import Panel, Point, Value

T = TypeVar("T")

INFERRED_MARK = "†"
INFERRED_NOTE = f"{INFERRED_MARK} hidden in the picture, and placed from the lines that run into it"
# With more columns than this a row no longer fits a page; with emptier ones it is hard to follow.
_MOST_SERIES = 8
_LEAST_FILLED = 0.55
_LEAST_ROWS_FOR_A_SERIES = 6


@dataclass(frozen=True)
class ShownTable:
    header: list[str]
    numeric: list[bool]
    rows: list[list[str]]
    left_out: int  # points
    has_inferred: bool


def shown_table(panel: Panel, most_rows: int) -> ShownTable:
    """Wide where the series share their x values, else a row for each point. Long ones thinned."""
    wide = wide_table(panel)
    total = sum(len(series.points) for series in panel.series)
    value_side = other_side(wide.side)
    numeric = [not any(isinstance(key, str) for key in wide.keys)]
    if _reads_well_wide(wide, total, len(panel.series)):
        kept = spread(list(zip(wide.keys, wide.rows, strict=True)), most_rows)
        points = [point for _, row in kept for point in row if point]
        header = [wide.heading, *told_apart([series.name for series in panel.series])]
        numeric += [True] * len(panel.series)
        rows = [[shown(key), *(_cell(point, value_side) for point in row)] for key, row in kept]
    else:
        each = max(most_rows // len(panel.series), _LEAST_ROWS_FOR_A_SERIES)
        each = total if total <= most_rows else each
        pairs = [(one.name, point) for one in panel.series for point in spread(one.points, each)]
        points = [point for _, point in pairs]
        header = ["Series", wide.heading, _value_heading(panel, value_side)]
        numeric = [False, *numeric, True]
        rows = [
            [name, _with_ends(point, wide.side), _cell(point, value_side)] for name, point in pairs
        ]
    inferred = any(point.origin == "inferred" for point in points)
    return ShownTable(header, numeric, rows, total - len(points), inferred)


def shown(value: Value | None) -> str:
    """As in the table, but cut short where another program stored all of a float's digits."""
    if isinstance(value, float) and value != float(f"{value:.13g}"):
        value = round(value) if 1e6 < abs(value) < 1e15 else float(f"{value:.6g}")
    return value.isoformat(" ", "auto") if isinstance(value, datetime) else value_text(value)


def spread(items: Sequence[T], most: int) -> list[T]:
    """At most so many of the items, evenly spaced, with the first and the last."""
    if len(items) <= most:
        return list(items)
    return [items[round(step * (len(items) - 1) / (most - 1))] for step in range(most)]


def _reads_well_wide(wide: WideTable, points: int, series: int) -> bool:
    key_has_ends = any(column.field.startswith(wide.side) for column in wide.columns)
    filled = points >= _LEAST_FILLED * series * len(wide.rows)
    return filled and series <= _MOST_SERIES and not key_has_ends


def _value_heading(panel: Panel, side: Side) -> str:
    on_two_axes = any(series.axis == "y2" for series in panel.series)
    return side if on_two_axes else axis_heading(getattr(panel, side), side)


def _cell(point: Point | None, side: Side) -> str:
    if point is None:
        return ""
    return _with_ends(point, side) + (INFERRED_MARK if point.origin == "inferred" else "")


def _with_ends(point: Point, side: Side) -> str:
    text = shown(getattr(point, side))
    low, high = (shown(getattr(point, f"{side}_{end}")) for end in ("low", "high"))
    return f"{text} ({low or '?'} to {high or '?'})" if low or high else text
