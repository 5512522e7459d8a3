"""A small tree with the files that a deploy command reads, and plans of it made in this process."""

import argparse

from ansible_collections.upstep.openstack.plugins.plugin_utils._cli import planning
from ansible_collections.upstep.openstack.plugins.plugin_utils._cli.deploy_command import parse_deploy_command

from .templates import service, write

WIDGET = """
    heat_template_version: wallaby
    parameters:
      Colour: {type: string, default: plain}
      ContainerWidgetImage: {type: string, default: "registry.test/widget:old"}
    outputs:
      role_data:
        value:
          service_name: widget
          upgrade_tasks: &paint
            - {name: paint, when: step|int == 1, debug: {msg: {get_param: Colour}}}
          update_tasks:
            - *paint
            - {name: pull, when: step|int == 2, debug: {msg: {get_param: ContainerWidgetImage}}}
          fast_forward_upgrade_tasks: *paint
          external_upgrade_tasks: *paint
          external_update_tasks: *paint
"""
TREE = {
    "tree/overcloud-resource-registry-puppet.yaml": """
        resource_registry:
          OS::TripleO::Services::Widget: widget.yaml
          OS::TripleO::Services::Gadget: OS::Heat::None
    """,
    "tree/roles_data.yaml": """
        - name: Compute
          ServicesDefault: [OS::TripleO::Services::Widget, OS::TripleO::Services::Gadget]
    """,
    "tree/widget.yaml": WIDGET,
    "tree/gadget.yaml": service("gadget", "[{name: wind, when: step|int == 1, ping: }]", key="update_tasks"),
    "tree/environments/gadget.yaml": "resource_registry: {OS::TripleO::Services::Gadget: ../gadget.yaml}",
}


def colour(name):
    return f"parameter_defaults: {{Colour: {name}}}"


class SmallSite:
    """Make the folder the working directory first."""

    def __init__(self, folder):
        self.folder = write(folder, TREE)

    def write(self, files):
        write(self.folder, files)

    def compile(self, command="", *, tree="--templates tree", placeholders=False):
        parser = argparse.ArgumentParser(prog="upstep lint")
        planning.add_plan_options(parser)
        args = parse_deploy_command(parser, f"{tree} {command}".split())
        return planning.compile_from(args, placeholders=placeholders)

    def procedure(self, command="", workflow="update", **settings):
        (procedure,) = self.compile(f"{command} --workflow {workflow}", **settings).plan.procedures
        return procedure

    def deployment(self, command="", workflow="update", **settings):
        return self.procedure(command, workflow, **settings).role.deployment

    def findings(self, command, rule, **settings):
        return [found for found in self.compile(command, **settings).findings if found.rule == rule]


def painted(procedure):
    (task,) = {found.task for _, found in procedure.occurrences() if found.task.name == "paint"}
    return task.arguments["msg"]
