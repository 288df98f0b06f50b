"""`posr run` with a model, as a process of its own."""

import os
import re
import subprocess
import sys
import threading
from collections import Counter

import pytest

from posr_dspy.cli.main import main
from posr_dspy.lm.outage import FAILURES_IN_A_ROW
from tests.lm_server import Say, answer_batch, gold_answer, prompt_of
from tests.running.support import ROOT, Site, rows, start, wait_until

WATCHED = """
import sys
from posr_dspy.cli.main import main

def watch(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.gethostbyname"):
        print("connection:", arguments, file=sys.__stderr__)
        raise OSError("no connection is allowed")

sys.addaudithook(watch)
status = main(sys.argv[1:])
print("litellm" in sys.modules)
sys.exit(status)
"""


@pytest.mark.skipif(os.name != "posix", reason="needs SIGKILL")
def test_a_killed_run_resumes_and_pays_for_no_finished_lesson_twice(tmp_path, lm_server):
    site, killed = Site(tmp_path, 8), threading.Event()
    answer = gold_answer(site.lessons)
    # Without the cache, only the run's own folder can prevent a second payment.
    options = ["--method", "joint", "--workers", 2, "--no-cache", "--max-cost", 1, *lm_server.options()]
    served = iter(range(100))

    def stall_after_four(request):
        if next(served) >= 4:
            killed.wait(120)
        return answer(request)

    lm_server.answer = stall_after_four
    with start(site.command(*options)) as process:
        try:
            wait_until(lambda: len(lm_server.requests) == 6 and len(list(site.out.glob("lines/*.csv"))) == 4)
        finally:
            process.kill()
    killed.set()
    assert site.run(*options) == 0
    assert sorted(Counter(map(prompt_of, lm_server.requests)).values()) == [1] * 6 + [2] * 2
    for lesson in site.lessons:
        assert all(
            row["pred_question_id"] == row["actual_question_id"] for row in rows(site.lines(lesson.name))
        )


@pytest.mark.parametrize("with_model", [False, True])
def test_a_local_or_dry_run_opens_no_connection(tmp_path, lm_server, with_model):
    options = [*lm_server.options(), "--dry-run"] if with_model else []
    environment = {name: value for name, value in os.environ.items() if not name.startswith("LITELLM")}
    command = [sys.executable, "-c", WATCHED, *Site(tmp_path, 1).command(*options)]
    done = subprocess.run(command, capture_output=True, text=True, env=environment, check=True)
    assert "connection:" not in done.stderr
    assert done.stdout.split()[-1] == str(with_model)


def test_a_wrong_batch_file_is_refused_once(tmp_path, lm_server, capsys):
    site = Site(tmp_path, 2)
    assert site.run(*lm_server.options(), "--batch-in", site.inputs / "lesson0.csv") == 1
    assert capsys.readouterr().err.count("not a batch result") == 1


def test_the_manuals_commands_and_python_work(tmp_path, lm_server, monkeypatch, capsys):
    page = (ROOT / "docs" / "language-models.md").read_text(encoding="utf-8")
    Site(tmp_path, 1).inputs.rename(tmp_path / "lessons")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("OPENAI_BASE_URL", lm_server.url)
    monkeypatch.setenv("OPENAI_API_KEY", "made-up")
    for number, command in enumerate(re.findall(r"^posr (run lessons.*)", page, re.M)):
        if "--batch-in" in command:
            answer_batch(tmp_path / "requests.jsonl", tmp_path / "replies.jsonl")
        assert main(command.replace("results", f"results{number // 2}").split()) == 0
    assert (tmp_path / "results1" / "lines" / "lesson0.csv").exists()
    assert len(lm_server.requests) == 1
    exec(re.search(r"```python\n(.*?)```", page, re.S)[1], {})
    assert "per 100 lessons" in capsys.readouterr().out.splitlines()[-1]


def test_a_reply_that_litellm_cannot_read_is_charged_and_neither_shown_nor_bought_again(tmp_path, lm_server):
    site = Site(tmp_path, 6)
    lm_server.answer = lambda request: Say([{"text": "Priya"}])
    options = ["--method", "joint", "--workers", 1, *lm_server.options()]
    with start(site.command(*options)) as process:
        printed = process.communicate()[1]
    assert process.returncode == 1
    assert "another provider's form" in printed and "Priya" not in printed
    assert len(lm_server.requests) == FAILURES_IN_A_ROW

    with start(site.command(*options, "--max-cost", 0.005)) as process:
        assert "Raise --max-cost" in process.communicate()[1]
    assert len(lm_server.requests) == FAILURES_IN_A_ROW
