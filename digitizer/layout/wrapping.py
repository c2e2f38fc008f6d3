"""Makes one label of each category: lines that wrap are joined, and labels that touch are parted."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from digitizer.findings import Word
from digitizer.geometry import Array, Box
from digitizer.layout.bearings import Span, across, along
from digitizer.layout.blocks import joined
from digitizer.scales.numerals import numerals

LINE_GAP = 0.95  # text heights between the lines of one label, at most
MOST_LINES = 4


def merged(lines: Sequence[Word]) -> Word:
    if len(lines) == 1:
        return lines[0]
    return replace(
        lines[0],
        text=joined([line.text for line in lines]),
        box=Box.around(line.box for line in lines),
        confidence=min(line.confidence for line in lines),
        guesses=(),
    )


def stacked(words: Sequence[Word], level: bool) -> list[list[Word]]:
    """Groups neighbours in a lane that are lines of one label, as those of sideways bars may be."""
    lying_across = all(abs(word.angle - (90 if level else 0)) < 10 for word in words)
    if (
        len(words) < 3
        or not lying_across
        or sum(bool(numerals(w.text)) for w in words) > len(words) / 2
    ):
        return [[word] for word in words]
    spans = np.array([along(word.box, level) for word in words])
    pitches = np.diff(spans.mean(axis=1))
    height = float(np.median([word.height for word in words]))
    close = (pitches < (1 + LINE_GAP) * height) & (pitches < 0.8 * pitches.max())
    groups = np.split(np.arange(len(words)), np.flatnonzero(~close) + 1)
    return [[words[index] for index in group] for group in groups]


def continued(
    groups: Sequence[list[Word]], others: Sequence[Word], extent: Span
) -> list[list[Word]]:
    """Level labels with the lines that go on below them."""
    own = {id(word) for group in groups for word in group}
    first = groups[0][0]
    depth = Span(first.box.top, first.box.bottom + MOST_LINES * 2 * first.height)
    below = [
        word
        for word in others
        if depth.holds(word.box.top) and id(word) not in own and abs(word.angle) < 10
    ]
    middles = [along(group[0].box, True).middle for group in groups]
    slot = float(np.diff(middles).min()) if len(groups) > 1 else extent.length
    longer = [_with_next_lines(group, below, slot) for group in groups]
    added = [word for group in longer for word in group if id(word) not in own]
    if len(added) == 1 and _is_title(added[0], below, extent):
        return list(groups)
    return longer


def _with_next_lines(lines: list[Word], below: Sequence[Word], slot: float) -> list[Word]:
    last = lines[-1]
    for word in below:
        if (
            -0.3 * last.height < word.box.top - last.box.bottom < LINE_GAP * last.height
            and abs(word.box.centre[0] - last.box.centre[0]) < 0.6 * last.height
            and word.box.width < 1.25 * slot
            and word.height < 1.25 * last.height
            and len(lines) < MOST_LINES
        ):
            return _with_next_lines([*lines, word], [w for w in below if w is not word], slot)
    return lines


def _is_title(word: Word, below: Sequence[Word], extent: Span) -> bool:
    """Whether this is the lowest text in the middle of the axis."""
    central = [w for w in below if abs(w.box.centre[0] - extent.middle) < w.height]
    return word in central and all(other.box.top <= word.box.top for other in central)


def parted(word: Word, marks: Array) -> list[Word]:
    """A level word cut at its spaces, if it reaches over several ticks and has a part for each."""
    covered = marks[(marks > word.box.left) & (marks < word.box.right)]
    tokens = list(re.finditer(r"\S+", word.text))
    if not 2 <= len(covered) <= len(tokens) or abs(word.angle) > 10:
        return [word]
    pitch = word.box.width / len(word.text)

    def nearest(token: re.Match[str]) -> int:
        return int(np.abs(covered - word.box.left - pitch * sum(token.span()) / 2).argmin())

    parts = []
    for index, group in groupby(tokens, nearest):
        text = " ".join(token[0] for token in group)
        mark, half = float(covered[index]), pitch * len(text) / 2
        rows = across(word.box, True)
        box = Box(mark - half, rows.start, mark + half, rows.end)
        parts.append(replace(word, text=text, box=box, guesses=()))
    fits = Box.around(part.box for part in parts)
    flush = (
        max(abs(fits.left - word.box.left), abs(fits.right - word.box.right)) < 1.2 * word.height
    )
    return parts if len(parts) == len(covered) and flush else [word]


def with_strays(
    words: list[Word], others: Sequence[Word], level: bool, extent: Span, spine: float
) -> list[Word]:
    """Categories with those that stand out of line, as across the axis from a negative bar."""
    middles = np.array([along(word.box, level).middle for word in words])
    if len(words) < 3:
        return words
    height, step = words[0].height, float(np.diff(middles).min())
    slots = (middles - middles[0]) / max(step, 1)
    if step < 1.5 * height or np.abs(slots - slots.round()).max() > 0.15:
        return words
    step = float(np.ptp(middles) / slots[-1].round())
    farthest = max(-across(word.box, level).shared(Span(spine, spine)) for word in words) + height
    strays: dict[int, Word] = {}
    for word in others:
        middle = along(word.box, level).middle
        slot = round((middle - middles[0]) / step)
        if (
            abs(middle - middles[0] - slot * step) < 0.4 * height
            and extent.holds(middle, -0.3 * step)
            and -across(word.box, level).shared(Span(spine, spine)) < farthest
            and slot not in slots.round()
            and abs(word.angle - words[0].angle) < 10
            and not numerals(word.text)
        ):
            strays.setdefault(slot, word)
    return sorted([*words, *strays.values()], key=lambda word: along(word.box, level).middle)
