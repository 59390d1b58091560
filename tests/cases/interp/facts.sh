#!/bin/sh
# Indexes input.c, and prints each call of a function named see* with its facts.
rdmaxref index input.c 2>/dev/null
rdmaxref caller-info --json --in input.c | jq -r '
    select(.callee | startswith("see"))
    | "\(.line) \(.caller):" + ([.facts[] | " \(.type) \(.key) \(.value)"
        + (if .symbolic then " [\(.symbolic)]" else "" end) | rtrimstr(" ")] | join(";"))'
