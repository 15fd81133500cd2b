import itertools

import pytest

from coldframe.models.catalog import ModelCatalog
from coldframe.models.config import ModelConfig
from coldframe.models.discovery import Findings, discover, is_hosted
from coldframe.testing import Frames, Gate, Pause, ScriptedModel
from coldframe.testing.server import LoopbackServer
from tests.models.asking import ask
from tests.models.local_servers import listing, llama_cpp, lm_studio, ollama
from tests.support.people import eventually

OLD_STUDIO = {"id": "scripted", "type": "llm", "state": "loaded", "loaded_context_length": 8192}
ROUTER = {
    "/props": {"role": "router", "default_generation_settings": {"n_ctx": 0}},
    "/props?model=scripted&autoload=false": llama_cpp(8192, tools=True)["/props"],
}
OPENROUTER = {"supported_parameters": ["top_p"], "architecture": {"input_modalities": ["text", "image"]}}
ANTHROPIC = {"max_input_tokens": 200_000, "capabilities": {"image_input": {"supported": True}}}


def config(server, **fields):
    return ModelConfig(url=server.url, model="scripted", **fields)


@pytest.mark.parametrize(
    ("about", "expected"),
    [
        (llama_cpp(), ("llama.cpp", 2048, False, False, False)),
        (ROUTER, ("llama.cpp", 8192, False, True, False)),
        (ollama(16384, can=["vision"]), ("Ollama", 16384, False, False, True)),
        (ollama(), ("Ollama", 4096, True, True, False)),
        (ollama(parameters='stop "x"\nnum_ctx   65536'), ("Ollama", 40960, False, True, False)),
        (ollama(remote_host="https://ollama.example"), ("Ollama", 40960, False, True, False)),
        (lm_studio(8192), ("LM Studio", 8192, False, True, True)),
        (lm_studio(), ("LM Studio", 4096, True, True, True)),
        ({"/api/v0/models": {"data": [OLD_STUDIO]}}, ("LM Studio", 8192, False, None, False)),
        (listing(owned_by="vllm", max_model_len=32768), ("vLLM", 32768, False, None, None)),
        (listing(context_length=64000, **OPENROUTER), (None, 64000, False, False, True)),
        (listing(**ANTHROPIC), (None, 200_000, False, None, True)),
        (listing(context_length="many", capabilities=[]) | {"/props": [1]}, (None, None, False, None, None)),
    ],
)
def test_each_kind_of_server_is_understood(about, expected):
    with ScriptedModel(about=about) as server:
        found = discover(config(server), 20)
    assert (found.server, found.context_tokens, found.window_assumed, found.tools, found.sees_images) == expected
    assert "scripted" in found.models


@pytest.mark.parametrize(
    ("url", "hosted"),
    [
        ("https://api.openai.com/v1", True),
        ("https://mine.openai.azure.com/openai/v1", True),
        ("https://mine.westus.cloudapp.azure.com/v1", False),
        ("https://myopenai.com/v1", False),
    ],
)
def test_only_known_providers_count_as_hosted(url, hosted):
    assert is_hosted(ModelConfig(url=url, model="any")) == hosted


@pytest.mark.parametrize(
    ("answer", "seconds", "expected"),
    [
        (lambda elsewhere: Frames([], 307, {"Location": f"{elsewhere}/models"}), 20, Findings()),
        (lambda _: Frames(itertools.repeat(b" " * 100_000)), 20, Findings()),
        (lambda _: Frames(itertools.cycle([b" ", Pause(0.01)])), 0.2, None),
    ],
)
def test_a_redirect_a_flood_and_a_trickle_tell_nothing(server, answer, seconds, expected):
    unruly = LoopbackServer(lambda _: answer(server.url))
    try:
        assert discover(config(unruly, key="secret"), seconds) == expected
    finally:
        unruly.stop()
    assert server.connections == 0


def test_the_variables_model_follows_its_server_which_is_asked_once(serve, model):
    model.about |= llama_cpp(window=20_000, vision=True)
    model.script("One.", "Two.")
    server = serve()
    server.app.models.discover(wait=True)
    assert model.requests == []

    ann = server.person("ann")
    chat = ann.new_space().new_session()
    assert [chat.ask("Hello").text for _ in range(2)] == ["One.", "Two."]

    assert "tools" not in model.requests[0]
    assert [question.path for question in model.questions] == ["/v1/models", "/props"]
    shown = ann.get("/api/models").json()["items"][0]
    assert (shown["contextTokens"], shown["toolMode"], shown["seesImages"]) == (20_000, "markers", True)
    assert "-c 32768" in server.app.models.choose(None).window_advice


def test_a_server_never_widens_what_was_set(embedded):
    with ScriptedModel(about=llama_cpp(32768, tools=True, vision=True)) as server:
        given = config(server, context_tokens=8000, tool_mode="markers", sees_images=False)
        catalog = ModelCatalog(embedded.records, environment=given)
        assert catalog.discover(wait=True).in_force[0] == given
    assert "allows 32,768 tokens" in catalog.choose(None).window_advice


def test_a_variable_that_turns_images_off_holds(serve, model):
    model.about |= llama_cpp(vision=True)
    config, _ = serve(model_sees_images=False).app.models.discover(wait=True).in_force
    assert (config.context_tokens, config.sees_images) == (2048, False)


def test_an_assumed_window_is_corrected_once_the_model_has_loaded(embedded):
    with ScriptedModel("OK", about=ollama()) as server:
        catalog = ModelCatalog(embedded.records, environment=config(server))
        catalog.discover(wait=True)
        assert catalog.choose(None).context_tokens == 4096

        server.about |= ollama(16384)
        ask(catalog.choose(None).chat)
        catalog.discover(wait=True)
    assert catalog.choose(None).context_tokens == 16384


def test_a_stored_model_follows_its_server_too(serve, model):
    model.about |= ollama(8192)
    models = serve(model=None, model_url=None).app.models
    models.add(config(model))
    assert model.questions == []
    eventually(lambda: models.choose(None).context_tokens == 8192)


def test_a_turn_does_not_wait_for_the_answer(serve, model):
    gate = Gate()
    model.script("Hello.")
    slow = LoopbackServer(lambda request: Frames([gate]) if request.method == "GET" else model._handle(request))
    try:
        server = serve(model_url=f"{slow.url}/v1")
        gate.wait_reached()
        assert server.person("ann").new_space().new_session().ask("Hi").text == "Hello."
        assert not gate.wait_hung_up(0)
    finally:
        slow.stop()
    assert "tools" in model.requests[0]
