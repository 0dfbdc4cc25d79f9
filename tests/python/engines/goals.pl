:- module(engine_test_goals, []).
:- use_module(library(cellogic/support/search)).
:- use_module(library(cellogic/bridge/store), [stored/1]).

/** <module> Goals for the tests of the engines */

:- dynamic released/1.

echo(Value, Value).
as_column(Cells, text_column(Cells)).
pid(Pid) :- current_prolog_flag(pid, Pid).
rows(Db, Name, Arity, Rows) :-
    length(Row, Arity),
    Head =.. [Name|Row],
    findall(Row, Db:Head, Rows).
%   Answer is the variable A in the goal that Text spells.
run(Text, Answer) :- run(engine_test_goals, Text, Answer).
run(Module, Text, Answer) :-
    term_string(Goal, Text, [variable_names(Names)]),
    ignore(memberchk('A' = Answer, Names)),
    Module:Goal.
spin :- repeat, fail.
watch(Db, ok) :- on_release(Db, assertz(released(Db))).
