"""A real Dask scheduler and two worker processes, on the loopback address.

The tests share the cluster, so those that break it come last.
"""

import json
import os
import socket
import subprocess
import sys
import threading
from types import SimpleNamespace

import pytest

from posr_dspy.running import cluster as cluster_module
from tests.running.support import BY_NUMBER, ROOT, Site, contents, start, versions, wait_until

distributed = pytest.importorskip("distributed", reason="needs the dask extra")


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster")
    contact = folder / "scheduler.json"

    def dask(*words):
        return subprocess.Popen(
            [sys.executable, "-m", "dask", *words, "--host", "127.0.0.1", "--no-dashboard",
             "--dashboard-address", "127.0.0.1:0", "--scheduler-file", contact],
            cwd=folder,
            env=os.environ | {"PYTHONPATH": str(ROOT), "POSR_CACHE_DIR": str(folder)},
            stderr=subprocess.DEVNULL,
        )  # fmt: skip

    processes = [dask("scheduler", "--port", "0")]
    try:
        processes += [dask("worker", "--nthreads", "1", "--no-nanny") for _ in range(2)]
        wait_until(lambda: contact.exists() and contact.read_text().endswith("}"))
        address = json.loads(contact.read_text())["address"]
        with distributed.Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        yield SimpleNamespace(options=["--scheduler", address], scheduler=processes[0], workers=processes[1:])
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_cluster_writes_what_one_process_does(site, cluster, monkeypatch):
    monkeypatch.chdir(site.root)
    assert site.run("--adapt", *cluster.options, inputs=["in"], out="out") == 0
    assert site.run("--adapt", out="here") == 0
    assert contents(site.out) == contents(site.root / "here")


def test_the_workers_share_one_cap_across_runs(tmp_path, cluster, lm_server):
    site = Site(tmp_path, 12)
    options = ["--method", "joint", "--no-cache", *lm_server.options(), "--price", 1000, 0, *cluster.options]
    for _ in range(2):
        assert site.run(*options, "--max-cost", 5) == 1
        assert 0 < lm_server.input_tokens / 1000 <= 5
    assert site.run(*options, "--max-cost", 50) == 0
    assert len(lm_server.requests) == 12
    assert site.manifest["spent"] == pytest.approx(lm_server.input_tokens / 1000)


def test_a_worker_killed_mid_run_loses_nothing(tmp_path, cluster):
    site, slowly = Site(tmp_path, 30), [*BY_NUMBER, "--set", "pause=0.05"]
    finished_at_kill = []

    def kill():
        wait_until(lambda: len(versions(site.out / "lines")) >= 4)
        cluster.workers[0].kill()
        finished_at_kill.append(len(versions(site.out / "lines")))

    killer = threading.Thread(target=kill)
    killer.start()
    assert site.run(*slowly, *cluster.options) == 0
    killer.join()
    assert finished_at_kill[0] < 30
    before = versions(site.out / "lines")
    assert site.run(*slowly, *cluster.options) == 0
    assert versions(site.out / "lines") == before
    site.run(*slowly, "--workers", 1, out=tmp_path / "clean")
    assert contents(site.out) == contents(tmp_path / "clean")


def test_a_scheduler_lost_mid_run_is_said_in_a_sentence(tmp_path, cluster):
    site, slowly = Site(tmp_path, 30), [*BY_NUMBER, "--set", "pause=0.1"]
    process = start(site.command(*slowly, *cluster.options))
    wait_until(site.lines("lesson0").exists)
    cluster.scheduler.kill()
    _, messages = process.communicate(timeout=120)
    assert process.returncode == 1
    assert "was lost" in messages
    assert "Traceback" not in messages


def test_a_scheduler_that_is_not_there_is_named(site, capsys, monkeypatch):
    monkeypatch.setattr(cluster_module, "CONNECT_SECONDS", 0.2)
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        assert site.run(*BY_NUMBER, "--scheduler", f"tcp://127.0.0.1:{unanswered.getsockname()[1]}") == 1
    assert "No Dask scheduler answers" in capsys.readouterr().err
