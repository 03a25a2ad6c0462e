"""Which account is at the far end of a loopback connection, and which accounts are ours. Linux can tell."""

import os
import socket
import struct
import sys
from contextlib import suppress
from ipaddress import ip_address
from pathlib import Path

Address = tuple[str, int]

_TABLES = Path("/proc/net")
_MAPPED_IPV4 = bytes(10) + b"\xff\xff"
_UID_COLUMN, _INODE_COLUMN = 7, 9
# A table is read in pieces, and can skip a row while other sockets come and go.
_READINGS = 3


def own_accounts() -> frozenset[int] | None:
    """This account, root, and whoever ran `sudo`. None where the system cannot tell whose a socket is."""
    if sys.platform != "linux":
        return None
    with socket.create_server(("127.0.0.1", 0)) as server, socket.socket() as client:
        client.connect(server.getsockname())
        if socket_owner(client.getsockname(), server.getsockname()) != os.geteuid():
            return None
    behind_sudo = os.environ.get("SUDO_UID", "")
    return frozenset({0, os.geteuid(), int(behind_sudo) if behind_sudo.isdecimal() else 0})


def socket_owner(peer: Address, own: Address) -> int | None:
    """The user id of the socket at `peer` that is connected to `own`. `Guard.java` does the same."""
    for table, least_bytes in [("tcp", 4), ("tcp6", 16)] * _READINGS:
        ends = f": {_spelled(peer, least_bytes)} {_spelled(own, least_bytes)} "
        with suppress(FileNotFoundError, PermissionError), (_TABLES / table).open() as lines:
            if row := next((line.split() for line in lines if ends in line), None):
                # A socket that its program has closed has no inode, and is listed as root's.
                return None if row[_INODE_COLUMN] == "0" else int(row[_UID_COLUMN])
    return None


def _spelled(end: Address, least_bytes: int) -> str:
    """As the kernel writes it: words in the machine's byte order, with IPv4 mapped into a table of IPv6."""
    address = ip_address(end[0]).packed
    if len(address) < least_bytes:
        address = _MAPPED_IPV4 + address
    return "".join(f"{word:08X}" for (word,) in struct.iter_unpack("=I", address)) + f":{end[1]:04X}"
