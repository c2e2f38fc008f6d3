import numpy as np
import pytest

from digitizer.perception import network
from digitizer.perception.maps import MARKER_SHAPES
from digitizer.perception.perceive import see
from tests.drawing import new_chart, pixels_of
from tests.perception.seeing import in_pixels, plain_chart

POINTS = np.column_stack([np.arange(8), [3, 5, 4, 7, 6, 9, 2, 8]])


def maps_of(figure, dpi=100):
    return see(pixels_of(figure, dpi), text_height=dpi / 10)


def level_at(plane, axes, point):
    ((x, y),) = in_pixels(axes, [point]).astype(int)
    return plane[y, x]


@pytest.mark.parametrize("dpi", [65, 100, 250])
def test_marker_centres_are_found_within_a_pixel(dpi):
    figure, axes = new_chart()
    axes.plot(*POINTS.T)
    # With a size for each, matplotlib does not move the markers onto whole pixels.
    axes.scatter(*POINTS.T, s=[36] * len(POINTS), zorder=3)
    spots = maps_of(figure, dpi).spots
    sure = spots.scores > 0.5
    found = spots.centres[sure][np.argsort(spots.centres[sure, 0])]
    assert found == pytest.approx(in_pixels(axes, POINTS, dpi), abs=1)
    assert spots.sizes[sure] == pytest.approx(7 * dpi / 72, rel=0.25)


@pytest.mark.parametrize(
    ("marker", "fill", "shape"),
    [
        ("o", "none", "circle"),
        ("s", "C0", "square"),
        ("^", "none", "triangle-up"),
        ("v", "C0", "triangle-down"),
        ("D", "C0", "diamond"),
        ("x", "C0", "cross"),
    ],
)
def test_shape_and_hollowness_are_told(marker, fill, shape):
    figure, axes = new_chart()
    axes.plot(*POINTS.T, marker, markerfacecolor=fill, markersize=7)
    spots = maps_of(figure).spots
    sure = spots.scores > 0.5
    assert sure.sum() == len(POINTS)
    assert MARKER_SHAPES[spots.shapes[sure].mean(axis=0).argmax()] == shape
    assert (spots.hollow[sure].mean() > 0.5) == (fill == "none")


@pytest.mark.parametrize("style", ["-", "--", ":"])
def test_corners_and_dashes_are_line_and_not_markers(style):
    figure, axes = new_chart()
    axes.plot(*POINTS.T, linestyle=style, linewidth=2)
    maps = maps_of(figure)
    assert not (maps.spots.scores > 0.5).any()
    assert level_at(maps.line, axes, (2.5, 5.5)) > 128
    assert (level_at(maps.dashed, axes, (2.5, 5.5)) > 128) == (style != "-")


def test_bars_whiskers_and_spines_are_told_apart():
    figure, axes = new_chart()
    axes.bar(range(5), [4, 6, 3, 5, 2], yerr=0.8, capsize=4)
    maps = maps_of(figure)
    assert level_at(maps.bar, axes, (1, 2)) > 128 > level_at(maps.bar, axes, (2, 5))
    assert level_at(maps.whisker, axes, (1, 6.4)) > 128 > level_at(maps.line, axes, (1, 6.4))
    assert level_at(maps.furniture, axes, (axes.get_xlim()[0], 3.5)) > 128


def test_tiles_join_without_a_seam(monkeypatch):
    pixels = pixels_of(plain_chart()[0], 110)
    whole = network.run_network(pixels, 1).fine.astype(int)
    monkeypatch.setattr(network, "TILE_PIXELS", 60_000)
    tiled = network.run_network(pixels, 1).fine
    assert np.mean(np.abs(whole - tiled) > 40) < 1e-3
