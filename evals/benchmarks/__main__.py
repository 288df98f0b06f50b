"""Time the features and check the goals for speed. Prints the Markdown of docs/speed.md.

python -m evals.benchmarks data/lessonlink
"""

import argparse
import compileall
import os
import platform
import tempfile
from functools import cache
from pathlib import Path

import posr_dspy
from evals.benchmarks.cases import ONE_LESSON, SIZES, Cases
from evals.benchmarks.features import MANY, features, run_command
from evals.benchmarks.goals import GOALS
from evals.benchmarks.timing import spell, time_call, time_command
from tests.lm_server import LMServer

LONG_SECONDS = 6


class Bench:
    """Times each long command once, however many tables want it."""

    def __init__(self, cases, rows):
        self.cases, self.features = cases, {feature.name: feature for feature in rows}
        self.command, self.on_workers = cache(self._command), cache(self._on_workers)

    def _command(self, name, size):
        return time_command(*self.features[name].command(self.cases[size]))

    def workers_out(self, workers):
        return self.cases.scratch / f"workers{workers}"

    def _on_workers(self, workers):
        return time_command(
            *run_command(self.cases[MANY], "--workers", workers, out=self.workers_out(workers))
        )

    def cell(self, feature, size, full):
        if size not in feature.sizes + (feature.more if full else ()):
            return ""
        case = self.cases[size]
        command = "-"
        if feature.command:
            seconds = self.command(feature.name, size).seconds
            command = spell(seconds)
            # The command is a thin layer over the call, and in a long one start-up no longer shows.
            if seconds > LONG_SECONDS and not full:
                return f"{command} / -"
        # One lesson is run at least twice, so that imports are left out.
        seconds = time_call(lambda: feature.call(case), fewest=2 if size in ONE_LESSON else 1)
        return f"{command} / {spell(seconds)}"


def print_row(*cells):
    print(f"| {' | '.join(cells)} |", flush=True)


def print_header(title, *columns):
    print(f"\n### {title}\n")
    print_row(*columns)
    print_row(*["---"] * len(columns))


def main(argv=None):
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("lessonlink", type=Path, help="the LessonLink folder; other data sets are looked for beside it")
    add("--goals", nargs="*", choices=GOALS, help="only these goals")
    add("--features", nargs="*", metavar="NAME", help="only these rows, such as run, eval or 'run --adapt'")
    add("--sizes", nargs="+", choices=SIZES, default=SIZES, metavar="SIZE", help=f"only these of {SIZES}")
    add("--full", action="store_true", help="fill every cell, encoders included; takes far longer")
    arguments = parser.parse_args(argv)
    everything = arguments.goals is None and arguments.features is None
    # As pip does on installing. In a checkout, every command might otherwise compile the source again.
    compileall.compile_dir(Path(posr_dspy.__file__).parent, quiet=1)

    with tempfile.TemporaryDirectory() as scratch, LMServer() as server:
        bench = Bench(Cases(arguments.lessonlink, Path(scratch)), features(server))
        if unknown := set(arguments.features or ()) - bench.features.keys():
            parser.error(f"there is no feature {min(unknown)!r}; choose from {list(bench.features)}")
        print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}.")
        if goals := GOALS if everything else arguments.goals:
            print_header("Goals", "What", "Goal", "Measured", "Met")
            for name in goals:
                for *cells, met in GOALS[name](bench):
                    print_row(*cells, "yes" if met else "no")
        if names := bench.features if everything else arguments.features:
            print_header("Features: command line / Python", "Feature", *arguments.sizes)
            for name in names:
                cells = [bench.cell(bench.features[name], size, arguments.full) for size in arguments.sizes]
                if any(cells):
                    print_row(name, *cells)
                server.requests.clear()


if __name__ == "__main__":
    main()
