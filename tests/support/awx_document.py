"""The import document of examples/awx, read as AWX reads it."""

from pathlib import Path

import yaml

PROJECT = Path(__file__).parents[2] / "examples/awx"
DOCUMENT = yaml.safe_load((PROJECT / "awx.yml").read_text())
TEMPLATES = {template["name"]: template for template in DOCUMENT["job_templates"]}
(WORKFLOW,) = DOCUMENT["workflow_job_templates"]
NODES = {node["identifier"]: node for node in WORKFLOW["related"]["workflow_nodes"]}

_ANSWER_TYPES = {"text": str, "textarea": str, "multiplechoice": str, "integer": int}


def parents(identifier):
    return [
        name
        for name, node in NODES.items()
        if identifier in [child["identifier"] for child in node.get("related", {}).get("success_nodes", [])]
    ]


def template_of(node):
    """None for an approval."""
    return TEMPLATES[node["unified_job_template"]["name"]] if "unified_job_template" in node else None


def questions(template):
    asked = template["related"]["survey_spec"]["spec"] if template["survey_enabled"] else ()
    return {question["variable"]: question for question in asked}


def accepts(question, answer):
    if type(answer) is not _ANSWER_TYPES[question["type"]]:
        return False
    if question["type"] == "multiplechoice":
        return answer in question["choices"]
    return question["min"] <= (len(answer) if isinstance(answer, str) else answer) <= question["max"]


def answered(template, answers):
    """The variables that a launch with these answers gives: the survey's defaults, then the answers."""
    asked = questions(template)
    assert all(accepts(asked[name], answer) for name, answer in answers.items()), answers
    return {**{name: each["default"] for name, each in asked.items() if "default" in each}, **answers}
