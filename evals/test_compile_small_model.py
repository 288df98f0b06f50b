"""One real compile, of a task that a 135M model can attempt. It takes about three minutes on one core."""

import pytest

from evals.llama_server import small_model  # noqa: F401
from posr_dspy.compiling.compiler import compile_program
from posr_dspy.programs.program import load_program
from tests.synthetic import make_lesson


@pytest.mark.slow
def test_a_real_model_is_compiled_and_compared(small_model):  # noqa: F811
    lessons = [make_lesson(seed, problems=2) for seed in range(24)]

    compiled = compile_program(
        load_program("gold+lm"),
        lessons,
        small_model,
        optimizer="bootstrap",
        demos=2,
        metric="line_srs",
        workers=1,
    )

    print(f"\n{compiled}\nbefore: {compiled.before}\nafter: {compiled.after}\n{compiled.outcome.usage}")
    assert compiled.outcome.gain.count == 6
    assert compiled.before["failed"] == compiled.after["failed"] == 0
    assert len(compiled.outcome.found["module.retriever.predict"].demos) == 2
