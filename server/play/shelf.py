"""Which campaign is in play: resuming, switching, starting and removing campaigns, and the demo's own."""

import tempfile
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from rules.commands import Begin
from rules.game import Game
from rules.games import GAMES
from rules.state import Json
from server.play.campaign import Campaign
from server.storage.errors import StorageError
from server.storage.folder import DataFolder
from server.storage.journal import Journal


class Shelf:
    """Not safe for threads: the hub's lock guards it."""

    def __init__(
        self,
        folder: DataFolder,
        game: str | None,
        guide: bool,
        on_result: Callable[[str, Json | None], None],
        on_switch: Callable[[], None],
    ) -> None:
        """`game` is the one asked for on the command line.

        `on_result` hears of every result but the demo's, and `on_switch` that the GM has opened another campaign.
        """
        self._folder, self._game, self._on_result, self._on_switch = folder, game, on_result, on_switch
        self.guide = guide
        """The GM's page offers the guide to a first campaign."""
        self._demo_folder = tempfile.TemporaryDirectory(prefix="upcard-demo-")
        self.demo: Campaign | None = None
        self.real: Campaign | None = None
        """None until it is needed, so that watching the demo leaves no campaign behind."""

    @property
    def campaign(self) -> Campaign:
        campaign = self.demo or self.real
        assert campaign
        return campaign

    def close(self) -> None:
        for campaign in filter(None, (self.demo, self.real)):
            campaign.journal.close()
        self._demo_folder.cleanup()

    def start_demo(self, game: str | None) -> None:
        """The demo plays in a campaign that is thrown away."""
        named = game or self._game or (None if self.real else next(iter(GAMES)))
        rules = self._folder.library.get(named) if named else (self.real or self.campaign).game
        with closing(DataFolder(Path(self._demo_folder.name))) as folder:
            demo = Campaign(folder.create("Demo", rules, Begin(("Mira",))))
        self._replace_demo(demo)

    def play_for_real(self) -> None:
        """End any demo. With no campaign open yet, resume the last."""
        if not self.real:
            last = self._folder.preferences.campaign
            known = sorted(self._folder.campaigns(), key=lambda campaign: campaign["id"] != last)
            fitting = [
                each["id"]
                for each in known
                if (each["game"] and self._game in (None, each["game"])) or (each["id"] == last and not each["game"])
            ]
            game = self._game or next((each["game"] for each in known if each["id"] == last), None)
            self._open_first(fitting, self._folder.library.games.get(game or "") or next(iter(GAMES.values())))
        self._replace_demo(None)

    def _replace_demo(self, demo: Campaign | None) -> None:
        if self.demo:
            self.demo.journal.close()
            self.demo.journal.path.unlink()
        self.demo = demo

    def _open_first(self, ids: list[str], game: Game) -> None:
        """With no ids, a new campaign of this game. So too if it cannot be opened, lest play go into another's log."""
        try:
            if ids:
                return self._take(self._folder.open(ids[0]))
        except StorageError as error:
            self._folder.notify(f"{error} Meanwhile, this is a new campaign.")
        return self._take(self._folder.create(game.title, game, Begin()))

    def _take(self, journal: Journal) -> None:
        campaign, earlier = Campaign(journal), self.real
        self._folder.prefer(campaign=campaign.id)
        campaign.on_result = lambda result_id, shown: self._on_result(f"{campaign.id} {result_id}", shown)
        campaign.taught = lambda: self._folder.library.packs.values()
        self.real = campaign
        if earlier:
            earlier.journal.close()

    def open(self, journal: Journal) -> None:
        """Play another campaign."""
        self._take(journal)
        self._on_switch()

    def create(self, name: str, game: str, begin: Begin, again: bool = False) -> None:
        """While the guide is open, an empty campaign gives way. With `again`, so does any that was never played."""
        earlier = self.real
        unused = self.guide and earlier and earlier.revision == 1 and (again or not earlier.state.characters)
        self.open(self._folder.create(name, game, begin))
        if earlier and unused:
            earlier.journal.path.unlink()

    def remove(self, campaign_id: str) -> None:
        """`folder.restore` brings it back. If it is in play, the last played of the others or a new one follows."""
        if self.real and self.real.id == campaign_id:
            others = [each["id"] for each in self._folder.campaigns() if each["game"] in self._folder.library.games]
            self._open_first([key for key in others if key != campaign_id], self.real.game)
            self._on_switch()
        self._folder.remove(campaign_id)

    def restore_backup(self, campaign_id: str, backup_id: str) -> None:
        """And play it."""
        if self.real and self.real.id == campaign_id:
            self.real.journal.close()  # Windows moves no file that is open.
            try:
                self._folder.restore_backup(campaign_id, backup_id)
            finally:
                self._open_first([campaign_id], self.real.game)
                self._on_switch()
        else:
            self._folder.restore_backup(campaign_id, backup_id)
            self.open(self._folder.open(campaign_id))

    def reopen_if_replaced(self) -> None:
        if self.real and not self.demo and self.real.journal.was_replaced:
            try:
                self.open(self._folder.reopen(self.real.journal))
            except StorageError as error:
                self._folder.notify(str(error))

    def set_guided(self, guided: bool) -> None:
        self._folder.prefer(guided=guided)
        self.guide = not guided
