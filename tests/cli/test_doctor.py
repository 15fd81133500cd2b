"""The doctor, on machines made of stand-in programs."""

import pytest

from coldframe.cli.doctor import examine
from coldframe.stacks import programs
from coldframe.testing import ScriptedModel
from tests.models.local_servers import llama_cpp, ollama


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Puts a script on an otherwise empty PATH."""
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("CHROMIUM", "chromium")

    def install(name, script=":"):
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)

    return install


def test_a_bare_machine_is_told_what_to_install_and_what_for(install, monkeypatch, capsys):
    monkeypatch.setenv("COLDFRAME_LEASE_SECONDS", "soon")

    assert not examine()

    said = capsys.readouterr().out
    assert "LACKING Valid settings" in said
    assert "COLDFRAME_LEASE_SECONDS" in said
    assert "LACKING Gitea: for coding sub-agents" in said
    for advice in ("install git", "conda-forge gitea", "opencode-ai@1.", "ripgrep", "bubblewrap", "install chromium"):
        assert advice in said
    assert len(programs.missing()) == 4


def test_a_sandbox_is_lacking_unless_the_operator_does_without_it_by_name(install, monkeypatch, capsys):
    examine()
    refused = capsys.readouterr().out
    monkeypatch.setenv("COLDFRAME_STACK_UNCONFINED", "true")
    examine()

    assert "LACKING bubblewrap" in refused
    assert "COLDFRAME_STACK_UNCONFINED=true" in refused
    assert "note    bubblewrap" in capsys.readouterr().out


def test_a_machine_with_every_program_lacks_none_and_no_key_is_printed(install, model, monkeypatch, capsys):
    model.about |= llama_cpp(32768)
    for name in ("git", "gitea", "rg", "bwrap", "chromium"):
        install(name)
    install("opencode", "echo 1.20.0")
    for name, value in {"MODEL": "small", "MODEL_URL": model.url, "MODEL_KEY": "sk-secret"}.items():
        monkeypatch.setenv(f"COLDFRAME_{name}", value)

    healthy = examine()

    said = capsys.readouterr().out
    # Whether the page is built depends on the checkout.
    assert healthy == ("LACKING The page" not in said)
    assert said.count("LACKING") == (0 if healthy else 1)
    assert "note " not in said
    assert "A model (small" in said
    assert "sk-secret" not in said
    assert (programs.missing(), programs.confinement_warning()) == ([], None)


def test_a_models_server_is_asked_for_its_window_and_gets_no_chat_request(install, model, monkeypatch, capsys):
    model.about |= llama_cpp(2048)
    monkeypatch.setenv("COLDFRAME_MODEL", "scripted")
    monkeypatch.setenv("COLDFRAME_MODEL_URL", model.url)

    examine()

    said = capsys.readouterr().out
    assert "note    A model (scripted, with a window of 2,048 tokens, tool mode markers)" in said
    assert "-c 32768. Then restart Coldframe." in said
    assert model.requests == []


@pytest.mark.parametrize(
    ("about", "advice"),
    [
        (None, "Start the server at http://127.0.0.1"),
        ({}, "taken to be 128,000 tokens"),
        (ollama(), "only Ollama's default"),
        (ollama(8192), "gets fewer tools. Raise Context length"),
    ],
)
def test_a_model_is_not_ok_while_its_window_is_unknown_or_small(install, monkeypatch, capsys, about, advice):
    with ScriptedModel(about=about) as server:
        monkeypatch.setenv("COLDFRAME_MODEL", "scripted")
        monkeypatch.setenv("COLDFRAME_MODEL_URL", server.url)
        if about is not None:
            examine()
    if about is None:
        examine()

    said = capsys.readouterr().out
    assert "note    A model (scripted" in said
    assert advice in said


@pytest.mark.parametrize(("script", "cause"), [("echo 2.0.1", "is at version 2.0.1"), ("exit 1", "--version` fails")])
def test_a_program_that_is_there_but_will_not_do_is_named_with_the_cause(install, script, cause):
    install("opencode", script)
    install("bwrap", "echo 'No permissions to create a namespace' >&2; exit 1")

    assert any(cause in problem and "npm install" in problem for problem in programs.missing())
    assert "not confined" in programs.confinement_warning()
    assert "No permissions to create a namespace" in programs.confinement_warning()
