"""A module per command. Each one listed here is described in docs/command-line.md."""

from cellogic.cli.commands import (
    apply,
    clear,
    convert,
    demo,
    doctor,
    extract,
    facts,
    query,
    repl,
    schema,
    select,
    tables,
    transform,
    wrangle,
)

_VERBS = (select, transform, extract, wrangle)
COMMANDS = [
    module.command for module in (*_VERBS, apply, query, repl, facts, tables, schema, convert, clear, doctor, demo)
]
