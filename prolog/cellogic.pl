:- module(cellogic, []).
:- reexport(cellogic/tables/tables).
:- reexport(cellogic/background/aggregates).
:- reexport(cellogic/background/comparisons).
:- reexport(cellogic/select/learn).
:- reexport(cellogic/select/listing).

/** <module> Learn short logic programs from spreadsheets

Export a workbook with `cellogic facts sales.xlsx -o kb.pl`, and then:

```
?- pack_attach('path/to/cellogic', []), use_module(library(cellogic)), consult('kb.pl').
?- learn_selection(user, Queries), print_selection(user, Queries).
```

A learner takes the module that holds the tables as its first argument, and
asserts nothing there. The predicates that learned programs call are exported
too, so that a printed program runs as it stands.
*/
