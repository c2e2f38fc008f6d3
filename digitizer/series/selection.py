"""Keeps the figures, panels and series that `--figure`, `--panel` and `--series` ask for.

A selector is a name, compared without regard to case and spaces, or else a place counted from 1.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from digitizer.findings import Plot
from digitizer.model import Figure, Panel
from digitizer.options import Options

_FIGURE_WORD = re.compile(r"^[^\W\d]{3,}\.?\s*(?=\w)")  # the `Fig.` of `Fig. 3`


def keeps_figure(place: int, label: str | None, options: Options) -> bool:
    """A labelled figure goes by its printed number (`3`, `Fig. 3`), any other by its place."""
    number = _figure_number(label) if label else str(place)
    return not options.figure or number in map(_figure_number, options.figure)


def kept_panels(panels: Sequence[Panel | Plot], options: Options) -> list[bool]:
    """For each panel of one figure, whether it is asked for by title, letter or place."""
    return _kept([(panel.title, panel.label) for panel in panels], options.panel)


def narrowed(figures: Iterable[Figure], options: Options) -> tuple[Figure, ...]:
    """The figures with only the panels and series asked for, less those with none left."""
    if not options.panel and not options.series:
        return tuple(figures)
    cut = (replace(figure, panels=_chosen_panels(figure.panels, options)) for figure in figures)
    return tuple(figure for figure in cut if figure.panels)


def _chosen_panels(panels: Sequence[Panel], options: Options) -> tuple[Panel, ...]:
    chosen = [p for p, kept in zip(panels, kept_panels(panels, options), strict=True) if kept]
    if not options.series:
        return tuple(chosen)
    cut = (_with_series(panel, options.series) for panel in chosen)
    return tuple(panel for panel in cut if panel.series)


def _with_series(panel: Panel, selectors: Sequence[str]) -> Panel:
    kept = _kept([(series.name,) for series in panel.series], selectors)
    return replace(panel, series=tuple(s for s, k in zip(panel.series, kept, strict=True) if k))


def _kept(names: Sequence[Sequence[str | None]], selectors: Sequence[str]) -> list[bool]:
    """A name comes before a place, since series are often named by numbers."""
    known = [{_plain(name) for name in item if name} for item in names]
    wanted = {_plain(selector) for selector in selectors}
    places = wanted.difference(*known)
    return [
        not wanted or bool(item & wanted) or str(place) in places
        for place, item in enumerate(known, 1)
    ]


def _figure_number(text: str) -> str:
    return _plain(_FIGURE_WORD.sub("", text.strip())).rstrip(".:")


def _plain(text: str) -> str:
    """Brackets around the whole go too, so that `a` finds the panel `(a)`."""
    return "".join(text.casefold().split()).replace("−", "-").strip("()")
