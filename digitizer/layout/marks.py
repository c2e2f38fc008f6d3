"""Ties tick labels to the ticks or grid lines that they name."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from digitizer.findings import Word
from digitizer.geometry import Array
from digitizer.layout.bearings import LONG_RULE, Bearing, Span, along
from digitizer.scales.labels import NO_MARKS, Label, Marks
from digitizer.scales.numerals import numerals

# Sizes in text heights.
REACH = 3.0  # from the labels to their ticks
FAR_REACH = 15.0
OFF_CENTRE = 0.55  # between a label's middle and its tick
RESTING = 1.4  # between a label's middle and a grid line that it rests on
LOOSE = 0.3  # how well a label with no tick tells its place

CLEARLY_BETTER = 1.12  # what a later class of marks must win by


@dataclass(frozen=True, slots=True)
class Places:
    """Where each label's tick is, and how far that may be off."""

    pixels: tuple[float, ...]
    tolerances: tuple[float, ...]
    marked: int  # labels that have a tick or a grid line
    marks: Marks = NO_MARKS


def slanted(word: Word) -> bool:
    return 12 < abs(word.angle) % 90 < 80 and len(word.text) > 1


def anchors(words: Sequence[Word], level: bool) -> Iterator[Array]:
    """The places that the labels may point at: the ends of slanted ones, and their middles."""
    spans = np.array([along(word.box, level) for word in words])
    if level and any(map(slanted, words)):
        angle = np.radians(np.median([word.angle for word in words if slanted(word)]))
        inset = 0.5 * abs(np.sin(angle)) * np.median([word.height for word in words])
        yield spans[:, 1] - inset if angle > 0 else spans[:, 0] + inset
    yield spans.mean(axis=1)
    if not level and any(found[0].power for word in words if (found := numerals(word.text))):
        # An exponent stands above the digits that are centred on the tick.
        yield spans[:, 1] - np.array([word.height for word in words]) / 2


def unmarked_places(words: Sequence[Word], level: bool) -> Places:
    """The places by the labels alone, from the anchors that are most evenly spaced."""
    pixels = min(
        anchors(words, level), key=lambda p: np.ptp(np.diff(p)) if len(p) > 2 else 0.0
    ).tolist()
    tolerances = [1.3 * _looseness(word, level) for word in words]
    if len(words) > 3:  # an outer label may be set flush with the axis's end
        for end in (0, -1):
            tolerances[end] = max(tolerances[end], 0.6 * along(words[end].box, level).length)
    limit = 0.35 * float(np.median(np.diff(pixels))) if len(words) > 1 else np.inf
    return Places(tuple(pixels), tuple(max(min(t, limit), 1.0) for t in tolerances), 0)


def labels_of(words: Sequence[Word], places: Places) -> list[Label]:
    return [
        Label(word.text, pixel, tolerance, word.guesses, word.confidence)
        for word, pixel, tolerance in zip(words, places.pixels, places.tolerances, strict=True)
    ]


def find_places(
    words: Sequence[Word], bearing: Bearing, classes: Sequence[Array], extent: Span
) -> Places:
    """The places of labels, by the first class of marks that ties most of them."""
    loose = unmarked_places(words, bearing.level)
    if not classes:
        return loose
    if (middles := _between_borders(next(anchors(words, bearing.level)), classes)) is not None:
        marks = marks_of([middles], bearing, extent, middles)
        return Places(tuple(middles.tolist()), loose.tolerances, len(words), marks)
    height = float(np.median([word.height for word in words]))
    off_centre = _off_centre(words, bearing, extent) * height
    pixels, tied, best = np.array(loose.pixels), np.zeros(len(words), bool), 0.0
    for members, centres in product(classes, anchors(words, bearing.level)):
        tie = _tied(centres, members, words, bearing.level, height, off_centre)
        quality = tie[1].mean() * (1 - 0.4 * float(np.abs(tie[0] - centres).mean()) / height)
        if quality > CLEARLY_BETTER * best:
            (pixels, tied), best = tie, quality
        if CLEARLY_BETTER * best >= 1:
            break
    marks = marks_of(classes, bearing, extent, pixels[tied])
    if tied.sum() < max(0.5 * len(words), min(2, len(words))):
        return Places(loose.pixels, loose.tolerances, 0, marks)
    return Places(tuple(pixels.tolist()), loose.tolerances, int(tied.sum()), marks)


def _between_borders(pixels: Array, classes: Sequence[Array]) -> Array | None:
    """The middles of the labels' slots, where the marks are borders with a label between each."""
    for borders in classes:
        if len(borders) == len(pixels) + 1 > 2:
            widths = np.diff(borders)
            shares = (pixels - borders[:-1]) / widths
            if np.ptp(widths) < 0.05 * widths.mean() + 1 and np.abs(shares - 0.5).max() < 0.22:
                middles: Array = borders[:-1] + widths / 2
                return middles
    return None


def marks_of(classes: Sequence[Array], bearing: Bearing, extent: Span, named: Array) -> Marks:
    """All marks of an axis. The major ones are the first class that has most of those `named`."""
    if not classes:
        return NO_MARKS
    places = max(classes, key=len)
    places = places[(places > extent.start - bearing.unit) & (places < extent.end + bearing.unit)]
    first = next((c for c in classes if 2 * np.isin(named, c).sum() >= len(named)), classes[0])
    major = places[np.abs(places[:, None] - first).min(axis=1) < 1]
    precision = max(1.1 * bearing.resolution, 0.0015 * extent.length)
    return Marks(tuple(places.tolist()), tuple(major.tolist()), precision)


def _off_centre(words: Sequence[Word], bearing: Bearing, extent: Span) -> float:
    """How far past its middle a label's mark may be: farther if slanted, or resting on its line."""
    if bearing.level:
        return RESTING if any(map(slanted, words)) else OFF_CENTRE
    rules, middle = bearing.crossing, words[0].box.centre[0]
    beneath = (rules.start < middle) & (rules.end > middle) & rules.within(extent, 2 * bearing.unit)
    return RESTING if beneath.sum() >= max(0.6 * len(words), 2) else OFF_CENTRE


def _looseness(word: Word, level: bool) -> float:
    return LOOSE * word.height + 0.06 * along(word.box, level).length


def mark_classes(
    bearing: Bearing, inner: float, facing: int, extent: Span, far: bool = False
) -> list[Array]:
    """The long ticks, all ticks, the grid lines, and all of these, beside labels at `inner`.

    With `far`, grid lines count that show only farther in, as where bars hide their starts.
    """
    rules, unit = bearing.crossing, bearing.unit
    strip = Span(*sorted((inner - facing * 0.2 * unit, inner + facing * REACH * unit)))
    near = rules.shared(strip) > 0
    if far:
        farther = Span(*sorted((inner, inner + facing * FAR_REACH * unit)))
        near |= (rules.shared(farther) > LONG_RULE * unit) & (rules.width > 0)
    beside = np.flatnonzero(rules.within(extent, 0.5 * unit) & near)
    if not beside.size:
        return []
    at, length, drawn = rules.at[beside], rules.length[beside], rules.width[beside] > 0
    short = length < LONG_RULE * unit
    ticks = short & drawn
    major = np.sort(length[ticks])[int(0.92 * (ticks.sum() - 1) + 0.5)] if ticks.any() else 0.0
    apart = np.abs(at[:, None] - at[drawn]).min(axis=1, initial=np.inf) > 0.3 * unit
    apart &= np.abs(at - extent.middle) > extent.length / 2 - unit  # only a tint's outer edges
    chosen = (ticks & (length >= 0.8 * major), ticks, ~short & drawn, drawn | (~short & apart))
    distinct = {members.tobytes(): members for members in chosen if members.any()}
    return [_distinct(at[members]) for members in distinct.values()]


def _distinct(places: Array) -> Array:
    places = np.sort(places)
    firsts = np.flatnonzero(np.diff(places, prepend=-np.inf) > 0.8)
    merged: Array = np.add.reduceat(places, firsts) / np.diff(firsts, append=len(places))
    return merged


def _tied(
    centres: Array, marks: Array, words: Sequence[Word], level: bool, height: float, most: float
) -> tuple[Array, Array]:
    """Each label's mark, under the one shift that ties most; where it has none, its own place."""
    offsets = marks - centres[:, None]
    least = -OFF_CENTRE * height
    if len(centres) > 1:  # marks halfway between labels are the borders of categories
        most = min(most, 0.42 * float(np.diff(centres).min()))
        least = max(least, -most)
    shifts = offsets[(offsets >= least) & (offsets <= most)]
    if not shifts.size:
        return centres, np.zeros(len(centres), bool)
    slack = np.array([_looseness(word, level) for word in words])
    misses = np.abs(offsets - shifts[:, None, None]).min(axis=2) / slack
    votes = np.where(misses <= 1, 1 - 0.3 * misses, 0).sum(axis=1)
    shift = shifts[(votes - 0.25 * len(centres) * np.abs(shifts) / height).argmax()]
    nearest = marks[np.abs(offsets - shift).argmin(axis=1)]
    tied = np.abs(nearest - centres - shift) <= slack
    return np.where(tied, nearest, centres + shift), tied
