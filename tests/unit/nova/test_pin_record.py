import base64
import json

import pytest
from ansible_collections.upstep.openstack.plugins.module_utils._base.errors import UpstepError
from ansible_collections.upstep.openstack.plugins.module_utils._drivers.nova import pin_record


def record(text, stored=""):
    file = {"source": "nova.conf", "content": base64.b64encode(text.encode()).decode()}
    return pin_record.updated(stored, [file], ["compute"])


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("[upgrade_levels]\n#compute = zed\n[other]\ncompute = x\n", None),
        ("[upgrade_levels]\ncompute =\n", ""),
        ("\ufeff[upgrade_levels]\r\ncompute=yoga\r\ncompute = zed\r\n", "zed"),
    ],
)
def test_the_value_is_the_one_that_nova_reads(text, value):
    assert record(text) == {"version": 1, "before": {"nova.conf": {"compute": value}}}


def test_the_first_value_is_kept():
    first = record("")
    assert record("[upgrade_levels]\ncompute = auto\n", json.dumps(first)) == first


@pytest.mark.parametrize(
    "text",
    [
        "\n[upgrade_levels]\ncompute: zed\n",
        "\n[Upgrade_Levels]\ncompute = zed\n",
        "[upgrade_levels]\n[upgrade_levels]\ncompute = zed\n",
    ],
)
def test_a_pin_that_the_edit_would_miss_is_refused(text):
    with pytest.raises(UpstepError, match=r"nova\.conf:3: "):
        record(text)


@pytest.mark.parametrize(
    ("stored", "message"),
    [
        ('{"version": 2}', "version 2"),
        ('{"vers', "damaged"),
        ("[]", "damaged"),
        ('{"version": 1}', "damaged"),
    ],
)
def test_a_record_that_cannot_be_read_is_refused(stored, message):
    with pytest.raises(UpstepError, match=message):
        record("", stored)
