:- module(cellogic, []).
:- reexport(cellogic/tables/tables).
:- reexport(cellogic/background/aggregates).
:- reexport(cellogic/background/comparisons).
:- reexport(cellogic/select/learn).
:- reexport(cellogic/select/listing).
:- reexport(cellogic/background/library).
:- reexport(cellogic/synthesis/learn).
:- reexport(cellogic/synthesis/columns).
:- reexport(cellogic/synthesis/clause_text).
:- reexport(cellogic/synthesis/replay).
:- reexport(cellogic/synthesis/own_background).
:- reexport(cellogic/extract/learn).
:- reexport(cellogic/extract/program, except([document_rows/3])).
:- reexport(cellogic/extract/records, except([numbered_records/3, text_document/3])).
:- reexport(cellogic/extract/marks, except([mark_step/4])).
:- reexport(cellogic/learn/learn).
:- reexport(cellogic/augment/joins).
:- reexport(cellogic/wrangle/learn).
:- reexport(cellogic/wrangle/library).
:- reexport(cellogic/wrangle/loading, except([block_table/2])).
:- reexport(cellogic/wrangle/printing, except([step_english/2])).
:- reexport(cellogic/wrangle/stacking, except([like_tables/2])).

/** <module> Learn short logic programs from spreadsheets

Export a workbook with `cellogic facts sales.xlsx -o kb.pl`, and then:

```
?- pack_attach('path/to/cellogic', []), use_module(library(cellogic)), consult('kb.pl').
?- learn_selection(user, Queries), print_selection(user, Queries).
?- learn_column(user, sales, 'Label', Rule), print_column_rule(Rule).
?- raw_sheet(user, raw, Sheet), sheet_clues(user, raw, Clues),
   learn_wrangle(Sheet, Clues, [], learned(_, Steps, _)), print_steps(Steps).
```

A learner takes the module that holds the tables as its first argument, and
asserts nothing there. The predicates that learned programs call are exported
too, so that a printed program runs as it stands.
*/
