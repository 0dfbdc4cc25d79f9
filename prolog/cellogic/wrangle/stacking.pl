:- module(cellogic_wrangle_stacking,
          [ stack_sheets/2,             % +NamedTables, -Table
            like_tables/2               % +Table, +Other
          ]).
:- use_module(library(apply), [foldl/4, foldl/5, maplist/3]).
:- use_module(library(lists), [member/2, nth1/3, select/3]).
:- use_module(grid, [column_name/2, made_cell/2, picked/3]).

/** <module> Stack the tidy tables of like sheets, such as a sheet for each month */

%!  stack_sheets(+NamedTables:list(pair), -Table) is semidet.
%
%   Table has the rows of each `Name-Table`, after a column that holds the Name.
%   Columns are matched by name, and it fails unless all the tables have the same ones.

stack_sheets(Named, table([[Label]|Header], Rows)) :-
    Named = [_-table(Header, _)|_],
    made_cell("sheet", Label),
    foldl(sheet_rows(Header), Named, Rows, []).

sheet_rows(Header, Name-table(Own, Rows), Stacked, Tail) :-
    column_order(Header, Own, Indexes),
    made_cell(Name, Cell),
    foldl(named_row(Cell, Indexes), Rows, Stacked, Tail).

named_row(Name, Indexes, Row, [[Name|Cells]|Rows], Rows) :- picked(Indexes, Row, Cells).

column_order(Header, Own, Indexes) :-
    maplist(name_key, Header, Wanted),
    findall(Key-Index, ( nth1(Index, Own, Labels), name_key(Labels, Key) ), Free),
    foldl(taken, Wanted, Indexes, Free, []).

taken(Key, Index, Free, Rest) :- once(select(Key-Index, Free, Rest)).

name_key(Labels, Key) :- column_name(Labels, Name), string_lower(Name, Key).

%!  like_tables(+Table, +Other) is semidet.
%
%   They have the same columns. Names that operators made up prove little, so
%   one is from the sheets, or else the first row of each has a label in common.

like_tables(table(Header, [Row|_]), table(Own, [OtherRow|_])) :-
    column_order(Header, Own, _),
    once((   member(Labels, Header), member(cell(_, Source, _, _), Labels), Source \== none
         ;   member(cell(Text, _, _, _), Row), memberchk(cell(Text, _, _, _), OtherRow)
         )).
