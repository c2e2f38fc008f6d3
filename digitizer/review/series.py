"""Edits of whole series. Each gives a new panel."""

from __future__ import annotations

import itertools
from collections.abc import Collection
from dataclasses import replace
from typing import Literal

from digitizer.errors import UsageError
from digitizer.model import Panel, Series, SeriesKind
from digitizer.review.measuring import Measure, remeasured
from digitizer.review.points import Place, delete, in_order, with_series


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


def merge(panel: Panel, numbers: Collection[int], target: int) -> Panel:
    """The target keeps its name, look and axis."""
    places = [(n, index) for n in numbers for index in range(len(panel.series[n].points))]
    return reassign(panel, places, target)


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
        points += _on_axis(panel, given, taker.axis, 1.0).points
    joined = replace(taker, points=tuple(replace(point, segment=None) for point in points))
    return delete(with_series(panel, target, in_order(panel, joined)), leaving)


def _on_axis(panel: Panel, series: Series, axis: Literal["y", "y2"], resolution: float) -> Series:
    if axis == series.axis:
        return series
    moved = replace(series, axis=axis)
    return remeasured(moved, Measure(panel, series, "y"), Measure(panel, moved, "y", resolution))
