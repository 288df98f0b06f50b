import json

import pytest

from posr_dspy.analysis.tutors.tagger import load_tagger, tag_episodes
from posr_dspy.cli.main import main
from posr_dspy.core.errors import ProgramError
from posr_dspy.evaluation.episodes import match_episodes
from posr_dspy.lm.model import Model
from posr_dspy.programs.program import Program
from posr_dspy.readers.studies.episodes import Episode
from tests.compiling.teachable import is_proposal, propose
from tests.lm_server import lm_server, shown_lines  # noqa: F401
from tests.study_lessons import lesson_of, run_of

RULE = "An order is informed."
ORDER = "Now divide both sides."


def lesson(name, labelled=True):
    order = ("1", "tutor", ORDER, "informed") if labelled else ("1", "tutor", ORDER)
    return lesson_of(
        name, [("", "tutor", "Hello"), ("1", "student", f"I am in {name}"), order, ("1", "student", "Ok")]
    )


def knowing(request):
    lines = [line for line, text in shown_lines(request).items() if ORDER in text]
    return json.dumps({"episodes": [{"line": line, "kind": "informed"} for line in lines]})


def teachable(request):
    if is_proposal(request):
        return propose(request, f"List the episodes. {RULE}")
    taught = RULE in request["messages"][0]["content"] or len(request["messages"]) > 2
    return knowing(request) if taught else '{"episodes": []}'


@pytest.fixture
def server(lm_server):  # noqa: F811
    lm_server.answer = knowing
    return lm_server


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("episodes")
    return {
        "labelled": run_of(folder / "labelled", [lesson(f"a{n}") for n in range(8)]),
        "bare": run_of(folder / "bare", [lesson(f"b{n}", labelled=False) for n in range(2)]),
    }


def test_a_tag_matches_one_nearby_label_of_its_kind():
    gold = [Episode(3, "informed"), Episode(5, "informed"), Episode(20, "collaborative")]
    tags = [Episode(1, "informed"), Episode(4, "informed"), Episode(4, "informed"), Episode(20, "informed")]
    match = match_episodes(gold, tags)
    assert (match.found, match.missed, match.invented) == (gold[:2], gold[2:], tags[2:])
    assert match.f1 == 4 / 7 and match_episodes([], []).f1 == 1


def test_long_talk_is_tagged_in_parts_and_informal_talk_is_not_sent(server):
    rows = [("", "tutor", ORDER)] + [
        ("1", "tutor", ORDER if n in (5, 249) else f"Hm {n}") for n in range(250)
    ]
    with Model(server.settings()).active():
        assert tag_episodes(*lesson_of("long", rows)) == [(6, "informed"), (250, "informed")]
    assert sorted(len(shown_lines(request)) for request in server.requests) == [82, 84, 84]


def test_compare_tags_only_the_lessons_without_labels(runs, server, capsys):
    command = ["compare", *runs.values(), *server.options(), "--json"]
    assert main([*command, "--dry-run"]) == 0
    assert not server.requests and not capsys.readouterr().out
    assert main(command) == 0
    test = json.loads(capsys.readouterr().out)["means"]["1"]["informed"]
    assert (test["means"], test["counts"], len(server.requests)) == ([1, 1], [8, 2], 2)


def test_a_lesson_that_the_model_fails_on_has_no_episodes_rather_than_zero(runs, server, capsys):
    server.answer = lambda request: '{"episodes": [{"line": 99, "kind": "informed"}]}'
    assert main(["compare", *runs.values(), *server.options(), "--json"]) == 1
    result = json.loads(capsys.readouterr().out)
    assert result["untagged"] == ["b0", "b1"] and result["means"]["1"]["informed"]["means"] == [1, None]
    assert main(["episodes", runs["labelled"], *server.options(), "--json"]) == 1
    assert json.loads(capsys.readouterr().out)["all"] == {
        "labels": 8,
        "precision": None,
        "recall": 0,
        "f1": 0,
        "failed": 8,
    }


@pytest.mark.parametrize("optimizer", ["gepa", "bootstrap"])
def test_compiling_gives_a_tagger_that_scores_better_on_lessons_it_never_saw(
    runs, server, optimizer, tmp_path, capsys
):
    server.answer = teachable
    command, out = ["episodes", runs["labelled"], *server.options()], tmp_path / "tagger.json"
    compiling = [*command, "--out", str(out), "--optimizer", optimizer, "--metric-calls", "20"]

    def overall(*options):
        capsys.readouterr()
        assert main([*command, "--json", *options]) == 0
        return json.loads(capsys.readouterr().out)["all"]

    assert main([*compiling, "--dry-run"]) == 0
    assert not server.requests and not out.exists()
    assert overall()["f1"] == 0
    assert main(compiling) == 0
    assert (ORDER in out.read_text()) == (optimizer == "bootstrap")
    assert overall("--tagger", str(out)) == {"labels": 2, "precision": 1, "recall": 1, "f1": 1, "failed": 0}
    assert main(compiling) == 1


def test_missing_labels_or_another_program_are_refused(runs, server, tmp_path, capsys):
    assert main(["episodes", runs["bare"], *server.options()]) == 1
    assert "`episode` column" in capsys.readouterr().err
    Program("joint").save(tmp_path / "joint.json")
    with pytest.raises(ProgramError, match="not an episode tagger"):
        load_tagger(tmp_path / "joint.json")
