"""Stock git, with no settings but its defaults, and a git server on loopback."""

import base64
import os
import subprocess
import threading
from contextlib import contextmanager
from urllib.parse import urlencode

from tests.support.loopback import Answer, Loopback
from tests.support.programs import require


def remote_url(person, name):
    """Where git finds one of a person's repositories, with their token as the password."""
    return str(person.base_url.join(f"/git/repositories/{name}.git").copy_with(username="me", password=person.token))


class Git:
    """Works in one folder, which it makes."""

    def __init__(self, folder):
        self._program = require("git", "Install it with your system's package manager.")
        self.folder = folder
        folder.mkdir(parents=True, exist_ok=True)

    def attempt(self, *arguments, **options):
        variables = {
            "PATH": os.environ["PATH"],
            "GIT_CONFIG_GLOBAL": os.devnull,
            "GIT_CONFIG_NOSYSTEM": "1",
            "GIT_TERMINAL_PROMPT": "0",
            **{f"GIT_{role}_NAME": "Ann" for role in ("AUTHOR", "COMMITTER")},
            **{f"GIT_{role}_EMAIL": "ann@example.org" for role in ("AUTHOR", "COMMITTER")},
        }
        command = [self._program, "-c", "maintenance.auto=false", *map(str, arguments)]
        return subprocess.run(command, cwd=self.folder, env=variables, capture_output=True, **options)

    def __call__(self, *arguments):
        done = self.attempt(*arguments)
        assert done.returncode == 0, done.stderr.decode()
        return done.stdout.decode().strip()

    def refusal(self, *arguments):
        done = self.attempt(*arguments)
        assert done.returncode != 0
        return done.stderr.decode()

    def init(self, branch="main"):
        self("init", "--template=", "-b", branch)
        return self

    def clone(self, url, *options):
        self("clone", "--template=", "-c", "transfer.fsckObjects=true", *options, url, ".")
        return self.checked()

    def checked(self):
        self("fsck", "--strict", "--full")
        return self

    def commit(self, files, message="Change"):
        """Text or bytes by path; None deletes. Gives the commit's id."""
        for name, content in files.items():
            path = self.folder / name
            if content is None:
                path.unlink()
            else:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content.encode() if isinstance(content, str) else content)
        self("add", "--all")
        self("commit", "--allow-empty", "-m", message)
        return self("rev-parse", "HEAD")

    def read(self, name):
        return (self.folder / name).read_text()

    def refs(self, url="."):
        return {name: target for target, name in map(str.split, self("ls-remote", url).splitlines())}

    def bundle(self, *revisions):
        done = self.attempt("bundle", "create", "-", *revisions)
        assert done.returncode == 0, done.stderr.decode()
        return done.stdout


@contextmanager
def git_server(git, private):
    """Serves the repositories inside `git.folder`, and gives its URL. `private` has `user:password` by name.

    /moved/NAME redirects to /NAME, /page is a web page, and /silent never answers.
    """
    over = threading.Event()

    def answer(asked):
        name = asked.path.split("/")[1]
        secret = base64.b64encode(private.get(name, "").encode()).decode()
        if name == "silent":
            over.wait()
            return Answer(status=None)
        if name == "moved":
            to = f"{asked.path.removeprefix('/moved')}?{urlencode(asked.query)}"
            return Answer(status=301, headers={"Location": to})
        if name == "page":
            return Answer(b"<p>Hello", headers={"Content-Type": "text/html"})
        if not (git.folder / name).is_dir():
            return Answer(status=404)
        if secret and asked.headers["Authorization"] != f"Basic {secret}":
            return Answer(status=401)
        if asked.method == "GET":
            refs = git.attempt("upload-pack", "--stateless-rpc", "--advertise-refs", name).stdout
            kind = "application/x-git-upload-pack-advertisement"
            return Answer(b"001e# service=git-upload-pack\n0000" + refs, headers={"Content-Type": kind})
        pack = git.attempt("upload-pack", "--stateless-rpc", name, input=asked.body).stdout
        return Answer(pack, headers={"Content-Type": "application/x-git-upload-pack-result"})

    with Loopback(answer) as server:
        try:
            yield server.url
        finally:
            over.set()
