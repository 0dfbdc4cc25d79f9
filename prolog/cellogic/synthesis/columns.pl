:- module(cellogic_columns,
          [ learn_column/4,             % +Db, +Table, +Target, -Rule
            learn_column/5,             % +Db, +Table, +Target, +Options, -Rule
            print_column_rule/1         % +Rule
          ]).
:- use_module(library(apply), [include/3, maplist/2, maplist/3, partition/4]).
:- use_module(library(lists), [list_to_set/2, member/2, nth1/3]).
:- use_module(library(option), [option/2]).
:- use_module(library(pairs), [pairs_keys/2]).
:- use_module('../background/lookups', [cell_as_text/2, with_lookups/2]).
:- use_module('../support/search', [refuse/3]).
:- use_module('../tables/tables', [value/4]).
:- use_module(clause_text, [program_text/4]).
:- use_module(inspect, [program_columns/3, renumbered/3]).
:- use_module(learn, [learn_transform/4]).

/** <module> `transform` on the tables of `cellogic facts`, in plain Prolog */

%!  learn_column(+Db, +Table, +Target, -Rule) is det.
%!  learn_column(+Db, +Table, +Target, +Options, -Rule) is det.
%
%   The filled cells under the header Target are the examples. Rule is
%   `rule(Target, Headers, Program)`, where Headers are the columns that Program
%   reads. Options are those of learn_transform/4, and `inputs(Headers)`.

learn_column(Db, Table, Target, Rule) :- learn_column(Db, Table, Target, [], Rule).

learn_column(Db, Table, Target, Options, rule(Target, Read, Program)) :-
    findall(Row, ( value(Db:Table, Row, Target, Cell), Cell \== '' ), Shown),
    (   Shown == []
    ->  refuse(bad_input, "Table ~q has no column ~q with an example in it.", [Table, Target])
    ;   option(inputs(Headers), Options)
    ->  true
    ;   findall(Header, ( Db:table_column(Table, _, Header, _), Header \== Target ), Others),
        include(filled_on(Db:Table, Shown), Others, Headers)
    ),
    findall(Inputs-Output,
            ( value(Db:Table, Row, Target, Cell),
              cell_as_text(Cell, Output),
              maplist(text_at(Db:Table, Row), Headers, Inputs)
            ),
            Pairs),
    list_to_set(Pairs, Distinct),
    partition(unanswered, Distinct, Open, Examples),
    pairs_keys(Open, Rows),
    findall(Inputs, ( member(Inputs, Rows), \+ maplist(==(""), Inputs) ), Unanswered),
    All = [database(Db), filling(Table)|Options],
    with_lookups(All, learn_transform(Examples, Unanswered, All, learned(_, Whole, _, _))),
    length(Headers, Width),
    program_columns(Whole, Width, Needed),
    ( Needed == [] -> Columns = [1] ; Columns = Needed ),
    renumbered(Whole, Columns, Program),
    maplist(header_at(Headers), Columns, Read).

filled_on(Table, Rows, Header) :- member(Row, Rows), value(Table, Row, Header, Cell), Cell \== '', !.

text_at(Table, Row, Header, Text) :- once(value(Table, Row, Header, Cell)), cell_as_text(Cell, Text).

unanswered(_-"").

header_at(Headers, Column, Header) :- nth1(Column, Headers, Header).

%!  print_column_rule(+Rule) is det.

print_column_rule(rule(Target, Headers, Program)) :-
    Input =.. [row|Headers],
    program_text(Program, Target, Input, Text),
    writeln(Text).
