"""Trees, overlays and roles, as `upstep extract` reads them."""

import pytest
from support.cli import refusal, upstep, upstep_json
from support.templates import service, write

INSTALLED = "/usr/share/openstack-tripleo-heat-templates"
OVERRIDES = "{RoleName: {type: string, default: ''}, RoleParameters: {type: json, default: {}}}"


@pytest.fixture
def site(tmp_path):
    shared = "{name: shared, tags: step3, ping: }"
    return write(
        tmp_path,
        {
            "tree/overcloud-resource-registry-puppet.j2.yaml": """
                resource_registry:
                  OS::TripleO::Services::Api: api.yaml
                  OS::TripleO::Services::Worker: worker.yaml
                  OS::TripleO::Services::Unused: OS::Heat::None
                {% for role in roles %}
                  OS::TripleO::Services::{{ role.name }}Own: {{ role.name.lower() }}-own.yaml
                {% endfor %}
            """,
            "tree/roles_data.yaml": """
                - name: Front
                  ServicesDefault:
                    - OS::TripleO::Services::Api
                    - OS::TripleO::Services::Unused
                    - OS::TripleO::Services::Worker
                    - OS::TripleO::Services::FrontOwn
            """,
            "tree/api.yaml": service("api", f"[{{name: api, tags: step1, ping: }}, {shared}]"),
            "tree/worker.yaml": service(
                "worker",
                f"[{shared}, {{name: {{get_param: [RoleParameters, Label]}}, tags: step2, ping: }}]",
                parameters=OVERRIDES,
            ),
            "tree/own.role.j2.yaml": service(
                "own", "[{name: 'own of {{ role.name }}', tags: step1, ping: }]"
            ),
            "site.yaml": "parameter_defaults: {FrontParameters: {Label: labelled}}",
            "vendor/api.yaml": service("api", "[{name: vendor, tags: step1, ping: }]"),
        },
    )


def names(site, *options):
    roles = upstep_json("extract", "--templates", "tree", "-e", "site.yaml", *options, cwd=site)
    return [task["name"] for task in roles["Front"]["upgrade_tasks"]]


def test_a_role_is_merged_in_service_order_with_equal_tasks_once_and_the_tree_is_untouched(site):
    before = sorted(site.rglob("*"))
    assert names(site) == ["api", "shared", "labelled", "own of Front"]
    assert sorted(site.rglob("*")) == before


def test_an_overlay_replaces_a_file_of_the_tree(site):
    assert names(site, "--templates", "vendor") == ["vendor", "shared", "labelled", "own of Front"]


def test_the_site_may_list_a_roles_services(site):
    assert names(site, "-P", "FrontServices=OS::TripleO::Services::Api") == ["api", "shared"]


def test_the_installed_path_means_the_tree_and_other_prefixes_can_be_mapped(site):
    registry = f"OS::TripleO::Services::Worker: {INSTALLED}/api.yaml, OS::TripleO::Services::Api: /v/api.yaml"
    write(site, {"paths.yaml": f"resource_registry: {{{registry}}}"})
    assert "--map-path" in refusal("extract", "--templates", "tree", "-e", "paths.yaml", cwd=site)
    assert names(site, "-e", "paths.yaml", "--map-path", "/v=vendor")[:3] == ["vendor", "api", "shared"]


def test_a_service_that_nothing_maps_is_refused_not_dropped(site):
    options = ["--templates", "tree", "-P", "FrontServices=OS::TripleO::Services::Apy"]
    assert "did you mean OS::TripleO::Services::Api?" in refusal("extract", *options, cwd=site)


def test_hidden_values_are_shown_only_when_asked_for(tmp_path):
    tasks = "[{tags: step1, command: {list_join: [' ', [login, {get_param: Password}]]}}]"
    write(tmp_path, {"a.yaml": service("a", tasks, parameters="{Password: {type: string, hidden: true}}")})
    command = ["extract", "a.yaml", "-P", "Password=hunter2"]
    assert '"login ********"' in upstep(*command, cwd=tmp_path).stdout
    assert '"login hunter2"' in upstep(*command, "--show-secrets", cwd=tmp_path).stdout
