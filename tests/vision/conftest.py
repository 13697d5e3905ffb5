import os

import pytest

from tests.vision.filming import RECORDINGS, ReplayedTable, Table, load_recordings, save_recordings


@pytest.fixture(scope="session")
def recordings():
    """With UPCARD_RECORD=1, each filmed test that runs is recorded anew. Run it in one process."""
    recordings = load_recordings() if RECORDINGS.exists() else {}
    yield recordings
    if os.environ.get("UPCARD_RECORD"):
        save_recordings(recordings)


@pytest.fixture(params=["replayed", pytest.param("filmed", marks=pytest.mark.slow)])
def new_table(request, recordings):
    """Makes the test's table from a surface. Each test runs on recorded observations, and through the real models."""
    key = request.node.name.replace("filmed", "replayed")

    def make(surface=None):
        if request.param == "replayed":
            return ReplayedTable(recordings[key], surface)
        table = Table(request.getfixturevalue("recogniser"), surface)
        if os.environ.get("UPCARD_RECORD"):
            recordings[key] = table.moves
        return table

    return make
