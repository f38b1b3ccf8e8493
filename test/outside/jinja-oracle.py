"""Reads {names, templates} as JSON, and prints real Jinja2's text for each template, or null where it fails."""

import copy
import json
import sys

from jinja2 import StrictUndefined
from jinja2.sandbox import SandboxedEnvironment

# The optimizer evaluates constants in branches that are never taken, and fails on them.
environment = SandboxedEnvironment(undefined=StrictUndefined, optimized=False)
request = json.load(sys.stdin)


def answer(template):
    try:
        # The `indent` filter appends to a list before it fails on it.
        return environment.from_string(template).render(copy.deepcopy(request["names"]))
    except Exception:
        return None


json.dump([answer(template) for template in request["templates"]], sys.stdout)
