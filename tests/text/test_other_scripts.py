"""A whole chart in Cyrillic, through each engine."""

import pytesseract
import pytest

import digitizer
from tests.drawing import new_chart, saved
from tests.programs import missing, need

X = [10, 20, 30, 40, 50]
SERIES = {"Москва": [12, 25, 31, 48, 55], "Новосибирск": [5, 11, 19, 22, 34]}


@pytest.fixture(scope="module")
def chart():
    figure, axes = new_chart()
    for (name, values), marker in zip(SERIES.items(), "os", strict=True):
        axes.plot(X, values, marker=marker, label=name)
    axes.set(xlabel="Время наблюдения", ylabel="Температура")
    axes.legend()
    return saved(figure, dpi=150)


def assert_values(panel):
    for series, values in zip(panel.series, SERIES.values(), strict=True):
        assert [point.x for point in series.points] == pytest.approx(X, abs=0.3)
        assert [point.y for point in series.points] == pytest.approx(values, abs=0.3)


def test_tesseract_reads_it(chart):
    need("tesseract")
    if "rus" not in pytesseract.get_languages():
        missing("Tesseract's Russian data is not installed")
    (panel,) = digitizer.digitize(chart, ocr="tesseract", lang="rus").panels
    assert (panel.x.title, panel.y.title) == ("Время наблюдения", "Температура")
    assert [series.name for series in panel.series] == list(SERIES)
    assert_values(panel)


def test_the_builtin_engine_reads_its_values_and_names_the_option(chart):
    (panel,) = digitizer.digitize(chart).panels
    (warning,) = (warning for warning in panel.warnings if warning.code == "foreign-script")
    assert "--ocr tesseract" in warning.message
    assert panel.status == "review"
    assert (panel.x.title, panel.y.title) == (None, None)
    assert_values(panel)
