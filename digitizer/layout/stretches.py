"""Cuts a lane of words, which may hold the labels of several panels, into single axes.

It is cut in three ways, by the lines beside it, by the numbers that agree on a scale, and by its
gaps. The pieces compete later.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np

from digitizer.findings import Word
from digitizer.geometry import Mask
from digitizer.layout.bearings import SHORTEST_AXIS, Bearing, Span, across
from digitizer.layout.marks import REACH, labels_of, unmarked_places
from digitizer.layout.wrapping import merged, stacked
from digitizer.scales.dates import partials
from digitizer.scales.numerals import numerals
from digitizer.scales.reading import agreeing_labels

SEVERAL_PANELS = 4.0  # the penalty for labels that seem to be those of more than one
DARK = 110  # the grey level of a frame, and of few grids
OVERHANG = 0.8  # text heights by which a label may lie past the end of its spine


class Stretch(NamedTuple):
    words: list[Word]
    facing: int  # 1 if the plot lies at greater pixels than the labels, else -1
    extent: Span
    spine: float | None
    penalty: float = 0.0  # for leaving out labels that belong, or running over several spines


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
        usual = -1 if self.bearing.level else 1
        spines = {facing: self._spines(facing) for facing in (usual, -usual)}
        for facing, found in spines.items():
            for span, at in found:
                yield from self._along_spine(span, at, facing)
        near, far = ([span for span, _ in found] for found in spines.values())
        yield from self._spineless(self._scales + self._clusters, near, usual)
        # With no spine to speak for them, only numbers make an axis on the unusual side.
        yield from self._spineless(self._scales, near + far, -usual)

    def _along_spine(self, span: Span, at: float, facing: int) -> Iterator[Stretch]:
        overhang = OVERHANG * self.bearing.unit
        pieces = list(self._divided(span, at))
        scales = sum(span.shared(hull) > overhang for hull in self._scales)
        several = len(pieces) > (1 if scales > 1 else 2)
        penalty = self._cost_of_cutting(span) + SEVERAL_PANELS * several
        yield Stretch(self._within(span, overhang), facing, span, at, penalty)
        for piece in pieces if len(pieces) > 1 else [self._between_walls(span, at)]:
            if piece != span:
                yield Stretch(self._within(piece, overhang if scales else 1), facing, piece, at)

    def _spineless(self, hulls: list[Span], spines: list[Span], facing: int) -> Iterator[Stretch]:
        for hull in hulls:
            long_enough = hull.length >= 0.6 * SHORTEST_AXIS * self.bearing.unit
            if long_enough and not any(self._covers(span, hull) for span in spines):
                penalty = SEVERAL_PANELS * self._bridges(hull, spines)
                yield Stretch(self._within(hull, 0.1), facing, hull, None, penalty)

    def _cost_of_cutting(self, span: Span) -> float:
        """What speaks against a spine at whose end the labels' scale or spacing goes on."""
        slack = OVERHANG * self.bearing.unit
        left_out = [
            sum(hull.holds(p) and not span.holds(p, slack) for p in self.places.pixels)
            for hull in self._scales or self._clusters
            if span.shared(hull) > (slack if self._scales else 0.55 * hull.length)
        ]
        return min(1 + max(left_out), 4) if any(left_out) else 0.0

    def _bridges(self, hull: Span, spines: Sequence[Span]) -> bool:
        """Whether labels stand along two separate spines, and so belong to two panels."""
        labelled = [
            span
            for span in spines
            if sum(map(span.holds, self._label_pixels)) > 1 and span.shared(hull) > 0
        ]
        return any(one.shared(other) < 0 for one, other in combinations(labelled, 2))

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
            hidden = any(self._covers(other, span) for other, _ in spines)
            if not hidden and self._within(span, unit):
                spines.append((span, float(rules.at[index])))
        return spines + list(self._joined(spines))

    def _joined(self, spines: Sequence[tuple[Span, float]]) -> Iterator[tuple[Span, float]]:
        """Spines that data has broken into pieces, made whole where one scale runs along them."""
        for hull in self._scales:
            beside = [(span, at) for span, at in spines if span.shared(hull) > self.bearing.unit]
            pieces = [span for span, at in beside if abs(at - beside[0][1]) < 1.5]
            if len(pieces) > 1:
                ends = [end for span in (*pieces, hull) for end in span]
                yield Span(min(ends), max(ends)), beside[0][1]

    @cached_property
    def _groups(self) -> list[list[Word]]:
        return stacked(self.words, self.bearing.level)

    @cached_property
    def _label_pixels(self) -> Sequence[float]:
        """The places of the labels, where those of several lines count as one."""
        if len(self._groups) == len(self.words):
            return self.places.pixels
        return unmarked_places(list(map(merged, self._groups)), self.bearing.level).pixels

    @cached_property
    def _scales(self) -> list[Span]:
        """Where three labels or more share a scale."""
        labels = labels_of(self.words, self.places)
        found, pending = [], [labels]
        while pending:
            part = pending.pop()
            if sum(bool(numerals(label.text) or partials(label.text)) for label in part) < 3:
                continue
            agreeing = _unbroken(agreeing_labels(part))
            if len(agreeing) < 3:
                continue
            first, last = agreeing[0], agreeing[-1]
            if len(agreeing) > 0.6 * (last - first + 1):
                found.append(Span(part[first].pixel, part[last].pixel))
                pending += [part[:first], part[last + 1 :]]
            else:  # one label from each of several panels
                cut = int(np.diff([label.pixel for label in part]).argmax()) + 1
                pending += [part[:cut], part[cut:]]
        return sorted(found)

    @cached_property
    def _clusters(self) -> list[Span]:
        """The lane cut at its wide gaps, its evenly spaced parts, and its numbers if only two."""
        pixels = self.places.pixels
        numbers = [p for word, p in zip(self.words, pixels, strict=True) if numerals(word.text)]
        found = [Span(*numbers)] if len(numbers) == 2 else []
        if len(self._groups) < 2:
            return found
        gaps = np.diff(self._label_pixels)
        beside = np.minimum(np.r_[gaps[1:], np.inf], np.r_[np.inf, gaps[:-1]])
        wide = np.flatnonzero(gaps > 1.25 * beside)
        changes = np.flatnonzero(np.abs(np.diff(gaps)) > 0.12 * gaps[1:]) + 1
        pieces = list(zip([0, *wide + 1], [*wide, len(gaps)], strict=True))
        pieces += [(a, b) for a, b in pairwise([0, *changes, len(gaps)]) if b - a > 1]
        firsts = np.cumsum([0, *map(len, self._groups)])
        found += [Span(pixels[firsts[a]], pixels[firsts[b + 1] - 1]) for a, b in pieces if b > a]
        return list(dict.fromkeys(found))

    def _walls(self, spine: float) -> Mask:
        """Which crossing rules are long and meet a spine."""
        rules, unit = self.bearing.crossing, self.bearing.unit
        meeting = rules.shared(Span(spine, spine)) > -unit / 2
        return meeting & (rules.length > SHORTEST_AXIS * unit)

    def _between_walls(self, span: Span, at: float) -> Span:
        """A spine that runs far past its labels, ended at the first side of a frame beyond them."""
        held = [pixel for pixel in self.places.pixels if span.holds(pixel, self.bearing.unit)]
        if len(held) < 2 or held[-1] - held[0] > span.length / 2:
            return span
        rules, far = self.bearing.crossing, 2 * float(np.diff(held).max())
        walls = rules.at[self._walls(at) & (rules.grey < DARK) & (rules.width > 0)]
        before = walls[(walls < held[0] + 1) & (walls > span.start + far)]
        after = walls[(walls > held[-1] - 1) & (walls < span.end - far)]
        return Span(float(before.max(initial=span.start)), float(after.min(initial=span.end)))

    def _divided(self, span: Span, at: float) -> Iterator[Span]:
        """A spine that facets share, cut where a wall stands between two sets of labels."""
        rules, unit = self.bearing.crossing, self.bearing.unit
        start = span.start
        for gap, certain in self._restarts(span):
            walls = self._walls(at) & rules.within(gap, (0.4 if certain else -0.4) * unit)
            dark = walls & (rules.grey < DARK) & (rules.width > 0)
            if 0 < dark.sum() <= 2:  # the sides of two frames, or the one that they share
                yield Span(start, float(rules.at[dark].min()))
                start = float(rules.at[dark].max())
            elif certain and walls.any():
                prominence = rules.width[walls] - np.abs(rules.at[walls] - gap.middle) / unit
                cut = float(rules.at[walls][prominence.argmax()])
                yield Span(start, cut)
                start = cut
        yield Span(start, span.end)

    def _restarts(self, span: Span) -> Iterator[tuple[Span, bool]]:
        """The gaps at which another panel's labels may begin, and whether they surely do."""
        pairs = zip(self.words, self.places.pixels, strict=True)
        labels = [(w.text, pixel) for w, pixel in pairs if span.holds(pixel, self.bearing.unit / 2)]
        starts, ends = {hull.start for hull in self._scales}, {hull.end for hull in self._scales}
        for (last, before), (text, after) in pairwise(labels[1:-1]):
            if (before in ends and after in starts) or text[:5] == labels[0][0][:5]:
                yield Span(before, after), True
            elif before in ends or after in starts or self._turns_back(last, text):
                yield Span(before, after), False

    def _turns_back(self, before: str, after: str) -> bool:
        """Whether two numbers fall to the right, or rise downwards."""
        if not (numerals(before) and numerals(after)):
            return False
        return (numerals(after)[0].value < numerals(before)[0].value) == self.bearing.level


def _unbroken(agreeing: list[int]) -> list[int]:
    """Without a label at either end that agrees by chance, from beyond some that do not."""
    while len(agreeing) > 3 and agreeing[-1] - agreeing[-2] > 1:
        agreeing = agreeing[:-1]
    while len(agreeing) > 3 and agreeing[1] - agreeing[0] > 1:
        agreeing = agreeing[1:]
    return agreeing
