"""The pytest plugin. Every pytest run in the environment loads it, so all else is imported on use."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from posr_dspy.evaluation.evaluator import Split
    from posr_dspy.evaluation.results import Evaluation
    from posr_dspy.lm.budget import Budget
    from posr_dspy.lm.settings import ModelSettings
    from posr_dspy.programs.program import Program

_SUMMARY_METRICS = ("line_srs", "line_pk", "line_windowdiff", "retrieval_accuracy")


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("posr", "scoring posr-dspy methods").addoption
    add("--posr-data", type=Path, metavar="DIR", help="labelled lessons, in a folder of splits")
    add("--posr-split", default="dev", metavar="NAME", help="the split to score (default: dev)")
    add("--posr-method", action="append", default=[], metavar="M", help="a method; may be repeated")
    add("--posr-program", action="append", default=[], type=Path, metavar="FILE", help="a saved program")
    add("--posr-trust-program", action="store_true", help="let a saved program import code that it names")
    add("--posr-lm", metavar="NAME", help="send transcripts to this litellm model")
    add("--posr-api-base", metavar="URL", help="the model's server")
    add("--posr-max-cost", type=float, metavar="USD", help="a cap for each pytest process")
    add("--posr-update", action="store_true", help="save results, instead of comparing with saved ones")
    parser.addini("posr_data", "the default of --posr-data, relative to this file", type="paths")


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    option = metafunc.config.option
    if "posr_choice" in metafunc.fixturenames and (chosen := [*option.posr_method, *option.posr_program]):
        names = [choice.name if isinstance(choice, Path) else choice for choice in chosen]
        metafunc.parametrize("posr_choice", chosen, ids=names, indirect=True)


@pytest.fixture(scope="session")
def posr_data(pytestconfig: pytest.Config) -> Path:
    """The data folder. Without one, the test is skipped."""
    folder = pytestconfig.option.posr_data or next(iter(pytestconfig.getini("posr_data")), None)
    if folder is None:
        pytest.skip("no labelled lessons; give --posr-data DIR, or set posr_data in pytest's settings")
    return Path(folder)


@pytest.fixture(scope="session")
def posr_lessons(pytestconfig: pytest.Config, posr_data: Path) -> "Split":
    """The lessons of the chosen split."""
    from posr_dspy.evaluation.evaluator import read_split

    return read_split(posr_data, pytestconfig.option.posr_split)


@pytest.fixture(scope="session")
def posr_model(pytestconfig: pytest.Config) -> "ModelSettings | None":
    """The language model that --posr-lm names, if any."""
    from posr_dspy.lm.settings import ModelSettings

    option = pytestconfig.option
    if option.posr_lm is None:
        return None
    return ModelSettings(name=option.posr_lm, api_base=option.posr_api_base, max_cost=option.posr_max_cost)


@pytest.fixture(scope="session")
def posr_budget(posr_model: "ModelSettings | None") -> "Budget | None":
    """What all the tests' calls to the model may cost together."""
    from posr_dspy.lm.budget import Budget

    return Budget(posr_model.max_cost) if posr_model else None


@pytest.fixture
def posr_choice(request: pytest.FixtureRequest, posr_model: "ModelSettings | None") -> str | Path:
    """Each --posr-method and --posr-program in turn, or else the default method."""
    from posr_dspy.running.outcomes import default_method

    return getattr(request, "param", None) or default_method(posr_model is not None)


@pytest.fixture
def posr_method(pytestconfig: pytest.Config, posr_choice: str | Path, posr_data: Path) -> "Program":
    """The chosen method as a program that is ready to run. A test that uses it runs once for each."""
    return _program(posr_choice, posr_data, pytestconfig)


@pytest.fixture
def posr_evaluate(
    request: pytest.FixtureRequest,
    posr_data: Path,
    posr_lessons: "Split",
    posr_model: "ModelSettings | None",
    posr_budget: "Budget | None",
) -> "Callable[..., Evaluation]":
    """A function that scores a program, a method's name or a program's Path, and lists it in the summary."""
    from posr_dspy.evaluation.evaluator import evaluate

    def run(method: "Program | str | Path", lessons: "Split | None" = None, **options: Any) -> "Evaluation":
        program = _program(method, posr_data, request.config) if isinstance(method, str | Path) else method
        options = {"model": posr_model, "budget": posr_budget, **options}
        if program.uses_lm and options["model"] is None:
            pytest.skip(f"{program.method} needs a language model; name one with --posr-lm")
        evaluation = evaluate(program, posr_lessons if lessons is None else lessons, **options)
        # A test's properties reach the summary from pytest-xdist's workers too.
        request.node.user_properties.append(("posr", json.dumps(_summary_row(evaluation))))
        return evaluation

    return run


@pytest.fixture
def posr_no_regression(pytestconfig: pytest.Config) -> Callable[..., None]:
    """`assert_no_regression`, which saves the result instead under --posr-update."""
    from functools import partial

    from posr_dspy.evaluation.assertions import assert_no_regression

    return partial(assert_no_regression, update=pytestconfig.option.posr_update)


def pytest_terminal_summary(terminalreporter: pytest.TerminalReporter) -> None:
    rows = sorted(
        [report.head_line, *json.loads(value)]
        for reports in terminalreporter.stats.values()
        for report in reports
        if getattr(report, "when", None) == "call"
        for name, value in getattr(report, "user_properties", ())
        if name == "posr"
    )
    if not rows:
        return
    table = [["test", "method", "lessons", *_SUMMARY_METRICS, "$/100", ""], *rows]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    terminalreporter.section("posr")
    for row in table:
        terminalreporter.line("  ".join(map(str.ljust, row, widths)).rstrip())


def _program(choice: str | Path, data: Path, config: pytest.Config) -> "Program":
    from posr_dspy.programs.program import load_program, open_program
    from posr_dspy.readers.datasets import dataset_domain

    if isinstance(choice, Path):
        return open_program(choice, trust=config.option.posr_trust_program)
    return load_program(choice, dataset_domain(data))


def _summary_row(evaluation: "Evaluation") -> list[str]:
    from posr_dspy.evaluation.wording import caveats
    from posr_dspy.lm.usage import dollars

    means = [f"{evaluation.mean(name):.3f}" for name in _SUMMARY_METRICS]
    cost = dollars(evaluation.cost_per_100)
    return [evaluation.method, str(len(evaluation.lessons)), *means, cost, caveats(evaluation)]
