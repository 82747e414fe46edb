"""What derives from the host's secret and from a member's token. No derivation can be reversed."""

import hmac
from hashlib import scrypt

CODE_ALPHABET = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"  # without I, L, O, 0 and 1, which are easily confused
CODE_LENGTH = 6


def derive_key(secret: str, purpose: str) -> str:
    """Return 128 bits in hexadecimal that depend on `secret` and `purpose`."""
    return hmac.digest(secret.encode(), purpose.encode(), "sha256")[:16].hex()


def derive_room_id(secret: str) -> str:
    """Return the public id of the room whose host has `secret`."""
    return derive_key(secret, "room")


def derive_member_id(token: str, room_id: str) -> str:
    """Return the id of the browser with `token` in the room `room_id`."""
    return derive_key(token, room_id)[:16]


def derive_code(room_id: str) -> str:
    """Return the join code of `room_id`.

    The code has only 30 bits. scrypt makes the search for another secret with the same code, which could
    take the code after a restart, cost about a year of CPU time.
    """
    number = int.from_bytes(scrypt(room_id.encode(), salt=b"room code", n=2**14, r=8, p=1, dklen=8))
    base = len(CODE_ALPHABET)
    return "".join(CODE_ALPHABET[number // base**position % base] for position in range(CODE_LENGTH))


def normalize_code(text: str) -> str:
    """Return the typed code `text` in capitals, without spaces and hyphens."""
    return "".join(text.replace("-", " ").split()).upper()
