"""The addresses by which others reach this computer."""

import functools
import ipaddress
import socket
import time
from typing import cast
from urllib.parse import urlsplit

import getmac
import netifaces
import psutil

from rules.errors import MalformedError

LOOPBACK = "127.0.0.1"
_RESERVED_FOR_EXAMPLES = ("198.51.100.1", 9)
_FRESH_SECONDS = 3


def is_loopback(address: str | None) -> bool:
    try:
        return ipaddress.ip_address(address or "").is_loopback
    except ValueError:
        return False


def default_route_address() -> str | None:
    """Connecting a UDP socket sends nothing. It only makes the system look up the route."""
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as unused:
        return None if unused.connect_ex(_RESERVED_FOR_EXAMPLES) else unused.getsockname()[0]


def find_lan_addresses() -> list[str]:
    """The default route's first, since virtual machines and containers add addresses that no phone can reach."""
    up = {name for name, stats in psutil.net_if_stats().items() if stats.isup}
    found = [
        ipaddress.ip_address(address.address)
        for name, addresses in psutil.net_if_addrs().items()
        for address in addresses
        if name in up and address.family == socket.AF_INET
    ]
    usable = [str(address) for address in found if not (address.is_loopback or address.is_link_local)]
    default = default_route_address()
    return sorted(usable, key=lambda each: (each != default, not each.startswith("192.168."), each[:3] != "10."))


@functools.lru_cache(maxsize=1)
def _lan_addresses_in(period: float) -> list[str]:
    return find_lan_addresses()


def lan_addresses() -> list[str]:
    """Remembered for a moment: every request from a phone asks, and Windows is slow to answer."""
    return _lan_addresses_in(time.monotonic() // _FRESH_SECONDS)


def network_name() -> str:
    """Tells this network from others. Most homes and cafés use the same addresses, but no two have the same router."""
    subnets = [str(ipaddress.ip_network((address, 24), strict=False)) for address in find_lan_addresses()[:1]]
    route = cast(dict[int, tuple[str, str]], netifaces.gateways().get("default", {})).get(netifaces.AF_INET)
    router = route and getmac.get_mac_address(ip=route[0], network_request=False)
    return " ".join(filter(None, [*subnets, router]))


def own_names() -> list[str]:
    name = socket.gethostname().lower().removesuffix(".local")
    return [name, f"{name}.local", *lan_addresses()]


def public_origin(text: str) -> str:
    """A public URL as people paste it, in the form that a browser gives as its origin. Nothing stays nothing."""
    if not (text := text.strip()):
        return ""
    example = "Give one such as https://our-table.example.org."
    try:
        url = urlsplit(text if "://" in text else f"https://{text}")
        host, port = (url.hostname or "").encode("idna").decode(), url.port
    except ValueError as error:
        raise MalformedError(f"That is not a URL. {example}") from error
    plain_host = host.replace(".", "").replace("-", "").replace("_", "").replace(":", "").isalnum()
    if url.scheme not in ("http", "https") or not plain_host or url.username or len(host) > 253:
        raise MalformedError(f"That is not a web address. {example}")
    if url.path.strip("/") not in ("", "gm", "play"):
        raise MalformedError(f"Upcard needs a host name of its own, with no path after it. {example}")
    host = f"[{host}]" if ":" in host else host
    return f"{url.scheme}://{host}" + ("" if port in (None, {"http": 80, "https": 443}[url.scheme]) else f":{port}")
