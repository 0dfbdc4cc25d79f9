:- module(cellogic_wrangle_columns,
          [ keep_columns/3,             % +Columns, +Table, -Result
            drop_empty_columns/2        % +Table, -Result
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [member/2, nth1/3]).
:- use_module(library(pairs), [pairs_keys_values/3]).
:- use_module('../grid').
:- use_module('../operators', [operator_family/0]).
:- operator_family.

/** <module> Operators on whole columns */

operator(keep_columns(Columns), ["keep", columns(Columns)]).
operator(drop_empty_columns, ["drop the empty columns"]).

propose(Table, _, drop_empty_columns, 0.3) :-
    filled_columns(Table, Indexes),
    \+ ( length(Indexes, Width), table_width(Table, Width) ).

%!  keep_columns(+Columns, +Table, -Result) is semidet.

keep_columns(Columns, Table, table(Header, Rows)) :-
    column_indexes(Columns, Table, Indexes),
    Table = table(Header0, Rows0),
    maplist(picked(Indexes), [Header0|Rows0], [Header|Rows]).

%!  drop_empty_columns(+Table, -Result) is semidet.
%
%   A column with a header stays, since next month's file may fill it.

drop_empty_columns(Table, Result) :-
    filled_columns(Table, Indexes),
    Indexes \== [],
    findall(at(Index), member(Index, Indexes), Columns),
    keep_columns(Columns, Table, Result).

filled_columns(table(Header, Rows), Indexes) :-
    transposed(Rows, Columns),
    pairs_keys_values(Pairs, Header, Columns),
    findall(Index,
            ( nth1(Index, Pairs, Labels-Cells), once(( ( member(Cell, Labels) ; member(Cell, Cells) ), Cell \== blank )) ),
            Indexes).
