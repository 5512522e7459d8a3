import pytest
from ansible_collections.upstep.openstack.plugins.module_utils._views.report_page import report_page
from playwright.sync_api import expect
from support.reports import START, fleet_report, host, report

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
    texts = dict.fromkeys(("workflow", "id", "digest", "outcome", "message", "resume"), MARKUP)
    page = visit(report_page(report([odd], **texts, warnings=[MARKUP])), bypass_csp=True)
    assert (page.locator("script").count(), page.locator("img").count()) == (1, 0)
    assert page.locator(".host .name").text_content() == page.locator("#resume").text_content() == MARKUP
