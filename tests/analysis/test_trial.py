import json

import pytest
from scipy import stats

from posr_dspy.analysis.explanations.trial import analyse_trial
from posr_dspy.cli.main import main
from posr_dspy.readers.studies.trial import Assignment

TRIAL = """student,problem,condition,asked_for_help,outcome
a,1,tutor,yes,1
b,1,tutor,no,0
c,1,tutor,no,0
d,1,control,yes,1
e,1,control,no,1
f,1,control,no,0
a,2,control,no,1
b,2,control,yes,0
d,2,tutor,yes,1
e,2,tutor,no,1
f,2,tutor,no,
"""


@pytest.fixture
def trial(tmp_path, capsys):
    def run(text, *options):
        (tmp_path / "trial.csv").write_text(text)
        status = main(["trial", str(tmp_path / "trial.csv"), *options])
        return status, *capsys.readouterr()

    return run


def test_everybody_counts_in_the_arm_that_they_were_assigned_to(trial):
    status, out, err = trial(TRIAL, "--json")
    overall, first, second = json.loads(out)
    assert status == 0 and (overall["arm"], overall["problem"], overall["missing"]) == ("tutor", None, [1, 0])
    assert overall["test"]["counts"] == [5, 5] and "1 tutor, 0 control" in err
    assert first["test"]["p"] == pytest.approx(stats.ttest_ind([1, 0, 0], [1, 1, 0], equal_var=False).pvalue)
    assert first["test"]["d"] == pytest.approx(-(3**-0.5))
    assert second["test"]["means"] == [1, 0.5]
    assert "-0.58 [-2.21, 1.06]" in trial(TRIAL)[1]


def test_a_table_as_people_save_it_gives_the_same_result(trial):
    saved = (
        TRIAL.replace(",1\n", ",TRUE\n")
        .replace(",0\n", ",Incorrect\n")
        .replace("e,1,control", "e,1.0,Control. ")
    )
    saved = "Spring trial\n\n" + saved.replace("outcome", "Next Problem Correct").replace(",", ";")
    assert trial(saved, "--json") == trial(TRIAL, "--json")


def test_students_who_stay_in_one_arm_count_once():
    rows = [
        Assignment(arm, outcome, str(problem), f"{arm}{student}")
        for arm, outcomes in {"control": [0, 0, 1], "new": [1, 1, 0]}.items()
        for student, outcome in enumerate(outcomes)
        for problem in range(30)
    ]
    overall = analyse_trial(rows)[0].test
    assert overall.counts == (3, 3) and overall.p > 0.4


def test_each_arm_is_compared_with_the_named_control(trial):
    text = "arm,y\nA,1\nA,2\nB,3\nB,5\nD,7\n"
    assert "--outcome" in trial(text)[2] and "--control" in trial(text, "--outcome", "y")[2]
    effects = json.loads(trial(text, "--outcome", "y", "--control", "a", "--json")[1])
    assert [(e["arm"], e["test"]["difference"], e["test"]["p"] is None) for e in effects] == [
        ("B", 2.5, False),
        ("D", 5.5, True),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("condition,outcome\ncontrol,1\ncontrol,0\n", "fewer than two conditions"),
        ("condition,outcome\ncontrol,1\n,0\n", "row 3"),
        ("condition,outcome\ncontrol,1\nnew,maybe\n", "not a number"),
    ],
)
def test_a_faulty_table_gets_a_message(trial, text, message):
    status, _, err = trial(text)
    assert status == 1 and message in err
