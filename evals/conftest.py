"""The suites here run on public data sets, which are not part of the project.

Set POSR_DATA to the folder that holds them (`lessonlink/`, `qmsum/` and so on). It defaults to `data/`.
"""

import os
from pathlib import Path

import pytest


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
