"""Git objects as the entries of a packfile: whole, or as a delta on an earlier version (see gitformat-pack).

Without deltas, each commit to a folder of 5,000 files would store another 120 kB of tree.
"""

import zlib
from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping

from dulwich.object_format import SHA1
from dulwich.objects import ShaFile
from dulwich.pack import REF_DELTA, apply_delta, pack_object_header

_LONGEST_CHAIN = 100
_ID_BYTES = 20
_LONGEST_INSERT = 0x7F
_LONGEST_COPY = 0xFFFF
_MORE = 0x80


def read(entries: Mapping[str, bytes], object_id: str) -> bytes:
    *deltas, whole = _chain(entries, object_id)
    data = zlib.decompress(whole)
    for delta in reversed(deltas):
        data = b"".join(apply_delta(data, zlib.decompress(delta)))
    return data


def write(entries: Mapping[str, bytes], new: ShaFile, earlier_id: str | None) -> bytes:
    data = new.as_raw_string()
    if earlier_id and len(list(_chain(entries, earlier_id))) < _LONGEST_CHAIN:
        delta = _delta(read(entries, earlier_id), data)
        if len(delta) < len(data) // 2:
            header = pack_object_header(REF_DELTA, bytes.fromhex(earlier_id), len(delta), SHA1)
            return bytes(header) + zlib.compress(delta)
    return bytes(pack_object_header(new.type_num, None, len(data), SHA1)) + zlib.compress(data)


def _chain(entries: Mapping[str, bytes], object_id: str) -> Iterator[bytes]:
    """The deltas that lead back from an object, and then the whole object at their end, all still compressed."""
    while True:
        entry = entries[object_id]
        body = entry[next(at for at, byte in enumerate(entry, 1) if not byte & _MORE) :]
        if entry[0] >> 4 & 0b111 != REF_DELTA:
            yield body
            return
        object_id = body[:_ID_BYTES].hex()
        yield body[_ID_BYTES:]


def _delta(old: bytes, new: bytes) -> bytes:
    """Copy the common start and end, and insert the rest. A full comparison could take quadratic time."""
    shorter = min(len(old), len(new))
    start = _longest(shorter, lambda length: old[:length] == new[:length])
    end = _longest(shorter - start, lambda length: old[-length:] == new[-length:])
    middle = new[start : len(new) - end]
    inserts = (middle[at : at + _LONGEST_INSERT] for at in range(0, len(middle), _LONGEST_INSERT))
    return b"".join(
        [
            _varint(len(old)),
            _varint(len(new)),
            *_copies(0, start),
            *(bytes([len(insert)]) + insert for insert in inserts),
            *_copies(len(old) - end, len(old)),
        ]
    )


def _longest(most: int, holds: Callable[[int], bool]) -> int:
    return bisect_left(range(1, most + 1), True, key=lambda length: not holds(length))


def _copies(start: int, end: int) -> Iterator[bytes]:
    for at in range(start, end, _LONGEST_COPY):
        # The first byte announces four bytes of offset and two of length.
        yield b"\xbf" + at.to_bytes(4, "little") + min(end - at, _LONGEST_COPY).to_bytes(2, "little")


def _varint(number: int) -> bytes:
    return bytes([number]) if number < _MORE else bytes([number % _MORE | _MORE]) + _varint(number // _MORE)
