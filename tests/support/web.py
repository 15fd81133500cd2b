"""A web site and the search providers, on loopback. Each is a context manager.

with FakeSite() as site, FakeSearch() as search:
    search.add("Leeks", site.page("/leeks", "<title>Leeks</title>Sow in March."), "When to sow")
    use_web(monkeypatch, search, site)
    server = serve()
"""

import json
from html import escape

from tests.support.loopback import Answer, Loopback, as_json


class FakeSite(Loopback):
    def __init__(self):
        super().__init__()
        self._answers = {}

    def put(self, path, answer):
        """Returns the URL, as do `page` and `redirect`."""
        self._answers[path] = answer
        return self.url + path

    def page(self, path, content, content_type="text/html; charset=utf-8"):
        body = content.encode() if isinstance(content, str) else content
        return self.put(path, Answer(body, headers={"Content-Type": content_type} if content_type else {}))

    def redirect(self, path, to):
        return self.put(path, Answer(status=302, headers={"Location": to}))

    def answer(self, asked):
        return self._answers.get(asked.path, Answer(b"Not here.", 404))


class FakeSearch(Loopback):
    """One provider's protocol: "searxng", "brave" or "tavily". Every query finds all that was added."""

    KEY = "search-key-0123456789"

    def __init__(self, provider="searxng"):
        super().__init__()
        self.provider = provider
        self.hits = []
        self.queries = []
        self.failures = []
        """Answers to give, one a request, before the next real one."""

    def add(self, title, url, snippet=""):
        self.hits.append((title, url, snippet))

    def answer(self, asked):
        if self.failures:
            return self.failures.pop(0)
        route, answer = {
            "searxng": (("GET", "/search"), self._searxng),
            "brave": (("GET", "/res/v1/web/search"), self._brave),
            "tavily": (("POST", "/search"), self._tavily),
        }[self.provider]
        return answer(asked) if (asked.method, asked.path) == route else Answer(b"Not here.", 404)

    def _searxng(self, asked):
        if asked.query.get("format") != "json":
            return Answer(b"<!DOCTYPE html>", headers={"Content-Type": "text/html"})
        self.queries.append(asked.query["q"])
        results = [{"title": title, "url": url, "content": words, "engine": "a"} for title, url, words in self.hits]
        return as_json({"query": asked.query["q"], "results": results, "unresponsive_engines": []})

    def _brave(self, asked):
        if asked.headers["X-Subscription-Token"] != self.KEY:
            error = {"code": "SUBSCRIPTION_TOKEN_INVALID", "detail": "The token is invalid.", "status": 422}
            return as_json({"type": "ErrorResponse", "error": error}, 422)
        self.queries.append(asked.query["q"])
        marked = "{}" if asked.query.get("text_decorations") in ("false", "0") else "<strong>{}</strong>"
        results = [
            {"title": title, "url": url, "description": marked.format(escape(words))}
            for title, url, words in self.hits[: int(asked.query.get("count", 20))]
        ]
        return as_json({"type": "search", **({"web": {"results": results}} if results else {})})

    def _tavily(self, asked):
        if asked.headers["Authorization"] != f"Bearer {self.KEY}":
            return as_json({"detail": {"error": "Unauthorized: missing or invalid API key."}}, 401)
        body = json.loads(asked.body)
        self.queries.append(body["query"])
        hits = self.hits[: body.get("max_results", 5)]
        results = [{"title": title, "url": url, "content": words, "score": 0.5} for title, url, words in hits]
        return as_json({"query": body["query"], "results": results})


def use_web(monkeypatch, search=None, site=None):
    """Set the web toolbox's variables. Call it before `serve`, which reads them."""
    variables = {}
    if search:
        variables |= {"SEARCH": search.provider, "SEARCH_URL": search.url, "SEARCH_KEY": search.KEY}
    if site:
        variables |= {"FETCH": "true", "ORIGINS": site.url}
    for name, value in variables.items():
        monkeypatch.setenv(f"COLDFRAME_WEB_{name}", value)
