:- module(cellogic_wrangle_sieves,
          [ sift_rows/5,                % +Action, +Column, +Test, +Table, -Result
            divide_column/4,            % +Column, +Test, +Table, -Result
            one_row_by/4,               % +Keys, +Which, +Table, -Result
            every_nth_row/4,            % +Period, +Place, +Table, -Result
            pad_rows/3                  % +Period, +Table, -Result
          ]).
:- use_module(library(apply), [exclude/3, include/3, maplist/2, maplist/3]).
:- use_module(library(lists), [append/3, last/2, memberchk/2, nth1/3, nth1/4]).
:- use_module('../../synthesis/inspect', [program_node/2]).
:- use_module('../../synthesis/run', [run_test/2]).
:- use_module('../grid').
:- use_module('../lines', [column_term/1, columns_term/1, grouped_by/3]).
:- use_module('../operators', [operator_family/0]).
:- operator_family.
:- set_prolog_flag(optimise, true).

/** <module> Operators that choose among rows of data

Only a whole wanted output can call for them, so exact/ proposes them. A Test is a condition of `transform`.
*/

operator(sift_rows(Action, Column, Test), [Verb, "the rows where"|Condition]) :-
    atom(Action), memberchk(Action-Verb, [keep-"keep", drop-"drop"]),
    condition(Column, Test, Condition).
operator(divide_column(Column, Test), ["move a cell to a column of its own where"|Condition]) :-
    condition(Column, Test, Condition).
operator(one_row_by(Keys, Which), ["keep the", Word, "of the rows that agree in", columns(Keys)]) :-
    columns_term(Keys), atom(Which), memberchk(Which-Word, [first-"first", last-"last"]).
operator(every_nth_row(Period, Place), ["keep row", Place, "of every", Period]) :-
    integer(Period), integer(Place), between(1, Period, Place).
operator(pad_rows(Period), ["add empty rows up to a multiple of", Period]) :- integer(Period), between(2, 1000, Period).

condition(Column, Test, English) :-
    column_term(Column),
    ground(Test),
    program_node(Test, step(_, [text], test, Words)),
    maplist(with_subject(Column), Words, English).

with_subject(Column, Word, Said) :- ( Word == input -> Said = column(Column) ; Said = Word ).

%!  sift_rows(+Action, +Column, +Test, +Table, -Result) is semidet.

sift_rows(Action, Column, Test, Table, table(Header, Kept)) :-
    Table = table(Header, Rows),
    column_indexes([Column], Table, [Index]),
    (   Action == keep -> include(passes(Index, Test), Rows, Kept) ; exclude(passes(Index, Test), Rows, Kept) ).

passes(Index, Test, Row) :- nth1(Index, Row, Cell), cell_text(Cell, Text), run_test(Test, Text).

%!  divide_column(+Column, +Test, +Table, -Result) is semidet.
%
%   The cells that pass Test move to a new column before Column.

divide_column(Column, Test, Table, table(Header, Rows)) :-
    Table = table(Header0, Rows0),
    column_indexes([Column], Table, [Index]),
    nth1(Index, Header0, Labels),
    (   Labels == [] -> Own = [] ; made_cell("kind of", Start), column_name([Start|Labels], Name), made_cell(Name, Label), Own = [Label] ),
    nth1(Index, Header, Own, Header0),
    maplist(divided(Index, Test), Rows0, Rows).

divided(Index, Test, Row0, Row) :-
    (   passes(Index, Test, Row0) -> Gap is Index + 1 ; Gap = Index ),
    nth1(Gap, Row, blank, Row0).

%!  one_row_by(+Keys, +Which, +Table, -Result) is semidet.

one_row_by(Keys, Which, Table, table(Header, Kept)) :-
    Table = table(Header, Rows),
    column_indexes(Keys, Table, Indexes),
    grouped_by(Indexes, Rows, Groups),
    (   Which == first -> maplist(nth1(1), Groups, Kept) ; maplist(last, Groups, Kept) ).

%!  every_nth_row(+Period, +Place, +Table, -Result) is det.

every_nth_row(Period, Place, table(Header, Rows), table(Header, Kept)) :- every_nth(Rows, Place, Period, Kept).

every_nth([], _, _, []).
every_nth([Row|Rows], Wait, Period, Kept) :-
    (   Wait =:= 1 -> Kept = [Row|More], Next = Period ; Kept = More, Next is Wait - 1 ),
    every_nth(Rows, Next, Period, More).

%!  pad_rows(+Period, +Table, -Result) is det.
%
%   A sheet does not show the empty rows that end its last record.

pad_rows(Period, table(Header, Rows), table(Header, Padded)) :-
    length(Header, Width),
    padded(Width, [], Empty),
    length(Rows, Height),
    Missing is -Height mod Period,
    length(Added, Missing),
    maplist(=(Empty), Added),
    append(Rows, Added, Padded).
