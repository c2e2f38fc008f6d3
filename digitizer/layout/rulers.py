"""Turns a run of labels into a plot's axis, with its multiplier, range and warnings."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from digitizer.calibration import Calibration
from digitizer.findings import Ruler, Scene, Word
from digitizer.geometry import Box, Rgb
from digitizer.layout.bearings import along
from digitizer.layout.runs import Run
from digitizer.model import Axis, PanelWarning
from digitizer.scales.numerals import multiplier
from digitizer.scales.reading import multiplied


def ruler_of(run: Run, box: Box, scene: Scene) -> Ruler:
    axis, words = run.scale.axis, run.words
    if axis.scale == "linear":
        for word in _end_notes(run, scene):
            if found := multiplier(word.text):
                axis, words = multiplied(axis, *found), (*words, word)
                break
    name = "x" if run.level else "y"
    warnings = tuple(
        PanelWarning(
            doubt.code,
            f"the {name} axis is doubtful: {doubt.reason}; --{name}-ticks or --{name}-scale sets it",
            None if doubt.label is None else run.words[doubt.label].box,
        )
        for doubt in run.scale.doubts
    )
    return Ruler(with_range(axis, box, run.level), words, _usual_color(run.words), warnings)


def with_range(axis: Axis, box: Box, level: bool) -> Axis:
    if axis.scale == "category":
        return axis
    calibration = Calibration(axis)
    ends = along(box, level)
    low, high = sorted(calibration.value(end, 0.1) for end in ends)  # type: ignore[type-var]
    return replace(axis, range=(low, high))


def _end_notes(run: Run, scene: Scene) -> list[Word]:
    """The words where plotting programs print an axis's multiplier, nearest first."""
    unit = scene.text_height
    if run.level:
        corner = (run.extent.end, run.inner)
        room = Box(
            corner[0] - 4 * unit, run.edge - 2 * unit, corner[0] + 3 * unit, run.inner + 4 * unit
        )
    else:
        corner = (run.edge, run.extent.start)
        room = Box(corner[0] - 2 * unit, corner[1] - 3 * unit, corner[0] + 2 * unit, corner[1])
    near = (w for w in scene.words if w not in run.words and w.box.intersection(room).area)
    return sorted(near, key=lambda word: word.box.distance_to(*corner))


def _usual_color(words: Sequence[Word]) -> Rgb:
    red, green, blue = np.median([word.color for word in words], axis=0).astype(int).tolist()
    return red, green, blue
