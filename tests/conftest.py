import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _away_from_the_checkout(tmp_path, tmp_path_factory, monkeypatch):
    """./spec and ./proofs win over the bundled games, so each test starts in an empty folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("RULESLAWYER_SWEEPS", str(tmp_path_factory.getbasetemp() / "sweeps" / tmp_path.name))
