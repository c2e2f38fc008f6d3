import numpy as np
import pytest

from tests.drawing import new_chart
from tests.vector.pdfs import line, panel_of

NAMES = ["north", "east", "south", "west"]
FIRST, SECOND = [3.5, 7.25, 0.0, 5.0], [4.0, 1.5, 6.75, 2.0]


def exactly(values):
    return pytest.approx(list(values), abs=0.005)


def test_grouped_bars_are_told_apart_by_their_hatching():
    figure, axes = new_chart()
    for shift, values, hatch in ((-0.2, FIRST, "//"), (0.2, SECOND, "xx")):
        axes.bar(np.arange(4) + shift, values, 0.4, color="w", ec="k", hatch=hatch, label=hatch * 2)
    axes.set_xticks(range(4), NAMES)
    figure.legend(loc="outside right")
    found = {series.name: (series.x, series.y) for series in panel_of(figure).series}
    assert found == {"////": (NAMES, exactly(FIRST)), "xxxx": (NAMES, exactly(SECOND))}


def test_stacked_sideways_bars_give_each_segment_its_own_length():
    figure, axes = new_chart()
    axes.barh(NAMES, SECOND, label="inner")
    axes.barh(NAMES, FIRST, left=SECOND, label="outer")
    figure.legend(loc="outside right")
    inner, outer = panel_of(figure).series
    assert dict(zip(inner.y, inner.x, strict=True)) == pytest.approx(
        dict(zip(NAMES, SECOND, strict=True))
    )
    assert dict(zip(outer.y, outer.x, strict=True)) == pytest.approx(
        dict(zip(NAMES, FIRST, strict=True))
    )


def test_bars_in_a_colour_each_are_one_series_with_their_error_bars():
    values = [3.5, -2.25, 1.0, -4.0]
    figure, axes = new_chart()
    axes.bar(NAMES, values, color=["C0", "C1", "C2", "C3"], yerr=0.5, capsize=4)
    (series,) = panel_of(figure).series
    assert series.y == exactly(values)
    assert [point.y_low for point in series.points] == exactly(np.add(values, -0.5))


def test_bars_on_a_log_axis():
    figure, axes = new_chart()
    axes.bar(NAMES, [20, 3000, 450, 70], log=True)
    (series,) = panel_of(figure).series
    assert series.y == pytest.approx([20, 3000, 450, 70], rel=0.002)


@pytest.mark.parametrize("form", ["bar", "step", "stepfilled"])
def test_a_histogram_gives_its_bins_however_it_is_drawn(form):
    counts = [1, 4, 9, 9, 6, 3, 2]
    figure, axes = new_chart()
    axes.hist(np.arange(7) + 0.5, bins=range(8), weights=counts, histtype=form)
    (series,) = panel_of(figure).series
    assert (series.kind, series.x, series.y) == (
        "bars",
        exactly(np.arange(7) + 0.5),
        exactly(counts),
    )


def test_bars_hatched_with_strokes_are_two_series():
    def bar(x, height, rise):
        left, top = 38 + 30 * x, 20 * height
        strokes = " ".join(f"{left} {y} m {left + 24} {y + rise} l" for y in range(20, 280, 6))
        return f"{left} 50 24 {top} re S q {left} 50 24 {top} re W n {strokes} S Q\n"

    panel = panel_of(bar(1, 3, 24) + bar(5, 6, 24) + bar(3, 4, -24) + bar(7, 8, -24))
    assert [series.y for series in panel.series] == [exactly([3, 6]), exactly([4, 8])]


def test_bars_that_are_cut_into_triangles_are_whole():
    def bar(x, height):
        a, b, c, d = (x - 0.5, 0), (x + 0.5, 0), (x + 0.5, height), (x - 0.5, height)
        return (line([a, b, c, a]) + line([a, c, d, a])).replace("S", "f")

    (series,) = panel_of("0 0 1 rg " + bar(2, 3) + bar(4, 7) + bar(6, 5)).series
    assert (series.kind, series.y) == ("bars", exactly([3, 7, 5]))


def test_a_square_bar_among_others_is_no_marker():
    colors = ["1 0 0", "0 1 0", "0 0 1", "0 0 0"]
    bars = [
        f"{color} rg {100 + 60 * i} 50 20 {20 + 40 * i} re f " for i, color in enumerate(colors)
    ]
    (series,) = panel_of("".join(bars)).series
    assert series.y == exactly([1, 3, 5, 7])


def test_the_empty_bins_of_a_histogram_are_left_out():
    figure, axes = new_chart()
    axes.hist([0.5, 3.5, 3.5, 11.5], bins=range(13))
    (series,) = panel_of(figure).series
    assert (series.x, series.y) == (exactly([0.5, 3.5, 11.5]), exactly([1, 2, 1]))


def test_impulses_are_bars():
    heights = [3, 7, 2, -4, 5, 9, 1, 6, 4]
    figure, axes = new_chart()
    axes.vlines(range(9), 0, heights)
    (series,) = panel_of(figure).series
    assert (series.kind, series.y) == ("bars", exactly(heights))
