"""Fill a template from pages/. A page loads nothing, and all that it is given is escaped."""

from __future__ import annotations

import base64
import hashlib
from functools import cache
from pathlib import Path
from typing import Any

import jinja2

from .._base.phrases import ranges
from . import wording

_FOLDER = Path(__file__).with_name("pages")


@cache
def _template(name: str) -> jinja2.Template:
    """A run fills it each time that a host starts."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_FOLDER),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    return environment.get_template(f"{name}.html")


def page(name: str, **values: Any) -> str:
    script, common, own = (
        (_FOLDER / file).read_text(encoding="utf-8") for file in ("page.js", "page.css", f"{name}.css")
    )
    text = _template(name).render(
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        style=common + own,
        say=wording,
        ranges=ranges,
        **values,
    )
    # ASCII survives any mail program, ticket system and locale.
    return text.encode("ascii", "xmlcharrefreplace").decode()
