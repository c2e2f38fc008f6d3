"""The plot areas of a scene, with their calibrated axes."""

from __future__ import annotations

from collections.abc import Sequence

from digitizer.findings import Plot, Scene
from digitizer.layout.bearings import Bearing
from digitizer.layout.frames import Frame, Survey, find_frames
from digitizer.layout.rulers import ruler_of
from digitizer.layout.runs import find_runs
from digitizer.options import Options


def find_plots(scene: Scene, options: Options) -> list[Plot]:
    """The plots in reading order."""
    level, upright = Bearing(scene, level=True), Bearing(scene, level=False)
    survey = Survey(scene, level, upright, find_runs(scene, level) + find_runs(scene, upright))
    return [_plot_of(frame, scene) for frame in _in_reading_order(find_frames(survey))]


def _plot_of(frame: Frame, scene: Scene) -> Plot:
    x, y, y2 = (run and ruler_of(run, frame.box, scene) for run in (frame.x, frame.y, frame.y2))
    return Plot(frame.box, x, y, y2, frame.insets)


def _in_reading_order(frames: Sequence[Frame]) -> list[Frame]:
    rows: list[list[Frame]] = []
    for frame in sorted(frames, key=lambda frame: frame.box.top):
        if rows and frame.box.top < min(other.box.centre[1] for other in rows[-1]):
            rows[-1].append(frame)
        else:
            rows.append([frame])
    return [frame for row in rows for frame in sorted(row, key=lambda frame: frame.box.left)]
