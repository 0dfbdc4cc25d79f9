:- module(cellogic_wrangle_fills, [fill_down/3, lift_subtitles/3]).
:- use_module('../grid').
:- use_module('../operators', [operator_family/0]).
:- operator_family.

operator(fill_down(Columns), ["fill down", columns(Columns)]).
operator(lift_subtitles(alone(Column)), ["lift subtitles from", column(Column)]).

propose(Table, _, fill_down(Columns), 1) :-
    Table = table(_, Rows),
    between(1, 3, Last),
    once(( member(Row, Rows), nth1(Last, Row, blank) )),
    numlist(1, Last, Indexes),
    maplist(column_reference(Table), Indexes, Columns).
propose(Table, _, lift_subtitles(alone(Column)), 1) :-
    Table = table(_, Rows),
    once(( member([Cell|Rest], Rows), filled_cells([Cell|Rest], [Cell]) )),
    column_reference(Table, 1, Column).

fill_down(Columns, Table, table(Header, Filled)) :-
    Table = table(Header, Rows),
    column_indexes(Columns, Table, Indexes),
    Rows = [First|_],
    foldl(filled(Indexes), Rows, Filled, First, _).

filled(Indexes, Row, New, Above, New) :- foldl(inherited(Indexes), Row, Above, New, 1, _).

inherited(Indexes, Cell, Above, New, Index, Next) :-
    Next is Index + 1,
    (   Cell == blank, memberchk(Index, Indexes) -> New = Above ; New = Cell ).

lift_subtitles(_, table(Header, Rows), table([[Label]|Header], Lifted)) :-
    made_cell("section", Label),
    lifted(Rows, blank, Lifted).

lifted([], _, []).
lifted([Row|Rows], Title, Lifted) :-
    (   Row = [Cell|_], filled_cells(Row, [Cell]) -> lifted(Rows, Cell, Lifted)
    ;   Lifted = [[Title|Row]|More], lifted(Rows, Title, More)
    ).
