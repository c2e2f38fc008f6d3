from digitizer.findings import Entry, Legend, Plot
from digitizer.geometry import Box
from digitizer.legend.serving import legends_of, without_repeats
from tests.series.made_up import BLUE, RED, key

LEFT, MIDDLE, RIGHT = (Plot(Box(x, 50, x + 200, 250), None, None) for x in (50, 300, 550))


def legend(name, x, y):
    box = Box(x, y, x + 60, y + 30)
    return Legend(box, (Entry(name, box, ()),))


def served(plot, plots, legends):
    entries = [entry for found in legends_of(plot, plots, legends) for entry in found.entries]
    return [(entry.name, entry.shared) for entry in entries]


def test_plots_with_a_legend_each_share_none():
    legends = [legend("left", 60, 60), legend("middle", 310, 60)]
    assert served(MIDDLE, [LEFT, MIDDLE], legends) == [("middle", False)]


def test_a_legend_beside_the_figure_serves_every_plot():
    for plot in (LEFT, MIDDLE):
        assert served(plot, [LEFT, MIDDLE], [legend("all", 520, 100)]) == [("all", True)]


def test_a_plot_without_a_legend_borrows_the_nearest_first():
    legends = [legend("left", 60, 60), legend("middle", 310, 60)]
    assert served(RIGHT, [LEFT, MIDDLE, RIGHT], legends) == [("middle", True), ("left", True)]


def test_a_borrowed_key_gives_way_to_a_nearer_one_of_its_look():
    keys = [key("own", BLUE), key("far", BLUE, 1, shared=True), key("red", RED, 1, shared=True)]
    assert [kept.entry.name for kept in without_repeats(keys)] == ["own", "red"]
