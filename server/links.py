"""The links that Upcard hands out, and the tokens in them."""

import hmac

from server.addresses import lan_addresses
from server.table import LiveTable


def derived_token(table: LiveTable, purpose: str) -> str:
    """It permits one thing, tells nothing of the GM's secret, and changes with it."""
    return hmac.new(table.preferences.secret.encode(), purpose.encode(), "sha256").hexdigest()[:24]


def camera_token(table: LiveTable) -> str:
    return derived_token(table, "camera")


def player_links(table: LiveTable, port: int) -> list[str]:
    on_this_network = lan_addresses() if table.phones or not table.public_url else []
    origins = [table.public_url, *(f"http://{address}:{port}" for address in on_this_network)]
    return [f"{origin}/play?code={table.preferences.join_code}" for origin in origins if origin]


def camera_links(table: LiveTable, secure_port: int | None) -> list[str]:
    """Only by HTTPS, without which a browser gives no camera."""
    origins = [table.public_url, *(f"https://{address}:{secure_port}" for address in lan_addresses() if secure_port)]
    return [f"{origin}/camera?token={camera_token(table)}" for origin in origins if origin.startswith("https:")]
