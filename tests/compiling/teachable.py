"""A scripted model whose answers depend on its prompt, so that an optimiser has something to find."""

import json
import re
from itertools import count

from tests.lm_server import gold_answer, prompt_of, shown_lines, valid_answer

RULE = "Watch for a spoken number."


def is_proposal(request):
    return not shown_lines(request)


def teachable(lessons, rule=RULE):
    """Right when told `rule` or shown a demonstration, once in three samples, and otherwise wrong."""
    right, samples = gold_answer(lessons), {}

    def answer(request):
        if is_proposal(request):
            return propose(request, f"Divide the talk and label each part. {rule}")
        taught = RULE in request["messages"][0]["content"] or len(request["messages"]) > 2
        lucky = request.get("temperature") and next(samples.setdefault(prompt_of(request), count())) % 3 == 0
        return right(request) if taught or lucky else valid_answer(request)

    return answer


def propose(request, instructions):
    """Answer the proposer of any of the optimisers, in the form that it asks for."""
    prompt = prompt_of(request)
    if "new_instruction" in prompt:
        return json.dumps({"new_instruction": instructions})
    if "module_advice" in prompt:
        advice = dict.fromkeys(re.findall(r"Module (step\d)", prompt), instructions)
        return json.dumps({"discussion": "It missed the cuts.", "module_advice": advice})
    fields = {"proposed_instruction": instructions}
    if "proposed_prefix_for_output_field" in prompt:
        fields["proposed_prefix_for_output_field"] = "Segments:"
    return "".join(f"<{name}>{value}</{name}>" for name, value in fields.items())
