"""Everything in one lesson that points at an item, ready for the features to sum up."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from pydantic import BaseModel

from posr_dspy.core.reference import Reference
from posr_dspy.core.transcript import Transcript
from posr_dspy.methods.local.arrays import Floats, Ints, find, running_total, sigmoid, sum_by_row, window
from posr_dspy.methods.local.memory import Note, Recollection, signatures, weigh
from posr_dspy.methods.local.naming import find_names
from posr_dspy.methods.local.terms import Rarity, terms_of
from posr_dspy.methods.local.tokens import Tokens, tokenise
from posr_dspy.methods.local.wording import Logistic, line_cues


class Language(BaseModel, frozen=True):
    """What was learned about how people talk, apart from any list of items."""

    rarity: Rarity
    wording: Logistic
    naming: Logistic


class Reading:
    """A lesson and its list as tokens and terms. Nothing here is learned."""

    def __init__(self, transcript: Transcript, reference: Reference) -> None:
        self.transcript, self.reference = transcript, reference
        self.talk = tokenise(line.text for line in transcript.lines)
        self.talk_terms = terms_of(self.talk, across_rows=True)
        self.item_terms = terms_of(tokenise(item.text for item in reference.items), across_rows=False)
        self.signatures = signatures(self.item_terms[2])
        self.names = find_names(self.talk, reference)
        self.cues = line_cues(self.names.talk)

    @cached_property
    def memorable(self) -> Tokens:
        """All the terms of the talk, in order of line."""
        rows = np.concatenate([terms.rows for terms in self.talk_terms])
        keys = np.concatenate([terms.keys for terms in self.talk_terms])
        return Tokens(keys, rows, self.talk.row_count).where(np.argsort(rows, kind="stable"))

    def notes(self, line_items: Ints) -> list[Note]:
        """What was said of each item, given each line's item by its place on the list, or -1."""
        lesson, term_items = self.transcript.fingerprint, line_items[self.memorable.rows]
        return [
            Note(lesson, self.signatures[item], np.unique(self.memorable.keys[term_items == item]))
            for item in np.unique(line_items[line_items >= 0])
            if len(self.signatures[item])
        ]


class Channel:
    """One kind of term, matched between the talk and the items."""

    def __init__(self, talk: Tokens, listed: Tokens, weights: Floats) -> None:
        keys, term_of = np.unique(listed.keys, return_inverse=True)
        # A term counts once in an item, and is divided among the items that hold it.
        _, distinct = np.unique(term_of * listed.row_count + listed.rows, return_index=True)
        term_of, items, weights = term_of[distinct], listed.rows[distinct], weights[distinct]
        weights = weights * np.sqrt(weights / (np.bincount(term_of, weights)[term_of] + 1e-9))
        self.totals = np.bincount(items, weights, listed.row_count).astype("f4")

        found, places = find(keys, talk.keys)
        heard, self.terms = np.unique(places, return_inverse=True)
        self.rows = talk.rows[found]
        self.line_count = talk.row_count
        self.weights = np.zeros((len(heard), listed.row_count), "f4")
        used, columns = find(heard, term_of)
        self.weights[columns, items[used]] = weights[used]

    def by_line(self, repeat_damping: float) -> Floats:
        """Lines by items. A term heard k times in the lesson counts 1 / k ** `repeat_damping` each time."""
        damping = np.bincount(self.terms).astype("f4") ** np.float32(-repeat_damping)
        return sum_by_row(self.rows, (self.weights * damping[:, None])[self.terms], self.line_count)


class Evidence:
    """Arrays of lines by items, unless said otherwise."""

    def __init__(
        self, reading: Reading, language: Language, recollections: Sequence[Sequence[Recollection]]
    ) -> None:
        self.reading, self.rarity = reading, language.rarity
        self.line_count, self.item_count = len(reading.transcript), len(reading.reference)
        self.wording = language.wording.logits(reading.cues)
        chances = sigmoid(language.naming.logits(reading.names.cues))[:, 0]
        self.named = reading.names.strengths(chances, self.item_count)

        printed = [
            Channel(talk, listed, self.rarity.weights(listed.keys))
            for talk, listed in zip(reading.talk_terms, reading.item_terms, strict=True)
        ]
        remembered, self.lessons_remembered = self._remembered(recollections)
        self.channels = [*printed, remembered]
        self.topical = printed[0].by_line(1) + printed[1].by_line(1)
        self.quoted = self.topical + sum(channel.by_line(0.5) for channel in printed[2:])
        self.echoed = remembered.by_line(0.5)
        self.quoted_total = running_total(self.quoted)
        self.echoed_total = running_total(self.echoed)
        self.peaks = window(self.quoted_total, -1, 1)

    def _remembered(self, recollections: Sequence[Sequence[Recollection]]) -> tuple[Channel, Floats]:
        nothing = (np.zeros(0, np.uint32), np.zeros(0), 0)
        terms, weights, lessons = zip(
            *(weigh(r, self.rarity) if r else nothing for r in recollections), strict=True
        )
        items = np.repeat(np.arange(self.item_count), [len(t) for t in terms])
        listed = Tokens(np.concatenate(terms), items, self.item_count)
        return Channel(self.reading.memorable, listed, np.concatenate(weights)), np.array(lessons, "f4")
