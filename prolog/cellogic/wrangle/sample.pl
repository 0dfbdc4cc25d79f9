:- module(cellogic_wrangle_sample,
          [ sampled_table/4             % +Table, +Clues, +Rows, -Sample
          ]).
:- use_module(library(apply), [maplist/2]).
:- use_module(library(lists), [append/2, member/2, memberchk/2, nth1/3]).
:- use_module(library(ordsets), [ord_memberchk/2, ord_union/2]).
:- use_module(library(solution_sequences), [limit/2, order_by/2]).
:- use_module(clues, [value_key/2]).
:- use_module(grid).
:- set_prolog_flag(optimise, true).

/** <module> The rows of a long table that a program is learned on */

most_cells(2500).               % in the top rows of a wide table
last_rows(4).

%!  sampled_table(+Table, +Clues, +Rows, -Sample) is det.
%
%   Sample has about this many Rows from the top, the last few, and those that
%   Clues are about with their neighbors. Every cell of Sample knows its kind.

sampled_table(table(Header, Rows), Clues, Usual, table(Header, Kept)) :-
    length(Rows, Height),
    length(Header, Width),
    most_cells(Most),
    (   Clues == none -> Longest is Usual*max(1, min(3, 12 // max(1, Width))) ; Longest = Usual ),
    Least is max(4, min(Usual // 3, 100*Usual // max(1, Width))),
    Top is max(Least, min(Longest, Most*Usual // (40*max(1, Width)))),
    (   ( Height =< 3*Top // 2 ; Clues = exact(_) )
    ->  Kept = Rows
    ;   last_rows(Last),
        Bottom is Height - Last + 1,
        findall(Index,
                (   between(1, Top, Index)
                ;   between(Bottom, Height, Index)
                ;   clue_span(Clues, Rows, From, To), between(From, To, Index), between(1, Height, Index)
                ),
                Unsorted),
        sort(Unsorted, Indexes),
        picked(Indexes, Rows, Kept)
    ),
    maplist(maplist(with_kind), Kept).

with_kind(Cell) :- cell_kind(Cell, _).

% With no clues, a gap or a subtitle far down may be all that is wrong.
clue_span(none, Rows, From, To) :-
    member(Start, [[blank|_], [cell(_, _, _, _), blank|_]]),
    limit(3, ( nth1(Index, Rows, Row), subsumes_term(Start, Row) )),
    From is Index - 1,
    To is Index + 1.
% The rows between two cells of a color matter where they are few, as in a record that wraps.
clue_span(colors(Sets), Rows, From, To) :-
    ord_union(Sets, Colored),
    findall(Index,
            ( nth1(Index, Rows, Row), once(( member(cell(_, Id, _, _), Row), ord_memberchk(Id, Colored) )) ),
            Indexes),
    (   member(Index, Indexes), From is Index - 2, To is Index + 2
    ;   append([_, [From, To], _], Indexes), To - From =< 20
    ).
clue_span(rows(Examples), Rows, From, To) :-
    limit(6, member(Example, Examples)),
    findall(Text, ( member(Typed, Example), spelling(Typed, Text), Text \== "" ), Texts),
    sort(Texts, Wanted),
    findall(Count-Index, ( nth1(Index, Rows, Row), hits(Row, Wanted, 0, Count), Count > 0 ), Hits),
    (   limit(3, order_by([desc(Count)], member(Count-Index, Hits))), From is Index - 2, To is Index + 2
    ;   % A value of the row may stand far above it, as a subtitle does, or be one item of a list.
        member(Text, Wanted), string_length(Text, Length), Length > 3,
        limit(2, ( nth1(From, Rows, Row), once(( member(cell(Own, _, _, _), Row), sub_string(Own, _, _, _, Text) )) )),
        To = From
    ).

spelling(Typed, Text) :-
    split_string(Typed, "", " \t\r\n", [Trimmed]),
    (   Text = Trimmed ; value_key(Trimmed, Key), number(Key), number_string(Key, Text) ).

hits([], _, Count, Count).
hits([Cell|Cells], Wanted, Count0, Count) :-
    (   Cell = cell(Text, _, _, _), memberchk(Text, Wanted) -> Count1 is Count0 + 1 ; Count1 = Count0 ),
    hits(Cells, Wanted, Count1, Count).
