"""Each intrinsic and condition function, and the version that brings it."""

import pytest
from ansible_collections.upstep.openstack.plugins.module_utils._base.errors import UpstepError
from support.templates import resolve, same

RESULTS = [
    ("{str_replace: {template: AB A, params: {A: x, AB: A}}}", "A x"),
    ("{str_replace: {template: a-b-c, params: {a: true, b: null, c: 1.5}}}", "True--1.5"),
    ("{str_replace: {template: M, params: {M: {z: 1, a: [2]}}}}", """'{"a": [2], "z": 1}'"""),
    ("{str_replace_strict: {template: up X, params: {X: ''}}}", "'up '"),
    ("{str_replace_vstrict: {template: X, params: {X: 0}}}", "'0'"),
    ("{list_join: ['+', [a, null], null, [{k: v}]]}", """'a++{"k": "v"}'"""),
    ("{str_split: [':', 'a:b:']}", "[a, b, '']"),
    ("{str_split: [':', 'a:b', '1']}", "b"),
    ("{digest: [md5, abc]}", "900150983cd24fb0d6963f7d28e17f72"),
    (
        "{make_url: {scheme: db, username: u, password: 'p@', host: '::1', port: 5,"
        " path: x, query: {a: /b}}}",
        "'db://u:p%40@[::1]:5/x?a=/b'",
    ),
    ("{map_merge: [{a: {x: 1}, b: 1}, null, {a: {y: 2}}]}", "{a: {y: 2}, b: 1}"),
    ("{map_replace: [{a: old, b: [old]}, {keys: {a: c}, values: {old: new}}]}", "{c: new, b: [old]}"),
    ("{list_concat: [[1, [2]], null, [1]]}", "[1, [2], 1]"),
    ("{list_concat_unique: [[{a: 1, b: 2}, x], [{b: 2, a: 1}, z]]}", "[{a: 1, b: 2}, x, z]"),
    ("{filter: [[b, null], [a, b, null]]}", "[a]"),
    ("{contains: [b, [a, b]]}", "true"),
    ("{repeat: {for_each: {A: [a, b], N: ['1', '2']}, template: A_N}}", "[a_1, a_2, b_1, b_2]"),
    ("{repeat: {for_each: {A: [a, b], N: [c, d]}, permutations: false, template: {A: N}}}", "[a: c, b: d]"),
    ("{repeat: {for_each: {K: {a: 1}}, template: K}}", "[a]"),
    ("{yaql: {expression: '$.data.where($ > 1).sum()', data: [1, 2, 3]}}", "5"),
    ("{if: [{equals: [1, '1']}, same, other]}", "other"),
    ("[a, {if: [false, b]}, {k: {if: [false, c]}}]", "[a, {}]"),
    ("{if: [true, taken, {get_param: undeclared}]}", "taken"),
    ("{if: [{and: [true, {not: {or: [false, false]}}]}, 1, 2]}", "1"),
    ("{if: [{or: [true, undefined]}, 1, 2]}", "1"),
    ("{if: [{contains: [a, [a]]}, 1, 2]}", "1"),
    ("{if: [{yaql: {expression: $.data > 1, data: 1}}, 1, 2]}", "2"),
    ("{filter: x, name: y}", "{filter: x, name: y}"),
    ("{equals: [1, 1]}", "{equals: [1, 1]}"),
]
FAULTS = [
    ("{str_replace: {template: x}}", "params is missing"),
    ("{str_replace_strict: {template: x, params: {Y: z}}}", "Y is not in the template"),
    ("{str_replace_vstrict: {template: X, params: {X: ''}}}", "the value of X is empty"),
    ("{list_join: [',', [1]]}", "is a number"),
    ("{str_split: [',', a, 3]}", "from 0 to 0"),
    ("{digest: [rot13, a]}", "algorithm is unknown"),
    ("{make_url: {host: h, port: ''}}", "is blank"),
    ("{map_merge: [[a]]}", "must be a map"),
    ("{map_replace: [{a: 1, b: 2}, {keys: {a: b}}]}", "collides"),
    ("{list_concat: [a]}", "must be a list"),
    ("{repeat: {for_each: {A: [a], B: []}, permutations: false, template: A}}", "equally long"),
    ("{yaql: {expression: $.data.x, data: {}}}", "no key 'x'"),
    ("{if: [nowhere, 1, 2]}", "no condition nowhere"),
    ("{if: [{list_join: ['', []]}, 1, 2]}", "cannot be used in a condition"),
    ("{get_param: Undeclared}", "no parameter Undeclared"),
    ("{get_attr: [nothing, value]}", "no resource nothing"),
    ("{get_file: absent.sh}", "no such file"),
    ("{get_file: 'https://example.invalid/a.sh'}", "fetches nothing"),
    ("{Ref: x}", "no longer has this function"),
]


@pytest.mark.parametrize(("value", "expected"), RESULTS)
def test_result(tmp_path, value, expected):
    assert same(resolve(tmp_path, value), expected)


@pytest.mark.parametrize(("value", "cause"), FAULTS)
def test_a_fault_names_its_line_and_cause(tmp_path, value, cause):
    with pytest.raises(UpstepError, match=cause) as caught:
        resolve(tmp_path, value)
    assert str(caught.value.origin) == f"{tmp_path}/main.yaml:3"


@pytest.mark.parametrize(
    ("value", "before", "since", "expected"),
    [
        ("{repeat: {for_each: {A: [a]}, template: A}}", "2014-10-16", "2015-04-30", "[a]"),
        ("{str_split: [',', a]}", "2015-04-30", "2015-10-15", "[a]"),
        ("{map_merge: []}", "2015-10-15", "2016-04-08", "{}"),
        ("{if: [true, a, b]}", "2016-04-08", "newton", "a"),
        ("{filter: [[], [a]]}", "newton", "ocata", "[a]"),
        ("{list_concat: [[a]]}", "ocata", "pike", "[a]"),
    ],
)
def test_a_function_newer_than_the_template_stays_a_map(tmp_path, value, before, since, expected):
    assert same(resolve(tmp_path, value, version=before), value)
    assert same(resolve(tmp_path, value, version=since), expected)


def test_if_needs_both_arms_before_wallaby(tmp_path):
    with pytest.raises(UpstepError, match="wrong number of arguments"):
        resolve(tmp_path, "{if: [true, a]}", version="rocky")


def test_the_first_version_has_cloudformations_functions(tmp_path):
    value = "{'Fn::Join': ['-', [{Ref: p}, {'Fn::Select': [1, {'Fn::Split': [',', 'a,b']}]}]]}"
    assert (
        resolve(tmp_path, value, version="2013-05-23", parameters="{p: {type: string, default: x}}") == "x-b"
    )


def test_named_conditions_build_on_each_other(tmp_path):
    sections = {
        "parameters": "{Debug: {type: boolean, default: false}}",
        "conditions": "{loud: {get_param: Debug}, quiet: {not: loud}}",
    }
    assert resolve(tmp_path, "{if: [quiet, q, l]}", **sections) == "q"
    assert resolve(tmp_path, "{if: [quiet, q, l]}", options={"Debug": "yes"}, **sections) == "l"


@pytest.mark.parametrize("name", ["run.sh", "vars.j2.yaml", "conf.yaml.j2"])
def test_get_file_gives_the_file_as_written(tmp_path, name):
    assert resolve(tmp_path, f"{{get_file: {name}}}", files={name: "a {{ b }}\n"}) == "a {{ b }}\n"
