"""Turns a figure's vector objects into the words, rules and swatches that later stages read."""

from __future__ import annotations

import statistics

from digitizer.findings import Scene, Word
from digitizer.geometry import Box
from digitizer.sources.lines import split_numbers, text_lines
from digitizer.sources.sheet import Sheet
from digitizer.vector.rules import rules_of
from digitizer.vector.shapes import shapes_of
from digitizer.vector.swatches import swatches_of

RESOLUTION = 0.02  # pixels: plotting programs write positions to about a hundredth of a point


def drawing_to_scene(sheet: Sheet, engine: object) -> Scene:
    assert sheet.drawing
    height, width = sheet.pixels.shape[:2]
    lines = [part for line in text_lines(sheet.drawing.glyphs) for part in split_numbers(line)]
    words = tuple(
        Word(line.text, line.box, line.main.height, line.main.glyph.angle, line.main.glyph.color)
        for line in lines
    )
    text_height = statistics.median(word.height for word in words) if words else 12.0
    shapes = shapes_of(sheet.drawing.paths)
    return Scene(
        sheet.pixels,
        words,
        rules_of(shapes, Box(0, 0, width, height), text_height),
        swatches_of(shapes, words),
        text_height,
        RESOLUTION,
    )
