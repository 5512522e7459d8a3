"""Nested templates, Heat's own resources and the registry. All of it is lazy."""

import pytest
from ansible_collections.upstep.openstack.plugins.module_utils._base.errors import UpstepError
from support.templates import resolve, same, template

ECHO = template(parameters="{p: {type: string, default: own}}", outputs={"out": "{get_param: p}"})
OUT = "{get_attr: [r, out]}"


def nested(folder, resource, *, value=OUT, files=None, **settings):
    files = {"echo.yaml": ECHO, **(files or {})}
    return resolve(folder, value, resources=f"{{r: {{{resource}}}}}", files=files, **settings)


def test_what_reaches_a_nested_template(tmp_path):
    given, site = "type: echo.yaml, properties: {p: property}", ["parameter_defaults: {p: site}"]
    assert nested(tmp_path, "type: echo.yaml", environments=["parameters: {p: top}"]) == "own"
    assert nested(tmp_path, "type: echo.yaml", environments=site) == "site"
    assert nested(tmp_path, given, environments=site) == "property"
    assert nested(tmp_path, given, options={"p": "option"}) == "option"


@pytest.mark.parametrize(
    ("type_name", "given", "expected"),
    [
        ("string", "null", "''"),
        ("json", "null", "{}"),
        ("number", "null", "0"),
        ("boolean", "null", "false"),
        ("comma_delimited_list", "['a,b', c]", "[a, b, c]"),
    ],
)
def test_a_property_is_converted_as_heat_sends_it(tmp_path, type_name, given, expected):
    files = {"echo.yaml": ECHO.replace("string, default: own", f"{type_name}, default: '1'")}
    assert same(nested(tmp_path, f"type: echo.yaml, properties: {{p: {given}}}", files=files), expected)


def test_an_unknown_property_is_refused(tmp_path):
    with pytest.raises(UpstepError, match="property q, which is no parameter"):
        nested(tmp_path, "type: echo.yaml, properties: {q: 1}")


def test_only_the_part_asked_for_is_resolved(tmp_path):
    inner = template(
        resources="{gone: {type: gone.yaml}}",
        outputs={"out": "{map_merge: [{a: {get_attr: [gone, x]}}, {b: [fine]}]}", "other": "{get_param: no}"},
    )
    files = {"inner.yaml": inner}
    assert nested(tmp_path, "type: inner.yaml", value="{get_attr: [r, out, b, 0]}", files=files) == "fine"
    assert nested(tmp_path, "type: inner.yaml", value="{get_attr: [r, out, c]}", files=files) is None
    with pytest.raises(UpstepError, match=r"inner.yaml:2: cannot read .*gone.yaml"):
        nested(tmp_path, "type: inner.yaml", files=files)


def test_value_and_none(tmp_path):
    value = "type: 'OS::Heat::Value', properties: {value: {k: [1]}}"
    assert nested(tmp_path, value, value="{get_attr: [r, value, k]}") == [1]
    assert nested(tmp_path, value, value="{get_attr: [r]}") == {"value": {"k": [1]}}
    assert nested(tmp_path, "type: 'OS::Heat::None'") is None


def test_chains_and_groups_give_each_members_attribute(tmp_path):
    chain = "resources: [echo.yaml, 'OS::Heat::None'], resource_properties: {p: x}"
    group = "count: 2, resource_def: {type: echo.yaml, properties: {p: 'n%index%'}}"
    assert nested(tmp_path, f"type: 'OS::Heat::ResourceChain', properties: {{{chain}}}") == ["x", None]
    assert nested(tmp_path, f"type: 'OS::Heat::ResourceGroup', properties: {{{group}}}") == ["n0", "n1"]


@pytest.mark.parametrize(
    ("registry", "expected"),
    [
        ("{'A::B': echo.yaml}", "own"),
        ("{'A::B': 'C::D', 'C::D': echo.yaml}", "own"),
        ("{'A::*': 'C::*', 'C::B': echo.yaml}", "own"),
        ("{'A::B': 'OS::Heat::None'}", None),
        ("{'A::B': absent.yaml, resources: {r: {'A::B': echo.yaml}}}", "own"),
    ],
)
def test_the_registry(tmp_path, registry, expected):
    environments = ["resource_registry: {'A::B': replaced.yaml}"] * ("A::B" in registry)
    assert (
        nested(tmp_path, "type: 'A::B'", environments=[*environments, f"resource_registry: {registry}"])
        == expected
    )


def test_an_unmapped_type_is_refused(tmp_path):
    with pytest.raises(UpstepError, match="no resource_registry maps the type OS::TripleO::Thing"):
        nested(tmp_path, "type: 'OS::TripleO::Thing'")


def test_an_attribute_of_a_deployed_stack_says_how_to_supply_it(tmp_path):
    server, value = "type: 'OS::Nova::Server'", "{get_attr: [r, networks, ctlplane, 0]}"
    with pytest.raises(UpstepError, match=r"r.networks.ctlplane.0\W+# known only in a deployed stack"):
        nested(tmp_path, server, value=value)
    assert (
        nested(tmp_path, server, value=value, options={"r.networks.ctlplane.0": "192.0.2.1"}) == "192.0.2.1"
    )
    whole = ["parameter_defaults: {r.networks: {ctlplane: [192.0.2.2]}}"]
    assert nested(tmp_path, server, value=value, environments=whole) == "192.0.2.2"


def test_a_resource_whose_condition_is_false_has_no_attributes(tmp_path):
    with pytest.raises(UpstepError, match="its condition is false"):
        nested(tmp_path, "type: echo.yaml, condition: false")
