"""Turns a run of labels into a plot's axis, with its multiplier, range and warnings."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from digitizer.calibration import Calibration
from digitizer.findings import Ruler, Word
from digitizer.geometry import Box, Rgb
from digitizer.layout.bearings import along
from digitizer.layout.marks import labels_of
from digitizer.layout.runs import Run
from digitizer.model import Axis, PanelWarning
from digitizer.scales.dates import partials
from digitizer.scales.labels import Doubt
from digitizer.scales.numerals import multiplier
from digitizer.scales.reading import multiplied, read_scale

_LIKE_A_POWER = re.compile(r"[×x·*.−] ?[1l][0O].{0,3}|[1l]0[^\d.,%kKM].{0,2}|[1l]e.{1,3}")


def ruler_of(run: Run, box: Box, notes: Sequence[Word], unit: float) -> Ruler:
    """`notes` are the words that label no tick, one of which may complete the labels."""
    scale, words = run.scale, run.words
    for note in _at_the_end(run, notes, unit):
        if scale.axis.scale in ("linear", "other") and (found := multiplier(note.text)):
            scale = replace(scale, axis=multiplied(scale.axis, *found))
        elif (
            any(part and part.year for part in partials(note.text))
            and (
                dated := read_scale(labels_of(run.labels, run.places), kind="date", note=note.text)
            )
            and len(dated.agreeing) == len(run.labels)
            and scale.axis.scale in ("date", "category")
        ):
            scale = dated
        else:
            continue
        words = (*words, note)
        break
    name = "x" if run.level else "y"
    unread = [
        warning_of(Doubt("unread-tick", f"'{note.text}' may be a multiplier"), name, note.box)
        for note in _at_the_end(run, notes, unit)
        if words == run.words
        and scale.axis.scale == "linear"
        and _LIKE_A_POWER.fullmatch(note.text)
    ]
    warnings = tuple(unread) + tuple(
        warning_of(doubt, name, None if doubt.label is None else run.labels[doubt.label].box)
        for doubt in scale.doubts
    )
    labels = tuple(zip((label.text for label in run.labels), run.places.pixels, strict=True))
    axis = with_range(scale.axis, box, run.level)
    return Ruler(axis, words, _usual_color(run.words), warnings, labels)


def warning_of(doubt: Doubt, name: str, box: Box | None) -> PanelWarning:
    message = f"the {name} axis is doubtful: {doubt.reason}; --{name}-ticks gives its values"
    return PanelWarning(doubt.code, message, box)


def unread_axis(name: str) -> PanelWarning:
    order = "left to right" if name == "x" else "bottom to top"
    return PanelWarning(
        "unread-axis",
        f"the {name} axis has no labels that can be read; "
        f"give the values of its ticks, {order}, with --{name}-ticks",
    )


def with_range(axis: Axis, box: Box, level: bool) -> Axis:
    if axis.scale == "category":
        return axis
    calibration = Calibration(axis)
    low, high = sorted(calibration.value(end, 0.1) for end in along(box, level))
    return replace(axis, range=(low, high))


def _at_the_end(run: Run, notes: Sequence[Word], unit: float) -> list[Word]:
    """The words where plotting programs print an axis's multiplier, nearest first."""
    if run.level:
        x, y = run.extent.end, run.inner
        room = Box(x - 4 * unit, run.edge, x + 3 * unit, y + 4 * unit)
        room = Box.around([room, Box(x, run.edge - 2 * unit, x, y)]) if run.spine else room
    else:
        x, y = run.edge, run.extent.start
        room = Box(
            x - 2 * unit, y - 3 * unit - (0 if run.spine else run.step), x + 2 * unit, y + unit / 2
        )
    near = (word for word in notes if word.box.intersection(room).area)
    return sorted(near, key=lambda word: word.box.distance_to(x, y))


def _usual_color(words: Sequence[Word]) -> Rgb:
    red, green, blue = np.median([word.color for word in words], axis=0).astype(int).tolist()
    return red, green, blue
