"""Bars, histograms and stacked areas, from pixels."""

from digitizer.pixels.bars.reading import read_bars
from digitizer.pixels.bars.swatches import patch_style

__all__ = ["patch_style", "read_bars"]
