"""A config-download folder as a source of task lists."""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import PurePosixPath
from typing import Any

from ..._base.errors import UpstepError
from ..._base.secrets import Secrets
from ..._hot.session import Session
from ..._hot.values import suggestion
from ..._model.deployment import Deployment, FolderWork
from ..._model.extraction import Extraction, SourceRole, SourceTask
from ..._model.script import UNDERCLOUD, Script, Slot
from ..concealer import Concealer
from ..source import Source
from ..undeclared import learn_parameters
from .files import DOWNLOAD_AGAIN, SERVICE_NAMES, Folder
from .includes import located
from .scripts import PLAYBOOKS, ScriptReader, list_file

_GLOBAL_VARS = "global_vars.yaml"
_VARIABLES = (_GLOBAL_VARS, "group_vars/", "host_vars/")
_WRITTEN_BY_A_RUN = "group_vars/overcloud.json"
_EXTERNAL_DEPLOY = "external_deploy_steps_tasks.yaml"
_ALWAYS_WRITTEN = ("update_tasks", "upgrade_tasks")
_FILES_WITH_IMAGES = ("docker_config.yaml", "puppet_config.yaml")
_IMAGE = re.compile(r"""^[ -]+(?:config_)?image: +["']?(\w[\w.:@-]*/[\w./:@-]+)["']?\s*$""", re.MULTILINE)
_SECRET_IN_INVENTORY = frozenset(
    f"role_data_{name}"
    for name in ("docker_config", "docker_config_scripts", "config_settings", "merged_config_settings")
)
"""Queens has the roles' data in the inventory, which the plan does not read."""
_SERIAL = re.compile(r"(?:.*default\()?\s*['\"]?(\d+%?)")
_TASK_FILE = re.compile(r".*_(?:tasks|playbook)(?:_step\d+)?\.yaml")
_ONE_STEP = re.compile(r"_step\d+\.yaml$")


class Download:
    def __init__(self, path: str, secrets: Secrets) -> None:
        self.folder = folder = Folder(path)
        self.secrets = secrets
        self.concealer = Concealer(secrets)
        self._secret_variables = self._learn_variables()
        self._secret_files = self._learn_files()
        # All of them, so that what is hidden does not depend on the workflow.
        for name in (*folder.names("*.yaml"), *folder.names("*/*_tasks.yaml")):
            if _TASK_FILE.fullmatch(name) and not _ONE_STEP.search(name):
                with suppress(UpstepError):
                    self.concealer.learn_words(folder.data(name))
                    self.concealer.learn(folder.data(name))
        self.digest = self._digest()

    def _learn_variables(self) -> frozenset[str]:
        return frozenset(
            str(name) for name, value in self._variables() if self.concealer.learn({name: value})
        )

    def _learn_files(self) -> frozenset[str]:
        secret = [name for name in self._role_data if self.concealer.learn(self.folder.variables(name))]
        return frozenset(PurePosixPath(name).name for name in secret)

    def learn_hidden(self, session: Session) -> None:
        """What the templates beside the folder hide is hidden in the folder too."""
        learn_parameters(self.concealer, session)
        self._secret_variables, self._secret_files = self._learn_variables(), self._learn_files()

    def _digest(self) -> str:
        # It must differ from 0.2.0's, which is all that keeps guesses at a password from that plan's digest.
        digest = hashlib.sha256(b"masked data")
        for name in self._data_files:
            is_parsed = name in self._role_data or name.startswith(_VARIABLES)
            content = (is_parsed and self.folder.variables(name)) or self.folder.text(name).content
            digest.update(json.dumps([name, self.concealer.masked(content)], default=str).encode())
        return digest.hexdigest()[:16]

    @cached_property
    def _role_data(self) -> list[str]:
        return [name for name in self._data_files if name.count("/") == 1 and name.endswith(".yaml")]

    def variables_of(self, role: str) -> dict[str, Any]:
        """Those of its hosts, with markers for the secrets."""
        groups = (f"group_vars/{it}{end}" for it in ("all", "overcloud", role) for end in ("", ".*", "/*"))
        names = [name for pattern in groups for name in self.folder.names(pattern)]
        hosts = {PurePosixPath(name).parent.name for name in self.folder.names(f"{role}/*/*")}
        names += [name for name in self.folder.names("host_vars/*") if PurePosixPath(name).name in hosts][:1]
        found = {
            key: it for name in (*names, _GLOBAL_VARS) for key, it in self.folder.variables(name).items()
        }
        return {
            str(key): value
            for key, value in self.concealer.hidden(found).items()
            if not str(key).startswith(("ansible_", "upstep_"))
        }

    def _variables(self) -> Iterator[tuple[Any, Any]]:
        for name in [
            _GLOBAL_VARS,
            *self.folder.names("group_vars/**/*"),
            *self.folder.names("host_vars/**/*"),
        ]:
            yield from self.folder.variables(name).items()

    @cached_property
    def _data_files(self) -> list[str]:
        """What converge puts on the hosts. A run leaves logs and more in the folder, which do not count."""
        patterns = [f"{role}/**/*" for role in self.folder.roles]
        patterns += [_GLOBAL_VARS, "*_script.yaml", "*.sh", "group_vars/**/*", "host_vars/**/*"]
        names = (name for pattern in patterns for name in self.folder.names(pattern))
        return [
            name
            for name in names
            if name not in (_WRITTEN_BY_A_RUN, "ansible-playbook-command.sh")
            and not (_TASK_FILE.fullmatch(name) and "puppet" not in name)
        ]

    def _hidden(self, value: Any) -> Any:
        self.concealer.learn(value)
        return self.concealer.hidden(value)

    def role_names(self, wanted: Sequence[str] = ()) -> list[str]:
        for name in set(wanted) - set(self.folder.roles):
            fix = suggestion(name, self.folder.roles, f"it has {', '.join(self.folder.roles)}")
            raise UpstepError(f"the folder {self.folder.path} has no role {name}", fix=fix)
        return [name for name in self.folder.roles if not wanted or name in wanted]

    def tasks(self, role: str, key: str) -> tuple[SourceTask, ...]:
        name = list_file(role, key)
        if not self.folder.has(name) and key not in _ALWAYS_WRITTEN:
            return ()
        place, service = self.folder.origin(name), PurePosixPath(name).parent.name or UNDERCLOUD
        bodies = self._hidden(located(self.folder.items(name), place))
        return tuple(SourceTask(service, body, getattr(body, "origin", place)) for body in bodies)

    def role(self, name: str, keys: Sequence[str]) -> SourceRole:
        primary = self.folder.variables(_GLOBAL_VARS).get("primary_role_name") == name
        return SourceRole(
            name,
            tuple(map(str, self.folder.items(f"{name}/{SERVICE_NAMES}"))),
            {key: self.tasks(name, key) for key in keys},
            tags=("primary",) if primary else (),
            update_serial=self._update_serial(name),
        )

    def _update_serial(self, role: str) -> int | str | None:
        (playbook,) = PLAYBOOKS["update"]
        bodies = self.folder.items(playbook) if self.folder.has(playbook) else []
        written = [
            play.get("serial") for play in bodies if isinstance(play, dict) and play.get("hosts") == role
        ]
        given = self.folder.variables(f"group_vars/{role}").get("update_serial", next(iter(written), None))
        found = _SERIAL.match(str(given))
        return None if not found else int(found[1]) if found[1].isdecimal() else found[1]

    def alone(self, workflows: Mapping[str, Sequence[str]], source: Source) -> Extraction:
        keys = [key for lists in workflows.values() for key in lists]
        read = tuple(self.role(name, keys) for name in self.role_names(source.roles))
        deployment = Deployment(ignored_options=source.ignored_options, roles=tuple(self.folder.roles))
        return self.with_playbooks(Extraction(read, self.secrets, deployment=deployment), workflows)

    def with_playbooks(self, extraction: Extraction, workflows: Mapping[str, Sequence[str]]) -> Extraction:
        """Add what the folder runs around the lists of the extraction's roles."""
        scripts, releases = {}, extraction.releases
        roles = [role.name for role in extraction.roles if role.name in self.folder.roles]
        for workflow, keys in workflows.items():
            for role in [UNDERCLOUD] if workflow.startswith("external_") else roles:
                reader = ScriptReader(self.folder, workflow, role, keys)
                scripts[workflow, role] = self._concealed(reader.script())
                self._check_runs_its_lists(workflow, role, scripts[workflow, role])
                if workflow == "fast_forward" and scripts[workflow, role].parts:
                    releases = tuple(reader.includes.releases)
        deployment = self._deployment(extraction.deployment, workflows)
        return replace(extraction, scripts=scripts, releases=releases, wrapper_vars={}, deployment=deployment)

    def _concealed(self, script: Script) -> Script:
        def hidden(part: Any) -> Any:
            tasks = {} if isinstance(part, Slot) else {"tasks": tuple(self._hidden(part.tasks))}
            return replace(part, variables=self._hidden(part.variables), **tasks)

        setup = {audience: hidden(stage) for audience, stage in script.setup.items()}
        return replace(script, parts=tuple(map(hidden, script.parts)), setup=setup)

    def _check_runs_its_lists(self, workflow: str, role: str, script: Script) -> None:
        """Otherwise nothing would say which of its stages come before the steps, and which after."""
        if script.parts and not any(isinstance(part, Slot) for part in script.parts):
            raise UpstepError(
                f"the folder's playbooks for the workflow {workflow} run no task list of {role}",
                origin=script.parts[0].origin,
                fix=DOWNLOAD_AGAIN,
            )

    def _deployment(self, known: Deployment, workflows: Mapping[str, Sequence[str]]) -> Deployment:
        folder, work = self.folder, dict(known.folder_work)
        for workflow in workflows:
            if folder.has(PLAYBOOKS[workflow][0]):
                work.pop(workflow, None)
            elif (
                workflow.startswith("external_")
                and folder.has(_EXTERNAL_DEPLOY)
                and folder.items(_EXTERNAL_DEPLOY)
            ):
                work[workflow] = (FolderWork(UNDERCLOUD, folder.origin(_EXTERNAL_DEPLOY)),)
        brought = [name.split("/")[1] for name in folder.names("roles/*/tasks/*")]
        return replace(
            known,
            folder_work=work,
            config_dir=str(folder.path.absolute()),
            folder_digest=self.digest,
            folder_variables=frozenset(str(name) for name, _ in self._variables()),
            secret_variables=self._secret_variables | _SECRET_IN_INVENTORY,
            secret_files=self._secret_files,
            folder_files=frozenset([*brought, *folder.names("*.y*ml")]),
            folder_images={role: self._images(role) for role in folder.roles},
        )

    def _images(self, role: str) -> tuple[str, ...]:
        names = [name for name in _FILES_WITH_IMAGES if self.folder.has(f"{role}/{name}")]
        found = (
            image for name in names for image in _IMAGE.findall(self.folder.text(f"{role}/{name}").content)
        )
        # Pacemaker's tag is one that the tasks give an image on the host.
        return tuple(image for image in dict.fromkeys(found) if not image.endswith(":pcmklatest"))
