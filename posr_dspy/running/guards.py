"""Checks, made before any work, that a run will overwrite no input and no other lesson's result."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from posr_dspy.core.errors import OutputError, ProgramError
from posr_dspy.programs.file import read_program_file
from posr_dspy.readers.files import entries
from posr_dspy.readers.lessons import LessonSource
from posr_dspy.running.folder import RunFolder
from posr_dspy.running.job import entry_for
from posr_dspy.running.manifest import Entry


def require_inputs_safe(folder: RunFolder, inputs: Iterable[Path]) -> None:
    """The next run would take results that lie among the transcripts for more transcripts."""
    out = folder.path.resolve()
    unclaimed = out.is_dir() and not (out / "run.json").exists() and bool(entries(out))
    for path in inputs:
        if folder.holds(path):
            raise OutputError(f"{path}: this input lies where the run would write. Choose another --out.")
        if path.resolve() == out or (unclaimed and out.is_relative_to(path.resolve())):
            raise OutputError(
                f"{folder.path}: the results would be mixed with the inputs. "
                f"Give a new folder, such as --out {path / 'results'}."
            )


def require_program_place(folder: RunFolder, path: Path) -> None:
    if folder.holds(path):
        raise OutputError(f"{path}: the run writes here itself. Give --save-program another name.")
    if path.exists():
        try:
            read_program_file(path)
        except ProgramError:
            raise OutputError(
                f"{path}: this holds something else. Give --save-program another name."
            ) from None


def carried_over(
    folder: RunFolder, earlier: dict[str, Entry], sources: Sequence[LessonSource]
) -> dict[str, Entry]:
    """The folder's lessons that are not among `sources`, under their old name or a new one."""
    places = set()
    for source in sources:
        now, before = entry_for(source, "pending"), earlier.get(source.name)
        places.add((now.input, now.part))
        # An input that has moved is the same lesson; one that is, or may be, still there is another.
        if (
            before
            and before.input != now.input
            and (source.options.anonymize or Path(before.input).exists())
            and before.hash != source.digest()
        ):
            origin = "another file" if source.options.anonymize else before.input
            raise OutputError(
                f"{folder.path}: it has a lesson named {source.name} from {origin}, which "
                f"{source.path} would replace. Give both files in one command, or choose another --out."
            )
    names = {source.name for source in sources}
    return {
        name: entry
        for name, entry in earlier.items()
        if name not in names and (entry.input, entry.part) not in places
    }
