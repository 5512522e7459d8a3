"""The plan of a minor update from Train's config-download folder, as a change board reads it."""

import json
import re

import pytest
from playwright.sync_api import expect
from support import folders
from support.browsing import IS_COVERED, OVERFLOW, PHONE, contrast
from support.cli import upstep
from support.shared import needs_shared

pytestmark = needs_shared
HOSTS = {"Controller": ["ctl-0", "ctl-1", "ctl-2"], "Compute": [f"cmp-{number}" for number in range(8)]}


@pytest.fixture(scope="module")
def plan(tmp_path_factory):
    folder = folders.build("train", tmp_path_factory.mktemp("folder"), HOSTS)

    def page(*options):
        source = ["--config-dir", folder, "-i", folder / folders.INVENTORY, "--workflow", "update"]
        done = upstep("plan", *source, *options, "--format", "html")
        assert done.returncode == 0, done.stderr
        return done.stdout

    return page


@pytest.fixture(scope="module")
def html(plan):
    return plan()


def role(page, name):
    return page.locator(f".part[data-words={name}]")


def test_it_opens_with_what_is_at_risk(visit, html):
    briefing = visit(html).locator(".briefing")
    expect(briefing.locator("dd").last).to_be_in_viewport()
    for words in (
        "11 hosts: first 3 of Controller, one at a time; then 8 of Compute, a canary and then up to 7",
        "Upstep checks HAProxy, RabbitMQ, Galera, Swift and Pacemaker",
        "no further host starts",
        "Yes, with upstep undo",
        "would not start",
    ):
        expect(briefing).to_contain_text(words)
    assert briefing.locator(".no-converge").count() == 0


def test_what_stops_with_pacemaker_and_what_may_restart_lead_to_their_tasks(visit, html):
    page = visit(html)
    controller, compute = role(page, "Controller"), role(page, "Compute")
    for service in ("mysql", "oslo_messaging_rpc", "redis", "ovn_dbs", "cinder_volume"):
        expect(controller.locator(f"tr[data-service={service}] td.out-down")).to_have_count(3)
    assert {"docker", "Open vSwitch", "containers"} <= set(
        compute.locator("tr.may strong").all_text_contents()
    )
    assert page.locator(".outages tr.item").count() == page.locator(".outages tr.item a").count()
    controller.locator("tr.known", has_text="MySQL").get_by_role("link").click()
    expect(page.locator(".task:target .name")).to_have_text("Stop pacemaker cluster")
    expect(page.locator(".task:target .where")).to_contain_text(
        re.compile("Controller . update_tasks step 1")
    )
    compute.locator("tr[data-service=Compute] td.outcome a").click()
    expect(page.locator(".unseen:target a").first).to_be_in_viewport()


def test_tasks_have_titles_and_lists_are_whole(visit, html):
    page = visit(html)
    names = set(page.locator(".task .name").all_text_contents())
    assert "Restart Docker when needed: include_role container-registry" in names
    assert not names & {"set_fact", "include_role"} and not re.search(r"and \d+ more", html)


def test_a_limited_plan_with_a_rehearsal_names_only_its_own_role(visit, plan, tmp_path):
    task = visit(plan("--limit", "Compute")).locator(".task", has_text="Update all packages")
    line = int(task.locator("div > code").text_content().rpartition(":")[2])
    place = {"step": "update_tasks step 3", "name": "Update all packages", "file": "elsewhere", "line": line}
    outage = {**place, "kind": "unit", "target": "agent", "seconds": 2.5, "end": "restart", "retired": False}
    trial = {"workflow": "update", "role": "Compute", "digest": "", "container": "", "system": "RHEL 8"}
    trial |= {"tasks": [], "faults": [], "outages": [outage], "stand_ins": {}}
    (tmp_path / "r.json").write_text(
        json.dumps({"format": "upstep-rehearsal", "version": 1, "trials": [trial]})
    )

    page = visit(plan("--limit", "Compute", "--rehearsal", tmp_path / "r.json"))

    expect(page.locator("tr.rehearsal")).to_contain_text("down for 2.5 s")
    expect(page.locator("tr.rehearsal a")).to_have_text("Update all packages")
    assert "(Compute)" in page.locator("#findings").text_content()
    assert "Controller)" not in page.locator("#findings").text_content()


def test_on_a_phone_no_word_breaks_and_the_grid_keeps_its_names(visit, html):
    page = visit(html, **PHONE)
    assert page.evaluate(OVERFLOW) == 0
    assert page.locator(".schedule strong").evaluate_all(
        "all => all.map(it => it.getClientRects().length)"
    ) == [1, 1]
    page.locator(".scroll").first.evaluate("it => { it.scrollIntoView(); it.scrollLeft = 400 }")
    expect(page.locator("tr[data-service=mysql] th")).to_be_in_viewport(ratio=0.9)


def test_a_grid_is_one_tab_stop_and_no_heading_hides_the_focus(visit, html):
    page = visit(html, viewport={"width": 1400, "height": 420})
    in_grid = page.locator(".grid").first.locator(":focus")
    page.locator(".grid a").first.focus()
    for key in ["ArrowDown"] * 9:
        page.keyboard.press(key)
    expect(page.locator("tr.risk :focus")).to_have_count(1)
    page.keyboard.press("Tab")
    expect(in_grid).to_have_count(0)
    for key in ["Tab"] * 8 + ["Shift+Tab"] * 9 + ["ArrowUp"] * 8:
        page.keyboard.press(key)
        assert not page.evaluate(IS_COVERED), key
    expect(in_grid).to_have_count(1)


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_both_themes_can_be_read_and_paper_is_light(visit, html, scheme):
    page = visit(html, color_scheme=scheme)
    paper = "getComputedStyle(document.body).backgroundColor == 'rgb(255, 255, 255)'"
    assert page.evaluate(paper) == (scheme == "light")
    assert contrast(page, "p, th, .badge, .grid a, .outages a") >= 4.5
    page.emulate_media(media="print")
    assert page.evaluate(paper)
