"""From bytes to text."""

import io
import re
from itertools import islice

import chardetng_py
import webencodings

from core.exceptions import DataError
from core.tables.records import Note, Reading, make_question
from core.tables.schema import Correction

# For the user to choose from. Stored URLs contain these names.
ENCODINGS = (
    *("utf-8", "cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1257", "iso8859-2"),
    *("mac-roman", "cp850", "cp932", "gbk", "utf-16-le", "utf-16-be", "utf-32"),
)
WESTERN_HINT = b"de"  # a top-level domain, which makes Windows-1252 win among the Latin encodings
MAX_CONTROL_FRACTION = 0.01
SAMPLE_LINES, SAMPLE_BYTES = 500, 200_000


def _detect_encoding(raw: bytes, hint: bytes | None) -> webencodings.Encoding:
    # ASCII lines carry no evidence, and the detector reads only about 4 MB a second.
    lines = islice((line for line in io.BytesIO(raw) if not line.isascii()), SAMPLE_LINES)
    sample = b"".join([*lines, b"\n"])[:SAMPLE_BYTES].rstrip(
        bytes(range(0x80, 0x100))
    )  # not half a character
    return webencodings.lookup(chardetng_py.detect(sample, allow_utf8=True, tld=hint))


def decode_text(raw: bytes, encoding: str) -> tuple[str, str]:
    """Return `raw` as text, and its encoding: `encoding`, or else the marked or the detected one."""
    try:
        if encoding:
            text = raw.decode(encoding).removeprefix("\ufeff")
        else:
            text, detected = webencodings.decode(raw, _detect_encoding(raw, WESTERN_HINT), errors="strict")
            encoding = detected.codec_info.name
    except UnicodeDecodeError as error:
        raise DataError("wrong_encoding" if encoding else "not_text", encoding=encoding) from error
    sample = text[:100_000]
    if len(re.findall("[\x00-\x08\x0e-\x19]", sample)) > MAX_CONTROL_FRACTION * len(sample):
        raise DataError("not_text")
    return text.replace("\0", "").removesuffix("\x1a"), encoding


def format_sample(raw: bytes, encoding: str) -> str:
    """Return the first few non-ASCII words of `raw` as `encoding` reads them, to choose an encoding by."""
    first = re.search(rb"[\x80-\xff]", raw)
    start = max(0, first.start() - 20) if first else 0
    words = re.findall(rb"[A-Za-z]{0,20}[\x80-\xff][A-Za-z\x80-\xff]{0,20}", raw[start : start + 20_000])
    return b" ".join(list(dict.fromkeys(words))[:3]).decode(encoding, errors="backslashreplace")


def list_encoding_questions(raw: bytes) -> list[Note]:
    """Return a question if `raw` reads differently with and without the preference for Western European."""
    names = [_detect_encoding(raw, hint).codec_info.name for hint in (WESTERN_HINT, None)]
    samples = {name: format_sample(raw, name) for name in names if name in ENCODINGS}
    if len(set(samples.values())) < 2:
        return []
    if (
        turkish := format_sample(raw, "cp1254")
    ) not in samples.values():  # which the detector seldom suggests
        samples["cp1254"] = turkish
    readings = [
        Reading("encoding", (Correction(0, "encoding", name),), {"encoding": name, "sample": sample})
        for name, sample in samples.items()
    ]
    return [make_question("which_encoding", readings)]
