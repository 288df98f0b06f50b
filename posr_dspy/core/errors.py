"""The error tree. Messages name the file, the place and the remedy, and never quote a transcript."""

from pathlib import Path


class PosrError(Exception):
    """Anything that the user can put right. The command line prints it without a traceback."""


class InputError(PosrError):
    """A file or value that cannot be read as what it was given for."""

    @classmethod
    def at(cls, source: str | Path, problem: str, remedy: str, place: str = "") -> "InputError":
        """Word the error as `source, place: problem. remedy.`"""
        return cls(f"{source}{', ' + place if place else ''}: {problem}. {remedy}.")


class UsageError(PosrError):
    """Options or settings that are unknown or do not go together."""


class ProgramError(PosrError):
    """A program that is damaged, of an unknown version, or not fitted yet."""


class OutputError(PosrError):
    """A result that cannot be written without losing something."""


class MissingExtraError(PosrError):
    """A feature whose optional dependencies are not installed."""


class ModelError(PosrError):
    """A language model that could not be reached, or gave no usable reply."""


class BudgetError(ModelError):
    """A call that would take the spending past its cap."""
