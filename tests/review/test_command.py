import json
import signal
import sys
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import pytest

import digitizer
from digitizer.cli import reviewing
from digitizer.sources.reopen import content_of
from tests.batch.harness import posix_only, rows, run
from tests.review.charts import LINES
from tests.review.visitor import HOME, Visitor, reviewing_process

TICK = {"axis": "y", "tick": 0, "text": "100"}


@pytest.fixture
def review(monkeypatch, misread):
    """Runs the command with a reader that misreads, and a person who makes the edits given."""
    monkeypatch.setattr("digitizer.pipeline.read_figures", lambda *_: misread.figures)

    def review(*arguments, edits=(), stdin=None):
        def person(desk, _console):
            for action, details in edits:
                Visitor(desk).edit(action, **details)

        monkeypatch.setattr(reviewing, "_wait_for_person", person)
        return run(*arguments, "--review", stdin=stdin)

    return review


def heights(text):
    return [float(row["y"]) for row in rows(text)]


def test_the_outputs_hold_the_corrections(review):
    edits = [("correct-tick", TICK), ("accept", {})]
    done = review("chart.png", "-o", "out.csv", "--strict", edits=edits)
    assert (done.exit_code, heights(Path("out.csv").read_text())) == (0, LINES["Alder"])


def test_looking_leaves_no_file(review):
    assert review("chart.png").exit_code == 0
    assert not HOME.exists()


@pytest.mark.parametrize("again", ["chart.png", "chart.png.json"])
def test_a_later_review_goes_on_from_the_edits(review, again):
    review("chart.png", edits=[("correct-tick", TICK)])
    assert heights(review(again, edits=[("accept", {})]).stdout) == LINES["Alder"]
    assert digitizer.load(HOME).status == "reviewed"
    assert sorted(Path().iterdir()) == [Path("chart.png"), HOME]


@pytest.mark.parametrize("options", [[], ["-f", "csv"]])
def test_no_later_output_lands_on_the_edits(review, options):
    review("chart.png", edits=[("correct-tick", TICK)])
    before, done = HOME.read_bytes(), run("chart.png", "-o", HOME, *options)
    assert (done.exit_code, "was edited" in done.stderr, HOME.read_bytes()) == (4, True, before)


def test_a_json_output_keeps_the_edits(review):
    review("chart.png", "-o", "mine.json", edits=[("correct-tick", TICK)])
    assert review("chart.png", "-o", "mine.json").exit_code == 0
    assert digitizer.load("mine.json").panels[0].series[0].y == LINES["Alder"]
    assert not HOME.exists()


def test_an_output_folder_follows_the_edits_and_keeps_them(review):
    review("chart.png", "--out-dir", "out", edits=[("correct-tick", TICK)])
    assert heights(Path("out/chart.png.csv").read_text()) == LINES["Alder"]
    run("chart.png", "--out-dir", "out", "-f", "json", "-f", "csv", "--force")
    assert digitizer.load("out/chart.png.json").panels[0].series[0].y == LINES["Alder"]
    assert heights(Path("out/chart.png.csv").read_text()) == LINES["Alder"]


def test_edits_of_another_picture_are_kept(review, chart):
    review("chart.png", edits=[("accept", {})])
    Path("chart.png").write_bytes(chart.png + b"\0")
    before, done = HOME.read_bytes(), review("chart.png", edits=[("delete-panel", {})])
    assert (done.exit_code, HOME.read_bytes()) == (4, before)
    assert "edits of another picture" in done.stderr


def test_a_file_of_another_program_is_kept(review):
    HOME.write_text('{"taken": "2019-05-01"}')
    done = review("chart.png", edits=[("accept", {})])
    assert (done.exit_code, "holds something else" in done.stderr) == (4, True)
    assert json.loads(HOME.read_text()) == {"taken": "2019-05-01"}


def test_standard_input_is_kept_with_its_edits(review, chart):
    review("-", edits=[("accept", {})], stdin=chart.png)
    (saved,) = Path().glob("stdin-*.json")
    assert content_of(digitizer.load(saved)) == chart.png


def test_sampling_does_not_go_with_a_review(review):
    assert review("chart.png", "--step", "1").exit_code == 2


def test_a_missing_extra_is_named(review, monkeypatch):
    monkeypatch.setitem(sys.modules, "flask", None)
    done = review("chart.png")
    assert (done.exit_code, "chart-digitizer[review]" in done.stderr) == (2, True)


@posix_only
def test_edits_outlive_a_kill_and_an_interrupt_finishes(misread):
    misread.save(HOME)
    with reviewing_process(HOME) as (_, address):
        place, order = urlsplit(address), {"action": "correct-tick", "revision": 0, **TICK}
        connection = HTTPConnection(place.netloc)
        body = json.dumps(order | {"figure": 0, "panel": 0})
        connection.request("POST", f"{place.path}documents/0/edits", body)
        assert connection.getresponse().status == 200
    with reviewing_process("chart.png") as (process, _):
        process.send_signal(signal.SIGINT)
        assert (heights(process.communicate()[0]), process.returncode) == (LINES["Alder"], 0)
