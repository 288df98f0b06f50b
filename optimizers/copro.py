"""COPRO rewrites instructions from their scores alone, so its proposer never sees a transcript.

python optimizers/copro.py data/lessonlink copro.json MODEL [API_BASE]
"""

import sys

import posr_dspy as posr

data, out, name, *api_base = sys.argv[1:]
# A cap needs a price, and a server of your own has no listed one.
model = posr.ModelSettings(name=name, **({"api_base": api_base[0]} if api_base else {"max_cost": 5}))

compiled = posr.compile_program(
    posr.load_program("lm+bm25"),
    posr.read_dataset(data, "train"),
    model,
    optimizer="copro",
    metric="line_pk",
)
print(compiled)
compiled.program.save(out)
