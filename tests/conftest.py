import os
from contextlib import ExitStack
from pathlib import Path
from random import Random

import pytest
from hypothesis import HealthCheck, settings

from rules.commands import Begin
from server.sharing.addresses import lan_addresses
from server.storage.folder import DataFolder
from tests.forking import Served
from tests.helpers import Playing
from tests.in_process import InProcess
from vision.recogniser import Recogniser

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
if "PYTEST_XDIST_WORKER" in os.environ:
    os.environ.setdefault("UPCARD_THREADS", "1")  # The other workers have the other cores.


@pytest.hookimpl(wrapper=True)
def pytest_cmdline_main(config):
    """A bare `pytest` leaves out the slow tests, and uses each core. With a path or -k, it runs just what is asked."""
    option = config.option
    if not (option.file_or_dir or option.keyword):
        option.markexpr = option.markexpr or "not slow"
        if option.numprocesses is None and not option.usepdb and "PYTEST_XDIST_WORKER" not in os.environ:
            option.numprocesses, option.maxprocesses, option.dist = "logical", 4, "worksteal"
    return (yield)


@pytest.fixture(scope="session")
def shared():
    folder = Path(__file__).parents[2] / "shared"
    if not (folder / "data").is_dir():
        pytest.skip("needs the photos and artwork in ../shared")
    return folder


@pytest.fixture(scope="session")
def recogniser():
    return Recogniser()


@pytest.fixture(scope="session")
def lan_address():
    """This computer's own address on its network, which a server takes for a phone's."""
    if not lan_addresses():
        pytest.skip("needs a network")
    return lan_addresses()[0]


@pytest.fixture
def folder(tmp_path):
    folder = DataFolder(tmp_path / "data")
    yield folder
    folder.close()


@pytest.fixture
def begin(folder):
    """Starts a campaign in a real journal."""
    with ExitStack() as stack:

        def begin(game, *characters, virtual=False, seed=0, **table_settings):
            playing = Playing(folder.create("Test", game, Begin()), Random(seed))
            stack.callback(lambda: playing.journal.close())
            for deck in playing.state.decks if virtual else ():
                playing.do("new_deck", deck=deck, virtual=True)
            for name in characters:
                playing.do("save_character", name=name, virtual=virtual)
            if table_settings:
                playing.do("configure", settings=table_settings)
            return playing

        yield begin


@pytest.fixture
def start(tmp_path):
    """Starts Upcard in this process, each time on the same data folder."""
    with ExitStack() as stack:
        yield lambda game=None: stack.enter_context(InProcess(tmp_path / "served", game))


@pytest.fixture
def serve(tmp_path):
    """Starts a real Upcard process."""
    with ExitStack() as stack:

        def serve(*options, port=0):
            camera = () if "--camera" in options else ("--camera", "none")
            return stack.enter_context(Served(tmp_path / "served", *options, *camera, port=port))

        yield serve
