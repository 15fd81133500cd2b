"""The outside programs that a stack runs, and what this machine lacks of them."""

import os
import re
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path

OPENCODE_VERSION = "1.19.5"
"""The one that the tests run. Another major version has another server API."""
GITEA_VERSION = "1.25.5"

OPENCODE_OFFLINE = {
    "OPENCODE_PURE": "1",
    "OPENCODE_DISABLE_AUTOUPDATE": "1",
    "OPENCODE_DISABLE_CLAUDE_CODE": "1",
    "OPENCODE_DISABLE_DEFAULT_PLUGINS": "1",
    "OPENCODE_DISABLE_EXTERNAL_SKILLS": "1",
    "OPENCODE_DISABLE_LSP_DOWNLOAD": "1",
    "OPENCODE_DISABLE_MODELS_FETCH": "1",
    "OPENCODE_DISABLE_PROJECT_CONFIG": "1",
    "OPENCODE_DISABLE_SHARE": "1",
}
"""Without these, OpenCode looks for updates, downloads parts of itself, and loads code that a repository names."""

BUBBLEWRAP_ISOLATION = ("--unshare-all", "--share-net", "--die-with-parent", "--new-session", "--cap-drop", "ALL")

_PROBE_SECONDS = 30
_UNCONFINED_REACH = "read, change and run all that the server's user can, Coldframe's data and keys included"


@dataclass(frozen=True)
class Program:
    command: str
    name: str
    purpose: str
    install: str
    major: str | None = None
    """The only major version that will do."""

    def problem(self) -> str | None:
        """What is wrong with this machine's copy, and how to put that right."""
        path = shutil.which(self.command)
        if not path:
            return f"{self.name} is not on PATH. {self.install}"
        if not self.major:
            return None
        version = _version(path, Path(path).stat().st_mtime)
        if not version:
            return f"{self.name} is on PATH, but `{self.command} --version` fails. {self.install}"
        if version.partition(".")[0] != self.major:
            return f"{self.name} is at version {version}, and Coldframe needs version {self.major}. {self.install}"
        return None


PROGRAMS = (
    Program("git", "git", "moves the code", "Install it with `apt install git` or `brew install git`."),
    Program(
        "gitea",
        "Gitea",
        "shows repositories and pull requests",
        f"Install it with `micromamba install -c conda-forge gitea={GITEA_VERSION}` or `brew install gitea`.",
    ),
    Program(
        "opencode",
        "OpenCode",
        "writes the code",
        f"Install it with `npm install --global opencode-ai@{OPENCODE_VERSION}`.",
        major=OPENCODE_VERSION.partition(".")[0],
    ),
    Program(
        "rg",
        "ripgrep (rg)",
        "searches the code for OpenCode",
        "Install it with `apt install ripgrep` or `brew install ripgrep`.",
    ),
)


def missing() -> list[str]:
    """For each program that a stack cannot do without and this machine lacks, what is wrong and how to install it."""
    return [problem for program in PROGRAMS if (problem := program.problem())]


def confinement_warning() -> str | None:
    """For an operator who allows a stack with no sandbox. None if OpenCode can be confined here."""
    cause = _why_unconfined()
    return cause and f"OpenCode's shell is not confined: a coding sub-agent can {_UNCONFINED_REACH}. The cause: {cause}"


def confinement_refusal() -> str | None:
    """For any other operator. None if OpenCode can be confined here."""
    cause = _why_unconfined()
    return cause and (
        f"There is no sandbox for the agent's shell: {cause} Without one, a coding sub-agent could "
        f"{_UNCONFINED_REACH}. To allow that all the same, start Coldframe with COLDFRAME_STACK_UNCONFINED=true."
    )


def _why_unconfined() -> str | None:
    path = shutil.which("bwrap")
    if not path:
        return "bubblewrap is not on PATH. On Linux, install it with `apt install bubblewrap`."
    if failure := _confinement_failure(path):
        return f"bubblewrap does not work here ({failure}). Allow unprivileged user namespaces, and restart Coldframe."
    return None


@cache
def _version(path: str, _modified: float) -> str | None:
    """Asking takes OpenCode a second, so the answer is kept until the file changes."""
    # Even for this it makes folders in its home.
    with tempfile.TemporaryDirectory() as home:
        environment = {"PATH": os.environ.get("PATH", os.defpath), "HOME": home, "TMPDIR": home, **OPENCODE_OFFLINE}
        answer = _probe([path, "--version"], environment)
    found = re.search(r"\d+(\.\d+)+", answer.stdout)
    return found[0] if found and answer.returncode == 0 else None


@cache
def _confinement_failure(path: str) -> str | None:
    answer = _probe([path, *BUBBLEWRAP_ISOLATION, "--ro-bind", "/", "/", "--proc", "/proc", "/bin/sh", "-c", ":"], {})
    return (answer.stderr.strip() or f"it ended with status {answer.returncode}") if answer.returncode else None


def _probe(command: list[str], environment: dict[str, str]) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(
            command,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=_PROBE_SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return subprocess.CompletedProcess(command, 1, "", str(error))
