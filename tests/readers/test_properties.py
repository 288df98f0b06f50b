"""Whatever the input, a reader gives a valid value or the project's error, at a cost linear in its size."""

import csv
import io
import json
import time
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from posr_dspy.core.errors import InputError
from posr_dspy.readers import ReadOptions, read_reference, read_transcript
from tests.readers import test_text_transcripts, test_worksheets

seeded = settings(
    max_examples=150, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
SAMPLES = [
    (name, text) for name, (text, _) in {**test_text_transcripts.CASES, **test_worksheets.CASES}.items()
]
PIECES = [
    "\n",
    "\n\n",
    " ",
    "\t",
    ",",
    '"',
    ":",
    "1",
    "1. ",
    "(a) ",
    "Q2",
    "- ",
    "# ",
    "**",
    "<v ",
    "<",
    "[",
    "(",
    "²",
    "Al: ",
    "0:01",
    "00:01.000 --> 00:02.000\n",
]


def read_both_ways(path):
    """Any other exception fails the test, and the core types check their own validity."""
    with suppress(InputError):
        assert any(line.text for line in read_transcript(path, ReadOptions(anonymize=True)).lines)
    with suppress(InputError):
        assert any(item.text for item in read_reference(path).items)


@settings(seeded, max_examples=500)
@given(
    st.sampled_from(SAMPLES),
    st.lists(
        st.tuples(st.integers(0, 400), st.integers(0, 12), st.sampled_from(PIECES) | st.text(max_size=3)),
        max_size=6,
    ),
)
def test_damaged_samples(save, sample, edits):
    name, text = sample
    for at, length, piece in edits:
        at %= len(text) + 1
        text = text[:at] + piece + text[at + length :]
    read_both_ways(save(name, text))


@seeded
@given(
    st.sampled_from(["txt", "md", "vtt", "csv", "tsv", "json", "docx", "xlsx", "pdf"]),
    st.binary(max_size=60) | st.lists(st.sampled_from(PIECES)).map("".join),
)
def test_arbitrary_files(save, suffix, content):
    read_both_ways(save(f"any.{suffix}", content))


KEYS = st.sampled_from(
    ["text", "start", "end", "duration", "speaker", "id", "segments", "timestamp", "columns", "data", "1"]
)
TIMES = st.text("0123456789:.,-/TZ+ pms", max_size=22)
VALUES = st.none() | st.integers() | st.floats() | st.text(max_size=5) | TIMES


@seeded
@given(
    st.recursive(
        VALUES,
        lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
        max_leaves=12,
    )
)
def test_arbitrary_json(save, value):
    read_both_ways(save("any.json", json.dumps(value)))


@seeded
@given(st.lists(st.tuples(VALUES, VALUES), min_size=1, max_size=3))
def test_arbitrary_times(times):
    with suppress(InputError):
        assert len(read_transcript([{"text": "a", "start": a, "end": b} for a, b in times])) == len(times)


@seeded
@given(
    st.lists(st.text('ab 5<{:,;"\t\né€', min_size=1).filter(str.strip), min_size=1, max_size=5),
    st.sampled_from(",;\t"),
)
def test_any_talk_survives_a_table(save, texts, separator):
    table = io.StringIO()
    csv.writer(table, delimiter=separator).writerows([("speaker", "text"), *(("Al", text) for text in texts)])
    lines = read_transcript(save("talk.csv", table.getvalue().encode("utf-8-sig"))).lines
    assert [line.text for line in lines] == [" ".join(text.split()) for text in texts]


@pytest.mark.parametrize("opening", ["", "00:01.000 --> 00:02.000\n", "1. a\n"], ids=["bare", "cue", "item"])
def test_cost_grows_linearly(save, opening):
    def cpu_seconds(piece, size, attempt):
        path = save(f"{attempt}.md", opening + "a " + piece * (size // len(piece)) + "b")
        started = time.process_time()
        read_both_ways(path)
        return time.process_time() - started

    for piece in [
        *PIECES,
        "a",
        "_",
        "1. a\n",
        "1\n",
        "- a\n",
        "Al: a\n",
        "a) a\n",
        "Q1 a\n1. a\n",
        "Al  0:01\na\n",
        "Part A\n",
    ]:
        # Sixteen times the input would cost 256 times as much if the work were quadratic.
        assert any(
            cpu_seconds(piece, 16_000, attempt) < 64 * cpu_seconds(piece, 1_000, attempt) + 0.02
            for attempt in range(3)
        ), repr(piece)
