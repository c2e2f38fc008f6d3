from dataclasses import replace
from pathlib import Path

import pytest

from tests.review.charts import LINES, X, two_lines
from tests.review.visitor import Visitor


@pytest.fixture(scope="session")
def chart():
    return two_lines()


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("BROWSER", "DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def misread(chart):
    """`chart.png`, and a result that lacks Birch and has y ticks ten times too large."""
    Path("chart.png").write_bytes(chart.png)
    panel = chart.panel(chart.series("Alder", X, LINES["Alder"]), y_factor=10)
    return replace(chart.result(panel), _picture_source="chart.png")


@pytest.fixture
def visitor(misread):
    return Visitor.of(misread)
