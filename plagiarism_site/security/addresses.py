"""Who a request comes from, for the rate limits."""

from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address

from django.conf import settings
from django.http import HttpRequest


def client_address(request: HttpRequest) -> str:
    """Each proxy appends its peer to X-Forwarded-For. What stands before those entries is the client's to invent."""
    peer = _parse(request.META.get("REMOTE_ADDR", ""))
    # `serve` listens on loopback, where other people's requests can only come through a proxy.
    proxies = max(settings.PROXIES, peer is None or peer.is_loopback)
    forwarded = request.headers.get("X-Forwarded-For", "").split(",")
    address = _parse(forwarded[-proxies]) if 0 < proxies <= len(forwarded) else None
    address = address or peer
    # One IPv6 subscriber holds a whole /64.
    return str(IPv6Network((int(address), 64), strict=False) if isinstance(address, IPv6Address) else address)


def _parse(text: str) -> IPv4Address | IPv6Address | None:
    try:
        address = ip_address(text.strip())
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address
