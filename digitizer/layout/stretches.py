"""Cuts a lane of words, which may hold the labels of several panels, into single axes.

It is cut in three ways, by the lines beside it, by the numbers that agree on a scale, and by its
gaps. The pieces compete later.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from digitizer.findings import Word
from digitizer.layout.bearings import SHORTEST_AXIS, Bearing, Span, across
from digitizer.layout.marks import REACH, labels_of, unmarked_places
from digitizer.layout.wrapping import merged, stacked
from digitizer.scales.dates import partials
from digitizer.scales.numerals import numerals
from digitizer.scales.reading import agreeing_labels

OVERHANG = 0.8  # text heights by which a label may lie past the end of its spine


class Stretch(NamedTuple):
    words: list[Word]
    facing: int  # 1 if the plot lies at greater pixels than the labels, else -1
    extent: Span
    spine: float | None
    cuts_short: bool = False  # labels of the same scale or spacing go on past its end


def inner_edge(words: Sequence[Word], level: bool, facing: int) -> float:
    """The labels' edge that is nearest the plot."""
    edges = sorted(facing * across(word.box, level)[facing > 0] for word in words)
    return facing * edges[int(0.75 * len(edges))]


class Lane:
    def __init__(self, words: Sequence[Word], bearing: Bearing) -> None:
        self.words, self.bearing = words, bearing
        self.places = unmarked_places(words, bearing.level)

    def stretches(self) -> Iterator[Stretch]:
        """The parts of the lane that one axis may cover, for a plot on either side of it."""
        unit = self.bearing.unit
        for facing in (1, -1):
            spines = self._spines(facing)
            for span, at in spines:
                for piece in dict.fromkeys((span, *self._divided(span, at))):
                    cuts = any(
                        unit < piece.shared(hull) and not self._covers(piece, hull)
                        for hull in self._scales or self._clusters
                    )
                    yield Stretch(self._within(piece, OVERHANG * unit), facing, piece, at, cuts)
            # With no spine to speak for them, only numbers make an axis on the unusual side.
            usual = facing == (-1 if self.bearing.level else 1)
            for hull in self._scales + (self._clusters if usual else []):
                beside = any(self._covers(span, hull) for span, _ in spines)
                if hull.length >= 0.6 * SHORTEST_AXIS * unit and not beside:
                    yield Stretch(self._within(hull, 0.1), facing, hull, None)

    def _covers(self, span: Span, hull: Span) -> bool:
        return all(span.holds(end, OVERHANG * self.bearing.unit) for end in hull)

    def _within(self, span: Span, slack: float) -> list[Word]:
        pairs = zip(self.words, self.places.pixels, strict=True)
        return [word for word, pixel in pairs if span.holds(pixel, slack)]

    def _spines(self, facing: int) -> list[tuple[Span, float]]:
        """The lines beside the lane, less those that a nearer one hides."""
        rules, unit = self.bearing.parallel, self.bearing.unit
        away = facing * (rules.at - inner_edge(self.words, self.bearing.level, facing))
        near = (away > -0.3 * unit) & (away < REACH * unit) & (rules.length >= SHORTEST_AXIS * unit)
        spines: list[tuple[Span, float]] = []
        for index in sorted(np.flatnonzero(near).tolist(), key=lambda index: away[index]):
            span = rules.span(index)
            longest = (max(span.length, other.length) - span.shared(other) for other, _ in spines)
            if all(excess > unit for excess in longest) and self._within(span, unit):
                spines.append((span, float(rules.at[index])))
        return spines

    @cached_property
    def _scales(self) -> list[Span]:
        """Where three labels or more share a scale."""
        labels = labels_of(self.words, self.places)
        found, pending = [], [labels]
        while pending:
            part = pending.pop()
            if sum(bool(numerals(label.text) or partials(label.text)) for label in part) < 3:
                continue
            if len(agreeing := agreeing_labels(part)) >= 3:
                found.append(Span(part[agreeing[0]].pixel, part[agreeing[-1]].pixel))
                pending += [part[: agreeing[0]], part[agreeing[-1] + 1 :]]
        return sorted(found)

    @cached_property
    def _clusters(self) -> list[Span]:
        """The lane cut wherever a gap is much wider than the gaps beside it."""
        groups = stacked(self.words, self.bearing.level)
        if len(groups) < 2:
            return []
        pixels = unmarked_places([merged(group) for group in groups], self.bearing.level).pixels
        gaps = np.diff(pixels)
        beside = np.minimum(np.r_[gaps[1:], np.inf], np.r_[np.inf, gaps[:-1]])
        firsts = np.cumsum([0, *map(len, groups)])
        pieces = np.split(np.arange(len(groups)), np.flatnonzero(gaps > 1.25 * beside) + 1)
        return [
            Span(
                self.places.pixels[firsts[piece[0]]], self.places.pixels[firsts[piece[-1] + 1] - 1]
            )
            for piece in pieces
            if len(piece) > 1
        ]

    def _divided(self, span: Span, at: float) -> Iterator[Span]:
        """A spine that facets share, cut where a wall stands between two scales."""
        rules, unit = self.bearing.crossing, self.bearing.unit
        held = [hull for hull in self._scales if span.shared(hull) > unit]
        start = span.start
        for before, after in pairwise(held):
            gap = Span(before.end, after.start)
            is_wall = (rules.length > SHORTEST_AXIS * unit) & (
                rules.shared(Span(at, at)) > -unit / 2
            )
            walls = np.flatnonzero(is_wall & rules.within(gap, 0.4 * unit))
            if walls.size:
                prominence = rules.width[walls] - np.abs(rules.at[walls] - gap.middle) / (10 * unit)
                cut = float(rules.at[walls[prominence.argmax()]])
                yield Span(start, cut)
                start = cut
        yield Span(start, span.end)
