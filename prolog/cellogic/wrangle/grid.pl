:- module(cellogic_grid,
          [ texts_table/2,              % +RowsOfText, -Table
            source_id/3,                % +Sheet, +Row-Column, -Id
            cell_text/2,                % +Cell, -Text
            cell_origin/2,              % +Cell, -Id
            cell_kind/2,                % +Cell, -Kind
            part_of_cell/3,             % +Cell, +Text, -Part
            made_cell/2,                % +Text, -Cell
            filled_cells/2,             % +Row, -Cells
            table_width/2,              % +Table, -Width
            header_depth/2,             % +Table, -Levels
            column_name/2,              % +Labels, -Name
            column_indexes/3,           % +Columns, +Table, -Indexes
            column_reference/3,         % +Table, +Index, -Column
            picked/3,                   % +Indexes, +Items, -Picked
            transposed/2,               % +Rows, -Columns
            padded/3                    % +Width, +Cells, -Row
          ]).
:- use_module(library(apply), [foldl/4, maplist/2, maplist/3]).
:- use_module(library(assoc), [get_assoc/3, list_to_assoc/2]).
:- use_module(library(lists), [append/3, nth1/3, numlist/3, subtract/3]).
:- set_prolog_flag(optimise, true).

/** <module> Tables whose cells know where they came from

```
Table  = table(Header, Rows)            % every row is as long as Header
Header = [Labels, ...]                  % for each column, a cell on each level of the header, top first; [] if none
Cell   = blank | cell(Text, Source, Kind, Style)
Source = Id | part(Id) | none           % a cell of the sheet, text taken from one, or text that an operator made
Style  = plain | style(Bold, Indent)
```

Text is a string with no space round it. Kind is unbound until cell_kind/2 asks
for it, so that replay does not pay for it. A merged cell stands in each place
that it covers.

Programs name columns by content where they can:

```
Column  = named(Name) | at(N)           % a negative N counts from the right
Columns = [Column, ...] | all_but([Column, ...])
```
*/

%!  texts_table(+RowsOfText, -Table) is det.
%
%   Table has no header, and its cells are those of sheet 0 from A1 on.

texts_table(Texts, table(Header, Rows)) :-
    foldl(wider, Texts, 0, Width),
    findall([], between(1, Width, _), Header),
    findall(Row,
            ( nth1(R, Texts, Line),
              findall(Cell, ( nth1(C, Line, Text), source_id(0, R-C, Id), text_cell(Text, Id, Cell) ), Cells),
              padded(Width, Cells, Row) ),
            Rows).

wider(Row, Width0, Width) :- length(Row, Length), Width is max(Width0, Length).

%!  source_id(+Sheet, +Place, -Id) is det.

source_id(Sheet, Row-Column, Id) :- Id is (Sheet << 40) + (Row << 15) + Column.

text_cell(Raw, Source, Cell) :-
    split_string(Raw, "", " \t\r\n\u00A0", [Text]),
    (   Text == "" -> Cell = blank ; Cell = cell(Text, Source, _, plain) ).

%!  cell_text(+Cell, -Text) is det.
%!  cell_origin(+Cell, -Id) is semidet.

cell_text(blank, "").
cell_text(cell(Text, _, _, _), Text).

cell_origin(cell(_, Source, _, _), Id) :- ( integer(Source) -> Id = Source ; Source = part(Id) ).

%!  cell_kind(+Cell, -Kind) is det.
%
%   Kind is `blank`, `number`, `figures` (digits and marks, as a date, a time or a code), or `text`.

cell_kind(blank, blank).
cell_kind(cell(Text, _, Known, _), Kind) :-
    (   var(Known) -> text_kind(Text, Known) ; true ),
    Kind = Known.

text_kind(Text, Kind) :-
    (   split_string(Text, "", "$\u20AC\u00A3%()+- ", [Core]),
        split_string(Core, "", "0123456789.,eE+- ", [""]),
        split_string(Core, ",", "", Groups),
        atomics_to_string(Groups, Plain),
        catch(number_string(_, Plain), error(_, _), fail)
    ->  Kind = number
    ;   split_string(Text, "", "0123456789.,:/-+ T", [""]), \+ split_string(Text, "0123456789", "", [_])
    ->  Kind = figures
    ;   Kind = text
    ).

%!  part_of_cell(+Cell, +Text, -Part) is det.
%!  made_cell(+Text, -Cell) is det.

part_of_cell(Cell, Text, Part) :-
    (   cell_text(Cell, Text) -> Part = Cell
    ;   cell_origin(Cell, Id) -> text_cell(Text, part(Id), Part)
    ;   made_cell(Text, Part)
    ).

made_cell(Text, Cell) :- text_cell(Text, none, Cell).

%!  filled_cells(+Row, -Cells) is det.
%
%   A merged cell counts once.

filled_cells(Row, Cells) :- filled_cells(Row, blank, Cells).

filled_cells([], _, []).
filled_cells([Cell|Row], Before, Cells) :-
    (   ( Cell == blank ; Cell == Before ) -> Cells = More ; Cells = [Cell|More] ),
    filled_cells(Row, Cell, More).

%!  table_width(+Table, -Width) is det.
%!  header_depth(+Table, -Levels) is det.

table_width(table(Header, _), Width) :- length(Header, Width).

header_depth(table(Header, _), Levels) :- foldl(wider, Header, 0, Levels).

%!  column_name(+Labels, -Name:string) is det.

column_name(Labels, Name) :-
    filled_cells(Labels, Cells),
    maplist(cell_text, Cells, Texts),
    atomic_list_concat(Texts, ' ', Atom),
    atom_string(Atom, Name).

%!  column_indexes(+Columns, +Table, -Indexes) is semidet.
%
%   Fails where Table lacks a column. Names are matched in any case.

column_indexes(all_but(Columns), Table, Indexes) :-
    !,
    column_indexes(Columns, Table, Others),
    table_width(Table, Width),
    numlist(1, Width, Every),
    subtract(Every, Others, Indexes).
column_indexes(Columns, table(Header, _), Indexes) :-
    (   nth1(8, Columns, _)
    ->  findall(Lower-Index, ( nth1(Index, Header, Labels), column_name(Labels, Name), string_lower(Name, Lower) ), Pairs),
        sort(1, @<, Pairs, Firsts),
        list_to_assoc(Firsts, Places),
        maplist(looked_up(Header, Places), Columns, Indexes)
    ;   maplist(column_index(Header), Columns, Indexes)
    ).

looked_up(Header, Places, Column, Index) :-
    (   Column = named(Name) -> string_lower(Name, Lower), get_assoc(Lower, Places, Index) ; column_index(Header, Column, Index) ).

column_index(Header, at(N), Index) :-
    length(Header, Width),
    (   N > 0 -> Index = N ; Index is Width + N + 1 ),
    between(1, Width, Index).
column_index(Header, named(Name), Index) :-
    string_lower(Name, Lower),
    once(( nth1(Index, Header, Labels), column_name(Labels, Own), string_lower(Own, Lower) )).

%!  column_reference(+Table, +Index, -Column) is det.
%
%   Column names the column at Index: by its header if that is its own, and else from the nearer side.

column_reference(table(Header, _), Index, Column) :-
    nth1(Index, Header, Labels),
    column_name(Labels, Name),
    length(Header, Width),
    (   Name \== "", column_index(Header, named(Name), Index)
    ->  Column = named(Name)
    ;   Index > 3, 2*Index > Width + 1
    ->  N is Index - Width - 1, Column = at(N)
    ;   Column = at(Index)
    ).

%!  picked(+Indexes, +Items, -Picked) is det.

picked(Indexes, Items, Picked) :- Array =.. [items|Items], arguments(Indexes, Array, Picked).

arguments([], _, []).
arguments([Index|Indexes], Array, [Item|Items]) :- arg(Index, Array, Item), arguments(Indexes, Array, Items).

%!  transposed(+Rows, -Columns) is det.

transposed(Rows, Columns) :-
    (   Rows = [[_|_]|_]
    ->  firsts_rests(Rows, Column, Rests), Columns = [Column|More], transposed(Rests, More)
    ;   Columns = []
    ).

firsts_rests([], [], []).
firsts_rests([[First|Rest]|Rows], [First|Firsts], [Rest|Rests]) :- firsts_rests(Rows, Firsts, Rests).

%!  padded(+Width, +Cells, -Row) is det.

padded(Width, Cells, Row) :- length(Row, Width), append(Cells, Blanks, Row), maplist(=(blank), Blanks).
