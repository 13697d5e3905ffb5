"""What the GM puts on the TV between tasks: the invitation to join, or the evening's recap."""

from dataclasses import dataclass
from typing import Literal

from rules.state import Json
from rules.views import Viewer, reveal
from server.play.campaign import Campaign


def _place(campaign: Campaign) -> tuple[str, str | None]:
    return campaign.id, campaign.state.latest.id if campaign.state.latest else None


def _task(campaign: Campaign) -> str | None:
    active, headline = reveal((campaign.task.active, campaign.task.headline), Viewer())
    return headline if active else None


@dataclass(frozen=True)
class Screen:
    show: Literal["invitation", "recap"]
    content: Json
    place: tuple[str, str | None]
    task: str | None
    revision: int
    characters: frozenset[str]

    @classmethod
    def over(cls, campaign: Campaign, show: Literal["invitation", "recap"], content: Json) -> "Screen":
        characters = frozenset(campaign.state.characters)
        return cls(show, content, _place(campaign), _task(campaign), campaign.revision, characters)

    def after_a_change(self, campaign: Campaign) -> "Screen | None":
        """It gives way when play goes on. A recap gives way to any change, which may have outdated it."""
        now = self.over(campaign, self.show, self.content)
        if now.place != self.place or (self.show == "recap" and now.revision != self.revision):
            return None
        if now.characters != self.characters:  # A newcomer can change the task in hand, with nothing played.
            return now
        return self if now.task in (None, self.task) else None
