"""The options that choose a program, shared by the commands that run one."""

import argparse
import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

from posr_dspy.core.errors import UsageError

if TYPE_CHECKING:
    from posr_dspy.core.reference import Domain
    from posr_dspy.programs.program import Program


def add_program_options(parser: argparse.ArgumentParser, several: bool = False) -> None:
    """With `several`, --method and --program may be repeated, and each holds a list."""
    group = parser.add_argument_group("program")
    action = "append" if several else "store"
    group.add_argument(
        "--method",
        action=action,
        metavar="M",
        help="local, review, joint, SEGMENTER+RETRIEVER or module:Class "
        "(default: local, or review when a model is named)",
    )
    group.add_argument("--program", action=action, type=Path, metavar="FILE", help="a saved program")
    group.add_argument(
        "--trust-program",
        action="store_true",
        help="let a saved program import code or load a model it names",
    )
    group.add_argument("--signature", metavar="NAME", help="another wording for a language-model method")
    group.add_argument(
        "--set",
        dest="settings",
        action="append",
        default=[],
        type=_setting,
        metavar="KEY=VALUE",
        help="a setting of the method; may be repeated",
    )


def method_settings(arguments: argparse.Namespace) -> dict[str, Any]:
    """What --set and --signature give, as keyword arguments for `load_program`."""
    settings = dict(arguments.settings)
    if reserved := settings.keys() & {"method", "domain"}:
        raise UsageError(f"The {min(reserved)} is not a setting. Choose it with its own option.")
    return settings | ({"signature": arguments.signature} if arguments.signature else {})


def chosen_program(arguments: argparse.Namespace, domain: "Domain", model_named: bool) -> "Program":
    """The one program that the options name, ready to run."""
    from posr_dspy.programs.program import load_program, open_program
    from posr_dspy.running.outcomes import default_method

    settings = method_settings(arguments)
    if arguments.program is None:
        return load_program(arguments.method or default_method(model_named), domain, **settings)
    program = open_program(arguments.program, trust=arguments.trust_program)
    if arguments.method not in (None, program.method):
        raise UsageError(
            f"{arguments.program} is a {program.method} program, not {arguments.method}. Leave out --method, "
            f"or make one with `posr compile --method {arguments.method}`."
        )
    if settings:
        raise UsageError(
            f"{arguments.program} keeps the settings that it was compiled with. "
            "Leave out --set and --signature, or compile it again with them."
        )
    return program


def _setting(text: str) -> tuple[str, Any]:
    """Numbers, true, false, null and lists are read as JSON; anything else is text."""
    key, equals, value = text.partition("=")
    if not (key and equals):
        raise argparse.ArgumentTypeError(f"{text!r} is not of the form KEY=VALUE")
    key = key.strip().replace("-", "_")
    try:
        return key, json.loads(value.lower() if value in ("True", "False") else value)
    except ValueError:
        return key, value
