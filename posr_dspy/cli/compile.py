"""`posr compile`: fit a method or optimise its prompts, and save the program."""

import argparse
from pathlib import Path

from posr_dspy.cli.console import say
from posr_dspy.cli.program_options import add_program_options, chosen_program


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--data", type=Path, required=True, metavar="DIR", help="labelled lessons")
    parser.add_argument("--out", type=Path, required=True, metavar="FILE", help="the program file to write")
    parser.add_argument("--split", action="append", metavar="NAME", help="may be repeated (default: train)")
    parser.add_argument("--seed", type=int, default=0)
    add_program_options(parser)


def execute(arguments: argparse.Namespace) -> int:
    from posr_dspy.compiling.fitting import fit_program
    from posr_dspy.readers.datasets import dataset_domain, read_dataset

    program = chosen_program(arguments, dataset_domain(arguments.data), model_named=False)
    splits = dict.fromkeys(arguments.split or ["train"])
    lessons = [lesson for split in splits for lesson in read_dataset(arguments.data, split)]
    say(f"Fitting {program.method} on {len(lessons)} lessons.")
    fit_program(program, lessons, arguments.seed).save(arguments.out)
    say(f"Saved {arguments.out}.")
    return 0
