"""What a compile sends on LessonLink. The server is scripted, so this measures size and never quality."""

import json
import zlib

import dspy
import pytest

from posr_dspy.compiling.compiler import compile_program, estimate_compile
from posr_dspy.compiling.objective import Objective
from posr_dspy.compiling.search.options import OPTIMIZERS, SearchOptions
from posr_dspy.lm.model import Model
from posr_dspy.lm.tokens import request_tokens
from posr_dspy.metrics import score
from posr_dspy.programs.program import load_program
from posr_dspy.readers.datasets import read_dataset
from tests.compiling.teachable import is_proposal, propose
from tests.lm_server import lm_server, prompt_of, shown_lines, valid_answer  # noqa: F401


@pytest.fixture(scope="module")
def lessons(lessonlink):
    return read_dataset(lessonlink, "train")


@pytest.fixture
def server(lm_server):  # noqa: F811
    lm_server.answer = restless
    return lm_server


def restless(request):
    """Every proposal is new and 2,000 characters long, and every change of prompt moves the cuts."""
    noise = zlib.crc32(prompt_of(request).encode())
    if is_proposal(request):
        return propose(request, f"Rule {noise}. " + "Weigh each possible boundary with care. " * 50)
    answer = json.loads(valid_answer(request))
    if "segments" in answer:
        cuts = sorted(shown_lines(request))[:: 15 + noise % 60]
        answer["segments"] = [{"line": line, "label": "off-list"} for line in cuts]
    return json.dumps(answer)


def sizes(server):
    """The tokens of each request since the last look."""
    tokens = [request_tokens(request) for request in server.requests]
    server.requests.clear()
    return tokens


def start(method):
    program = load_program(method)
    if method == "review":
        # Whoever makes a draft, its excerpts take the same share of tokens. This saves fitting the folds.
        program.module.local.trained_on = ()
    return program


CASES = [
    pytest.param(method, optimizer, calls, marks=[pytest.mark.slow] * (calls > 20))
    for method, calls in [("joint", 20), ("joint", 300), ("review", 300), ("lm+lm", 300)]
    for optimizer in OPTIMIZERS
]


@pytest.mark.parametrize(("method", "optimizer", "calls"), CASES)
def test_no_prompt_reaches_20000_tokens(server, lessons, method, optimizer, calls):
    options = {"optimizer": optimizer, "metric_calls": calls, "workers": 2}
    if optimizer in ("mipro", "simba"):
        options["demos"] = 3
    forecast = estimate_compile(start(method), lessons, server.settings(), **options).total

    compiled = compile_program(start(method), lessons, server.settings(), **options)

    tokens = sizes(server)
    print(
        f"\n{method} {optimizer}: {len(tokens)} calls, {sum(tokens):,} tokens, largest {max(tokens):,}; "
        f"forecast {forecast.calls} calls, {forecast.input_tokens:,} tokens"
    )
    assert max(tokens) < 20_000
    # A prompt that is too long is refused, so a small largest prompt proves little unless the work got done.
    assert compiled.outcome.candidates and not compiled.outcome.stopped
    assert compiled.before["failed"] == compiled.after["failed"] == 0


def test_gepa_on_review_sends_under_a_third_of_plain_gepa_on_joint(server, lessons):
    split = compile_program(start("review"), lessons, server.settings()).split
    ours = sizes(server)

    def examples(part):
        return [
            dspy.Example(transcript=one.transcript, reference=one.reference, gold=one.gold).with_inputs(
                "transcript", "reference"
            )
            for one in part
        ]

    def metric(example, prediction, *_):
        return Objective.parse().value(score(example.gold, prediction.segmentation, example.transcript))

    with Model(server.settings()).active() as model:
        dspy.GEPA(metric, max_metric_calls=SearchOptions.metric_calls, reflection_lm=model).compile(
            load_program("joint"), trainset=examples(split.train), valset=examples(split.validation)
        )
    plain = sizes(server)

    for name, tokens in {"review": ours, "plain joint": plain}.items():
        print(f"\n{name}: {len(tokens)} calls, {sum(tokens):,} tokens, largest {max(tokens):,}")
    assert sum(ours) < sum(plain) / 3
