"""What a program file from a stranger may ask for."""

import json

from posr_dspy.core.errors import ProgramError
from posr_dspy.programs.file import ProgramFile

# Any other text in a setting could be a Python file, or a model whose repository holds code.
_HARMLESS_TEXT = {
    f"{owner}{name}"
    for owner in ("", "sentence-transformers/")
    for name in ("all-MiniLM-L6-v2", "all-MiniLM-L12-v2", "all-mpnet-base-v2")
} | {"colbert-ir/colbertv2.0"}


def require_harmless(contents: ProgramFile) -> None:
    """Raise unless the file asks only for this package's own methods, with numbers or well-known models."""
    asked = [f"the class {json.dumps(contents.method)}"] if ":" in contents.method else []
    asked += [
        f"the setting {json.dumps(name)}: {json.dumps(value)}"
        for name, value in contents.settings.items()
        if not _is_harmless(value)
    ]
    if asked:
        raise ProgramError(
            f"the program asks for {' and '.join(asked)}, which could run code on this machine. "
            "If you trust the file, add --trust-program (in Python, trust=True)."
        )


def _is_harmless(value: object) -> bool:
    if isinstance(value, str):
        return value in _HARMLESS_TEXT
    return value is None or isinstance(value, int | float)
