"""`posr read`."""

import json

import pytest

from posr_dspy.cli.main import main

CHAT = '00:00:05\tRowan:\tTry \x1b[2Jit\n00:00:09\tiPad:\t5\n00:00:10\tElm:\tReacted to "5" with x\n'


def test_the_summary_shows_what_was_understood(save, capsys):
    sheet = save("sheet.txt", "Kites\n1. Add.\nAnswer key\n1. 4")
    assert main(["read", str(save("chat.txt", CHAT)), "--worksheet", str(sheet)]) == 0
    shown = " ".join(capsys.readouterr().out.split())
    for fact in [
        "Zoom recording chat",
        "0:00:05 to 0:00:09",
        "reactions dropped: 1",
        "Rowan tutor leading the talk",
        "answer key was dropped",
        "1 Add.",
    ]:
        assert fact in shown
    assert "\x1b" not in shown


def test_json_with_names_merged_and_replaced(save, capsys):
    path = save("talk.csv", "speaker,text,time\nRowan,Go on Elm,1\nRowan,,2\niPad,5,\n")
    assert main(["read", str(path), "--json", "--alias", "iPad=Elm", "--anonymize"]) == 0
    assert json.loads(capsys.readouterr().out) == [
        {"speaker": "Tutor A", "text": "Go on Student A", "start": 1, "end": None},
        {"speaker": "Student A", "text": "5", "start": None, "end": None},
    ]


def test_json_of_a_worksheet(save, capsys):
    assert main(["read", "--worksheet", str(save("sheet.txt", "Q3. Add.")), "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == [{"id": "3", "text": "Add."}]


@pytest.mark.parametrize(
    "arguments", [[], ["absent.vtt"], ["."], ["--worksheet", "absent.pdf"], ["a.txt", "--alias", "Elm"]]
)
def test_errors_print_no_result(arguments, capsys):
    assert main(["read", *arguments]) == 1
    assert capsys.readouterr().out == ""
