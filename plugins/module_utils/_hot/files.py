"""Reading local files. Nothing is ever fetched or written."""

from __future__ import annotations

import os
import re
from pathlib import Path
from urllib.parse import unquote

from .._base.errors import Origin, UpstepError
from .limits import MAX_FILE_BYTES
from .values import Text

_URL = re.compile(r"[a-z][a-z0-9+.-]*://", re.IGNORECASE)


def read_text(path: str, short: str = "", *, at: Origin | None = None, limit: int = MAX_FILE_BYTES) -> Text:
    """Read a UTF-8 file. ``at`` is the place that names it."""
    file, short = Path(path), short or Path(path).name
    try:
        if not file.is_file():
            cause = "it is not a regular file" if file.exists() else "no such file"
            fix = "check the path"
            if at:
                fix += "; give the tree that holds it with --templates, or map its prefix with --map-path"
            raise UpstepError(f"cannot read {path}: {cause}", origin=at, fix=fix)
        if file.stat().st_size > limit:
            message = f"the file is larger than the limit of {limit >> 20} MiB"
            raise UpstepError(message, origin=Origin(path, 1, short))
        return Text(file.read_text(encoding="utf-8-sig"), path, short)
    except UnicodeDecodeError as error:
        origin = Origin(path, error.object.count(b"\n", 0, error.start) + 1, short)
        raise UpstepError("the file is not UTF-8 text", origin=origin, fix="save it as UTF-8") from None
    except OSError as error:
        raise UpstepError(f"cannot read {path}: {error.strerror}", origin=at) from None


class Files:
    """Where templates come from. A subclass may redirect paths and make up content."""

    def text(self, path: str, at: Origin | None = None) -> Text:
        return read_text(path, at=at)

    def content(self, path: str, at: Origin | None = None) -> str:
        """What get_file gives: a file of any kind, as it is written."""
        return self.text(path, at).content

    def exists(self, path: str) -> bool:
        return os.path.isfile(path)  # noqa: PTH113  Unlike Path.is_file, it never raises.

    def resolve(self, reference: str, beside: str = "", at: Origin | None = None) -> str:
        """The path that ``reference`` means in the file ``beside``."""
        if reference.startswith("file://"):
            reference = unquote(reference.removeprefix("file://"))
        if _URL.match(reference):
            raise UpstepError(
                f"{re.sub('//[^/]*@', '//', reference)} is a URL, and Upstep fetches nothing",
                origin=at,
                fix="download it, and point --map-path URL=PATH at the copy",
            )
        if "\0" in reference:
            raise UpstepError("a path holds a NUL character", origin=at)
        return os.path.normpath(Path(beside).parent / reference)
