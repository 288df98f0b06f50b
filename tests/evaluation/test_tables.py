import pytest

from posr_dspy.cli.main import main
from posr_dspy.core import extras
from posr_dspy.evaluation import published
from posr_dspy.methods import encoders
from posr_dspy.readers.datasets import read_dataset
from tests.lm_server import gold_answer, lm_server  # noqa: F401


@pytest.fixture
def tables(data, capsys):
    """The status, each table's rows as lists of cells, and the messages."""

    def run(only, *options):
        capsys.readouterr()
        chosen = [f"--only={name}" for name in only.split()]
        status = main(["tables", "--data", str(data), "--markdown", *chosen, *map(str, options)])
        out, err = capsys.readouterr()
        parts = [part.strip().splitlines()[4:] for part in out.split("###")[1:]]
        return status, [[row[2:-2].split(" | ") for row in part] for part in parts], err

    return run


def ours(table):
    return [row[0] for row in table if row[0]]


def test_each_method_stands_beside_the_papers_and_is_fitted_once(tables):
    status, (joint, cuts, counts, links), err = tables("top10 texttiling jaccard bm25 joint")
    assert status == 0
    assert ours(cuts) == ours(counts) == ["top10", "texttiling"]
    best = min(cuts[:2], key=lambda row: row[3])[0]
    assert [(row[0], row[4]) for row in joint[:2]] == [
        (f"{best}+jaccard", "Opus+Jaccard"),
        (f"{best}+bm25", "Opus+BM25"),
    ]
    assert links[1][0::2] + links[1][3:] == ["bm25", "BM25", "0.511 ± 0.216"]
    assert sorted(row[2] for row in counts) == sorted(published.SEGMENT_COUNT.rows)
    assert err.count("Fitting Jaccard on 3 lessons") == 1
    assert "no language model is named: joint" in err


def test_a_saved_program_saves_fitting_and_must_not_have_seen_the_split(tables, data, tmp_path):
    for split in ("train", "dev"):
        out = str(tmp_path / f"{split}.json")
        assert (
            main(["compile", "--data", str(data), "--method", "local", "--split", split, "--out", out]) == 0
        )
    status, found, err = tables("local", "--program", tmp_path / "train.json")
    assert (status, ours(found[0]), "Fitting" in err) == (0, ["local", "local --adapt"], False)
    status, found, err = tables("local", "--program", tmp_path / "dev.json")
    assert (status, found, "trained on lessons that are scored" in err) == (1, [], True)
    assert "include training lessons" in tables("bm25", "--split", "train")[2]


def test_a_method_whose_extra_is_missing_is_left_out_with_the_remedy(tables, monkeypatch):
    monkeypatch.setattr(extras, "find_spec", lambda name: None)
    monkeypatch.setattr(encoders, "_load", encoders._load.__wrapped__)
    encoders._embed.cache_clear()
    status, found, err = tables("topic stage-avg top10")
    assert (status, ours(found[1])) == (0, ["top10"])
    assert err.count('pip install ".[encoders]"') == 2


def test_a_named_model_adds_its_rows(tables, data, lm_server):  # noqa: F811
    lm_server.answer = gold_answer(read_dataset(data, "dev"))
    status, (joint, cuts, _, links), _ = tables("lm joint top10", *lm_server.options())
    assert status == 0
    assert (ours(joint), ours(cuts), ours(links)) == (["lm+lm", "joint"], ["top10", "lm", "joint"], ["lm"])
    assert joint[1][1] == "1.00 ± 0.00"


def test_a_failure_is_said_in_its_row(tables, data):
    (data / "dev" / "broken.csv").write_text("")
    status, found, _ = tables("bm25")
    assert (status, ours(found[3])) == (1, ["bm25 (1 of 5 failed)"])
