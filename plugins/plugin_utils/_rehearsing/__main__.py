"""What a scenario's playbooks run, in its folder: converge WORK IMAGE, or destroy WORK."""

from __future__ import annotations

import argparse
import json
import os
import sys
from pathlib import Path

from ...module_utils._base.errors import UpstepError
from ...module_utils._base.files import write_atomically
from ...module_utils._base.secrets import mask
from ...module_utils._compile.request import compile_request
from ...module_utils._model.settings import OF_REQUEST
from ...module_utils._rehearsal.scenario import ANSWERS_FILE, SITE_FILE
from ...module_utils._views.rehearsal import rehearsal_text
from .._cli.flags import options_from
from .._cli.site_file import open_site_file
from ..rehearsal import PARAMETERS, REFUSAL, RESULT
from .answers import read_answers
from .containers import remove_all
from .trials import Rehearsal


def converge(work: Path, image: str) -> bool:
    options = options_from(argparse.Namespace(site_values=open_site_file(SITE_FILE)), OF_REQUEST)
    options["parameters"] |= json.loads(os.environ.get(PARAMETERS, "{}"))
    answers = read_answers(ANSWERS_FILE) if Path(ANSWERS_FILE).exists() else {}
    result = Rehearsal(compile_request(options, placeholders=True), answers, image, work).run()
    write_atomically(work / RESULT, json.dumps(result, indent=1).encode())
    print(rehearsal_text(result), end="")
    return not any(trial["faults"] for trial in result["trials"])


def main(action: str, folder: str, image: str = "") -> int:
    work = Path(folder)
    try:
        if action == "destroy":
            remove_all(work)
            return 0
        for name in (RESULT, REFUSAL):
            (work / name).unlink(missing_ok=True)
        return int(not converge(work, image))
    except UpstepError as error:
        (work / REFUSAL).write_text(mask(str(error)), encoding="utf-8")
        print(mask(str(error)), file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
