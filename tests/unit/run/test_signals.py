import signal
import sys

import pytest
from ansible_collections.upstep.openstack.plugins.plugin_utils._ansible.signals import Signals


@pytest.fixture
def signals(monkeypatch):
    for stream in ("stdout", "stderr"):
        monkeypatch.setattr(sys, stream, getattr(sys, stream))
    numbers = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
    before = {number: signal.signal(number, signal.default_int_handler) for number in numbers}
    yield Signals()
    for number, handler in before.items():
        signal.signal(number, handler)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_the_play_and_raises_nothing(signals, number):
    ended = []
    signals.end_play = lambda: ended.append(True)
    with signals.heeded():
        signal.raise_signal(number)
    assert (ended, signals.interruption) == ([True], "The run was interrupted.")
    assert signal.getsignal(signal.SIGTERM) is signal.default_int_handler
    signal.raise_signal(signal.SIGINT)  # One more, while Ansible ends the playbook, raises nothing either.


def test_a_run_that_nobody_interrupted_gives_ctrl_c_back(signals):
    with signals.heeded():
        pass
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_a_hangup_only_asks_for_a_stop(signals):
    signals.end_play = pytest.fail
    with signals.heeded():
        signal.raise_signal(signal.SIGHUP)
    assert "terminal" in signals.stop and not signals.interruption


def test_a_background_job_stays_deaf_to_ctrl_c(signals):
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with signals.heeded():
        signal.raise_signal(signal.SIGINT)
    assert not signals.interruption
