"""A hidden value shows nowhere, and revealing gives what the same template gives without hiding."""

import json

import pytest
from ansible_collections.upstep.openstack.plugins.module_utils._base.errors import UpstepError
from ansible_collections.upstep.openstack.plugins.module_utils._base.secrets import MASK, mask
from support.templates import resolve, resolve_marked, template

PARAMETERS = """{
  Text: {type: string, default: 'swordfish@tuna', hidden: true},
  List: {type: comma_delimited_list, default: 'swordfish,tuna', hidden: true},
  Map: {type: json, default: {login: {user: swordfish}}, hidden: true},
  Number: {type: number, default: 918273, hidden: true}}"""
TEXT, LIST, MAP = "{get_param: Text}", "{get_param: List}", "{get_param: Map}"
BUILT = [
    TEXT,
    LIST,
    "{get_param: Number}",
    "{get_param: [Map, login, user]}",
    "{get_param: [List, 1]}",
    f"{{str_replace: {{template: 'login P', params: {{P: {TEXT}}}}}}}",
    f"{{str_replace: {{template: 'login P', params: {{P: {MAP}}}}}}}",
    f"{{str_replace: {{template: {TEXT}, params: {{'@': ' '}}}}}}",
    f"{{list_join: [' ', [a], {LIST}]}}",
    f"{{str_split: ['@', {TEXT}]}}",
    f"{{make_url: {{scheme: db, username: u, password: {TEXT}, host: h}}}}",
    f"{{map_merge: [{{a: b}}, {MAP}]}}",
    f"{{map_replace: [{{a: b}}, {{keys: {{a: {TEXT}}}}}]}}",
    f"{{repeat: {{for_each: {{X: {LIST}}}, template: {{name: add X, user_X: 1}}}}}}",
    f"{{yaql: {{expression: $.data.toUpper(), data: {TEXT}}}}}",
    f"{{yaql: {{expression: 'dict($.data.toUpper() => 1)', data: {TEXT}}}}}",
]


def assert_secret_is_absent(text):
    assert not [word for word in ("swordfish", "tuna", "918273") if word in text.lower()]


@pytest.mark.parametrize("value", BUILT)
def test_what_is_built_from_a_hidden_value_is_masked(tmp_path, value):
    marked, secrets = resolve_marked(tmp_path, value, parameters=PARAMETERS)
    assert_secret_is_absent(json.dumps(marked))
    assert secrets.reveal(marked) == resolve(tmp_path, value, parameters=PARAMETERS.replace("true", "false"))


def test_the_text_around_a_hidden_value_stays(tmp_path):
    value = f"{{str_replace: {{template: 'login P now', params: {{P: {TEXT}}}}}}}"
    assert mask(resolve_marked(tmp_path, value, parameters=PARAMETERS)[0]) == f"login {MASK} now"


def test_conditions_see_the_real_value(tmp_path):
    value = f"{{if: [{{equals: [{TEXT}, 'swordfish@tuna']}}, same, other]}}"
    assert resolve_marked(tmp_path, value, parameters=PARAMETERS)[0] == "same"


@pytest.mark.parametrize(
    "value",
    [
        f"{{yaql: {{expression: int($.data), data: {TEXT}}}}}",
        f"{{yaql: {{expression: 'dict(a => 1)[$.data.toUpper()]', data: {TEXT}}}}}",
        f"{{map_replace: [{{a: 1}}, {{map_replace: [{{k: 1}}, {{keys: {{k: {TEXT}}}}}]}}]}}",
        f"{{get_file: {TEXT}}}",
        f"{{get_param: {TEXT}}}",
        f"{{get_attr: [{TEXT}, value]}}",
        f"{{if: [{TEXT}, 1, 2]}}",
    ],
)
def test_errors_do_not_quote_it(tmp_path, value):
    with pytest.raises(UpstepError) as caught:
        resolve(tmp_path, value, parameters=PARAMETERS)
    assert_secret_is_absent(str(caught.value))


def test_a_hidden_value_that_breaks_its_constraint_is_not_quoted(tmp_path):
    declared = "{Text: {type: string, hidden: true, constraints: [length: {max: 3}]}}"
    with pytest.raises(UpstepError, match="at most 3") as caught:
        resolve(tmp_path, TEXT, parameters=declared, options={"Text": "swordfish"})
    assert_secret_is_absent(str(caught.value))


@pytest.mark.parametrize("properties", ["{}", f"{{Text: {TEXT}}}"])
def test_it_stays_hidden_in_a_nested_template_that_does_not_hide_it(tmp_path, properties):
    marked, secrets = resolve_marked(
        tmp_path,
        "{get_attr: [r, out]}",
        parameters=PARAMETERS,
        resources=f"{{r: {{type: open.yaml, properties: {properties}}}}}",
        files={"open.yaml": template(parameters="{Text: {type: string}}", outputs={"out": TEXT})},
        environments=["parameter_defaults: {Text: swordfish}"],
    )
    assert (mask(marked), secrets.reveal(marked)) == (MASK, "swordfish")
