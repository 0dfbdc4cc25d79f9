:- module(cellogic_gap_findings,
          [ ditto_columns/2,            % +Columns, -Indexes
            subtitle_odds/2,            % +Rows, -Odds
            cycling_column/3            % +Columns, -Index, -Period
          ]).
:- use_module(library(apply), [exclude/3, maplist/3, partition/4]).
:- use_module(library(lists), [append/3, member/2, nextto/3, nth1/3]).
:- use_module('../grid').
:- use_module(looks, [cell_look/2, share/3, variety/2]).
:- set_prolog_flag(optimise, true).

/** <module> Records that are spread over several rows */

%!  ditto_columns(+Columns, -Indexes) is det.
%
%   The gaps in the columns at Indexes mean "as above". Such columns come first, start
%   filled, and are each filled wherever the one before is. An optional column is not.

ditto_columns(Columns, Indexes) :-
    (   Columns = [First|Rest], First = [cell(_, _, _, _)|_], memberchk(blank, First), continued(First, Rest)
    ->  Indexes = [1|More], inner_dittos(Rest, First, 2, More)
    ;   Columns = [First, Second, Third|Rest], \+ memberchk(blank, First), restarts(Second, Third)
    ->  Indexes = [2|More], inner_dittos([Third|Rest], Second, 3, More)
    ;   Indexes = []
    ).

% One gap is a missing value, and a column that writes a value twice running does not leave gaps for that.
continued(Cells, Rest) :-
    partition(==(blank), Cells, [_, _|_], Filled),
    sort(2, @<, Filled, Written),                       % a merged cell is written once
    findall(Text-Next, nextto(cell(Text, _, _, _), cell(Next, _, _, _), Written), Pairs),
    share(same_twice, Pairs, Share), Share < 0.25,
    once(( member(Column, Rest), beside_gap(Cells, Column) )).

same_twice(Text-Text).

beside_gap([Cell|Cells], [Other|Others]) :- ( Cell == blank, Other \== blank -> true ; beside_gap(Cells, Others) ).

inner_dittos([Column, Next|Columns], Outer, Index, [Index|Indexes]) :-
    memberchk(blank, Column),
    \+ beside_gap(Column, Outer),
    once(( member(Later, [Next|Columns]), beside_gap(Column, Later) )),
    \+ ( member(Cell, Column), cell_look(Cell, amount(_, _, fraction)) ),       % a missing measurement
    !,
    After is Index + 1,
    inner_dittos([Next|Columns], Column, After, Indexes).
inner_dittos(_, _, _, []).

% The next column starts again from its first value just where this one is filled.
restarts(Cells, Next) :-
    Cells = [cell(_, _, _, _), blank|Later],
    memberchk(cell(_, _, _, _), Later),
    Next = [cell(First, _, _, _)|_],
    maplist(starts_together(First), Cells, Next).

starts_together(First, Cell, cell(Text, _, _, _)) :- ( Cell == blank -> Text \== First ; Text == First ).

%!  subtitle_odds(+Rows, -Odds) is semidet.
%
%   Some rows have a single cell where others have more. Odds are the log odds that
%   they are subtitles, and not records with little known.

subtitle_odds(Rows, Odds) :-
    maplist(row_fill, Rows, Every),
    exclude(==(empty), Every, Fills),
    memberchk(lone(Index), Fills),
    memberchk(full, Fills),
    share(==(full), Fills, Full),
    Rows = [Row|_], length(Row, Width),
    (   Fills = [lone(Index)|_], Index =< 2, Full > 0.3
    ->  (   append(_, [full, lone(Index), full|_], Fills) -> Odds is min(3, Width - 1.5) ; Odds is min(0.5, Width - 3.5) )
    ;   Odds = -1
    ).

row_fill(Row, Fill) :-
    (   Row = [Cell, Next|_], Cell \== blank, Next \== blank, Cell \== Next
    ->  Fill = full
    ;   filled_cells(Row, Cells),
        (   Cells = [] -> Fill = empty
        ;   Cells = [Only] -> once(( nth1(Index, Row, Own), Own == Only )), Fill = lone(Index)
        ;   Fill = full
        )
    ).

%!  cycling_column(+Columns, -Index, -Period) is semidet.
%
%   The last column but one lists the same Period names over and over, each time in cells of its own.

cycling_column(Columns, Index, Period) :-
    append(Before, [Keys, _], Columns),
    exclude(==(blank), Keys, Cells),
    Cells = [cell(First, _, _, _)|Rest],
    once(nth1(Period, Rest, cell(First, _, _, _))),
    Period >= 2,
    length(Start, Period),
    append(Start, Later, Cells),
    maplist(is_name, Start),
    maplist(cell_text, Start, Names),
    variety(Names, 1),
    share(named_in(Names), Later, Share), Share > 0.85,
    maplist(arg(2), Cells, Sources),
    variety(Sources, 1),
    length(Before, Count),
    Index is Count + 1.

is_name(Cell) :- cell_kind(Cell, text).

named_in(Names, cell(Text, _, _, _)) :- memberchk(Text, Names).
