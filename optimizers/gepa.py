"""GEPA reads what went wrong on a few windows and rewrites the instructions. Start with this one.

python optimizers/gepa.py data/lessonlink gepa.json MODEL [API_BASE]
"""

import sys

import posr_dspy as posr

data, out, name, *api_base = sys.argv[1:]
# A cap needs a price, and a server of your own has no listed one.
model = posr.ModelSettings(name=name, **({"api_base": api_base[0]} if api_base else {"max_cost": 5}))

compiled = posr.compile_program(
    posr.load_program("review"),
    posr.read_dataset(data, "train"),
    model,
    optimizer="gepa",
    metric="line_srs=1,line_windowdiff=1",
)
print(compiled)
compiled.program.save(out)
