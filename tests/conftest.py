import pytest


@pytest.fixture(autouse=True)
def _own_cache(tmp_path_factory, monkeypatch):
    """No test reads or fills the user's cache of model replies."""
    monkeypatch.setenv("POSR_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
