"""The task benchmark: any agent, one llama-server, automatic checks. See --help."""
