"""A record as signed text, for browser storage. Only the host's secret makes a valid signature.

The text is the signature, followed by a JSON list of the record's type and its fields. A host can sign
anything, so a valid signature does not make a text trusted.
"""

import hmac
import json
import math
from dataclasses import asdict, fields
from typing import Any, get_args, get_origin

from core.exceptions import DataError
from core.room.identity import derive_key
from core.room.records import (
    MAX_LINK_LENGTH,
    Broadcast,
    Collection,
    Competition,
    Member,
    Phase,
    Question,
    Record,
    Settings,
    Submission,
    Vote,
)

RECORD_TYPES: dict[str, type[Record]] = {
    "settings": Settings,
    "member": Member,
    "broadcast": Broadcast,
    "question": Question,
    "collection": Collection,
    "competition": Competition,
    "vote": Vote,
    "submission": Submission,
}
TYPE_NAMES = {record_type: name for name, record_type in RECORD_TYPES.items()}
SIGNATURE_LENGTH, MAX_INTEGER = 32, 10**14


def _sign_payload(secret: str, payload: str) -> str:
    return derive_key(secret, f"record/{payload}")


def serialize_record(secret: str, record: Record) -> str:
    """Return `record` as text that is signed with `secret`."""
    payload = json.dumps([TYPE_NAMES[type(record)], asdict(record)], separators=(",", ":"))
    return _sign_payload(secret, payload) + payload


def _convert_value(value: Any, annotation: Any) -> Any:
    """Return the JSON `value` as the type `annotation`. Raise ValueError if it is of another type."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    match value:
        case list() if origin is tuple:
            return tuple(_convert_value(item, arguments[0]) for item in value)
        case dict() if origin is dict:
            return {_convert_value(key, str): _convert_value(value[key], arguments[1]) for key in value}
        case str() if annotation in (str, Phase):
            return annotation(value.encode().decode())  # a lone surrogate cannot be encoded
        case bool() if annotation is bool:
            return value
        case int() if annotation is int and 0 <= value < MAX_INTEGER:
            return int(value)
        case float() if annotation is float and math.isfinite(value):
            return value
    raise ValueError(f"expected a value of type {annotation}, got {str(value)[:40]!r}")


def parse_record(secret: str, text: str) -> Record | None:
    """Return the record in `text`, or None if it is not signed with `secret`, or is invalid."""
    signature, payload = text[:SIGNATURE_LENGTH], text[SIGNATURE_LENGTH:]
    if not text.isascii() or not hmac.compare_digest(signature, _sign_payload(secret, payload)):
        return None
    try:
        type_name, values = json.loads(payload)
        record_type = RECORD_TYPES[type_name]
        record = record_type(**{f.name: _convert_value(values[f.name], f.type) for f in fields(record_type)})
    except DataError, KeyError, RecursionError, TypeError, ValueError:
        return None
    # The room's limit counts `size`, which must not hide long ids or scores.
    max_length = 2 * record.size if record.owner_id else 3 * MAX_LINK_LENGTH
    return record if len(payload) <= max_length else None
