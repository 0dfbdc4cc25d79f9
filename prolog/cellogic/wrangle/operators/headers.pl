:- module(cellogic_wrangle_headers,
          [ set_header/3,               % +Levels, +Table, -Result
            set_header/5,               % +Side, +Levels, +Direction, +Table, -Result
            spread_row_labels/4,        % +Columns, +Direction, +Table, -Result
            transpose_table/2           % +Table, -Result
          ]).
:- use_module(library(apply), [maplist/3, maplist/4]).
:- use_module(library(lists), [append/2, append/3, last/2, member/2, reverse/2, selectchk/3]).
:- use_module(library(pairs), [pairs_keys_values/3]).
:- use_module('../grid').
:- use_module('../lines', [empty_row/1]).
:- use_module('../operators', [operator_family/0]).
:- use_module(crosstab/labels, [column_contents/2, label_kind/2]).
:- use_module(crosstab/spans).
:- set_prolog_flag(optimise, true).
:- operator_family.

/** <module> Which cells are labels, and what they stand for

crosstab/proposals.pl says where these operators are tried.
*/

operator(set_header(Levels), English) :-
    integer(Levels),
    (   Levels =:= 1 -> English = ["take the first row as the header"] ; operator(set_header(top, Levels, forward), English) ).
operator(set_header(Side, Levels, Direction), English) :-
    ground(Side-Direction), integer(Levels), Levels > 0,
    memberchk(Side-End, [top-"first", bottom-"last"]),
    spread_direction(Direction, Span),
    (   Levels =:= 1
    ->  English = ["take the", End, "row as the header"]
    ;   English = ["take the", End, Levels, "rows as the header, each outer label over the columns", Span]
    ).
operator(spread_row_labels(Columns, Direction), ["give each label in", columns(Columns), "to the rows", Span]) :-
    is_list(Columns), atom(Direction),
    spread_direction(Direction, Span).
operator(transpose_table, ["swap rows and columns"]).

%!  set_header(+Levels, +Table, -Result) is semidet.
%!  set_header(+Side, +Levels, +Direction, +Table, -Result) is semidet.
%
%   The Levels filled rows at the `top` or `bottom` become levels of the header,
%   after any that it has. Outer labels are spread in Direction, as spans.pl says.

set_header(Levels, Table, Result) :- set_header(top, Levels, forward, Table, Result).

set_header(Side, Levels, Direction, table(Header0, Rows0), table(Header, Rows)) :-
    label_rows(Side, Levels, Rows0, LabelRows, Rows),
    transposed(LabelRows, Lines),
    (   Levels =:= 1 -> Spread = Lines ; spread_header(Direction, table(Lines, Rows), Spread) ),
    maplist(append, Header0, Spread, Header).

label_rows(top, Levels, Rows0, LabelRows, Rows) :- filled_rows(Levels, Rows0, LabelRows, Rows).
label_rows(bottom, Levels, Rows0, LabelRows, Rows) :-
    reverse(Rows0, Upward),
    filled_rows(Levels, Upward, LabelRows, Rest),
    reverse(Rest, Rows).

filled_rows(0, Rows, [], Rows) :- !.
filled_rows(Count, [Row|Rows], Filled, Rest) :-
    (   empty_row(Row) -> Left = Count, Filled = More ; Left is Count - 1, Filled = [Row|More] ),
    filled_rows(Left, Rows, More, Rest).

% The columns of row labels, at either side, are under no outer label.
spread_header(Direction, Table, Header) :-
    Table = table(Lines, _),
    column_contents(Table, Contents),
    pairs_keys_values(Columns, Lines, Contents),
    findall(Content, ( member(Labels-Content, Columns), append(Outer, [cell(_, _, _, _)], Labels), \+ empty_row(Outer) ), Under),
    findall(Text, ( member(Labels, Lines), last(Labels, cell(Text, _, _, _)) ), Innermost),
    Stub = unlike(Under, Innermost),
    (   mostly_recur(Innermost) -> Leading = unlike([], Innermost) ; Leading = Stub ),
    stubs(Columns, Leading, Left, Others),
    reverse(Others, Reversed),
    stubs(Reversed, Stub, Outward, Inward),
    pairs_keys_values(Inward, Backward, _),
    maplist(reverse, [Outward, Backward], [Right, Middle]),
    spread_labels(Direction, Middle, Spread),
    append([Left, Spread, Right], Header).

mostly_recur(Texts) :- sort(Texts, Distinct), length(Distinct, Few), length(Texts, Many), 3*Few =< 2*Many.

stubs(Columns, Stub, Lines, Rest) :-
    (   Columns = [Line-Content|More], stub(Line, Content, Stub)
    ->  Lines = [Line|Others], stubs(More, Stub, Others, Rest)
    ;   Lines = [], Rest = Columns
    ).

stub(Line, _, _) :- empty_row(Line), !.
stub([_|Inner], Content, _) :- Content \== blank, empty_row(Inner), !.
stub(Line, Content, unlike(Under, Innermost)) :-
    append(Outer, [cell(Text, _, _, _)], Line),
    empty_row(Outer),
    \+ memberchk(Content, [blank|Under]),
    ( Content == number -> Under == [], label_kind(Text, other) ; true ),
    selectchk(Text, Innermost, Others),
    \+ memberchk(Text, Others).

%!  spread_row_labels(+Columns, +Direction, +Table, -Result) is semidet.
%
%   Columns are the levels of the row labels, outermost first. Each label but those
%   of the last level is written in every row that it stands for.

spread_row_labels(Columns, Direction, Table, table(Header, Rows)) :-
    Table = table(Header, Rows0),
    column_indexes(Columns, Table, Indexes),
    maplist(picked(Indexes), Rows0, Lines),
    spread_labels(Direction, Lines, Spread),
    maplist(with_labels(Indexes), Spread, Rows0, Rows).

with_labels([_], _, Row, Row) :- !.
with_labels([Index|Indexes], [Label|Labels], Row0, Row) :-
    replaced(Index, Row0, Label, Row1),
    with_labels(Indexes, Labels, Row1, Row).

replaced(1, [_|Cells], Cell, [Cell|Cells]) :- !.
replaced(Index, [Other|Cells], Cell, [Other|Rest]) :- Next is Index - 1, replaced(Next, Cells, Cell, Rest).

%!  transpose_table(+Table, -Result) is det.
%
%   The levels of the header become the first columns, and Result has none.

transpose_table(Table, table(Header, Rows)) :-
    Table = table(Header0, Rows0),
    header_depth(Table, Depth),
    maplist(padded(Depth), Header0, Lines),
    transposed(Lines, LabelRows),
    append(LabelRows, Rows0, Every),
    transposed(Every, Rows),
    findall([], member(_, Every), Header).
