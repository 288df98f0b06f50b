"""Fit the offline model on labelled lessons. No language model is needed.

python optimizers/local.py data/lessonlink local.json
"""

import sys

import posr_dspy as posr

data, out = sys.argv[1:]

program = posr.fit_program(posr.Program("local"), posr.read_dataset(data, "train"), seed=0)
program.save(out)
