"""SIMBA samples several answers, and turns the difference between good and bad ones into rules.

python optimizers/simba.py data/lessonlink simba.json MODEL [API_BASE]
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
    optimizer="simba",
    metric="line_srs",
    token_price=0.005,
)
print(compiled)
compiled.program.save(out)
