"""Take the rest of an `openstack overcloud deploy` command as its operator typed it."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Sequence
from itertools import takewhile
from typing import Any

from ...module_utils._base.errors import UpstepError

_COMMANDS = ("deploy", "update prepare", "upgrade prepare", "ffwd-upgrade prepare")
_LONGER_NAMES = (
    "--plan-environment-file",
    "--environment-directory",
    "--answers-file",
    "--config-dir",
    "--site-file",
    "--stand-in-answers",
)
"""Options of ours that yield a shared abbreviation, so that --env stays --environment-file."""

# Those of python-tripleoclient from Queens to Zed, and those of `openstack` itself that scripts have.
_FLAGS = """--allow-deprecated-network-data --config-download --config-download-only --debug --deployed-server
    --disable-container-prepare --disable-password-generation --disable-protected-resource-types
    --disable-validations --dry-run --force-postconfig --inflight-validations --insecure --network-config
    --network-ports --no-cleanup --no-config-download --no-preserve-config --provision-nodes --quiet
    --reg-force --rhel-reg --rm-heat --run-validations --setup-only --skip-deploy-identifier --skip-heat-pull
    --skip-nodes-and-networks --skip-postconfig --stack-only --timing --update-plan-only
    --validation-errors-nonfatal --validation-warnings-fatal --verbose --yes""".split()
_WITH_A_VALUE = """--ansible-forks --block-storage-flavor --block-storage-scale --ceph-ansible-playbook
    --ceph-storage-flavor --ceph-storage-scale --compute-flavor --compute-scale --config-download-timeout
    --config-type --control-flavor --control-scale --deployment-python-interpreter --heat-container-api-image
    --heat-container-engine-image --heat-type --libvirt-type --limit --log-file --no-proxy --ntp-server
    --os-cloud --output-dir --overcloud-ssh-enable-timeout --overcloud-ssh-key --overcloud-ssh-network
    --overcloud-ssh-port-timeout --overcloud-ssh-user --override-ansible-cfg --reg-activation-key --reg-method
    --reg-org --reg-sat-url --skip-tags --stack --swift-storage-flavor --swift-storage-scale --tags --timeout
    --vip-file --working-dir""".split()
_VALUES: dict[str, Any] = {
    **dict.fromkeys(_FLAGS, 0),
    **dict.fromkeys(_WITH_A_VALUE),
    "--baremetal-deployment": "?",
}
_LETTERS = {
    "--baremetal-deployment": "-b",
    "--quiet": "-q",
    "--timeout": "-t",
    "--verbose": "-v",
    "--yes": "-y",
}
_REFUSED = {"--limit": "hosts", "--tags": "tasks", "--skip-tags": "tasks"}
"""To pass over one of these would run more than the operator meant."""
_INSTEAD = {
    "--baremetal-deployment": "hosts come from your inventory; give the environment that it made with -e",
    "--ceph-ansible-playbook": "set the parameter CephAnsiblePlaybook",
    "--deployment-python-interpreter": "set ansible_python_interpreter in your inventory",
    "--disable-container-prepare": "give the images that you want after ContainerImagePrepare",
    "--dry-run": "this command touches no host in any case, and render still writes its files",
    "--override-ansible-cfg": "name that file in ANSIBLE_CONFIG",
    "--skip-deploy-identifier": "DeployIdentifier is what the environments or the folder say",
    "--working-dir": "name its roles and networks with -r and -n, and its folder with --config-dir",
}


class _Ignore(argparse.Action):
    """Keeps no value but the stack's name, which heads the plan's page: one may be an activation key."""

    def __call__(self, _: Any, namespace: argparse.Namespace, *values: Any) -> None:
        namespace.ignored_options = (*namespace.ignored_options, self.option_strings[0])
        if self.option_strings[0] == "--stack":
            namespace.stack = values[0]


def parse_deploy_command(parser: argparse.ArgumentParser, words: Sequence[str]) -> argparse.Namespace:
    """Where the client has an option of the same name or abbreviation, the parser's own wins."""
    own = list(parser._option_string_actions)
    parser.set_defaults(stack="overcloud")
    for name, values in _VALUES.items():
        if name not in own:
            flags = [name, _LETTERS[name]] if name in _LETTERS else [name]
            hidden = {"dest": "ignored_options", "default": (), "help": argparse.SUPPRESS}
            parser.add_argument(*flags, action=_Ignore, nargs=values, **hidden)  # type: ignore[arg-type]
    options = [_spelled_out(word, own) for word in takewhile(lambda word: word != "--", words)]
    args = parser.parse_intermixed_args([*options, *words[len(options) :]])
    args.services = _without_command(args.services)
    args.ignored_options = tuple(dict.fromkeys(args.ignored_options))
    for name in args.ignored_options:
        if name in _REFUSED:
            raise UpstepError(
                f"{name} chooses the {_REFUSED[name]} of a run, and {parser.prog} runs nothing.",
                fix=f"Leave it out here, and give {name} to ansible-playbook.",
            )
        if name in _INSTEAD:
            print(f"upstep: {name} is ignored: {_INSTEAD[name]}.", file=sys.stderr)
    return args


def _spelled_out(word: str, own: Sequence[str]) -> str:
    start, equals, value = word.partition("=")
    if not start.startswith("--") or start in own or start in _VALUES:
        return word
    names = [name for name in own if name.startswith(start) and name not in _LONGER_NAMES]
    return f"{names[0]}{equals}{value}" if len(names) == 1 else word


def _without_command(words: list[str]) -> list[str]:
    for command in _COMMANDS:
        for start in ("time openstack overcloud", "openstack overcloud", "overcloud"):
            leading = f"{start} {command}".split()
            if words[: len(leading)] == leading:
                return words[len(leading) :]
    return words
