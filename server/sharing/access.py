"""Who can reach this Upcard, and the secret and the code that let them in."""

import hmac

from rules.errors import IllegalError
from server.sharing.addresses import network_name
from server.storage.folder import DataFolder, new_join_code, new_secret


def matches(given: str, secret: str) -> bool:
    return bool(secret) and hmac.compare_digest(given.encode(errors="replace"), secret.encode())


class Access:
    """The hub's lock guards it."""

    def __init__(self, folder: DataFolder, lan: bool = False, public_url: str = "", secret: str = "") -> None:
        """`lan`, `public_url` and `secret` hold for this run alone."""
        self._folder, self.given_secret = folder, secret
        if folder.preferences.phones and folder.preferences.phones_network is None:
            folder.prefer(phones_network=network_name())
        self.phones = lan or (folder.preferences.phones and folder.preferences.phones_network == network_name())
        self.public_url = public_url or folder.preferences.public_url

    @property
    def secret(self) -> str:
        return self.given_secret or self._folder.preferences.secret

    @property
    def code(self) -> str:
        return self._folder.preferences.join_code

    @property
    def gm_token(self) -> str:
        """For the GM's cookie, which a browser also sends to every other server on this computer."""
        return self._signed("gm")

    @property
    def guest_token(self) -> str:
        """Shows that its holder gave the present code. Unlike the code, it is too long to guess."""
        return self._signed(f"guest {self.code}")

    @property
    def camera_token(self) -> str:
        return self._signed("camera")

    def _signed(self, purpose: str) -> str:
        """It permits one thing, tells nothing of the secret, and changes with it."""
        # With the stored secret in the key, a token is no help in guessing a short one that a script gave.
        key = f"{self._folder.preferences.secret} {self.given_secret}"
        return hmac.new(key.encode(), purpose.encode(), "sha256").hexdigest()[:24]

    @property
    def can_be_joined(self) -> bool:
        """There is an address that a player's phone can reach."""
        return self.phones or bool(self.public_url)

    def switch_phones(self, on: bool) -> None:
        self._folder.prefer(phones=on, phones_network=network_name() if on else None)
        self.phones = on

    def set_public_url(self, url: str) -> None:
        self._folder.prefer(public_url=url)
        self.public_url = url

    def renew_code(self) -> None:
        self._folder.prefer(join_code=new_join_code())

    def renew_secret(self) -> None:
        if self.given_secret:
            raise IllegalError("UPCARD_SECRET sets the secret. Change it there, and start Upcard again.")
        self._folder.prefer(secret=new_secret())
