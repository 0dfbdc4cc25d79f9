:- module(cellogic_wrangle_folds,
          [ fold_columns/3              % +Columns, +Table, -Result
          ]).
:- use_module(library(apply), [foldl/4, foldl/5, maplist/3]).
:- use_module(library(lists), [append/3, numlist/3]).
:- use_module('../grid').
:- use_module('../operators', [operator_family/0]).
:- operator_family.

/** <module> Turn columns into rows */

operator(fold_columns(Columns), ["fold", columns(Columns)]).

fold_columns(Columns, Table, table(Header, Rows)) :-
    Table = table(Header0, Rows0),
    column_indexes(Columns, Table, Folded),
    findall(at(I), member(I, Folded), Places),
    column_indexes(all_but(Places), Table, Kept),
    picked(Folded, Header0, Labels),
    picked(Kept, Header0, Names),
    header_depth(Table, Depth),
    maplist(padded(Depth), Labels, Keys),
    findall([Cell], ( ( between(1, Depth, _), Text = "name" ; Text = "value" ), made_cell(Text, Cell) ), New),
    append(Names, New, Header),
    foldl(folded_row(Kept, Folded, Keys), Rows0, Rows, []).

folded_row(Kept, Folded, Keys, Row, Rows, Tail) :-
    picked(Kept, Row, Ids),
    picked(Folded, Row, Values),
    foldl(value_row(Ids), Keys, Values, Rows, Tail).

value_row(_, _, blank, Rows, Rows) :- !.
value_row(Ids, Key, Value, [Row|Rows], Rows) :- append(Key, [Value], Own), append(Ids, Own, Row).

propose(Table, _, fold_columns(all_but(Columns)), 1.5) :-
    header_depth(Table, Depth), Depth > 0,
    Table = table(Header, _),
    \+ ( last(Header, [cell("value", none, _, _)]) ),
    table_width(Table, Width),
    Most is min(4, Width - 2),
    between(1, Most, Count),
    numlist(1, Count, Indexes),
    maplist(column_reference(Table), Indexes, Columns).
