import pytest

from coldframe.testing import Call, Gate, Refuse, ScriptedModel, Step
from tests.support.jobs import cast, settled
from tests.support.people import ok, refusal

KEY = "sk-0123456789-never-shown"


@pytest.fixture
def server(serve):
    return serve(model=None, model_url=None)


@pytest.fixture
def other():
    with ScriptedModel(respond=lambda _: "The other one.") as scripted:
        yield scripted


def config(model, **fields):
    return {"url": model.url, "model": "scripted", **fields}


def add(person, model, **fields):
    return ok(person.post("/api/models", json=config(model, **fields)))["id"]


def test_a_model_is_connected_and_changed_on_every_server_with_no_restart(storage, serve, model, other, ann, chat):
    elsewhere = chat.seen_by(serve(model=None, model_url=None).person("ann"))
    assert "No model is connected" in elsewhere.ask().error
    model.script("The first one.")

    id = add(ann, model)
    assert elsewhere.ask().text == "The first one."
    ok(ann.put(f"/api/models/{id}", json=config(other)))
    assert elsewhere.ask().text == "The other one."
    ok(ann.delete(f"/api/models/{id}"))
    assert "No model is connected" in elsewhere.ask().error


def test_a_session_chooses_among_the_models(model, other, ann, board, chat):
    model.respond = lambda _: "The first one."
    first, second = add(ann, model), add(ann, other)
    picky = board.new_session()

    ok(ann.patch(picky.path, json={"modelId": second}))
    assert (chat.ask().text, picky.ask().text) == ("The first one.", "The other one.")

    ok(ann.post(f"/api/models/{second}/default"))
    ok(ann.patch(picky.path, json={"modelId": first}))
    assert (chat.ask().text, picky.ask().text) == ("The other one.", "The first one.")

    ok(ann.delete(f"/api/models/{first}"))
    assert picky.ask().text == "The other one."
    assert "no such model" in refusal(ann.patch(picky.path, json={"modelId": first}), 404)


def test_a_queued_message_and_a_report_go_to_the_model_that_the_chat_has_by_then(model, other, ann, chat):
    talking, working = Gate(), Gate()
    go = [Call("spawn_sub_agent", type="generic", prompt="Work"), Step(talking, "Ok.")]
    heard = cast(model, {"Go": go, "Work": [Step(working, "Done.")]})
    ok(ann.patch(chat.path, json={"modelId": add(ann, model)}))
    with chat.asking("Go"), chat.asking("Private") as queued:
        ok(ann.patch(chat.path, json={"modelId": add(ann, other)}))
        talking.open()
        assert queued.finish().text == "The other one."
    working.open()
    settled(chat)
    assert [message["content"] for message in chat.messages()[-2:]] == ["Done.", "The other one."]
    assert {request.message for request in heard} == {"Go", "Work"}


def test_others_see_a_models_name_but_not_its_address(server, model, ann):
    id = add(ann, model, name="House model")

    listed = ok(server.person("bo").get("/api/models"))

    assert listed["items"] == [
        {"id": id, "name": "House model", "model": "scripted", "isDefault": True, "seesImages": False}
    ]
    assert ok(ann.get("/api/models"))["items"][0]["url"] == model.url
    assert all(name in str(listed["presets"]) for name in ("OpenAI", "Bedrock", "OpenRouter", "Ollama", "llama.cpp"))


def test_the_test_button_says_whether_a_model_works_and_stores_nothing(other, ann):
    other.key = KEY

    wrong = ok(ann.post("/api/models/check", json=config(other, key="wrong")))
    right = ok(ann.post("/api/models/check", json=config(other, key=KEY)))

    assert (wrong["ok"], right["ok"]) == (False, True)
    assert "key is wrong" in wrong["detail"]
    assert ok(ann.get("/api/models"))["items"] == []


def test_a_stored_key_is_kept_for_its_own_server_and_sent_to_no_other(model, other, ann):
    id = add(ann, model, key=KEY)

    assert ok(ann.put(f"/api/models/{id}", json=config(model, name="Renamed")))["hasKey"]
    ok(ann.post("/api/models/check", params={"id": id}, json=config(other)))
    assert not ok(ann.put(f"/api/models/{id}", json=config(other)))["hasKey"]
    assert other.headers
    assert KEY not in str(other.headers)


def test_a_key_is_in_no_answer_and_no_log_even_if_the_provider_quotes_it(caplog, serve, model):
    caplog.set_level("DEBUG", "coldframe")
    ann = serve(model_key=KEY).person("ann")
    chat = ann.new_space().new_session()
    model.script(*(Refuse(status, f"Not with the key {KEY}.") for status in (400, 401, 403)))
    answers = [ann.post("/api/models", json=config(model, key=KEY))]
    id = ok(answers[0])["id"]

    answers += [
        ann.post(chat.turns_path, json={"message": "Hi"}),
        ann.post(chat.turns_path, json={"message": "Hi", "modelId": id}),
        ann.post("/api/models/check", params={"id": id}, json=config(model)),
        ann.post("/api/models", json=config(model, key=f"{KEY} é")),
        ann.post("/api/models", json={"key": KEY}),
        ann.post("/api/models", json=config(model, url=f"{model.url}?key={KEY}")),
        ann.post("/api/models", content=f'{{"key": "{KEY}", ', headers={"Content-Type": "application/json"}),
        ann.get("/api/models"),
        ann.get(f"{chat.path}/messages"),
    ]

    assert [headers["authorization"] for headers in model.headers] == [f"Bearer {KEY}"] * 3
    assert caplog.text
    assert KEY not in caplog.text + "".join(answer.text for answer in answers)


def test_the_model_that_variables_set_is_not_changed_in_the_page(serve):
    assert "COLDFRAME_MODEL" in refusal(serve().person("ann").delete("/api/models/environment"), 422)
