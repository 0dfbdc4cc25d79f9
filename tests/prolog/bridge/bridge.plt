:- use_module(library(plunit)).
:- use_module('../../../prolog/cellogic/bridge/reading').
:- use_module('../../../prolog/cellogic/bridge/store').
:- use_module('../../../prolog/cellogic/bridge/wire').

:- begin_tests(bridge).

holds(Module, Goal) :- call(Module:Goal).

test(json, Json == "[1,\"a\",{\"term\":[\"f\",{\"string\":\"s\"}]}]") :-
    term_wire([1, a, f("s")], Json, []).
test(column_round_trip, Back == Cells) :-
    Cells = ["a", '', "", " b "],
    term_wire(text_column(Cells), _, [Bulk]),
    once(bulk_strings(Bulk, true, Back)).
test(separator_in_a_cell, Bulks == []) :-
    term_wire(text_column(["a\x1F\b"]), _, Bulks).
test(database_sees_its_table_until_freed, Before-After == [1-x]-[]) :-
    add_rows(bridge_table, last/2, [last(1, x)]),
    make_database(bridge_db, [bridge_table], [], "pair(R-V) :- last(R, V)."),
    findall(Pair, holds(bridge_db, pair(Pair)), Before),
    free(bridge_table),
    findall(Pair, holds(bridge_db, pair(Pair)), After),
    free(bridge_db).
test(variables_keep_their_names, Terms == [f('$variable'('X'), '$variable'('_'))]) :-
    text_terms("f(X, _).", Terms).
test(syntax_error, error(cellogic(bad_input, _))) :-
    text_terms("f(.", _).

:- end_tests(bridge).
