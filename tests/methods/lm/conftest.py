from tests.lm_server import lm_server  # noqa: F401
