"""Optional dependencies."""

from importlib.util import find_spec

from posr_dspy.core.errors import MissingExtraError


def require_extra(extra: str, feature: str, *modules: str) -> None:
    """Raise, with the command that installs `extra`, unless every one of `modules` is there."""
    if missing := [module for module in modules if find_spec(module) is None]:
        raise MissingExtraError(
            f"{feature} needs {' and '.join(missing)}. "
            f'In your copy of posr-dspy, run: pip install ".[{extra}]"'
        )
