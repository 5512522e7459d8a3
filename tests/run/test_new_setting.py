"""A new setting takes one entry in the table, and its use."""

import json
import shutil
from pathlib import Path

from support.fleet import Fleet

ROOT = Path(__file__).parents[2]
ENTRY = 'PACE = Setting("pace", POSITIVE, 7, "run", flags=("--pace",), help="How fast to go")\n'
USE = "TRACE {{ inventory_hostname }}:pace{{ lookup('upstep.openstack.setting', 'upstep_pace') }}"


def test_one_entry_gives_a_variable_a_flag_an_option_and_their_documentation(tmp_path):
    copy = tmp_path / "copy/ansible_collections/upstep/openstack"
    for name in ("meta", "playbooks", "plugins", "roles", "docs", "scripts"):
        shutil.copytree(ROOT / name, copy / name)
    table = copy / "plugins/module_utils/_model/settings.py"
    table.write_text(table.read_text().replace("\nOF_PLAN =", f"\n{ENTRY}OF_PLAN ="))
    fleet = Fleet(tmp_path)
    fleet.environment = dict.fromkeys(("PYTHONPATH", "ANSIBLE_COLLECTIONS_PATH"), str(tmp_path / "copy"))
    fleet.template(upgrade_tasks=[{"name": "go", "tags": "step1", "debug": {"msg": USE}}])

    fleet.inventory(nodes={"h1": {}, "h2": {"upstep_pace": "3"}})
    assert fleet.run().trace == ["h1:pace3", "h2:pace3"]
    assert fleet.fails(upstep_paec=3).says("The nearest is upstep_pace.")

    assert fleet.command(["upstep", "plan", "--help"]).says("How fast to go (default: 7)")
    refused = fleet.command(["upstep", "plan", "widget.yaml", "--pace", "0"], succeeds=False)
    assert refused.says("--pace is '0'.", "Give 1 or more.")

    module = "upstep.openstack.upgrade_tasks_info"
    called = ["ansible", "-i", "inventory.yml", "h1", "-m", module, "-a", "services=widget.yaml pace=0"]
    assert fleet.command(called, succeeds=False).says("pace is 0.", "Give 1 or more.")
    documented = json.JSONDecoder().raw_decode(fleet.command(["ansible-doc", "--json", module]).output)[0]
    option = {"description": ["How fast to go."], "type": "int", "default": 7}
    assert documented[module]["doc"]["options"]["pace"] == option

    fleet.command(["python", str(copy / "scripts/write-reference.py")])
    assert "| `upstep_pace` | `--pace` | 7 | How fast to go |" in (copy / "docs/reference.md").read_text()
