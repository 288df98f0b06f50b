import csv
import json
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

from posr_dspy.analysis.explanations import classifier
from posr_dspy.analysis.explanations.messages import tutor_messages
from posr_dspy.analysis.explanations.mining import mine_explanations
from posr_dspy.analysis.explanations.sheets import shortlist, write_sheets
from posr_dspy.analysis.explanations.signals import statement_share, uptake
from posr_dspy.cli.main import main
from posr_dspy.core.errors import InputError
from posr_dspy.core.reference import Item, Reference
from posr_dspy.readers.studies.bank import Explanation, read_bank
from tests.lm_server import lm_server, prompt_of  # noqa: F401
from tests.study_lessons import lesson_of, run_of

BANK = [f"Divide {6 * n} by {n}, so the total is {6 * n} / {n} = 6." for n in range(2, 40)]
MUFFINS = "Divide 54 dollars by 3, so the total is 54 / 3 = 18 muffins."
TRAIN = "Divide 240 kilometers by 4, so the total is 240 / 4 = 60."
PIZZA = "Divide 8 by 2, so the total is 8 / 2 = 4."
CHAT = ["What do you think we do first?", "Can you tell me why?", "Good job!", "Are you sure?", "Try again."]


def tutored(name="one"):
    rows = [("", "tutor", PIZZA), ("", "student", "Hello")]
    for item, explanation in [("1", MUFFINS), ("2", TRAIN)]:
        for text in CHAT:
            rows += [(item, "tutor", text), (item, "student", "Maybe")]
        rows += [(item, "tutor", explanation), (item, "student", "Oh, I see. Thanks!")]
    return lesson_of(name, rows)


def texts(candidates):
    return [candidate.message.text for candidate in candidates]


def test_only_the_published_method_takes_talk_outside_the_problems():
    published = mine_explanations([tutored()], BANK, published=True)
    assert PIZZA in texts(published.candidates) and set(texts(published.ranked[:3])) == {
        PIZZA,
        MUFFINS,
        TRAIN,
    }
    assert len(published.candidates) == published.elbow.mistaken[published.elbow.components - 1]
    mined = mine_explanations([tutored(), tutored("pasted again")], BANK)
    assert set(texts(mined.candidates[:2])) == {MUFFINS, TRAIN}
    assert PIZZA not in texts(mined.ranked) and texts(mined.ranked).count(MUFFINS) == 1


def test_relevance_and_the_students_reply_break_a_tie_in_style():
    def best(*pairs):
        rows = [row for said, reply in pairs for row in [("1", "tutor", said), ("1", "student", reply)]]
        return texts(mine_explanations([lesson_of("a", rows), tutored()], BANK).ranked)

    on_topic, off_topic = (
        f"Divide {a} by {b}, so the total is {a} / {b} = 18." for a, b in [(54, 3), (36, 2)]
    )
    ranked = best((off_topic, "Maybe"), (on_topic, "Maybe"))
    assert ranked.index(on_topic) < ranked.index(off_topic)
    ranked = best((PIZZA, "I don't get it"), (off_topic, "That makes sense"))
    assert ranked.index(off_topic) < ranked.index(PIZZA)


@pytest.mark.parametrize(
    "said", ["Number 1.", "Okay, a baker sells muffins for $3 each. How many must she sell?"]
)
def test_a_scrap_or_the_problem_read_aloud_is_no_explanation(said):
    lessons = [tutored(), lesson_of("b", [("1", "tutor", said), ("1", "student", "Oh")])]
    assert said not in texts(mine_explanations(lessons, BANK).ranked)


def test_signals_read_questions_and_replies():
    assert statement_share("It is 4. What is next then, Sam?") == 3 / 8
    assert statement_share("so how many are left") == statement_share("The total is...") == 0
    replies = [
        "Ohh got it",
        "Oh, I don’t understand",
        "thanks but I'm still confused",
        "12",
        "so " * 20 + "oh",
    ]
    assert [uptake(reply) for reply in replies] == [1, -1, -1, 0, 0]


def test_captions_join_into_messages_within_a_segment():
    rows = [
        ("1", "tutor", "First we"),
        ("1", "tutor", "divide."),
        ("1", "student", "Oh"),
        ("1", "student", "yes"),
    ]
    rows += [
        ("1", "tutor", "word " * 50),
        ("1", "tutor", "more " * 20),
        ("2", "tutor", "Next."),
        ("2", "tutor", ""),
    ]
    found = [
        (m.line, m.problem.id, len(m.text.split()), m.reply) for m in tutor_messages(*lesson_of("a", rows))
    ]
    assert found == [(0, "1", 3, "Oh yes"), (4, "1", 50, ""), (5, "1", 20, ""), (6, "2", 1, "")]


def test_a_problems_own_explanations_are_held_out_with_its_messages():
    odd = "zebra stripes ; " * 2 + "zebra stripes"
    lessons = [tutored(), lesson_of("b", [("3", "tutor", odd)])]

    def likeness(problem):
        ranked = mine_explanations(lessons, [*BANK, *[Explanation(odd, problem)] * 20], components=5).ranked
        return next(one.likeness for one in ranked if one.message.text == odd)

    assert likeness("3") < likeness(None) - 2


@pytest.mark.parametrize(
    ("counts", "elbow"), [([90, 50, 12, 10, 9, 8], 3), ([0, 80, 20, 19, 18], 3), ([5], 1), ([0] * 4, 1)]
)
def test_the_elbow_is_where_the_fall_levels_off(counts, elbow):
    assert classifier.elbow_of(counts) == elbow


def test_the_smallest_inputs_get_a_result_or_a_message():
    alone = [lesson_of("a", [("1", "tutor", PIZZA)])]
    for bank in (["Divide."], [PIZZA]):
        mined = mine_explanations(alone, bank, components=500)
        assert texts(mined.ranked) == [PIZZA] and mined.elbow.components <= 2
    with pytest.raises(InputError, match="bank holds no"):
        mine_explanations(alone, [" "])
    with pytest.raises(InputError, match="tutor's"):
        mine_explanations([lesson_of("a", [("1", "student", "So")])], BANK)
    with pytest.raises(InputError, match="linked"):
        mine_explanations([lesson_of("a", [("", "tutor", "So")])], BANK)


def test_the_encoder_is_a_setting(monkeypatch):
    asked = []

    def embed(texts, encoder):
        asked.append(encoder)
        return np.array([["muffins" in text or text in BANK, 1] for text in texts])

    monkeypatch.setattr(classifier, "embed", embed)
    mined = mine_explanations([tutored()], BANK, encoder="MathBERT", published=True)
    assert asked == ["tbs17/MathBERT"] and texts(mined.candidates) == [MUFFINS]


def test_a_bank_is_a_table_a_text_file_or_a_folder(tmp_path):
    files = {
        "a.txt": "Add.\r\nDivide it.\r\n",
        "b.md": "Add.\n\nDivide\nit.",
        "c.csv": "Problem;Explanation\n1;Add.\n;Divide it.\n",
    }
    for name, text in {**files, "d/1.txt": "Add.", "d/2.txt": "Divide\n\nit.", "empty.txt": "\n"}.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    for name in [*files, "d"]:
        assert [entry.text for entry in read_bank(tmp_path / name)] == ["Add.", "Divide it."]
    assert [entry.problem for entry in read_bank(tmp_path / "c.csv")] == ["1", None]
    with pytest.raises(InputError, match=r"empty\.txt"):
        read_bank(tmp_path / "empty.txt")


def rows_of(path):
    with Path(path).open(newline="") as file:
        return list(csv.DictReader(file))


def test_sheets_stay_in_their_folder_keep_apart_and_run_no_formula(tmp_path):
    lessons = [
        lesson_of("a", [("../1", "tutor", f"={PIZZA}")], Reference(items=[Item(id="../1", text=text)]))
        for text in ("Add.", "Subtract.")
    ]
    write_sheets(tmp_path / "out", shortlist(mine_explanations(lessons, BANK).ranked))
    index = rows_of(tmp_path / "out" / "index.csv")
    assert [row["sheet"] for row in index] == ["problem-1.csv", "problem-1-2.csv"]
    assert rows_of(tmp_path / "out" / "problem-1-2.csv")[0]["message"] == f"'={PIZZA}"


@pytest.fixture(scope="module")
def command(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mining")
    (folder / "bank.txt").write_text("\n".join(BANK))
    return [
        "explanations",
        run_of(folder / "run", [tutored()]),
        "--bank",
        str(folder / "bank.txt"),
        "--top",
        "1",
    ]


def sheets_in(folder):
    return {row["item_id"]: rows_of(folder / row["sheet"]) for row in rows_of(folder / "index.csv")}


def test_the_command_writes_a_sheet_for_each_problem_and_never_over_one(command, tmp_path, capsys):
    assert main([*command, "--out", str(tmp_path)]) == 0
    sheets = sheets_in(tmp_path)
    assert {item: [row["message"] for row in rows] for item, rows in sheets.items()} == {
        "1": [MUFFINS],
        "2": [TRAIN],
    }
    assert (sheets["1"][0]["line"], sheets["1"][0]["student_reply"]) == ("13", "Oh, I see. Thanks!")
    assert "stands_alone" not in sheets["1"][0]
    assert main([*command, "--out", str(tmp_path)]) == 1
    assert "reviewed sheets" in capsys.readouterr().err


def test_the_command_draws_both_plots(command, tmp_path):
    pytest.importorskip("matplotlib")
    assert main([*command, "--out", str(tmp_path), "--published", "--plots"]) == 0
    for name, label in [("elbow", "PCA components"), ("projection", "boundary")]:
        assert ElementTree.parse(tmp_path / f"{name}.svg").getroot().tag.endswith("svg")
        assert label in (tmp_path / f"{name}.svg").read_text()


def test_the_judge_sees_only_the_shortlist_and_a_bad_reply_is_not_a_no(command, tmp_path, lm_server):  # noqa: F811
    verdict = json.dumps({"reason": "A whole step.", "stands_alone": True})
    lm_server.answer = lambda request: verdict if MUFFINS in prompt_of(request) else "Perhaps."
    out = tmp_path / "out"
    assert main([*command, "--out", str(out), *lm_server.options(), "--dry-run"]) == 0
    assert not lm_server.requests and not out.exists()
    assert main([*command, "--out", str(out), *lm_server.options()]) == 1
    judged = {item: (rows[0]["stands_alone"], rows[0]["reason"]) for item, rows in sheets_in(out).items()}
    assert judged == {"1": ("True", "A whole step."), "2": ("", "not judged")}
    assert not any(chat in prompt_of(request) for request in lm_server.requests for chat in CHAT)


def test_mathdials_moves_are_scored_but_never_reach_the_miner(tmp_path, capsys):
    def figures(explaining, asking):
        turns = [f"Teacher: ({asking})What now?", "Sam: Hm.", f"Teacher: ({explaining})"]
        records = [
            {
                "qid": n,
                "question": f"Share {n}.",
                "ground_truth": text,
                "conversation": "|EOM|".join(turns) + text,
            }
            for n, text in enumerate(BANK[:6])
        ]
        (tmp_path / "test.jsonl").write_text("\n".join(map(json.dumps, records)))
        assert main(["explanations", "--data", str(tmp_path), "--json"]) == 0
        return json.loads(capsys.readouterr().out)["ours"]

    right, swapped = figures("telling", "focus"), figures("focus", "telling")
    assert right["candidates"] == swapped["candidates"] == right["telling_in_candidates"] == 6
    assert swapped["telling_in_candidates"] == 0
