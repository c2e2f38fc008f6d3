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
from digitizer.pixels.stencil import Stencil
from digitizer.pixels.swatch import marker_style
from digitizer.pixels.whiskers import whisker_ends

_SEEN = 0.2  # of a marker shows, for it to count as seen
_MOST_FITTED = 600  # in a denser cloud the network's places stand


def point_traces(ink: Ink, chains: list[Chain]) -> list[Trace]:
    stencils = [Stencil(ink, chain.markers) for chain in chains]
    seen = [_placed(chain, stencil) for chain, stencil in zip(chains, stencils, strict=True)]
    traces = []
    for place, (chain, stencil, centres) in enumerate(zip(chains, stencils, seen, strict=True)):
        others = np.vstack([np.zeros((0, 2)), *seen[:place], *seen[place + 1 :]])
        traces.append(_trace(ink, chain, stencil, centres, others))
    return traces


def _placed(chain: Chain, stencil: Stencil) -> Array:
    """The centres, with those of overlapped markers fitted to what shows of them."""
    centres = chain.markers.centres.copy()
    overlapped = np.flatnonzero(chain.markers.clear < 0.95)[:_MOST_FITTED]
    centres[overlapped] = stencil.fitted(centres[overlapped])
    # Two spots that settle on one marker are one; a line has but one marker at each x.
    reach = np.array([0.3, 0.6 if chain.lines else 0.3]) * stencil.size
    crowd = centres[overlapped]
    twins = np.triu((np.abs(crowd[:, None] - crowd) < reach).all(axis=2), 1).any(axis=0)
    return np.delete(centres, overlapped[twins], axis=0)


def _trace(ink: Ink, chain: Chain, stencil: Stencil, centres: Array, others: Array) -> Trace:
    style = marker_style(ink, chain.markers)
    seen = np.ones(len(centres), bool)
    if chain.lines:
        line = chain.lines[0]
        style = replace(style, line=line.style.line, width=line.style.width)
        hidden = hidden_markers(ink, centres, others, stencil, line.line)
        centres, seen = np.vstack([centres, hidden]), np.append(seen, stencil.shown(hidden) > _SEEN)
    if chain.keys:
        style = replace(style, color=chain.keys[0].style.color)
    ends = _ends(ink, chain, centres, style.size) + np.repeat(ink.origin, 2)
    marks = []
    for row in np.lexsort(centres.T[::-1]):
        x, y = (centres[row] + ink.origin).tolist()
        left, right, top, bottom = (None if np.isnan(end) else end for end in ends[row].tolist())
        marks.append(Mark(x, y, "seen" if seen[row] else "inferred", left, right, top, bottom))
    key = _own_key(chain)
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
