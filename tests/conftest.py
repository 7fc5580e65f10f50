import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers
from support import SHARED, need

from realact.voice.models import MODELS, is_installed, models_folder

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
# It would also draw on the literals of whichever modules a worker happens to have loaded, which no seed fixes.
providers._get_local_constants = lambda: providers._local_constants
os.environ["NO_COLOR"] = "1"
os.environ.pop("REALACT_TOKEN", None)
# Tests are silent whatever is installed, unless they ask for the `models`. Workers of xdist inherit both variables.
os.environ.setdefault("REALACT_TEST_MODELS", str(models_folder()))
os.environ["REALACT_MODELS"] = str(Path(__file__).parent / "no-models")


@pytest.fixture(scope="session")
def data():
    """The folder of other people's photos, videos and recordings, which is not part of the repository."""
    need((SHARED / "data").is_dir(), f"the test data in {SHARED / 'data'}")
    return SHARED / "data"


@pytest.fixture(scope="session")
def models():
    """The folder of the real voice and hearing models."""
    folder = Path(os.environ["REALACT_TEST_MODELS"])
    need(all(is_installed(model, folder) for model in MODELS), "the models that `realact download` fetches")
    return folder
