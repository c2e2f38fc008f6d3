"""Arrows and leader lines that run from a label to what it names."""

from __future__ import annotations

import cv2
import numpy as np

from digitizer.findings import Scene
from digitizer.geometry import Array
from digitizer.legend.phrases import Phrase

CONTRAST = 60  # of 255: a leader is drawn in firm ink, and grid lines are not
DIRECTIONS = 180

# In text heights.
START = 1.3  # from the label
SHORTEST = 1.2
LONGEST = 16.0


def leader_tip(label: Phrase, scene: Scene) -> tuple[float, float] | None:
    """The far end of a straight stroke that begins by the label and points away from it."""
    unit, box = label.height, label.box
    rows, columns = box.grown(LONGEST * unit).slices()
    grey = cv2.cvtColor(scene.pixels[rows, columns], cv2.COLOR_RGB2GRAY).astype(np.int16)
    ink = np.abs(grey - int(np.median(grey[::4, ::4]))) > CONTRAST
    for word in scene.words:
        ink[word.box.grown(1).moved(-columns.start, -rows.start).slices()] = False
    local = box.moved(-columns.start, -rows.start)
    near_rows, near_columns = local.grown(START * unit).slices()
    near = ink[near_rows, near_columns].astype(np.uint8)
    count, pieces = cv2.connectedComponents(near)
    best: tuple[float, Array] | None = None
    for piece in range(1, count):
        points = np.argwhere(pieces == piece)[:, ::-1] + (near_columns.start, near_rows.start)
        gaps = np.hypot(*np.maximum(np.maximum(local[:2] - points, points - local[2:]), 0).T)
        start = points[gaps.argmin()]
        stroke = _longest_stroke(ink, start, unit)
        tip = start + stroke
        away = local.distance_to(*tip) - gaps.min()
        length = float(np.hypot(*stroke))
        # A data line that passes by goes on behind its nearest point too.
        passes = _run(ink, start, -stroke[None] / max(length, 1), unit).max() > unit / 2
        is_leader = SHORTEST * unit < length < LONGEST * unit - 2 and away > length / 2
        if is_leader and not passes and (best is None or gaps.min() < best[0]):
            best = float(gaps.min()), tip
    if best is None:
        return None
    return float(best[1][0] + columns.start), float(best[1][1] + rows.start)


def _longest_stroke(ink: Array, start: Array, unit: float) -> Array:
    angles = np.linspace(0, 2 * np.pi, DIRECTIONS, endpoint=False)
    directions = np.column_stack([np.cos(angles), np.sin(angles)])
    runs = _run(ink, start, directions, LONGEST * unit)
    stroke: Array = directions[runs.argmax()] * runs.max()
    return stroke


def _run(ink: Array, start: Array, directions: Array, longest: float) -> Array:
    """For each direction, how far ink goes on from `start`, to within a pixel on either side."""
    steps = np.arange(1, max(longest, 2))
    places = start + steps[None, :, None] * directions[:, None]
    on_ink = np.zeros(places.shape[:2], bool)
    for side in (-0.7, 0, 0.7):
        x, y = np.rint(places + side * directions[:, None, ::-1] * (1, -1)).astype(int).T
        inside = (x >= 0) & (y >= 0) & (x < ink.shape[1]) & (y < ink.shape[0])
        on_ink |= (inside & ink[y * inside, x * inside]).T
    runs: Array = np.logical_and.accumulate(on_ink, axis=1).sum(axis=1)
    return runs
