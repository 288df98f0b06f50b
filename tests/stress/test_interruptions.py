"""Runs that are killed, interrupted or out of disk lose nothing finished and leave nothing half written."""

import errno
import itertools
import os
import random
import signal
import threading
import time
from collections import Counter

import pytest

from tests.lm_server import prompt_of, valid_answer
from tests.running.support import BY_NUMBER, Site, contents, start, versions, wait_until

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
SLOWLY = [*BY_NUMBER, "--set", "pause=0.01"]


def assert_whole(site, clean):
    for name, data in contents(site.out).items():
        if name != "run.json" and not name.endswith(".part"):
            assert data == clean[name], name


@pytest.fixture
def ctrl_c_is_heard():
    """A shell starts a background job with SIGINT ignored, and the runs would inherit that."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.mark.usefixtures("ctrl_c_is_heard")
@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize("how", ["SIGKILL", "SIGINT"])
def test_signals_at_random_moments(tmp_path, how, workers):
    site, rng = Site(tmp_path, 40), random.Random(f"{how}{workers}")
    site.run(*SLOWLY, out=tmp_path / "clean")
    clean, finished = contents(tmp_path / "clean"), {}
    # The last moment falls while the report is written.
    moments = [*(("lines", count) for count in sorted(rng.sample(range(1, 30), 2))), ("chapters", 5)]
    for folder, count in moments:
        lock_time = (site.out / "run.json").exists() and versions(site.out)["run.json"]
        process = start(site.command(*SLOWLY, "--workers", workers))
        wait_until(lambda: versions(site.out).get("run.json", False) != lock_time)  # noqa: B023
        wait_until(lambda: len(versions(site.out / folder)) >= count)  # noqa: B023
        time.sleep(rng.uniform(0, 0.02))
        # Ctrl-C reaches the workers too. A kill does not, and they must end by themselves.
        (os.killpg if how == "SIGINT" else os.kill)(process.pid, getattr(signal, how))
        _, messages = process.communicate(timeout=120)
        assert "Traceback" not in messages
        assert process.returncode in (0, 130, -getattr(signal, how))
        assert_whole(site, clean)
        assert finished.items() <= versions(site.out / "state").items()
        finished = versions(site.out / "state")
    assert site.run(*SLOWLY) == 0
    assert contents(site.out) == clean


def test_the_report_of_a_killed_run_shows_what_was_finished(tmp_path):
    site = Site(tmp_path, 30)
    process = start(site.command(*BY_NUMBER, "--set", "pause=0.2", "--workers", 1))
    wait_until(site.lines("lesson0").exists)
    process.kill()
    process.communicate()
    assert site.report() == 0
    assert "lesson0," in (site.out / "segments.csv").read_text()


def test_a_killed_run_pays_for_no_finished_lesson_twice(tmp_path, lm_server):
    site, killed, calls = Site(tmp_path, 8), threading.Event(), itertools.count()

    def answer(request):
        if next(calls) >= 4:
            killed.wait(120)
        return valid_answer(request)

    lm_server.answer = answer
    options = ["--method", "joint", *lm_server.options(), "--no-cache", "--workers", 2]
    process = start(site.command(*options))
    wait_until(lambda: len(lm_server.requests) == 6)
    process.kill()
    process.communicate()
    killed.set()
    assert site.run(*options) == 0
    # Only the two calls that were under way are made again, and both attempts count as spent.
    assert sorted(Counter(map(prompt_of, lm_server.requests)).values()) == [1] * 6 + [2] * 2
    assert site.manifest["spent"] > site.manifest["usage"]["cost"]


def test_a_disk_that_fills_at_any_write(tmp_path, monkeypatch, capsys):
    site = Site(tmp_path, 2)
    site.run(*BY_NUMBER)
    clean = contents(site.out)
    for room in itertools.count():
        site.out, writes = tmp_path / f"out{room}", itertools.count()

        def fsync(_, writes=writes, room=room):
            if next(writes) >= room:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

        with monkeypatch.context() as patch:
            patch.setattr(os, "fsync", fsync)
            if site.run(*BY_NUMBER) == 0:
                break
        assert "No space left" in capsys.readouterr().err
        assert not list(site.out.rglob("*.part"))
        assert_whole(site, clean)
        assert site.run(*BY_NUMBER) == 0
        assert contents(site.out) == clean
    assert room >= 10


def test_a_write_that_the_system_really_refuses(site):
    import resource

    def small_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (15_000, 15_000))

    process = start(site.command(*BY_NUMBER, "--workers", 2), preexec_fn=small_files)
    _, messages = process.communicate(timeout=120)
    assert process.returncode == 1
    assert "report.html: could not be written" in messages
    assert "Traceback" not in messages
    assert not (site.out / "report.html").exists()
    assert set(site.statuses.values()) == {"done"}
