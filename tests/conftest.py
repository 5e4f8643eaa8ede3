import pytest
from hypothesis import HealthCheck, settings

from labeller.learning.settings import Settings
from labeller.project.project import Project
from tests.support.data import write_coded

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("LABELLER_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(scope="session")
def coded(tmp_path_factory):
    """A data folder for the source `mnist`: 200 images whose pixels say their class, 0 to 3."""
    return write_coded(tmp_path_factory.mktemp("coded"))


@pytest.fixture
def project(coded):
    settings = Settings(learner="lenet", strategy="margin", round_size=10, device="cpu")
    made = Project.create("coded", "mnist", list("0123"), settings, coded)
    yield made
    made.close()
