:- module(cellogic_wrangle_rows, [drop_empty_rows/2]).
:- use_module('../grid').
:- use_module('../operators', [operator_family/0]).
:- operator_family.

operator(drop_empty_rows, ["drop the empty rows"]).

propose(table(_, Rows), _, drop_empty_rows, 0.2) :- once(( member(Row, Rows), empty(Row) )).

drop_empty_rows(table(Header, Rows), table(Header, Kept)) :- exclude(empty, Rows, Kept).

empty(Row) :- \+ memberchk(cell(_, _, _, _), Row).
