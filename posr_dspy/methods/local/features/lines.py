"""Features of each line and its surroundings, from which boundaries are proposed."""

from dataclasses import dataclass

import numpy as np

from posr_dspy.core.transcript import Transcript
from posr_dspy.methods.local.arrays import Floats, Ints, running_total, window
from posr_dspy.methods.local.evidence import Evidence

_TOKENS_A_SECOND = 3
_LONG_SILENCE = 240
_SURROUNDINGS = [(-20, -1), (-6, -1), (1, 5), (0, 19)]


@dataclass(frozen=True)
class LineFeatures:
    """Each is lines by features."""

    own_total: Floats
    """The running total of what each line shows by itself."""
    place: Floats
    in_context: Floats


def line_features(evidence: Evidence) -> LineFeatures:
    transcript, lengths = evidence.reading.transcript, evidence.reading.talk.lengths
    pauses, repeats = _pauses(transcript, lengths), _repeats(evidence)
    own = np.column_stack(
        [
            evidence.wording,
            np.log1p(lengths),
            np.log1p(np.minimum(pauses, 600)),
            *_speakers(transcript),
            evidence.named[:, :, :2].reshape(len(lengths), -1).max(axis=1),
            evidence.named[:, :, 2].max(axis=1),
            np.log1p(evidence.quoted.max(axis=1)),
            np.log1p(_novelty(*repeats, len(lengths))),
        ]
    ).astype("f4")
    total, counts = running_total(own), running_total(np.ones((len(own), 1)))
    padded = np.pad(own, ((2, 2), (0, 0)), mode="edge")
    place = _place(evidence, pauses)
    in_context = np.column_stack(
        [
            *(padded[offset : offset + len(own)] for offset in range(5)),
            *(window(total, *around) / np.maximum(window(counts, *around), 1) for around in _SURROUNDINGS),
            *_item_changes(evidence),
            *_topic_changes(evidence),
            *_cohesion(*repeats, len(lengths)),
            place,
        ]
    )
    return LineFeatures(total, place, in_context.astype("f4"))


def _place(evidence: Evidence, pauses: Floats) -> Floats:
    """Where each line lies in the lesson and against its long silences, and what the source tells at all."""
    transcript, count = evidence.reading.transcript, evidence.line_count
    lines = np.arange(count)
    silent = pauses > _LONG_SILENCE
    since = lines - np.maximum.accumulate(np.where(silent, lines, -1000))
    until = np.minimum.accumulate(np.where(silent, lines, count + 1000)[::-1])[::-1] - lines
    distances = np.minimum([lines, lines[::-1], since, until], 200)
    return np.column_stack(
        [
            lines / count,
            *np.exp(-distances / 4),
            *np.exp(-distances / 25),
            np.cumsum(silent) > 0,
            np.cumsum(silent) < silent.sum(),
            np.full(count, any(line.start is not None for line in transcript.lines)),
            np.full(count, any(line.speaker or line.role for line in transcript.lines)),
            np.full(count, np.log1p(len(evidence.reading.talk.keys) / count)),
        ]
    ).astype("f4")


def _pauses(transcript: Transcript, lengths: Ints) -> Floats:
    """Seconds of silence before each line, or 0 where that is not known."""
    starts = np.array([line.start for line in transcript.lines], float)
    ends = np.array([line.end for line in transcript.lines], float)
    ends = np.where(np.isnan(ends), starts + lengths / _TOKENS_A_SECOND, ends)
    return np.fmax(np.append(0, starts[1:] - ends[:-1]), 0)


def _speakers(transcript: Transcript) -> list[Floats]:
    """Whether a student speaks, and how long it is since this speaker last did."""
    last_heard: dict[str | None, int] = {}
    away = []
    for row, line in enumerate(transcript.lines):
        speaker = line.speaker or line.role
        away.append(row - last_heard.get(speaker, -1))
        last_heard[speaker] = row
    return [np.array([line.role == "student" for line in transcript.lines], "f4"), np.log(away)]


def _repeats(evidence: Evidence) -> tuple[Ints, Ints, Floats]:
    """For each word and number: its line, the line of its last use or -1, and its weight."""
    words, numbers = evidence.reading.talk_terms[:2]
    keys, rows = np.append(words.keys, numbers.keys), np.append(words.rows, numbers.rows)
    order = np.argsort(keys, kind="stable")
    keys, rows = keys[order], rows[order]
    earlier = np.where(keys == np.roll(keys, 1), np.roll(rows, 1), -1)
    earlier[:1] = -1
    return rows, earlier, evidence.rarity.weights(keys)


def _novelty(rows: Ints, earlier: Ints, weights: Floats, line_count: int) -> Floats:
    return np.bincount(rows, weights * ((earlier < 0) | (rows - earlier > 40)), line_count)


def _cohesion(rows: Ints, earlier: Ints, weights: Floats, line_count: int) -> list[Floats]:
    """How much repeated vocabulary ties the lines before each line to those from it on."""
    size = line_count + 1
    features = []
    for reach in (5, 20, 80):
        tied = weights * ((earlier >= 0) & (rows - earlier <= reach))
        crossing = np.cumsum(np.bincount(earlier + 1, tied, size) - np.bincount(rows + 1, tied, size))[:-1]
        ties = np.log1p(np.maximum(crossing, 0))
        total = running_total(ties)
        features += [ties, ties - window(total, -reach, -1) / reach, ties - window(total, 1, reach) / reach]
    return features


def _item_changes(evidence: Evidence) -> list[Floats]:
    """Whether some item is heard of just after each line and not before it, or the other way round."""
    named_total = evidence.named_total
    named = window(named_total, 0, 0)
    features = []
    for total in (evidence.quoted_total, evidence.echoed_total):
        before, after = np.sqrt(window(total, -15, -1)), np.sqrt(window(total, 0, 14))
        soon, lately = np.sqrt(window(total, 0, 3)), np.sqrt(window(total, -4, -1))
        coming = after / (after.max(axis=1, keepdims=True) + 1)
        going = before / (before.max(axis=1, keepdims=True) + 1)
        contrasts = [
            np.sqrt(window(total, 0, 0)) - before,
            np.sqrt(window(total, 0, 1)) - before,
            soon - before,
            after - before,
            before - after,
            lately - after,
            np.minimum(lately, soon),
            np.minimum(before, after),
            np.sqrt(window(total, 0, 49)) - np.sqrt(window(total, -50, -1)),
            named * coming,
            named * going,
            window(named_total, -1, -1) * coming,
            window(named_total, 1, 2) * coming,
            window(named_total, -6, -2) * coming,
        ]
        features += [contrast.max(axis=1) for contrast in contrasts]
    features.append((named * (1 - np.minimum(window(named_total, -8, -1), 1))).max(axis=1))
    return features


def _topic_changes(evidence: Evidence) -> list[Floats]:
    """The same for talk that is about an item without quoting it."""
    features = []
    for reach in (1, 4, 16):
        before, after = (
            window(evidence.likeness_total, -2 * reach, -1),
            window(evidence.likeness_total, 0, 2 * reach - 1),
        )
        features.append(
            np.log1p(np.maximum(before.max(axis=1) + after.max(axis=1) - (before + after).max(axis=1), 0))
        )
        moved = window(evidence.aligned_total, 0, reach - 1) - window(evidence.aligned_total, -reach, -1)
        features.append(np.sqrt(np.abs(moved).sum(axis=1) / reach))
    return features
