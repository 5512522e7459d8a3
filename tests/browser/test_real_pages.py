"""Train's plan on paper, and the report of a real run on a phone."""

import re
import subprocess
from datetime import date

import pytest
from playwright.sync_api import expect
from support import releases
from support.browsing import OVERFLOW, PHONE
from support.cli import upstep
from support.fleet import Fleet, traced
from support.shared import needs_shared

A4_LESS_MARGINS = {"viewport": {"width": 703, "height": 1032}}


@pytest.fixture(scope="module")
def train(tmp_path_factory):
    fleet = Fleet(tmp_path_factory.mktemp("train"))
    fleet.inventory(Controller=["ctl-0", "ctl-1", "ctl-2"], Compute=["cmp-0", "cmp-1", "cmp-2", "cmp-3"])
    options = ["--workflow", "upgrade", "--workflow", "update", "--stack", "paris", "--release", "Train"]
    inventory = ["-i", fleet.folder / "inventory.yml", "--window", "{Compute: 2}"]
    done = upstep("plan", *releases.arguments("train"), *options, *inventory, "--format", "html")
    assert done.returncode == 0, done.stderr
    return done.stdout


def printed(page, folder):
    page.pdf(path=folder / "page.pdf", format="A4")
    text = subprocess.run(["pdftotext", folder / "page.pdf", "-"], capture_output=True, text=True, check=True)
    return " ".join(text.stdout.split())


@needs_shared
def test_the_plan_names_the_site_and_shows_its_schedule_and_what_the_grid_cannot_see(visit, train):
    page = visit(train)
    expect(page.locator("h1")).to_have_text("Plan for paris")
    expect(page.locator(".about")).to_contain_text(f"Release Train. Planned on {date.today()}")
    controller, compute = page.locator(".schedule", has_text="Minor update").locator("tr.item").all()
    expect(controller.locator("li")).to_have_text(["ctl-0 (canary)", "ctl-1", "ctl-2"])
    expect(controller).to_contain_text("Galera: every member must be Synced")
    expect(compute.locator("li")).to_have_text(["cmp-0 (canary)", "cmp-1, cmp-2", "cmp-3"])
    expect(compute).to_contain_text(re.compile("not in a window.*tripleo-redhat-enforce"))
    grid = page.locator(".grid").first
    assert all(text.strip() for text in grid.locator("td.outcome").all_text_contents())
    packages = grid.locator("tr[data-service=tripleo_packages]")
    expect(packages).to_contain_text(re.compile("Only with --tags system_upgrade.*reboot the host"))
    expect(packages.locator("a.asked")).not_to_have_count(0)


@needs_shared
def test_links_lead_to_tasks_also_through_a_filter(visit, train):
    page = visit(train)
    page.get_by_label("Filter").fill("controller")
    controllers = page.locator(".part[data-words=Controller] .task")
    expect(page.locator(".part[data-words=Controller] .task:not([hidden])")).to_have_count(
        controllers.count()
    )
    page.get_by_label("Filter").fill("stop-without-start")
    link = page.locator(".finding:visible a").first
    place = link.text_content()
    link.click()
    expect(page.locator(".task:target > div > code")).to_have_text(place)
    expect(page.locator(".task:target pre")).to_be_in_viewport()

    last = controllers.last
    page.goto(page.url.partition("#")[0] + last.locator(".own-link").get_attribute("href"))
    page.reload()
    expect(last.locator("pre")).to_be_visible()
    ids = page.locator("[id]").evaluate_all("all => all.map(each => each.id)")
    targets = page.locator("a[href^='#']").evaluate_all("all => all.map(each => each.hash.slice(1))")
    assert len(set(ids)) == len(ids) and set(targets) <= set(ids)
    expect(last.locator(".where")).to_contain_text(
        re.compile("Minor update . Controller . post_update_tasks step 3")
    )
    page.get_by_role("button", name="Open all").click()
    expect(page.locator("details:not([open])")).to_have_count(0)


@needs_shared
def test_on_upright_paper_nothing_is_cut_off_or_folded_and_a_filter_is_confessed(visit, train, tmp_path):
    page = visit(train, **A4_LESS_MARGINS)
    page.emulate_media(media="print")
    edges = page.locator(".grid").evaluate_all("all => all.map(grid => grid.getBoundingClientRect().right)")
    assert max(edges) <= A4_LESS_MARGINS["viewport"]["width"] and page.evaluate(OVERFLOW) == 0
    page.emulate_media(media="null")
    page.get_by_label("Filter").fill("controller pacemaker_cluster")
    text = printed(page, tmp_path)
    assert 'not the whole page: the filter "controller pacemaker_cluster" leaves' in text
    assert "state: offline" in text and "Down" in text
    expect(page.locator(".task[open]")).to_have_count(0)


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """The page as the second host's last step saw it, and as the run left it."""
    fleet = Fleet(tmp_path_factory.mktemp("run"))
    fleet.inventory(nodes=["compute-0", "compute-1", "compute-2"])
    # In the task's own text it would hide all the output.
    fleet.environment["DATABASE"] = "mysql://nova:s3cretpw@db/nova"
    script = "echo Reading $DATABASE; echo No space left >&2; exit 28"
    second = ["step|int == 3", "inventory_hostname == 'compute-1'"]
    look = {"when": second, "command": f"cp {fleet.folder}/upstep-report.html {fleet.folder}/live.html"}
    fleet.template(
        upgrade_tasks=[traced("stop", 1), look, {"name": "Update", "when": second, "shell": script}]
    )
    resume = fleet.fails().report["resume"]
    return *((fleet.folder / name).read_text() for name in ("live.html", "upstep-report.html")), resume


def test_on_a_phone_a_failure_is_whole_and_a_tap_copies_the_way_on(visit, run):
    _, html, resume = run
    page = visit(html, **PHONE, permissions=["clipboard-read"])
    expect(page.locator("h1")).to_have_text("Major upgrade")
    card = page.locator("#troubles .card")
    expect(card.locator(".command")).to_contain_text("exit 28")
    expect(card.locator(".output")).to_have_text("Reading mysql://nova:********@db/nova No space left")
    expect(card).to_contain_text(
        re.compile(r"knows of nothing that is left stopped.*Exit status: 28", re.DOTALL)
    )
    assert "s3cretpw" not in html and page.evaluate(OVERFLOW) == 0
    expect(page.locator(".host.bad .track i.failed")).to_be_visible()
    assert min(track.bounding_box()["width"] for track in page.locator(".host .track").all()) > 320
    page.get_by_role("button", name="Copy the command").tap()
    assert page.evaluate("navigator.clipboard.readText()") == resume


def test_during_the_run_the_page_shows_its_progress(visit, run):
    page = visit(run[0], **PHONE)
    expect(page.locator("#progress")).to_contain_text("1 done, 1 under way, 1 waiting")
    expect(page.locator("#progress")).to_contain_text("In upgrade_tasks step 3: compute-1")
    assert page.locator("#troubles").count() == 0 and page.locator("meta[http-equiv=refresh]").count() == 1
