"""Samples curves and lines at the x values of `--at` and `--step`."""

from __future__ import annotations

import bisect
import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, time
from decimal import Decimal

from digitizer.calibration import Calibration, from_days, to_days
from digitizer.errors import UsageError
from digitizer.model import Axis, Panel, Point, Series, Value
from digitizer.options import Options

MOST_SAMPLES = 100_000  # of one series: far more than any picture resolves


def sampled(panel: Panel, options: Options, resolution: float = 1.0) -> Panel:
    """The panel with its curves, and its markers that a line joins, read at the x values asked.

    `resolution` is the pixels that a position tells apart. A series that reaches none of the
    values is left out.
    """
    if panel.x is None or not (options.at or options.step):
        return panel
    series = []
    for one in panel.series:
        y_axis = panel.y2 if one.axis == "y2" else panel.y
        if y_axis and (one.kind == "curve" or (one.kind == "points" and one.line)):
            sampler = _Sampler(Calibration(panel.x), Calibration(y_axis), resolution)
            one = replace(one, points=sampler.points(one, _stops(one, panel.x, options)))
        if one.points:
            series.append(one)
    return replace(panel, series=tuple(series))


@dataclass(frozen=True)
class _Sampler:
    """Goes straight from point to point in pixels, which is straight in the axes' own scales."""

    x: Calibration
    y: Calibration
    resolution: float

    def points(self, series: Series, stops: Sequence[Value]) -> tuple[Point, ...]:
        placed = {self.x.pixel(stop): stop for stop in stops}
        pixels = sorted(pixel for pixel in placed if math.isfinite(pixel))
        return tuple(
            self._between(start, end, share, placed[pixel], band=series.kind == "curve")
            for _, piece in itertools.groupby(series.points, key=lambda point: point.segment)
            for start, end, share, pixel in self._crossings(list(piece), pixels)
        )

    def _crossings(
        self, piece: list[Point], stops: list[float]
    ) -> Iterator[tuple[Point, Point, float, float]]:
        """Each pass over a stop, in drawing order. A vertex on a stop counts once."""
        placed = [(point, self._x_pixel(point)) for point in piece]
        if placed[0][1] in stops:
            yield piece[0], piece[0], 0.0, placed[0][1]
        for (start, here), (end, there) in itertools.pairwise(placed):
            if here <= there:
                passed = stops[bisect.bisect_right(stops, here) : bisect.bisect_right(stops, there)]
            else:
                passed = stops[bisect.bisect_left(stops, there) : bisect.bisect_left(stops, here)]
                passed.reverse()
            for stop in passed:
                yield start, end, (stop - here) / (there - here), stop

    def _x_pixel(self, point: Point) -> float:
        """From the value, so that an x which was put on a tick is found there."""
        pixel = self.x.pixel(point.x)
        return pixel if math.isfinite(pixel) else point.pixel[0]

    def _between(self, start: Point, end: Point, share: float, x: Value, band: bool) -> Point:
        if share in (0, 1):
            return replace(end if share else start, x=x, origin="sampled")
        height = start.pixel[1] + share * (end.pixel[1] - start.pixel[1])
        y = self._level(start.y, end.y, share)
        return Point(
            x=x,
            y=self.y.value(height, self.resolution) if y is None else y,
            pixel=(self.x.pixel(x), height),
            origin="sampled",
            # A band runs on between the vertices; an error bar belongs to its own point.
            y_low=self._level(start.y_low, end.y_low, share) if band else None,
            y_high=self._level(start.y_high, end.y_high, share) if band else None,
            segment=start.segment,
        )

    def _level(self, start: Value | None, end: Value | None, share: float) -> Value | None:
        if start is None or end is None:
            return None
        here, there = self.y.pixel(start), self.y.pixel(end)
        pixel = here + share * (there - here)
        return self.y.value(pixel, self.resolution) if math.isfinite(pixel) else None


def _stops(series: Series, axis: Axis, options: Options) -> list[Value]:
    stops = [_on_axis(value, axis) for value in options.at]
    if options.step and axis.scale == "category":
        return stops + [tick.value for tick in axis.ticks]
    if options.step:
        amounts = [to_days(x) if isinstance(x, date) else float(x) for x in series.x]
        steps = _multiples(options.step, min(amounts), max(amounts)) if amounts else []
        stops += [_moment(days) for days in steps] if axis.scale == "date" else steps
    return stops


def _on_axis(value: Value, axis: Axis) -> Value:
    """The value in the axis's own type: `8` may be a category, and `2020` a date."""
    if axis.scale == "category":
        text = f"{value:.15g}" if isinstance(value, int | float) else str(value)
        return next((t.value for t in axis.ticks if t.text.casefold() == text.casefold()), text)
    if axis.scale == "date" and isinstance(value, int | float):
        is_year = value == int(value) and date.min.year <= value <= date.max.year
        return date(int(value), 1, 1) if is_year else str(value)
    # Text has no place on the axis, so it gives no sample.
    return str(value) if isinstance(value, date) and axis.scale != "date" else value


def _multiples(step: float, low: float, high: float) -> list[float]:
    if (high - low) / step > MOST_SAMPLES:
        raise UsageError(
            f"--step {step:g} would give over {MOST_SAMPLES:,} samples between x = {low:g} "
            f"and {high:g}; give a larger step"
        )
    exact = Decimal(repr(step))  # so that three steps of 0.1 are 0.3
    first, last = (Decimal(repr(end)) / exact for end in (low, high))
    return [float(exact * count) for count in range(math.ceil(first), math.floor(last) + 1)]


def _moment(days: float) -> date | datetime:
    moment = from_days(days)
    return moment.date() if moment.time() == time() else moment
