"""Each way of installing gives a working upgrade, outside the checkout."""

import json
import tarfile
import zipfile
from email import message_from_bytes
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from support.containers import run

PIP = ("-m", "pip", "install", "--no-deps", "--no-index", "--no-build-isolation", "--no-compile")
GALAXY = ("-m", "ansible", "galaxy", "collection", "install", "--offline")
TEMPLATE = """\
heat_template_version: rocky
outputs:
  role_data:
    value:
      service_name: greeter
      upgrade_tasks:
        - name: Greet
          when: step|int == 2
          debug:
            msg: MESSAGE
"""


def upgrade(python, message):
    Path("service.yaml").write_text(TEMPLATE.replace("MESSAGE", message))
    variables = {
        "upstep_services": ["service.yaml"],
        "upstep_state_dir": str(Path("state").resolve()),
        "ansible_python_interpreter": str(python),
        "ansible_become": False,
    }
    playbook = ("playbook", "upstep.openstack.upgrade", "-i", "node,", "-c", "local")
    return run(python, "-m", "ansible", *playbook, "-e", json.dumps(variables), check=False)


def built(dist, pattern):
    (path,) = dist.glob(pattern)
    return path


@pytest.mark.parametrize("installer", [PIP, GALAXY], ids=["pip", "galaxy"])
@pytest.mark.parametrize("source", ["archive", "git"])
def test_an_install_upgrades_a_host(python, repository, dist, installer, source):
    archive = built(dist, "*.whl" if installer == PIP else "*.tar.gz")
    run(python, *installer, archive if source == "archive" else f"git+file://{repository}")

    result = upgrade(python, "sum {{ 40 + step|int }}")
    assert result.returncode == 0, result.stdout
    assert "sum 42" in result.stdout
    if installer == PIP:
        assert "Greet" in run(python.with_name("upstep"), "plan", "service.yaml").stdout


def test_the_checkout_is_out_of_sight(python):
    assert "could not be found" in upgrade(python, "hello").stdout


def test_without_yaql_the_message_says_how_to_install_it(python, dist):
    run(python, *GALAXY, built(dist, "*.tar.gz"))
    result = upgrade(python, "{yaql: {expression: $.data, data: hello}}")
    assert result.returncode != 0
    assert "pip install yaql" in result.stdout
    assert "Traceback" not in result.stdout


def test_both_archives_have_the_same_version_and_code(dist):
    wheel, tarball = built(dist, "*.whl"), built(dist, "*.tar.gz")
    assert tarball.name == f"upstep-openstack-{wheel.name.split('-')[1]}.tar.gz"
    with zipfile.ZipFile(wheel) as archive:
        in_wheel = {name.removeprefix("ansible_collections/upstep/openstack/") for name in archive.namelist()}
    with tarfile.open(tarball) as archive:
        in_tarball = {member.name for member in archive if member.isfile()}
    code = ("meta/", "playbooks/", "plugins/", "roles/")
    assert {name for name in in_wheel ^ in_tarball if name.startswith(code)} == set()


def test_an_execution_environment_gets_the_libraries_of_the_wheel(repository, dist):
    with zipfile.ZipFile(built(dist, "*.whl")) as archive:
        (name,) = (name for name in archive.namelist() if name.endswith("/METADATA"))
        required = [
            Requirement(line) for line in message_from_bytes(archive.read(name)).get_all("Requires-Dist")
        ]
    # An image gets Ansible and community.general in other ways.
    listed = {
        "ansible>=9",
        "ansible-core>=2.16",
        *(repository / "meta/ee-requirements.txt").read_text().split(),
    }
    # And it has no upstep command.
    required = [
        each for each in required if each.name not in ("rich", "shtab", "molecule", "pytest-testinfra")
    ]
    assert {line.lower() for line in listed} == {f"{each.name}{each.specifier}".lower() for each in required}
