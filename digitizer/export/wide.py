"""The wide table of a panel: a row for each x, and a column for each series."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from datetime import date
from itertools import pairwise
from typing import Literal, TypeAlias

from digitizer.calibration import to_days
from digitizer.export.table import ENDS, axis_heading, told_apart
from digitizer.model import Panel, Point, Series, Value

Side: TypeAlias = Literal["x", "y"]
# A value of the first column, and how often the series has had that value before.
_Key: TypeAlias = tuple[Value, int]


@dataclass(frozen=True)
class Column:
    heading: str
    series: int  # its place in the panel
    field: str  # of a point


@dataclass(frozen=True)
class WideTable:
    """`rows` hold a point, or `None`, for each series. `side` is the axis that `keys` lie on."""

    side: Side
    heading: str
    columns: tuple[Column, ...]
    keys: tuple[Value, ...]
    rows: tuple[tuple[Point | None, ...], ...]

    @property
    def header(self) -> list[str]:
        return [self.heading, *(column.heading for column in self.columns)]

    def cells(self) -> list[list[Value | None]]:
        return [
            [key, *(getattr(row[column.series], column.field, None) for column in self.columns)]
            for key, row in zip(self.keys, self.rows, strict=True)
        ]


def key_side(panel: Panel) -> Side:
    """The axis that the values are looked up by: y where only y holds categories, else x."""
    points = [point for series in panel.series for point in series.points]
    sideways = all(isinstance(point.y, str) and not isinstance(point.x, str) for point in points)
    return "y" if points and sideways else "x"


def other_side(side: Side) -> Side:
    return "y" if side == "x" else "x"


def wide_table(panel: Panel) -> WideTable:
    """Every point has a cell: a series that repeats an x gets further rows for it."""
    side = key_side(panel)
    keyed = [_keyed(series, side) for series in panel.series]
    keys = _row_order(panel, side, keyed)
    return WideTable(
        side=side,
        heading=axis_heading(getattr(panel, side), side),
        columns=_columns(panel, other_side(side)),
        keys=tuple(value for value, _ in keys),
        rows=tuple(tuple(points.get(key) for points in keyed) for key in keys),
    )


def _keyed(series: Series, side: Side) -> dict[_Key, Point]:
    seen: Counter[Value] = Counter()
    points = {}
    for point in series.points:
        value = getattr(point, side)
        points[value, seen[value]] = point
        seen[value] += 1
    return points


def _row_order(panel: Panel, side: Side, keyed: list[dict[_Key, Point]]) -> list[_Key]:
    """Rising values, or categories as drawn. A curve that turns back keeps its drawing order."""
    places: dict[_Key, tuple[float, int]] = {}
    category_pixels: dict[str, float] = {}
    axis = getattr(panel, side)
    for tick in axis.ticks if axis else ():
        category_pixels.setdefault(tick.value, tick.pixel)
    turns_back = False
    for series, points in zip(panel.series, keyed, strict=True):
        for (value, repeat), point in points.items():
            if isinstance(value, str):
                amount = category_pixels.setdefault(value, point.pixel[side == "y"])
            else:
                amount = to_days(value) if isinstance(value, date) else value
            places.setdefault((value, repeat), (amount, repeat))
        steps = [places[after][0] - places[before][0] for before, after in pairwise(points)]
        if series.kind == "curve" and steps and min(steps) < 0 < max(steps):
            turns_back = True
    return list(places) if turns_back else sorted(places, key=places.__getitem__)


def _columns(panel: Panel, value_side: Side) -> tuple[Column, ...]:
    columns = []
    for at, name in enumerate(told_apart([series.name for series in panel.series])):
        columns.append(Column(name, at, value_side))
        points = panel.series[at].points
        for end in ENDS:
            if any(getattr(point, end) is not None for point in points):
                columns.append(Column(f"{name} {end}", at, end))
    return tuple(columns)
