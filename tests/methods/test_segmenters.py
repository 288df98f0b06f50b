import itertools
import random

import numpy as np
import pytest
from nltk.tokenize import TextTilingTokenizer

from posr_dspy.core.errors import InputError, ProgramError
from posr_dspy.core.lesson import Lesson
from posr_dspy.core.segmentation import INFORMAL, Segmentation
from posr_dspy.core.transcript import Line, Transcript
from posr_dspy.methods import encoders
from posr_dspy.methods.segmenters import texttiling, topic
from posr_dspy.methods.segmenters.boundary_words import Top10, Top20
from posr_dspy.methods.segmenters.hmm import Chain
from posr_dspy.methods.segmenters.stage import StageAverage, StageMaximum
from posr_dspy.programs.program import load_program
from tests.methods.models import bag_of_words, real_models  # noqa: F401
from tests.synthetic import WORKSHEET, make_lesson


def transcript_of(texts, speaker=None):
    return Transcript(lines=[Line(text=text, speaker=speaker) for text in texts])


def lesson_of(texts, starts, speaker=None):
    labels = Segmentation.from_starts(starts, [INFORMAL] * len(starts), len(texts))
    return Lesson(name="a", transcript=transcript_of(texts, speaker), reference=WORKSHEET, labels=labels)


def topics(lengths, seed=0, word="w{}x{}"):
    """Runs of ten-word lines, each run with its own vocabulary."""
    rng = random.Random(seed)
    texts = [
        " ".join(word.format(number, rng.randrange(6)) for _ in range(10))
        for number, length in enumerate(lengths)
        for _ in range(length)
    ]
    return lesson_of(texts, [0, *itertools.accumulate(lengths[:-1])])


def starts(segmenter, transcript):
    return segmenter(transcript=transcript, reference=WORKSHEET).starts


def test_boundary_words_match_whole_words_only():
    fitted = Top10().fit([lesson_of(["hello", "now the next one", "fine"], [0, 1])])
    assert set(fitted.state.words) == {"next", "one"}
    assert starts(fitted, transcript_of(["hi", "someone is done", "NEXT!", "money"])) == [0, 2]


def test_boundary_words_keep_the_commonest_and_no_names():
    texts = [
        "hello",
        "ask Rowan next",
        "birch next [STUDENT]",
        "next " + " ".join(f"z{n}" for n in range(30)),
    ]
    lesson = lesson_of(texts, [0, 1, 2, 3], speaker="Birch")
    cues = Top20().fit([lesson]).state.words
    assert (cues[:2], len(cues)) == (("next", "ask"), 20)
    assert not {"rowan", "birch", "student"} & set(cues)


@pytest.mark.parametrize("word", ["w{}x{}", "{}{}", "é{}ж{}"])
def test_texttiling_cuts_exactly_where_the_vocabulary_changes_in_any_script(word):
    lesson = topics([30, 40, 30], word=word)
    assert set(lesson.gold.starts) <= set(starts(texttiling.TextTiling(), lesson.transcript))


@pytest.mark.parametrize("count", [61, 150, 330, 900])
def test_the_fast_block_comparison_equals_nltks(count):
    rng = random.Random(count)
    text = " ".join(rng.choices(["ab", "cd", "ef", "gh", "ij", "x"], k=count)) + "\n\n"
    ours, theirs = (
        tiler(stopwords={"x"}, demo_mode=True).tokenize(text)
        for tiler in (texttiling._Tiler, TextTilingTokenizer)
    )
    assert ours == theirs


@pytest.mark.parametrize("count", range(58, 84, 3))
def test_texttiling_takes_texts_too_short_for_nltk(count):
    assert starts(texttiling.TextTiling(), transcript_of(["the"] * count)) == [0]


def test_transcripts_past_the_limits_are_refused_before_any_work():
    with pytest.raises(InputError, match="150,000 words"):
        starts(texttiling.TextTiling(), transcript_of(["a " * 150_001]))
    with pytest.raises(InputError, match="6,000 lines"):
        starts(topic.Topic("no such model"), transcript_of(["a"] * 6001))


@pytest.mark.usefixtures("bag_of_words")
def test_topic_finds_the_changes_of_topic():
    lesson = topics([8, 12, 7, 10, 9])
    found = starts(topic.Topic("bag"), lesson.transcript)
    assert set(lesson.gold.starts) <= set(found)
    assert len(found) < len(lesson.transcript) / 3


def test_c99s_division_is_the_greedy_one_by_inside_density():
    vectors = np.random.default_rng(0).normal(size=(14, 5))
    ranks = topic._ranks(vectors @ vectors.T)

    def density(cuts):
        spans = list(itertools.pairwise(sorted([0, 14, *cuts])))
        return sum(ranks[a:b, a:b].sum() for a, b in spans) / sum((b - a) ** 2 for a, b in spans)

    cuts, densities = topic._divide(ranks)
    for done in range(13):
        best = max(density([*cuts[:done], cut]) for cut in set(range(1, 14)) - set(cuts[:done]))
        assert densities[done + 1] == pytest.approx(best) == density(cuts[: done + 1])


@pytest.mark.parametrize("seed", range(8))
def test_the_hmm_agrees_with_trying_every_path(seed):
    rng = np.random.default_rng(seed)
    chain = Chain(rng.normal(size=(3, 2)), rng.uniform(0.5, 2, 2), np.array([0.6, 0.3, 1]))
    sequence = rng.normal(size=(seed + 1, 2))
    paths = [np.cumsum([0, *moves]) for moves in itertools.product([0, 1], repeat=seed) if sum(moves) < 3]

    def chance(path):
        stay = chain.stay[path[:-1]]
        distance = ((sequence - chain.means[path]) ** 2 / chain.variance).sum()
        return np.where(np.diff(path), 1 - stay, stay).prod() * np.exp(-distance / 2)

    assert chain.decode(sequence) == [0, *(np.flatnonzero(np.diff(max(paths, key=chance))) + 1)]
    expected = sum(chance(path) * np.eye(3)[path] for path in paths) / sum(map(chance, paths))
    assert chain.posterior(sequence) == pytest.approx(expected)


@pytest.mark.usefixtures("bag_of_words")
def test_stages_are_learned_without_the_boundaries_and_counted_from_the_labels():
    train = [topics(lengths, seed) for seed, lengths in enumerate([[5, 9, 7], [9, 4, 8], [6, 6, 3]])]
    lesson = topics([3, 12, 5], seed=9)
    assert starts(StageAverage("bag").fit(train), lesson.transcript) == lesson.gold.starts
    train.append(topics([2, 2, 2, 2]))
    assert [len(stage("bag").fit(train).state.means) for stage in (StageAverage, StageMaximum)] == [3, 4]


@pytest.mark.usefixtures("bag_of_words")
def test_stages_are_never_used_with_another_encoder():
    lesson = make_lesson()
    with pytest.raises(ProgramError, match="posr compile"):
        load_program("stage-avg+bm25", encoder="bag")(lesson.transcript, lesson.reference)
    other = StageAverage()
    other.load_state(StageAverage("bag").fit([lesson]).dump_state())
    with pytest.raises(ProgramError, match="fitted with bag"):
        starts(other, lesson.transcript)


def test_a_lesson_is_embedded_once_in_one_call_for_all_methods(bag_of_words):  # noqa: F811
    lesson = make_lesson()
    starts(StageAverage("bag").fit([lesson]), lesson.transcript)
    starts(topic.Topic("bag"), lesson.transcript)
    assert bag_of_words.batches == [list(dict.fromkeys(line.text for line in lesson.transcript.lines))]


@real_models
def test_the_real_encoder_knows_meaning_and_loads_once():
    circle, pond, hello = encoders.embed(["the area of a circle", "how large is a round pond", "hello"])
    assert circle @ pond > circle @ hello + 0.1
    assert encoders._load(encoders.DEFAULT_ENCODER) is encoders._load(encoders.DEFAULT_ENCODER)


@real_models
def test_a_folder_that_holds_no_encoder_gets_a_clear_error(tmp_path):
    with pytest.raises(ProgramError, match="could not be loaded"):
        encoders.embed(["hello"], str(tmp_path))
