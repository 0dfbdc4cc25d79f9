"""The kinds of constraint. One loop learns, checks, saves and explains them all."""

from cellogic.tasks.formulas.constraints import calendar, joint, single
from cellogic.tasks.formulas.constraints.fields import Template

_NUMBERS = frozenset({"integer", "number"})

TEMPLATES = {
    template.name: template
    for template in (
        Template(
            "permutation",
            "{last} has each number from 1 up, once",
            frozenset({"integer"}),
            single.permuted_columns,
            single.outside_permutation,
            tolerance=0.01,
        ),
        Template(
            "all_different",
            "no value of {last} comes twice",
            frozenset({"integer", "text"}),
            single.different_columns,
            single.repeats,
        ),
        Template(
            "ordered",
            "{last} is in {0} order",
            _NUMBERS | {"date", "datetime"},
            single.ordered_columns,
            single.out_of_order,
            ("<direction>",),
            tolerance=0.01,
        ),
        Template(
            "range",
            "{last} lies between {0} and {1}",
            _NUMBERS,
            single.bounded_columns,
            single.out_of_bounds,
            ("<number>", "<number>"),
        ),
        Template(
            "real_dates",
            "each date of {last} is in the calendar",
            frozenset({"date", "datetime", "text", "mixed"}),
            calendar.dated_columns,
            calendar.impossible_dates,
            tolerance=calendar.MOST_IMPOSSIBLE,
            needs_one_reading=False,
        ),
        Template(
            "allowed_values",
            "{last} is one of {0}",
            frozenset({"text"}),
            single.listed_columns,
            single.unlisted,
            (["<atom>"],),
            tolerance=0.02,
        ),
        Template(
            "mutual_exclusion",
            "no record uses more than one of {all}",
            None,
            joint.exclusive_columns,
            joint.used_together,
            columns=range(2, 2**14),
        ),
        Template(
            "functional_dependency",
            "records with the same {others} have the same {last}",
            None,
            joint.dependent_columns,
            joint.outvoted,
            columns=range(2, 3),
            tolerance=0.01,
        ),
        # The schema finds these, so there is nothing to propose.
        Template(
            "foreign_key",
            "each {all} is among the {1} of {0}",
            None,
            None,
            joint.orphans,
            ("<atom>", ["<atom>"]),
            columns=range(1, 2**14),
            tolerance=0.05,
        ),
    )
}
