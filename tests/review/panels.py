"""Panels with round pixels: x is 100 to a unit, and y runs from 100 at row 0 to 0 at row 500."""

from digitizer.geometry import Box
from digitizer.model import Axis, Panel, Point, Series, Tick


def ticks(scale, values_by_pixel):
    found = (
        Tick(value if isinstance(value, str) else f"{value:g}", value, pixel)
        for pixel, value in values_by_pixel.items()
    )
    return Axis(scale, tuple(found))


NUMBERS = ticks("linear", {100 * n: float(n) for n in range(5)})
CATEGORIES = ticks("category", {100: "A", 300: "B"})
PERCENT = ticks("linear", {0: 100.0, 250: 50.0, 500: 0.0})


def panel_of(*series, x=NUMBERS):
    return Panel(Box(0, 0, 400, 500), "review", x, PERCENT, series=series)


def dots(*values, name="a", kind="points"):
    points = (Point(float(x), float(y), (100 * x, 500 - 5 * y)) for x, y in values)
    return Series(name, kind, tuple(points))


def stacked_bars():
    lower = (Point("A", 20.0, (100, 400)), Point("B", 40.0, (300, 300)))
    upper = (Point("A", 30.0, (100, 250)), Point("B", 10.0, (300, 250)))
    return panel_of(Series("lower", "bars", lower), Series("upper", "bars", upper), x=CATEGORIES)
