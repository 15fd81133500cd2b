"""What must hold once the faults are over: storage is compared with each person's diary."""

import json
from collections import Counter

from tests.resilience.workload import names_storage
from tests.support.jobs import jobs_of
from tests.support.people import Session, ok


class Audit:
    """Give it a server that took no part, so that all it sees comes from storage."""

    def __init__(self, server, board, actor):
        person = server.person(actor.name)
        self._diary = actor.diary
        self._chat = actor.chat.seen_by(person)
        self._jobs = jobs_of(self._chat)
        self._transcripts = [_whole(person, f"{chat.path}/messages") for chat in self._chats()]
        self._turns = [message for messages in self._transcripts for message in messages if message["turn"]]

        commits = _whole(person, "/api/memory/history")
        landed = [*board.seen_by(person).texts(), *(commit["message"] for commit in commits)]
        self._landed = Counter(text for text in landed if text.startswith(f"{actor.name}-"))
        self._landed.update(job["title"].split()[1] for job in self._jobs)
        self._change_sets = {found["id"] for found in _whole(person, f"{board.path}/change-sets")}
        self._files = {file["path"] for file in ok(person.get("/api/memory/files"))["items"]}

    def check(self):
        self._nothing_landed_twice()
        self._what_was_acknowledged_is_there()
        self._each_result_tells_the_truth()
        self._what_was_undone_is_gone()
        self._each_turn_says_how_it_ended()
        self._each_stream_told_what_is_stored()

    def _nothing_landed_twice(self):
        asked = Counter(turn["jobId"] or turn["content"] for turn in self._turns)
        assert [what for what, count in (self._landed + asked).items() if count > 1] == []

    def _what_was_acknowledged_is_there(self):
        diary = self._diary
        assert {f"{name}/edit" for name in diary.edits - diary.undoing} <= set(self._landed)
        assert {f"{name}.md" for name in diary.memories} <= self._files
        assert set(diary.change_sets.values()) <= self._change_sets
        assert set(diary.streams) <= {_name(turn) for turn in self._turns}

    def _each_result_tells_the_truth(self):
        made = set()
        for messages in self._transcripts:
            results = {message["toolCallId"]: message["ok"] for message in messages if message["role"] == "tool"}
            for call in (call for message in messages for call in message["toolCalls"] or ()):
                assert call["id"] in results, f"{call} has no result."
                if results[call["id"]]:
                    made.add(_product(call))
        by_hand = {what for what in self._landed if what.endswith("/edit") or self._is_own_memory(what)}
        assert set(self._landed) - by_hand <= made, "A call that did not succeed has landed."
        assert {what for what in made if _action(what) not in self._diary.undoing} <= set(self._landed)

    def _what_was_undone_is_gone(self):
        notes = {what for what in self._landed if what.endswith(("/a", "/b", "/edit"))}
        files = {path.removesuffix(".md") for path in self._files}
        assert {what for what in notes | files if _action(what) in self._diary.undone} == set()

    def _each_turn_says_how_it_ended(self):
        for turn in self._turns:
            state = turn["turn"]
            assert state["status"] in ("done", "cancelled", "failed"), turn
            if _name(turn) in self._diary.cancelled:
                assert state["status"] == "cancelled", turn
            if state["status"] == "failed":
                assert names_storage(state["error"]), turn
        for job in self._jobs:
            assert job["status"] != "failed" or names_storage(job["error"]), job
        reported = {turn["jobId"] for turn in self._turns}
        assert {job["id"] for job in self._jobs if job["status"] != "cancelled"} <= reported

    def _each_stream_told_what_is_stored(self):
        stored = {_name(turn): turn["turn"] for turn in self._turns}
        for name, stream in self._diary.streams.items():
            last = stream.events[-1]
            assert last["type"] in ("RUN_FINISHED", "RUN_ERROR"), last
            assert last["type"] == "RUN_FINISHED" or names_storage(last["message"]), last
            # With a warning, or with no result at all, a stream says that it is not the last word.
            result = last.get("result") or last.get("metadata", {}).get("result")
            if result and not result["warning"]:
                assert (result, last.get("message")) == (stored[name]["result"], stored[name]["error"])

    def _chats(self):
        return [self._chat, *(Session(self._chat.person, job["transcriptId"]) for job in self._jobs)]

    def _is_own_memory(self, what):
        return what.endswith("/memory") and _action(what) not in {_name(turn) for turn in self._turns}


def _whole(person, path):
    page = ok(person.get(path, params={"limit": 1000}))
    assert not page["next"]
    return page["items"]


def _name(turn):
    return turn["jobId"] or turn["content"].split()[1]


def _action(what):
    return what.partition("/")[0]


def _product(call):
    """What the audit finds if this call landed."""
    match json.loads(call["arguments"]):
        case {"shapes": [{"text": text}]} | {"message": text}:
            return text
        case {"prompt": prompt}:
            return prompt.split()[1]
