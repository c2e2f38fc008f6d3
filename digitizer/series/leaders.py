"""Arrows and leader lines that run from a label to what it names."""

from __future__ import annotations

from collections.abc import Iterator

import cv2
import numpy as np

from digitizer.findings import Scene
from digitizer.geometry import Array, Box, Mask
from digitizer.legend.phrases import Phrase

CONTRAST = 60  # of 255: a leader is drawn in firm ink, and grid lines are not
FAN = np.radians(np.arange(-15, 15.1, 0.5))  # a short stub gives its direction only roughly

# In text heights.
START = 1.3  # from the label
SHORTEST = 1.2
LONGEST = 16.0


def leader_tip(label: Phrase, scene: Scene) -> Array | None:
    """The far end of a straight stroke that begins by the label and points away from it."""
    unit = label.height
    rows, columns = label.box.grown((START + LONGEST) * unit).slices()
    grey = cv2.cvtColor(scene.pixels[rows, columns], cv2.COLOR_RGB2GRAY).astype(np.int16)
    ink = np.abs(grey - int(np.median(grey[::4, ::4]))) > CONTRAST
    for word in scene.words:
        ink[word.box.grown(1).moved(-columns.start, -rows.start).slices()] = False
    box = label.box.moved(-columns.start, -rows.start)
    thick = cv2.dilate(ink.astype(np.uint8), np.ones((3, 3), np.uint8))  # a ray is never dead on
    for start, heading in _stubs(ink, box, unit):
        fan = np.column_stack([np.cos(heading + FAN), np.sin(heading + FAN)])
        runs = _runs(thick, start, fan, LONGEST * unit)
        length, direction = runs.max(), fan[runs == runs.max()].mean(axis=0)
        tip: Array = start + length * direction
        points_away = box.distance_to(*tip) - box.distance_to(*start) > length / 2
        # A data line that passes by goes on behind its nearest point too.
        passes = _runs(thick, start, -direction[None], unit)[0] > unit / 2
        if SHORTEST * unit < length < LONGEST * unit - 2 and points_away and not passes:
            return np.asarray(np.add(tip, (columns.start, rows.start)))
    return None


def gaps_to(box: Box, points: Array) -> Array:
    """How far each (x, y) lies from a box."""
    gaps: Array = np.hypot(*np.maximum(np.maximum(box[:2] - points, points - box[2:]), 0).T)
    return gaps


def _stubs(ink: Mask, box: Box, unit: float) -> Iterator[tuple[Array, float]]:
    """Where each piece of ink around a label begins and the way it leads, the nearest first."""
    rows, columns = box.grown((START + SHORTEST) * unit).slices()
    count, pieces = cv2.connectedComponents(ink[rows, columns].astype(np.uint8))
    corner = np.array([columns.start, rows.start])
    clouds = [np.argwhere(pieces == piece)[:, ::-1] + corner for piece in range(1, count)]
    for points in sorted(clouds, key=lambda points: gaps_to(box, points).min()):
        gaps = gaps_to(box, points)
        if gaps.min() <= START * unit:
            start = points[gaps <= gaps.min() + 1.5].mean(axis=0)
            offsets = points - start
            across, down = offsets[np.hypot(*offsets.T) <= 2 * unit].sum(axis=0)
            yield start, float(np.arctan2(down, across))


def _runs(ink: Mask, start: Array, directions: Array, longest: float) -> Array:
    """For each direction, how far ink goes on from `start`."""
    steps = np.arange(1, max(longest, 2))
    x, y = np.rint(start + steps[:, None, None] * directions).astype(int).T
    inside = (x >= 0) & (y >= 0) & (x < ink.shape[1]) & (y < ink.shape[0])
    on_ink = inside & (ink[y * inside, x * inside] > 0)
    runs: Array = np.logical_and.accumulate(on_ink, axis=1).sum(axis=1)
    return runs
