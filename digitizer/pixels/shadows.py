"""Tells real curves from paths that only shadow other ink."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from digitizer.geometry import Array
from digitizer.pixels.ink import LIKELY, Ink, draw_stroke, sample
from digitizer.pixels.lines import StyledLine
from digitizer.pixels.placing import Placed
from digitizer.pixels.shades import coverage, distances

_ALONGSIDE = 1.2  # text heights, within which lie a line's fringe, its band and its error bars
_MOSTLY = 0.65


def without_shadows(
    ink: Ink, curves: Sequence[StyledLine], placed: Sequence[Placed]
) -> list[StyledLine]:
    """Less lines that join a series' markers, and doubtful ones that run beside a surer line."""
    joins = [(series, series.centres[series.centres[:, 0].argsort()]) for series in placed]
    sure = [points for series, points in joins if series.lines]
    marked = {series.key for series in placed}
    # A line in the colour of a series of markers is a fit to them, or nothing at all.
    curves = [replace(curve, key=None) if curve.key in marked else curve for curve in curves]
    kept = []
    for curve in sorted(curves, key=lambda curve: (curve.key is None, -curve.length)):
        seen = curve.line.points[curve.line.seen]
        is_free = curve.key is None or curve.key.style.marker
        alike = [
            points
            for series, points in joins
            if (is_free and series.lines)
            or ((is_free or series.lines) and coverage(curve.line.tint, series.stencil.tint) > 0.3)
        ]
        if _near(ink, seen, alike, curve.line.width / 2 + 2.5).mean() > _MOSTLY:
            continue
        if curve.key is None and any(_is_more_of(curve, series) for series in placed):
            continue
        if curve.key is None and _near(ink, seen, sure, _ALONGSIDE * ink.unit).mean() > _MOSTLY:
            apart = seen[~_near(ink, seen, sure, 3.5)]
            plain = (sample(ink.part(ink.maps.line), apart) > LIKELY).sum()
            if plain < max(_MOSTLY * len(apart), len(seen) / 5):
                continue
        kept.append(curve)
        sure.append(curve.line.points)
    return kept


def _is_more_of(curve: StyledLine, series: Placed) -> bool:
    """A further stretch of a series' own line, or a run of its markers too dense to count."""
    if coverage(curve.line.tint, series.stencil.tint) < 0.5:
        return False
    at_marker = distances(curve.line.points[[0, -1]], series.centres).min() < series.stencil.size
    is_own_line = series.lines and len(curve.line.x) < np.ptp(series.centres[:, 0]) / 2
    return bool(at_marker and (is_own_line or curve.line.width > 0.6 * series.stencil.size))


def _near(ink: Ink, places: Array, polylines: Sequence[Array], reach: float) -> Array:
    canvas = np.zeros(ink.shape, np.uint8)
    for points in polylines:
        draw_stroke(
            canvas, np.vstack([points[:: max(1, len(points) // 200)], points[-1]]), 2 * reach
        )
    return sample(canvas, places) > 0
