"""The titles of axes, panels and the figure."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from digitizer.findings import Legend, Plot, Scene, Word


@dataclass(frozen=True, slots=True)
class Titles:
    plots: tuple[Plot, ...]
    title: str | None
    notes: tuple[str, ...]
    free_words: tuple[Word, ...]


def find_titles(scene: Scene, plots: Sequence[Plot], legends: Sequence[Legend]) -> Titles:
    spent = {w for p in plots for r in (p.x, p.y, p.y2) if r for w in r.words}
    spent |= {w for legend in legends for entry in legend.entries for w in entry.words}
    spent |= {w for legend in legends for w in legend.headings}
    return Titles(tuple(plots), None, (), tuple(w for w in scene.words if w not in spent))
