"""A language model marks goal-setting episodes and impasses."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, get_args

import dspy
from pydantic import BaseModel

from posr_dspy.analysis.concurrently import concurrently
from posr_dspy.core.errors import ProgramError
from posr_dspy.core.lesson import Lesson
from posr_dspy.core.reference import Reference
from posr_dspy.core.segmentation import Segmentation
from posr_dspy.core.transcript import Transcript
from posr_dspy.lm.adapter import StrictAdapter
from posr_dspy.lm.errors import ReplyError
from posr_dspy.lm.reply_form import Values
from posr_dspy.methods.lm.prompt_text import Talk, shorten
from posr_dspy.programs.file import read_program_file
from posr_dspy.programs.program import Program
from posr_dspy.readers.studies.episodes import Episode, EpisodeKind

PASSAGE_LINES = 120
TAGGER = f"{__name__}:EpisodeTagger"


class Passage(NamedTuple):
    """Talk about one problem, from line `start` of its lesson."""

    start: int
    transcript: Transcript
    reference: Reference


class Marked(BaseModel):
    line: int
    kind: EpisodeKind


class MarkEpisodes(dspy.Signature):
    """A tutor and students are working on the problem. List each episode of these kinds, with its first line.
    collaborative: they decide the next step of the procedure together.
    informed: the tutor tells the student the next step.
    helped_impasse: a student is stuck or goes wrong, and the tutor steps in.
    unhelped_impasse: a student is stuck or goes wrong, and the tutor does not step in.
    An episode that runs over several lines is listed once. The list may be empty."""

    problem: str = dspy.InputField()
    transcript: str = dspy.InputField(desc="numbered lines; the speaker is named where it changes")
    episodes: list[Marked] = dspy.OutputField()


class EpisodeTagger(dspy.Module):
    """Takes a passage of talk, and a reference that holds its problem. The prediction has `episodes`."""

    def __init__(self) -> None:
        super().__init__()
        self.predict = dspy.Predict(MarkEpisodes)

    def forward(self, transcript: Transcript, reference: Reference) -> dspy.Prediction:
        count = len(transcript)

        def check(values: Values) -> None:
            if any(not 0 <= marked.line < count for marked in values["episodes"]):
                raise ReplyError(f"it names a line that is not between 0 and {count - 1}")

        limits: dict[str, Values] = {
            "line": {"minimum": 0, "maximum": count - 1},
            "kind": {"enum": list(get_args(EpisodeKind))},
        }
        typical = {"episodes": [{"line": line, "kind": "informed"} for line in range(0, count, 8)]}
        with dspy.context(adapter=StrictAdapter(check, limits, typical)):
            reply = self.predict(**prompt_inputs(transcript, reference))
        return dspy.Prediction(episodes=sorted({Episode(one.line, one.kind) for one in reply.episodes}))


def prompt_inputs(transcript: Transcript, reference: Reference) -> dict[str, str]:
    problem = shorten(" ".join(item.text for item in reference.items))
    return {"problem": problem, "transcript": Talk(transcript).show(range(len(transcript)))}


def passages(lesson: Lesson, segmentation: Segmentation) -> Iterator[Passage]:
    """The talk about listed problems, in equal parts that a small model can read."""
    items = {item.id: item for item in lesson.reference.items}
    for segment in segmentation.segments:
        if item := items.get(segment.link.item_id or ""):
            parts = -(-len(segment) // PASSAGE_LINES)
            size = -(-len(segment) // parts)
            for start in range(segment.start, segment.end, size):
                talk = lesson.transcript.cut(start, min(start + size, segment.end))
                yield Passage(start, talk, Reference(items=(item,)))


def load_tagger(path: str | Path | None = None) -> Program:
    """The tagger that `posr episodes --out` saved or, without a path, the built-in one."""
    if path is None:
        return Program(TAGGER)
    contents = read_program_file(Path(path))
    if contents.method != TAGGER or contents.settings:
        raise ProgramError(f"{path}: this is not an episode tagger. Give a file that `posr episodes` wrote.")
    return Program.from_file(contents)


def tag_episodes(
    lesson: Lesson, segmentation: Segmentation, tagger: dspy.Module | None = None
) -> list[Episode]:
    """The episodes of a whole lesson, by the model in scope."""
    module = tagger or EpisodeTagger()

    def tag(passage: Passage) -> list[Episode]:
        found = module(transcript=passage.transcript, reference=passage.reference).episodes
        return [Episode(passage.start + line, kind) for line, kind in found]

    return [episode for found in concurrently(tag, passages(lesson, segmentation)) for episode in found]
