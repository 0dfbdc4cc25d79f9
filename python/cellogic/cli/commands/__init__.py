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
)

COMMANDS = [
    module.command
    for module in (select, transform, extract, apply, query, repl, facts, tables, schema, convert, clear, doctor, demo)
]
