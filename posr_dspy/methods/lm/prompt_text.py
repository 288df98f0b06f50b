"""Transcripts and items as a model sees them. Speakers' names are never sent."""

from collections.abc import Iterable, Mapping

from posr_dspy.core.reference import Reference
from posr_dspy.core.segmentation import Link
from posr_dspy.core.transcript import Transcript
from posr_dspy.methods.lm.answers import Labels

LONG_SILENCE = 60.0
LETTERS_A_WORD = 12


def shorten(text: str, words: int | None = None, from_end: int = 0) -> str:
    """About so many words of the text, on one line: a line break would let it forge a numbered line."""
    parts = text.split()
    if words is not None and len(parts) > words + 1:
        parts = [*parts[: words - from_end], "…", *parts[len(parts) - from_end :]]
    whole = " ".join(parts)
    # Some scripts have no spaces.
    return (
        whole
        if words is None or len(whole) <= words * LETTERS_A_WORD
        else f"{whole[: words * LETTERS_A_WORD]}…"
    )


def show_items(reference: Reference, labels: Labels, words: int | None = None) -> str:
    return "\n".join(
        f"[{labels.of(Link.to(item.id))}] {shorten(item.text, words)}" for item in reference.items
    )


class Talk:
    """A transcript ready to be shown in parts. Lines keep their numbers, counted from 0."""

    def __init__(self, transcript: Transcript) -> None:
        self._lines = lines = transcript.lines
        order = {name: n for n, name in enumerate(dict.fromkeys(line.speaker for line in lines), 1)}
        self._speakers = [
            line.role or (f"P{order[line.speaker]}" if len(order) > 1 else "") for line in lines
        ]

    def __len__(self) -> int:
        return len(self._lines)

    def text(self, number: int, words: int | None = None) -> str:
        # A turn to the next item often comes at the end of a long line.
        return shorten(self._lines[number].text, words, from_end=(words or 0) // 3)

    def show(
        self,
        numbers: Iterable[int],
        headings: Mapping[int, str] | None = None,
        words: Mapping[int, int | None] | None = None,
    ) -> str:
        """The speaker is named where it changes. `headings` go before lines, and `words` shortens them."""
        rows, speaking = [], ""
        for number in numbers:
            if headings and number in headings:
                rows.append(f"[{headings[number]}]")
            if (silence := self.silence_before(number)) >= LONG_SILENCE:
                rows.append(f"[{silence / 60:.0f} min silence]")
            speaker = self._speakers[number]
            name = f"{speaker}: " if speaker != speaking else ""
            rows.append(f"{number} {name}{self.text(number, (words or {}).get(number))}")
            speaking = speaker
        return "\n".join(rows)

    def silence_before(self, number: int) -> float:
        end, start = self._lines[number - 1].end, self._lines[number].start
        return start - end if number and start is not None and end is not None else 0.0
