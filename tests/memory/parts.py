"""A person's memory through the API, through stock git, and through storage that is watched."""

import os
import subprocess
from urllib.parse import quote

from tests.support.people import ok


class Notes:
    def __init__(self, person):
        self.person = person

    def url(self, path):
        # With its slashes and dots encoded, so that no client tidies the path on the way.
        return f"/api/memory/files/{quote(path, safe='').replace('.', '%2E')}"

    def try_put(self, path, content="text\n", **fields):
        return self.person.put(self.url(path), json={"content": content, **fields})

    def put(self, path, content="text\n", **fields):
        return ok(self.try_put(path, content, **fields))

    def delete(self, path):
        ok(self.person.delete(self.url(path)))

    def read(self, path, **params):
        return ok(self.person.get(self.url(path), params=params))["content"]

    def get(self, route, **params):
        return ok(self.person.get(f"/api/memory/{route}", params=params))

    def contents(self):
        return {file["path"]: self.read(file["path"]) for file in self.get("files")["items"]}

    def messages(self, **params):
        return [commit["message"] for commit in self.get("history", **params)["items"]]


class Git:
    """Stock git with no settings but its defaults, working on one clone."""

    def __init__(self, program, home):
        self._program = program
        self._home = home
        self.folder = home / "clone"

    def attempt(self, *arguments):
        variables = {
            "PATH": os.environ["PATH"],
            "HOME": str(self._home),
            "GIT_CONFIG_NOSYSTEM": "1",
            "GIT_TERMINAL_PROMPT": "0",
        }
        folder = self.folder if self.folder.exists() else self._home
        return subprocess.run([self._program, *arguments], cwd=folder, env=variables, capture_output=True, text=True)

    def __call__(self, *arguments):
        done = self.attempt(*arguments)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def try_clone(self, person, *options):
        header = f"http.extraHeader=Authorization: Bearer {person.token}"
        url = str(person.base_url.join("/git/memory.git"))
        return self.attempt("clone", "-c", header, "-c", "transfer.fsckObjects=true", *options, url, "clone")

    def clone(self, person, *options):
        done = self.try_clone(person, *options)
        assert done.returncode == 0, done.stderr
        return self.contents()

    def pull(self):
        self("pull", "--ff-only")
        return self.contents()

    def contents(self):
        """The checked-out files, of a repository in which git finds nothing to remark on."""
        assert self("fsck", "--strict", "--full") == ""
        assert self("status", "--porcelain") == ""
        paths = self("ls-files", "-z").split("\0")[:-1]
        return {path: (self.folder / path).read_bytes().decode() for path in paths}


class Watched:
    """A storage port that passes each call through `around(operation, call)`, and keeps a list of them."""

    def __init__(self, port, around=lambda _, call: call()):
        self._port = port
        self.around = around
        self.calls = []

    def __getattr__(self, operation):
        def method(*args, **options):
            self.calls.append((operation, *args))
            return self.around(operation, lambda: getattr(self._port, operation)(*args, **options))

        return method

    def during(self, action):
        """The operations that `action` makes."""
        self.calls.clear()
        action()
        return [call[0] for call in self.calls]


def contents(memory):
    snapshot = memory.snapshot()
    return {path: snapshot.read(path) for path in snapshot.files}
