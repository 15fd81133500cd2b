"""What holds across the dialects: which one is chosen, the answer's limit, and what a turn imports."""

import json
import subprocess
import sys

import pytest

from coldframe.app import Settings
from coldframe.models.chat import Usage
from coldframe.models.config import ModelConfig
from coldframe.models.prices import Prices
from coldframe.testing import Frames, Refuse
from tests.models.asking import ask, client
from tests.support.people import ok


@pytest.mark.parametrize(
    ("url", "dialect"),
    [
        ("https://api.openai.com/v1", "responses"),
        ("https://EU.api.openai.com:443/v1/", "responses"),
        ("https://api.openai.com/v1/chat/completions", "responses"),
        ("https://ours.openai.azure.com/openai/v1/", "responses"),
        ("https://api.anthropic.com/v1", "anthropic"),
        ("https://ours.services.ai.azure.com/anthropic/v1/messages", "anthropic"),
        ("https://bedrock-runtime.eu-west-1.amazonaws.com", "bedrock"),
        ("https://bedrock-runtime.eu-west-1.amazonaws.com/openai/v1", "chat"),
        ("https://generativelanguage.googleapis.com/v1beta/openai/", "chat"),
        ("https://openrouter.ai/api/v1", "chat"),
        ("https://api.openai.com.example.org/v1", "chat"),
        ("http://localhost:1234/v1/responses", "responses"),
        ("http://localhost:1234/v1/messages", "anthropic"),
        ("http://messages", "chat"),
    ],
)
def test_the_dialect_follows_from_a_known_host_or_else_from_the_route(url, dialect):
    assert ModelConfig(url=url, model="m").dialect == dialect


@pytest.mark.parametrize("host", ["https://api.anthropic.com", "https://api.openai.com"])
def test_a_providers_bare_host_gets_its_version(host):
    assert ModelConfig(url=f"{host}/", model="m").url == f"{host}/v1"


@pytest.mark.parametrize(("given", "dialect"), [(None, "anthropic"), ("chat", "chat")])
def test_a_dialect_that_is_given_wins(serve, provider, given, dialect):
    provider.answers += [Frames([], 404)] * 20
    url = f"{provider.url}/v1/messages"
    variables = {"COLDFRAME_MODEL": "m", "COLDFRAME_MODEL_URL": url, "COLDFRAME_MODEL_DIALECT": given or ""}
    ann = serve(model=None, model_url=None).person("ann")

    added = ok(ann.post("/api/models", json={"url": url, "model": "m"} | ({"dialect": given} if given else {})))

    assert (added["dialect"], added["url"]) == (dialect, f"{provider.url}/v1")
    assert Settings.read(variables).chat_model().dialect == dialect


LIMITS = {
    "chat": lambda body: body.get("max_tokens"),
    "responses": lambda body: body.get("max_output_tokens"),
    "anthropic": lambda body: body["max_tokens"],
    "bedrock": lambda body: body["inferenceConfig"]["maxTokens"],
}


@pytest.mark.parametrize(
    ("dialect", "default"), [("chat", None), ("responses", None), ("anthropic", 32_000), ("bedrock", 32_000)]
)
def test_the_output_limit_is_sent_and_is_at_most_half_of_the_window(provider, dialect, default):
    provider.answers += [Frames([], 401)] * 3
    for limit in (None, 500, 200_000):
        ask(client(provider, dialect=dialect, region="eu-west-1", context_tokens=200_000, max_output_tokens=limit))
    assert [LIMITS[dialect](provider.body(n)) for n in range(3)] == [default, 500, 100_000]


def test_the_prompt_leaves_room_for_the_output_limit(serve, model):
    chat = serve(context_tokens=40_000, max_output_tokens=20_000).person("ann").new_space().new_session()
    too_long = Refuse(400, "input length and `max_tokens` exceed context limit")
    model.respond = lambda body: too_long if len(json.dumps(body)) // 4 + body["max_tokens"] > 40_000 else "Fits."

    assert chat.ask("word " * 19_000).text == "Fits."
    assert len(model.requests) == 1


@pytest.mark.parametrize(("cache_write", "cost"), [(None, 1 + 0.2 + 3.75 + 10), (2, 1 + 0.2 + 6 + 10)])
def test_a_cache_write_has_its_own_price(cache_write, cost):
    usage = Usage(input_tokens=6 * 10**6, output_tokens=10**6, cached_tokens=2 * 10**6, cache_write_tokens=3 * 10**6)
    assert Prices(input=1, output=10, cached=0.1, cache_write=cache_write).of(usage) == pytest.approx(cost)


A_TURN = """
import json, sys, threading, urllib.request
from coldframe.app import App, Settings
from coldframe.web.local import LocalServer

app = App(Settings(data=sys.argv[1], model="scripted", model_url=sys.argv[2]))
token = app.accounts.issue_token(app.accounts.ensure("ann"), "Test").token
server = LocalServer(app, port=0)
threading.Thread(target=server.run).start()

def post(path, **body):
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
    return urllib.request.urlopen(urllib.request.Request(server.url + path, json.dumps(body).encode(), headers)).read()

try:
    space = json.loads(post("/api/spaces", name="Plans"))["id"]
    session = json.loads(post("/api/sessions", spaceId=space))["id"]
    answered = b"Hello!" in post(f"/stream/sessions/{session}/turns", message="Hi")
    print(answered, sorted({"openai", "anthropic", "httpx2", "botocore"} & set(sys.modules)))
finally:
    server.stop()
"""


def test_a_chat_turn_imports_no_providers_package(model, tmp_path):
    model.script("Hello!")
    assert subprocess.check_output([sys.executable, "-c", A_TURN, tmp_path, model.url], text=True).strip() == "True []"
