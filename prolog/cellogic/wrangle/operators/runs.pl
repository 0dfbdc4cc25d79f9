:- module(cellogic_wrangle_runs,
          [ gather_rows/4,              % +Keys, +Repeat, +Table, -Result
            join_all_rows/2,            % +Table, -Result
            first_rows_by/3,            % +Keys, +Table, -Result
            every_nth_row/4,            % +Period, +Place, +Table, -Result
            skip_rows/4                 % +End, +Count, +Table, -Result
          ]).
:- use_module(library(apply), [foldl/5, maplist/2, maplist/3]).
:- use_module(library(lists), [append/2, append/3, memberchk/2, nth1/3]).
:- use_module(library(pairs), [group_pairs_by_key/2, pairs_values/2]).
:- use_module('../grid').
:- use_module('../operators', [operator_family/0]).
:- use_module(references, [are_columns/1]).
:- operator_family.
:- set_prolog_flag(optimise, true).

/** <module> Operators on rows that only a whole wanted output calls for

None of them makes a table tidy by itself, so only exact/moves.pl proposes them.
*/

operator(gather_rows(Keys, Repeat), ["put the rows that agree in", columns(Keys), "side by side"|Words]) :-
    is_list(Keys), are_columns(Keys),
    atom(Repeat),
    memberchk(Repeat-Words, [once-[], each-["(each of them whole)"]]).
operator(join_all_rows, ["put all rows side by side"]).
operator(first_rows_by(Keys), ["keep the first of the rows that agree in", columns(Keys)]) :- are_columns(Keys).
operator(every_nth_row(Period, Place), ["keep row", Place, "of every", Period]) :-
    integer(Period), integer(Place), between(1, Period, Place).
operator(skip_rows(End, Count), English) :-
    atom(End), memberchk(End-Word, [top-"first", bottom-"last"]),
    integer(Count), Count > 0,
    ( Count =:= 1 -> English = ["drop the", Word, "row"] ; English = ["drop the", Word, Count, "rows"] ).

%!  gather_rows(+Keys, +Repeat, +Table, -Result) is semidet.
%
%   Rows with the same Keys become one, in the place of the first. It has the
%   keys `once` and then the other cells, or `each` row whole.

gather_rows(Keys, Repeat, Table, Result) :-
    column_indexes(Keys, Table, Indexes),
    column_indexes(all_but(Keys), Table, Others),
    row_groups(Indexes, Table, Groups),
    (   Repeat == each -> maplist(append, Groups, Rows) ; maplist(gathered(Indexes, Others), Groups, Rows) ),
    ragged_table(Rows, Result).

gathered(Indexes, Others, Group, Row) :-
    Group = [First|_],
    picked(Indexes, First, Keys),
    maplist(picked(Others), Group, Rests),
    append([Keys|Rests], Row).

row_groups(Indexes, table(_, Rows), Groups) :-
    foldl(keyed(Indexes), Rows, Pairs, 1, _),
    keysort(Pairs, Sorted),
    group_pairs_by_key(Sorted, Keyed),
    pairs_values(Keyed, Numbered),
    sort(Numbered, Ordered),
    maplist(pairs_values, Ordered, Groups).

keyed(Indexes, Row, Texts-(Number-Row), Number, Next) :-
    Next is Number + 1,
    picked(Indexes, Row, Cells),
    maplist(cell_text, Cells, Texts).

ragged_table(Ragged, table(Header, Rows)) :-
    header_depth(table(Ragged, []), Width),
    maplist(padded(Width), Ragged, Rows),
    length(Header, Width),
    maplist(=([]), Header).

%!  join_all_rows(+Table, -Result) is det.

join_all_rows(table(_, Rows), Result) :- append(Rows, Row), ragged_table([Row], Result).

%!  first_rows_by(+Keys, +Table, -Result) is semidet.

first_rows_by(Keys, Table, table(Header, Rows)) :-
    Table = table(Header, _),
    column_indexes(Keys, Table, Indexes),
    row_groups(Indexes, Table, Groups),
    maplist(nth1(1), Groups, Rows).

%!  every_nth_row(+Period, +Place, +Table, -Result) is det.

every_nth_row(Period, Place, table(Header, Rows), table(Header, Kept)) :- every_nth(Rows, Place, Period, Kept).

every_nth([], _, _, []).
every_nth([Row|Rows], Wait, Period, Kept) :-
    (   Wait =:= 1 -> Kept = [Row|More], Next = Period ; Kept = More, Next is Wait - 1 ),
    every_nth(Rows, Next, Period, More).

%!  skip_rows(+End, +Count, +Table, -Result) is semidet.

skip_rows(End, Count, table(Header, Rows), table(Header, Kept)) :-
    length(Rows, Height),
    Height > Count,
    (   End == top
    ->  length(Skipped, Count), append(Skipped, Kept, Rows)
    ;   Left is Height - Count, length(Kept, Left), append(Kept, _, Rows)
    ).
