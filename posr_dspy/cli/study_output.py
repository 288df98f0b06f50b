"""How the studies' commands print figures and statistical tests."""

import json
from collections.abc import Mapping

from posr_dspy.cli.console import print_table
from posr_dspy.stats.t_test import Interval, MeanDifference

MEAN_COLUMNS = ("difference [95%]", "t", "p", "d [95%]")


def print_figures(figures: Mapping[str, Mapping[str, float | None]], heading: str, as_json: bool) -> None:
    if as_json:
        print(json.dumps(figures, indent=1))
        return
    columns = list(dict.fromkeys(name for row in figures.values() for name in row))
    print_table([heading, *columns], [[name, *map(row.get, columns)] for name, row in figures.items()])


def mean_cells(test: MeanDifference) -> list[object]:
    """Each side's mean and size, then the cells under MEAN_COLUMNS."""
    sides = [f"{_number(mean)} ({count})" for mean, count in zip(test.means, test.counts, strict=True)]
    difference, d = with_interval(test.difference, test.interval), with_interval(test.d, test.d_interval)
    return [*sides, difference, _number(test.t), p_value(test.p), d]


def with_interval(value: float | None, interval: Interval | None) -> str:
    return _number(value) + (f" [{_number(interval[0])}, {_number(interval[1])}]" if interval else "")


def p_value(p: float | None) -> object:
    return "<0.001" if p is not None and p < 0.001 else p


def _number(value: float | None) -> str:
    return "-" if value is None else f"{value:.{0 if abs(value) >= 100 else 2}f}"
