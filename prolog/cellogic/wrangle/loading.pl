:- module(cellogic_wrangle_loading,
          [ block_table/2,              % +Block, -Table
            raw_sheet/3,                % +Db, +Sheet, -Table
            sheet_clues/3,              % +Db, +Sheet, -Clues
            table_texts/3               % +Table, -Names, -Rows
          ]).
:- use_module(library(apply), [foldl/5, maplist/2, maplist/3]).
:- use_module(library(lists), [append/3, member/2, nth0/3]).
:- use_module(library(pairs), [group_pairs_by_key/2, pairs_keys_values/3, pairs_values/2]).
:- use_module(library(solution_sequences), [distinct/2]).
:- use_module('../support/search', [refuse/3]).
:- use_module(grid, [cell_text/2, column_name/2, made_cell/2, source_id/3]).
:- set_prolog_flag(optimise, true).

/** <module> A sheet as the table that a program starts from

```
Block = block(Number, RowSpans, ColumnSpans, Texts, Dress)
```

Number tells the sheet in its cells' ids. The spans are `First-Last` pairs, which
leave out long empty stretches. Texts are the cells row by row, with "" for a
blank. Dress holds merged_cells/5, bold_run/4 and indent/4, as a knowledge base does.
*/

longest_gap(8).                 % empty rows or columns in a run; tasks/wrangle/raw.py has the same

%!  block_table(+Block, -Table) is det.

block_table(block(Number, RowSpans, ColumnSpans, Texts, Dress), table(Header, Rows)) :-
    maplist(span_lines, [RowSpans, ColumnSpans], [Lines, Columns]),
    findall([], member(_, Columns), Header),
    rows(Lines, Number, Columns, Texts, Plain),
    dressed(Dress, RowSpans, ColumnSpans, Plain, Rows).

span_lines(Spans, Lines) :- findall(Line, ( member(First-Last, Spans), between(First, Last, Line) ), Lines).

rows([], _, _, _, []).
rows([Line|Lines], Number, Columns, Texts, [Row|Rows]) :-
    source_id(Number, Line-0, Start),
    cells(Columns, Start, Texts, Rest, Row),
    rows(Lines, Number, Columns, Rest, Rows).

cells([], _, Texts, Texts, []).
cells([Column|Columns], Start, [Text|Texts], Rest, [Cell|Cells]) :-
    (   Text == "" -> Cell = blank ; Id is Start + Column, Cell = cell(Text, Id, _, plain) ),
    cells(Columns, Start, Texts, Rest, Cells).

% A row becomes an array only once it is touched, so a bold header costs nothing on a long sheet.
dressed([], _, _, Rows, Rows) :- !.
dressed(Dress, RowSpans, ColumnSpans, Plain, Rows) :-
    findall(Order-Change, ( member(Fact, Dress), change(Fact, RowSpans, ColumnSpans, Order, Change) ), Ordered),
    keysort(Ordered, Sorted),
    pairs_values(Sorted, Changes),
    Grid =.. [rows|Plain],
    maplist(changed(Grid), Changes),
    Grid =.. [_|Mixed],
    maplist(row_list, Mixed, Rows).

change(bold_run(_, Column, First, Last), Rows, Columns, 1, bold(R-C)) :-
    place(Rows, Columns, First-Last, Column-Column, R-C).
change(indent(_, Row, Column, Depth), Rows, Columns, 1, indent(R-C, Depth)) :-
    place(Rows, Columns, Row-Row, Column-Column, R-C).
change(merged_cells(_, Top, Left, Bottom, Right), Rows, Columns, 2, copy(Corner, Place)) :-
    place(Rows, Columns, Top-Top, Left-Left, Corner),
    place(Rows, Columns, Top-Bottom, Left-Right, Place).

place(RowSpans, ColumnSpans, Rows, Columns, R-C) :-
    index_in(RowSpans, 1, Rows, R),
    index_in(ColumnSpans, 1, Columns, C).

index_in([First-Last|Spans], Start, From-To, Index) :-
    First =< To,
    (   Low is Start + max(First, From) - First, High is Start + min(Last, To) - First, between(Low, High, Index)
    ;   Next is Start + Last - First + 1, index_in(Spans, Next, From-To, Index)
    ).

changed(Grid, bold(Place)) :- restyled(Grid, Place, style(_, Depth), style(true, Depth)).
changed(Grid, indent(Place, Depth)) :- restyled(Grid, Place, style(Bold, _), style(Bold, Depth)).
changed(Grid, copy(Top-Left, R-C)) :-
    row_array(Grid, Top, Source), arg(Left, Source, Cell),
    row_array(Grid, R, Row),
    (   arg(C, Row, blank) -> setarg(C, Row, Cell) ; true ).

restyled(Grid, R-C, Before, After) :-
    row_array(Grid, R, Row),
    (   arg(C, Row, cell(Text, Id, Kind, Style))
    ->  ( Style == plain -> Before = style(false, 0) ; Before = Style ),
        setarg(C, Row, cell(Text, Id, Kind, After))
    ;   true
    ).

row_array(Grid, R, Array) :-
    arg(R, Grid, Row),
    ( Row = [_|_] -> Array =.. [row|Row], setarg(R, Grid, Array) ; Array = Row ).

row_list(Row, Cells) :- ( Row = [_|_] -> Cells = Row ; Row =.. [_|Cells] ).

%!  raw_sheet(+Db, +Sheet, -Table) is det.
%
%   Table holds the cell/4 facts that module Db has for Sheet.

raw_sheet(Db, Sheet, Table) :-
    sheet_number(Db, Sheet, Number),
    findall((Row-Column)-Text, ( Db:cell(Sheet, Row, Column, Value), value_text(Value, Text), Text \== "" ), Unsorted),
    sort(1, @<, Unsorted, Filled),
    pairs_keys_values(Filled, Places, _),
    pairs_keys_values(Places, Lines, Columns),
    maplist(spans, [Lines, Columns], [RowSpans, ColumnSpans]),
    maplist(span_lines, [RowSpans, ColumnSpans], [AllRows, AllColumns]),
    findall(Row-Column, ( member(Row, AllRows), member(Column, AllColumns) ), Every),
    foldl(text_at, Every, Texts, Filled, _),
    findall(Fact,
            ( member(Fact, [merged_cells(Sheet, _, _, _, _), bold_run(Sheet, _, _, _), indent(Sheet, _, _, _)]),
              known(Db, Fact), Db:Fact ),
            Dress),
    block_table(block(Number, RowSpans, ColumnSpans, Texts, Dress), Table).

sheet_number(Db, Sheet, Number) :-
    findall(Name, distinct(Name, Db:cell(Name, _, _, _)), Names),
    (   nth0(Number, Names, Sheet)
    ->  true
    ;   refuse(bad_input, "There is no sheet ~q. Choose from ~q.", [Sheet, Names])
    ).

known(Db, Head) :- predicate_property(Db:Head, defined).

text_at(Place, Text, Filled, Rest) :- ( Filled = [Place-Text|Rest] -> true ; Text = "", Rest = Filled ).

spans(Lines, Spans) :- sort(Lines, [First|Others]), spans(Others, First, First, Spans).

spans([], First, Last, [First-Last]).
spans([Line|Lines], First, Last, Spans) :-
    longest_gap(Gap),
    End is Last + Gap,
    (   Line > End + 1 -> Spans = [First-End|More], spans(Lines, Line, Line, More) ; spans(Lines, First, Line, Spans) ).

value_text(Value, Text) :-
    (   spelling(Value, Format, Arguments) -> format(string(Raw), Format, Arguments) ; term_string(Value, Raw) ),
    made_cell(Raw, Cell),
    cell_text(Cell, Text).

spelling(Value, "~w", [Value]) :- atomic(Value).
spelling(error(Code), "~w", [Code]).
spelling(bool(true), "True", []).
spelling(bool(false), "False", []).
spelling(date(Y, M, D), "~d-~|~`0t~d~2+-~|~`0t~d~2+", [Y, M, D]).
spelling(time(H, M, S), "~|~`0t~d~2+:~|~`0t~d~2+:~|~`0t~w~2+", [H, M, S]).
spelling(datetime(Y, M, D, H, Mi, S), Format, Arguments) :-
    spelling(date(Y, M, D), Day, Date),
    (   H + Mi + S =:= 0
    ->  Format = Day, Arguments = Date
    ;   spelling(time(H, Mi, S), Clock, Time), atomics_to_string([Day, " ", Clock], Format),
        append(Date, Time, Arguments)
    ).

%!  sheet_clues(+Db, +Sheet, -Clues) is det.
%
%   Clues are the colors on Sheet, or `none`. An exported knowledge base has
%   row_sketch/3, which is color/4 without the fills that only decorate.

sheet_clues(Db, Sheet, Clues) :-
    (   known(Db, row_sketch(_, _, _))
    ->  findall(Places, Db:row_sketch(Sheet, _, Places), Sketch)
    ;   findall(Color-(Row-Column),
                ( known(Db, color(_, _, _, _)), Db:color(Sheet, Row, Column, Color),
                  once(Db:cell(Sheet, Row, Column, _)) ),
                Pairs),
        sort(Pairs, Sorted),
        group_pairs_by_key(Sorted, Groups),
        pairs_values(Groups, Unordered),
        sort(Unordered, Sketch)
    ),
    sheet_number(Db, Sheet, Number),
    (   Sketch == [] -> Clues = none ; maplist(maplist(source_id(Number)), Sketch, Ids), Clues = colors(Ids) ).

%!  table_texts(+Table, -Names:list(string), -Rows:list(list(string))) is det.

table_texts(table(Header, Rows), Names, Texts) :-
    maplist(column_name, Header, Names),
    maplist(maplist(cell_text), Rows, Texts).
