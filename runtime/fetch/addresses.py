"""Tells public hosts from private ones, and connects to the very addresses that were checked."""

from __future__ import annotations

import asyncio
import socket
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from aiohttp.abc import AbstractResolver, ResolveResult

_HOLDING_IPV4 = tuple(map(ip_network, ("::ffff:0:0/96", "64:ff9b::/96", "::/96")))


def look_up(host: str) -> list[str]:
    return [str(found[4][0]) for found in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]


def is_private(text: str) -> bool:
    """Loopback, private, link-local and every other address that is not on the public internet."""
    address = ip_address(text)
    if isinstance(address, IPv6Address):
        if any(address in network for network in _HOLDING_IPV4):
            address = IPv4Address(address.packed[-4:])
        elif address.is_site_local or address.is_reserved:
            return True
        else:
            address = address.sixtofour or address
    return not address.is_global or address.is_multicast


class PinningResolver(AbstractResolver):
    """Looks each name up once, so that a host cannot pass the check with one address and be reached at another."""

    def __init__(self) -> None:
        self._known: dict[str, list[str]] = {}
        self._privacy: dict[str, set[bool]] = {}

    async def _addresses(self, host: str) -> list[str]:
        if host not in self._known:
            self._known.setdefault(host, await asyncio.to_thread(look_up, host))
        return self._known[host]

    async def privacy(self, host: str) -> set[bool]:
        """Holds True if some address of the host is private, and False if some address is public."""
        if host not in self._privacy:
            self._privacy[host] = set(map(is_private, await self._addresses(_connected_as(host))))
        return self._privacy[host]

    async def resolve(self, host: str, port: int = 0, family: int = socket.AF_INET) -> list[ResolveResult]:
        flags = socket.AI_NUMERICHOST | socket.AI_NUMERICSERV
        return [
            ResolveResult(
                hostname=host,
                host=address,
                port=port,
                family=socket.AF_INET6 if ":" in address else socket.AF_INET,
                proto=0,
                flags=flags,
            )
            for address in await self._addresses(_connected_as(host))
        ]

    async def close(self) -> None:
        pass


def _connected_as(host: str) -> str:
    """aiohttp makes several final dots one."""
    return f"{host.rstrip('.')}." if host.endswith("..") else host
