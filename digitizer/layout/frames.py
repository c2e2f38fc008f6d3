"""Pairs level runs of labels with upright ones. Each pair proposes a plot area, and the best stay."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from digitizer.findings import Scene
from digitizer.geometry import Box
from digitizer.layout.bearings import Bearing, Span, across, along
from digitizer.layout.runs import SHORTEST_AXIS, Run

# Sizes in text heights.
NEAR = 3.5  # from labels to the plot area
LEAST_SCORE = 5.0
MOST_RUNS = 80


@dataclass(frozen=True, eq=False)
class Frame:
    """A plot area with the labels that measure it, which may be a neighbour's."""

    box: Box
    x: Run | None
    y: Run | None
    score: float
    y2: Run | None = None
    insets: tuple[Box, ...] = ()

    @property
    def runs(self) -> list[Run]:
        return [run for run in (self.x, self.y, self.y2) if run]


@dataclass(frozen=True, eq=False)
class Survey:
    """A scene's rules as each direction sees them, and its runs of labels."""

    scene: Scene
    level: Bearing
    upright: Bearing
    runs: Sequence[Run]

    @property
    def unit(self) -> float:
        return self.scene.text_height

    def bearing(self, level: bool) -> Bearing:
        return self.level if level else self.upright

    def best_runs(self, level: bool) -> list[Run]:
        runs = (run for run in self.runs if run.level == level)
        return sorted(runs, key=lambda run: -run.score)[:MOST_RUNS]


def find_frames(survey: Survey) -> list[Frame]:
    xs, ys = survey.best_runs(level=True), survey.best_runs(level=False)
    proposals = [frame for x in xs for y in ys if (frame := _cornered(x, y, survey))]
    frames = _chosen(proposals, [], survey)
    while more := _chosen(_borrowing(frames, survey), frames, survey)[len(frames) :]:
        frames += more
    return _with_twins(frames, survey)


def _reach(run: Run, unit: float) -> float:
    """How far past its known extent an axis may go on."""
    pixels = run.places.pixels
    step = max(np.diff(pixels)) if len(pixels) > 1 else 0.0
    return NEAR * unit + (step if run.spine is None else 0.0)


def _cornered(x: Run, y: Run, survey: Survey) -> Frame | None:
    """The plot of two runs that meet at a corner, or cross."""
    unit = survey.unit
    if not (x.numeric or y.numeric):
        return None
    far = 3 if x.numeric and y.numeric else 1.5
    if not (
        x.extent.holds(y.edge, far * _reach(x, unit))
        and y.extent.holds(x.edge, far * _reach(y, unit))
    ):
        return None
    if len(set(map(id, x.words)) & set(map(id, y.words))) > 1:
        return None
    width, height = _side(x, y, survey), _side(y, x, survey)
    box = Box(width.start, height.start, width.end, height.end)
    if min(box.width, box.height) < SHORTEST_AXIS * unit:
        return None
    score = x.score + y.score - _misplacement(x, y, box, unit) - _misplacement(y, x, box, unit)
    return Frame(box, x, y, score - _clutter(box, (x, y), survey))


def _side(run: Run, other: Run, survey: Survey) -> Span:
    """The plot area's stretch along `run`: its spine's, or else that of the grid or the labels."""
    bearing, unit = survey.bearing(run.level), survey.unit
    pixels = run.places.pixels
    start, end = min(run.extent.start, pixels[0]), max(run.extent.end, pixels[-1])
    if run.spine is None:
        start, end = pixels[0], pixels[-1]
        if not run.numeric:
            half = (end - start) / max(len(pixels) - 1, 1) / 2
            start, end = start - half, end + half
    rules = bearing.parallel
    reach = _reach(run, unit)
    grid = rules.within(other.extent, 0.5 * unit) & (
        rules.shared(Span(start, end)) > 0.7 * (end - start)
    )
    grid &= (rules.start > start - reach) & (rules.end < end + reach)
    if grid.sum() >= 2:
        start = min(start, float(np.median(rules.start[grid])))
        end = max(end, float(np.median(rules.end[grid])))
    # The plot reaches to the other axis, unless the two cross.
    if other.facing > 0 and other.edge < start + 1.5 * unit:
        start = (
            other.edge
            if other.spine is not None
            else max(min(start, other.edge + unit), other.edge)
        )
    if other.facing < 0 and other.edge > end - 1.5 * unit:
        end = (
            other.edge if other.spine is not None else min(max(end, other.edge - unit), other.edge)
        )
    return Span(start, end)


def _misplacement(run: Run, other: Run, box: Box, unit: float) -> float:
    """What speaks against a run's being this box's axis: its side, and its distance."""
    span = across(box, run.level)
    inside = run.facing * (run.edge - span[run.facing < 0]) / unit
    usual = run.facing == (-1 if run.level else 1)
    cost = 0.0 if usual else 2.0
    if inside > 1.5:  # the axes cross
        crossing = run.spine is not None and run.places.marked and run.numeric
        cost += (2.0 if crossing else 8.0) + 4 * (inside * unit > 0.9 * span.length)
    gap = max(other.extent.start - run.edge, run.edge - other.extent.end, 0)
    cost += 0.3 * max(gap - (_reach(other, unit) - 2 * unit), 0) / unit
    return cost + 0.3 * abs(run.edge - run.inner) / unit


def _clutter(box: Box, runs: Sequence[Run], survey: Survey) -> float:
    """What speaks against a box's being a plot: it is filled with text, as a table is."""
    own = {id(word) for run in runs for word in run.words}
    inner = box.grown(-0.3 * survey.unit)
    text = sum(
        word.box.area
        for word in survey.scene.words
        if id(word) not in own and inner.contains(*word.box.centre)
    )
    return 60 * max(text / box.area - 0.07, 0)


def _chosen(proposals: Sequence[Frame], kept: Sequence[Frame], survey: Survey) -> list[Frame]:
    """`kept`, and the best proposals that take neither another's room nor its labels."""
    frames = list(kept)
    for frame in sorted(proposals, key=lambda frame: -frame.score):
        if frame.score < LEAST_SCORE:
            break
        if any(_takes_labels(frame, other, shares=bool(kept)) for other in frames):
            continue
        overlapping = [other for other in frames if _overlap(frame.box, other.box) > 0.15]
        if not overlapping:
            frames.append(frame)
        elif not kept:
            _nest(frame, overlapping[0], frames)
    return frames


def _overlap(one: Box, other: Box) -> float:
    return one.intersection(other).area / min(one.area, other.area)


def _takes_labels(frame: Frame, other: Frame, shares: bool) -> bool:
    theirs = {id(word) for run in other.runs for word in run.words}
    return any(
        sum(id(word) in theirs for word in run.words) > 0.4 * len(run.words)
        for run in frame.runs
        if not (shares and run in other.runs)
    )


def _nest(frame: Frame, other: Frame, frames: list[Frame]) -> None:
    """Keeps the smaller of two plots as an inset, if it lies within the larger."""
    small, large = sorted((frame, other), key=lambda each: each.box.area)
    proven = all(run.spine is not None for run in frame.runs) and frame.score > 1.6 * LEAST_SCORE
    if proven and _overlap(small.box, large.box) > 0.85 and small.box.area < 0.5 * large.box.area:
        inset = Box.around([small.box, *(word.box for run in small.runs for word in run.words)])
        if all(_overlap(inset, known) < 0.5 for known in large.insets):
            frames[frames.index(other)] = replace(large, insets=(*large.insets, inset))


def _borrowing(frames: Sequence[Frame], survey: Survey) -> list[Frame]:
    """Plots that share one axis or both with those already found."""
    proposals = []
    spent = {id(word) for frame in frames for run in frame.runs for word in run.words}
    free = [
        run
        for run in survey.runs
        if sum(id(word) in spent for word in run.words) <= 0.4 * len(run.words)
    ]
    for frame in frames:
        for run in free:
            if proposal := _beside(frame, run, survey):
                proposals.append(proposal)
        for other in frames:
            box = Box(frame.box.left, other.box.top, frame.box.right, other.box.bottom)
            if all(_overlap(box, known.box) < 0.15 for known in frames) and _is_drawn(box, survey):
                proposals.append(Frame(box, frame.x, other.y, LEAST_SCORE))
    return proposals


def _beside(frame: Frame, run: Run, survey: Survey) -> Frame | None:
    """The plot that has `run` for one axis and takes the other from `frame`."""
    lent = frame.y if run.level else frame.x
    kin = frame.x if run.level else frame.y
    if lent is None or kin is None or run.facing != kin.facing:
        return None
    if abs(run.inner - kin.inner) > 1.5 * survey.unit and (
        run.spine is None or abs(run.spine - kin.edge) > 0.5 * survey.unit
    ):
        return None
    if not (run.numeric or lent.numeric):
        return None
    shared = across(frame.box, run.level)
    own = _side(run, replace(lent, extent=shared, facing=0), survey)
    if run.spine is None and np.ptp(kin.places.pixels) > 0:
        like = along(frame.box, run.level)
        if abs(np.ptp(run.places.pixels) - np.ptp(kin.places.pixels)) < survey.unit:
            shift = run.places.pixels[0] - kin.places.pixels[0]
            own = Span(like.start + shift, like.end + shift)
    if own.length < SHORTEST_AXIS * survey.unit:
        return None
    width, height = (own, shared) if run.level else (shared, own)
    box = Box(width.start, height.start, width.end, height.end)
    score = run.score + 2 + 2 * _is_drawn(box, survey) - _clutter(box, (run,), survey)
    return Frame(box, *((run, lent) if run.level else (lent, run)), score)


def _is_drawn(box: Box, survey: Survey) -> bool:
    """Whether two lines or more run through the whole of a box, and end with it."""
    count = 0
    for level in (True, False):
        rules, span = survey.bearing(level).parallel, along(box, level)
        through = rules.within(across(box, level), survey.unit)
        count += int((through & (rules.shared(span) > 0.8 * span.length)).sum())
    return count >= 2


def _with_twins(frames: Sequence[Frame], survey: Survey) -> list[Frame]:
    """Gives each plot the numbers down its other side, where they are a scale of their own."""
    spent = {id(word) for frame in frames for run in frame.runs for word in run.words}
    result = []
    for frame in frames:
        span = along(frame.box, level=False)
        twins = [
            run
            for run in survey.runs
            if frame.y
            and not run.level
            and run.numeric
            and run.score >= 3
            and run.facing == -frame.y.facing
            and -0.5
            < run.facing * (along(frame.box, True)[run.facing < 0] - run.inner) / survey.unit
            < NEAR
            and span.shared(run.extent) > 0.8 * run.extent.length > 0.3 * span.length
            and not any(id(word) in spent for word in run.words)
        ]
        twin = max(twins, key=lambda run: run.score, default=None)
        if twin and twin.facing > 0:
            frame = replace(frame, y=twin, y2=frame.y)
        elif twin:
            frame = replace(frame, y2=twin)
        result.append(frame)
    return result
