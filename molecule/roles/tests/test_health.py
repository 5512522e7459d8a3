import pytest


def test_units_that_die_or_flap_are_named(containerised, run_role):
    status, output = run_role(containerised, "health", health_units="dies,steady,flaps", health_settle=3)
    assert status == 2
    assert "dies did not stay up" in output
    assert "flaps did not stay up" in output
    assert "steady did not" not in output


def test_a_unit_name_stays_text(containerised, run_role):
    status, output = run_role(containerised, "health", health_units=["$HOME;touch /run/ran", "--version"])
    assert status == 2
    assert "$HOME;touch /run/ran is not active" in output
    assert "--version is not active" in output
    assert not containerised.file("/run/ran").exists


@pytest.mark.parametrize(
    ("check", "message"),
    [
        ({"health_ports": 8081}, "Timeout when waiting for 127.0.0.1:8081"),
        ({"health_urls": "http://127.0.0.1:8080/missing"}, "Status code was 404"),
        ({"health_commands": "echo stuck; sleep 4321"}, "did not pass within 1 s. Its last output:"),
    ],
)
def test_a_failing_check_ends_at_the_timeout(packaged, run_role, check, message):
    status, output = run_role(packaged, "health", health_timeout="1", **check)
    assert status == 2
    assert message in output
    assert packaged.run("pgrep -fx 'sleep 4321'").rc == 1


def test_nothing_reaches_the_host_without_checks(packaged, run_role):
    assert run_role(packaged, "health", ansible_ssh_executable="/bin/false")[0] == 0
