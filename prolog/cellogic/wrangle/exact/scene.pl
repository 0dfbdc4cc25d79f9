:- module(cellogic_exact_scene,
          [ table_scene/3,              % +Target, +Table, -Scene
            references/3                % +Table, +Indexes, -Columns
          ]).
:- use_module(library(apply), [maplist/2, maplist/3]).
:- use_module(library(lists), [nth1/3]).
:- use_module('../derivation', [column_from_left/3]).
:- use_module('../grid').
:- use_module(target, [cell_use/3, target_size/3]).

/** <module> What the moves need to know of a table, worked out once */

%!  table_scene(+Target, +Table, -Scene) is det.
%
%   Scene is `scene(Table, Height, Width, WantedHeight, Uses, Used, Columns)`. Uses has
%   cell_use/3 for each row's cells, Used the indexes of the columns of any use, and Columns their texts.

table_scene(Target, Table, scene(Table, Height, Width, Wanted, Uses, Used, Columns)) :-
    Table = table(Header, Rows),
    length(Rows, Height),
    length(Header, Width),
    target_size(Target, Wanted, _),
    maplist(maplist(cell_use(Target)), Rows, Uses),
    transposed(Uses, ColumnUses),
    findall(Index, ( nth1(Index, ColumnUses, Own), \+ maplist(==(none), Own) ), Used),
    transposed(Rows, Cells),
    maplist(maplist(cell_text), Cells, Columns).

%!  references(+Table, +Indexes, -Columns) is det.

references(Table, Indexes, Columns) :- maplist(column_from_left(Table), Indexes, Columns).
