"""The `posr` command. Only the chosen command's module is imported, which keeps start-up short."""

import argparse
import atexit
import gc
import importlib
import io
import os
import sys
from collections.abc import Sequence

from posr_dspy.core.errors import PosrError

COMMANDS = {
    "demo": "run the built-in program on a sample lesson",
    "run": "segment transcripts and link them to a worksheet, agenda or slides",
    "read": "show what is understood of a transcript or worksheet",
    "report": "write a run's report again, with any corrections",
    "eval": "score methods against labelled lessons",
    "tables": "rebuild the POSR paper's tables",
    "compile": "fit a method or optimise its prompts, and save the program",
    "data": "download a public data set",
    "language": "compare the words of two groups of segments",
    "explanations": "mine tutors' messages for reusable explanations",
    "trial": "analyse a randomised trial by intent to treat",
    "compare": "compare two groups of tutors, problem by problem",
    "episodes": "score or compile the tagger of goal-setting and impasses",
    "lsa": "measure TF-IDF, LSA and Feature LSA on a test collection",
}


def main(argv: Sequence[str] | None = None) -> int:
    if argv is None:
        argv = sys.argv[1:]
        _collect_less_garbage()
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="replace")  # Not every terminal or pipe can spell every name.
    parser = argparse.ArgumentParser(
        prog="posr", description="See which problem was discussed when, and how a lesson's time was used."
    )
    parser.add_argument("--version", action="version", version=_version() if "--version" in argv else "")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    try:
        for name, summary in COMMANDS.items():
            command = commands.add_parser(
                name, help=summary, description=f"{summary[0].upper()}{summary[1:]}."
            )
            if argv and argv[0] == name:
                module = importlib.import_module(f"posr_dspy.cli.{name}")
                module.add_arguments(command)
                command.set_defaults(execute=module.execute)
        arguments = parser.parse_args(argv or ["--help"])
        return int(arguments.execute(arguments))
    except BrokenPipeError:
        # The reader of our output has gone, as `head` does. Python's exit must not flush to it again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except (PosrError, OSError) as error:
        print(f"posr: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("posr: interrupted. Finished work is kept; run the same command to go on.", file=sys.stderr)
        return 130


def _version() -> str:
    from importlib.metadata import version

    return f"posr-dspy {version('posr-dspy')}"


def _collect_less_garbage() -> None:
    """Searching the libraries' objects, as they load and again at exit, is a quarter of a short command."""
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
