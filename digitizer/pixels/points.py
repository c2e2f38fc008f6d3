"""Turns each series of markers into a trace, with its hidden points, error bars and band."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from digitizer.findings import Key, Mark, Trace
from digitizer.geometry import Array
from digitizer.pixels.bands import band_edges
from digitizer.pixels.hidden import hidden_markers
from digitizer.pixels.ink import Ink
from digitizer.pixels.joining import Chain
from digitizer.pixels.swatch import marker_style
from digitizer.pixels.whiskers import whisker_ends


def point_traces(ink: Ink, chains: list[Chain]) -> list[Trace]:
    return [
        _trace(ink, chain, [other for other in chains if other is not chain]) for chain in chains
    ]


def _trace(ink: Ink, chain: Chain, others: list[Chain]) -> Trace:
    style = marker_style(ink, chain.markers)
    centres = chain.markers.centres
    if chain.lines:
        line = chain.lines[0]
        style = replace(style, line=line.style.line, width=line.style.width)
        foreign = np.vstack([np.zeros((0, 2)), *(other.markers.centres for other in others)])
        tint = ink.tint_of(style.color)
        centres = np.vstack(
            [centres, hidden_markers(ink, centres, foreign, tint, style.size, line.line)]
        )
    key = _own_key(chain)
    if chain.keys:
        style = replace(style, color=chain.keys[0].style.color)
    ends = _ends(ink, chain, centres, style.size) + np.repeat(ink.origin, 2)
    marks = [
        Mark(
            *(centres[row] + ink.origin).tolist(),
            "seen" if row < len(chain.markers) else "inferred",
            *(None if np.isnan(end) else end for end in ends[row].tolist()),
        )
        for row in np.lexsort(centres.T[::-1])
    ]
    return Trace("points", style, tuple(marks), (key,) if key else ())


def _own_key(chain: Chain) -> Key | None:
    if len(chain.keys) == 1:
        return chain.keys[0]
    return next((line.key for line in chain.lines if line.key in chain.keys), None)


def _ends(ink: Ink, chain: Chain, centres: Array, size: float) -> Array:
    """The ends of each point's error bars, or else the edges of the band at it."""
    ends = whisker_ends(ink, centres, size)
    if chain.lines and np.isnan(ends[:, 2:]).all():
        line = chain.lines[0].line
        if edges := band_edges(ink, line):
            for column, edge in enumerate(edges, start=2):
                ends[:, column] = centres[:, 1] + np.interp(centres[:, 0], line.x, edge - line.y)
    return ends
