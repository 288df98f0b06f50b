"""MIPROv2 proposes several instructions and searches among them. With `demos=2` it also picks examples.

python optimizers/mipro.py data/lessonlink mipro.json MODEL [API_BASE]
"""

import sys

import posr_dspy as posr

data, out, name, *api_base = sys.argv[1:]
# A cap needs a price, and a server of your own has no listed one.
model = posr.ModelSettings(name=name, **({"api_base": api_base[0]} if api_base else {"max_cost": 5}))

compiled = posr.compile_program(
    posr.load_program("joint"),
    posr.read_dataset(data, "train"),
    model,
    optimizer="mipro",
    metric="line_windowdiff",
)
print(compiled)
compiled.program.save(out)
