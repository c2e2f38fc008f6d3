"""A real Dask scheduler and two workers, on loopback and each in a folder of its own."""

import json
import subprocess
import sys
from pathlib import Path

import psutil

from tests.batch.harness import COMMAND, has_ended, posix_only, run, wait_for

DASK = (sys.executable, "-m", "dask")
LOOPBACK = ("--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--no-dashboard")


def start_cluster(bench):
    def start(name, *arguments):
        Path(name).mkdir()
        return bench.start(*DASK, *arguments, *LOOPBACK, cwd=name, stderr=subprocess.DEVNULL)

    def address():
        note = Path("scheduler/address.json")
        text = note.read_text() if note.exists() else ""
        return text.endswith("}") and json.loads(text)["address"]

    scheduler = start("scheduler", "scheduler", "--port", "0", "--scheduler-file", "address.json")
    where = wait_for(address)
    options = ("--nthreads", "1", "--no-nanny", "--local-directory", ".")
    workers = [start(name, "worker", where, *options) for name in ("first", "second")]
    return where, scheduler, workers


@posix_only
def test_a_batch_outlives_a_worker_and_stops_with_the_scheduler(bench):
    address, scheduler, workers = start_cluster(bench)
    gate = Path("gate").absolute()
    orders = [f"wait {gate}", "crash", "damaged", *(f"chart {height}" for height in range(5))]
    for number, text in enumerate(orders):
        bench.put(f"figs/{number}.png", text)

    call = (*COMMAND, "figs", "--scheduler", address)
    process = bench.start(*call, "-o", "all.jsonl")
    (reader,) = wait_for(lambda: [pid for pid, text in bench.calls() if text.startswith("wait")])
    (busy,) = (worker for worker in workers if worker.pid == psutil.Process(reader).ppid())
    busy.kill()
    wait_for(lambda: has_ended(reader))
    gate.touch()
    stderr = process.communicate()[1]

    results = [json.loads(line) for line in Path("all.jsonl").read_text().splitlines()]
    codes = [result["error"] and result["error"]["code"] for result in results]
    assert codes == [None, "crashed", "unreadable"] + [None] * 5, stderr
    points = [result["figures"][0]["panels"][0]["series"][0]["points"] for result in results[3:]]
    assert [first["y"] for first, _ in points] == [0, 1, 2, 3, 4]

    gate.unlink()
    bench.read_anew()
    process = bench.start(*call, "-o", "lost.jsonl")
    wait_for(bench.calls)
    scheduler.kill()
    stderr = process.communicate()[1]
    assert process.returncode == 2
    assert f"the cluster at {address} stopped working" in stderr
    assert "Traceback" not in stderr
    assert not Path("lost.jsonl").exists()


def test_without_dask_the_message_names_the_extra(bench, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    done = run(bench.put("a.png"), "--scheduler", "tcp://127.0.0.1:1")
    assert done.exit_code == 2
    assert "chart-digitizer[cluster]" in done.stderr
