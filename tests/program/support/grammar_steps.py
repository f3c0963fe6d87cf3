"""Reads what a step's grammar leaves open to the model."""

import re

from bench.scripted_server import say


def action(text):
    return say(f"Thought: Next.\nAction: {text}")


def write(path, text="1"):
    return action(f"write_file {path}\n```\n{text}\n```")


def root_rule(step):
    return step["grammar"].split("\nthought ::=")[0]


def choices(step):
    tools = set(re.findall(r'"Action: " "(\w+)', root_rule(step)))
    return tools | ({"answer"} if '"Answer: "' in root_rule(step) else set())


def first_step(user, task):
    user.events(task=task)
    return user.server.steps[0]


def message_of(step):
    return step["messages"][-1]["content"]
