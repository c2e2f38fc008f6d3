"""Distances along an axis, for outputs that place or compare values."""

from __future__ import annotations

import math
from collections.abc import Iterable
from datetime import date

from digitizer.calibration import Calibration, to_days
from digitizer.export.table import y_axis
from digitizer.model import Axis, Panel, Series, Tick, Value


def amount_of(value: Value) -> float:
    """A number itself, a date as days, and NaN for a category."""
    if isinstance(value, str):
        return math.nan
    return to_days(value) if isinstance(value, date) else value


class Gauge:
    """Maps values to pixels by an axis's ticks, or by its points where it has too few ticks."""

    def __init__(
        self, axis: Axis | None, edges: tuple[float, float], points: Iterable[tuple[Value, float]]
    ) -> None:
        self.axis = axis
        self.length = abs(edges[1] - edges[0]) or 1.0
        scale = axis.scale if axis else "linear"
        ticks = _usable(axis.ticks, scale) if axis else []
        if len(ticks) < 2:
            ticks = _usable([Tick("", value, pixel) for value, pixel in points], scale)
            ticks = ticks[:1] + ticks[1:][-1:]
        self.calibration = Calibration(Axis(scale, tuple(ticks))) if len(ticks) > 1 else None
        self._categories = {tick.value: tick.pixel for tick in axis.ticks} if axis else {}

    def pixel(self, value: Value) -> float:
        """Where a value lies; NaN if it has no place."""
        if isinstance(value, str) or self.calibration is None:
            return self._categories.get(value, math.nan)
        return self.calibration.pixel(value)


def x_gauge(panel: Panel) -> Gauge:
    points = ((point.x, point.pixel[0]) for series in panel.series for point in series.points)
    return Gauge(panel.x, (panel.box.left, panel.box.right), points)


def y_gauge(panel: Panel, series: Series | None = None) -> Gauge:
    """That of the series' own axis, or of the left one."""
    side = series.axis if series else "y"
    points = (
        (point.y, point.pixel[1])
        for each in panel.series
        if each.axis == side
        for point in each.points
    )
    axis = y_axis(panel, series) if series else panel.y
    return Gauge(axis, (panel.box.top, panel.box.bottom), points)


def _usable(ticks: Iterable[Tick], scale: str) -> list[Tick]:
    """The ticks that can fix a scale, in rising order, no two at one value or one place."""
    least = 0 if scale == "log" else -math.inf
    by_amount = {amount_of(tick.value): tick for tick in ticks if amount_of(tick.value) > least}
    by_pixel = {by_amount[amount].pixel: by_amount[amount] for amount in sorted(by_amount)}
    return [] if scale == "category" else list(by_pixel.values())
