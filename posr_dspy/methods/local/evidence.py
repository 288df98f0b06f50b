"""Everything in one lesson that points at an item, ready for the features to sum up."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from pydantic import BaseModel

from posr_dspy.core.errors import InputError
from posr_dspy.core.reference import Reference
from posr_dspy.core.transcript import Transcript
from posr_dspy.methods.local.alignment import align
from posr_dspy.methods.local.arrays import (
    Floats,
    Ints,
    distinct,
    find,
    running_total,
    sigmoid,
    sum_by_row,
    window,
)
from posr_dspy.methods.local.associations import Associations
from posr_dspy.methods.local.memory import Note, Recollection, signatures, telling_terms
from posr_dspy.methods.local.naming import find_names
from posr_dspy.methods.local.terms import Rarity, terms_of
from posr_dspy.methods.local.tokens import Tokens, tokenise
from posr_dspy.methods.local.wording import ENDS, STARTS, Logistic, line_cues

_DRAWN_FROM_ITEM = 0.03
_MOST_PAIRS = 10_000_000  # Ten hours against 500 items is 3 million.


class Language(BaseModel, frozen=True):
    """What was learned about how people talk, apart from any list of items."""

    rarity: Rarity
    wording: Logistic
    naming: Logistic
    associations: Associations


class Reading:
    """A lesson and its list as tokens and terms. Nothing here is learned."""

    def __init__(self, transcript: Transcript, reference: Reference) -> None:
        if len(transcript) * len(reference) > _MOST_PAIRS:
            raise InputError(
                f"{len(transcript):,} lines against {len(reference):,} items is over the limit of "
                f"{_MOST_PAIRS:,} pairs. Split the transcript, or keep only the items that it may use."
            )
        self.transcript, self.reference = transcript, reference
        self.talk = tokenise(line.text for line in transcript.lines)
        self.talk_terms = terms_of(self.talk, across_rows=True)
        self.item_terms = terms_of(tokenise(item.text for item in reference.items), across_rows=False)
        self.signatures = signatures(self.item_terms[2])
        self.names = find_names(self.talk, reference)
        self.cues = line_cues(self.names.talk)

    @cached_property
    def memorable(self) -> Tokens:
        """The talk's terms of every kind."""
        rows = np.concatenate([terms.rows for terms in self.talk_terms])
        keys = np.concatenate([terms.keys for terms in self.talk_terms])
        return Tokens(keys, rows, self.talk.row_count)

    def notes(self, line_items: Ints) -> list[Note]:
        """What was said of each item, given each line's item by its place on the list, or -1."""
        lesson, term_items = self.transcript.fingerprint, line_items[self.memorable.rows]
        return [
            Note(lesson, self.signatures[item], distinct(self.memorable.keys[term_items == item]))
            for item in np.unique(line_items[line_items >= 0])
        ]


class Channel:
    """One kind of term, matched between the talk and the items."""

    def __init__(self, talk: Tokens, listed: Tokens, weights: Floats) -> None:
        keys, term_of = np.unique(listed.keys, return_inverse=True)
        # A term counts once in an item, and is divided among the items that hold it.
        _, once = np.unique(term_of * listed.row_count + listed.rows, return_index=True)
        term_of, items, weights = term_of[once], listed.rows[once], weights[once]
        weights = weights * np.sqrt(weights / (np.bincount(term_of, weights)[term_of] + 1e-9))
        self.totals = np.bincount(items, weights, listed.row_count).astype("f4")

        found, places = find(keys, talk.keys)
        in_order = np.argsort(talk.rows[found], kind="stable")
        heard = distinct(places)
        self.rows, self.terms = talk.rows[found[in_order]], np.searchsorted(heard, places[in_order])
        self.line_count = talk.row_count
        self.repeats = np.bincount(self.terms).astype("f4")[:, None]
        self.weights = np.zeros((len(heard), listed.row_count), "f4")
        used, columns = find(heard, term_of)
        self.weights[columns, items[used]] = weights[used]

    def by_line(self, repeat_damping: float) -> Floats:
        """Lines by items. A term heard k times in the lesson counts 1 / k ** `repeat_damping` each time."""
        return self._add_up(self.weights / self.repeats**repeat_damping)

    def likeness(self, token_count: int) -> Floats:
        """Lines by items: the log odds that a few of the line's terms were drawn from the item."""
        # A term carried over from the item before, as on slides that build up, says less than a new one.
        weights = self.weights.copy()
        weights[:, 1:] *= np.where(self.weights[:, :-1] > 0, np.float32(0.35), 1)
        shares = weights / (weights.sum(axis=0) + 10)
        return self._add_up(np.log1p(_DRAWN_FROM_ITEM * token_count * shares / self.repeats))

    def _add_up(self, by_term: Floats) -> Floats:
        return sum_by_row(self.rows, by_term[self.terms], self.line_count)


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
        self.named_total = running_total(np.maximum(self.named[:, :-1, 0], self.named[:, :-1, 1]))

        printed = [
            Channel(talk, listed, self.rarity.weights(listed.keys))
            for talk, listed in zip(reading.talk_terms, reading.item_terms, strict=True)
        ]
        terms, weights, lesson_counts = telling_terms(recollections, self.rarity)
        remembered = Channel(reading.memorable, terms, weights)
        self.lessons_remembered = np.minimum(lesson_counts, 15)
        self.channels = [*printed, remembered]
        self.topical = printed[0].by_line(1) + printed[1].by_line(1)
        self.quoted = self.topical + sum(channel.by_line(0.5) for channel in printed[2:])
        self.echoed = remembered.by_line(0.5)
        self.quoted_total = running_total(self.quoted)
        self.echoed_total = running_total(self.echoed)
        self.peaks = window(self.quoted_total, -1, 1)

        words, numbers, pairs = (channel.likeness(len(reading.talk.keys)) for channel in printed[:3])
        likeness = 0.6 * words + 0.4 * (numbers + pairs)
        likeness -= 0.9 * likeness.mean(axis=0)  # Or a wordy item would fit everywhere.
        related = Channel(
            reading.talk_terms[0], *language.associations.expand(reading.item_terms[0])
        ).by_line(0.5)
        self.related_total = running_total(related)
        likeness += (related - related.mean(axis=0)) / 2
        self.likeness_total = running_total(likeness)
        unusual = self.wording - self.wording.mean(axis=0)
        turning = unusual[1:, STARTS] + unusual[:-1, ENDS] / 2
        self.aligned_total = running_total(align(likeness, turning))
