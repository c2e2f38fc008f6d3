"""The real command in a process of its own, stopped in the ways that long runs are."""

import errno
import os
import signal
import subprocess
from pathlib import Path

import pytest

from tests.batch.harness import COMMAND, files_in, has_ended, posix_only, run, wait_for

pytestmark = posix_only

FORMATS = ("-f", "json", "-f", "csv", "-j", "1")


@pytest.mark.parametrize("number", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_a_stopped_run_is_finished_by_the_same_command(bench, number):
    for name, text in {"a": "chart 1", "b": "wait gate", "c": "chart 3"}.items():
        bench.put(f"figs/{name}.png", text)
    call = ("figs", "--out-dir", "out", "-o", "out/all.csv", *FORMATS)
    process = bench.start(*COMMAND, *call, preexec_fn=_take_interrupts)
    wait_for(lambda: len(bench.calls()) == 2 and Path("out/a.png.csv").exists())
    process.send_signal(signal.Signals[number])
    stderr = process.communicate()[1]

    wait_for(lambda: all(has_ended(pid) for pid, _ in bench.calls()))
    assert not Path("out/all.csv").exists()
    if number != "SIGKILL":
        assert process.returncode == 128 + signal.Signals[number]
        assert stderr == "error: interrupted; the same command finishes what is left\n"

    bench.read_anew()
    Path("gate").touch()
    assert run(*call).exit_code == 0
    assert bench.read_anew() == ["chart 3", "wait gate"]
    run("figs", "--out-dir", "unbroken", "-o", "unbroken/all.csv", *FORMATS)
    assert files_in("out") == files_in("unbroken")


def _take_interrupts():
    """A test run in the background inherits a Ctrl-C that is ignored."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@pytest.mark.skipif(not Path("/proc/self").exists(), reason="needs Linux")
def test_a_worker_stuck_in_native_code_dies_with_the_command(bench):
    bench.put("figs/a.png", "hang")
    process = bench.start(*COMMAND, "figs")
    ((worker, _),) = wait_for(bench.calls)
    process.kill()
    assert wait_for(lambda: has_ended(worker))


def test_a_full_disk_ends_the_run_and_leaves_only_whole_files(bench, monkeypatch):
    for number in range(3):
        bench.put(f"figs/{number}.png", f"chart {number}")
    room = [None] * 4

    def sync(_):
        if not room:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        room.pop()

    with monkeypatch.context() as full:
        full.setattr(os, "fsync", sync)
        done = run("figs", "--out-dir", "out", *FORMATS)
    assert done.exit_code == 4
    assert done.stderr.count("no space left on device") == 1

    run("figs", "--out-dir", "unbroken", *FORMATS)
    assert files_in("out").items() < files_in("unbroken").items()
    assert run("figs", "--out-dir", "out", *FORMATS).exit_code == 0
    assert files_in("out") == files_in("unbroken")


def test_a_reader_that_leaves_ends_the_command_quietly(bench):
    bench.put("a.png", "wait gate")
    process = bench.start(*COMMAND, "a.png", stdout=subprocess.PIPE)
    process.stdout.close()
    Path("gate").touch()
    assert (process.stderr.read(), process.wait()) == ("", 141)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs Linux")
def test_a_full_standard_output_is_one_line(bench):
    with Path("/dev/full").open("wb") as full:
        process = bench.start(*COMMAND, bench.put("a.png"), stdout=full)
    stderr = process.communicate()[1]
    assert stderr == "error: cannot write standard output: no space left on device\n"
    assert process.returncode == 4
