"""Label-free adaptation: hear how every lesson speaks of its items before deciding any of them."""

from collections.abc import Sequence
from functools import partial

from posr_dspy.core.errors import ProgramError, UsageError
from posr_dspy.core.lesson import Lesson
from posr_dspy.methods.local.memory import Note
from posr_dspy.methods.local.module import Local
from posr_dspy.programs.program import Program
from posr_dspy.readers.lessons import LessonSource
from posr_dspy.running.workers import Progress, Workers


def adapted(
    program: Program,
    lessons: Sequence[Lesson | LessonSource],
    workers: Workers,
    progress: Progress | None = None,
) -> Program:
    """A copy of `program` that has learned from the talk of `lessons`. No language model is called."""
    result: Program = program.deepcopy()
    listener, learner = _local_part(program), _local_part(result)
    if program.uses_lm:
        workers = Workers(scheduler=workers.scheduler)  # The count was meant for calls, not for cores.
    notes = workers.map(partial(_listen, listener), lessons, crashed=lambda _: [], progress=progress)
    learner.adapt(note for heard in notes for note in heard)
    return result


def _local_part(program: Program) -> Local:
    for _, part in program.named_sub_modules(Local):
        if isinstance(part, Local):
            return part
    raise UsageError(f"The method {program.method} cannot adapt. Use local or review, or leave out --adapt.")


def _listen(local: Local, source: Lesson | LessonSource) -> list[list[Note]]:
    try:
        lesson = source if isinstance(source, Lesson) else source.read()
        return [local.listen(lesson.transcript, lesson.reference)]
    except ProgramError:
        raise
    except Exception:
        return []  # The lesson fails again, and is reported, when its turn comes.
