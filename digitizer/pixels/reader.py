"""Reads a plot's series from pixels."""

from __future__ import annotations

from collections.abc import Sequence

from digitizer.findings import Contents, Key, Plot, Scene, Style
from digitizer.geometry import Box
from digitizer.perception.maps import InkMaps
from digitizer.pixels.bars import patch_style, read_bars


class PixelReader:
    def __init__(self, scene: Scene, maps: InkMaps) -> None:
        self._scene, self._maps = scene, maps

    def style_of(self, swatch: Box) -> Style | None:
        return patch_style(self._scene, self._maps, swatch)

    def read(self, plot: Plot, keys: Sequence[Key], covered: Sequence[Box]) -> Contents:
        return read_bars(self._scene, self._maps, plot, keys, covered)
