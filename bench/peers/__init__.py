"""Ours beside other agents, in one run. See --help."""
