"""The suites here run on public data sets, which are not part of the project.

Set POSR_DATA to the folder that holds them (`lessonlink/`, `qmsum/` and so on). It defaults to `data/`.
"""

import os
from pathlib import Path

import pytest
from filelock import FileLock

import posr_dspy as posr


@pytest.fixture(scope="session")
def data_folder():
    """`data_folder("qmsum")` is that data set's folder. The test is skipped when it is absent."""
    root = Path(os.environ.get("POSR_DATA") or Path(__file__).parents[1] / "data")

    def find(name):
        if not (root / name).is_dir():
            pytest.skip(f"{root / name} is absent; set POSR_DATA to the folder that holds {name}/")
        return root / name

    return find


@pytest.fixture(scope="session")
def lessonlink(data_folder):
    """The LessonLink folder."""
    return data_folder("lessonlink")


@pytest.fixture(scope="session")
def posr_data(pytestconfig, data_folder):
    """The plugin's data is LessonLink here, unless --posr-data names other lessons."""
    return pytestconfig.option.posr_data or data_folder("lessonlink")


@pytest.fixture(scope="session")
def local_on_train(lessonlink, tmp_path_factory):
    """`local` fitted on LessonLink's train split alone, once for all of pytest-xdist's workers."""
    own = tmp_path_factory.getbasetemp()
    path = (own.parent if "PYTEST_XDIST_WORKER" in os.environ else own) / "local_on_train.json"
    with FileLock(path.with_suffix(".lock")):
        if not path.exists():
            posr.fit_program(posr.Program("local"), posr.read_dataset(lessonlink, "train")).save(path)
    return posr.open_program(path)
