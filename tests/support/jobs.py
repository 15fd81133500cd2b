"""Jobs, as a test's people see them, and a model that plays several agents at once."""

import json

from tests.support.people import eventually, ok


def jobs_of(chat):
    """Oldest first."""
    return ok(chat.person.get("/api/jobs", params={"sessionId": chat.id}))["items"][::-1]


def finished(chat, kind=None, seconds=30):
    """The session's latest job, of a kind if given, once all that follows from its end is done."""

    def look():
        latest = [job for job in jobs_of(chat) if kind in (None, job["kind"])][-1:]
        return next((job for job in latest if job["finishedAt"]), None)

    return eventually(look, seconds)


def settled(chat):
    """The session's jobs, once neither they nor any turn about them still runs."""

    def look():
        jobs = jobs_of(chat)
        return all(job["finishedAt"] for job in jobs) and not chat.running() and jobs == jobs_of(chat) and jobs

    return eventually(look)


def news(chat):
    """The session's CUSTOM events about jobs and stacks, from its start."""
    return [event for event in chat.follow("1").of("CUSTOM") if event["name"].startswith(("job-", "stack-"))]


class Heard:
    """One request to the model."""

    def __init__(self, body):
        messages = body["messages"]
        last_asked = max(n for n, message in enumerate(messages) if message["role"] == "user")
        self.body = body
        self.system = messages[0]["content"]
        self.message, _, self.context = messages[last_asked]["content"].partition("\n\n<context>")
        self.step = sum(message["role"] == "assistant" for message in messages[last_asked:])
        self.results = [json.loads(m["content"]) for m in messages[last_asked:] if m["role"] == "tool"]
        self.tools = {tool["function"]["name"] for tool in body.get("tools", ())}
        self.is_report = self.message.startswith("This message is from Coldframe")


def cast(model, scripts, *, on_report=("Reported.",)):
    """Give each turn the steps listed under the start of its message. The last step repeats.

    A step may be a function of the `Heard` request. Returns the list of requests, which grows.
    """
    heard = []

    def respond(body):
        heard.append(request := Heard(body))
        known = (steps for start, steps in scripts.items() if request.message.startswith(start))
        steps = on_report if request.is_report else next(known)
        step = steps[min(request.step, len(steps) - 1)]
        return step(request) if callable(step) else step

    model.respond = respond
    return heard


def after(action, step):
    """For `cast`: a step before which something happens, while the model is thinking."""

    def answer(_):
        action()
        return step

    return answer


def play(model, chat, *steps):
    """One turn of these steps. Gives its calls' results as the model got them: a client gets long ones clipped."""
    heard = cast(model, {"Go": [*steps, "Done."]})
    chat.ask("Go")
    return heard[-1].results
