"""The links that Upcard hands out, and the tokens in them."""

import hmac

from server.hub import Hub
from server.sharing.addresses import lan_addresses


def derived_token(hub: Hub, purpose: str) -> str:
    """It permits one thing, tells nothing of the GM's secret, and changes with it."""
    return hmac.new(hub.preferences.secret.encode(), purpose.encode(), "sha256").hexdigest()[:24]


def camera_token(hub: Hub) -> str:
    return derived_token(hub, "camera")


def player_links(hub: Hub, port: int) -> list[str]:
    on_this_network = lan_addresses() if hub.access.phones or not hub.access.public_url else []
    origins = [hub.access.public_url, *(f"http://{address}:{port}" for address in on_this_network)]
    return [f"{origin}/play?code={hub.preferences.join_code}" for origin in origins if origin]


def camera_link(hub: Hub, origin: str) -> str:
    return f"{origin}/camera?token={camera_token(hub)}"


def camera_links(hub: Hub, port: int) -> list[str]:
    """On this network they begin by HTTP, with a page that explains the warning which HTTPS then brings."""
    public = [hub.access.public_url] if hub.access.public_url.startswith("https:") else []
    return [camera_link(hub, origin) for origin in (*public, *(f"http://{each}:{port}" for each in lan_addresses()))]
