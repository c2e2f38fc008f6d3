"""How unlike a swatch a series looks. Differences of form are priced in Lab units too."""

from __future__ import annotations

import math

from digitizer.colors import distance
from digitizer.findings import Style
from digitizer.geometry import Rgb

OTHER_COLOR = 25.0  # thin lines and JPEG shift a colour by less
CONTRADICTION = 12.0  # a square for a circle, dashes for a solid line
OMISSION = 6.0  # many programs draw only part of a series' look in its swatch
NUANCE = 3.0


def mismatch(series: Style, swatch: Style) -> float:
    color = color_mismatch(series.color, swatch.color)
    return math.inf if color > OTHER_COLOR else color + form_mismatch(series, swatch)


def color_mismatch(a: Rgb, b: Rgb) -> float:
    """A colour and a paler wash of it count as near: thin and translucent ink looks so."""
    plain = distance(a, b)
    dark, pale = sorted((a, b), key=sum)
    depth = sum((255 - channel) ** 2 for channel in dark)
    if not depth or plain < NUANCE:
        return plain
    share = sum((255 - d) * (255 - p) for d, p in zip(dark, pale, strict=True)) / depth
    red, green, blue = (round(255 - min(share, 1) * (255 - channel)) for channel in dark)
    return min(plain, distance((red, green, blue), pale) + 0.45 * plain)


def form_mismatch(series: Style, swatch: Style) -> float:
    if series.patch and swatch.patch:
        return CONTRADICTION * ((series.hatch != swatch.hatch) + (series.hollow != swatch.hollow))
    if series.patch:
        return 2 * CONTRADICTION if swatch.line else NUANCE
    if swatch.patch:
        return OMISSION if series.marker == "square" and not series.line else CONTRADICTION
    return _marker_mismatch(series, swatch) + _line_mismatch(series, swatch)


def _marker_mismatch(series: Style, swatch: Style) -> float:
    if not (series.marker and swatch.marker):
        return OMISSION * (series.marker != swatch.marker)
    shape = NUANCE if "other" in (series.marker, swatch.marker) else CONTRADICTION
    return (
        shape * (series.marker != swatch.marker)
        + CONTRADICTION * (series.hollow != swatch.hollow)
        + _size_mismatch(series.size, swatch.size)
    )


def _line_mismatch(series: Style, swatch: Style) -> float:
    if series.line == swatch.line:
        return _size_mismatch(series.width, swatch.width) if series.line else 0.0
    if not series.line or not swatch.line:
        return OMISSION if swatch.line else NUANCE
    return CONTRADICTION if "solid" in (series.line, swatch.line) else OMISSION


def _size_mismatch(a: float, b: float) -> float:
    """Legends enlarge their samples at will, so size only settles ties."""
    return min(abs(math.log(a / b)), 1.0) * NUANCE / 2 if a > 0 and b > 0 else 0.0
