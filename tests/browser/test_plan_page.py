import pytest
from playwright.sync_api import expect
from support.cli import upstep
from support.plans_shown import HIDDEN, SECRET, at, unit, write_service

MARKUP = "\"'></pre></script><img src=x onerror=alert(1)><script>alert(2)</script>"


@pytest.fixture(scope="module")
def html(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plan")
    api = [
        unit(1, "api-unit", "stopped"),
        at(2, "<script>", debug={"msg": MARKUP}),
        at(3, "Log in", debug={"msg": {"get_param": "Password"}}),
        unit(4, "api-unit", "started"),
    ]
    odd = [
        at(
            2,
            MARKUP,
            when=[f'x == "{MARKUP[1:]}"'],
            tags=["never", MARKUP],
            block=[at(2, MARKUP, yum={"name": MARKUP})],
        ),
        {"name": MARKUP, "when": False, "debug": None},
    ]
    paths = [
        write_service(folder, api, "api", HIDDEN),
        write_service(folder, [unit(3, "worker-unit", "stopped")], "worker"),
        write_service(folder, odd, "<img src=x onerror=alert(3)>"),
    ]
    return upstep("plan", *paths, "--format", "html", "-i", "h1,h2,").stdout


def task(page, name):
    return page.locator(".task").filter(has=page.locator(".name").get_by_text(name, exact=True))


def test_template_text_stays_text_even_with_no_security_policy(visit, html):
    page = visit(html, bypass_csp=True)
    assert (page.locator("script").count(), page.locator("img").count()) == (1, 0)
    assert {"<script>", MARKUP} <= set(page.locator(".task .name").all_text_contents())
    assert "<script>alert(2)</script>" in task(page, "<script>").locator("pre").text_content()
    assert SECRET not in html and "********" in task(page, "Log in").text_content()


def test_a_click_on_a_cell_opens_its_tasks(visit, html):
    page = visit(html)
    body = task(page, "<script>").locator("pre")
    expect(body).to_be_hidden()
    page.locator("tr[data-service=api] a[title='<script>']").click()
    expect(body).to_be_in_viewport()
    expect(task(page, "<script>")).to_contain_text("api.yaml:")


def test_the_grid_shows_how_long_each_service_is_down(visit, html):
    page = visit(html)
    drawn = """cells => cells.map(cell => ["::before", "::after"].map(
        half => getComputedStyle(cell, half).content === "none" ? "." : "#").join("")).join(" ")"""
    # Steps 1 to 4, converge, restart, and the total.
    for service, bar in (("api", ".# ## ## #. .. .. .."), ("worker", ".. .. .# ## ## #. ..")):
        row = page.locator(f"tr[data-service={service}]")
        assert row.locator("td").evaluate_all(drawn) == bar
        expect(row.locator("td").last).to_have_text(f"4 stages {service}-unit")


def test_the_filter_keeps_matching_tasks_and_their_services(visit, html):
    page = visit(html)
    page.get_by_label("Filter").fill("PASSWORD debug")
    expect(page.locator(".task:visible .name")).to_have_text(["Log in"])
    expect(page.locator("tr.service:visible th")).to_have_text(["api"])
    expect(page.locator("#matches")).to_have_text("1 of 6 tasks")
    page.locator("tr[data-service=api] a.stop").click()
    expect(task(page, "stopped api-unit").locator("pre")).to_be_visible()
    expect(page.locator("tr.service:visible")).to_have_count(3)


def test_findings_and_the_schedule_show_with_scripts_turned_off(visit, html):
    page = visit(html, java_script_enabled=False)
    expect(
        page.locator("#findings summary", has_text="A service is stopped, and no task starts it")
    ).to_be_visible()
    expect(page.locator(".finding:visible", has_text="worker-unit")).to_contain_text("worker.yaml:")
    expect(page.locator(".schedule li:visible")).to_have_text(["h1 (canary)", "h2"])


def test_a_missing_converge_is_told_on_the_first_screen(visit, html):
    page = visit(html)
    expect(page.locator(".no-converge")).to_be_in_viewport()
    expect(page.locator(".briefing")).to_contain_text("No. The only way back is your backup.")
