"""A short name for data, which hidden values are no part of."""

from __future__ import annotations

import hashlib
import json
from typing import Any

from .secrets import mask


def digest_of(value: Any) -> str:
    return hashlib.sha256(mask(json.dumps(value, default=str)).encode()).hexdigest()[:16]
