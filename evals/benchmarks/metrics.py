"""Time all the metrics for one lesson: `python evals/benchmarks/metrics.py data/lessonlink`."""

import sys
import time
from functools import partial
from statistics import fmean
from timeit import timeit

from posr_dspy.metrics import score
from posr_dspy.programs.program import load_program
from posr_dspy.readers.datasets import read_dataset

REPEATS = 20


def main(folder):
    lessons = read_dataset(folder, "dev")
    # One predicts about a dozen segments a lesson, and the other hundreds.
    for method in ("local", "top20+jaccard"):
        program, times = load_program(method), []
        for lesson in lessons:
            answer = program(lesson.transcript, lesson.reference).segmentation
            scoring = partial(score, lesson.gold, answer, lesson.transcript)
            times.append(1000 * timeit(scoring, number=REPEATS, timer=time.process_time) / REPEATS)
        print(f"Scoring {method}: {fmean(times):.2f} ms a lesson, {max(times):.2f} ms at most")


if __name__ == "__main__":
    main(sys.argv[1])
