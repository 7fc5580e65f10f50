import os

import pytest
from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers
from support import SHARED, need

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
# It would also draw on the literals of whichever modules a worker happens to have loaded, which no seed fixes.
providers._get_local_constants = lambda: providers._local_constants
os.environ["NO_COLOR"] = "1"
os.environ.pop("REALACT_TOKEN", None)


@pytest.fixture(scope="session")
def data():
    """The folder of other people's photos, videos and recordings, which is not part of the repository."""
    need((SHARED / "data").is_dir(), f"the test data in {SHARED / 'data'}")
    return SHARED / "data"
