"""A module per command. Each one listed here is described in docs/command-line.md."""

from cellogic.cli.commands import (
    apply,
    check,
    clear,
    cluster,
    convert,
    demo,
    doctor,
    extract,
    facts,
    formulas,
    query,
    repl,
    schema,
    select,
    tables,
    transform,
    wrangle,
)

_VERBS = (select, transform, extract, wrangle, formulas, check, cluster)
COMMANDS = [
    module.command for module in (*_VERBS, apply, query, repl, facts, tables, schema, convert, clear, doctor, demo)
]
