"""Drives the page of the running command in Chromium."""

import base64
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect, sync_playwright

import digitizer
from tests.batch.harness import rows
from tests.programs import need
from tests.review.charts import COLORS, LINES, Drawn, X, blank_chart
from tests.review.visitor import HOME, reviewing_process

OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
]
PATIENCE = 180_000  # milliseconds, for a machine that is busy with other tests


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=need("chromium"), args=OFFLINE)


@pytest.fixture
def page(browser):
    faults = []
    permissions = ["clipboard-read", "clipboard-write"]
    with browser.new_context(
        viewport={"width": 1366, "height": 768}, permissions=permissions
    ) as tab:
        page = tab.new_page()
        page.set_default_timeout(PATIENCE)
        page.on("pageerror", faults.append)
        yield page
    assert not faults


def settle(page):
    expect(page.locator("body")).not_to_contain_class("busy")


def on_screen(page, pixel):
    canvas = page.locator("#picture[data-zoom]")
    corner, view = canvas.bounding_box(), canvas.evaluate("canvas => ({...canvas.dataset})")
    zoom, left, top = (float(view[name]) for name in ("zoom", "left", "top"))
    return corner["x"] + left + pixel[0] * zoom, corner["y"] + top + pixel[1] * zoom


def click(page, pixel):
    page.mouse.click(*on_screen(page, pixel))
    settle(page)


def drag(page, start, end):
    page.mouse.move(*on_screen(page, start))
    page.mouse.down()
    page.mouse.move(*on_screen(page, end), steps=2)
    page.mouse.up()
    settle(page)


def type_into(page, label, text):
    page.get_by_label(label, exact=True).fill(text)
    press(page, "Enter")


def press(page, key):
    page.keyboard.press(key)
    settle(page)


def cell(page, label):
    return page.get_by_label(label, exact=True).input_value()


def test_a_misread_chart_is_mended_and_exported(page, chart, misread):
    astray = chart.series("Alder", X, [12, 31, 60, 68, 85])
    chart.result(chart.panel(astray, y_factor=10)).save(HOME)
    with reviewing_process(HOME, "-o", "final.csv") as (process, address):
        page.goto(address)
        type_into(page, "y tick 1", "100")
        assert cell(page, "y of point 5") == "85"

        drag(page, chart.at(3, 60), chart.at(3, 42))
        expect(page.locator('tr[aria-selected="true"]')).to_contain_text("edited")
        dropped = float(cell(page, "y of point 3"))
        press(page, "Shift+ArrowUp")
        assert float(cell(page, "y of point 3")) > dropped + 1
        press(page, "Control+z")

        page.get_by_role("button", name="Trace", exact=True).click()
        click(page, chart.at(2, 55))
        type_into(page, "Name of series 2", "Birch")
        press(page, "Escape")
        click(page, chart.at(5, 8))
        press(page, "Delete")
        expect(page.locator("#selection")).to_contain_text("4 points")

        page.reload()
        page.get_by_role("button", name="Undo").click()
        page.get_by_role("button", name="Accept").click()
        expect(page.locator("#verdict")).to_contain_text("Accepted")
        page.get_by_role("button", name="Copy table").click()
        settle(page)
        assert page.evaluate("navigator.clipboard.readText()").startswith("x\tAlder\tBirch")
        with page.expect_download() as download:
            page.get_by_label("Download").select_option("csv")
        assert download.value.suggested_filename == "chart.png.csv"
        page.get_by_role("button", name="Finish").click()
        assert process.wait() == 0

    table = rows(download.value.path().read_text())
    assert table == rows(Path("final.csv").read_text())
    for name, heights in LINES.items():
        own = [row for row in table if row["series"] == name]
        assert [float(row["x"]) for row in own] == pytest.approx(X, abs=0.02)
        assert [float(row["y"]) for row in own] == pytest.approx(heights, abs=0.5)
    assert {row["status"] for row in table} == {"reviewed"}


def test_a_batch_is_worked_through_by_hand_and_labels_stay_text(page, chart, misread):
    markup = "<img src=x onerror=alert(1)>"
    (panel,) = misread.panels
    sound = replace(panel, status="ok", title="Sound")
    doubtful = replace(panel, title=markup, series=(replace(panel.series[0], name=markup),))
    chart.result(sound, doubtful, replace(panel, title="Last")).save(HOME)
    with reviewing_process(HOME) as (_, address):
        page.goto(address)
        expect(page.locator("#queue button")).to_contain_text([markup, "Last", "Sound"])
        assert (cell(page, "Name of series 1"), page.locator("img").count()) == (markup, 0)
        press(page, "a")
        expect(page.get_by_label("Panel title")).to_have_value("Last")

        press(page, "x")
        click(page, chart.at(0, 20))
        click(page, chart.at(0, 80))
        page.get_by_label("Values at the two clicks").fill("20; 80")
        press(page, "Enter")
        expect(page.get_by_label("y tick 1", exact=True)).to_have_value("80")
        page.get_by_label("New series").select_option("points")
        click(page, chart.at(1, 70))
        click(page, chart.at(2, 55))
        press(page, "e")
        click(page, chart.at(2, 65))
        press(page, "n")
        expect(page.get_by_label("Panel title")).to_have_value("Sound")

    panels = digitizer.load(HOME).panels
    assert [one.status for one in panels] == ["ok", "reviewed", "review"]
    alder, added = panels[2].series
    found = [*alder.y, *added.y, added.points[1].y_high]
    assert found == pytest.approx([*LINES["Alder"], 70, 55, 65], abs=0.5)


def test_a_missed_panel_is_boxed_and_its_lines_are_reworked(page, chart, misread):
    chart.result().save(HOME)
    with reviewing_process(HOME) as (_, address):
        page.goto(address)
        page.get_by_role("button", name="Add panel").click()
        drag(page, (2, 2), (chart.size[0] - 2, chart.size[1] - 2))
        page.get_by_role("button", name="Delete 2 unnamed").click()
        settle(page)
        press(page, "l")
        for x, y in ((1, 70), (3, 24), (5, 8)):
            click(page, chart.at(x, y))
        press(page, "Escape")
        drag(page, chart.at(0, 40), chart.at(0, 50))

    (curve,) = digitizer.load(HOME).panels[0].series
    lowered = [y - 10 for y in LINES["Birch"]]
    assert np.interp(X, curve.x, curve.y) == pytest.approx(lowered, abs=1.5)


def test_series_are_read_from_a_marker_a_legend_and_a_bin(page):
    figure, axes = blank_chart()
    counts = [10, 30, 20, 15]
    axes.stairs(counts, X, color="green")
    axes.plot(X, [50, 55, 60, 65, 70], "o", color=COLORS["Alder"], label="Alder")
    axes.plot(X, [40, 42, 44, 46, 48], "s", color=COLORS["Birch"])
    axes.legend(loc="upper left")
    chart = Drawn(figure, axes)
    Path("chart.png").write_bytes(chart.png)
    chart.result(chart.panel()).save(HOME)
    with reviewing_process(HOME) as (_, address):
        page.goto(address)
        page.get_by_role("button", name="Leave out").click()
        drag(page, chart.at(0.5, 35), chart.at(5.5, 2))
        expect(page.locator("#series .row")).to_have_count(2)
        press(page, "Control+z")
        page.get_by_role("button", name="Match legend").click()
        settle(page)
        press(page, "m")
        click(page, chart.at(2, 42))
        press(page, "h")
        click(page, chart.at(2, 30))
        click(page, chart.at(3, 30))

    alder, squares, bins = digitizer.load(HOME).panels[0].series
    assert alder.name == "Alder"
    assert squares.y == pytest.approx([40, 42, 44, 46, 48], abs=0.5)
    assert bins.y == pytest.approx(counts, abs=0.5)


PASTE = """encoded => {
    const bytes = Uint8Array.from(atob(encoded), (character) => character.charCodeAt(0));
    const clipboardData = new DataTransfer();
    clipboardData.items.add(new File([bytes], "image.png", {type: "image/png"}));
    document.body.dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true}));
}"""


def test_a_pasted_screenshot_is_read(page, chart):
    with reviewing_process() as (_, address):
        page.goto(address)
        expect(page.get_by_text("Drop a chart here")).to_be_visible()
        page.evaluate(PASTE, base64.b64encode(chart.png).decode())
        expect(page.locator("#series .row")).to_have_count(2)
        assert page.goto(address.rsplit("/", 2)[0]).status == 403
