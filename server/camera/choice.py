"""Which camera is in use, and which is remembered for the next evening."""

from rules.errors import IllegalError, MalformedError
from server.camera.session import BROWSER, DEMO, NO_CAMERA, CameraSession
from server.play.shelf import Shelf
from server.storage.folder import DataFolder
from vision.sources import Source
from vision.sources.webcam import devices

USUAL = "usual"
"""Stands for the camera that was last chosen, whose number may since have passed to another."""


class CameraChoice:
    """The hub's lock guards it."""

    def __init__(self, folder: DataFolder, shelf: Shelf, session: CameraSession) -> None:
        self._folder, self._shelf, self._session = folder, shelf, session

    @property
    def _usual(self) -> str:
        return self._folder.preferences.camera or NO_CAMERA

    @property
    def is_a_browser(self) -> bool:
        """The demo is only a visit, so the camera that it will give way to still counts."""
        return (self._usual if self._session.name == DEMO else self._session.name) == BROWSER

    def start(self, asked: str | None, play_at_once: bool) -> None:
        """With the camera that the command line `asked` for, or else the usual one."""
        usual = self._folder.preferences.camera
        if asked:
            self._use(self._source(asked, numbered=True))
            return
        if usual and Source(usual).is_camera and not self._folder.preferences.camera_device:
            self._folder.prefer(camera_device=devices().get(int(usual)))  # The first release stored only a number.
        self._use(self._source(usual or ("0" if play_at_once else NO_CAMERA)))

    def choose(self, asked: str, demo_game: str | None = None) -> None:
        """For the GM's page, which must not be able to make the server open a file."""
        name = self._usual if asked == USUAL else asked
        source = Source(name)
        if len(name) > 500 or not (source.is_live or name in (DEMO, NO_CAMERA)):
            raise MalformedError(
                "Choose a camera, or give a stream's address beginning with http://, https:// or rtsp://."
            )
        game = demo_game and self._folder.library.get(demo_game).name
        if asked not in (DEMO, USUAL):
            self._folder.prefer(
                camera=name,
                camera_device=devices().get(int(name)) if source.is_camera else None,
                camera_certificate=self._folder.preferences.camera_certificate if name == self._usual else "",
                phone_camera=False,
            )
        self._use(self._source(name), game)

    def choose_a_phone(self) -> None:
        self._folder.prefer(camera=BROWSER, phone_camera=True)
        if self._session.name != BROWSER:
            self._use(self._source(BROWSER))

    def trust(self, certificate: str) -> None:
        """Accept the certificate that the stream has shown, and from now on no other."""
        if not certificate or certificate != self._session.status.certificate:
            raise IllegalError("The stream has not shown that certificate.")
        self._folder.prefer(camera=self._session.name, camera_certificate=certificate)
        self._use(self._source(self._session.name))

    def follow_campaign(self) -> None:
        """Another campaign was opened, which also ends the demo."""
        self._use(self._source(self._usual) if self._session.name == DEMO else self._session.source)

    def _source(self, name: str, numbered: bool = False) -> Source:
        """The usual camera is found by its device, unless it is asked for by the number that it has now."""
        preferences = self._folder.preferences
        if name != preferences.camera:
            return Source(name)
        return Source(
            name, device=None if numbered else preferences.camera_device, certificate=preferences.camera_certificate
        )

    def _use(self, source: Source, demo_game: str | None = None) -> None:
        was_demo = self._shelf.demo
        if source.name == DEMO:
            self._shelf.start_demo(demo_game)
            source = Source(DEMO, self._shelf.campaign.game.name)
        else:
            self._shelf.play_for_real()
        if was_demo:
            self._session.stop()
        self._session.watch(source)
