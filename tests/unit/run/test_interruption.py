import signal
from contextlib import suppress

import pytest
from ansible_collections.upstep.openstack.plugins.plugin_utils._ansible.plays import interruptible


def swallow(number):
    with suppress(KeyboardInterrupt):
        signal.raise_signal(number)


def trip(number):
    try:
        signal.raise_signal(number)
    finally:
        raise RuntimeError("cannot release un-acquired lock")


@pytest.fixture
def handlers():
    before = {it: signal.signal(it, signal.default_int_handler) for it in (signal.SIGINT, signal.SIGTERM)}
    yield
    for number, handler in before.items():
        signal.signal(number, handler)


@pytest.mark.parametrize("play", [signal.raise_signal, swallow, trip])
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_interrupts_whatever_ansible_makes_of_it(handlers, number, play):
    ended = []
    with pytest.raises(KeyboardInterrupt), interruptible(lambda: ended.append(True)):
        play(number)
    assert ended == [True] and signal.getsignal(number) is signal.default_int_handler


def test_a_background_job_stays_deaf_to_ctrl_c(handlers):
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    ended = []
    with interruptible(lambda: ended.append(True)):
        signal.raise_signal(signal.SIGINT)
    assert ended == []
