import pytest
from ansible_collections.upstep.openstack.plugins.module_utils._views.report_page import report_page
from playwright.sync_api import expect
from support.browsing import IS_COVERED, OVERFLOW, PHONE, contrast
from support.reports import START, fleet_report, host, large_update, report

MARKUP = "\"'></pre></title><img src=x onerror=alert(1)><script>alert(2)</script>"


@pytest.fixture(scope="module")
def html():
    return report_page(fleet_report(task="<script>"))


def test_failures_and_the_way_on_are_on_the_first_screen(visit, html):
    page = visit(html)
    card = page.locator("#troubles .card")
    expect(card).to_contain_text("compute-057, compute-147 failed in upgrade_tasks step 3 at <script>")
    expect(card).to_contain_text("Left stopped: openstack-nova-compute")
    expect(page.locator("#resume")).to_be_in_viewport()
    expect(page.locator(".figures")).to_contain_text("162 done 36 untouched 2 failed")


def test_200_hosts_fold_into_their_batches(visit, html):
    page = visit(html)
    assert (page.locator(".host").count(), page.locator("summary.row:visible").count()) == (200, 13)
    page.locator(".batch.bad > summary").first.click()
    page.locator(".host.bad:visible > summary").click()
    expect(page.locator(".host.bad:visible table")).to_contain_text("failed at <script>")


def test_the_filter_finds_hosts_in_folded_batches(visit, html):
    page = visit(html)
    page.get_by_label("Filter").fill("failed")
    expect(page.locator(".host:visible .name")).to_have_text(["compute-057", "compute-147"])
    expect(page.locator("#matches")).to_have_text("2 of 200 hosts")


def test_bars_stand_where_their_steps_ran(visit):
    def ran(name, start, end):
        steps = [{"id": "converge", "started": START + start, "ended": START + end}]
        return host(name, state="done", steps=steps, downtime_seconds=end - start)

    page = visit(report_page(report([ran("second", 25, 100), ran("first", 0, 25)])))
    spans = """bars => bars.map(bar => [bar.offsetLeft, bar.offsetWidth].map(
        pixels => Math.round(100 * pixels / bar.parentElement.offsetWidth)))"""
    assert page.locator(".host .track i").evaluate_all(spans) == [[0, 25], [25, 75]]
    expect(page.locator(".host .row > :last-child")).to_have_text(["25 s", "1 min 15 s"])
    page.get_by_label("Start every host at the left").check()
    assert page.locator(".host .track i").evaluate_all(spans) == [[0, 33], [0, 100]]


def test_every_field_stays_text_even_with_no_security_policy(visit):
    texts = dict.fromkeys(("role", "state", "failed_step", "task", "origin", "message"), MARKUP)
    odd = host(
        MARKUP, **texts, left_stopped=[MARKUP], steps=[{"id": MARKUP, "started": START, "ended": START + 1}]
    )
    texts = dict.fromkeys(("workflow", "id", "digest", "outcome", "message", "resume", "undo"), MARKUP)
    page = visit(report_page(report([odd], **texts, warnings=[MARKUP])), bypass_csp=True)
    assert (page.locator("script").count(), page.locator("img").count()) == (1, 0)
    assert page.locator(".host .name").text_content() == page.locator("#resume").text_content() == MARKUP


@pytest.fixture(scope="module")
def large():
    return report_page(large_update())


def test_the_changes_of_500_hosts_fit_a_screen(visit, large):
    page = visit(large)
    assert page.locator("#changes").bounding_box()["height"] < page.viewport_size["height"]
    expect(page.locator(".reboot")).to_contain_text("compute-000 to compute-498: kernel")
    expect(page.locator("#changes")).to_contain_text("478 hosts: 40 packages")
    expect(page.locator("#owed")).to_contain_text("compute-499")
    expect(page.locator(".message", has_text="skipped")).to_contain_text("(done by hand), on compute-003")
    assert " more" not in page.locator("main").text_content()


def test_a_failure_shows_its_last_line_its_bar_and_both_ways_on(visit, large):
    page = visit(large, **PHONE, color_scheme="dark")
    output = page.locator(".output")
    assert output.inner_text().endswith("Error: no space")
    assert output.evaluate("it => it.scrollHeight == it.clientHeight") and page.evaluate(OVERFLOW) == 0
    expect(page.locator(".order pre")).to_have_text(["upstep run update", "upstep undo --id=autumn"])
    expect(page.locator(".batch.bad > summary i.failed")).to_be_visible()
    assert contrast(page, "p, pre, .badge, summary") >= 4.5


def test_no_heading_hides_the_focus(visit, large):
    page = visit(large, viewport={"width": 1400, "height": 300})
    page.locator(".batch > summary").last.focus()
    for _ in range(18):
        page.keyboard.press("Shift+Tab")
        assert not page.evaluate(IS_COVERED)


def test_the_page_of_status_has_the_fleets_table(visit):
    row = {"role": "Compute", "last": None, "trouble": [], "needs_reboot": False, "reboot_reasons": []}
    fleet = [{**row, "name": f"n{it}", "behind": ["update 'may'"] * (it == 499)} for it in range(500)]
    rows = visit(report_page(report([], fleet=fleet))).locator("#fleet tr")
    expect(rows).to_contain_text(["Hosts", "n0 to n498", "behind: lacks update 'may'"])
