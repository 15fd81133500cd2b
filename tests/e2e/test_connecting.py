"""Connecting a model, in the page."""

import pytest
from playwright.sync_api import expect

from coldframe.testing import Call, Refuse, ScriptedModel
from tests.models.local_servers import llama_cpp
from tests.support.people import ok

pytestmark = pytest.mark.slow

PING = Call("ping", word="hello")


@pytest.fixture
def ann(serve):
    return serve(model=None, model_url=None).person("ann")


def saved(ann):
    return ok(ann.get("/api/models"))["items"]


def start_connecting(screen, url):
    screen.button("Connect a model").click()
    screen.button("Other").click()
    screen.dialog.get_by_label("Base URL").fill(url)


def test_connect_offers_the_servers_models_and_saves_what_it_found(ann, model, open_space):
    model.about |= llama_cpp(2048, vision=True)
    model.script('[MI_ACTION:{"type": "ping", "word": "hello"}]')
    screen = open_space(ann.new_space(), reduced_motion="reduce")
    start_connecting(screen, model.url)
    screen.button("List models").click()
    screen.dialog.get_by_label("The server's models").select_option("scripted")
    screen.dialog.get_by_text("Advanced").click()
    screen.dialog.get_by_label("Longest answer").fill("500")
    screen.dialog.get_by_text("Prices", exact=True).click()
    for label, price in {"Input": "1", "Output": "2", "Cache write": "3"}.items():
        screen.dialog.get_by_label(label, exact=True).fill(price)
    screen.to_dark_phone()
    assert screen.faults() == []
    screen.confirm("Connect")

    said = screen.dialog.get_by_role("status")
    expect(screen.button("Done")).to_be_visible()
    expect(said).to_contain_text("-c 32768")
    expect(said).to_contain_text("Changed the context window to 2,048 tokens, tool calling to markers")
    (only,) = saved(ann)
    assert (only["contextTokens"], only["toolMode"], only["seesImages"]) == (2048, "markers", True)
    assert (only["maxOutputTokens"], only["prices"]["cacheWrite"]) == (500, 3)


def test_a_broken_model_is_saved_only_on_purpose_and_never_under_an_earlier_tests_notice(ann, model, open_space):
    model.script(PING, Refuse(500, "Out of memory"))
    screen = open_space(ann.new_space())
    start_connecting(screen, model.url)
    screen.dialog.get_by_label("Model", exact=True).fill("scripted")
    screen.button("Test").click()
    expect(screen.dialog.get_by_role("status")).to_contain_text("called a tool")

    screen.dialog.get_by_label("Model", exact=True).fill("huge")
    expect(screen.dialog.get_by_role("status")).to_have_count(0)
    screen.confirm("Connect")
    expect(screen.dialog.get_by_role("alert")).to_contain_text("It said: Out of memory.")
    assert saved(ann) == []

    screen.confirm("Save anyway")
    expect(screen.button("Model: huge")).to_be_visible()


def test_models_of_one_name_are_told_apart_and_a_new_host_warns_of_the_key(ann, model, open_space):
    with ScriptedModel() as other:
        for server in (model, other):
            ok(ann.post("/api/models", json={"url": server.url, "model": "scripted", "key": "secret"}))
        first, second = (f"scripted ({server.url.split('/')[2]})" for server in (model, other))
        screen = open_space(ann.new_space())
        screen.choose(f"Model: {first}", second)
        screen.choose(f"Model: {second}", "Manage models")

        screen.button(f"Edit {first}").click()
        screen.dialog.get_by_label("Base URL").fill(other.url)
        expect(screen.dialog.get_by_role("status")).to_contain_text("saving this address removes it")
        screen.dialog.get_by_label("API key").fill("another")
        expect(screen.dialog.get_by_role("status")).to_have_count(0)
