"""The text of a legend that has no swatch: second lines, subheadings and the title."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from digitizer.findings import Plot
from digitizer.geometry import Box
from digitizer.legend.blocks import ALIGNED, Block, Pair, are_flush
from digitizer.legend.phrases import Phrase

# In text heights.
LINE_PITCH = 2.1  # the most from one line of a name to the next
TITLE_GAP = 2.0


def with_further_lines(block: Block, spare: list[Phrase]) -> Block:
    """The block with the other lines of its names, which are taken from `spare`."""
    pairs = []
    for pair in block.pairs:
        lines = [pair.phrase]
        while line := _next_line(pair, lines, block, spare):
            spare.remove(line)
            lines = sorted([*lines, line], key=lambda line: line.box.top)
        pairs.append(replace(pair, phrase=Phrase(sum((line.words for line in lines), ()))))
    return Block(tuple(pairs))


def _next_line(pair: Pair, lines: list[Phrase], block: Block, spare: list[Phrase]) -> Phrase | None:
    unit, middle = block.unit, pair.swatch.centre[1]
    top, bottom = lines[0].box.centre[1], lines[-1].box.centre[1]
    near = [
        line
        for line in spare
        if are_flush(line.box, pair.phrase.box, unit)
        and line.height < 1.4 * unit
        and not line.box.left < pair.swatch.centre[0] < line.box.right
    ]
    above, below = (
        next(
            (
                line
                for line in near
                if unit < sign * (line.box.centre[1] - end) <= LINE_PITCH * unit
            ),
            None,
        )
        for sign, end in ((-1, top), (1, bottom))
    )
    # Most programs centre the swatch on all the lines.
    off_centre = (top + bottom) / 2 - middle
    if abs(off_centre) > ALIGNED * unit and abs(top - middle) > ALIGNED * unit:
        return above if off_centre > 0 else below
    if not below:
        return None
    # Lines of one name are set closer than entries are, and a heading as far.
    pitch = below.box.centre[1] - bottom
    if above and abs(top - above.box.centre[1] - pitch) < unit / 3 and _are_close(pitch, block, 2):
        return above
    if _are_close(pitch, block, 1) and _gap_below(below, block) > pitch + unit / 5:
        return below
    reads_on = below.text[:1].islower() or below.text[:1] in "([" or lines[-1].text[-1:] in "-,+&"
    return below if reads_on and off_centre > -ALIGNED * unit else None


def _are_close(pitch: float, block: Block, share: float) -> bool:
    """Whether `share` such lines would fit between two entries with room to spare."""
    return min(block.pitches, default=LINE_PITCH * block.unit) > share * pitch + block.unit / 5


def _gap_below(line: Phrase, block: Block) -> float:
    drops = (pair.phrase.box.centre[1] - line.box.centre[1] for pair in block.pairs)
    return min((drop for drop in drops if drop > 0), default=float("inf"))


def subheadings(block: Block, spare: Sequence[Phrase]) -> list[Phrase]:
    """Lines between the entries of a column."""
    return [
        line
        for line in spare
        for column in block.columns
        if column[0].swatch.bottom < line.box.centre[1] < column[-1].swatch.top
        and _heads(line.box, Block(tuple(column)))
        and not any(pair.box.intersection(line.box).height > block.unit / 2 for pair in column)
    ]


def title_of(
    block: Block, frame: Box | None, spare: Sequence[Phrase], plots: Sequence[Plot]
) -> Phrase | None:
    """The lines over a legend, or the words before its row."""
    unit = block.unit
    lines: list[Phrase] = []
    top, gap = block.box.top, TITLE_GAP * unit
    for line in sorted(spare, key=lambda line: -line.box.bottom):
        if not -unit / 3 < top - line.box.bottom <= gap or line.height > 1.6 * unit:
            continue
        if frame.contains(*line.box.centre) if frame else _is_title(line, block, spare, plots):
            lines.insert(0, line)
            top, gap = line.box.top, unit
    if lines:
        return Phrase(sum((line.words for line in lines), ()))
    return next((line for line in spare if _leads(line, block)), None)


def _is_title(line: Phrase, block: Block, spare: Sequence[Phrase], plots: Sequence[Plot]) -> bool:
    """Text over a legend without a frame may as well be the title of a plot or of its x axis."""
    if not _heads(line.box, block):
        return False
    under = [p.box for p in plots if p.box.left < line.box.centre[0] < p.box.right]
    if any(box.contains(*block.box.centre) != box.contains(*line.box.centre) for box in under):
        return False
    if all(line.box.bottom < plot.box.top for plot in plots) and len(block.columns) > 1:
        return abs(line.box.left - block.box.left) <= ALIGNED * block.unit
    floor = max((plot.box.bottom for plot in plots), default=0.0)
    if line.box.top > floor:
        return any(floor < other.box.centre[1] < line.box.top for other in spare)
    return True


def _heads(line: Box, block: Block) -> bool:
    """Whether a line is flush with the swatches or the names, or centred over both."""
    unit, first = block.unit, block.columns[0][0]
    return (
        -2 * unit <= line.left - block.box.left <= unit
        or abs(line.centre[0] - block.box.centre[0]) <= unit
        or are_flush(line, first.phrase.box, unit)
    )


def _leads(line: Phrase, block: Block) -> bool:
    unit = block.unit
    return (
        len(block.columns) > 1
        and 0 < block.box.left - line.box.right <= 2.5 * unit
        and abs(line.box.centre[1] - block.box.centre[1]) <= ALIGNED * unit
    )
