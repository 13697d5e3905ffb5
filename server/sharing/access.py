"""Who can reach this Upcard."""

from server.storage.folder import DataFolder


class Access:
    """The hub's lock guards it."""

    def __init__(self, folder: DataFolder, lan: bool = False, public_url: str = "") -> None:
        """`lan` and `public_url` hold for this run alone."""
        self._folder = folder
        self.phones = lan or folder.preferences.phones
        self.public_url = public_url or folder.preferences.public_url

    @property
    def guarded(self) -> bool:
        """Others can reach it, so the GM needs the secret and a player the code."""
        return self.phones or bool(self.public_url)

    def switch_phones(self, on: bool) -> None:
        self._folder.prefer(phones=on)
        self.phones = on

    def set_public_url(self, url: str) -> None:
        self._folder.prefer(public_url=url)
        self.public_url = url
