"""A build's functions, run as Lambda runs them: on Python 3.13, with only their code and the layer to import."""

import base64
import json
import os
import subprocess
import time
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from secrets import token_hex
from urllib.parse import unquote
from uuid import uuid4

import httpx2

from coldframe.stacks.runner.child import free_port
from tests.support.ministack import listening
from tests.support.people import Person

_MAX_PAYLOAD_BYTES = 6 * 2**20


@dataclass(frozen=True)
class Invocation:
    id: str = field(default_factory=lambda: str(uuid4()))
    trace_id: str = field(default_factory=lambda: f"1-{int(time.time()):x}-{token_hex(12)}")

    @property
    def trace(self):
        return f"Root={self.trace_id};Parent={token_hex(8)};Sampled=1"


class Sandboxes(ExitStack):
    """Starts functions, and stops them all in the end."""

    def __init__(self, built, python, folder):
        super().__init__()
        self._built, self._python, self._folder = built, python, folder

    def plain(self, function, handler, variables):
        log, (answers, writer) = self._log(function), os.pipe()
        process = subprocess.Popen(
            [self._python, "-P", Path(__file__).with_name("runtime.py"), handler, str(writer)],
            env=self._env(function, variables),
            stdin=subprocess.PIPE,
            stdout=self.enter_context(log.open("w")),
            stderr=subprocess.STDOUT,
            pass_fds=[writer],
            text=True,
        )
        os.close(writer)
        self.enter_context(process)
        self.callback(process.kill)
        return Plain(log, process.stdin, self.enter_context(os.fdopen(answers)))

    def streaming(self, variables):
        log, port, code = self._log("StreamFunction"), free_port(), self._built.folder / "StreamFunction"
        env = self._env("StreamFunction", variables | {"AWS_LWA_PORT": str(port)})
        self.enter_context(listening([code / "run.sh"], port, log, env=env, cwd=code))
        return self.enter_context(Adapter(log, port))

    def _log(self, function):
        return self._folder / f"{function}-{token_hex(4)}.log"

    def _env(self, function, variables):
        return variables | {
            "PATH": f"{self._python.parent}:/usr/bin:/bin",
            "PYTHONPATH": str(self._built.packages),
            "PYTHONDONTWRITEBYTECODE": "1",
            "LAMBDA_TASK_ROOT": str(self._built.folder / function),
            "NO_PROXY": "*",
        }


class _Function(httpx2.BaseTransport):
    def __init__(self, log):
        self.log = log
        self.latest = Invocation()

    def logged(self):
        """Fails on a line that is not JSON."""
        return [json.loads(line) for line in self.log.read_text().splitlines()]


class Plain(_Function):
    """As a transport, it is the function's URL."""

    def __init__(self, log, invocations, answers):
        super().__init__(log)
        self._invocations, self._answers = invocations, answers

    def invoke(self, event):
        self.latest = Invocation()
        invocation = {"id": self.latest.id, "trace": self.latest.trace, "event": event}
        print(json.dumps(invocation), file=self._invocations, flush=True)
        answer = self._answers.readline()
        assert answer, self.log.read_text()
        assert len(answer) <= _MAX_PAYLOAD_BYTES
        return json.loads(answer)

    def handle_request(self, request):
        path, _, query = request.url.raw_path.decode().partition("?")
        is_text = request.headers.get("content-type") == "application/json"
        http = {"method": request.method, "path": unquote(path), "protocol": "HTTP/1.1", "sourceIp": "127.0.0.1"}
        answer = self.invoke(
            {
                "version": "2.0",
                "routeKey": "$default",
                "rawPath": path,
                "rawQueryString": query,
                "headers": dict(request.headers),
                "requestContext": {"http": http, "routeKey": "$default", "stage": "$default"},
                "body": (request.read() if is_text else base64.b64encode(request.read())).decode(),
                "isBase64Encoded": not is_text,
            }
        )
        body = answer.get("body", "")
        content = base64.b64decode(body) if answer["isBase64Encoded"] else body.encode()
        return httpx2.Response(answer["statusCode"], headers=answer["headers"], content=content)


class Adapter(_Function):
    """Does to a request what the Lambda Web Adapter does."""

    def __init__(self, log, port):
        super().__init__(log)
        self.seconds_left = 900
        self._port = port
        self._http = httpx2.HTTPTransport(verify=False)

    def handle_request(self, request):
        self.latest = Invocation()
        deadline = int((time.time() + self.seconds_left) * 1000)
        context = {"request_id": self.latest.id, "deadline": deadline, "xray_trace_id": self.latest.trace}
        request.headers["x-amzn-lambda-context"] = json.dumps(context)
        request.url = request.url.copy_with(port=self._port)
        return self._http.handle_request(request)

    def close(self):
        self._http.close()


class EmulatedUrl(httpx2.HTTPTransport):
    """A function URL in ministack, which tells them apart by the Host header."""

    def __init__(self, deployed, function):
        super().__init__(verify=False)
        self._host = httpx2.URL(deployed.url(function)).host
        self._port = httpx2.URL(deployed.ministack.endpoint).port

    def handle_request(self, request):
        request.headers["host"] = self._host
        request.url = request.url.copy_with(port=self._port)
        return super().handle_request(request)


class Visitor(Person):
    """A person whose requests go to one function or the other, as CloudFront sends them."""

    def __init__(self, token, *, api, stream):
        def route(request):
            return (api if request.url.path.startswith("/api/") else stream).handle_request(request)

        headers = {"Authorization": f"Bearer {token}"}
        httpx2.Client.__init__(
            self, base_url="http://127.0.0.1", headers=headers, timeout=60, transport=httpx2.MockTransport(route)
        )
