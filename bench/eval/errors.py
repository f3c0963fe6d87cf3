"""The one error that is shown without a traceback."""


class BenchError(Exception):
    """The benchmark itself cannot go on. Never an agent's failure, so never recorded as one."""
