"""Every command and snippet of docs/running.md runs, but for starting a cluster (see tests/stress)."""

import re
import shlex
import shutil
from pathlib import Path

from posr_dspy.cli.main import main
from tests.lm_server import answer_batch
from tests.running.support import ROOT


def test_the_manual_runs(site, lm_server, monkeypatch):
    monkeypatch.chdir(site.root)
    shutil.copytree(site.inputs.rename("lessons"), "later")
    site.sheet.rename("worksheet.txt")
    Path("tutors.csv").write_text("lesson,tutor\nlesson0,Rowan\nlesson1,Sage\nlesson2,Sage\n")
    blocks = re.findall(r"```(\w+)\n(.*?)```", (ROOT / "docs/running.md").read_text(encoding="utf-8"), re.S)
    for language, code in blocks:
        if language == "python":
            exec(code, {})
        elif "dask" not in code:
            for _, *words in map(shlex.split, code.splitlines()):
                if "--batch-in" in words:
                    answer_batch(Path("requests.jsonl"), Path("replies.jsonl"))
                assert main(words + ["--api-base", lm_server.url] * ("--lm" in words)) == 0, words
    assert Path("batched/lines/lesson2.csv").is_file()
