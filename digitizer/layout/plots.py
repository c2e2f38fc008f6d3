"""The plot areas of a scene, with their calibrated axes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from digitizer.findings import Plot, Scene
from digitizer.geometry import Box
from digitizer.layout.bearings import Span, across, along, box_of
from digitizer.layout.frames import choose_frames
from digitizer.layout.proposals import Frame
from digitizer.layout.rulers import ruler_of, unread_axis
from digitizer.layout.survey import Survey
from digitizer.layout.unscaled import unscaled_frames

INK_GAP = 1.2  # text heights of bare paper at which the data has ended


def find_plots(scene: Scene) -> list[Plot]:
    """The plots in reading order."""
    survey = Survey(scene)
    frames = choose_frames(survey)
    frames += unscaled_frames(frames, survey)
    spent = {word for frame in frames for run in frame.own_runs for word in run.ids}
    notes = [word for word in scene.words if id(word) not in spent]
    plots = []
    for frame in _in_reading_order(frames):
        box = _opened(frame, frames, survey).box
        x, y, y2 = (
            run and ruler_of(run, box, notes, survey.unit) for run in (frame.x, frame.y, frame.y2)
        )
        missing = [unread_axis(name) for name, ruler in (("x", x), ("y", y)) if ruler is None]
        # Numbers printed on bars may yet stand in for the one axis.
        warnings = tuple(missing) if not frame.score else ()
        plots.append(Plot(box, x, y, y2, frame.insets, warnings=warnings))
    return plots


def _in_reading_order(frames: Sequence[Frame]) -> list[Frame]:
    rows: list[list[Frame]] = []
    for frame in sorted(frames, key=lambda frame: frame.box.top):
        if rows and frame.box.top < min(other.box.centre[1] for other in rows[-1]):
            rows[-1].append(frame)
        else:
            rows.append([frame])
    return [frame for row in rows for frame in sorted(row, key=lambda frame: frame.box.left)]


def _opened(frame: Frame, frames: Sequence[Frame], survey: Survey) -> Frame:
    """The frame grown over data that runs on past its last tick or grid line."""
    box = frame.box
    for level in (True, False):
        run = frame.run(level)
        ends = list(along(box, level))
        for which, outwards in ((0, -1), (1, 1)):
            if run and _is_open(box, level, which, run.places.pixels[-which], survey):
                room = Span(*sorted((ends[which], ends[which] + outwards * run.step)))
                strip = box_of(room, across(box, level), level)
                others = [other.box for other in frames if other is not frame]
                ends[which] += outwards * _ink_beyond(strip, level, outwards, others, survey)
        box = box_of(Span(*ends), across(box, level), level)
    return replace(frame, box=box)


def _is_open(box: Box, level: bool, which: int, last_label: float, survey: Survey) -> bool:
    """Whether a side is bare, or no more than the last line of a grid."""
    side, breadth = along(box, level)[which], across(box, level)
    rules = survey.bearing(not level).parallel
    walls = (np.abs(rules.at - side) < 0.4 * survey.unit) & (
        rules.shared(breadth) > 0.8 * breadth.length
    )
    if not walls.any():
        return True
    spines = survey.bearing(level).parallel
    framed = (
        spines.within(breadth, survey.unit / 2)
        & (spines.shared(along(box, level)) > 0.9 * along(box, level).length)
    ).any()
    return abs(side - last_label) < 0.4 * survey.unit and not framed


def _ink_beyond(
    strip: Box, level: bool, outwards: int, others: Sequence[Box], survey: Survey
) -> float:
    """How far into a strip beside the plot its ink goes on."""
    strip = strip.intersection(Box(0, 0, *survey.scene.pixels.shape[1::-1]))
    if min(strip.width, strip.height) < 2:
        return 0.0
    inked = np.flatnonzero(survey.ink(strip).any(axis=int(not level))[::outwards])
    gaps = np.flatnonzero(np.diff(inked, prepend=0) > INK_GAP * survey.unit)
    reached = inked[: gaps[0]] if gaps.size else inked
    if not reached.size:
        return 0.0
    start = along(strip, level)[outwards < 0]
    limits = [
        outwards * (along(other, level)[outwards < 0] - start) / 2
        for other in others
        if other.intersection(strip).area
    ]
    return max(min([float(reached[-1]) + 1, *limits]), 0.0)
