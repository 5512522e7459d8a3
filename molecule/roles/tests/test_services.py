def test_units_reach_their_state(packaged):
    assert not packaged.service("to-stop").is_running
    assert packaged.service("to-start").is_running


def test_restart_gives_a_new_process_except_in_check_mode(packaged, run_role):
    def pid():
        return packaged.check_output("systemctl show --value -p MainPID to-start")

    restart = {"services_names": ["to-start"], "services_state": "restarted"}
    before = pid()
    assert run_role(packaged, "services", "--check", **restart)[0] == 0
    assert pid() == before
    assert run_role(packaged, "services", **restart)[0] == 0
    assert pid() not in (before, "0")
