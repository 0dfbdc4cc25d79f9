:- module(cellogic_tidiness, [untidiness/2]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(grid).
:- set_prolog_flag(optimise, true).

/** <module> How far a table is from tidy */

%!  untidiness(+Table, -Mess) is det.

untidiness(Table, Mess) :-
    Table = table(Header, Rows),
    length(Rows, Height),
    length(Header, Width),
    transposed(Rows, Columns),
    foldl(column, Columns, s(0, 0, 0), s(Mixed, Gaps, Empty)),
    include(maplist(==(blank)), Rows, Blank),
    length(Blank, Blanks),
    (   header_depth(Table, 0) -> Bare = 2.5 ; Bare = 0 ),
    Mess is Bare + 4*sqrt(Mixed/max(1, Width)) + 4*Gaps/max(1, Width*Height) + 2*sign(Empty) + 2*sign(Blanks).

column(Cells, s(Mixed0, Gaps0, Empty0), s(Mixed, Gaps, Empty)) :-
    foldl(count, Cells, c(0, 0, 0), c(Blank, Text, Other)),
    Mixed is Mixed0 + sqrt(2*min(Text, Other)/max(1, Text + Other)),
    Gaps is Gaps0 + Blank,
    Empty is Empty0 + 1 - sign(Text + Other).

count(Cell, c(B0, T0, O0), c(B, T, O)) :-
    cell_kind(Cell, Kind),
    (   Kind == blank -> B is B0 + 1, T = T0, O = O0
    ;   Kind == text -> B = B0, T is T0 + 1, O = O0
    ;   B = B0, T = T0, O is O0 + 1
    ).
