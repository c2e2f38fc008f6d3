"""Measures the shaded band around a line."""

from __future__ import annotations

import cv2
import numpy as np

from digitizer.geometry import Array
from digitizer.pixels.centreline import Line
from digitizer.pixels.ink import Ink, sample
from digitizer.pixels.paths import best_paths
from digitizer.pixels.shades import squared_lengths

_FAINTEST = 0.06  # the least opacity of a band
_STRIDE = 3  # pixel columns between measurements
_LEAST_SHARE = 0.6  # of a line's length at which each edge must be seen


def band_edges(ink: Ink, line: Line) -> tuple[Array, Array] | None:
    """The top and bottom of its band at each of a line's columns, if it has a band.

    A translucent band adds the line's own tint to whatever lies beneath, so its edges are steps
    in that direction, also where other bands overlap it.
    """
    x, y = line.x[::_STRIDE], line.y[::_STRIDE]
    near = np.array([-1, 1])[:, None] * (line.width / 2 + 2.5)
    beside = sample(ink.tint, np.stack(np.broadcast_arrays(x, y + near), axis=-1))
    if (beside @ line.tint > _FAINTEST * line.tint @ line.tint).mean(axis=1).min() < _LEAST_SHARE:
        return None
    reach = np.arange(line.width / 2 + 1, ink.shape[0] / 2)
    edges = []
    for sign in (-1, 1):
        places = np.stack(np.broadcast_arrays(x[:, None], y[:, None] + sign * reach), axis=-1)
        distance = _edge(sample(ink.tint, places), line.tint)
        if distance is None:
            return None
        edges.append(line.y + sign * np.interp(line.x, x, reach[0] + distance))
    return edges[0], edges[1]


def _edge(tints: Array, tint: Array) -> Array | None:
    """For each column, the distance of the step at which the tint falls away."""
    flat = cv2.medianBlur(tints, 5)  # takes out grid lines and other series' lines
    steps = flat[:, :-3] - flat[:, 3:]
    along = steps @ (tint / np.linalg.norm(tint))
    aligned = np.clip(along / (np.sqrt(squared_lengths(steps)) + 2), 0, 1) ** 8
    evidence = aligned * np.minimum(along / 20, 1)
    (path,) = best_paths((0.05 - evidence)[:, None], np.full_like(evidence, 0.05)[:, None])
    columns, rows = path.T
    seen = evidence[columns, rows] > 0.2
    if len(np.unique(columns[seen])) < _LEAST_SHARE * len(tints):
        return None
    around = np.clip(rows[seen, None] + np.arange(-2, 3), 0, along.shape[1] - 1)
    weights = np.maximum(along[columns[seen, None], around], 1e-6)
    middles = (weights * around).sum(axis=1) / weights.sum(axis=1) + 1.5
    return np.asarray(np.interp(np.arange(len(tints)), columns[seen], middles))
