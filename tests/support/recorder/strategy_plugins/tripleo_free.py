"""The order of tasks on one host is the same under every strategy."""

from ansible.plugins.strategy import linear


class StrategyModule(linear.StrategyModule):
    pass
