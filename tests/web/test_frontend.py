"""These need the built web app, which `make setup` makes."""

import re

from tests.support.people import refusal


def test_any_page_is_the_app_and_needs_no_token(ann):
    del ann.headers["Authorization"]

    home = ann.get("/")

    assert (home.status_code, home.headers["Cache-Control"]) == (200, "no-cache"), home.text
    assert home.headers["Content-Type"].startswith("text/html")
    for path in ("/spaces/abc", "/apiary", "/%00", "/" + "x" * 5000, "/%2e%2e/frontend.py"):
        assert ann.get(path).text == home.text


def test_assets_are_cached_for_good_and_a_missing_one_is_no_page(ann):
    script = ann.get(re.search(r'src="(/assets/[^"]+)"', ann.get("/").text)[1])

    assert "javascript" in script.headers["Content-Type"]
    assert "immutable" in script.headers["Cache-Control"]
    refusal(ann.get("/assets/gone.js"), 404)


def test_an_unknown_route_is_a_problem_and_no_page(ann):
    for path in ("/api", "/api/none", "/api/spaces/", "/stream/none"):
        assert "no such route" in refusal(ann.get(path), 404)


def test_a_page_can_only_be_read(ann):
    assert "takes GET" in refusal(ann.post("/spaces"), 405)
