"""Finds the figures on a page."""

from __future__ import annotations

import math
import statistics
from dataclasses import dataclass

from digitizer.geometry import Box
from digitizer.sources.drawing import Drawing

FONT_PIXELS = 18
SIDE = (700, 2400)


@dataclass(frozen=True)
class Placement:
    box: Box
    scale: float
    is_vector: bool = True
    label: str | None = None
    caption: str | None = None


def find_figures(drawing: Drawing, page: Box) -> list[Placement]:
    side = max(page.width, page.height)
    sizes = [max(g.box.width, g.box.height) / 0.65 for g in drawing.glyphs]
    scale = FONT_PIXELS / statistics.median(sizes) if sizes else 1200 / side
    scale = min(max(scale, SIDE[0] / side), SIDE[1] / side)
    box = Box(0, 0, math.ceil(page.width * scale) / scale, math.ceil(page.height * scale) / scale)
    return [Placement(box, scale)]
