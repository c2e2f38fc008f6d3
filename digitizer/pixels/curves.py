"""Turns lines without markers into traces."""

from __future__ import annotations

from dataclasses import replace
from itertools import product

import cv2
import numpy as np

from digitizer.findings import Mark, Trace
from digitizer.geometry import Array, Box
from digitizer.pixels.bands import band_edges
from digitizer.pixels.ink import Ink
from digitizer.pixels.lines import StyledLine
from digitizer.pixels.tangles import follow_cover, turns_back
from digitizer.pixels.vertices import TOLERANCE, corners, kept_indices

_SCRAP = 0.3  # a line this much shorter than one of its colour, and without a key, is not a series
_LONGEST_ARROW = 0.4
_SHORTEST = 0.12  # of the plot's width, for a line without a key


def curve_traces(ink: Ink, lines: list[StyledLine]) -> list[Trace]:
    lines = sorted(lines, key=lambda line: (line.key is None, -line.length))
    wholes: list[tuple[StyledLine, list[StyledLine]]] = []
    for line in lines:
        whole = next((whole for whole in wholes if _continues(line, whole[1])), None)
        if whole:
            whole[1].append(line)
        elif not _is_scrap(ink, line, lines):
            wholes.append((line, [line]))
    follow_cover([line.line for line, parts in wholes if len(parts) == 1], ink.unit)
    curves: list[tuple[StyledLine, Array]] = []
    for line, parts in wholes:
        curves.append((line, _vertices(ink, sorted(parts, key=lambda part: part.line.x[0]))))
    return [_trace(ink, line, vertices) for line, vertices in _with_loops(curves, ink.unit)]


def _continues(line: StyledLine, parts: list[StyledLine]) -> bool:
    """Whether a line is a further piece of a curve: alike, and nowhere beside it."""
    first = parts[0]
    if line.key or line.line.color != first.line.color or line.dashes.distance(first.dashes) > 1.9:
        return False
    for part in parts:
        both = np.intersect1d(line.line.x, part.line.x)
        slopes = np.gradient(part.line.at(both)) if len(both) > 5 else None
        if slopes is not None:
            apart = np.abs(line.line.at(both) - part.line.at(both)) / np.hypot(1, slopes)
            if np.percentile(apart, 75) > line.line.width + 1:
                return False
    return True


def _is_scrap(ink: Ink, line: StyledLine, lines: list[StyledLine]) -> bool:
    if line.key:
        return False
    extent = np.hypot(*np.ptp(line.line.points, axis=0))
    longest = max(len(other.line.x) for other in lines if other.line.color == line.line.color)
    if extent < _SHORTEST * ink.shape[1] or len(line.line.x) < _SCRAP * longest:
        return True
    return bool(extent < _LONGEST_ARROW * ink.shape[1] and _is_arrow(ink, line))


def _is_arrow(ink: Ink, line: StyledLine) -> bool:
    """A straight stroke that starts at some text."""
    if len(kept_indices(line.line.x, line.line.y, ink.unit / 3)) > 2:
        return False
    ends = (Box(x, y, x, y).grown(1.2 * ink.unit) for x, y in line.line.points[[0, -1]])
    return any(ink.lettered[end.slices()].any() for end in ends)


def _vertices(ink: Ink, parts: list[StyledLine]) -> Array:
    """Rows of x, y, the band's top and bottom, whether it is seen, and the piece's number."""
    pieces, segment, last = [], 0, None
    for line in (part.line for part in parts):
        top, bottom = band_edges(ink, line) or np.full((2, len(line.x)), np.nan)
        segment += last is not None and line.x[0] - last[0] > 3 * ink.unit
        shown = cv2.dilate(line.seen.view(np.uint8)[None], np.ones((1, round(2 * ink.unit))))[0]
        rows = np.c_[line.points, top, bottom, shown, np.full(len(top), segment)]
        rows = rows if last is None else rows[line.x > last[0]]
        if len(rows) > 1:
            pieces.append(_simplified(rows))
            last = line.points[-1]
    return np.concatenate(pieces)


def _simplified(rows: Array) -> Array:
    x, y, top, bottom = rows.T[:4]
    if not np.isnan(top[0]):
        edges = [kept_indices(x, edge, 2 * TOLERANCE) for edge in (top, bottom)]
        return rows[np.unique(np.concatenate([kept_indices(x, y, TOLERANCE), *edges]))]  # type: ignore[no-any-return]
    if (meetings := corners(x, y)) is not None:
        nearest = np.searchsorted(x, meetings[:, 0]).clip(0, len(x) - 1)
        return np.c_[meetings, rows[nearest, 2:]]  # type: ignore[no-any-return]
    return rows[kept_indices(x, y, TOLERANCE)]  # type: ignore[no-any-return]


def _with_loops(
    curves: list[tuple[StyledLine, Array]], unit: float
) -> list[tuple[StyledLine, Array]]:
    """Joins branches of one colour that double back into each other."""
    joined: list[tuple[StyledLine, Array]] = []
    for line, vertices in curves:
        for place, (first, drawn) in enumerate(joined):
            if line.key or line.line.color != first.line.color:
                continue
            ways = product((drawn, drawn[::-1]), (vertices, vertices[::-1]))
            way = next(
                (way for way in ways if turns_back(way[0][:, :2], way[1][:, :2], unit)), None
            )
            if way and line.dashes.distance(first.dashes) < 1.9:
                joined[place] = first, np.concatenate(way)
                break
        else:
            joined.append((line, vertices))
    return joined


def _trace(ink: Ink, line: StyledLine, vertices: Array) -> Trace:
    left, up = ink.origin.tolist()
    in_pieces = bool(vertices[:, 5].any())
    marks = []
    for x, y, top, bottom, shown, segment in vertices.tolist():
        mark = Mark(x + left, y + up, "seen" if shown else "inferred")
        if not np.isnan(top):
            mark = replace(mark, top=top + up, bottom=bottom + up)
        marks.append(replace(mark, segment=int(segment) + 1) if in_pieces else mark)
    return Trace("curve", line.style, tuple(marks), (line.key,) if line.key else ())
