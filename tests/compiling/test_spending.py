import itertools
import json
import subprocess
import sys
import threading

import pytest

from posr_dspy.compiling.compiler import compile_program, estimate_compile
from posr_dspy.compiling.search.options import OPTIMIZERS
from posr_dspy.core.errors import ModelError
from posr_dspy.programs.program import load_program, open_program
from tests.compiling.teachable import RULE, is_proposal, propose
from tests.lm_server import Say

PRICE = (1000, 0)
"""A tenth of a cent for each input token."""


def billed(server):
    return server.input_tokens * PRICE[0] / 1e6


def repeats(requests):
    return len(requests) - len({json.dumps(request, sort_keys=True) for request in requests})


@pytest.fixture
def inventive(server):
    """A server whose proposals all differ, and help, so that a search never runs out of things to try."""
    teachable, count = server.answer, itertools.count()
    server.answer = lambda request: (
        propose(request, f"{RULE} Attempt {next(count)}.") if is_proposal(request) else teachable(request)
    )
    return server


def test_a_dry_run_states_the_cost_and_calls_nothing(compile_command, server, out, capsys):
    assert compile_command("--dry-run", *server.options()) == 0

    printed = capsys.readouterr().out
    assert "Calls" in printed and "Input tokens" in printed and "$0." in printed
    assert not server.requests and not out.exists()


@pytest.mark.parametrize("model", [[], ["--lm", "openai/unlisted"]])
def test_an_unknown_price_is_forecast_as_unknown(compile_command, capsys, model):
    assert compile_command("--dry-run", "--method", "joint", *model) == 0
    assert "unknown" in capsys.readouterr().out


@pytest.mark.parametrize("optimizer", ["gepa", "mipro", "bootstrap"])
def test_the_forecast_is_above_what_is_sent_but_not_wildly(inventive, lessons, optimizer):
    job = (load_program("joint"), lessons, inventive.settings())
    forecast = estimate_compile(*job, optimizer=optimizer, metric_calls=30).total
    usage = compile_program(*job, optimizer=optimizer, metric_calls=30).outcome.usage

    assert usage.calls - usage.cached_calls == len(inventive.requests)
    assert forecast.calls / 3 < usage.calls <= forecast.calls * 1.1
    assert forecast.input_tokens / 4 < usage.input_tokens < forecast.input_tokens


@pytest.mark.parametrize(("optimizer", "cap"), [("gepa", 50), ("mipro", 50), ("simba", 100), ("copro", 50)])
def test_the_cap_holds_and_the_best_so_far_is_kept_and_compared(inventive, lessons, optimizer, cap):
    model = inventive.settings(price=PRICE, max_cost=cap)
    # With a price on tokens no score is perfect, so GEPA keeps trying.
    options = {"optimizer": optimizer, "metric_calls": 1000, "token_price": 0.01}
    compiled = compile_program(load_program("joint"), lessons, model, **options)

    assert billed(inventive) <= cap
    assert "spending cap stopped the search" in str(compiled)
    assert compiled.outcome.improved


def test_a_cap_too_small_for_one_call_saves_the_start(compile_command, server, out, capsys):
    assert compile_command("--method", "joint", "--max-cost", 1e-6, *server.options()) == 0

    assert not server.requests
    assert "No improvement" in capsys.readouterr().out
    assert open_program(out).fingerprint == load_program("joint").fingerprint


def test_the_cap_spans_a_second_start_and_a_higher_one_goes_on(inventive, lessons):
    def compile_within(cap):
        model = inventive.settings(price=PRICE, max_cost=cap)
        return compile_program(load_program("joint"), lessons, model, optimizer="copro", metric_calls=60)

    assert compile_within(30).outcome.stopped
    assert compile_within(30).outcome.stopped
    assert billed(inventive) <= 30
    assert not compile_within(500).outcome.stopped
    assert not repeats([request for request in inventive.requests if not is_proposal(request)])


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_an_outage_stops_the_compile_and_a_resume_pays_for_nothing_twice(server, lessons, optimizer):
    def run(**more):
        model = server.settings(retries=0, **more)
        return compile_program(
            load_program("joint"), lessons[:8], model, optimizer=optimizer, metric_calls=10
        )

    whole = run(cache=False)
    needed, teachable, served = len(server.requests), server.answer, itertools.count(1)
    server.answer = lambda request: teachable(request) if next(served) <= needed // 2 else Say(status=503)
    with pytest.raises(ModelError, match="kept failing"):
        run()
    server.answer = teachable
    server.requests.clear()

    assert run().program.fingerprint == whole.program.fingerprint
    assert len(server.requests) <= needed - needed // 2


def test_a_killed_compile_resumes(server, data, out, compile_command):
    options = ["--method", "joint", "--metric-calls", "20", "--workers", "1", *server.options()]
    teachable, reached = server.answer, threading.Event()

    def stall_at_the_tenth(request):
        if len(server.requests) == 10:
            reached.set()
            child.wait()
        return teachable(request)

    server.answer = stall_at_the_tenth
    command = [sys.executable, "-m", "posr_dspy", "compile", "--data", data, "--out", out, *options]
    with subprocess.Popen(command) as child:
        while child.poll() is None and not reached.wait(0.1):
            pass
        child.kill()
    assert reached.is_set() and not out.exists()

    assert compile_command(*options) == 0
    assert repeats(server.requests) == 1  # The one that was under way.
    assert RULE in out.read_text()
