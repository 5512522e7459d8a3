"""The node templates that users brought, in ../shared/samples."""

import pytest
import yaml
from support.cli import refusal, upstep, upstep_json
from support.containers import containers
from support.shared import SHARED, needs_shared

pytestmark = needs_shared
SAMPLES = SHARED / "samples"


@pytest.mark.long
def test_a_new_update_identifier_updates_packages_once(tmp_path):
    with containers(tmp_path, lab_connection="ssh", lab_package=True) as lab:
        (host,) = lab.hosts

        def version_after_update(identifier):
            variables = {
                "upstep_services": [str(SAMPLES / "ceph-storage-node.yaml")],
                "upstep_parameters": {"UpdateIdentifier": identifier},
                "upstep_report": str(tmp_path / "report.json"),
            }
            lab.playbook("upstep.openstack.update", variables=variables)
            return lab.shell(host, "dpkg-query --show --showformat '${Version}' lab-package")

        assert version_after_update("first") == "2.0"
        lab.shell(host, "lab-publish 3.0")
        assert version_after_update("first") == "2.0"
        assert version_after_update("second") == "3.0"


@pytest.mark.parametrize(
    ("options", "transport"), [([], "CFN_SIGNAL"), (["-P", "DefaultSignalTransport=NO_SIGNAL"], "NO_SIGNAL")]
)
def test_the_signal_transport_follows_its_parameter(options, transport):
    report = upstep_json("inspect", SAMPLES / "compute-node-signal-transport.yaml", "--format=json", *options)
    shown = {(found["signal_transport"], found["waits"]) for found in report["deployments"]}
    assert (transport, transport != "NO_SIGNAL") in shown
    assert ("CFN_SIGNAL", True) not in shown or not options


def test_another_signal_transport_is_refused():
    sample = SAMPLES / "compute-node-signal-transport.yaml"
    assert "allowed values" in refusal("inspect", sample, "-P", "DefaultSignalTransport=SMOKE")


def test_a_title_is_named_and_without_it_the_template_gives_an_inventory(tmp_path):
    sample = SAMPLES / "controller-node-with-title.yaml"
    assert f"{sample}:1: line 1 is a title" in refusal("inspect", sample)
    (tmp_path / "node.yaml").write_text(sample.read_text().partition("\n")[2])
    command = ["inspect", tmp_path / "node.yaml", "--format", "inventory"]
    missing = yaml.safe_load(refusal(*command).partition("\n\n")[2])["parameter_defaults"]
    addresses = {name: f"192.0.2.{number}" for number, name in enumerate(missing, 1)}
    done = upstep(*command, *(f"-P{name}={address}" for name, address in addresses.items()))
    assert yaml.safe_load(done.stdout)["all"]["hosts"]["ctrl_volume"]["ansible_host"] in addresses.values()


def test_a_jinja2_template_takes_its_variables():
    done = upstep("inspect", SAMPLES / "instance.j2.yaml", "--vars", SAMPLES / "instance.vars.yaml")
    assert "add_vol_volume_db_1" in done.stdout and "add_vol_volume_db_2" in done.stdout, done.stderr


def test_the_garbled_copy_is_refused_at_a_line():
    sample = SAMPLES / "instance-garbled.j2.yaml"
    assert f"upstep: {sample}:" in refusal("inspect", sample, "--vars", SAMPLES / "instance.vars.yaml")
