"""What the GM puts on the TV between tasks: the invitation to join, or the evening's recap."""

from dataclasses import dataclass
from typing import Literal, TypedDict

from rules.views import Viewer, reveal
from server.play.campaign import Campaign
from server.views.recap import CharacterRecap, Moment


class Invitation(TypedDict):
    show: Literal["invitation"]
    link: str
    code: str


class Recap(TypedDict):
    show: Literal["recap"]
    characters: list[CharacterRecap]
    moments: list[Moment]


def _place(campaign: Campaign) -> tuple[str, str | None]:
    return campaign.id, campaign.state.latest.id if campaign.state.latest else None


def _task(campaign: Campaign) -> object:
    """What has been called, laid and dealt for the task in hand, if there is one."""
    task = campaign.task
    active, *shown = reveal((task.active, task.headline, task.sides, task.board), Viewer())
    order = [(turn.id, turn.value, turn.current) for turn in task.order]
    return (shown, order) if active or order else None


@dataclass(frozen=True)
class _Moment:
    """Where play stood."""

    place: tuple[str, str | None]
    task: object
    revision: int
    characters: frozenset[str]

    @classmethod
    def of(cls, campaign: Campaign) -> "_Moment":
        return cls(_place(campaign), _task(campaign), campaign.revision, frozenset(campaign.state.characters))


class Screen:
    """The hub's lock guards it."""

    def __init__(self) -> None:
        self.showing: Invitation | Recap | None = None
        self._since: _Moment | None = None

    def show(self, campaign: Campaign, content: Invitation | Recap | None) -> None:
        """With None, the TV goes back to the game."""
        self.showing, self._since = content, _Moment.of(campaign)

    def follow(self, campaign: Campaign, code: str | None) -> None:
        """It gives way when play goes on. A recap gives way to any change, which may have outdated it.

        `code` is the one for joining, if anyone can join.
        """
        if not (self.showing and (since := self._since)):
            return
        now = _Moment.of(campaign)
        outdated = now.revision != since.revision if self.showing["show"] == "recap" else self.showing["code"] != code
        if outdated or now.place != since.place:
            self.showing = None
        elif now.characters != since.characters:  # A newcomer can change the task in hand, with nothing played.
            self._since = now
        elif now.task not in (None, since.task):
            self.showing = None
