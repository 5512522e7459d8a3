import pytest
import yaml
from support.cli import refusal, upstep, upstep_json
from support.templates import write

NODES = """
heat_template_version: rocky
parameters:
  Address: {type: string}
  Name: {type: string, default: db}
resources:
  port:
    type: OS::Neutron::Port
    properties: {fixed_ips: [{ip_address: {get_param: Address}}]}
  server:
    type: OS::Nova::Server
    properties: {name: {get_param: Name}, networks: [{port: {get_resource: port}}]}
  quiet:
    type: OS::Heat::SoftwareDeployment
    properties: {server: {get_resource: server}, signal_transport: NO_SIGNAL}
  loud:
    type: OS::Heat::StructuredDeployment
    properties: {server: {get_resource: server}}
outputs:
  label: {value: {list_join: [-, [node, {get_param: Name}]]}}
"""


@pytest.fixture
def nodes(tmp_path):
    return write(tmp_path, {"nodes.yaml": NODES}) / "nodes.yaml"


def test_a_report_needs_no_values_and_says_whether_heat_waits(nodes):
    report = upstep_json("inspect", nodes, "--format", "json")
    assert [(found["name"], found["source"]) for found in report["parameters"]] == [
        ("Address", "missing"),
        ("Name", "default"),
    ]
    assert [
        (found["server"], found["signal_transport"], found["waits"]) for found in report["deployments"]
    ] == [
        ("server", "NO_SIGNAL", False),
        ("server", "CFN_SIGNAL", True),
    ]


def test_an_inventory_has_each_servers_fixed_address(nodes):
    done = upstep("inspect", nodes, "--format", "inventory", "-P", "Address=192.0.2.7")
    assert yaml.safe_load(done.stdout)["all"]["hosts"]["db"]["ansible_host"] == "192.0.2.7"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ([], "Address:  # string"),
        (["-P", "Address={{ 1 }}"], "is no IP address"),
        (["-P", "Address=192.0.2.7", "-P", "Name=db[1:9]"], "cannot be a host's name"),
    ],
)
def test_an_inventory_holds_nothing_that_ansible_would_expand(nodes, options, cause):
    assert cause in refusal("inspect", nodes, "--format", "inventory", *options)


def test_one_output_is_printed_as_json(nodes):
    assert upstep_json("inspect", nodes, "--output", "label") == "node-db"
    assert "did you mean label?" in refusal("inspect", nodes, "--output", "labl")
