"""Load the shared fixtures, and make Hypothesis deterministic."""

from hypothesis import settings

pytest_plugins = [
    "tests.fixtures.clinic",
    "tests.fixtures.data",
    "tests.fixtures.database",
    "tests.fixtures.recordings",
]

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")
