"""Signed URLs of local files, as a client with no token uses them."""

import random
import socket

import httpx2
import pytest

from coldframe.web.bodies import MAX_BODY_BYTES
from tests.support.people import refusal

KEY = "media/a b?#%2F+🌱"


@pytest.fixture
def blobs(server):
    return server.app.storage.blobs


@pytest.fixture
def anyone(server):
    with httpx2.Client(base_url=server.url, verify=False, timeout=60) as client:
        yield client


def test_a_large_upload_comes_back_whole_or_in_ranges_and_can_run_no_script(blobs, anyone):
    data = random.randbytes(MAX_BODY_BYTES + 1)
    assert anyone.put(blobs.signed_upload_url(KEY, size=len(data), seconds=60), content=data).status_code == 200
    url = blobs.signed_url(KEY, content_type="video/mp4", seconds=600)

    whole, head = anyone.get(url), anyone.head(url)
    middle, end, beyond = (anyone.get(url, headers={"Range": f"bytes={span}"}) for span in ("10-19", "-5", "7000000-"))

    assert whole.content == data
    assert (head.content, head.headers["Content-Length"]) == (b"", str(len(data)))
    assert (middle.status_code, middle.content) == (206, data[10:20])
    assert middle.headers["Content-Range"] == f"bytes 10-19/{len(data)}"
    assert (end.content, beyond.status_code) == (data[-5:], 416)
    for answer in (whole, head, middle):
        assert answer.headers["Content-Type"] == "video/mp4"
        assert answer.headers["X-Content-Type-Options"] == "nosniff"
        assert answer.headers["Content-Security-Policy"].startswith("sandbox; default-src 'none'")
        assert 0 < int(answer.headers["Cache-Control"].removeprefix("private, max-age=")) <= 600


def test_a_link_allows_only_what_was_signed(server, blobs, anyone):
    blobs.put("a", b"old")
    # The same value in both, so that only the purpose tells their signatures apart.
    down = blobs.signed_url("a", content_type="3", seconds=60)
    up = blobs.signed_upload_url("a", size=3, seconds=60)

    for url in (up, up.replace("size=", "type="), "/api/blobs/a"):
        assert "not valid" in refusal(anyone.get(url), 404)
    for url in (down, down.replace("type=", "size="), up.replace("/a?", "/b?"), up.replace("size=3", "size=03")):
        assert "not valid" in refusal(anyone.put(url, content=b"new"), 404)
    assert "expired" in refusal(anyone.put(blobs.signed_upload_url("a", size=3, seconds=-1), content=b"new"), 404)
    assert "exactly 3 bytes, not 2" in refusal(anyone.put(up, content=b"ne"), 422)
    assert "exactly 3 bytes, not 5" in refusal(anyone.put(up, content=b"newer"), 413)
    assert "Content-Length" in refusal(anyone.put(up, content=iter([b"new"])), 411)
    with socket.create_connection(("127.0.0.1", httpx2.URL(server.url).port)) as broken_off:
        broken_off.sendall(f"PUT {up} HTTP/1.1\r\nHost: localhost\r\nContent-Length: 3\r\n\r\nne".encode())
        broken_off.shutdown(socket.SHUT_WR)
        broken_off.recv(1)

    assert anyone.get(down).content == b"old"
    assert blobs.list("") == ["a"]


def test_a_server_on_s3_serves_no_blobs(serve, aws):
    ann = serve(storage=aws.storage).person("ann")

    for method in ("GET", "PUT"):
        assert "S3" in refusal(ann.request(method, "/api/blobs/a"), 404)
