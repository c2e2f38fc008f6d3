"""Gives a panel its status."""

from __future__ import annotations

from dataclasses import replace

from digitizer.findings import Contents, Plot, Scene
from digitizer.model import Panel


def judged(panel: Panel, plot: Plot, contents: Contents, scene: Scene) -> Panel:
    """`ok` means that the panel has values and that no stage found anything doubtful."""
    if not panel.series:
        return replace(panel, status="failed")
    return replace(panel, status="review" if panel.warnings else "ok")
