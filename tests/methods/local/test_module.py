import base64
import json
import random

import dspy
import numpy as np
import pytest

import posr_dspy as posr
from posr_dspy import Item, Line, Link, Reference, Segmentation, Transcript
from posr_dspy.core.errors import InputError, ProgramError
from posr_dspy.core.segmentation import INFORMAL
from posr_dspy.methods.local.module import Local
from posr_dspy.methods.local.tokens import key
from tests.synthetic import OTHER_PROBLEMS, PROBLEMS, WORKING, WORKSHEET, make_lesson

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


@pytest.fixture(scope="module")
def builtin():
    return posr.load_program()


def said(*texts):
    return Transcript(lines=[Line(text=text) for text in texts])


def answer(method, lesson):
    return method(lesson.transcript, lesson.reference).segmentation


def srs(method, lesson):
    return posr.score(lesson.gold, answer(method, lesson), lesson.transcript)["line_srs"]


def test_it_learns_from_a_few_lessons(fitted):
    assert np.mean([srs(fitted, make_lesson(seed)) for seed in range(20, 26)]) > 0.95


def test_the_builtin_program_follows_lessons_unlike_its_own(builtin):
    assert np.mean([srs(builtin, make_lesson(seed)) for seed in range(10)]) > 0.85


def test_one_seed_gives_one_model():
    lessons = [make_lesson(problems=2)]
    first, again, other = (Local().fit(lessons, seed).dump_state() for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize("domain", ["lesson", "lecture"])
@pytest.mark.parametrize("texts", [["Hello."], ["", ""]])
def test_lessons_with_nothing_to_learn_still_give_a_model(texts, domain):
    labels = Segmentation.from_starts([0], [INFORMAL], len(texts))
    lesson = posr.Lesson(name="bare", transcript=said(*texts), reference=WORKSHEET, labels=labels)
    assert answer(Local(domain).fit([lesson]), make_lesson()).line_count == len(make_lesson().transcript)


@pytest.mark.parametrize(
    "ids", ["1a 1b 2a 2b 3a 3b", "A B C D E F", "1.1 1.2 1.3 2.1 2.2 2.3", "71 72 73 74 75 76"]
)
def test_an_item_is_found_by_its_spoken_name_whatever_its_id(builtin, ids):
    ids = ids.split()
    pictures = Reference(items=[Item(id=item_id, text="See the figure.") for item_id in ids])
    texts = ["Hi everyone, welcome.", "Can you hear me?"]
    for item_id in (ids[4], ids[1]):
        texts += [f"Okay, let's move on to question {item_id}.", *WORKING * 2, "Any questions about that?"]
    links = builtin(said(*texts), pictures).segmentation.line_links
    assert (links[8], links[22]) == (Link.to(ids[4]), Link.to(ids[1]))


def test_spoken_mathematics_meets_printed(builtin):
    printed = ["3x² + 21y = 1,400", "3x - 21 = y/4", "f(x) = 1400 - 3y"]
    sheet = Reference(items=[Item(id=name, text=text) for name, text in zip("pqr", printed, strict=True)])
    reading = "So we have three X squared plus twenty-one Y is equal t0 1400."
    prediction = builtin(said("Let's look at the next problem.", reading, *WORKING * 2), sheet)
    assert prediction.segmentation.line_links[1] == Link.to("p")
    assert prediction.overlap.argmax() == 1


def test_a_worksheet_that_was_not_used_gets_no_links(builtin):
    unused = Reference(items=[Item(id=str(n), text=text) for n, text in enumerate(OTHER_PROBLEMS, 31)])
    lesson = next(each for each in map(make_lesson, range(9)) if len(each.gold.segments) == 6)
    assert not any(link.item_id for link in builtin(lesson.transcript, unused).segmentation.line_links)


def test_a_long_turn_goes_to_what_most_of_it_is_about(builtin):
    def turn(number, repeats):
        return " ".join([f"Now number {number}.", PROBLEMS[number - 1], *WORKING * repeats])

    transcript = said("Hi everyone, welcome.", turn(1, 4), f"{turn(2, 1)} {turn(3, 6)}", turn(5, 4))
    assert [link.cell for link in builtin(transcript, WORKSHEET).segmentation.line_links[1:]] == [
        "1",
        "3",
        "5",
    ]


@pytest.mark.parametrize("domain", ["lesson", "meeting", "lecture"])
def test_any_lesson_gets_a_whole_answer(domain):
    program, rng = posr.load_program(domain=domain), random.Random(0)
    scraps = [
        "",
        " " * 900,
        "5",
        "?",
        "²",
        "١٢",
        "數學",
        "\ud800",
        "x" * 2000,
        "number 2 a " * 300,
        *PROBLEMS,
    ]
    names = ["1", "2a", "2", "B", "i", "?", "the", "10.1", "7 (b)", "..."]
    for _ in range(60):
        lines = []
        for _ in range(rng.choice([1, 2, 3, 40])):
            start = rng.choice([None, rng.uniform(-1e3, 1e9)])
            end = rng.choice([None, (start or 0) + rng.choice([0, 4])])
            lines.append(Line.model_construct(text=rng.choice(scraps), start=start, end=end))
        items = [
            Item.model_construct(id=name, text=rng.choice(scraps))
            for name in rng.sample(names, rng.choice([1, 2, 9]))
        ]
        prediction = program(Transcript(lines=lines), Reference(items=items))
        assert prediction.segmentation.line_count == len(lines)
        assert all(segment.confidence is not None for segment in prediction.segmentation.segments)
        for chances in (prediction.boundary_chance, prediction.overlap):
            assert len(chances) == len(lines) and ((chances >= 0) & (chances <= 1)).all()


def test_too_many_lines_for_the_list_are_refused(builtin):
    long_list = Reference(items=[Item(id=str(n), text="x") for n in range(2000)])
    with pytest.raises(InputError, match="over the limit"):
        builtin(said(*["x"] * 5001), long_list)


def test_the_state_survives_being_nested_in_another_module(fitted, tmp_path):
    class Outer(dspy.Module):
        def __init__(self, inner):
            self.inner = inner

    Outer(fitted).save(tmp_path / "outer.json")
    loaded = Outer(Local())
    loaded.load(tmp_path / "outer.json")
    assert answer(loaded.inner, make_lesson(9)) == answer(fitted, make_lesson(9))


@pytest.mark.parametrize(
    "damage",
    [
        lambda state: state.pop("language"),
        lambda state: state["scorers"][0].update(spans=state["scorers"][0]["pairs"]),
        lambda state: state["scorers"][0].update(moves=state["scorers"][0]["trust"]),
        lambda state: state["boundaries"][0]["layers"].pop(),
        lambda state: state["language"].update(wording=state["language"]["naming"]),
        lambda state: state["language"]["rarity"]["keys"].update(data="AAAA"),
        lambda state: state["scorers"][0]["trust"].update(data=base64.b64encode(np.float32("nan")).decode()),
    ],
)
def test_a_damaged_state_changes_nothing(fitted, damage):
    saved, target = json.loads(json.dumps(fitted.dump_state())), fitted.deepcopy()
    damage(saved["state"])
    with pytest.raises(ProgramError, match="damaged"):
        target.load_state(saved)
    assert target.dump_state() == fitted.dump_state()


def test_a_word_of_one_lesson_alone_is_not_kept_even_as_a_hash():
    def with_word(lesson, word):
        lines = [line.model_copy(update={"text": f"{word} {line.text}"}) for line in lesson.transcript.lines]
        return lesson.model_copy(update={"transcript": Transcript(lines=lines)})

    lessons = [with_word(make_lesson(seed), word) for seed, word in enumerate(["Zenobia", "Well", "Well"])]
    model = Local().fit(lessons).state
    language, remembered = model.language, [item.terms for item in model.learned.items]
    kept = np.concatenate(
        [language.rarity.keys, language.wording.keys, *language.associations.spoken, *remembered]
    )
    assert key("well") in kept and key("zenobia") not in kept
