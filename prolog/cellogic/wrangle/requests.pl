:- module(cellogic_wrangle_requests,
          [ wrangling/4,                % +Sheet, +Clues, +Others, -Answer
            reshaping/5,                % +Program, +Sheet, +Others, +Stacking, -Packed
            giving_rows/4,              % +Program, +Sheet, +Typed, -Answer
            checking_totals/3,          % +Program, +Sheet, -Checked
            keeping_totals/3,           % +Program, +Sheet, -Ids
            joining_cells/3,            % +Program, +Sheet, -Ids
            describing_steps/2          % +Program, -Description
          ]).
:- use_module(library(apply), [convlist/3, maplist/3]).
:- use_module(library(lists), [member/2]).
:- use_module(checking, [checked_totals/4, joined_sources/3, kept_totals/3]).
:- use_module(clues, [clue_fit/4]).
:- use_module(grid, [cell_origin/2, column_name/2]).
:- use_module(learn, [learn_wrangle/4]).
:- use_module(loading, [block_table/2]).
:- use_module(printing, [steps_english/2, steps_text/2]).
:- use_module(stacking, [like_tables/2, stack_sheets/2]).
:- use_module(steps, [run_steps/3, steps_result/3]).
:- use_module(typed, [respelled_rows/3]).
:- set_prolog_flag(optimise, true).

/** <module> What the Python side of `wrangle` asks

A sheet arrives as `(Number-Name)-Block`. A table goes back as the ids of its cells, since
Python has their values, and only the text that operators derived goes as text:

```
packed(Sheets, Names, HeaderIds, Codes, Derived)
```

Codes has a number for each cell, row by row: 0 for a blank, the id of a cell of
the sheet, -1 for text that was made, and minus the id for text taken from a cell.
Derived has a text for each negative code.
*/

%!  wrangling(+Sheet, +Clues, +Others, -Answer) is det.
%
%   Answer is `wrangled(Learned, Packed)`. Those of the Others that are like Sheet are stacked under it.

wrangling(Name-Block, Clues, Others, wrangled(Learned, Packed)) :-
    block_table(Block, Table),
    learn_wrangle(Table, Clues, [result(Result)], Learned),
    Learned = learned(_, Program, _),
    (   var(Result) -> run_steps(Program, Table, Result) ; true ),
    with_like_sheets(Program, Name-Result, Others, if_any, Packed).

%!  reshaping(+Program, +Sheet, +Others, +Stacking, -Packed) is det.
%
%   Stacking is `always` where even one sheet gets a column with its name, and else `if_any`.

reshaping(Program, Name-Block, Others, Stacking, Packed) :-
    block_table(Block, Table),
    run_steps(Program, Table, Result),
    with_like_sheets(Program, Name-Result, Others, Stacking, Packed).

with_like_sheets(Program, Name-Result, Others, Stacking, Packed) :-
    convlist(like_sheet(Program, Result), Others, Like),
    (   Like == [], Stacking == if_any
    ->  Name = Number-_, packed([Number], Result, Packed)
    ;   keysort([Name-Result|Like], Sorted),
        maplist(titled, Sorted, Numbers, Named),
        stack_sheets(Named, Stacked),
        packed(Numbers, Stacked, Packed)
    ).

like_sheet(Program, Like, Name-Block, Name-Result) :-
    block_table(Block, Table),
    steps_result(Program, Table, Result),
    like_tables(Like, Result).

titled((Number-Title)-Table, Number, Title-Table).

packed(Sheets, table(Header, Rows), packed(Sheets, Names, HeaderIds, text_column(Chunks), text_column(Derived))) :-
    maplist(column_name, Header, Names),
    findall(Id, ( member(Labels, Header), member(Label, Labels), cell_origin(Label, Id) ), HeaderIds),
    chunks(Rows, Chunks, Derived).

% A few thousand rows at a time keep the list of codes short.
chunks([], [], []) :- !.
chunks(Rows, [Chunk|Chunks], Derived) :-
    row_codes(Rows, 2000, Rest, Codes, Derived, More),
    atomics_to_string(Codes, Chunk),
    chunks(Rest, Chunks, More).

row_codes([], _, [], [], Derived, Derived).
row_codes([Row|Rows], Left, Rest, Codes, Derived0, Derived) :-
    (   Left =:= 0
    ->  Rest = [Row|Rows], Codes = [], Derived = Derived0
    ;   codes(Row, Codes, More, Derived0, Derived1),
        Fewer is Left - 1,
        row_codes(Rows, Fewer, Rest, More, Derived1, Derived)
    ).

codes([], Codes, Codes, Derived, Derived).
codes([Cell|Cells], [Code, ' '|Codes], Tail, Derived0, Derived) :-
    (   Cell = cell(Text, Source, _, _)
    ->  (   integer(Source)
        ->  Code = Source, Derived1 = Derived0
        ;   ( Source = part(Id) -> Code is -Id ; Code = -1 ),
            Derived0 = [Text|Derived1]
        )
    ;   Code = 0, Derived1 = Derived0
    ),
    codes(Cells, Codes, Tail, Derived1, Derived).

%!  giving_rows(+Program, +Sheet, +Typed, -Answer) is semidet.

giving_rows(Program, _-Block, Typed, yes) :-
    block_table(Block, Table),
    respelled_rows(Table, Typed, Rows),
    steps_result(Program, Table, Result),
    clue_fit(rows(Rows), Result, 0, _).

%!  checking_totals(+Program, +Sheet, -Checked) is semidet.

checking_totals(Program, _-Block, Right-Wrong) :-
    block_table(Block, Table),
    checked_totals(Program, Table, Right, Wrong).

%!  keeping_totals(+Program, +Sheet, -Ids) is semidet.

keeping_totals(Program, _-Block, Ids) :-
    block_table(Block, Table),
    kept_totals(Program, Table, Ids).

%!  joining_cells(+Program, +Sheet, -Ids) is semidet.

joining_cells(Program, _-Block, Ids) :-
    block_table(Block, Table),
    joined_sources(Program, Table, Ids).

%!  describing_steps(+Program, -Description) is det.
%
%   Description is `[Prolog|EnglishLines]`. Refuses whatever is not a declared operator.

describing_steps(Program, [Prolog|English]) :- steps_english(Program, English), steps_text(Program, Prolog).
