"""`posr language`."""

import argparse
import json
import textwrap
from dataclasses import asdict
from pathlib import Path

from posr_dspy.cli.console import print_table, say


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", type=Path, metavar="RUN_DIR", help="a run's folder")
    add("--item", metavar="ID", help="the problem (default: the most visited, or with --by all of them)")
    add("--worksheet", metavar="NAME", help="only lessons on this worksheet, as items.csv names it")
    add("--by", metavar="COLUMN", help="compare lessons by a column such as tutor, not long with short")
    add(
        "--between", nargs="+", default=(), metavar="VALUE", help="two of its values, or one against the rest"
    )
    add(
        "--speakers",
        choices=("tutor", "student", "all"),
        default="tutor",
        help="whose words (default: tutor)",
    )
    add("--top", type=int, default=10, metavar="N", help="phrases for each group (default: 10)")
    add("--json", action="store_true", help="print JSON")


def execute(arguments: argparse.Namespace) -> int:
    from posr_dspy.analysis.language import compare_language
    from posr_dspy.running.reading import read_run

    groups = compare_language(
        read_run(arguments.folder),
        item=arguments.item,
        worksheet=arguments.worksheet,
        by=arguments.by,
        between=arguments.between,
        speakers=arguments.speakers,
        top=arguments.top,
    )
    if arguments.json:
        print(json.dumps([asdict(group) for group in groups], indent=1))
        return 0
    for group in groups:
        rows = [
            (p.phrase, p.z, p.count, p.other_count, textwrap.shorten(p.quotation, 120, placeholder="…"))
            for p in group.phrases
        ]
        print_table(
            ("phrase", "z", "here", "there", "example"), rows, f"{group.name}; segments: {group.segments}"
        )
    say("Read these as leads: a high z can come from chance, or from which problems each group covered.")
    return 0
