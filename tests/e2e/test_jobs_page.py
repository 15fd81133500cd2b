"""Sub-agents in the page: their cards, their channels and their reports."""

import pytest
from playwright.sync_api import expect

from coldframe.testing import Call, Gate, Refuse, Step
from tests.support.jobs import cast
from tests.support.people import note, ok
from tests.support.web import FakeSearch, FakeSite, use_web

pytestmark = pytest.mark.slow

FINDING = "Sow in <b>March</b>. ![a tracker](https://outside.invalid/pixel.png)"


def spawn(type, prompt, **options):
    return Call("spawn_sub_agent", type=type, prompt=prompt, **options)


def test_sub_agents_are_followed_in_their_channels_and_report_to_an_idle_page(serve, model, open_space, monkeypatch):
    writing, reading = Gate(), Gate()
    with FakeSite() as site, FakeSearch() as search:
        page_url = site.page("/leeks", "<title>Leeks</title>Sow in March.")
        search.add("Leeks", page_url)
        use_web(monkeypatch, search, site)
        both = Step(spawn("generic", "List the crops", channelId="crops"), spawn("research", "Find when to sow leeks"))
        scripts = {
            "Plan": [both, "Two are at work."],
            "List": [Call("create_shapes", shapes=[note("Leeks")]), Step("So far ", writing, "so good.")],
            "Find": [Call("web_search", query="leeks"), Call("fetch_page", url=page_url), Step(reading, FINDING)],
        }
        cast(model, scripts)
        screen = open_space(serve().person("ann").new_space(), reduced_motion="reduce")
        screen.say("Plan the spring")
        expect(screen.chat).to_contain_text("Started a research sub-agent")
        expect(screen.channels).to_have_text(["cropsRunning", "Find when to sow leeksRunning"])
        expect(screen.thing("Leeks")).to_be_visible()
        reading.wait_reached()

    reading.open()
    report = screen.turns.nth(1)
    expect(report).to_contain_text("Report on “Find when to sow leeks”Reported.")
    report.get_by_text("Report on").click()
    expect(report).to_contain_text("Sow in <b>March</b>.")
    expect(screen.chat.locator(".asked")).to_have_text(["Plan the spring"])
    expect(screen.jobs.nth(1)).to_contain_text("Done")
    assert screen.faults() == []

    screen.channels.nth(1).click()
    expect(screen.channel).to_contain_text("Searched the web for “leeks”")
    expect(screen.channel).to_contain_text(f"Read {page_url.removeprefix('http://')}")
    screen.link("Back to the chat").click()
    screen.link("List the crops").press("Enter")
    screen.page.reload()
    expect(screen.channel).to_contain_text("So far")
    expect(screen.composer).to_be_hidden()
    expect(screen.button("Undo")).to_be_visible()
    screen.to_dark_phone()
    assert screen.faults() == []

    writing.open()
    expect(screen.channel).to_contain_text("So far so good.")
    expect(screen.button("Cancel")).to_have_count(0)
    screen.button("Undo").click()
    expect(screen.things).to_have_count(0)
    screen.button("History").click()
    expect(screen.page.locator(".history-row", has_text="Background job, for ann")).to_contain_text("Undone")


def test_a_job_fails_or_is_cancelled_in_its_channel_or_by_undoing_its_turn(ann, model, open_space):
    three = Step(spawn("generic", "Wait for rain"), spawn("generic", "Wait for sun"), spawn("generic", "Break"))
    scripts = {"Go": [three, "Started."], "Wait": [Step("Waiting", Gate())], "Break": [Refuse(401, "Wrong key.")]}
    cast(model, scripts)
    screen = open_space(ann.new_space(), reduced_motion="reduce")
    screen.say("Go")
    expect(screen.turns.nth(1)).to_contain_text("Failure of “Break”Reported.")

    screen.link("Wait for rain").click()
    screen.button("Cancel").click()
    expect(screen.channels).to_have_text(["Wait for rainCancelled", "Wait for sunRunning", "BreakFailed"])
    screen.link("Back to the chat").click()
    screen.button("Undo").hover()
    expect(screen.page.get_by_role("tooltip")).to_have_text("Undo wouldCancel the job “Wait for sun”")
    screen.button("Undo").click()
    expect(screen.jobs).to_contain_text(["Cancelled", "Cancelled", "Failed"])
    expect(screen.jobs.nth(1)).to_contain_text("The turn that started it was undone.")
    expect(screen.jobs.first).not_to_contain_text("It was cancelled.")


def test_a_space_that_was_handed_over_gets_no_memory_and_a_made_up_url_is_shown_whole(serve, model, visit, monkeypatch):
    with FakeSite() as site:
        url = f"{site.page('/leeks', 'Sow in March.')}?about={'allergic-to-wasps-' * 12}end"
        use_web(monkeypatch, site=site)
        cast(model, {"Plan": [spawn("research", "Find out"), "Ok."], "Find": [Call("fetch_page", url=url), "Found."]})
        server = serve(trusted_tools="")
        ann, eve = server.person("ann"), server.person("eve")
        gift = eve.new_space("Gift").share(ann, "owner")
        ok(eve.delete(f"{gift.path}/members/eve"))

        screen = visit(f"{server.url}/#signin={ann.token}", reduced_motion="reduce")
        memory = screen.page.get_by_role("switch", name="Memory")
        expect(memory).to_be_checked()
        assert gift.id not in screen.page.url
        screen.page.get_by_role("link", name="Gift").click()
        expect(memory).not_to_be_checked()
        expect(screen.page.get_by_text("what former members wrote here")).to_be_visible()

        screen.say("Plan the spring")
        expect(screen.chat).to_contain_text("Needs you")
        screen.channels.first.click()
        screen.to_dark_phone()
        approval = screen.page.get_by_role("group", name="Waiting for your approval")
        expect(approval).to_contain_text(f"holds nothing private: {url}")
        assert site.requests == []
        screen.button("Approve").click()
        expect(screen.channel).to_contain_text("Found.")
    assert len(site.requests) == 1
    assert screen.faults() == []
