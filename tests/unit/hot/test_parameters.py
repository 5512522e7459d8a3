"""Parameter types and constraints, and where values come from."""

import pytest
import yaml
from ansible_collections.upstep.openstack.plugins.module_utils._base.errors import UpstepError
from support.templates import resolve, same


def parameter(folder, declaration, *, path="p", **settings):
    return resolve(folder, f"{{get_param: {path}}}", parameters=f"{{p: {{{declaration}}}}}", **settings)


def defaults(value, strategy=None):
    merging = f"parameter_merge_strategies: {{p: {strategy}}}\n" if strategy else ""
    return f"{merging}parameter_defaults: {{p: {value}}}"


@pytest.mark.parametrize(
    ("type_name", "default", "expected"),
    [
        ("string", "true", "'True'"),
        ("string", "2020-01-02", "'2020-01-02'"),
        ("number", "'7'", "7"),
        ("number", "'2.5'", "2.5"),
        ("boolean", "'Off'", "false"),
        ("json", """'{"a": [1]}'""", "{a: [1]}"),
        ("json", "{1: a}", "{'1': a}"),
        ("comma_delimited_list", "'a, b'", "[a, ' b']"),
        ("comma_delimited_list", "''", "[]"),
        ("comma_delimited_list", "[1, a]", "['1', a]"),
    ],
)
def test_types(tmp_path, type_name, default, expected):
    assert same(parameter(tmp_path, f"type: {type_name}, default: {default}"), expected)


@pytest.mark.parametrize(
    ("declaration", "good", "bad", "cause"),
    [
        ("type: number", "1", "one", "must be a number"),
        ("type: boolean", "no", "maybe", "true or false"),
        ("type: json", "[]", "{a: 1}", "JSON text"),
        ("type: number, constraints: [range: {min: 1, max: 3}]", "3", "4", "at most 3"),
        ("type: number, constraints: [modulo: {step: 2, offset: 1}]", "3", "4", "multiple of 2"),
        ("type: string, constraints: [length: {min: 2}]", "ab", "a", "length must be at least 2"),
        ("type: string, constraints: [allowed_pattern: 'a+']", "aa", "aab", "must match"),
        ("type: comma_delimited_list, constraints: [allowed_values: [a, b]]", "b,a", "a,c", "allowed values"),
    ],
)
def test_a_bad_value_is_refused_where_it_is_set(tmp_path, declaration, good, bad, cause):
    parameter(tmp_path, declaration, options={"p": good})
    with pytest.raises(UpstepError, match=cause) as caught:
        parameter(tmp_path, declaration, environments=[f"parameter_defaults:\n  p: '{bad}'"])
    assert str(caught.value.origin) == f"{tmp_path}/env0.yaml:2"


@pytest.mark.parametrize(("path", "expected"), [("[p, a, 1]", "y"), ("[p, a, '0']", "x"), ("[p, b, c]", "")])
def test_paths(tmp_path, path, expected):
    assert parameter(tmp_path, "type: json, default: {a: [x, y]}", path=path) == expected


def test_precedence(tmp_path):
    def winner(*environments, **options):
        return parameter(tmp_path, "type: string, default: own", environments=environments, options=options)

    assert winner("# nothing", defaults("null")) == "own"
    assert winner(defaults("first"), defaults("second")) == "second"
    assert winner("parameters: {p: direct}", defaults("later")) == "direct"
    assert winner("parameters: {p: direct}", p="option") == "option"


@pytest.mark.parametrize(
    ("type_name", "strategy", "first", "second", "expected"),
    [
        ("json", "overwrite", "{a: 1}", "{b: 2}", "{b: 2}"),
        ("json", "merge", "{a: {x: 1}, b: 1}", "{a: {y: 2}}", "{a: {y: 2}, b: 1}"),
        ("json", "deep_merge", "{a: {x: [1]}, s: a}", "{a: {x: [2]}, s: b}", "{a: {x: [1, 2]}, s: ab}"),
        ("comma_delimited_list", "merge", "[a]", "[b]", "[a, b]"),
    ],
)
def test_merge_strategies(tmp_path, type_name, strategy, first, second, expected):
    environments = [defaults(first, strategy), defaults(second)]
    assert same(parameter(tmp_path, f"type: {type_name}", environments=environments), expected)


def test_conflicting_merge_strategies_are_refused(tmp_path):
    with pytest.raises(UpstepError, match="conflicts with overwrite"):
        parameter(tmp_path, "type: json", environments=[defaults("{a: 1}"), defaults("{b: 1}", "merge")])


def test_a_section_may_be_all_comments(tmp_path):
    environment = "parameter_defaults:\n  # p: other\nresource_registry:\n"
    assert parameter(tmp_path, "type: string, default: own", environments=[environment]) == "own"


def test_a_misspelt_section_is_refused(tmp_path):
    with pytest.raises(UpstepError, match="did you mean parameter_defaults"):
        resolve(tmp_path, "1", environments=["parameter_default: {p: 1}"])


def test_a_misspelt_option_is_refused(tmp_path):
    with pytest.raises(UpstepError, match="did you mean Timeout"):
        resolve(tmp_path, "1", parameters="{Timeout: {type: number, default: 1}}", options={"Timout": "2"})


def test_parameters_that_nothing_reads_may_be_missing_or_broken(tmp_path):
    declared = "{a: {type: string}, b: {type: number, default: x}, c: {type: nonsense}}"
    assert resolve(tmp_path, "ok", parameters=declared) == "ok"


def test_all_missing_parameters_come_in_one_snippet_that_works_once_filled(tmp_path):
    value = (
        "[{get_param: Name}, {make_url: {host: h, port: {get_param: Port}}}, {get_param: 'OS::stack_name'}]"
    )
    declared = "{Name: {type: string}, Port: {type: number}, Unread: {type: string}}"
    with pytest.raises(UpstepError, match="3 parameters have no value") as caught:
        resolve(tmp_path, value, parameters=declared)
    snippet = caught.value.fix.partition("\n\n")[2]
    assert list(yaml.safe_load(snippet)["parameter_defaults"]) == ["Name", "OS::stack_name", "Port"]
    filled = snippet.replace(":  #", ": '80'  #")
    assert resolve(tmp_path, value, parameters=declared, environments=[filled]) == ["80", "//h:80", "80"]
