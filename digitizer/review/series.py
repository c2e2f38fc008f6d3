"""Edits of whole series. Each gives a new panel."""

from __future__ import annotations

import itertools
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Literal

import numpy as np

from digitizer.errors import UsageError
from digitizer.model import Panel, Point, Series, SeriesKind
from digitizer.review.measuring import Measure, remeasured
from digitizer.review.points import Place, delete, in_order, point_at, with_series

_SAME_SPOT = 0.008  # of the panel's width: points nearer than this are one


def rename(panel: Panel, number: int, name: str) -> Panel:
    if not (name := name.strip()):
        raise UsageError("a series needs a name")
    return with_series(panel, number, replace(panel.series[number], name=name))


def set_kind(panel: Panel, number: int, kind: SeriesKind) -> Panel:
    series = panel.series[number]
    points = tuple(replace(point, segment=None) for point in series.points)
    return with_series(panel, number, replace(series, kind=kind, points=points))


def set_axis(panel: Panel, number: int, axis: Literal["y", "y2"], resolution: float) -> Panel:
    return with_series(panel, number, _on_axis(panel, panel.series[number], axis, resolution))


def remove(panel: Panel, numbers: Collection[int]) -> Panel:
    kept = (series for number, series in enumerate(panel.series) if number not in numbers)
    return replace(panel, series=tuple(kept))


def append(panel: Panel, series: Series) -> Panel:
    """Adds a series, under a number if it has no name or its name is taken."""
    taken = {"", *(other.name for other in panel.series)}
    numbered = (f"series {number}" for number in itertools.count(len(panel.series) + 1))
    name = next(name for name in itertools.chain([series.name], numbered) if name not in taken)
    return replace(panel, series=(*panel.series, replace(series, name=name)))


def put(panel: Panel, series: Series) -> Panel:
    """Adds a series, in place of one that has its name."""
    names = [other.name for other in panel.series]
    if series.name in names:
        return with_series(panel, names.index(series.name), series)
    return append(panel, series)


def merge(panel: Panel, numbers: Collection[int], target: int) -> Panel:
    """The target keeps its name, look and axis. A point that it already has is not doubled."""
    places = [(n, index) for n in numbers for index in range(len(panel.series[n].points))]
    return reassign(panel, places, target)


def align(panel: Panel, number: int, model: int) -> Panel:
    """Gives a series a point at each x of another that it spans, and no others.

    This mends a line whose markers are hidden, doubled, or were not told from the line.
    """
    series, reach = panel.series[number], _SAME_SPOT * panel.box.width
    x, y = np.array(sorted(point.pixel for point in series.points)).T
    stops = sorted({point.pixel[0] for point in panel.series[model].points})
    # A line that is traced without its markers ends a marker's radius short of them.
    stops = [stop for stop in stops if x[0] - 4 * reach <= stop <= x[-1] + 4 * reach]
    if not stops:
        raise UsageError("the two series have no stretch of x in common")
    aligned, points = replace(series, kind=panel.series[model].kind), []
    for stop in stops:
        own = min(series.points, key=lambda point: abs(point.pixel[0] - stop))
        is_marker = series.kind == "points" and abs(own.pixel[0] - stop) <= reach
        height = float(np.interp(stop, x, y))
        points.append(own if is_marker else point_at(panel, aligned, (stop, height)))
    return with_series(panel, number, replace(aligned, points=tuple(points)))


def reassign(panel: Panel, places: Collection[Place], target: int | None) -> Panel:
    """Hands points to another series, or to a new one if `target` is `None`."""
    if target is None:
        target = len(panel.series)
        panel = append(panel, replace(panel.series[min(places)[0]], name="", points=()))
    taker = panel.series[target]
    leaving = sorted({place for place in places if place[0] != target})
    points = list(taker.points)
    for number, own in itertools.groupby(leaving, key=lambda place: place[0]):
        giver = panel.series[number]
        given = replace(giver, points=tuple(giver.points[index] for _, index in own))
        arriving = _on_axis(panel, given, taker.axis, 1.0).points
        points += _without_doubles(arriving, points, _SAME_SPOT * panel.box.width)
    joined = replace(taker, points=tuple(replace(point, segment=None) for point in points))
    return delete(with_series(panel, target, in_order(panel, joined)), leaving)


def _without_doubles(new: Sequence[Point], old: Sequence[Point], reach: float) -> list[Point]:
    if not old:
        return list(new)
    from scipy.spatial import KDTree  # slow to import

    distances, _ = KDTree([point.pixel for point in old]).query([point.pixel for point in new])
    return [point for point, distance in zip(new, distances, strict=True) if distance > reach]


def _on_axis(panel: Panel, series: Series, axis: Literal["y", "y2"], resolution: float) -> Series:
    if axis == series.axis:
        return series
    moved = replace(series, axis=axis)
    return remeasured(moved, Measure(panel, series, "y"), Measure(panel, moved, "y", resolution))
