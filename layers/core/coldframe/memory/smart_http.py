"""The fetching half of git's smart HTTP, in protocol versions 0 and 2 (see gitprotocol-http and gitprotocol-v2).

History is one line, and its objects are stored as a packfile holds them. So an answer is a slice of what is
stored, with no walk of the graph. Shallow and partial clones are not offered, and git says so itself.
"""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from io import BytesIO

from coldframe.errors import Invalid
from coldframe.memory.snapshot import Snapshot

_BRANCH = "refs/heads/main"
_FLUSH = b"0000"
_DELIMITER = b"0001"
_BAND_BYTES = 65_000
_CAPABILITIES = f"multi_ack_detailed side-band-64k thin-pack symref=HEAD:{_BRANCH} agent=coldframe"

_Request = Mapping[str, list[str]]
"""The rest of each line, by its first word."""


def advertise_v2() -> bytes:
    """Only this version can name the branch of an empty memory, without which its clone could not pull."""
    return _lines("version 2", "agent=coldframe", "ls-refs=unborn", "fetch") + _FLUSH


def advertise_v0(snapshot: Snapshot) -> bytes:
    refs = [f"{commit.id} {name}" for commit in snapshot.commits[-1:] for name in ("HEAD", _BRANCH)]
    first, *rest = refs or [f"{'0' * 40} capabilities^{{}}"]
    return _lines("# service=git-upload-pack") + _FLUSH + _lines(f"{first}\0{_CAPABILITIES}", *rest) + _FLUSH


def answer(snapshot: Snapshot, body: bytes) -> list[bytes]:
    request = _parse(body)
    if "command=ls-refs" in request:
        return [_list_refs(snapshot, request)]
    if not request:  # Before a large request, git tries its credentials with an empty one.
        return []
    positions = {commit.id: at for at, commit in enumerate(snapshot.commits)}
    wants = [line.split(" ") for line in request.get("want", [])]
    if not wants or any(want[0] not in positions for want in wants):
        return [_lines("ERR This memory has no such commit.")]
    if any(word.startswith(("deepen", "shallow")) for word in request):
        return [_lines("ERR A memory cannot be cloned shallowly. Leave out --depth.")]

    options = {*request, *wants[0]}
    common = sorted({have for have in request.get("have", []) if have in positions}, key=positions.__getitem__)
    # What follows a commit may be a delta on what precedes it, which makes the pack thin.
    after = common[-1] if common and "thin-pack" in options else None
    pack = _packfile(snapshot, after, max((want[0] for want in wants), key=positions.__getitem__))
    if "command=fetch" in request:
        if "done" in request:
            return [_lines("packfile"), *_in_band(pack)]
        if not common:
            return [_lines("acknowledgments", "NAK"), _FLUSH]
        return [
            _lines("acknowledgments", f"ACK {common[-1]}", "ready"),
            _DELIMITER,
            _lines("packfile"),
            *_in_band(pack),
        ]
    if "done" not in request:
        return [_lines(*(f"ACK {have} {state}" for have in common[-1:] for state in ("common", "ready")), "NAK")]
    return [_lines(f"ACK {common[-1]}" if common else "NAK"), *(_in_band(pack) if "side-band-64k" in options else pack)]


def _list_refs(snapshot: Snapshot, request: _Request) -> bytes:
    head = f"HEAD symref-target:{_BRANCH}" if "symrefs" in request else "HEAD"
    if snapshot.commits:
        return _lines(*(f"{snapshot.commits[-1].id} {name}" for name in (head, _BRANCH))) + _FLUSH
    return (_lines(f"unborn {head}") if "unborn" in request else b"") + _FLUSH


def _packfile(snapshot: Snapshot, after: str | None, last: str) -> Iterator[bytes]:
    entries = snapshot.history.entries
    ids = list(entries)
    sent = ids[ids.index(after) + 1 if after else 0 : ids.index(last) + 1]
    pack = b"".join([b"PACK", (2).to_bytes(4), len(sent).to_bytes(4), *(entries[object_id] for object_id in sent)])
    for at in range(0, len(pack), _BAND_BYTES):
        yield pack[at : at + _BAND_BYTES]
    yield hashlib.sha1(pack, usedforsecurity=False).digest()


def _in_band(pack: Iterator[bytes]) -> list[bytes]:
    return [*(_packet(b"\x01" + piece) for piece in pack), _FLUSH]


def _lines(*lines: str) -> bytes:
    return b"".join(_packet(f"{line}\n".encode()) for line in lines)


def _packet(data: bytes) -> bytes:
    return b"%04x%b" % (len(data) + 4, data)


def _parse(body: bytes) -> _Request:
    request = defaultdict(list)
    read = BytesIO(body).read
    while header := read(4):
        if header in (_FLUSH, _DELIMITER):
            continue
        length = int(header, 16) - 4 if re.fullmatch(rb"[0-9a-fA-F]{4}", header) else -1
        line = read(length)
        if len(line) != length:
            raise Invalid("The body is not a request in git's protocol.")
        word, _, rest = line.decode(errors="replace").removesuffix("\n").partition(" ")
        request[word].append(rest)
    return dict(request)
