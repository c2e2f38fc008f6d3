"""Settles where each series' visible markers are."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from digitizer.findings import Key, Style
from digitizer.geometry import Array, Box, Mask
from digitizer.pixels.ink import Ink, draw_stroke
from digitizer.pixels.joining import Chain, riders, same_hue
from digitizer.pixels.knots import knots_on
from digitizer.pixels.lines import StyledLine
from digitizer.pixels.markers import discs
from digitizer.pixels.searching import Search
from digitizer.pixels.shades import coverage, distances
from digitizer.pixels.stencil import REACH, Stencil
from digitizer.pixels.swatch import Swatch, marker_style

_MOST_FITTED = 400  # in a denser cloud the network's places stand
_ESTABLISHED = 4  # markers that make a series with no key and no line
_EXTENT = {True: 0.5, False: REACH}  # a circle has no corners
_WHOLE = 0.72
_TALLNESS_IN_A_SQUARE = 0.12  # by which its variance along the height then exceeds the mean
_POINTING = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}


@dataclass(eq=False)
class Placed:
    """A series of markers with their centres."""

    style: Style
    stencil: Stencil
    centres: Array
    key: Key | None
    lines: list[StyledLine]


def place_markers(
    ink: Ink,
    box: Box,
    chains: Sequence[Chain],
    curves: Sequence[StyledLine],
    swatches: Mapping[Key, Swatch],
) -> tuple[list[Placed], list[StyledLine]]:
    """The series of markers, and the curves that have not turned out to be such series."""
    chains = _with_knots(ink, chains, curves)
    placed = [_from_spots(ink, chain) for chain in chains]
    spotted = {key for chain in chains for key in chain.keys}
    for key, swatch in swatches.items():
        if key not in spotted and swatch.markers and key.style.marker:
            stencil = Stencil(ink, *swatch.markers, line=key.style.width)
            lines = [curve for curve in curves if key in curve.keys and key.style.line]
            placed.append(Placed(key.style, stencil, np.zeros((0, 2)), key, lines))
    spotted_at = np.vstack([np.zeros((0, 2)), *(series.centres for series in placed)])
    search = Search(ink, box) if placed else None
    for series in placed:
        series.lines += [
            curve
            for curve in curves
            if series.key
            and series.key.style.line
            and series.key.style.marker
            and curve.key == series.key
            and curve not in series.lines
        ]
        is_established = series.key or series.lines or len(series.centres) >= _ESTABLISHED
        if search and is_established and len(series.centres) < _MOST_FITTED:
            found = search.markers_like(series.stencil, _explained(ink, series, placed, curves))
            found = found[_are_credible(ink, found, series, spotted_at)]
            series.centres = _without_twins(np.vstack([series.centres, found]), series)
    for series in placed:
        if series.lines and len(series.centres) > 2 and len(placed) > 1:
            series.centres = series.centres[~_are_crossings(series, spotted_at)]
    placed = [series for series in placed if len(series.centres)]
    taken = {line for series in placed for line in series.lines}
    return placed, [curve for curve in curves if curve not in taken]


def _with_knots(ink: Ink, chains: Sequence[Chain], curves: Sequence[StyledLine]) -> list[Chain]:
    """A curve with knots is a series of markers, to which any few that were spotted belong."""
    result = list(chains)
    for curve in curves:
        if any(chain.lines and same_hue(curve, chain.markers) for chain in chains):
            continue
        if knots := knots_on(ink, curve.line):
            result = [
                chain
                for chain in result
                if chain.lines
                or not (same_hue(curve, chain.markers) and riders(curve, chain.markers).all())
            ]
            result.append(Chain(knots, [curve.key] if curve.key else [], [curve]))
    return result


def _from_spots(ink: Ink, chain: Chain) -> Placed:
    style = marker_style(ink, chain.markers)
    if chain.lines:
        style = replace(style, line=chain.lines[0].style.line, width=chain.lines[0].style.width)
    if chain.keys:
        style = replace(style, color=chain.keys[0].style.color)
    stencil = Stencil(ink, ink, chain.markers)
    centres = chain.markers.centres.copy()
    worst_seen = np.argsort(chain.markers.clear, kind="stable")[:_MOST_FITTED]
    centres[worst_seen] = stencil.fitted(centres[worst_seen])
    return Placed(style, stencil, centres, _own_key(chain), chain.lines)


def anchor(series: Placed) -> Array:
    """From the stencil's centre to the point that the marker stands for."""
    shift, variance = series.stencil.moments
    pointing = (series.style.marker or "").removeprefix("triangle-")
    if pointing not in _POINTING:
        return shift
    # Programs that draw a triangle into a square mean the middle of its height, and those that
    # draw an equilateral one mean its centre of mass. A line through it settles the matter.
    to_middle = np.array(_POINTING[pointing]) * series.stencil.size / 6.5
    if not series.lines or not to_middle[1]:
        tallness = variance @ np.abs(_POINTING[pointing]) / (variance.sum() / 2 + 1e-6) - 1
        return np.asarray(shift + to_middle * np.clip(tallness / _TALLNESS_IN_A_SQUARE, 0, 1))
    x, y = (series.centres + shift).T
    to_line = np.median(series.lines[0].line.at(x) - y)
    return np.asarray(shift + to_middle * np.clip(to_line / to_middle[1], 0, 1))


def _own_key(chain: Chain) -> Key | None:
    if len(chain.keys) == 1:
        return chain.keys[0]
    return next((line.key for line in chain.lines if line.key in chain.keys), None)


def _explained(
    ink: Ink, series: Placed, placed: Sequence[Placed], curves: Sequence[StyledLine]
) -> Mask:
    """The markers and lines whose colour could pass for that of a series."""
    tint = series.stencil.tint
    mask = np.zeros(ink.shape, np.uint8)
    for other in placed:
        if coverage(other.stencil.tint, tint) > 0.25:
            radii = np.full(
                len(other.centres),
                _EXTENT[other.style.marker == "circle"] * other.stencil.size + 0.7,
            )
            mask |= discs(ink.shape, other.centres, radii)
    for styled in (*curves, *(line for other in placed for line in other.lines)):
        if coverage(styled.line.tint, tint) > 0.25:
            draw_stroke(mask, styled.line.points, styled.line.width + 0.5)
    return mask > 0


def _are_credible(ink: Ink, found: Array, series: Placed, markers: Array) -> Mask:
    """A marker that shows only in part needs another to hide it: lines that cross look like one.

    For a series that the network saw nothing of, even a whole one needs a line or a faint spot.
    """
    size = series.stencil.size
    is_hidden = distances(found, markers).min(axis=1, initial=np.inf) < size
    faint = ink.maps.spots.centres - ink.origin
    is_backed = distances(found, faint).min(axis=1, initial=np.inf) < size / 3
    is_backed |= bool(series.lines or len(series.centres))
    return np.asarray(is_hidden | (is_backed & (series.stencil.shown(found) > _WHOLE)))


def _are_crossings(series: Placed, markers: Array) -> Mask:
    """Where two lines cross, there is a blot with half of a marker's ink, at an x of its own."""
    shown = series.stencil.shown(series.centres)
    in_column = np.abs(series.centres[:, :1] - markers[:, 0]) < series.stencil.size / 2
    return np.asarray((in_column.sum(axis=1) <= 1) & (shown < _WHOLE * np.median(shown)))


def _without_twins(centres: Array, series: Placed) -> Array:
    """Two spots that settle on one marker are one, and a line has but one marker at each x."""
    gaps = np.abs(centres[:, None] - centres) < 0.3 * series.stencil.size
    twins = gaps.all(axis=2)
    merit = -np.arange(len(centres))
    if series.lines and len(centres) and (gaps[..., 0].sum(axis=1) > 1).mean() < 0.5:
        x, y = centres.T
        twins = gaps[..., 0] & (
            (len(series.lines) == 1) | (np.abs(y[:, None] - y) < series.stencil.size)
        )
        merit = -np.argsort(np.argsort(np.abs(series.lines[0].line.at(x) - y), kind="stable"))
    return np.asarray(centres[~(twins & (merit > merit[:, None])).any(axis=1)])
