"""The pin in Puppet's data, on hosts that are only folders."""

import json

from support.cores import program
from support.fleet import Fleet

KEY = "nova::upgrade_level_compute"
DATA = {"z::password": "s3cret {{ nope }} \u00e9", "a::list": [1, None, "true"]}


def test_the_driver_gives_puppet_the_pin_after_each_stage_and_removal_leaves_the_rest(tmp_path):
    fleet = Fleet(tmp_path, program("oldest", "ansible-playbook").parents[1])
    conf, hiera = tmp_path / "nova.conf", tmp_path / "service_configs.json"
    conf.write_text("[DEFAULT]\n")
    hiera.write_text(json.dumps(DATA))
    hiera.chmod(0o640)
    fleet.variables = {
        "nova_upgrade_levels_paths": [str(conf)],
        "nova_upgrade_levels_hiera": str(hiera),
        "nova_host_facts": {"kinds": ["compute"]},
        "upstep_run": {"workflow": "upgrade"},
        "upstep_plan_pins": [],
    }

    def run(role, **variables):
        play = {"hosts": "all", "gather_facts": False, "tasks": [{"include_role": role}]}
        return fleet.run("--diff", "-v", playbook=fleet.write("play.yml", [play]), **variables).output

    driver = {"name": "upstep.openstack.nova_driver", "tasks_from": "converged"}
    output = run(driver, service_configs={KEY: "5.10"})
    assert json.loads(hiera.read_text()) == {**DATA, KEY: "5.10"} and "compute = 5.10" in conf.read_text()
    output += run({"name": "upstep.openstack.nova_upgrade_levels"}, nova_upgrade_levels_state="absent")
    assert json.loads(hiera.read_text()) == DATA and hiera.stat().st_mode & 0o777 == 0o640
    assert "s3cret" not in output
