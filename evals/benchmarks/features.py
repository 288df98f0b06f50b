"""The rows of the table: each feature as a command and as a call. Add a feature by adding a row."""

from collections.abc import Callable
from typing import NamedTuple

from nltk.metrics.segmentation import pk, windowdiff
from nltk.tokenize import TextTilingTokenizer

from evals.benchmarks.cases import ONE_LESSON, SIZES
from posr_dspy import demo
from posr_dspy.analysis.explanations.mining import mine_explanations
from posr_dspy.analysis.explanations.trial import analyse_trial
from posr_dspy.analysis.language import compare_language
from posr_dspy.analysis.tutors.comparison import compare_tutors
from posr_dspy.analysis.tutors.groups import group_by
from posr_dspy.compiling.compiler import estimate_compile
from posr_dspy.compiling.fitting import fit_program
from posr_dspy.core.words import STOPWORDS
from posr_dspy.evaluation.evaluator import evaluate, read_split
from posr_dspy.evaluation.explanations import measure_mining
from posr_dspy.evaluation.lsa import measure_lsa
from posr_dspy.metrics import score
from posr_dspy.programs.program import Program, load_program
from posr_dspy.readers.datasets import read_dataset
from posr_dspy.readers.studies.bank import read_bank
from posr_dspy.readers.studies.trial import read_trial
from posr_dspy.readers.transcripts.read import read_transcript
from posr_dspy.running.reading import read_run
from posr_dspy.running.report import report
from posr_dspy.running.run import run

MANY, MOST, OWN = SIZES[-3:]
LESSONS = SIZES[:-1]
SHORT = ("usual", "ten hours")
DEMO = (demo.LESSON, demo.WORKSHEET)
DRY_JOINT = ("--method", "joint", "--dry-run")


class Feature(NamedTuple):
    """`command` and `call` take a Case. `sizes` are timed by default, and with --full so are `more`."""

    name: str
    command: Callable | None
    call: Callable | None
    sizes: tuple[str, ...]
    more: tuple[str, ...] = LESSONS


def run_command(case, *options, out=None):
    return ["run", case.transcripts, "--worksheet", case.worksheets, "--out", out or case.fresh(), *options]


def running(name, sizes, options=(), more=LESSONS, **arguments):
    return Feature(
        name,
        lambda case: run_command(case, *options),
        lambda case: run(case.transcripts, case.worksheets, case.fresh(), **arguments),
        sizes,
        more,
    )


def method(name, sizes, more=(*ONE_LESSON, MANY)):
    return running(f"run {name}", sizes, ["--method", name], more, program=name)


def on_own_data(name, command, call):
    return Feature(name, command, call, (OWN,), ())


def nltk_texttiling(lessons):
    for lesson in lessons:
        TextTilingTokenizer(stopwords=STOPWORDS).tokenize(
            "\n\n".join(x.text for x in lesson.transcript.lines)
        )


def all_metrics(lessons):
    for lesson in lessons:
        score(lesson.gold, lesson.gold, lesson.transcript)


def nltk_metrics(lessons):
    for lesson in lessons:
        starts = set(lesson.gold.starts)
        cuts = "".join("01"[line in starts] for line in range(len(lesson.transcript)))
        window = max(round(len(cuts) / (2 * len(starts))), 1)
        pk(cuts, cuts, window), windowdiff(cuts, cuts, window)


def features(server):
    """`server` is a scripted model that answers at once, so its rows show only our own share."""
    local = load_program()

    def with_model(name, sizes, options=(), **settings):
        method_name = name.split()[0]
        options = ["--method", method_name, *server.options(), "--no-cache", *options]
        model = server.settings(cache=False, **settings)
        return running(f"run {name}", sizes, options, program=method_name, model=model)

    def predict(case):
        for lesson in case.lessons:
            local(transcript=lesson.transcript, reference=lesson.reference)

    return [
        Feature(
            "run",
            lambda case: run_command(case, out=case.default_out),
            lambda case: run(case.transcripts, case.worksheets, case.fresh()),
            LESSONS,
        ),
        Feature("the local model alone", None, predict, ONE_LESSON, (MANY,)),
        Feature("peer: nltk TextTiling", None, lambda case: nltk_texttiling(case.lessons), ("usual",), SHORT),
        running("run --adapt", (*ONE_LESSON, MOST), ["--adapt"], adapt=True),
        Feature(
            "run again, all finished",
            lambda case: run_command(case, out=case.finished),
            lambda case: run(case.transcripts, case.worksheets, case.finished),
            ("usual", MANY),
        ),
        Feature(
            "report", lambda case: ["report", case.finished], lambda case: report(case.finished), LESSONS
        ),
        Feature(
            "read",
            lambda case: ["read", case.file, "--json"],
            lambda case: read_transcript(case.file),
            ONE_LESSON[:3],
            (),
        ),
        with_model("review", ONE_LESSON),
        with_model("review --dry-run", ("usual",), ["--dry-run"], dry_run=True),
        with_model("joint", SHORT),
        with_model("lm+lm", ("usual",)),
        method("texttiling+bm25", ONE_LESSON[1:]),
        method("top10+jaccard", ONE_LESSON[1:]),
        method("top20+tfidf", ("usual",)),
        method("top20+lsa", ("usual",)),
        method("top20+flsa", ("usual",)),
        *(method(name, (), ("usual",)) for name in ("topic+bm25", "stage-avg+bm25", "texttiling+colbert")),
        Feature(
            "eval",
            lambda case: ["eval", "--data", case.data, "--split", "dev"],
            lambda case: evaluate(local, read_split(case.data, "dev")),
            (*ONE_LESSON, MANY),
        ),
        Feature("all metrics", None, lambda case: all_metrics(case.lessons), ONE_LESSON[:3], (MANY,)),
        Feature(
            "peer: nltk Pk and WindowDiff",
            None,
            lambda case: nltk_metrics(case.lessons),
            ONE_LESSON[:3],
            (MANY,),
        ),
        Feature(
            "language",
            lambda case: ["language", case.finished],
            lambda case: compare_language(read_run(case.finished)),
            (MANY,),
            (MOST,),
        ),
        Feature(
            "compare",
            lambda case: ["compare", case.finished, "--by", "problem_set", "--between", "490"],
            lambda case: compare_tutors(group_by(read_run(case.finished), "problem_set", ["490"])),
            (MANY,),
            (MOST,),
        ),
        Feature(
            "explanations",
            lambda case: ["explanations", case.finished, "--bank", case.bank, "--out", case.fresh()],
            lambda case: mine_explanations(read_run(case.finished), read_bank(case.bank)),
            (),
            (MANY,),
        ),
        on_own_data(
            "explanations --data, MathDial",
            lambda case: ["explanations", "--data", case.lessonlink.parent / "mathdial"],
            lambda case: measure_mining(case.lessonlink.parent / "mathdial", "lsa"),
        ),
        on_own_data(
            "demo", lambda case: ["demo", "--out", case.fresh()], lambda case: run(*DEMO, case.fresh())
        ),
        on_own_data(
            "compile local, 30 lessons",
            lambda case: ["compile", "--data", case.lessonlink, "--out", case.fresh()],
            lambda case: fit_program(Program(), read_dataset(case.lessonlink, "train")),
        ),
        on_own_data(
            "compile joint --dry-run, 30 lessons",
            lambda case: ["compile", "--data", case.lessonlink, "--out", case.fresh(), *DRY_JOINT],
            lambda case: estimate_compile(
                load_program("joint"), read_dataset(case.lessonlink, "train"), server.settings()
            ),
        ),
        on_own_data(
            "lsa, MED",
            lambda case: ["lsa", "--data", case.lessonlink.parent / "med"],
            lambda case: measure_lsa(case.lessonlink.parent / "med"),
        ),
        on_own_data(
            "trial, 10,000 rows",
            lambda case: ["trial", case.data / "trial.csv"],
            lambda case: analyse_trial(read_trial(case.data / "trial.csv")),
        ),
    ]
