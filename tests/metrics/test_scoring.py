import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nltk.metrics.segmentation import pk, windowdiff

from posr_dspy.core.errors import InputError, UsageError
from posr_dspy.core.segmentation import Link, Segmentation
from posr_dspy.core.transcript import Line, Transcript
from posr_dspy.metrics import METRICS, score, worst_score

quick = settings(max_examples=60, derandomize=True, deadline=None, database=None)
FORMULAS = ["published", "text"]


def labelled(text):
    """A character for each line: an item's id, `.` for informal or `x` for off-list. `|` forces a cut."""
    lines = [(char, number) for number, part in enumerate(text.split("|")) for char in part]
    links = [Link.from_cell({".": "", "x": "-1"}.get(char, char)) for char, _ in lines]
    return Segmentation.from_lines(links, [number for _, number in lines])


def timed(lengths, gaps=None):
    lines, clock = [], 0.0
    for length, gap in zip(lengths, gaps or [0] * len(lengths), strict=True):
        clock += gap
        lines.append(Line(text="", start=clock, end=clock + length))
        clock += length
    return Transcript(lines=lines)


def scored(gold, predicted, lengths=None, formulas="published"):
    gold = labelled(gold)
    return score(gold, labelled(predicted), timed(lengths or [1] * gold.line_count), formulas)


@st.composite
def cases(draw):
    """Labels, a prediction and a transcript whose lines may overlap in time."""
    count = draw(st.integers(1, 40))

    def segmentation():
        starts = sorted(draw(st.sets(st.integers(0, count - 1), max_size=12)) | {0})
        links = [Link.from_cell(draw(st.sampled_from(["", "-1", "1", "2", "3"]))) for _ in starts]
        return Segmentation.from_starts(starts, links, count)

    def seconds(least):
        return draw(st.lists(st.integers(least, 9), min_size=count, max_size=count))

    return segmentation(), segmentation(), timed(seconds(0), seconds(-4))


def marks(segmentation):
    return "".join("01"[line in segmentation.starts] for line in range(segmentation.line_count))


@quick
@given(cases())
def test_published_windows_are_nltks_with_the_first_line_as_a_boundary(case):
    gold, predicted, transcript = case
    lines, segments = len(transcript), len(gold.segments)
    found = score(gold, predicted, transcript)
    pk_k, windowdiff_k = (max(round(lines / (2 * max(n, 1))), 1) for n in (segments, segments - 1))
    assert found["line_pk"] == pytest.approx(pk(marks(gold), marks(predicted), pk_k))
    assert found["line_windowdiff"] == pytest.approx(windowdiff(marks(gold), marks(predicted), windowdiff_k))


@quick
@given(cases().filter(lambda case: len(case[2]) > 1))
def test_the_texts_windows_are_nltks_over_the_gaps_between_lines(case):
    gold, predicted, transcript = case
    k = max(round(len(transcript) / (2 * len(gold.segments))), 1)
    found = score(gold, predicted, transcript, "text")
    gaps = marks(gold)[1:], marks(predicted)[1:]
    assert found["line_pk"] == pytest.approx(pk(*gaps, k))
    assert found["line_windowdiff"] == pytest.approx(windowdiff(*gaps, k))


@quick
@given(cases(), st.sampled_from(FORMULAS))
def test_the_labels_score_best_and_nothing_scores_below_a_failure(case, formulas):
    gold, predicted, transcript = case
    best, found = score(gold, gold, transcript, formulas), score(gold, predicted, transcript, formulas)
    worst = worst_score(gold, transcript)
    assert best.keys() == found.keys() == worst.keys()
    for name in found:
        merit = METRICS[name].merit
        assert 0 <= merit(worst[name]) <= merit(found[name]) <= merit(best[name]) == 1
    assert found["strict_line_srs"] <= found["line_srs"]
    assert found["time_pk"] <= found["time_windowdiff"]


@quick
@given(cases(), st.sampled_from(FORMULAS))
def test_the_clocks_origin_does_not_matter(case, formulas):
    gold, predicted, transcript = case
    later = [Line(text="", start=a.start + 1.7e9 + 0.1, end=a.end + 1.7e9 + 0.1) for a in transcript.lines]
    shifted = Transcript(lines=later)
    assert score(gold, predicted, shifted, formulas) == score(gold, predicted, transcript, formulas)


def test_srs_merges_informal_and_off_list_unless_strict():
    found = scored(".x12", "xx11", lengths=[4, 3, 2, 1])
    assert (found["line_srs"], found["strict_line_srs"]) == (0.75, 0.5)
    assert (found["time_srs"], found["strict_time_srs"]) == (0.9, 0.5)
    assert found["labelled_accuracy"] == 0.5


def test_retrieval_accuracy_takes_each_gold_segments_commonest_link_and_a_tie_is_wrong():
    assert scored("111" + "22" + "x|x", "112" + "21" + ".3")["retrieval_accuracy"] == 2 / 4


def test_neighbours_with_one_link_are_still_two_segments():
    assert scored("xx|xx", "xxxx")["segment_diff"] == -1


def test_the_published_time_window_is_a_whole_inner_segment():
    # The inner segment, to the end of the next line, lasts 4 s. Of the 8 windows, those from 2 s and 7 s
    # hold the cut at 6 s or the one at 7 s but not both, and only the last has no other cut.
    found = scored("...111...", "...1111..")
    assert (found["time_windowdiff"], found["time_pk"]) == (2 / 8, 1 / 8)


def test_the_texts_time_window_runs_half_a_segment_past_the_lines_end():
    # Windows are (t, t + 2.5 s] for t from 0 to 6. Those from 4 s and 6 s hold one of the two cuts.
    found = scored("...111...", "...1111..", formulas="text")
    assert found["time_windowdiff"] == found["time_pk"] == 2 / 7


@pytest.mark.parametrize("formulas", FORMULAS)
@pytest.mark.parametrize(("gold", "predicted"), [("111111", "11.111"), ("111...", "111111"), ("12", "11")])
def test_a_lesson_of_under_three_segments_has_every_metric(gold, predicted, formulas):
    found = scored(gold, predicted, formulas=formulas)
    assert found.keys() == METRICS.keys()
    assert found["line_windowdiff"] > 0
    assert found["time_windowdiff"] > 0


@pytest.mark.parametrize("times", [{}, {"start": 1.0}])
def test_without_times_the_time_metrics_are_absent(times):
    transcript = Transcript(lines=[Line(text="", start=0, end=1), Line(text="", **times)])
    found = score(labelled("12"), labelled("11"), transcript)
    assert list(found) == [name for name in METRICS if "time" not in name]


def test_a_share_of_nothing_is_absent():
    assert METRICS.keys() - scored(".x", "..", lengths=[0, 0]).keys() == {
        "time_srs",
        "strict_time_srs",
        "labelled_accuracy",
    }


def test_misuse_is_refused():
    with pytest.raises(InputError, match="the prediction 3"):
        scored("11", "111")
    with pytest.raises(UsageError, match="published or text"):
        scored("11", "11", formulas="paper")
