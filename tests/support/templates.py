"""Small templates and trees, written to a folder and resolved in this process."""

import textwrap
from pathlib import Path

import yaml
from ansible_collections.upstep.openstack.plugins.module_utils._hot.values import plain
from ansible_collections.upstep.openstack.plugins.module_utils._sources.source import Source
from ansible_collections.upstep.openstack.plugins.module_utils._sources.tree.site import Site


def write(folder, files):
    """Write ``{relative path: text}`` under ``folder``, with common indentation removed."""
    for name, text in files.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
    return folder


def template(version="wallaby", *, outputs=None, **sections):
    """A template's text, one line a section and an output. Each value is YAML in flow style."""
    lines = [f"heat_template_version: {version}", *(f"{key}: {body}" for key, body in sections.items())]
    values = (f"  {name}: {{value: {value}}}" for name, value in (outputs or {}).items())
    return "\n".join([*lines, "outputs:", *values, ""])


def service(name, tasks="[]", *, key="upgrade_tasks", **sections):
    return template(outputs={"role_data": f"{{service_name: {name}, {key}: {tasks}}}"}, **sections)


def resolve_marked(folder, value, *, files=None, environments=(), options=None, **sections):
    """Resolve ``value`` as the output of main.yaml. Returns it with its markers, and the secrets."""
    named = {f"env{at}.yaml": text for at, text in enumerate(environments)}
    write(folder, {"main.yaml": template(outputs={"result": value}, **sections), **named, **(files or {})})
    site = Site(Source(environments=tuple(str(folder / name) for name in named), parameters=options or {}))
    stack = site.stack(str(folder / "main.yaml"))
    with site.session.job(stack.template.body.origin):
        result = stack.output("result").value()
        site.session.budget.weigh(result)
    site.finish()
    return plain(result), site.session.secrets


def resolve(folder, value, **settings):
    result, secrets = resolve_marked(folder, value, **settings)
    return secrets.reveal(result)


def same(actual, expected_yaml):
    """Equality in which true is not 1."""
    return yaml.safe_dump(actual) == yaml.safe_dump(yaml.safe_load(expected_yaml))
