"""Reads stacked areas, and areas or histograms that show through each other."""

from __future__ import annotations

from collections.abc import Sequence

import cv2
import numpy as np

from digitizer.findings import Key, Mark, Style, Trace
from digitizer.geometry import Array
from digitizer.model import SeriesKind
from digitizer.pixels.bars.layers import (
    Layer,
    fill_colors,
    is_grounded,
    labelled,
    overlapping,
    stacked,
)
from digitizer.pixels.bars.looks import Look, to_rgb
from digitizer.pixels.bars.skyline import spans
from digitizer.pixels.bars.slots import Profile, find_slots
from digitizer.pixels.bars.stand import INK, Stand, apart

FIDELITY = 0.6  # pixels between an area's edge and the line through its vertices
ITS_KEY = 3 * INK  # levels between a fill and its swatch
LINED = 0.6  # the share of an edge along which a line is drawn, if one is


def overlapping_traces(stand: Stand, samples: Sequence[tuple[Key, Look]]) -> list[Trace] | None:
    """The translucent series. `None` if there are none, and empty if lines trace their edges."""
    fills = fill_colors(stand)
    if len(fills) < 2:
        return None
    labels = labelled(stand, fills)
    keyed = [look.ground for key, look in samples if key.style.patch or not key.style.line]
    layers = overlapping(stand, fills, labels, keyed) if is_grounded(stand, labels) else []
    if not layers:
        return None
    bins = [_bins(stand, layer) for layer in layers]
    if all(bins):
        return [
            _trace("bars", marks, layer, samples) for marks, layer in zip(bins, layers, strict=True)
        ]
    if all(_is_lined(stand, layer) for layer in layers):
        return []
    return [_trace("curve", _vertices(stand, layer), layer, samples) for layer in layers]


def stacked_traces(stand: Stand, samples: Sequence[tuple[Key, Look]]) -> list[Trace]:
    """Areas on each other, or one with no line along its edge."""
    fills = fill_colors(stand)
    if not len(fills):
        return []
    labels = labelled(stand, fills)
    if not is_grounded(stand, labels):
        return []
    layers = stacked(fills, labels)
    # Shaded regions have level edges, and a fill under a line is only its ornament.
    shaped = [layer for layer in layers if _is_shaped(stand, layer)]
    if len(shaped) < max(len(layers) - 1, 1) or (len(layers) == 1 and _is_lined(stand, layers[0])):
        return []
    reach = layers[-1].ends
    if any(
        np.mean(layer.starts[layer.ends > layer.starts + 2] > 2) < 0.5
        for layer in layers
        if layer.starts is not None and (layer.ends > layer.starts + 2).any()
    ):
        return []  # side by side, and not on each other
    return [_trace("curve", _vertices(stand, layer, reach), layer, samples) for layer in layers]


def _trace(
    kind: SeriesKind, marks: Sequence[Mark], layer: Layer, samples: Sequence[tuple[Key, Look]]
) -> Trace:
    near = [(float(apart(look.ground, layer.color)), key) for key, look in samples]
    distance, key = min(near, key=lambda pair: pair[0], default=(np.inf, None))
    keys = (key,) if key and distance < ITS_KEY else ()
    return Trace(kind, Style(to_rgb(layer.color), patch=True), tuple(marks), keys)


def _is_shaped(stand: Stand, layer: Layer) -> bool:
    ends = layer.ends[layer.ends > 0]
    if len(ends) < 4 * stand.text_height:
        return False
    rises = np.abs(np.diff(ends))
    sloping = np.abs(ends[8:] - ends[:-8]) > 0.75
    return bool(sloping.mean() > 0.2 and rises[rises > 12].sum() < 0.5 * rises.sum())


def _is_lined(stand: Stand, layer: Layer) -> bool:
    columns = np.flatnonzero(layer.ends > stand.thickest_line)
    rows = (stand.base + layer.ends[columns]).astype(int) + np.arange(-2, 2)[:, None]
    boldest = stand.contrast[rows.clip(0, stand.rows - 1), columns].max(axis=0)
    sides = (
        stand.contrast[(rows[0] + shift).clip(0, stand.rows - 1), columns] for shift in (-3, 7)
    )
    return bool(
        columns.size and np.mean(boldest > np.maximum(*sides).astype(int) + 2 * INK) > LINED
    )


def _bins(stand: Stand, layer: Layer) -> list[Mark]:
    """The layer as a histogram, if its edge is a flight of steps."""
    heights = _mended(layer.ends, 5).round().astype(np.int16)
    is_steep = np.abs(heights[6:] - heights[:-6]) > 4
    if is_steep.any() and np.mean(np.diff(heights)[3:-2][is_steep] == 0) < 0.5:
        return []  # steps are level between their risers, and a slope is not
    marks = []
    for slot in find_slots(Profile.plain(heights)):
        end = stand.base + float(np.median(layer.ends[round(slot.left) : round(slot.right)]))
        box = stand.box(slot.left, slot.right, stand.base, end)
        marks.append(Mark(box.centre[0], stand.along(end), bar=box))
    return marks


def _vertices(stand: Stand, layer: Layer, reach: Array | None = None) -> list[Mark]:
    ends = _mended(layer.ends, 7)
    starts = None if layer.starts is None else _mended(layer.starts, 7)
    extent = spans(_mended(layer.ends if reach is None else reach, 7) > 0)
    extent = [(start, end) for start, end in extent if end - start > stand.thickest_line]
    if not extent:
        return []
    columns = np.arange(extent[0][0] + 1, extent[-1][1] - 1)  # the outer ones are blends
    corners: set[int] = set()
    for edge in (ends, starts):
        if edge is not None:
            path = np.column_stack([columns, edge[columns]]).astype(np.float32)
            corners.update(
                cv2.approxPolyDP(path, FIDELITY, closed=False)[:, 0, 0].astype(int).tolist()
            )
    return [
        Mark(
            stand.first_column + column + 0.5,
            stand.along(stand.base + float(ends[column])),
            base=None if starts is None else stand.along(stand.base + float(starts[column])),
        )
        for column in sorted(corners)
    ]


def _mended(ends: Array, width: int) -> Array:
    """Without the cracks that upright grid lines and outlines cut into a layer."""
    closed = cv2.morphologyEx(ends[None].astype(np.float32), cv2.MORPH_CLOSE, np.ones((1, width)))[
        0
    ]
    return np.where(ends < closed / 2, closed, ends)
