:- module(cellogic_wrangle_headers,
          [ set_header/3,               % +Levels, +Table, -Result
            transpose_table/2           % +Table, -Result
          ]).
:- use_module(library(apply), [maplist/2, maplist/3]).
:- use_module(library(lists), [append/3]).
:- use_module('../grid').
:- use_module('../operators', [operator_family/0]).
:- operator_family.

/** <module> Which cells are the header */

operator(set_header(Levels), ["take the first", Levels, "rows as the header"]) :- integer(Levels).
operator(transpose_table, ["swap rows and columns"]).

set_header(Levels, table(_, Rows0), table(Header, Rows)) :-
    length(Top, Levels),
    append(Top, Rows, Rows0),
    transposed(Top, Header).

transpose_table(table(Header0, Rows0), table(Header, Rows)) :-
    maplist(==([]), Header0),
    transposed(Rows0, Rows),
    findall([], member(_, Rows0), Header).

propose(Table, _, Operator, Cost) :-
    header_depth(Table, 0),
    (   Operator = set_header(1), Cost = 0.1 ; Operator = transpose_table, Cost = 2 ).
