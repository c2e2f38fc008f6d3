"""The generator of training charts must label what it draws."""

import numpy as np
import pytest

try:
    import skia  # noqa: F401
except ImportError as error:
    from tests.programs import missing

    missing(f"the chart generator needs skia and libEGL: {error}")

from training.charts.canvas import LAYERS
from training.charts.figure import KINDS, draw_chart


@pytest.mark.parametrize("kind", KINDS)
def test_a_seed_fixes_the_chart(kind):
    first, again, other = (draw_chart(seed, kind).pixels for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


@pytest.mark.parametrize("seed", range(5))
def test_each_label_has_ink_and_a_core(seed):
    chart = draw_chart(seed, "curves", text_height=12, wear=False)
    assert chart.labels
    for label in chart.labels:
        assert np.ptp(chart.pixels[label.box.slices()]) > 20
        assert chart.maps[LAYERS.index("core")][label.box.scaled(0.5).slices()].max() > 128


def test_values_follow_the_tick_labels():
    panels = (panel for seed in range(20) for panel in draw_chart(seed, "scatter").panels)
    panel = next(p for p in panels if p.y.kind == "linear" and all(map(str.isdigit, p.y.labels)))
    ticks = [float(label) for label in panel.y.labels]
    assert panel.y.values_at(np.array(panel.y.places)) == pytest.approx(ticks, abs=1e-6)
