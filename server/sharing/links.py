"""The links that Upcard hands out, and the tokens in them."""

import hmac

from server.hub import LiveTable
from server.sharing.addresses import lan_addresses


def derived_token(table: LiveTable, purpose: str) -> str:
    """It permits one thing, tells nothing of the GM's secret, and changes with it."""
    return hmac.new(table.preferences.secret.encode(), purpose.encode(), "sha256").hexdigest()[:24]


def camera_token(table: LiveTable) -> str:
    return derived_token(table, "camera")


def player_links(table: LiveTable, port: int) -> list[str]:
    on_this_network = lan_addresses() if table.phones or not table.public_url else []
    origins = [table.public_url, *(f"http://{address}:{port}" for address in on_this_network)]
    return [f"{origin}/play?code={table.preferences.join_code}" for origin in origins if origin]


def camera_link(table: LiveTable, origin: str) -> str:
    return f"{origin}/camera?token={camera_token(table)}"


def camera_links(table: LiveTable, port: int) -> list[str]:
    """On this network they begin by HTTP, with a page that explains the warning which HTTPS then brings."""
    public = [table.public_url] if table.public_url.startswith("https:") else []
    return [camera_link(table, origin) for origin in (*public, *(f"http://{each}:{port}" for each in lan_addresses()))]
