:- module(cellogic_wrangle_remarks,
          [ strip_remarks/3             % +Column, +Table, -Result
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(dcg/basics), [digits//1, digit//1]).
:- use_module(library(lists), [member/2, nth1/3, nth1/4]).
:- use_module('../grid').
:- use_module('../operators', [operator_family/0]).
:- use_module(crosstab/labels, [column_contents/2, has_digit/1]).
:- use_module(crosstab/marks, [typed_texts/2]).
:- operator_family.

/** <module> Numbers with a remark or a footnote mark after them */

operator(strip_remarks(Column), ["drop the remarks after the numbers in", column(Column)]) :- ground(Column).

%!  strip_remarks(+Column, +Table, -Result) is semidet.
%
%   "12 (estimate)" and "12*" become 12. Other cells stay as they are.

strip_remarks(Column, Table, table(Header, Rows)) :-
    Table = table(Header, Rows0),
    column_indexes([Column], Table, [Index]),
    maplist(stripped_row(Index), Rows0, Rows).

stripped_row(Index, Row0, Row) :-
    nth1(Index, Row0, Cell, Others),
    (   remarked(Cell, Number) -> part_of_cell(Cell, Number, Part), nth1(Index, Row, Part, Others) ; Row = Row0 ).

% What follows is no remark if it may change the amount, as in "12k", "12 million" and "12 - 15".
remarked(Cell, Number) :-
    cell_kind(Cell, text),
    cell_text(Cell, Text),
    string_codes(Text, Codes),
    once(phrase(amount, Codes, Rest)),
    string_codes(After, Rest),
    split_string(After, "", " ", [Remark]),
    sub_string(Remark, 0, 1, _, Mark),
    (   memberchk(Mark, ["[", "*", "?", "\u2020"]) -> true ; memberchk(Mark, ["(", "-", "\u2013", ",", ";"]), \+ has_digit(Remark) ),
    string_concat(Number, After, Text).

amount --> ( "-" ; [] ), digit(_), digits(_), later_digits.

later_digits --> ( "." ; "," ), digit(_), !, digits(_), later_digits.
later_digits --> [].

propose(Table, Clues, strip_remarks(Column), Cost) :-
    Table = table(Header, Rows),
    typed_texts(Clues, Typed),
    column_contents(Table, Contents),
    nth1(Index, Contents, number),
    once(( member(Row, Rows), nth1(Index, Row, Cell), remarked(Cell, Number), memberchk(Number, Typed) )),
    column_reference(Table, Index, Column),
    (   nth1(Index, Header, [cell(_, none, _, _)]) -> Cost = 1 ; Cost = 1.5 ).      % after a fold it holds for every column
