:- module(cellogic_replay,
          [ replay/3,                   % +Program, +Columns, -Outputs
            replayed_column/3,          % +Program, +Columns, -Column
            replay_texts/3              % +Program, +Texts, -Outputs
          ]).
:- use_module(library(apply), [maplist/2, maplist/3, maplist/4]).
:- use_module(library(lists), [append/3]).
:- use_module(library(modules), [in_temporary_module/3]).
:- use_module(library(prolog_code), [comma_list/2]).
:- use_module(compile, [program_clauses/5]).
:- use_module(registry, [domain_module/2]).

/** <module> Run a program on many rows

It runs the clauses that are printed. The one difference is that a module of
background knowledge may define `prepared(+Step, -Faster)`, which is called once
for each step, and gives a closure that does the same with its parameters
worked out ahead.
*/

%!  replay(+Program, +Columns, -Outputs) is det.
%
%   Columns are one or more lists of strings, all of one length. Outputs has a
%   string for each row, or `''` where the program fails or a primitive throws.

replay(Program, Columns, Outputs) :-
    maplist(unnamed, Columns, Labels),
    Input =.. [row|Labels],
    replayed(Program, Input, Columns, Outputs).

%!  replayed_column(+Program, +Columns, -Column) is det.
%
%   As replay/3, with the outputs in the form in which they go to Python in bulk.

replayed_column(Program, Columns, text_column(Outputs)) :- replay(Program, Columns, Outputs).

%!  replay_texts(+Program, +Texts, -Outputs) is det.
%
%   As replay/3, for a program whose input is one text and not a row.

replay_texts(Program, Texts, Outputs) :-
    replayed(Program, text(text), [Texts], Outputs).

unnamed(_, column).

replayed(Program, Input, Columns, Outputs) :-
    program_clauses(Program, replayed_row, Input, linked, Clauses),
    in_temporary_module(Module, true, cellogic_replay:run_in(Module, Clauses, Columns, Outputs)).

:- public run_in/4.

run_in(Module, Clauses, Columns, Outputs) :-
    set_module(Module:base(cellogic_library)),
    add_import_module(Module, cellogic_basics, end),
    forall(domain_module(own, Own), add_import_module(Module, Own, start)),
    maplist(add_clause(Module), Clauses),
    % Errors are rare, and to catch them row by row takes time.
    catch(looped(Module, plain_rows, Columns, Outputs), error(_, _), looped(Module, guarded_rows, Columns, Outputs)).

looped(Module, Loop, Columns, Outputs) :-
    add_loop(Module, Loop, Columns),
    with_last(Loop, Columns, Outputs, Goal),
    once(Module:Goal).

linked(Module, Step, Module:Closure) :-
    (   current_predicate(Module:prepared/2),
        catch(Module:prepared(Step, Faster), error(_, _), fail)
    ->  Closure = Faster
    ;   Closure = Step
    ).

add_clause(Module, clause(Head, Goals, _)) :-
    ( Goals == [] -> Body = true ; comma_list(Body, Goals) ),
    assertz(Module:(Head :- Body)).

%   A loop with an argument for each column, so that no row is ever built.
add_loop(Module, Loop, Columns) :-
    maplist(cell, Columns, Cells, Parts),
    maplist(arg(1), Cells, Texts),
    maplist(arg(2), Cells, Rests),
    with_last(Loop, Parts, [], Stop),
    with_last(Loop, Cells, [Output|Outputs], Head),
    with_last(replayed_row, Texts, Text, Row),
    with_last(Loop, Rests, Outputs, Next),
    ( Loop == guarded_rows -> Call = catch(Row, error(_, _), fail) ; Call = Row ),
    assertz(Module:Stop),
    assertz(Module:(Head :- ( Call, string(Text) -> Output = Text ; Output = '' ), Next)).

cell(_, [_|_], []).

with_last(Name, Arguments, Last, Goal) :-
    append(Arguments, [Last], All),
    Goal =.. [Name|All].
