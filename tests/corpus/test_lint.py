"""Lint finds upstream's known faults. test_syntax.py names the errors of each release's default roles."""

import json

import pytest
import yaml
from ansible_collections.upstep.openstack.plugins.module_utils._compile.compiler import compile_plan
from ansible_collections.upstep.openstack.plugins.module_utils._plan.build import PlanOptions
from ansible_collections.upstep.openstack.plugins.module_utils._sources.source import Source
from support import releases
from support.cli import upstep
from support.shared import SHARED, needs_shared

pytestmark = needs_shared


@pytest.mark.parametrize(
    ("release", "template", "rule", "words"),
    [
        ("ocata", "puppet/services/nova-compute.yaml", "step-out-of-range", "step 6"),
        ("ocata", "puppet/services/neutron-ovs-agent.yaml", "legacy-syntax", "{{"),
        ("ocata", "puppet/services/pacemaker.yaml", "not-in-ansible", "pacemaker_cluster"),
        ("pike", "docker/services/pacemaker/haproxy.yaml", "invalid-task", "names no module"),
        ("pike", "docker/services/heat-api.yaml", "no-step", "remove old heat cron jobs"),
        ("pike", "docker/services/pacemaker/database/mysql.yaml", "legacy-syntax", "is succeeded"),
        ("pike", "docker/services/swift-storage.yaml", "legacy-syntax", "with_items"),
        ("pike", "puppet/services/tripleo-packages.yaml", "legacy-syntax", "is truthy"),
        ("rocky", "puppet/services/tripleo-packages.yaml", "legacy-syntax", "'warn' is dropped"),
        ("rocky", "docker/services/undercloud-upgrade.yaml", "legacy-syntax", "'warn' is dropped"),
        ("rocky", "docker/services/aodh-evaluator.yaml", "invalid-register", "not a variable name"),
        ("rocky", "docker/services/cinder-api.yaml", "register-other-step", "cinder_api_apache"),
        ("train", "deployment/nova/nova-vnc-proxy-container-puppet.yaml", "step-out-of-range", "step 5"),
        ("train", "deployment/ovn/ovn-controller-container-puppet.yaml", "legacy-syntax", "ipwrap"),
        ("train", "deployment/octavia/octavia-api-container-puppet.yaml", "not-in-ansible", "module docker"),
        (
            "train",
            "deployment/database/mysql-pacemaker-puppet.yaml",
            "undefined-variable",
            "cluster_recreate",
        ),
    ],
)
def test_a_known_fault_is_found(release, template, rule, words):
    done = upstep("lint", *releases.arguments(release), template, "--format", "json")
    assert any(found["rule"] == rule and words in found["message"] for found in json.loads(done.stdout))


def test_each_run_case_has_its_severity():
    cases = SHARED / "cases/runs"
    expected = {
        name: case["severity"] for name, case in yaml.safe_load((cases / "expected.yaml").read_text()).items()
    }

    def worst(name):
        findings = compile_plan(Source(services=(str(cases / f"{name}.yaml"),)), PlanOptions()).findings
        return findings[0].severity if findings else "none"

    assert {name: worst(name) for name in expected} == expected


def test_trains_report_fits_on_two_screens():
    assert 0 < len(upstep("lint", *releases.arguments("train")).stdout.splitlines()) <= 48
