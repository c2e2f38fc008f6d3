import pytest

from digitizer.geometry import Box
from digitizer.model import Figure, Panel, Series
from digitizer.options import Options
from digitizer.series.selection import keeps_figure, narrowed


def panel(title, label, *names):
    series = tuple(Series(name, "points", ()) for name in names)
    return Panel(Box(0, 0, 1, 1), "ok", series=series, title=title, label=label)


FIGURE = Figure((1, 1), (panel("AIME", "a", "Ours", "Base"), panel("College Math", "b", "2", "1")))


@pytest.mark.parametrize(
    ("options", "kept"),
    [
        ({}, [["Ours", "Base"], ["2", "1"]]),
        ({"panel": ("2",)}, [["2", "1"]]),
        ({"panel": ("college math",)}, [["2", "1"]]),
        ({"panel": ("(a)",)}, [["Ours", "Base"]]),
        ({"series": ("ours",)}, [["Ours"]]),
        ({"series": ("2",)}, [["Base"], ["2"]]),
        ({"panel": ("1",), "series": ("nothing",)}, []),
        ({"panel": ("3",)}, []),
    ],
)
def test_panels_and_series_are_kept_by_name_or_place(options, kept):
    panels = [panel for figure in narrowed([FIGURE], Options(**options)) for panel in figure.panels]
    assert [[series.name for series in panel.series] for panel in panels] == kept


@pytest.mark.parametrize(
    ("selector", "place", "label", "is_kept"),
    [
        ("3", 1, "Figure 3", True),
        ("Fig. 3", 1, "Figure 3", True),
        ("s1", 9, "Figure S1", True),
        ("1", 1, "Figure 3", False),
        ("3", 1, "Figure 13", False),
        ("2", 2, None, True),
    ],
)
def test_a_labelled_figure_goes_by_its_printed_number(selector, place, label, is_kept):
    assert keeps_figure(place, label, Options(figure=(selector,))) == is_kept
