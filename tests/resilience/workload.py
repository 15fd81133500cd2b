"""People who do a bit of everything on one board, and keep a diary of what they were told.

Each action has a name, such as `ann-3`, which is in all that it writes. So an audit can count what landed.
"""

import random
import time
from contextlib import ExitStack
from dataclasses import dataclass, field

from coldframe.testing import Call, Pause, Step
from tests.support.jobs import Heard
from tests.support.people import Stream, note, refusal


def names_storage(cause):
    return any(name in cause.lower() for name in ("storage", "dynamodb", "s3 "))


def respond(body):
    """The model's part. A message is a verb and a name."""
    heard = Heard(body)
    if heard.is_report:
        return "Reported."
    verb, name = heard.message.split()[:2]
    first, second = (Call("create_shapes", shapes=[note(f"{name}/{part}")]) for part in "ab")
    remember = Call("commit_memory", path=f"{name}.md", content=name, message=f"{name}/memory")
    steps = {
        "Work": [Step("First, ", first), Step(remember, second)],
        "Dawdle": [Step(first), Step("Slowly ", Pause(0.5), remember, second)],
        "Delegate": [Call("spawn_sub_agent", type="generic", prompt=f"Work {name}/job")],
    }[verb]
    return steps[heard.step] if heard.step < len(steps) else f"Done with {name}."


@dataclass
class Diary:
    """By the action's name. All of it was acknowledged, but for `undoing`, which was only asked for."""

    edits: set = field(default_factory=set)
    memories: set = field(default_factory=set)
    streams: dict = field(default_factory=dict)
    cancelled: set = field(default_factory=set)
    undoing: set = field(default_factory=set)
    undone: set = field(default_factory=set)
    change_sets: dict = field(default_factory=dict)


class Actor:
    def __init__(self, chat, board, seed):
        self.name = chat.person.name
        self.chat = chat
        self.diary = Diary()
        self._board = board
        self._random = random.Random(f"{seed}/{self.name}")

    def act(self):
        actions = [self._edit, self._remember, self._work, self._delegate, self._queue, self._cancel, self._undo]
        self._random.shuffle(actions)
        for number, action in enumerate([self._edit, *actions, self._undo]):
            action(f"{self.name}-{number}")

    def _edit(self, name):
        # Some are too large for a DynamoDB item, and so are written to S3 first.
        padding = [note("é" * 100_000)] * 2 if self._random.random() < 0.2 else []
        ops = [{"op": "create", "entity": entity} for entity in [note(f"{name}/edit"), *padding]]
        if answer := self._send("POST", f"{self._board.path}/edits", json={"ops": ops}, tries=1):
            self.diary.edits.add(name)
            self.diary.change_sets[name] = answer.json()["changeSetId"]

    def _remember(self, name):
        if self._send("PUT", f"/api/memory/files/{name}.md", json={"content": name, "message": f"{name}/memory"}):
            self.diary.memories.add(name)

    def _work(self, name):
        self._converse({name: "Work"})

    def _delegate(self, name):
        self._converse({name: "Delegate"})

    def _queue(self, name):
        self._converse({f"{name}x": "Work", f"{name}y": "Work"})

    def _cancel(self, name):
        def cancel(stream):
            time.sleep(self._random.uniform(0, 0.6))
            answer = self._send("POST", f"{self.chat.path}/cancel?runId={stream.response.headers['x-run-id']}")
            if answer and answer.json()["cancelled"]:
                self.diary.cancelled.add(name)

        self._converse({name: "Dawdle"}, meanwhile=cancel)

    def _undo(self, _):
        if names := sorted(self.diary.change_sets.keys() - self.diary.undoing):
            name = self._random.choice(names)
            self.diary.undoing.add(name)
            if self._send("POST", f"/api/change-sets/{self.diary.change_sets[name]}/undo"):
                self.diary.undone.add(name)

    def _converse(self, verbs, meanwhile=lambda stream: None):
        with ExitStack() as stack:
            streams = {}
            for name, verb in verbs.items():
                message = {"json": {"message": f"{verb} {name}"}, "headers": {"Idempotency-Key": name}}
                if answer := self._send("POST", self.chat.turns_path, stream=True, **message):
                    stack.callback(answer.close)
                    streams[name] = self.diary.streams[name] = Stream(answer)
            for name, stream in streams.items():
                meanwhile(stream)
                last = stream.finish().events[-1]
                if change_set_id := last.get("result", {}).get("changeSetId"):
                    self.diary.change_sets[name] = change_set_id

    def _send(self, method, path, *, tries=2, stream=False, **options):
        """The answer, if it is an acknowledgement. The only other answer allowed is a 503 that names storage."""
        person = self.chat.person
        for _ in range(tries):
            answer = person.send(person.build_request(method, path, **options), stream=stream)
            if answer.is_success:
                return answer
            answer.read()
            assert names_storage(refusal(answer, 503))
        return None
