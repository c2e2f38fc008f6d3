"""Runs of labels that may be an axis, each with the stretch that it measures and a score.

A lane of words may hold the labels of several panels. It is cut up in three ways, by the lines
beside it, by the numbers that agree on a scale, and by its gaps, and the pieces compete later.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from digitizer.findings import Scene, Word
from digitizer.layout.bearings import Bearing, Span, across, along
from digitizer.layout.lanes import find_lanes
from digitizer.layout.marks import REACH, Places, find_places, unmarked_places
from digitizer.scales.dates import partials
from digitizer.scales.labels import Label, Scale
from digitizer.scales.numerals import numerals
from digitizer.scales.reading import agreeing_labels, read_scale

SHORTEST_AXIS = 3.0  # text heights
MOST_WORDS = 1200  # more are a page of text, of which the numbers are enough


@dataclass(frozen=True, eq=False)
class Run:
    level: bool
    facing: int  # 1 if the plot lies at greater pixels than the labels, else -1
    words: tuple[Word, ...]
    inner: float  # the labels' edge that is nearest the plot
    extent: Span
    spine: float | None  # the line beside the labels
    places: Places
    scale: Scale
    score: float

    @property
    def numeric(self) -> bool:
        return self.scale.axis.scale != "category"

    @property
    def edge(self) -> float:
        return self.inner if self.spine is None else self.spine


def find_runs(scene: Scene, bearing: Bearing) -> list[Run]:
    words = sorted(scene.words, key=lambda word: not numerals(word.text))[:MOST_WORDS]
    runs: dict[object, Run | None] = {}
    for lane in find_lanes(words, bearing.level):
        groups = list(_agreeing_groups(lane, bearing.level))
        for facing in (1, -1):
            for extent, spine in _stretches(lane, groups, bearing, facing):
                members = _members(lane, extent, bearing)
                key = (tuple(map(id, members)), facing, round(extent.start), round(extent.end))
                if members and key not in runs:
                    runs[key] = make_run(members, bearing, facing, extent, spine)
    return [run for run in runs.values() if run and run.score > 0]


def labels_of(words: Sequence[Word], places: Places) -> list[Label]:
    return [
        Label(word.text, pixel, tolerance, word.guesses, word.confidence)
        for word, pixel, tolerance in zip(words, places.pixels, places.tolerances, strict=True)
    ]


def make_run(
    words: Sequence[Word], bearing: Bearing, facing: int, extent: Span, spine: float | None
) -> Run | None:
    inner = _inner_edge(words, bearing.level, facing)
    places = find_places(words, bearing, inner, facing, extent)
    if len(words) == 1 and not places.marked:
        return None
    if len(words) > 1 and np.diff(places.pixels).min() < 0.5 * bearing.unit:
        return None
    marks = [mark for mark in places.marks if extent.holds(mark, 1)]
    scale = read_scale(labels_of(words, places), marks)
    if scale is None:
        return None
    score = _score(scale, places, extent, spine is not None)
    return Run(bearing.level, facing, tuple(words), inner, extent, spine, places, scale, score)


def _score(scale: Scale, places: Places, extent: Span, has_spine: bool) -> float:
    """Roughly the logarithm of the odds that these words label an axis."""
    count, agreeing = len(places.pixels), len(scale.agreeing)
    marked = places.marked / count
    support = 1.5 * marked * min(count, 4) / 2 + has_spine
    if scale.axis.scale != "category" and (scale.axis.scale != "other" or not scale.doubts):
        proof = 2.0 * min(agreeing - 2, 3) + 0.3 * agreeing if agreeing > 1 else 1.0
        return 1 + support + proof - 0.7 * (count - agreeing)
    if count == 1:
        return support - 1.5
    gaps = np.diff(places.pixels)
    even = np.abs(gaps / np.median(gaps) - 1) < 0.12
    margins = np.array([places.pixels[0] - extent.start, extent.end - places.pixels[-1]])
    vacant = np.maximum(margins / np.median(gaps) - 1.2, 0).sum()
    regularity = min(even.sum() - 1, 3) * 0.7 - min((~even).sum(), 4) * 0.7
    return float(0.5 + support + regularity + 0.15 * min(count, 20) - min(vacant, 3))


def _inner_edge(words: Sequence[Word], level: bool, facing: int) -> float:
    edges = sorted(facing * across(word.box, level)[facing > 0] for word in words)
    return facing * edges[int(0.75 * len(edges))]


def _members(lane: Sequence[Word], extent: Span, bearing: Bearing) -> list[Word]:
    pixels = unmarked_places(lane, bearing.level).pixels
    slack = 0.8 * bearing.unit
    return [word for word, pixel in zip(lane, pixels, strict=True) if extent.holds(pixel, slack)]


def _agreeing_groups(lane: Sequence[Word], level: bool) -> Iterator[list[Word]]:
    """The sets of three or more labels, one after another along the lane, that share a scale."""
    if sum(bool(numerals(word.text) or partials(word.text)) for word in lane) < 3:
        return
    agreeing = agreeing_labels(labels_of(lane, unmarked_places(lane, level)))
    if len(agreeing) >= 3:
        yield [lane[index] for index in agreeing]
        yield from _agreeing_groups(lane[: agreeing[0]], level)
        yield from _agreeing_groups(lane[agreeing[-1] + 1 :], level)


def _stretches(
    lane: Sequence[Word], groups: Sequence[Sequence[Word]], bearing: Bearing, facing: int
) -> Iterator[tuple[Span, float | None]]:
    """Stretches of the lane that one axis may cover, each with its spine."""
    rules, unit = bearing.parallel, bearing.unit
    away = facing * (rules.at - _inner_edge(lane, bearing.level, facing))
    beside = np.flatnonzero((away > -0.3 * unit) & (away < REACH * unit))
    middles = [along(word.box, bearing.level).middle for word in lane]
    spines = [
        (rules.span(index), float(rules.at[index]))
        for index in beside[np.argsort(away[beside], kind="stable")]
        if rules.length[index] >= SHORTEST_AXIS * unit
    ]
    for span, at in spines:
        held = [group for group in groups if span.shared(_hull(group, bearing.level)) > unit]
        if len(held) > 1:
            yield from ((piece, at) for piece in _divided(span, at, held, bearing))
        if any(span.holds(middle, unit) for middle in middles):
            yield span, at
    for group in (*groups, *_close_groups(lane, bearing.level)):
        hull = _hull(group, bearing.level)
        if hull.length >= 0.6 * SHORTEST_AXIS * unit and not any(
            span.holds(hull.start, 1.5 * unit) and span.holds(hull.end, 1.5 * unit)
            for span, _ in spines
        ):
            yield hull, None


def _hull(words: Sequence[Word], level: bool) -> Span:
    pixels = unmarked_places(words, level).pixels
    return Span(pixels[0], pixels[-1])


def _close_groups(lane: Sequence[Word], level: bool) -> Iterator[list[Word]]:
    """The lane cut wherever a gap is much wider than the gaps beside it."""
    gaps = np.diff(unmarked_places(lane, level).pixels)
    if not gaps.size:
        return
    beside = np.minimum(np.r_[gaps[1:], np.inf], np.r_[np.inf, gaps[:-1]])
    cuts = np.flatnonzero(gaps > 1.25 * beside) + 1
    for piece in np.split(np.arange(len(lane)), cuts):
        if len(piece) > 1:
            yield [lane[index] for index in piece]


def _divided(
    span: Span, at: float, groups: Sequence[Sequence[Word]], bearing: Bearing
) -> Iterator[Span]:
    """A spine that facets share, cut between their labels, at a wall if one stands there."""
    rules, unit = bearing.crossing, bearing.unit
    is_wall = (rules.length > SHORTEST_AXIS * unit) & (rules.shared(Span(at, at)) > -0.5 * unit)
    hulls = sorted(_hull(group, bearing.level) for group in groups)
    start = span.start
    for before, after in zip(hulls, hulls[1:], strict=False):
        gap = Span(before.end, after.start)
        walls = np.flatnonzero(is_wall & rules.within(gap, 0.4 * unit))
        prominence = rules.width[walls] - np.abs(rules.at[walls] - gap.middle) / (10 * unit)
        cut = float(rules.at[walls[prominence.argmax()]]) if walls.size else gap.middle
        yield Span(start, cut)
        start = cut
    yield Span(start, span.end)
