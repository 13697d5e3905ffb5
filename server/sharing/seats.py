"""Which phone acts for which character. A phone is known by a token, which it keeps from one campaign to the next."""

import secrets
from dataclasses import dataclass

from rules.errors import IllegalError
from server.play.shelf import Shelf
from server.sharing.access import matches
from server.storage.folder import DataFolder


@dataclass(frozen=True)
class Request:
    """A phone asks for a seat that is taken, as its own is after the address has changed."""

    id: str
    character: str
    token: str


class Seats:
    """The hub's lock guards it."""

    def __init__(self, folder: DataFolder, shelf: Shelf) -> None:
        self._folder, self._shelf = folder, shelf
        self._requests: dict[str, Request] = {}

    @property
    def _tokens(self) -> dict[str, str]:
        return self._folder.preferences.seats

    @property
    def requests(self) -> list[Request]:
        """The latest for each character of the campaign in play."""
        return [each for key, each in self._requests.items() if key in self._shelf.campaign.state.characters]

    def character_of(self, token: str) -> str | None:
        characters = self._shelf.campaign.state.characters
        return next((key for key, each in self._tokens.items() if key in characters and matches(token, each)), None)

    def take(self, character_id: str, token: str) -> str:
        """Returns the token that the phone has from now on."""
        character = self._shelf.campaign.state.character(character_id)
        if character.id in self._tokens and self.character_of(token) != character.id:
            raise IllegalError(f"Someone has already joined as {character.name}. Ask the GM for the seat.")
        self._seat(character.id, token := self._known_or_new(token))
        return token

    def ask(self, character_id: str, token: str) -> str:
        """Returns the token that will have the seat, if the GM agrees."""
        character, token = self._shelf.campaign.state.character(character_id), self._known_or_new(token)
        self._requests[character.id] = Request(secrets.token_hex(6), character.id, token)
        return token

    def answer(self, request_id: str, approve: bool) -> None:
        if not (request := next((each for each in self.requests if each.id == request_id), None)):
            raise IllegalError("That phone is no longer asking.")
        if approve:
            self._seat(request.character, request.token)
        else:
            del self._requests[request.character]

    def free(self, character_id: str) -> None:
        self._folder.prefer(seats=self._without(character_id))

    def _seat(self, character_id: str, token: str) -> None:
        self._folder.prefer(seats=self._without(self.character_of(token)) | {character_id: token})
        self._requests = {key: each for key, each in self._requests.items() if each.token != token}

    def _without(self, character_id: str | None) -> dict[str, str]:
        return {key: token for key, token in self._tokens.items() if key != character_id}

    def _known_or_new(self, token: str) -> str:
        known = [*self._tokens.values(), *(each.token for each in self._requests.values())]
        return token if any(matches(token, each) for each in known) else secrets.token_urlsafe(24)
