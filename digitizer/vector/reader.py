"""Reads the series of a plot from a drawing's objects."""

from __future__ import annotations

from collections.abc import Sequence

from digitizer.findings import Contents, Guide, Key, Plot, Scene, Style
from digitizer.geometry import Box
from digitizer.sources.drawing import encloses, overlaps
from digitizer.sources.sheet import Sheet
from digitizer.vector import doubts
from digitizer.vector.areas import as_area, read_areas
from digitizer.vector.bars import as_histogram, split_bars
from digitizer.vector.drafts import Draft
from digitizer.vector.frame import Frame
from digitizer.vector.furniture import (
    as_guide,
    is_shade,
    without_arrows,
    without_backdrop,
    without_grid,
)
from digitizer.vector.hatching import without_shading
from digitizer.vector.looks import Look, sole_match
from digitizer.vector.markers import split_markers, split_stamps
from digitizer.vector.samples import look_of, sample_shapes
from digitizer.vector.series import Line, curve_of, lines_of, point_series
from digitizer.vector.shapes import Shape
from digitizer.vector.strokes import whole_lines, with_dashes_joined
from digitizer.vector.whiskers import attach_whiskers, bare_crosses, is_stem_like
from digitizer.vector.words import figure_shapes

RASTERIZED = 0.15  # pictures over this share of a plot hold its data
FEWEST_STAMPS = 4  # so do this many small ones: they are its markers or bars
SHORTEST_CURVE = 0.2  # of the plot's size, for a straight line that no legend names


class VectorReader:
    def __init__(self, sheet: Sheet, scene: Scene) -> None:
        assert sheet.drawing
        self._scene = scene
        self._images = sheet.drawing.images
        self._shapes = figure_shapes(sheet.drawing, scene.words)
        self._samples: dict[Box, list[Shape]] = {}

    def style_of(self, swatch: Box) -> Style | None:
        look = self._look_of(swatch)
        return look.style if look else None

    def is_rasterized(self, plot: Plot) -> bool:
        """Whether the plot's data is a picture inside its frame, to be read from pixels."""
        return self._has_pictures(plot) and not self._is_color_map(plot)

    def read(self, plot: Plot, keys: Sequence[Key], covered: Sequence[Box]) -> Contents:
        looks = [self._look_of(key.entry.swatch) for key in keys]
        words = tuple(word for word in self._scene.words if overlaps(word.box, plot.box))
        frame = Frame(
            plot, self._scene.text_height, words, tuple(filter(None, looks)), _around(keys)
        )
        swatches = [box for box in covered if box not in plot.insets]
        shapes = without_backdrop(self._shapes_in(frame, swatches), frame, swatches)
        kind = "heat map" if self._is_color_map(plot) else doubts.unsupported_kind(shapes, frame)
        if kind:
            return Contents(warnings=(doubts.unsupported(kind, frame),))
        drafts, guides, rest = _interpreted(shapes, frame)
        traces = []
        for draft in sorted(drafts, key=lambda draft: draft.order):
            match = sole_match(draft.look, looks)
            traces.append(draft.to_trace(() if match is None else (keys[match],)))
        warnings = (doubts.unexplained(rest),) if rest else ()
        return Contents(tuple(traces), tuple(guides), warnings)

    def _sample(self, swatch: Box) -> list[Shape]:
        if swatch not in self._samples:
            self._samples[swatch] = sample_shapes(self._shapes, swatch)
        return self._samples[swatch]

    def _look_of(self, swatch: Box) -> Look | None:
        return look_of(self._sample(swatch), self._scene.text_height)

    def _shapes_in(self, frame: Frame, swatches: Sequence[Box]) -> list[Shape]:
        samples = {shape for swatch in swatches for shape in self._sample(swatch)}
        insets = [inset.grown(frame.text_height) for inset in frame.plot.insets]
        return [
            shape
            for shape in self._shapes
            if frame.holds(shape)
            and shape not in samples
            and not any(
                encloses(inset, shape.box.intersection(shape.path.clip)) for inset in insets
            )
        ]

    def _has_pictures(self, plot: Plot) -> bool:
        areas = [image.box.intersection(plot.box).area for image in self._images]
        return sum(areas) > RASTERIZED * plot.box.area or sum(map(bool, areas)) >= FEWEST_STAMPS

    def _is_color_map(self, plot: Plot) -> bool:
        return self._has_pictures(plot) and doubts.is_color_map(
            self._scene.pixels[plot.box.slices()]
        )


def _around(keys: Sequence[Key]) -> Box | None:
    entries = [key.entry for key in keys if key.entry.words]
    boxes = [box for entry in entries for box in (entry.swatch, *(w.box for w in entry.words))]
    return Box.around(boxes) if boxes else None


def _interpreted(shapes: list[Shape], frame: Frame) -> tuple[list[Draft], list[Guide], list[Shape]]:
    """The series and reference lines, and the shapes that may be data but are neither."""
    unit = frame.text_height
    shapes = [shape for shape in shapes if not shape.is_blank]
    drafts, shapes = split_bars(without_grid(with_dashes_joined(shapes, unit), frame), frame)
    markers, shapes = split_markers(without_arrows(without_shading(shapes), frame), unit)
    stamps, shapes = split_stamps(shapes, unit)
    late_markers, shapes = split_markers(without_grid(whole_lines(shapes, unit), frame), unit)
    shapes = without_backdrop(shapes, frame, ())
    markers = [
        m for m in markers + stamps + late_markers if frame.window(m.shapes[0]).contains(m.x, m.y)
    ]

    histograms = {shape: draft for shape in shapes if (draft := as_histogram(shape, frame))}
    drafts += histograms.values()
    shapes = [shape for shape in shapes if shape not in histograms]
    fills = [shape for shape in shapes if shape.fill and not is_shade(shape)]
    stems = [shape for shape in shapes if is_stem_like(shape) and not _is_flat_data(shape)]
    straight = set(stems)
    strokes = [shape for shape in shapes if not shape.fill and shape not in straight]

    points, lines = point_series(markers, lines_of(strokes, frame), frame)
    drafts += points
    stems = attach_whiskers(drafts, stems, frame)
    lines += [Line([stem]) for stem in stems]
    if any(draft.kind == "bars" for draft in drafts):
        lines = [line for line in lines if not _is_bracket(line.pen, frame)]
    guides, curves = _guides_and_curves(lines, frame)
    crosses = bare_crosses(stems, drafts, frame)
    stems = attach_whiskers(curves + crosses, stems, frame)
    drafts += curves + crosses

    areas = {shape: area for shape in fills if not shape.is_rectangle and (area := as_area(shape))}
    stacked, rest = read_areas(list(areas.values()), drafts, frame)
    rest += [shape for shape in fills if shape not in areas]
    return drafts + stacked, guides, rest


def _is_bracket(line: Shape, frame: Frame) -> bool:
    is_across = frame.spans(line.box, True) or frame.spans(line.box, False)
    return len(line.points) <= 6 and line.is_square_cornered and not is_across


def _is_flat_data(shape: Shape) -> bool:
    return shape.is_level and len(shape.points) > 2


def _guides_and_curves(lines: Sequence[Line], frame: Frame) -> tuple[list[Guide], list[Draft]]:
    guides, curves = [], []
    for line in lines:
        if guide := as_guide(line.pen, frame):
            guides.append(guide)
        elif _is_curve(line, frame) and (curve := curve_of(line, frame)):
            curves.append(curve)
    return guides, curves


def _is_curve(line: Line, frame: Frame) -> bool:
    """Leaders, brackets, boxes and stray ticks are short or square, and no legend shows them."""
    pen = line.pen
    box = Box.around(piece.box for piece in line.pieces)
    extent = max(box.width / frame.box.width, box.height / frame.box.height)
    if pen.is_upright or (pen.is_rectangle and not pen.is_level):
        return False
    if frame.keys_line(pen):
        return extent > SHORTEST_CURVE or (len(line.points) > 3 and not is_stem_like(pen))
    if len(line.points) <= 6 and pen.is_square_cornered:
        return False
    return extent > (SHORTEST_CURVE if len(line.points) < 4 else SHORTEST_CURVE / 4)
