:- module(cellogic_wrangle_references,
          [ is_column/1,                % @Term
            are_columns/1               % @Term
          ]).
:- use_module(library(apply), [maplist/2]).

/** <module> Checks on the columns that a saved program names, as grid.pl writes them */

%!  is_column(@Term) is semidet.
%!  are_columns(@Term) is semidet.

is_column(Column) :- ground(Column), ( Column = at(N) -> integer(N) ; Column = named(Name), string(Name) ).

are_columns(Columns) :-
    ground(Columns),
    ( Columns = all_but(Listed) -> true ; Listed = Columns ),
    is_list(Listed),
    maplist(is_column, Listed).
