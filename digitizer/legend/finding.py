"""Finds the legends of a figure among its swatches and words."""

from __future__ import annotations

import statistics
from collections.abc import Iterator, Sequence

from digitizer.findings import Entry, Legend, Plot, Scene, Word
from digitizer.geometry import Box
from digitizer.legend.blocks import ALIGNED, Block, Pair, are_flush, blocks_of
from digitizer.legend.evidence import frame_of, ink_of, is_legend
from digitizer.legend.phrases import Phrase, is_level, phrases_of
from digitizer.legend.wording import subheadings, title_of, with_further_lines


def find_legends(scene: Scene, plots: Sequence[Plot]) -> list[Legend]:
    """The legends, from the top. Each `Entry.group` is unique in the figure."""
    phrases = phrases_of(_unspent_words(scene, plots), scene.swatches)
    blocks = list(_best_blocks(blocks_of(scene.swatches, phrases), scene, plots))
    named = {pair.phrase for block in blocks for pair in block.pairs}
    spare = [phrase for phrase in phrases if phrase not in named]
    legends: list[Legend] = []
    for block in sorted(blocks, key=lambda block: (block.box.top, block.box.left)):
        whole = with_further_lines(_with_missed_entries(block, spare, scene), spare)
        first_group = 1 + max((e.group for legend in legends for e in legend.entries), default=-1)
        legends.append(_legend(whole, frame_of(whole, scene, plots), spare, plots, first_group))
    return legends


def _unspent_words(scene: Scene, plots: Sequence[Plot]) -> list[Word]:
    """Level words that are neither tick labels nor markers taken for letters."""
    rulers = [ruler for plot in plots for ruler in (plot.x, plot.y, plot.y2) if ruler]
    spent = {word.box for ruler in rulers for word in ruler.words}
    return [
        word
        for word in scene.words
        if is_level(word)
        and word.box not in spent
        and all(word.box.intersection(s).area < word.box.area / 2 for s in scene.swatches)
    ]


def _best_blocks(blocks: list[Block], scene: Scene, plots: Sequence[Plot]) -> Iterator[Block]:
    """In a row each swatch has text on both sides: the fuller, then the tighter reading wins."""

    def rank(block: Block) -> tuple[int, float]:
        gap = statistics.median(pair.gap for pair in block.pairs) / block.unit
        return -len(block.pairs), gap + (0 if block.pairs[0].text_is_right else 1)

    taken: set[Box | Phrase] = set()
    for block in sorted(blocks, key=rank):
        free = Block(tuple(p for p in block.pairs if taken.isdisjoint((p.swatch, p.phrase))))
        if 2 * len(free.pairs) <= len(block.pairs):
            continue
        if is_legend(free, frame_of(free, scene, plots), scene, plots):
            taken.update(part for pair in free.pairs for part in (pair.swatch, pair.phrase))
            yield free


def _with_missed_entries(block: Block, spare: list[Phrase], scene: Scene) -> Block:
    """Adds names that continue a column and have ink where their swatch would be."""
    if not block.pitches:
        return block
    pitch, pairs = min(block.pitches), list(block.pairs)
    for pair in pairs:  # which grows, so that a run of missed entries is followed
        for step in (-pitch, pitch):
            swatch, text = pair.swatch.moved(0, step), pair.phrase.box.moved(0, step)
            if any(other.swatch.intersection(swatch).area > swatch.area / 3 for other in pairs):
                continue
            for line in spare:
                if (
                    abs(line.box.centre[1] - text.centre[1]) <= ALIGNED * block.unit
                    and are_flush(line.box, text, block.unit)
                    and _is_drawn(swatch, block.unit, scene)
                ):
                    spare.remove(line)
                    pairs.append(Pair(swatch, line))
                    break
    return Block(tuple(pairs))


def _is_drawn(swatch: Box, unit: float, scene: Scene) -> bool:
    room = swatch.grown(0, unit / 5)
    has_text = any(word.box.intersection(room).area and len(word.text) > 2 for word in scene.words)
    return not has_text and ink_of(room, scene.pixels) is not None


def _legend(
    block: Block, frame: Box | None, spare: list[Phrase], plots: Sequence[Plot], first_group: int
) -> Legend:
    headings = subheadings(block, spare)
    title = title_of(block, frame, spare, plots)
    entries = tuple(
        Entry(
            pair.phrase.text,
            pair.swatch,
            pair.phrase.words,
            first_group + sum(heading.box.top < pair.swatch.top for heading in headings),
        )
        for column in block.columns
        for pair in column
    )
    words = tuple(word for phrase in (title, *headings) if phrase for word in phrase.words)
    box = Box.around([frame or block.box, block.box, *(word.box for word in words)])
    return Legend(box, entries, title.text if title else None, words)
