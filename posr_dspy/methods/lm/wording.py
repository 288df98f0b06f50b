"""Choosing a module's signature: its default in the domain's words, or one that the user wrote."""

import importlib
import runpy
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import dspy

from posr_dspy.core.errors import UsageError
from posr_dspy.core.reference import Domain
from posr_dspy.methods.lm.answers import Discussion, Span, Start
from posr_dspy.methods.lm.domains import WORDING

Source = str | Path | type[dspy.Signature] | None
"""`FILE.py`, `FILE.py:Class`, `module:Class`, the name of a file in `signatures/`, or the class itself."""


@dataclass(frozen=True)
class Task:
    """A signature fits a task when it has these inputs and one of these answers."""

    name: str
    inputs: tuple[str, ...]
    answers: dict[str, Any]

    def fits(self, signature: Any) -> bool:
        outputs = {name: field.annotation for name, field in signature.output_fields.items()}
        named = outputs.keys() & self.answers.keys()
        # Other outputs, such as reasoning, are free text.
        typed = all(kind == self.answers.get(name, str) for name, kind in outputs.items())
        return set(signature.input_fields) == set(self.inputs) and len(named) == 1 and typed


SEGMENTING = Task("segmenting", ("transcript",), {"spans": list[Span], "starts": list[int]})
RETRIEVING = Task("retrieval", ("items", "transcript"), {"label": str, "labels": list[str]})
JOINT = Task("joint", ("items", "transcript"), {"segments": list[Start], "discussions": list[Discussion]})
REVIEWING = Task("review", ("items", "excerpts"), {"segments": list[Start]})


def predictor(task: Task, default: Any, domain: Domain, source: Source, partner: Task | None = None) -> Any:
    """A `source` that holds only a signature for the `partner` task leaves this one at its default."""
    offered = [] if source is None else _signatures_in(source)
    fitting = [signature for signature in offered if task.fits(signature)]
    if len(fitting) > 1:
        names = ", ".join(signature.__name__ for signature in fitting)
        raise UsageError(
            f"{source} has several signatures for {task.name}: {names}. Add :NAME to choose one."
        )
    if fitting:
        return dspy.Predict(fitting[0])
    if source is not None and not (partner and any(map(partner.fits, offered))):
        raise UsageError(
            f"{source} has no signature for {task.name}. It needs the inputs {' and '.join(task.inputs)} and "
            f"the output {' or '.join(task.answers)}, typed as in signatures/new_domain.py."
        )
    return dspy.Predict(default.with_instructions(default.instructions.format(**WORDING[domain])))


def _signatures_in(source: str | Path | type) -> list[Any]:
    if isinstance(source, type):
        found: list[object] = [source]
    else:
        place, _, name = str(source).rpartition(":")
        if not (place and name.isidentifier()):
            place, name = str(source), ""
        names = _run(place, is_module=bool(name))
        found = [value for key, value in names.items() if key == name or not name]
    classes = [value for value in found if isinstance(value, type) and issubclass(value, dspy.Signature)]
    return list(dict.fromkeys(classes))


def _run(place: str, is_module: bool) -> dict[str, Any]:
    paths = [Path(place), Path("signatures", f"{place.removesuffix('.py')}.py")]
    path = next((path for path in paths if path.is_file()), None)
    if path is None and (not is_module or place.endswith(".py")):
        known = ", ".join(sorted(path.stem for path in Path("signatures").glob("*.py")))
        others = f", or one of: {known}" if known else ""
        raise UsageError(f"There is no signature file {place}. Give the path of a Python file{others}.")
    try:
        return runpy.run_path(str(path)) if path else vars(importlib.import_module(place))
    except Exception as error:
        raise UsageError(
            f"{place} could not be loaded ({type(error).__name__}: {error}). Correct it."
        ) from error
