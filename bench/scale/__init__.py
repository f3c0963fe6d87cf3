"""How time, memory and launch grow from the usual size of a job to ten times that."""
