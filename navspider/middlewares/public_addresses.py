"""Tells the public internet from loopback, private and link-local addresses."""

from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

# IPv6 ranges whose last 32 bits are the IPv4 address that is really reached: compatible, mapped and NAT64.
_EMBEDDING = tuple(map(ip_network, ("::/96", "::ffff:0:0/96", "64:ff9b::/96")))


def is_private(host: str) -> bool | None:
    """None for a name that only DNS can judge. The host is that of a resolved URL, so `0x7f.1` is spelled out."""
    host = host.strip("[]").rstrip(".")
    try:
        address = ip_address(host)
    except ValueError:
        return True if host.rpartition(".")[2] == "localhost" else None
    if isinstance(address, IPv6Address):
        if address.is_site_local:
            return True
        embeds = any(address in network for network in _EMBEDDING)
        address = IPv4Address(address.packed[-4:]) if embeds else address.sixtofour or address
    return not address.is_global or address.is_multicast
