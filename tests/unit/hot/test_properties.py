"""Any input gives a result or our own error."""

import json
from contextlib import suppress

import yaml
from ansible_collections.upstep.openstack.plugins.module_utils._base.errors import UpstepError
from ansible_collections.upstep.openstack.plugins.module_utils._hot import versions
from ansible_collections.upstep.openstack.plugins.module_utils._hot.loader import parse
from ansible_collections.upstep.openstack.plugins.module_utils._hot.parameters import TYPES
from ansible_collections.upstep.openstack.plugins.module_utils._hot.values import Text, plain
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from support.templates import resolve, template

seeded = settings(
    max_examples=300, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)

PIECES = [
    *"-?:,[]{}#|>'\"%@`\\\t\n \x00\x85\ufeffé",
    *(
        "a",
        "a: ",
        "\n  ",
        "\n- ",
        "&a ",
        "*a",
        "<<: ",
        "---\n",
        "...\n",
        "1",
        "0x",
        "0o_",
        "1:2",
        ".nan",
        "~",
    ),
    *("!!int ", "!!float ", "!!bool ", "!!set ", "!!binary ", "!x ", "=", "2020-13-45", '"\\ud800"'),
]
DATA = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=4), inner, max_size=3),
    max_leaves=10,
)
WORDS = [
    "p",
    "q",
    "c",
    "r",
    "n",
    "value",
    "out",
    "",
    ",",
    "a,p",
    "1",
    "md5",
    "$.data",
    "$.data[0]",
    "echo.yaml",
]
SCALARS = st.sampled_from([*WORDS, None, True, False, 0, 1, -1, 2.5, float("inf")])
READS = st.sampled_from(
    [{"get_param": "p"}, {"get_param": "q"}, {"get_attr": ["r", "value"]}, {"get_attr": ["n", "out"]}]
)
NAMES = sorted({*versions.functions("2021-04-16"), *versions.functions("2021-04-16", in_condition=True)})
NAMED_ARGUMENTS = {
    "str_replace": ("template", "params"),
    "str_replace_vstrict": ("template", "params"),
    "repeat": ("for_each", "template"),
    "yaql": ("expression", "data"),
    "make_url": ("host", "port", "query"),
}


def compound(inner):
    lists = st.lists(inner, max_size=3)
    maps = st.dictionaries(st.sampled_from(["p", "a", "keys", "values", ""]), inner | lists, max_size=2)
    named = [
        st.fixed_dictionaries({name: st.fixed_dictionaries(dict.fromkeys(keys, inner | maps))})
        for name, keys in NAMED_ARGUMENTS.items()
    ]
    positional = st.dictionaries(
        st.sampled_from(NAMES), st.lists(inner | lists | maps, max_size=3) | inner, min_size=1, max_size=1
    )
    return st.one_of(lists, maps, positional, st.one_of(named))


EXPRESSIONS = st.recursive(SCALARS | READS, compound, max_leaves=8)
DECLARATIONS = st.fixed_dictionaries(
    {"type": st.sampled_from(TYPES)},
    optional={
        "default": SCALARS | st.sampled_from([["a", "p"], {"a": ["p"]}]),
        "hidden": st.booleans(),
        "constraints": st.lists(
            st.dictionaries(
                st.sampled_from(["range", "length", "modulo", "allowed_values", "allowed_pattern"]),
                st.dictionaries(st.sampled_from(["min", "max", "step", "offset"]), SCALARS)
                | st.lists(SCALARS)
                | SCALARS,
                max_size=1,
            ),
            max_size=1,
        ),
    },
)


def flow(value):
    unshared = json.loads(json.dumps([value]))  # Shared parts would be dumped as anchors.
    return yaml.safe_dump(unshared, default_flow_style=True, width=10**6).strip()[1:-1]


@seeded
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_any_text_loads_or_is_refused_with_a_line(content):
    try:
        json.dumps(parse(Text(content, "file.yaml")))
    except UpstepError as error:
        assert error.origin.line >= 1


@seeded
@given(DATA, st.sampled_from([True, False]))
def test_what_pyyaml_writes_is_read_back(data, flow_style):
    assert plain(parse(Text(yaml.safe_dump(data, default_flow_style=flow_style), "file.yaml"))) == data


@seeded
@given(
    st.sampled_from(["2013-05-23", "ocata", "wallaby", "wallaby"]),
    EXPRESSIONS,
    EXPRESSIONS,
    DECLARATIONS,
    DECLARATIONS,
)
def test_any_template_resolves_or_is_refused(tmp_path, version, value, other, first, second):
    resources = {
        "r": {"type": "OS::Heat::Value", "properties": {"value": other}},
        "n": {"type": "echo.yaml", "properties": {"p": other}},
    }
    conditions = {"conditions": flow({"c": other})} if version != "2013-05-23" else {}
    with suppress(UpstepError):
        result = resolve(
            tmp_path,
            flow(value),
            version=version,
            parameters=flow({"p": first, "q": second}),
            resources=flow(resources),
            files={"echo.yaml": template(parameters=flow({"p": second}), outputs={"out": "{get_param: p}"})},
            **conditions,
        )
        assert "_marker__" not in json.dumps(result)


@seeded
@given(
    EXPRESSIONS, st.sampled_from([("string", "a,p"), ("comma_delimited_list", "a,p"), ("json", {"a": ["p"]})])
)
def test_hiding_a_parameter_never_changes_the_result(tmp_path, value, typed):
    def outcome(hidden):
        declared = {
            "p": {"type": typed[0], "default": typed[1], "hidden": hidden},
            "q": {"type": "string", "default": ","},
        }
        resources = (
            "{r: {type: 'OS::Heat::Value', properties: {value: {get_param: p}}}, n: {type: 'OS::Heat::None'}}"
        )
        try:
            return resolve(tmp_path, flow(value), parameters=flow(declared), resources=resources)
        except UpstepError:
            return "refused"

    assert outcome(hidden=True) == outcome(hidden=False)
