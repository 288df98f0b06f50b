"""`review`: `local` drafts, and a language model corrects the draft from excerpts."""

import threading

import dspy

from posr_dspy.core.errors import ModelError, UsageError
from posr_dspy.core.reference import Domain, Reference
from posr_dspy.core.segmentation import Segmentation
from posr_dspy.core.transcript import Transcript
from posr_dspy.methods.contract import Method
from posr_dspy.methods.lm.answers import Labels, Start, read_segments, write_segments
from posr_dspy.methods.lm.asking import Question
from posr_dspy.methods.lm.excerpts import choose_excerpts
from posr_dspy.methods.lm.prompt_text import Talk, show_items
from posr_dspy.methods.lm.windows import in_windows
from posr_dspy.methods.lm.wording import REVIEWING, Source, predictor
from posr_dspy.methods.local.module import Local

SHARE = 0.25
ITEM_WORDS = 32

# Threads that draft together only fight over Python's lock. Taking turns gets the first calls out sooner.
_drafting = threading.Lock()


class CorrectDraft(dspy.Signature):
    """A program divided a {event} into segments. Check its draft against the excerpts: move, add, merge
    or relabel segments where they show it wrong, and keep the rest. The labels are:
    {labels}
    {boundaries}"""

    items: str = dspy.InputField(desc="each with its id in brackets")
    excerpts: str = dspy.InputField(
        desc="numbered lines, some skipped or shortened; [draft: LABEL] starts a segment of the draft"
    )
    segments: list[Start] = dspy.OutputField(
        desc="each one's first line and label (an id, off-list or informal), from the first line shown"
    )


class Review(Method):
    """`share` is the part of the transcript's tokens that the excerpts may take; 1 shows everything.

    When the model fails, the prediction's `segmentation` is the draft and `unreviewed` is the error.
    """

    def __init__(self, domain: Domain = "lesson", signature: Source = None, share: float = SHARE) -> None:
        super().__init__()
        if not (isinstance(share, int | float) and 0 < share <= 1):
            raise UsageError(f"The share must be a number above 0 and at most 1, such as 0.3, not {share!r}.")
        self.share = share
        self.local = Local(domain)
        self.predict = predictor(REVIEWING, CorrectDraft, domain, signature)

    def forward(
        self, transcript: Transcript, reference: Reference, draft: dspy.Prediction | None = None
    ) -> dspy.Prediction:
        """`draft` is a ready-made prediction of `local`, such as one made out of fold."""
        case = self._case(transcript, reference, draft)
        try:
            reviewed = in_windows(
                transcript, range(len(transcript)), lambda lines: case.question(lines).ask(self.predict)
            )
        except ModelError as error:
            return dspy.Prediction(segmentation=case.draft, unreviewed=error.with_traceback(None))
        return dspy.Prediction(segmentation=_with_confidence(reviewed, case.draft), unreviewed=None)

    def demonstration(
        self,
        transcript: Transcript,
        reference: Reference,
        gold: Segmentation,
        draft: dspy.Prediction | None = None,
    ) -> dspy.Example:
        """What `predict` would be asked, with the right answer."""
        question = self._case(transcript, reference, draft).question(range(len(transcript)))
        return question.demonstration(self.predict, write_segments(gold, question.lines, question.labels))

    def _case(self, transcript: Transcript, reference: Reference, draft: dspy.Prediction | None) -> "_Case":
        with _drafting:
            draft = self.local(transcript=transcript, reference=reference) if draft is None else draft
            return _Case(transcript, reference, draft, self.share)


class _Case:
    """One lesson's draft and excerpts."""

    def __init__(
        self, transcript: Transcript, reference: Reference, draft: dspy.Prediction, share: float
    ) -> None:
        self.draft: Segmentation = draft.segmentation
        self._talk = Talk(transcript)
        self._labels = Labels(reference)
        self._items = show_items(reference, self._labels, None if share == 1 else ITEM_WORDS)
        self._shown = choose_excerpts(self._talk, draft, share)

    def question(self, lines: range) -> Question:
        guess = write_segments(self.draft.cut(lines.start, lines.stop), lines, self._labels)
        headings = {start["line"]: f"draft: {start['label']}" for start in guess["segments"]}
        numbers = [number for number in lines if number in self._shown or number in headings]
        return Question(
            inputs={"items": self._items, "excerpts": self._talk.show(numbers, headings, self._shown)},
            lines=lines,
            labels=self._labels,
            read=lambda values: read_segments(values, lines, self._labels),
            guess=guess,
        )


def _with_confidence(reviewed: Segmentation, draft: Segmentation) -> Segmentation:
    """The model gives no confidence. Lines that it confirms keep the draft's; others get at most a half."""
    if draft.line_confidence is None:
        return reviewed
    lines = zip(reviewed.line_links, draft.line_links, draft.line_confidence, strict=True)
    confidence = [sure if new == old else min(sure, 1 - sure) for new, old, sure in lines]
    links = [segment.link for segment in reviewed.segments]
    return Segmentation.from_starts(reviewed.starts, links, reviewed.line_count, confidence)
