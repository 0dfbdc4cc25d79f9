:- module(cellogic_wrangle_rows,
          [ drop_empty_rows/2,          % +Table, -Result
            drop_placeholder_rows/2,    % +Table, -Result
            drop_titles/3,              % +Extent, +Table, -Result
            drop_notes/3,               % +Extent, +Table, -Result
            drop_repeated_headers/2,    % +Table, -Result
            drop_rows/3                 % +Which, +Table, -Result
          ]).
:- reexport(totals, [drop_totals/4]).
:- use_module(library(apply), [exclude/3, foldl/4, include/3, maplist/2, maplist/3]).
:- use_module(library(lists), [append/2, append/3, clumped/2, last/2, max_list/2, member/2, nth1/3, reverse/2, sum_list/2]).
:- use_module(library(solution_sequences), [distinct/2, limit/2]).
:- use_module('../../support/sets', [first/3]).
:- use_module('../grid').
:- use_module('../lines').
:- use_module('../operators', [operator_family/0]).
:- set_prolog_flag(optimise, true).
:- operator_family.

/** <module> Drop the rows that are not data */

operator(drop_empty_rows, ["drop the empty rows"]).
operator(drop_placeholder_rows, ["drop the rows that hold only N/A or dashes"]).
operator(drop_titles(lone), ["drop the titles above the table"]).
operator(drop_titles(gap), ["drop what stands above the table, down to the empty row"]).
operator(drop_titles(above(Text)), ["drop the rows above", quoted(Text)]) :- string(Text).
operator(drop_notes(lone), ["drop the notes below the table"]).
operator(drop_notes(gap), ["drop what stands below the table, from the empty row on"]).
operator(drop_repeated_headers, ["drop the rows that repeat the header"]).
operator(drop_rows(Which), ["drop"|English]) :- nonvar(Which), rows_english(Which, English).

rows_english(lone, ["the rows with a single cell"]).
rows_english(blank_in(Column), ["the rows with nothing in", column(Column)]) :- column_term(Column).
rows_english(with(Column, Text), ["the rows with", quoted(Text), "in", column(Column)]) :- column_term(Column), string(Text).
rows_english(without(Column, Text), ["the rows without", quoted(Text), "in", column(Column)]) :-
    column_term(Column), string(Text).
rows_english(first(Count), ["the first", Count, "rows"]) :- integer(Count), Count > 0.
rows_english(last(Count), ["the last", Count, "rows"]) :- integer(Count), Count > 0.

%!  drop_empty_rows(+Table, -Result) is det.
%!  drop_placeholder_rows(+Table, -Result) is det.

drop_empty_rows(table(Header, Rows), table(Header, Kept)) :- exclude(empty_row, Rows, Kept).

drop_placeholder_rows(table(Header, Rows), table(Header, Kept)) :- exclude(placeholders, Rows, Kept).

placeholders([]).
placeholders([Cell|Row]) :- placeholder(Cell), placeholders(Row).

%!  drop_titles(+Extent, +Table, -Result) is semidet.
%!  drop_notes(+Extent, +Table, -Result) is semidet.
%
%   Extent is `lone`, the outer rows with one cell at most; `gap`, the narrow outer
%   rows that an empty row parts from the table; or `above(Text)`, the rows before
%   the first with that cell.

drop_titles(Extent, table(Header, Rows), table(Header, Kept)) :- past_margin(Extent, Rows, Kept), Kept \== [].

drop_notes(Extent, table(Header, Rows), table(Header, Kept)) :-
    reverse(Rows, Upward),
    past_margin(Extent, Upward, Rest),
    Rest \== [],
    reverse(Rest, Kept).

past_margin(lone, Rows, Kept) :- ( Rows = [Row|Rest], sparse(Row) -> past_margin(lone, Rest, Kept) ; Kept = Rows ).
past_margin(gap, Rows, Kept) :- fullest(Rows, Most), past_gap(Rows, Most, 12, Rows, Kept).
past_margin(above(Text), Rows, [Row|Rest]) :-
    string_lower(Text, Lower),
    once(( append(_, [Row|Rest], Rows), member(Cell, Row), reads(Lower, Cell) )).

past_gap(Rows, Most, Reach, Kept0, Kept) :-
    (   Reach > 0, Rows = [Row|Rest], filled_count(Row, Count), ( Count =< 1 ; Count =< 2*Most // 3 )
    ->  ( Count =:= 0 -> Kept1 = Rest ; Kept1 = Kept0 ),
        Less is Reach - 1,
        past_gap(Rest, Most, Less, Kept1, Kept)
    ;   Kept = Kept0
    ).

sparse(Row) :- ( empty_row(Row) -> true ; lone_cell(Row, _, _) ).

fullest(Rows, Most) :- first(20, Rows, Outer), foldl(fuller, Outer, 0, Most).

fuller(Row, Most0, Most) :- filled_count(Row, Count), Most is max(Most0, Count).

filled_count(Row, Count) :- filled_cells(Row, Cells), length(Cells, Count).

reads(Lower, cell(Text, _, _, _)) :- string_lower(Text, Lower).

%!  drop_repeated_headers(+Table, -Result) is semidet.
%
%   Drops each row that repeats a level of the header, as after a page break.

drop_repeated_headers(table(Header, Rows), table(Header, Kept)) :-
    header_texts(Header, Texts),
    exclude(repeats(Texts), Rows, Kept).

header_texts(Header, Texts) :- memberchk([_|_], Header), maplist(lower_texts, Header, Texts).

lower_texts(Cells, Texts) :- findall(Text, ( member(Cell, Cells), reads(Text, Cell) ), Texts).

repeats(Texts, Row) :- labels_only(Row, Texts), ( Row = [_] -> \+ empty_row(Row) ; filled_cells(Row, [_, _|_]) ).

labels_only([], []).
labels_only([Cell|Row], [Labels|Texts]) :-
    ( Cell == blank -> true ; reads(Lower, Cell), memberchk(Lower, Labels) ),
    labels_only(Row, Texts).

%!  drop_rows(+Which, +Table, -Result) is semidet.
%
%   Which is `lone`, `blank_in(Column)`, `with(Column, Text)`, `without(Column, Text)`, `first(N)` or `last(N)`.

drop_rows(Which, Table, table(Header, Kept)) :- Table = table(Header, Rows), kept(Which, Table, Rows, Kept).

kept(lone, _, Rows, Kept) :- exclude(sparse, Rows, Kept).
kept(blank_in(Column), Table, Rows, Kept) :- kept(with(Column, ""), Table, Rows, Kept).
kept(with(Column, Text), Table, Rows, Kept) :- holding(Column, Text, Table, Test), exclude(Test, Rows, Kept).
kept(without(Column, Text), Table, Rows, Kept) :- holding(Column, Text, Table, Test), include(Test, Rows, Kept).
kept(first(Count), _, Rows, Kept) :- length(Rows, Height), Count < Height, length(Top, Count), append(Top, Kept, Rows).
kept(last(Count), _, Rows, Kept) :- length(Rows, Height), Left is Height - Count, Left > 0, first(Left, Rows, Kept).

holding(Column, Text, Table, holds(Index, Lower)) :- column_indexes([Column], Table, [Index]), string_lower(Text, Lower).

holds(Index, Lower, Row) :- nth1(Index, Row, Cell), cell_text(Cell, Text), string_lower(Text, Lower).

% A step that is plainly called for costs less than nothing, since the search charges for each cell that it drops.
propose(table(_, Rows), _, drop_empty_rows, -0.02) :- once(( member(Row, Rows), empty_row(Row) )).
propose(table([_, _|_], Rows), _, drop_placeholder_rows, -0.2) :-
    once(( member(Row, Rows), placeholders(Row), filled_cells(Row, [_, _|_]) )).
propose(Table, _, drop_titles(Extent), Cost) :-
    Table = table([_, _|_], Rows),
    header_depth(Table, 0),
    distinct(Left, ( title_extent(Rows, Extent, Own), past_margin(Extent, Rows, Kept), length(Kept, Left) )),
    Left >= 2,
    margin(Rows, Left, Titles),
    \+ maplist(empty_row, Titles),
    (   Extent == lone, set_apart(Titles) -> Cost = -0.5
    ;   Extent == gap, preamble(Titles, Rows, Share) -> Cost is -0.5 - 9*Share
    ;   Cost = Own
    ).
propose(table([_, _|_], Rows), _, drop_notes(Extent), Cost) :-
    reverse(Rows, Upward),
    distinct(Left, ( member(Extent, [lone, gap]), past_margin(Extent, Upward, Kept), length(Kept, Left) )),
    Left >= 2,
    margin(Upward, Left, Notes),
    \+ maplist(empty_row, Notes),
    (   Extent == gap -> Cost = 1
    ;   set_apart(Notes) -> Cost = -0.5
    ;   Cost = 2.5
    ).
propose(table(Header, Rows), _, drop_repeated_headers, -0.7) :-
    header_texts(Header, Texts),
    once(( member(Row, Rows), repeats(Texts, Row) )).
propose(table([_, _, _|_], Rows), _, drop_rows(lone), 0.4) :-
    % Lone cells that differ only in a number, as "Page 2" and "Page 3", head no sections unless one comes first.
    findall(Words,
            ( member(Row, Rows), lone_cell(Row, _, cell(Text, _, _, _)),
              split_string(Text, "0123456789", "0123456789", Words) ),
            [First|Others]),
    Others \== [],
    maplist(==(First), Others),
    first(2, Rows, Top),
    \+ ( member(Row, Top), lone_cell(Row, _, _) ).
% Only the whole output shows that rows of data are unwanted.
propose(Table, exact(Wanted), drop_rows(Which), Cost) :- unwanted(Table, Wanted, Which, Cost).

title_extent(_, lone, 0.3).
title_extent(_, gap, 0.5).
title_extent(Rows, above(Text), 1.5) :-
    fullest(Rows, Most),
    first(12, Rows, Top),
    once(( member(Row, Top), filled_cells(Row, Cells), length(Cells, Count), 3*Count > 2*Most )),
    Cells = [Cell|_],
    cell_kind(Cell, text),
    cell_text(Cell, Text).

% Pairs such as "Printed: | 1 March" above a wider table are no data, however small the table is.
preamble(Titles, Rows, Share) :-
    maplist(filled_count, Titles, Counts),
    max_list(Counts, 2),
    forall(( member(Row, Titles), filled_cells(Row, [Caption, _]) ), cell_kind(Caption, text)),
    append(Titles, [Header, Record|Later], Rows),
    maplist(filled_count, [Header, Record|Later], [Width|Others]),
    Width > 2,
    \+ ( member(cell(Text, _, _, _), Header), member(Row, Titles), memberchk(cell(Text, _, _, _), Row) ),
    sum_list(Counts, Lost),
    sum_list([Lost, Width|Others], Every),
    Share is Lost/Every.

margin(Rows, Left, Margin) :- length(Rows, Height), Count is Height - Left, first(Count, Rows, Margin).

% The outer rows, from the outside in, end at an empty row or hold a remark.
set_apart(Rows) :- ( last(Rows, Gap), empty_row(Gap) ; member(Row, Rows), lone_cell(Row, _, Cell), remark(Cell, Row) ), !.

% A last row with only a name is a record that lacks its values. A remark is merged, long or marked.
remark(Cell, Row) :-
    cell_text(Cell, Text),
    (   Row = [Cell, Cell|_]
    ;   split_string(Text, " ", "", [_, _, _, _, _|_])
    ;   sub_string(Text, _, _, _, ": ")
    ;   sub_string(Text, 0, 1, _, Mark), sub_string("*(\u2020\u00A9[", _, _, _, Mark)
    ).

unwanted(table([_, _|_], Rows), _, lone, 2.5) :- once(( member(Row, Rows), lone_cell(Row, _, _) )).
unwanted(Table, _, blank_in(Column), 2) :-
    Table = table(_, Rows),
    transposed(Rows, Columns),
    limit(4, distinct(Pattern, ( nth1(Index, Columns, Cells), blank_pattern(Cells, Pattern), sort(Pattern, [0, 1]) ))),
    column_reference(Table, Index, Column).
unwanted(Table, Wanted, Which, 3) :-
    Table = table(_, Rows),
    length(Rows, Height),
    length(Wanted, Left),
    Height > Left,
    append(Wanted, Values),
    transposed(Rows, Columns),
    limit(3, ( nth1(Index, Columns, Cells),
               findall(Text, member(cell(Text, _, _, _), Cells), Texts),
               msort(Texts, Sorted),
               clumped(Sorted, Counts),
               member(Text-Count, Counts),
               (   Count =:= Height - Left, \+ memberchk(Text, Values), Which = with(Column, Text)
               ;   Count =:= Left, Count > 1, Which = without(Column, Text)
               ),
               column_reference(Table, Index, Column) )).
unwanted(table(_, Rows), Wanted, Which, Cost) :-
    append(Wanted, Values),
    (   Which = first(Count), Outward = Rows ; Which = last(Count), reverse(Rows, Outward) ),
    once(( nth1(Index, Outward, Row), member(cell(Text, _, _, _), Row), memberchk(Text, Values) )),
    Count is Index - 1,
    Count > 0,
    Cost is 2.4 + 0.1*Count.
