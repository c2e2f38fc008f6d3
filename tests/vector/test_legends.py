import numpy as np
from matplotlib.figure import Figure

import digitizer
from tests.drawing import new_chart, saved
from tests.vector.pdfs import panel_of


def test_a_legend_as_wide_as_the_plot_on_its_top_edge():
    names = ["Rye", "Oats", "Rice", "Buckwheat"]
    figure, axes = new_chart()
    for place, name in enumerate(names):
        axes.bar(np.arange(3) + place / 5, np.array([2, 5, 3]) + place, 0.2, label=name)
    axes.legend(
        loc="lower left",
        bbox_to_anchor=(0, 0.97, 1, 0.1),
        ncols=4,
        mode="expand",
        borderaxespad=0,
        fontsize=12,
    )
    assert [series.name for series in panel_of(figure).series] == names


def test_bars_take_no_name_from_the_markers_of_a_neighbour():
    figure = Figure(figsize=(7, 3), layout="constrained")
    left, right = figure.subplots(1, 2)
    left.bar(["Rye", "Oats", "Rice"], [3, 5, 2])
    for shift, marker in enumerate("Do^"):
        right.plot([1, 2, 3], np.array([1, 2, 4]) + shift, marker, label=f"{shift + 2} layers")
    right.legend()
    bars, points = digitizer.digitize(saved(figure, "pdf")).panels
    assert [series.name for series in bars.series] == ["series 1"]
    assert [series.name for series in points.series] == ["2 layers", "3 layers", "4 layers"]
