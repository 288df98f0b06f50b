"""BootstrapFewShot adds worked examples, so the saved program holds transcript text.

python optimizers/bootstrap.py data/lessonlink bootstrap.json MODEL [API_BASE]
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
    optimizer="bootstrap",
    demos=2,
)
print(compiled)
compiled.program.save(out)
