"""A source, opened: its trees, its environment and its options."""

from __future__ import annotations

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from ..._base.errors import UpstepError
from ..._base.secrets import Secrets
from ..._hot.limits import Misuse
from ..._hot.parameters import convert
from ..._hot.registry import Target
from ..._hot.session import Session, Setting
from ..._hot.stack import Stack
from ..._hot.template import Template
from ..._hot.values import Map, suggestion
from ..source import Source
from .command_files import answered
from .endpoints import blank_endpoint
from .environments import load_environments
from .images import PREPARE, Images, is_prepared
from .trees import Trees


class Site:
    def __init__(
        self, source: Source, variables: Mapping[str, Any] | None = None, *, secrets: Secrets | None = None
    ) -> None:
        if source.services and source.roles:
            raise UpstepError(
                "templates given by name belong to no role of a roles file", fix="leave out --role"
            )
        source, answers = answered(source)
        self.source = source
        earlier = source.readings.session if source.readings else None
        files = earlier and earlier.files
        self.trees = files if isinstance(files, Trees) else Trees(source, variables)
        # A file that the user names is checked even if nothing needs it.
        if source.roles_file and not self.trees.roles:
            raise UpstepError(f"the roles file {source.roles_file} lists no roles")
        if source.networks_file:
            self.trees.networks  # noqa: B018
        environment, self.environment_files = load_environments(self.trees, source, answers)
        # A copy shares the parsed templates, and what is known, hidden and missing.
        self.session = replace(
            earlier or Session(self.trees),
            watch=partial(blank_endpoint, environment),
            environment=environment,
            options=json.loads(json.dumps(dict(source.parameters), default=str)),
            secrets=secrets or Secrets(),
        )
        if source.readings:
            source.readings.session = self.session
        self.service_targets: dict[str, list[Target]] = {}
        """By role, once they are resolved."""
        self.images = Images(self.session)
        self.session.watch_setting = self.images.unprepared
        for name in source.services:  # What any of them hides is hidden in all.
            self.template(name)

    def template(self, name: str) -> Template:
        return self.session.template(self.trees.find(name, trees_first=True))

    def stack(self, name: str) -> Stack:
        template = self.template(name)
        with self.session.job(template.body.origin):
            return Stack(self.session, template)

    def setting(self, name: str, type_name: str) -> Setting | None:
        """A parameter of TripleO's own top-level templates, if the site sets it."""
        found = self.session.setting(name, type_name)
        if found is None:
            return None
        try:
            return Setting(convert(type_name, found.value), found.source, found.origin)
        except Misuse as error:
            raise UpstepError(f"parameter {name} is not valid: {error}", origin=found.origin) from None

    def finish(self, *, placeholders: bool = False) -> None:
        """Report what can be known only when all has been read."""
        if self.source.readings:
            self.source.readings.last_checks.append(partial(self._finish, placeholders))
        else:
            self._finish(placeholders)

    def _finish(self, placeholders: bool) -> None:
        self._refuse_unknown_options()
        if placeholders:
            return
        try:
            self.session.refuse_missing()
        except UpstepError as error:
            if self.images.are_prepared and any(map(is_prepared, self.session.missing)):
                error.message += f". Only TripleO's client makes images from {PREPARE}"
                error.fix = f"take the images from a config-download folder with --config-dir, or {error.fix}"
            raise

    def _refuse_unknown_options(self) -> None:
        """A mistyped -P would leave the default in force."""
        session = self.session
        if session.options.keys() <= session.known_names:
            return
        self._read_unneeded_templates()
        for name in sorted(session.options.keys() - session.known_names):
            raise UpstepError(
                f"a value is given for {name}, but none of these templates has such a parameter",
                fix=suggestion(name, session.known_names, "check its spelling, or leave it out"),
            )

    def _read_unneeded_templates(self) -> None:
        """Learn the parameters of the nested templates that the result did not need."""
        session = self.session
        if top := self.trees.in_tree("overcloud.yaml"):
            with suppress(UpstepError):
                session.known_names.update(Template(self.trees, top).parameters)
        done: set[str] = set()
        while pending := [path for path in session.templates if path not in done]:
            done.update(pending)
            for template in [session.templates[path] for path in pending]:
                for resource in template.resources.values():
                    with suppress(UpstepError):
                        if isinstance(resource, Map) and isinstance(resource.get("type"), str):
                            written = Target.written(resource["type"], None, template.path)
                            target = session.environment.registry.resolve(written)
                            if target.is_file:
                                session.implementation(target)
