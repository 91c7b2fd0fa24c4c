from play.conftest import verify  # noqa: F401
