:- module(cellogic_wrangle_columns,
          [ keep_columns/3              % +Columns, +Table, -Result
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module('../grid').
:- use_module('../operators', [operator_family/0]).
:- operator_family.

/** <module> Operators on whole columns */

operator(keep_columns(Columns), ["keep", columns(Columns)]).

%!  keep_columns(+Columns, +Table, -Result) is semidet.

keep_columns(Columns, Table, table(Header, Rows)) :-
    column_indexes(Columns, Table, Indexes),
    Table = table(Header0, Rows0),
    maplist(picked(Indexes), [Header0|Rows0], [Header|Rows]).
