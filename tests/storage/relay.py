"""An HTTP relay in front of the emulator, which notes each request and can spoil chosen ones."""

import json
import threading
from collections import defaultdict, deque, namedtuple
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

Request = namedtuple("Request", "operation path body connection")


class Relay(ThreadingHTTPServer):
    """An operation is DynamoDB's name for it, such as `PutItem`, or S3's HTTP method."""

    request_queue_size = 128

    def __init__(self, target):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.target = urlsplit(target).netloc
        self.endpoint = f"http://127.0.0.1:{self.server_port}"
        self.seen = []
        self.plans = defaultdict(deque)
        self.unplanned = lambda request, forward: forward()
        """Makes the answer to each request that has no plan. None hangs up."""

    @property
    def operations(self):
        return [operation for operation, _ in self.seen]

    def let_pass(self, operation, times=1):
        """So that the next plan is for a later request."""
        self.plans[operation].extend([lambda forward: forward()] * times)

    def lose_answer(self, operation):
        """Carry out the next such request, then hang up."""
        self.plans[operation].append(lambda forward: forward() and None)

    def cut_answer(self, operation):
        """Hang up before the last byte of the next such answer."""

        def plan(forward):
            status, headers, content = forward()
            return status, headers, content[:-1]

        self.plans[operation].append(plan)

    def answer(self, operation, status, body):
        """Answer the next such request without carrying it out."""
        self.plans[operation].append(lambda _: (status, [("Content-Length", len(body))], body.encode()))

    def before(self, operation, action):
        """Run `action` while the next such request is on its way."""

        def plan(forward):
            action()
            return forward()

        self.plans[operation].append(plan)


class _Handler(BaseHTTPRequestHandler):
    # Under HTTP/1.0 each upload would wait a second for a "100 Continue".
    protocol_version = "HTTP/1.1"

    def relay(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        dynamodb = self.headers.get("X-Amz-Target", "").partition(".")[2]
        operation = dynamodb or self.command
        self.server.seen.append((operation, json.loads(body) if dynamodb else None))

        def forward():
            with closing(HTTPConnection(self.server.target)) as connection:
                connection.request(self.command, self.path, body, dict(self.headers))
                answer = connection.getresponse()
                return answer.status, answer.getheaders(), answer.read()

        plans = self.server.plans[operation]
        self.close_connection = True
        request = Request(operation, self.path, body, self.connection)
        if answer := plans.popleft()(forward) if plans else self.server.unplanned(request, forward):
            status, headers, content = answer
            self.send_response_only(status)
            for name, value in (dict(headers) | {"Connection": "close"}).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(content)

    do_GET = do_PUT = do_POST = do_DELETE = relay


@contextmanager
def run_relay(target):
    with Relay(target) as relay:
        threading.Thread(target=relay.serve_forever, args=[0.01]).start()
        try:
            yield relay
        finally:
            relay.shutdown()
