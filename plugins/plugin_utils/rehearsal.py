"""For the tests of a scenario that `upstep rehearse` has written."""

from __future__ import annotations

import json
import os
from pathlib import Path
from typing import Any

from ..module_utils._model.rehearsal import Trial

RESULT, REFUSAL, PARAMETERS = "rehearsal.json", "refusal.txt", "UPSTEP_REHEARSAL_PARAMETERS"


def trials() -> list[Trial]:
    """Of the last `molecule converge`: one for each role and workflow."""
    result = json.loads(Path(os.environ["MOLECULE_EPHEMERAL_DIRECTORY"], RESULT).read_bytes())
    return list(result["trials"])


def trial_on(host: Any) -> Trial:
    """``host`` is testinfra's."""
    return next(trial for trial in trials() if trial["container"] == host.backend.hostname)
