"""Modules as a user would write them."""

import dspy

from posr_dspy.core.segmentation import INFORMAL, Link, Segmentation
from posr_dspy.methods.contract import Method, Segmenter


class Announced(Method):
    """Right on the synthetic lessons' items, which are all announced by number."""

    def __init__(self, fail_over=1000):
        super().__init__()
        self.fail_over = fail_over

    def forward(self, transcript, reference):
        print("some debugging")
        if len(transcript) > self.fail_over:
            raise ValueError(transcript.lines[0].text)
        links = [INFORMAL]
        for line in transcript.lines:
            if "move on to number" in line.text:
                links.append(Link.to(line.text[-2]))
            else:
                links.append(INFORMAL if line.text.startswith(("Here is", "That's all")) else links[-1])
        return dspy.Prediction(segmentation=Segmentation.from_lines(links[1:]))


class AtPlugging(Segmenter):
    def forward(self, transcript, reference):
        return dspy.Prediction(starts=[0, *(n for n, a in enumerate(transcript.lines) if "plug" in a.text)])


ANNOUNCED, AT_PLUGGING = f"{__name__}:Announced", f"{__name__}:AtPlugging"
