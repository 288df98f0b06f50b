"""Each optimiser, end to end through litellm. The server is scripted, so a rise proves plumbing only."""

import json
import subprocess
import sys

import dspy
import pytest

from posr_dspy.compiling.compiler import compile_program
from posr_dspy.compiling.search.optimize import Search
from posr_dspy.compiling.search.options import OPTIMIZERS, SearchOptions
from posr_dspy.compiling.search.task import Task, Verdict
from posr_dspy.core.errors import InputError
from posr_dspy.lm.model import Model
from posr_dspy.programs.program import load_program, open_program
from tests.compiling.teachable import RULE, is_proposal, propose
from tests.lm_server import Say, prompt_of, valid_answer

RUN_SAVED = """
import sys
from posr_dspy.core.lesson import Lesson
from posr_dspy.lm.model import Model
from posr_dspy.lm.settings import ModelSettings
from posr_dspy.programs.program import open_program

lesson = Lesson.model_validate_json(sys.stdin.read())
with Model(ModelSettings(name="openai/another", api_base=sys.argv[1], cache=False)).active():
    for path in sys.argv[2:]:
        open_program(path)(lesson.transcript, lesson.reference)
"""


def test_each_raises_the_score_and_a_new_process_sends_the_same_prompts(server, lessons, tmp_path):
    paths, prompts = [], []
    for optimizer, demos in [*dict.fromkeys(OPTIMIZERS).items(), ("mipro", 2), ("simba", 2)]:
        compiled = compile_program(
            load_program("joint"),
            lessons,
            server.settings(),
            optimizer=optimizer,
            demos=demos,
            metric_calls=20,
        )
        assert compiled.outcome.improved, optimizer
        assert compiled.before["line_srs"] < 0.5 < 0.99 < compiled.after["line_srs"]
        with Model(server.settings(cache=False)).active():
            compiled.program(lessons[0].transcript, lessons[0].reference)
        prompts.append(server.requests[-1]["messages"])
        paths.append(tmp_path / f"{optimizer}{demos}.json")
        compiled.program.save(paths[-1])
    server.requests.clear()

    command = [sys.executable, "-c", RUN_SAVED, server.url, *paths]
    subprocess.run(command, input=lessons[0].model_dump_json(), text=True, check=True)

    assert [request["messages"] for request in server.requests] == prompts
    assert {request["model"] for request in server.requests} == {"another"}


@pytest.mark.parametrize("method", ["review", "lm+jaccard", "gold+lm", "lm+lm"])
@pytest.mark.parametrize("optimizer", ["gepa", "bootstrap"])
def test_every_kind_of_model_method_compiles(server, lessons, method, optimizer):
    start = load_program(method)
    compiled = compile_program(start, lessons[:8], server.settings(), optimizer=optimizer, metric_calls=10)

    assert compiled.outcome.candidates
    # Of two stages, one alone gains nothing here, and GEPA changes one at a time.
    if (method, optimizer) != ("lm+lm", "gepa"):
        assert compiled.outcome.gain.mean > 0.1
    assert compiled.program.to_file().state == start.to_file().state
    assert start.fingerprint == load_program(method).fingerprint


def test_copro_copes_with_many_calls_on_few_lessons(server, lessons):
    options = {"optimizer": "copro", "metric_calls": 5000}
    assert compile_program(load_program("joint"), lessons[:3], server.settings(), **options).outcome.changed


def test_the_command_prints_the_comparison_and_records_it(compile_command, server, out, capsys):
    options = ["--method", "joint", "--metric", "windowdiff", "--metric-calls", 20]
    assert compile_command(*options, *server.options()) == 0

    printed = capsys.readouterr()
    assert "Improved: +" in printed.out and "95% interval" in printed.out and "Line-SRS" in printed.out
    assert "%|" not in printed.out + printed.err
    provenance = open_program(out).provenance
    assert (provenance.optimizer, provenance.metric) == ("gepa", "line_windowdiff")
    assert provenance.scores["before"] < provenance.scores["after"] == 1
    assert len(provenance.lessons) == 15 and provenance.data


def test_gepa_is_told_the_mistakes_and_may_use_another_model(compile_command, server):
    options = ["--method", "joint", "--metric-calls", 10, "--reflection-lm", "openai/gpt-4o"]
    assert compile_command(*options, *server.options()) == 0

    assert {(is_proposal(request), request["model"]) for request in server.requests} == {
        (True, "gpt-4o"),
        (False, "gpt-4o-mini"),
    }
    assert "Missed boundary: item" in prompt_of(next(filter(is_proposal, server.requests)))


def test_a_wrong_answer_never_becomes_a_demonstration(server, lessons):
    server.answer = valid_answer
    compiled = compile_program(
        load_program("joint"), lessons, server.settings(), optimizer="BootstrapFewShot"
    )

    demos = compiled.outcome.found["module.predict"].demos
    assert len(demos) == 3
    assert all(len(demo["segments"]) >= 6 for demo in demos)


def test_a_failed_prediction_gets_the_worst_score_and_not_the_drafts(server, lessons):
    teachable = server.answer
    server.answer = lambda request: (
        teachable(request) if RULE in prompt_of(request) or is_proposal(request) else "?"
    )

    compiled = compile_program(
        load_program("review"), lessons[:8], server.settings(), metric="pk", metric_calls=10
    )

    assert (compiled.before["failed"], compiled.before["line_pk"]) == (2, 1)
    assert compiled.outcome.scores["before"] == 0
    assert compiled.after["failed"] == 0


@pytest.mark.parametrize("optimizer", ["gepa", "mipro", "simba", "copro"])
def test_unusable_proposals_leave_the_start(server, lessons, optimizer):
    teachable = server.answer
    server.answer = lambda request: (
        Say("", finish_reason="length") if is_proposal(request) else teachable(request)
    )

    compiled = compile_program(
        load_program("joint"), lessons[:4], server.settings(), optimizer=optimizer, metric_calls=10
    )

    assert compiled.program.fingerprint == load_program("joint").fingerprint
    assert "No improvement" in str(compiled)


def test_a_worse_program_is_not_kept(server, lessons):
    right = server.answer

    def spoiled_by_examples(request):
        taught = request | {"messages": [{"content": RULE}, request["messages"][-1]]}
        return valid_answer(request) if len(request["messages"]) > 2 else right(taught)

    server.answer = spoiled_by_examples
    compiled = compile_program(load_program("joint"), lessons, server.settings(), optimizer="bootstrap")

    assert str(compiled).startswith("No improvement: -")
    assert compiled.program.fingerprint == load_program("joint").fingerprint
    assert compiled.program.provenance.scores == {"held_out": 5, "before": 1, "after": 1}


def test_a_gain_on_a_few_lessons_is_not_called_an_improvement(server, lessons):
    compiled = compile_program(load_program("joint"), lessons[:8], server.settings(), optimizer="bootstrap")
    assert str(compiled).startswith("Not proven: +")


def test_a_price_on_tokens_can_outweigh_a_gain(server, lessons):
    options = {"optimizer": "bootstrap", "metric": "srs", "token_price": 0.3, "demos": 5}
    compiled = compile_program(load_program("joint"), lessons, server.settings(), **options)

    assert compiled.after["line_srs"] > compiled.before["line_srs"]
    assert not compiled.outcome.changed


def test_any_module_can_be_searched(server):
    def answer(request):
        if "new_instruction" in prompt_of(request):
            return propose(request, RULE)
        return f"<tag>{'right' if RULE in prompt_of(request) else 'wrong'}</tag>"

    server.answer = answer
    examples = [dspy.Example(text=f"message {n}").with_inputs("text") for n in range(12)]
    task = Task(
        dspy.Predict("text -> tag"),
        examples[:4],
        examples[4:6],
        examples[6:],
        metric=lambda example, prediction: Verdict(float(prediction.tag == "right")),
        private=[],
    )

    outcome = Search(task, server.settings(), SearchOptions(metric_calls=10)).run()

    assert outcome.improved
    assert outcome.prompts["self"].instructions == RULE


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--optimizer", "adam"], "There is no optimiser 'adam'"),
        (["--metric", "f1"], "There is no metric 'f1'"),
        (["--demos", 2], "instructions only"),
        (["--optimizer", "bootstrap", "--demos", 0], "--demos is 0"),
        (["--metric-calls", 1], "--metric-calls is 1"),
        (["--token-price", "nan"], "--token-price is nan"),
        (["--split", "dev"], "at least 3 different lessons"),
        (["--reflection-lm", "openai/unlisted", "--max-cost", 1], "price of openai/unlisted"),
    ],
)
def test_a_wrong_option_is_explained_before_any_call(compile_command, server, capsys, options, message):
    assert compile_command("--method", "joint", *server.options(), *options) == 1
    assert message in capsys.readouterr().err
    assert not server.requests


def test_a_missing_package_is_reported_before_any_call(compile_command, server, capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "optuna", None)
    assert compile_command("--method", "joint", "--optimizer", "MIPROv2", *server.options()) == 1
    assert "pip install optuna" in capsys.readouterr().err
    assert not server.requests


def test_a_time_metric_needs_times(server, lessons):
    untimed = json.loads(lessons[0].model_dump_json())
    untimed["transcript"]["lines"] = [{"text": line.text} for line in lessons[0].transcript.lines]
    given = [type(lessons[0]).model_validate(untimed), *lessons[1:]]

    with pytest.raises(InputError, match="lesson0: time_srs is not defined"):
        compile_program(load_program("joint"), given, server.settings(), metric="time_srs")


def test_a_compile_without_one_usable_reply_fails_and_is_not_replayed(server, compile_command, capsys):
    options = ["--method", "joint", "--metric-calls", 10, *server.options()]
    mended, server.answer = server.answer, lambda request: "Sorry?"
    assert compile_command(*options) == 1
    assert "no usable reply to any held-out lesson" in capsys.readouterr().err
    server.answer = mended
    assert compile_command(*options) == 0
