"""Gives a panel its status."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from digitizer.findings import Scene
from digitizer.model import Panel, PanelWarning
from digitizer.verify.compare import Comparison

# The shares of a panel's data beyond which it is not to be used unseen.
_MOST_UNEXPLAINED = 0.08
_MOST_UNSUPPORTED = 0.04
_MOST_GUESSED = 0.2
_MOST_CROWDED = 0.3
_LEAST_FOREIGN_LABELS = 2


def judged(panel: Panel, comparison: Comparison | None, scene: Scene) -> Panel:
    """`ok` means that the panel has values, and that no stage found anything doubtful.

    `comparison` is `None` for a vector drawing, whose reader accounts for every path itself.
    """
    warnings = (*panel.warnings, *_foreign_text(scene), *(_gaps(comparison) if comparison else ()))
    status = "failed" if not panel.series else "review" if warnings else "ok"
    return replace(panel, status=status, warnings=warnings)


def _gaps(comparison: Comparison) -> Iterator[PanelWarning]:
    if comparison.unexplained.share > _MOST_UNEXPLAINED:
        message = (
            "some ink belongs to no series, so data may be missing; "
            "--color NAME=COLOR adds a series, and --crop leaves out what is not data"
        )
        yield PanelWarning("unexplained-ink", message, comparison.unexplained.box)
    if comparison.unsupported.share > _MOST_UNSUPPORTED:
        message = "some points have no ink under them; --color NAME=COLOR says what to follow"
        yield PanelWarning("unsupported-points", message, comparison.unsupported.box)
    if comparison.crowded.share > _MOST_CROWDED:
        message = (
            "many markers overlap, so some may be missing; "
            "a vector version of the figure would give them all"
        )
        yield PanelWarning("crowded-markers", message, comparison.crowded.box)
    if comparison.guessed.share > _MOST_GUESSED:
        message = (
            f"{comparison.guessed.share:.0%} of the data is hidden under other series and was "
            "inferred; a vector version of the figure would give it exactly"
        )
        yield PanelWarning("mostly-hidden", message, comparison.guessed.box)


def _foreign_text(scene: Scene) -> Iterator[PanelWarning]:
    foreign = [word for word in scene.words if word.foreign]
    if len(foreign) >= _LEAST_FOREIGN_LABELS:
        message = (
            "some text is in a script that the built-in engine cannot read; "
            "give --ocr tesseract and --lang"
        )
        yield PanelWarning("foreign-script", message, foreign[0].box)
