import threading

import pytest

from tests.lm_server import Say, answer_batch, gold_answer, valid_answer
from tests.running.support import Site, contents, rows

JOINT = ["--method", "joint", "--no-cache"]


def links(site, name):
    return [row["pred_question_id"] for row in rows(site.lines(name))]


@pytest.mark.parametrize("more", [[], ["--adapt"]])
def test_naming_a_model_reviews_and_counts_the_cost(site, lm_server, capsys, more):
    lm_server.answer = gold_answer(site.lessons)
    assert site.run(*lm_server.options(), *more) == 0
    manifest = site.manifest
    assert manifest["method"] == "review"
    assert links(site, "lesson1") == [link.cell for link in site.lessons[1].gold.line_links]
    each = [entry["usage"] for entry in manifest["lessons"].values()]
    assert sum(usage["input_tokens"] for usage in each) == lm_server.input_tokens
    assert manifest["cost_per_100"] == pytest.approx(100 * sum(usage["cost"] for usage in each) / 3)
    assert manifest["spent"] == pytest.approx(manifest["usage"]["cost"], abs=1e-7)
    assert "per 100 lessons" in capsys.readouterr().err
    assert lm_server.url not in str(contents(site.out))


def test_an_unknown_price_is_not_zero(site, lm_server, capsys):
    assert site.run(*JOINT, *lm_server.options("openai/unlisted")) == 0
    assert site.manifest["cost_per_100"] is site.manifest["spent"] is None
    assert "unknown" in capsys.readouterr().err


def test_calls_run_at_once(site, lm_server):
    together = threading.Barrier(3, timeout=60)
    lm_server.answer = lambda request: (together.wait(), valid_answer(request))[1]
    assert site.run(*JOINT, *lm_server.options(), "--workers", 3) == 0
    assert lm_server.peak == 3


def test_an_unreviewed_draft_is_kept_marked_and_reviewed_next_time(site, lm_server, capsys):
    options = [*lm_server.options(), "--no-cache", "--workers", 1]
    lm_server.script = ["nonsense", "more nonsense"]
    assert site.run(*options) == 1
    assert site.statuses == {"lesson0": "unreviewed", "lesson1": "done", "lesson2": "done"}
    assert "lesson0: kept as an unreviewed draft" in capsys.readouterr().err
    assert len(links(site, "lesson0")) == len(site.lessons[0].transcript)
    assert {row["lesson"] for row in rows(site.out / "segments.csv") if row["source"] == "unreviewed"} == {
        "lesson0"
    }
    lm_server.requests.clear()
    assert site.run(*options) == 0
    assert len(lm_server.requests) == 1


def test_a_failed_lesson_leaves_no_result_but_its_cost_counts(site, lm_server):
    lm_server.script = ["nonsense", Say(finish_reason="length")]
    assert site.run(*JOINT, *lm_server.options(), "--workers", 1) == 1
    assert not site.lines("lesson0").exists()
    assert site.manifest["lessons"]["lesson0"]["usage"]["calls"] == 2


def test_another_model_is_refused_unless_nothing_was_finished(site, lm_server, capsys):
    lm_server.script = [Say(status=404)] * 3
    assert site.run(*lm_server.options("openai/mistyped")) == 1
    assert site.run(*lm_server.options()) == 0
    assert site.run(*lm_server.options("openai/gpt-4o")) == 1
    assert "another language model" in capsys.readouterr().err


def test_a_dry_run_estimates_what_is_left(site, lm_server, capsys):
    assert site.run(*JOINT, *lm_server.options(), "--dry-run") == 0
    assert "3 calls" in capsys.readouterr().out
    assert (lm_server.requests, site.out.exists()) == ([], False)

    site.run(*JOINT, *lm_server.options(), inputs=[site.inputs / "lesson0.csv"])
    before = contents(site.out)
    assert site.run(*JOINT, *lm_server.options(), "--dry-run") == 0
    assert "2 calls" in capsys.readouterr().out
    assert (len(lm_server.requests), contents(site.out)) == (1, before)


def test_the_cap_holds_with_concurrent_calls_and_across_runs(tmp_path, lm_server):
    site = Site(tmp_path, 12)
    lm_server.delay = 0.02
    options = [*JOINT, *lm_server.options(), "--price", 1000, 0, "--workers", 8]
    for _ in range(3):
        assert site.run(*options, "--max-cost", 5) == 1
        assert 2 < lm_server.input_tokens / 1000 <= 5
    assert site.manifest["spent"] == pytest.approx(lm_server.input_tokens / 1000)
    assert site.run(*options, "--max-cost", 50) == 0
    assert len(lm_server.requests) == 12


@pytest.mark.parametrize(("method", "rounds"), [("review", 1), ("lm+lm", 2)])
def test_batch_files_give_what_live_calls_do(site, lm_server, method, rounds):
    options = ["--method", method, *lm_server.options()]
    lm_server.answer = gold_answer(site.lessons)
    replies = []
    for number in range(rounds):
        requests, results = site.root / "requests.jsonl", site.root / f"results{number}.jsonl"
        assert site.run(*options, *replies, "--batch-out", requests) == 0
        assert set(site.statuses.values()) == {"waiting"}
        answer_batch(requests, results, lm_server.answer)
        replies += ["--batch-in", results]
    assert site.run(*options, *replies) == 0
    assert lm_server.requests == []
    assert site.run(*options, out=site.root / "live") == 0
    assert contents(site.out / "lines") == contents(site.root / "live" / "lines")
