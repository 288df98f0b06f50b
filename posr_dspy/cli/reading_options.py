"""The options that say how files are read, for every command that reads transcripts."""

import argparse
from pathlib import Path
from typing import get_args

from posr_dspy.core.errors import UsageError
from posr_dspy.core.reference import Domain
from posr_dspy.readers.options import ReadOptions, TimeUnit


def add_reference_options(parser: argparse.ArgumentParser, required: bool = False) -> None:
    group = parser.add_mutually_exclusive_group(required=required)
    group.add_argument(
        "--worksheet",
        type=Path,
        metavar="PATH",
        help="a file, a folder of problem<ID>.txt or images, or a folder of worksheets to pick from",
    )
    group.add_argument("--agenda", type=Path, metavar="PATH", help="the same, for meetings")
    group.add_argument("--slides", type=Path, metavar="PATH", help="the same, for lectures")


def chosen_reference(arguments: argparse.Namespace) -> tuple[Path | None, Domain]:
    if arguments.agenda:
        return arguments.agenda, "meeting"
    if arguments.slides:
        return arguments.slides, "lecture"
    return arguments.worksheet, "lesson"


def add_reading_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading transcripts (usual files need none of these)")
    for purpose, holds in [
        ("text", "the talk"),
        ("speaker", "the speaker"),
        ("start", "a line's start"),
        ("end", "a line's end"),
        ("lesson", "the lesson's name, in a table of many lessons"),
    ]:
        group.add_argument(f"--{purpose}-column", metavar="NAME", help=f"the column that holds {holds}")
    group.add_argument("--time-unit", choices=get_args(TimeUnit), help="of times that are plain numbers")
    for role in ("tutor", "student"):
        group.add_argument(
            f"--{role}", action="append", default=[], metavar="NAME", help=f"this speaker is a {role}"
        )
    group.add_argument(
        "--alias",
        action="append",
        default=[],
        metavar="SHOWN=NAME",
        help="one person under several display names, as in --alias 'iPad (2)=Birch'",
    )
    group.add_argument(
        "--anonymize",
        "--anonymise",
        action="store_true",
        help="replace speakers' names, in the speaker column and in the talk, as the files are read",
    )


def reading_options(arguments: argparse.Namespace) -> ReadOptions:
    aliases = [alias.rpartition("=") for alias in arguments.alias]
    if not all(shown.strip() and name.strip() for shown, _, name in aliases):
        raise UsageError("--alias takes two names, as in --alias 'iPad (2)=Birch'.")
    return ReadOptions(
        text_column=arguments.text_column,
        speaker_column=arguments.speaker_column,
        start_column=arguments.start_column,
        end_column=arguments.end_column,
        lesson_column=arguments.lesson_column,
        time_unit=arguments.time_unit,
        tutors=tuple(arguments.tutor),
        students=tuple(arguments.student),
        aliases=tuple((shown, name) for shown, _, name in aliases),
        anonymize=arguments.anonymize,
        slides=bool(getattr(arguments, "slides", None)),
    )
