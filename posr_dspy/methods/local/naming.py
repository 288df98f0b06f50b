"""Where the talk names an item: "number 9", "let's do 4b", "the sixth one"."""

from dataclasses import dataclass

import numpy as np

from posr_dspy.core.reference import Reference
from posr_dspy.methods.local.arrays import Floats, Ints, find
from posr_dspy.methods.local.tokens import LETTER, NUMBER, Tokens, key, mix, tokenise
from posr_dspy.methods.local.wording import ANY_NUMBER, framed

_LEADS = np.array([key(w) for w in ("number", "question", "problem", "exercise", "item", "slide", "part")])


@dataclass(frozen=True)
class Names:
    """Every token that could be an item's name. How likely it is one is judged from its `cues`."""

    talk: Tokens
    """The talk, with each name of several tokens or of a letter turned into one number-like token."""
    rows: Ints
    cues: Tokens
    announced: np.ndarray
    by_id: Ints
    by_place: Ints
    """The item that each name would mean, or -1. Tutors also count from 1, whatever the ids are."""

    def strengths(self, chances: Floats, item_count: int) -> Floats:
        """Lines by items by ways of naming. The extra last item stands for any other name."""
        strengths = np.zeros((self.talk.row_count, item_count + 1, 3), "f4")
        announced = self.announced.astype("f4")
        ways = [(self.by_id, 0, chances), (self.by_place, 1, chances)]
        for items, way, values in [*ways, (self.by_id, 2, announced), (self.by_place, 2, announced / 2)]:
            np.maximum.at(strengths[:, :, way], (self.rows, items), values)
        return strengths


def find_names(talk: Tokens, reference: Reference) -> Names:
    talk, id_keys = _join_ids(talk, reference)
    at = np.flatnonzero(talk.kinds == NUMBER)
    frame, places = framed(talk)
    near = {offset: frame.keys.take(places[at] + offset, mode="clip") for offset in (-3, -2, -1, 1, 2)}
    contexts = [
        *near.values(),
        mix(near[-2], near[-1]),
        mix(near[-1], near[1]),
        mix(near[1], near[2]),
    ]
    cues = np.column_stack([mix(context, slot) for slot, context in enumerate(contexts)])
    place_keys = np.array([key(str(place + 1)) for place in range(len(reference))], np.uint32)
    return Names(
        talk=talk,
        rows=talk.rows[at],
        cues=Tokens(cues.ravel(), np.repeat(np.arange(len(at)), len(contexts)), len(at)),
        announced=np.isin(talk.keys.take(at - 1, mode="clip"), _LEADS),
        by_id=_index(id_keys, talk.keys[at]),
        by_place=_index(place_keys, talk.keys[at]),
    )


def _join_ids(talk: Tokens, reference: Reference) -> tuple[Tokens, Ints]:
    """Make ids such as 4a, 2.1 and B look like the plain numbers that the models learned from."""
    spoken = tokenise(reference.ids)
    keys, kept = talk.keys.copy(), np.ones(len(talk.keys), bool)
    id_keys = np.full(len(reference), key("<unspoken>"), np.uint32)
    lengths = spoken.lengths
    for length in np.unique(lengths[lengths > 0]):
        ids = spoken.where(lengths[spoken.rows] == length).runs(length, across_rows=False)
        id_keys[ids.rows] = _as_number(ids.keys)
        heard = talk.runs(length, across_rows=True).keys
        at = np.flatnonzero(np.isin(heard, ids.keys))
        if length == 1:
            # "a" and "I" are words, and B is usually an answer, unless announced as a name.
            is_letter = talk.kinds[at] == LETTER
            at = at[~is_letter | np.isin(talk.keys.take(at - 1, mode="clip"), _LEADS)]
        keys[at] = _as_number(heard[at])
        for offset in range(1, length):
            kept[at + offset] = False
    return Tokens(keys, talk.rows, talk.row_count).where(kept), id_keys


def _as_number(keys: Ints) -> Ints:
    return np.where(keys & 3 == NUMBER, keys, keys & ~np.uint32(3) | ANY_NUMBER & 3)


def _index(keys: Ints, wanted: Ints) -> Ints:
    order = np.argsort(keys, kind="stable")
    found, places = find(keys[order], wanted)
    index = np.full(len(wanted), -1)
    index[found] = order[places]
    return index
