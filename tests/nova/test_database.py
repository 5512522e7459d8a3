"""The role nova_database against a stand-in nova-manage, on hosts that are only folders."""

import pytest
from support.fleet import Fleet

MANAGE = """#!/bin/sh
echo "$*" >>{folder}/calls
echo '| Migration | Total Needed | Completed |'
exit "$(sed -n "$(wc -l <{folder}/calls)p" {folder}/codes)"
"""


@pytest.fixture
def database(tmp_path):
    fleet = Fleet(tmp_path)
    fleet.inventory(nodes=["h1", "h2"])
    manage = tmp_path / "nova-manage"
    manage.write_text(MANAGE.format(folder=tmp_path))
    manage.chmod(0o755)
    play = {"hosts": "all", "serial": 1, "gather_facts": False, "roles": ["upstep.openstack.nova_database"]}
    fleet.variables = {
        "nova_host_facts": {"prefix": []},
        "nova_database_record_host": "h1",
        "nova_database_step": "online_migrations",
        "upstep_nova_manage": str(manage),
    }

    def run(codes, *options, **variables):
        (tmp_path / "codes").write_text("\n".join(codes))
        result = fleet.run(*options, playbook=fleet.write("play.yml", [play]), **variables)
        return result, (tmp_path / "calls").read_text().splitlines()

    return run


def test_online_migrations_repeat_until_done_on_one_host(database):
    assert database("110")[1] == ["db online_data_migrations --max-count 1000"] * 3


def test_stuck_migrations_stop_the_run_and_a_later_run_goes_on(database):
    result, calls = database("120", succeeds=False)
    assert result.says("are stuck") and len(calls) == 2
    assert len(database("120")[1]) == 3


def test_migrations_that_never_end_stop_at_the_limit(database):
    result, calls = database("1111111", succeeds=False, upstep_nova_migration_runs="3")
    assert result.says("not done after the last run allowed") and len(calls) == 3


def test_the_sync_runs_once_whatever_the_limit(database):
    database("00", "--limit", "h2", nova_database_step="sync")
    assert database("00", nova_database_step="sync")[1] == ["api_db sync", "db sync"]
