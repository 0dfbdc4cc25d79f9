:- module(cellogic_wrangle_columns,
          [ keep_columns/3,             % +Columns, +Table, -Result
            columns_first/3,            % +Columns, +Table, -Result
            drop_empty_columns/2,       % +Table, -Result
            wrap_columns/5,             % +Fixed, +Count, +Gaps, +Table, -Result
            interleave_columns/4,       % +Fixed, +Runs, +Table, -Result
            fold_with_gaps/3,           % +Columns, +Table, -Result
            close_gaps/2,               % +Table, -Result
            header_as_rows/2            % +Table, -Result
          ]).
:- reexport(sieves).
:- use_module(library(apply), [exclude/3, foldl/4, maplist/2, maplist/3]).
:- use_module(library(lists), [append/3, member/2, memberchk/2, nth1/3]).
:- use_module(library(pairs), [pairs_keys_values/3]).
:- use_module('../grid').
:- use_module('../lines', [columns_term/1]).
:- use_module('../operators', [operator_family/0]).
:- use_module(folds, [fold_columns/3]).
:- use_module(headers, [transpose_table/2]).
:- operator_family.
:- set_prolog_flag(optimise, true).

/** <module> Operators on whole columns */

operator(keep_columns(Columns), ["keep", columns(Columns)]) :- columns_term(Columns).
operator(columns_first(Columns), ["put", columns(Columns), "first"]) :- is_list(Columns), columns_term(Columns).
operator(wrap_columns(Fixed, Count, Gaps), English) :-
    integer(Fixed), Fixed >= 0,
    integer(Count), Count > 0,
    atom(Gaps),
    memberchk(Gaps-End, [skip-[], keep-["(empty ones too)"]]),
    (   Count =:= 1 -> Start = ["make a row of each cell"] ; Start = ["make a row of every", Count, "cells"] ),
    (   Fixed =:= 0 -> Rest = End ; Rest = ["after the first", Fixed, "of a row"|End] ),
    append(Start, Rest, English).
operator(interleave_columns(Fixed, Runs), ["interleave the", Runs, "equal runs of columns after the first", Fixed]) :-
    integer(Fixed), Fixed >= 0,
    integer(Runs), Runs > 1.
operator(fold_with_gaps(Columns), ["make a row of each cell, filled or not, in", columns(Columns)]) :- columns_term(Columns).
operator(close_gaps, ["move the filled cells of each row to the left"]).
operator(header_as_rows, ["make the header a row"]).
operator(drop_empty_columns, ["drop the empty columns"]).

propose(Table, _, drop_empty_columns, 0.3) :-
    filled_columns(Table, Indexes),
    \+ ( length(Indexes, Width), table_width(Table, Width) ).

%!  keep_columns(+Columns, +Table, -Result) is semidet.

keep_columns(Columns, Table, table(Header, Rows)) :-
    column_indexes(Columns, Table, Indexes),
    Table = table(Header0, Rows0),
    maplist(picked(Indexes), [Header0|Rows0], [Header|Rows]).

%!  columns_first(+Columns, +Table, -Result) is semidet.

columns_first(Columns, Table, table(Header, Rows)) :-
    column_indexes(Columns, Table, Front),
    column_indexes(all_but(Columns), Table, Others),
    append(Front, Others, Indexes),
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

%!  wrap_columns(+Fixed, +Count, +Gaps, +Table, -Result) is semidet.
%
%   After its first Fixed cells, a row is cut into groups of Count. Each makes a
%   row with those first cells, unless it is empty and Gaps is `skip`. Only the last
%   group may be short, and only where there is no header to say that it should not be.

wrap_columns(Fixed, Count, Gaps, table(Header0, Rows0), table(Header, Rows)) :-
    length(Header0, Width),
    Fixed + Count =< Width,
    ( (Width - Fixed) mod Count =:= 0 -> true ; maplist(==([]), Header0) ),
    Kept is Fixed + Count,
    length(Header, Kept),
    append(Header, _, Header0),
    foldl(wrapped_row(Fixed, Count, Gaps), Rows0, Rows, []).

wrapped_row(Fixed, Count, Gaps, Row, Rows, Tail) :-
    length(Front, Fixed),
    append(Front, Cells, Row),
    group_rows(Cells, Count, Gaps, Front, Rows, Tail).

group_rows([], _, _, _, Rows, Rows) :- !.
group_rows(Cells, Count, Gaps, Front, Rows, Tail) :-
    length(Group, Count),
    (   append(Group, Rest, Cells) -> true ; once(padded(Count, Cells, Group)), Rest = [] ),
    (   Gaps == skip, \+ memberchk(cell(_, _, _, _), Group) -> Rows = More ; append(Front, Group, Row), Rows = [Row|More] ),
    group_rows(Rest, Count, Gaps, Front, More, Tail).

%!  interleave_columns(+Fixed, +Runs, +Table, -Result) is semidet.
%
%   With two runs, a b c x y z becomes a x b y c z. Fails unless the runs are of one length.

interleave_columns(Fixed, Runs, Table, Result) :-
    table_width(Table, Width),
    Length is (Width - Fixed) // Runs,
    Length > 0,
    Width =:= Fixed + Runs*Length,
    findall(at(Index),
            (   between(1, Fixed, Index)
            ;   between(1, Length, Place), between(1, Runs, Run), Index is Fixed + (Run - 1)*Length + Place
            ),
            Columns),
    keep_columns(Columns, Table, Result).

%!  fold_with_gaps(+Columns, +Table, -Result) is semidet.
%
%   As fold_columns/3, but an empty cell makes a row too.

fold_with_gaps(Columns, table(Header0, Rows0), table(Header, Rows)) :-
    Gap = cell("", none, text, plain),
    maplist(maplist(swapped(blank, Gap)), Rows0, Stuffed),
    fold_columns(Columns, table(Header0, Stuffed), table(Header, Folded)),
    maplist(maplist(swapped(Gap, blank)), Folded, Rows).

swapped(Old, New, Cell, Result) :- ( Cell == Old -> Result = New ; Result = Cell ).

%!  close_gaps(+Table, -Result) is semidet.
%
%   Fails on a table with a header, whose names would come to stand over other cells.

close_gaps(table(Header0, Rows0), table(Header, Rows)) :-
    maplist(==([]), Header0),
    maplist(exclude(==(blank)), Rows0, Filled),
    header_depth(table(Filled, []), Width),
    maplist(padded(Width), Filled, Rows),
    findall([], between(1, Width, _), Header).

%!  header_as_rows(+Table, -Result) is det.

header_as_rows(Table, Result) :- transpose_table(Table, Turned), transpose_table(Turned, Result).
