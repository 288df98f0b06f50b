"""DSPy's optimisers, each sized from one budget of metric calls and given the form of metric it needs."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Any

import dspy

from posr_dspy.compiling.search.options import SearchOptions
from posr_dspy.compiling.search.student import Student
from posr_dspy.core.errors import MissingExtraError
from posr_dspy.lm.model import Model

GOOD_ENOUGH = 0.9
"""The score from which the model's own answer may serve as a demonstration."""
LONGEST_INSTRUCTIONS = 3000
"""In characters. GEPA's otherwise grow with every round, and are paid for in every later call."""
EXAMPLES_IN_A_PROPOSAL = 3
_GUIDANCE = (
    "The examples are private. Write general rules in your own words: quote no example, name no person, "
    "and mention no particular item or line number. Keep the form of the answer as it is."
)


@dataclass(frozen=True)
class Plan:
    """A search that is ready to run, and about how much it will ask of the models."""

    run: Callable[[Model], Student]
    compared_on: list[dspy.Example]
    runs: int
    proposals: int = 0
    examples_in_a_proposal: int = 0


def plan_search(student: Student, options: SearchOptions) -> Plan:
    plans = {"gepa": _gepa, "mipro": _mipro, "bootstrap": _bootstrap, "simba": _simba, "copro": _copro}
    return plans[options.optimizer](student, options)


def _score(example: dspy.Example, graded: dspy.Prediction, trace: object = None) -> float | bool:
    """With a trace, DSPy is asking whether the answer may be a demonstration, and takes any truthy value."""
    return float(graded.score) if trace is None else bool(graded.quality >= GOOD_ENOUGH)


def _score_and_feedback(example: dspy.Example, graded: dspy.Prediction, *_: Any) -> dspy.Prediction:
    return dspy.Prediction(score=graded.score, feedback=graded.feedback or f"It scored {graded.score:.2f}.")


def _gepa(student: Student, options: SearchOptions) -> Plan:
    _require("gepa", "GEPA")
    from dspy.teleprompt.gepa import InstructionProposer

    train, validation = student.course.train, student.course.validation
    batch = min(EXAMPLES_IN_A_PROPOSAL, len(train))
    longest = max(LONGEST_INSTRUCTIONS, *(len(p.instructions) * 3 // 2 for p in student.prompts.values()))

    def run(reflection: Model) -> Student:
        optimizer = dspy.GEPA(
            _score_and_feedback,
            max_metric_calls=options.metric_calls,
            reflection_lm=reflection.copy(**_varied(reflection)),
            reflection_minibatch_size=batch,
            instruction_proposer=InstructionProposer(additional_instructions=_GUIDANCE, max_chars=longest),
            num_threads=options.workers,
            seed=options.seed,
        )
        result: Student = optimizer.compile(student, trainset=train, valset=validation)
        return result

    # A round scores a batch before and after its proposal. Perhaps one in three goes on to validation.
    rounds = options.metric_calls // (2 * batch + len(validation) // 3)
    return Plan(run, validation, options.metric_calls, rounds, batch)


def _mipro(student: Student, options: SearchOptions) -> Plan:
    _require("optuna", "MIPROv2")
    validation = student.course.validation
    train = student.course.train[: len(validation)]
    trials = min(max(options.metric_calls // len(validation) - 2, 2), 60)
    candidates = min(max(trials // 2, 3), 12)

    def run(reflection: Model) -> Student:
        optimizer = dspy.MIPROv2(
            _score,
            prompt_model=reflection,
            max_bootstrapped_demos=options.demo_count,
            max_labeled_demos=options.demo_count,
            auto=None,
            num_candidates=candidates,
            num_threads=options.workers,
            seed=options.seed,
            track_stats=False,
        )
        # The proposer sees real inputs in the demonstrations. The stand-ins would tell it nothing.
        result: Student = optimizer.compile(
            student,
            trainset=train,
            valset=validation,
            num_trials=trials,
            minibatch=False,
            program_aware_proposer=False,
            data_aware_proposer=False,
        )
        return result

    runs = (trials + 1) * len(validation) + len(train) + candidates * options.demo_count
    return Plan(run, validation, runs, candidates * len(student.predictors()), EXAMPLES_IN_A_PROPOSAL)


def _bootstrap(student: Student, options: SearchOptions) -> Plan:
    count = options.demo_count
    train = student.course.train[: min(options.metric_calls, 5 * count)]

    def run(reflection: Model) -> Student:
        optimizer = dspy.BootstrapFewShot(_score, max_bootstrapped_demos=count, max_labeled_demos=count)
        result: Student = optimizer.compile(student, trainset=train)
        return result

    return Plan(run, [], len(train))


def _simba(student: Student, options: SearchOptions) -> Plan:
    examples = _one_set(student, options)
    batch, samples = min(6, len(examples)), 3
    step = (2 * samples + 1) * batch
    steps = max((options.metric_calls - (samples + 1) * len(examples)) // step, 1)

    def run(reflection: Model) -> Student:
        optimizer = dspy.SIMBA(
            metric=_score,
            bsize=batch,
            num_candidates=samples,
            max_steps=steps,
            max_demos=options.demo_count,
            prompt_model=reflection,
            num_threads=options.workers,
        )
        result: Student = optimizer.compile(student, trainset=examples, seed=options.seed)
        return result

    runs = steps * step + (min(steps, samples) + 1) * len(examples)
    return Plan(run, examples, runs, steps * (samples + 1), 2)


def _copro(student: Student, options: SearchOptions) -> Plan:
    examples = _one_set(student, options)
    predictors = len(student.predictors())
    # Each candidate's signature refers to the last one's, and a few hundred overflow Python's stack.
    candidates = min(max(options.metric_calls // len(examples) // predictors, 2), 30)
    depth = min(max(candidates // 3, 1), 3)
    breadth = candidates // depth

    def run(reflection: Model) -> Student:
        # COPRO's own temperature, 1.4, is above what Anthropic's models accept.
        optimizer = dspy.COPRO(reflection, _score, breadth=breadth, depth=depth, init_temperature=1.0)
        result: Student = optimizer.compile(
            student, trainset=examples, eval_kwargs={"num_threads": options.workers}
        )
        return result

    # With several predictors, every round scores the earlier rounds' candidates again.
    rounds = depth if predictors == 1 else predictors * depth * (depth + 1) // 2
    return Plan(run, examples, rounds * breadth * len(examples), predictors * (depth * breadth - 1))


def _require(package: str, optimizer: str) -> None:
    """Both come with DSPy as a rule. Left to itself, MIPROv2 finds out after dozens of calls."""
    if find_spec(package) is None:
        raise MissingExtraError(f"{optimizer} needs {package}. Run: pip install {package}")


def _one_set(student: Student, options: SearchOptions) -> list[dspy.Example]:
    """For the optimisers that learn and choose on the same examples."""
    return [*student.course.validation, *student.course.train][: options.validation_size]


def _varied(model: Model) -> dict[str, float]:
    """Proposals should differ from each other. A model that takes no temperature is left alone."""
    return {} if model.kwargs.get("temperature") is None else {"temperature": 1.0}
