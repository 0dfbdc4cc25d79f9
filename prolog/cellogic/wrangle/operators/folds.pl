:- module(cellogic_wrangle_folds,
          [ fold_columns/3,             % +Columns, +Table, -Result
            fold_columns/4              % +Columns, +Kind, +Table, -Result
          ]).
:- reexport(crosstab/groups, [fold_groups/4]).
:- use_module(library(apply), [exclude/3, maplist/3]).
:- use_module(library(lists), [append/3, numlist/3]).
:- use_module(library(ordsets), [ord_subtract/3]).
:- use_module('../grid').
:- use_module('../lines', [empty_row/1]).
:- use_module('../operators', [operator_family/0]).
:- use_module(crosstab/labels).
:- use_module(crosstab/proposals, []).
:- set_prolog_flag(optimise, true).
:- operator_family.

/** <module> Turn columns into rows

crosstab/proposals.pl says where these operators are tried.
*/

operator(fold_columns(Columns), ["make a row of each value in", columns(Columns)]) :-
    ( is_list(Columns) -> true ; nonvar(Columns), Columns = all_but(Others), is_list(Others) ).
operator(fold_columns(Columns, Kind), English) :-
    operator(fold_columns(Columns), Plain),
    atom(Kind),
    (   Kind == amount -> English = ["make a row of each amount in", columns(Columns)]
    ;   series_kind(Kind), format(string(Each), "(one for each ~w)", [Kind]), append(Plain, [Each], English)
    ).

%!  fold_columns(+Columns, +Table, -Result) is semidet.
%!  fold_columns(+Columns, +Kind, +Table, -Result) is semidet.
%
%   Each filled cell of Columns makes a row: the row's other cells, the cell's
%   label on each level of the header, and the cell. With a Kind, it fails if a
%   column of another sort has come among them: one whose label is not of that
%   series, or, for `amount`, one of words.

fold_columns(Columns, Kind, Table, Result) :-
    column_indexes(Columns, Table, Folded),
    all_of_kind(Kind, Folded, Table),
    fold_columns(Columns, Table, Result).

fold_columns(Columns, Table, table(Header, Rows)) :-
    Table = table(Header0, Rows0),
    column_indexes(Columns, Table, Indexes),
    sort(Indexes, Folded),
    table_width(Table, Width),
    numlist(1, Width, Every),
    ord_subtract(Every, Folded, Kept),
    picked(Folded, Header0, Labels),
    header_depth(table(Labels, []), Depth),
    maplist(padded(Depth), Labels, Lines),
    transposed(Lines, Levels),
    exclude(empty_row, Levels, KeyColumns),
    transposed(KeyColumns, Keys),
    Keys \== [],
    picked(Kept, Header0, IdLabels),
    maplist(filled_cells, IdLabels, Names),
    key_header(KeyColumns, "name", Names, Keyed),
    with_column("value", Keyed, Header),
    folded_rows(Rows0, Kept, Folded, Keys, Rows).

folded_rows([], _, _, _, []).
folded_rows([Row|Others], Kept, Folded, Keys, Rows) :-
    picked(Kept, Row, Ids),
    picked(Folded, Row, Values),
    value_rows(Values, Keys, Ids, Rows, Rest),
    folded_rows(Others, Kept, Folded, Keys, Rest).

value_rows([], [], _, Rows, Rows).
value_rows([Value|Values], [Key|Keys], Ids, Rows, Tail) :-
    (   Value == blank -> Rows = Rest ; append(Key, [Value], Own), append(Ids, Own, Row), Rows = [Row|Rest] ),
    value_rows(Values, Keys, Ids, Rest, Tail).
