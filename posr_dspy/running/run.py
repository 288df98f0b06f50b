"""`posr run`: files in, a folder of results out. Running it again does only what is left."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, nullcontext, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import dspy

from posr_dspy.core.errors import ProgramError, UsageError
from posr_dspy.core.lesson import Lesson
from posr_dspy.core.reference import Domain
from posr_dspy.core.segmentation import Segmentation
from posr_dspy.lm.budget import Budget
from posr_dspy.lm.settings import ModelSettings
from posr_dspy.lm.usage import Usage
from posr_dspy.programs.program import Program, load_program, open_program
from posr_dspy.readers.lessons import LessonSource, find_lessons
from posr_dspy.readers.options import DEFAULTS, ReadOptions
from posr_dspy.readers.references.read import read_reference
from posr_dspy.running.adapting import adapted
from posr_dspy.running.folder import RunFolder
from posr_dspy.running.guards import carried_over, require_inputs_safe, require_program_place
from posr_dspy.running.job import LessonJob, entry_for, for_the_record
from posr_dspy.running.lines import short_hash
from posr_dspy.running.manifest import Entry, Manifest, Setup
from posr_dspy.running.outcomes import default_method, model_for, workers_for
from posr_dspy.running.reading import read_run
from posr_dspy.running.report import Report, write_outputs
from posr_dspy.running.spending import ClusterBudget
from posr_dspy.running.workers import Progress, Workers

Paths = str | Path | Iterable[str | Path]
StageProgress = Callable[[str, int, int], None]
"""Called with the stage's name, how many lessons it has done, and how many there are."""


@dataclass
class Run:
    """What one call of `run` did. `usage` leaves out the lessons that were `reused`."""

    folder: Path
    lessons: dict[str, Entry] = field(default_factory=dict, repr=False)
    reused: int = 0
    earlier: int = 0
    """How many other lessons the folder holds, from runs on other inputs."""
    usage: Usage = field(default_factory=Usage)
    batch_requests: int = 0
    report: Report | None = None

    @property
    def failures(self) -> dict[str, str]:
        """Why each lesson that failed, or was left an unreviewed draft, did not succeed."""
        return {name: entry.error for name, entry in self.lessons.items() if entry.error}

    def results(self) -> Iterator[tuple[Lesson, Segmentation]]:
        return read_run(self.folder)


def run(
    transcripts: Paths,
    worksheet: str | Path,
    out: str | Path,
    *,
    program: Program | str | None = None,
    domain: Domain = "lesson",
    model: ModelSettings | str | None = None,
    options: ReadOptions = DEFAULTS,
    adapt: bool = False,
    save_program: str | Path | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    dry_run: bool = False,
    progress: StageProgress | None = None,
    on_failure: Callable[[str, Entry], None] | None = None,
) -> Run:
    """Segment and link the transcripts in the given files and folders, and write the results to `out`.

    `program` is a method's name or a loaded program. For an agenda or slides as the `worksheet`, set
    `domain`. A lesson that fails raises nothing: see the result's `failures`.
    """
    if not isinstance(program, Program):
        program = load_program(program or default_method(model is not None), domain)
    settings = model_for(program, model)
    dry_run = dry_run or bool(isinstance(model, ModelSettings) and model.dry_run)
    if dry_run and program.uses_lm:
        if settings is None or settings.batch_in or settings.batch_out:
            raise UsageError("A dry run needs a named model, and no batch files.")
        settings = settings.model_copy(update={"dry_run": True})
    if save_program and not adapt:
        raise UsageError("--save-program keeps what --adapt learned. Add --adapt.")
    if domain == "lecture":
        options = replace(options, slides=True)

    pool = workers_for(program, workers, scheduler)
    folder = RunFolder(Path(out).absolute() if scheduler else Path(out))
    given = [Path(transcripts)] if isinstance(transcripts, str | Path) else list(map(Path, transcripts))
    reference = Path(worksheet)
    if scheduler:  # Its workers have their own working directories.
        given, reference = [path.absolute() for path in given], reference.absolute()
        if settings:
            settings = settings.model_copy(update={"batch_in": tuple(map(Path.absolute, settings.batch_in))})
    require_inputs_safe(folder, [*given, reference, *(settings.batch_in if settings else ())])
    if save_program:
        require_program_place(folder, Path(save_program))
    sources = find_lessons(given, reference, options)
    if not sources:
        raise UsageError("There are no transcripts to run on. Give at least one file or folder.")
    if reference.is_file():
        read_reference(reference, options.slides)  # A fault in it is said once, not for every lesson.
    setup = _setup(program, settings, adapt, options)

    def stage(name: str) -> Progress | None:
        return progress and (lambda done, total: progress(name, done, total))

    with nullcontext() if dry_run else folder.locked():
        earlier = carried_over(folder, folder.earlier_lessons(setup), sources)
        pending = {source.name: entry_for(source, "pending") for source in sources}
        manifest = Manifest(**dict(setup), lessons=earlier | pending)
        ledger = folder.state("spent.txt")
        if not dry_run:
            folder.write_manifest(manifest)
            folder.corrections.mkdir(exist_ok=True)
        made_by = _hash(setup.model_dump_json())
        if adapt:
            # What was learned from the other lessons is part of every answer.
            made_by = _hash(made_by, *sorted(source.digest() for source in sources))
            program = _adapted_once(folder, program, made_by, sources, pool, dry_run, stage("Adapting"))
            if save_program and not dry_run:
                program.save(save_program)
        budget = (
            (ClusterBudget if scheduler else Budget)(settings.max_cost, ledger=ledger) if settings else None
        )
        job = LessonJob(folder, program, made_by, settings, budget, dry_run)
        done = Run(folder.path, earlier=len(earlier))
        try:
            _work_through(job, sources, pool, done, stage("Segmenting"), on_failure)
        finally:
            if not dry_run:
                for source in sources[: len(done.lessons)]:
                    manifest.lessons[source.name] = for_the_record(source, done.lessons[source.name])
                spent = None if manifest.usage.cost is None else round(Budget(ledger=ledger).spent, 8)
                folder.write_manifest(manifest.model_copy(update={"spent": spent}))
        if not dry_run:
            # A count of workers that was meant for calls is too many for processes.
            pool = Workers(1, scheduler) if program.uses_lm else pool
            done.report = write_outputs(folder, manifest, pool, stage("Reporting"))
    return done


def _work_through(
    job: LessonJob,
    sources: Sequence[LessonSource],
    workers: Workers,
    done: Run,
    progress: Progress | None,
    on_failure: Callable[[str, Entry], None] | None,
) -> None:
    def requests() -> Iterator[dict[str, Any]]:
        for source, step in zip(sources, steps, strict=True):
            done.lessons[source.name] = step.entry
            if step.reused:
                done.reused += 1
            elif step.entry.usage.calls:
                done.usage += step.entry.usage
            if step.entry.error and on_failure:
                on_failure(source.name, step.entry)
            yield from step.requests

    with closing(workers.map(job, sources, job.crashed, job.program.uses_lm, progress)) as steps:
        if job.settings and job.settings.batch_out:
            from posr_dspy.lm.batch import write_batch

            done.batch_requests = write_batch(job.settings.batch_out, requests())
        else:
            list(requests())


def _setup(program: Program, settings: ModelSettings | None, adapt: bool, options: ReadOptions) -> Setup:
    model = settings.name if settings else dspy.settings.lm.model if program.uses_lm else None
    return Setup(
        method=program.method,
        domain=program.domain,
        program=program.fingerprint,
        model=model,
        endpoint=settings and settings.fingerprint,
        adapt=adapt,
        anonymize=options.anonymize,
    )


def _adapted_once(
    folder: RunFolder,
    program: Program,
    made_by: str,
    sources: Sequence[LessonSource],
    workers: Workers,
    dry_run: bool,
    progress: Progress | None,
) -> Program:
    """A resumed run does not listen to every lesson again."""
    path = folder.state(f"adapted-{made_by}.json")
    with suppress(ProgramError):
        return open_program(path)
    program = adapted(program, sources, workers, progress)
    if not dry_run:
        for outdated in path.parent.glob("adapted-*.json"):
            outdated.unlink()
        program.save(path)
    return program


def _hash(*parts: str) -> str:
    return short_hash("\n".join(parts).encode())
