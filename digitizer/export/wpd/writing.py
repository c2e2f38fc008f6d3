"""Writes a WebPlotDigitizer project: the pictures, their calibrations and the points."""

from __future__ import annotations

import io
import json
import math
import tarfile
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, BinaryIO

from PIL import Image, ImageColor

from digitizer.errors import OutputError
from digitizer.export.gauge import Gauge, amount_of, gauge_of
from digitizer.export.pictures import figure_picture, png_bytes
from digitizer.export.saved import to_dict
from digitizer.export.table import ENDS, named_panels, y_axis
from digitizer.export.values import value_text
from digitizer.export.wpd.archive import OWN_KEY, fingerprint
from digitizer.export.wpd.axes import stored_number, typed_text
from digitizer.model import Axis, Figure, Panel, Point, Reading, Series, Tick, Value

_FOLDER = "project"
_Json = dict[str, Any]


class ProjectWriter:
    """Pictures go out as they come. The points wait for the end, since one file holds them all."""

    def __init__(self, stream: BinaryIO) -> None:
        self._archive = tarfile.open(fileobj=stream, mode="w|", format=tarfile.USTAR_FORMAT)  # noqa: SIM115
        self._inputs = 0
        self._figures: list[Figure] = []
        self._files: list[int] = []  # the place of each figure's picture
        self._pictures: list[str] = []
        self._axes: list[_Json] = []
        self._sets: list[_Json] = []
        self._names: set[tuple[str, str]] = set()

    def add(self, reading: Reading) -> None:
        self._inputs += bool(reading.figures)
        for figure in reading.figures:
            self._figures.append(figure)
            self._files.append(len(self._pictures))
            if not all(figure.size):
                continue
            picture = png_bytes(Image.fromarray(figure_picture(reading, figure)))
            for name, panel in named_panels(figure):
                self._add_panel(name, panel)
            if not self._pictures:
                self._put("", None)
            self._pictures.append(f"figure-{len(self._pictures) + 1}.png")
            self._put(self._pictures[-1], picture)

    def finish(self) -> None:
        if not self._pictures:
            raise OutputError("there is no figure to put in a WebPlotDigitizer project")
        if len(self._pictures) == 1:
            for entry in (*self._axes, *self._sets):
                del entry["file"]
        figures = self._figures
        if self._inputs > 1:  # only a number tells the figures of different inputs apart
            figures = [replace(each, page=at) for at, each in enumerate(figures, 1)]
        data: _Json = {
            "version": [4, 2],
            "axesColl": self._axes,
            "datasetColl": self._sets,
            "measurementColl": [],
        }
        result = to_dict(Reading("", tuple(figures)))
        data[OWN_KEY] = {"fingerprint": fingerprint(data), "files": self._files, "result": result}
        info = {"version": [4, 0], "json": "wpd.json", "images": self._pictures}
        self._put("info.json", json.dumps(info).encode())
        self._put("wpd.json", json.dumps(data, separators=(",", ":")).encode())
        self._archive.close()

    def _add_panel(self, name: str, panel: Panel) -> None:
        place = {"file": len(self._pictures)}
        for side in ("y", "y2"):
            own = [series for series in panel.series if series.axis == side]
            axes = _axes(panel, panel.y if side == "y" else panel.y2)
            if not own and axes["type"] == "ImageAxes":
                continue
            axes_name = self._unique("axes", name if side == "y" else f"{name} (right axis)")
            self._axes.append({"name": axes_name, **axes, **place})
            for series in own:
                names = {"name": self._unique("set", series.name, name), "axesName": axes_name}
                self._sets.append(names | _data_set(panel, series, axes["type"]) | place)

    def _unique(self, kind: str, name: str, qualifier: str | None = None) -> str:
        if (kind, name) in self._names and qualifier:
            name = f"{name} ({qualifier})"
        while (kind, name) in self._names:
            name = f"{name} ({len(self._names)})"
        self._names.add((kind, name))
        return name

    def _put(self, name: str, content: bytes | None) -> None:
        member = tarfile.TarInfo(f"{_FOLDER}/{name}")
        if content is None:
            member.type, member.mode = tarfile.DIRTYPE, 0o755
        member.size = len(content or b"")
        self._archive.addfile(member, io.BytesIO(content or b""))


def _outer_ticks(axis: Axis | None) -> tuple[Tick, Tick] | None:
    """Two ticks that fix the axis, if the program can express its scale."""
    gauge = Gauge(axis, (0, 1), ())
    if axis is None or axis.scale == "other" or gauge.calibration is None:
        return None
    ticks = gauge.calibration.axis.ticks
    return ticks[0], ticks[-1]


def _axes(panel: Panel, y: Axis | None) -> _Json:
    """A scale that the program cannot express stays in pixels, rather than give wrong values."""
    x, box = panel.x, panel.box
    across, upright = _outer_ticks(x), _outer_ticks(y)
    is_log = [axis is not None and axis.scale == "log" for axis in (x, y)]
    notes = {
        f"{side}_{part}": getattr(axis, part)
        for side, axis in (("x", x), ("y", y))
        for part in ("title", "unit")
        if axis and getattr(axis, part)
    }
    if across and upright:
        (x1, x2), (y1, y2) = across, upright
        points = [
            _calibration(x1.pixel, box.bottom, x1.value, y1.value),
            _calibration(x2.pixel, box.bottom, x2.value, y1.value),
            _calibration(box.left, y1.pixel, x1.value, y1.value),
            _calibration(box.left, y2.pixel, x2.value, y2.value),
        ]
        kind = {"type": "XYAxes", "isLogX": is_log[0], "isLogY": is_log[1], "noRotation": False}
    elif upright and x and x.scale == "category":
        points = [_calibration(box.left, tick.pixel, 0, tick.value) for tick in upright]
        kind = {"type": "BarAxes", "isLog": is_log[1], "isRotated": False}
    elif across and y and y.scale == "category":
        points = [_calibration(tick.pixel, box.bottom, 0, tick.value) for tick in across]
        kind = {"type": "BarAxes", "isLog": is_log[0], "isRotated": False}
    else:
        return {"type": "ImageAxes"}
    return {**kind, "calibrationPoints": points, "metadata": notes}


def _calibration(px: float, py: float, x: Value, y: Value) -> _Json:
    return {"px": float(px), "py": float(py), "dx": typed_text(x), "dy": typed_text(y), "dz": None}


def _data_set(panel: Panel, series: Series, axes_type: str) -> _Json:
    y = y_axis(panel, series)
    label_side = None
    if axes_type == "BarAxes":
        label_side = "y" if y and y.scale == "category" else "x"
    gauges = {side: gauge_of(panel, series, side) for side in "xy" if side != label_side}
    ends = [
        end
        for end in ENDS
        if end[0] in gauges and any(getattr(point, end) is not None for point in series.points)
    ]
    data = []
    for at, point in enumerate(series.points):
        for group, member in _members(point, ends, gauges):
            entry: _Json = {"x": float(member.pixel[0]), "y": float(member.pixel[1])}
            values = [getattr(member, side) for side in gauges]
            is_valued = axes_type != "ImageAxes" and not math.isnan(sum(map(amount_of, values)))
            entry["value"] = (
                list(map(stored_number, values)) if is_valued else [entry["x"], entry["y"]]
            )
            if label_side:
                entry["metadata"] = {"label": value_text(getattr(point, label_side))}
            data.append(entry | ({"tuple": at, "group": group} if ends else {}))
    return {
        "colorRGB": [*ImageColor.getrgb(series.color or "#c80000")[:3], 255],
        "metadataKeys": ["label"] if label_side else [],
        **({"groupNames": ["value", *ends]} if ends else {}),
        "metadata": {"kind": series.kind},
        "data": data,
        "autoDetectionData": None,
    }


def _members(
    point: Point, ends: list[str], gauges: dict[str, Gauge]
) -> Iterator[tuple[int, Point]]:
    """The point and the ends of its error bars, each with its place in the group."""
    yield 0, point
    for group, end in enumerate(ends, 1):
        side, value = end[0], getattr(point, end)
        at = gauges[side].end_pixel(point, end)
        if math.isfinite(at):
            pixel = (at, point.pixel[1]) if side == "x" else (point.pixel[0], at)
            yield group, replace(point, pixel=pixel, **{side: value})
