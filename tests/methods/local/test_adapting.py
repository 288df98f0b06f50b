import pytest

import posr_dspy as posr
from posr_dspy import Line, Link, Transcript
from tests.synthetic import FAREWELL, GREETING, PROBLEMS, WORKING, WORKSHEET

# The working of two problems, in words that their text does not hold.
TALK = {
    "2": ["The lighthouse casts a shadow of 37 fathoms.", "So the tangent of the beam is 37 over 91."],
    "4": ["The beekeeper has 614 hives in the orchard.", "Each hive yields 23 jars of clover honey."],
}


def lesson(variant, announced=True, order="24"):
    texts = [*GREETING, f"This is week {variant}."]
    for item_id in order:
        opening = "Let's move on to the next problem."
        opening += f" Number {item_id}. {PROBLEMS[int(item_id) - 1]}" if announced else ""
        texts += [opening, *TALK[item_id], *WORKING, *TALK[item_id], "Any questions about that one?"]
    return Transcript(lines=[Line(text=text) for text in [*texts, *FAREWELL]])


def adapted_to(transcripts, program=None):
    program = program or posr.load_program()
    program.module.adapt(program.module.listen(transcript, WORKSHEET) for transcript in transcripts)
    return program


@pytest.fixture(scope="module")
def adapted():
    return adapted_to(map(lesson, range(6)))


def test_other_lessons_teach_how_an_item_is_spoken_of(adapted):
    unannounced = lesson(50, announced=False, order="42")
    wanted = [Link.to("4"), Link.to("2")]
    assert posr.load_program()(unannounced, WORKSHEET).segmentation.line_links[8:21:12] != wanted
    assert adapted(unannounced, WORKSHEET).segmentation.line_links[8:21:12] == wanted


def test_what_was_learned_is_saved_without_a_word_of_it(adapted, tmp_path):
    adapted.save(tmp_path / "adapted.json")
    later = lesson(50, announced=False)
    reopened = posr.open_program(tmp_path / "adapted.json")
    assert reopened(later, WORKSHEET).segmentation == adapted(later, WORKSHEET).segmentation
    assert "lighth" not in (tmp_path / "adapted.json").read_text()


@pytest.mark.parametrize("count", [1, 2])
def test_one_or_two_lessons_get_the_answer_that_they_would_alone(count):
    program = adapted_to(map(lesson, range(count)))
    assert (
        program(lesson(0), WORKSHEET).segmentation == posr.load_program()(lesson(0), WORKSHEET).segmentation
    )


def test_hearing_the_same_lessons_again_changes_nothing(adapted):
    assert adapted_to(map(lesson, range(6)), adapted.deepcopy()).fingerprint == adapted.fingerprint
