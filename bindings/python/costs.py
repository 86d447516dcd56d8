"""Prints each run's failed calls, status and cost.

guestwire schema --of event > event.json
datamodel-codegen --input event.json --input-file-type jsonschema --output events.py
guestwire events run.jsonl | python costs.py
"""

import sys

from events import Event, RunEnd, ToolEnd

for line in sys.stdin:
    match Event.model_validate_json(line).root:
        case ToolEnd(is_error=True, name=name):
            print(f"{name or 'a tool'} failed")
        case RunEnd(outcome=outcome):
            cost = outcome.usage.cost if outcome.usage else None
            print(outcome.status.value, "at an unknown cost" if cost is None else f"at {cost:.4f}")
