"""How each item has been spoken of in other lessons: its working, and what OCR lost.

Items are known by their text, never by id or worksheet, and terms are kept only as hashes.
"""

import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from pydantic import BaseModel, model_validator

from posr_dspy.methods.local.arrays import Floats, Ints, SavedHalves, SavedKeys, distinct
from posr_dspy.methods.local.terms import Rarity
from posr_dspy.methods.local.tokens import Tokens, mix

_MOST_LESSONS = 100  # More add nothing, and this bounds the memory that adapting takes.
_MOST_TERMS = 300
_LEAST_LESSONS = 2  # What one lesson alone said is private, and usually chance.
_LEAST_PAIRS = 6
_SAME_TEXT = 0.8  # The share of pairs that two readings of one item have in common.


@dataclass(frozen=True)
class Note:
    """The distinct terms that one lesson used for one item."""

    lesson: str
    signature: Ints
    terms: Ints


class Recollection(BaseModel, frozen=True):
    """For one item, how many of `lessons` used each term."""

    signature: SavedKeys
    lessons: tuple[str, ...]
    terms: SavedKeys
    counts: SavedHalves

    @model_validator(mode="after")
    def _has_a_count_for_each_term(self) -> Self:
        if self.signature.ndim != 1 or self.terms.ndim != 1 or self.terms.shape != self.counts.shape:
            raise ValueError("terms and counts differ in shape")
        return self

    def without(self, note: Note | None) -> "Recollection":
        """A lesson must not be its own evidence."""
        if note is None or note.lesson not in self.lessons:
            return self
        others = tuple(lesson for lesson in self.lessons if lesson != note.lesson)
        counts = self.counts - np.isin(self.terms, note.terms)
        return self.model_copy(update={"lessons": others, "counts": counts})


class Memory(BaseModel, frozen=True):
    items: tuple[Recollection, ...] = ()

    def extended(self, notes: Iterable[Note], rarity: Rarity) -> "Memory":
        known = dict(self._by_signature)
        fresh: dict[bytes, dict[str, Note]] = {}
        for note in notes:
            name = note.signature.tobytes()
            earlier = known[name].lessons if name in known else ()
            group = fresh.setdefault(name, {})
            if note.lesson not in earlier and len(earlier) + len(group) < _MOST_LESSONS:
                group[note.lesson] = note
        for name, group in fresh.items():
            if group:
                known[name] = _recollect(list(group.values()), known.get(name), rarity)
        return Memory(items=tuple(item for item in known.values() if len(item.terms)))

    def closest(self, signature: Ints) -> Recollection | None:
        """The item with this text, allowing for another scan or file format."""
        if same := self._by_signature.get(signature.tobytes()):
            return same
        keys, owners, sizes = self._index
        firsts, lasts = np.searchsorted(keys, signature), np.searchsorted(keys, signature, "right")
        counts = lasts - firsts
        if not counts.any():
            return None
        places = np.arange(counts.sum()) + np.repeat(firsts - np.cumsum(counts) + counts, counts)
        likeness = np.bincount(owners[places], minlength=len(sizes)) / np.maximum(sizes, len(signature))
        return self.items[likeness.argmax()] if likeness.max() >= _SAME_TEXT else None

    @cached_property
    def lessons(self) -> frozenset[str]:
        return frozenset(lesson for item in self.items for lesson in item.lessons)

    @cached_property
    def _by_signature(self) -> dict[bytes, Recollection]:
        return {item.signature.tobytes(): item for item in self.items}

    @cached_property
    def _index(self) -> tuple[Ints, Ints, Ints]:
        sizes = np.array([len(item.signature) for item in self.items], int)
        keys = np.concatenate([np.zeros(0, np.uint32), *(item.signature for item in self.items)])
        order = np.argsort(keys)
        return keys[order], np.repeat(np.arange(len(sizes)), sizes)[order], sizes


def signatures(item_pairs: Tokens) -> list[Ints]:
    """What each item is known by: the distinct pairs of tokens in its text.

    A text such as "See the figure" could be any item's, so it is known only along with its list and place.
    """
    own = [distinct(keys) for keys in np.split(item_pairs.keys, np.cumsum(item_pairs.lengths)[:-1])]
    holders, whole_list = Counter(keys.tobytes() for keys in own), zlib.crc32(item_pairs.keys.tobytes())
    return [
        keys
        if len(keys) >= _LEAST_PAIRS and holders[keys.tobytes()] == 1
        else mix(np.array([whole_list], np.uint32), place)
        for place, keys in enumerate(own)
    ]


def recall(
    item_signatures: Sequence[Ints], memories: Sequence[Memory], own: Sequence[Note]
) -> list[list[Recollection]]:
    """For each item, what `memories` hold of it, less a lesson's `own` notes."""
    notes = {note.signature.tobytes(): note for note in own}
    return [
        [
            found.without(notes.get(found.signature.tobytes()))
            for memory in memories
            if memory.items and (found := memory.closest(signature))
        ]
        for signature in item_signatures
    ]


def telling_terms(by_item: Sequence[Sequence[Recollection]], rarity: Rarity) -> tuple[Tokens, Floats, Ints]:
    """Each item's remembered terms, their weights, and the number of lessons behind each item."""
    lesson_counts = np.array([sum(len(each.lessons) for each in found) for found in by_item])
    terms, counts = zip(
        *(_tally([(each.terms, each.counts) for each in found]) for found in by_item), strict=True
    )
    listed = Tokens(np.concatenate(terms), np.repeat(np.arange(len(terms)), [*map(len, terms)]), len(terms))
    weights = _telling(listed.keys, np.concatenate(counts), lesson_counts[listed.rows], rarity)
    telling = listed.where(weights > 0)
    return telling, weights[weights > 0], lesson_counts * (telling.lengths > 0)


def _recollect(notes: list[Note], earlier: Recollection | None, rarity: Rarity) -> Recollection:
    lessons = (*(earlier.lessons if earlier else ()), *(note.lesson for note in notes))
    tallies = [(note.terms, np.ones(len(note.terms))) for note in notes]
    terms, counts = _tally([*tallies, (earlier.terms, earlier.counts)] if earlier else tallies)
    repeated = counts >= _LEAST_LESSONS
    terms, counts = terms[repeated], counts[repeated]
    weights = _telling(terms, counts, len(lessons), rarity)
    best = np.sort(np.argsort(-weights, kind="stable")[: min(_MOST_TERMS, int((weights > 0).sum()))])
    return Recollection(signature=notes[0].signature, lessons=lessons, terms=terms[best], counts=counts[best])


def _tally(tallies: Sequence[tuple[Ints, Floats]]) -> tuple[Ints, Floats]:
    if len(tallies) < 2:
        return tallies[0] if tallies else (np.zeros(0, np.uint32), np.zeros(0))
    terms, places = np.unique(np.concatenate([terms for terms, _ in tallies]), return_inverse=True)
    return terms, np.bincount(places, np.concatenate([counts for _, counts in tallies]))


def _telling(terms: Ints, counts: Floats, lesson_count: int | Ints, rarity: Rarity) -> Floats:
    """How likely a term is in this item's talk, times how much likelier than by chance."""
    share = np.maximum(counts - 0.7, 1e-3) / np.maximum(lesson_count, 1)
    lift = np.log(share) + rarity.weights(terms) - 0.5
    return np.where(counts >= _LEAST_LESSONS, np.sqrt(share) * np.maximum(lift, 0), 0)
