"""The POSR paper's tables, rebuilt for every method that can run and set beside the published figures."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from typing import Any

from posr_dspy.core.errors import MissingExtraError, UsageError
from posr_dspy.core.lesson import Lesson
from posr_dspy.evaluation import published
from posr_dspy.evaluation.evaluator import Split, evaluate, readable
from posr_dspy.evaluation.results import Evaluation
from posr_dspy.evaluation.wording import caveats, spread
from posr_dspy.lm.budget import Budget
from posr_dspy.lm.settings import ModelSettings
from posr_dspy.methods.contract import fitted_parts
from posr_dspy.methods.registry import JOINT_METHODS, RETRIEVERS, SEGMENTERS
from posr_dspy.metrics import METRICS
from posr_dspy.programs.program import Program, load_program

PARTS = list(dict.fromkeys([*SEGMENTERS, *RETRIEVERS, *JOINT_METHODS]))
_NEED_A_MODEL = {"lm", "joint", "review"}
# A segmenter is scored in a pipeline, where the retriever cannot move its cuts. This is the cheapest.
_ANY_RETRIEVER = "jaccard"


@dataclass(frozen=True)
class PaperTable:
    title: str
    columns: list[str]
    rows: list[list[str]]
    evaluations: list[Evaluation]


def paper_tables(
    train: Sequence[Lesson],
    lessons: Split,
    *,
    only: Collection[str] = PARTS,
    fitted: Sequence[Program] = (),
    model: ModelSettings | None = None,
    tell: Callable[[str], None] = lambda message: None,
) -> list[PaperTable]:
    """Tables 2, 3, 4 and 7 for the segmenters, retrievers and joint methods in `only`.

    Whatever learns is fitted on `train`, unless a program in `fitted` or a built-in one already was.
    """
    if unknown := set(only) - set(PARTS):
        raise UsageError(f"The tables have no method {min(unknown)!r}. Use {', '.join(PARTS)}.")
    bench = _Bench(train, lessons, model, tell)
    for program in fitted:
        bench.adopt(program)
    names = [name for name in PARTS if name in only and (model or name not in _NEED_A_MODEL)]
    if left_out := [name for name in PARTS if name in only and name not in names]:
        tell(f"Left out, since no language model is named: {', '.join(left_out)}.")

    segmenters = bench.rows({name: f"{name}+{_ANY_RETRIEVER}" for name in names if name in SEGMENTERS})
    retrievers = bench.rows({name: f"gold+{name}" for name in names if name in RETRIEVERS})
    joint = bench.rows({name: name for name in JOINT_METHODS if name in names})
    if "local" in joint:
        joint["local --adapt"] = bench.run("local", adapt=True)
    # As in the paper, the best segmenter is paired with each retriever.
    best = sorted(segmenters, key=lambda name: segmenters[name].mean("line_windowdiff"))[:1]
    pairs = {f"{first}+{second}": second for first in best for second in retrievers}
    pipelines = bench.rows({pair: pair for pair in pairs})
    with_opus = {pair: f"Opus+{published.NAMES.get(second)}" for pair, second in pairs.items()}
    return [
        _table(published.JOINT, pipelines | joint, with_opus),
        _table(published.SEGMENTATION, segmenters | joint, published.NAMES),
        _table(published.SEGMENT_COUNT, segmenters | joint, published.NAMES),
        _table(published.RETRIEVAL, retrievers, published.NAMES),
    ]


@dataclass
class _Bench:
    """Fits each part once and runs each method once, under one budget."""

    train: Sequence[Lesson]
    lessons: Split
    model: ModelSettings | None
    tell: Callable[[str], None]
    states: dict[type, dict[str, Any]] = field(default_factory=dict)
    adopted: dict[str, Program] = field(default_factory=dict)
    results: dict[tuple[str, bool], Evaluation] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.budget = Budget(self.model.max_cost) if self.model else None
        self.learned = {lesson.transcript.fingerprint for lesson in self.train}
        self.scored = {lesson.transcript.fingerprint for lesson in readable(self.lessons)}
        if self.learned & self.scored:
            raise UsageError("The lessons to score include training lessons. Choose another split.")

    def adopt(self, program: Program) -> None:
        if program.trained_on & self.scored:
            raise UsageError(
                f"The {program.method} program was trained on lessons that are scored. "
                "Compile it on the train split alone."
            )
        self.adopted[program.method] = program
        if not program.settings:
            self.states |= {type(part): part.dump_state() for part in fitted_parts(program)}

    def rows(self, methods: dict[str, str]) -> dict[str, Evaluation]:
        found = {}
        for row, method in methods.items():
            try:
                found[row] = self.run(method)
            except MissingExtraError as error:
                self.tell(f"Left out {row}. {error}")
        return found

    def run(self, method: str, adapt: bool = False) -> Evaluation:
        if (method, adapt) not in self.results:
            program = self.adopted.get(method) or self._fitted(method)
            self.tell(f"Scoring {method}{' --adapt' if adapt else ''}.")
            self.results[method, adapt] = evaluate(
                program, self.lessons, model=self.model, budget=self.budget, adapt=adapt
            )
        return self.results[method, adapt]

    def _fitted(self, method: str) -> Program:
        program = load_program(method)
        for part in fitted_parts(program):
            if type(part) in self.states:
                part.load_state(self.states[type(part)])
            elif set(part.trained_on) != self.learned:
                self.tell(f"Fitting {type(part).__name__} on {len(self.train)} lessons.")
                self.states[type(part)] = part.fit(self.train).dump_state()
        return program


def _table(paper: published.PublishedTable, ours: dict[str, Evaluation], names: dict[str, str]) -> PaperTable:
    """A row for each of our methods, beside the paper's like one, and then the paper's other rows."""
    blank = [""] * len(paper.metrics)
    rows = []
    for method, evaluation in ours.items():
        note, name = caveats(evaluation), names.get(method, "")
        figures = [_figure(evaluation, metric, paper.digits) for metric in paper.metrics]
        beside = [name, *paper.figures(name)] if name in paper.rows else ["", *blank]
        rows.append([f"{method} ({note})" if note else method, *figures, *beside])
    shown = {names.get(method) for method in ours}
    rows += [["", *blank, name, *paper.figures(name)] for name in paper.rows if name not in shown]
    titles = [METRICS[metric].title if metric in METRICS else "$ per 100" for metric in paper.metrics]
    return PaperTable(paper.title, ["Method", *titles, "In the paper", *titles], rows, list(ours.values()))


def _figure(evaluation: Evaluation, metric: str, digits: int) -> str:
    if metric == "cost_per_100":
        return "unknown" if evaluation.cost_per_100 is None else f"{evaluation.cost_per_100:.2f}"
    return spread(evaluation.estimate(metric), digits) if metric in evaluation.metrics else "-"
