:- module(cellogic_wrangle_groups,
          [ fold_groups/4,              % +Key, +Measures, +Table, -Result
            split_columns/3,            % +Key, +Header, -Columns
            measure_among/2,            % +Measures, +Column
            measure_runs/2,             % +Columns, -Runs
            by_key/2                    % +Column, -KeyTexts-Column
          ]).
:- use_module(library(apply), [exclude/3, foldl/4, include/3, maplist/2, maplist/3]).
:- use_module(library(lists), [append/2, append/3, is_set/1, last/2, member/2, nth1/3, nth1/4, numlist/3, same_length/2]).
:- use_module(library(ordsets), [ord_subtract/3]).
:- use_module(library(pairs), [group_pairs_by_key/2, pairs_values/2]).
:- use_module('../../grid').
:- use_module('../../lines', [empty_row/1]).
:- use_module('../../operators', [operator_family/0]).
:- use_module(labels).
:- use_module(names).
:- set_prolog_flag(optimise, true).
:- operator_family.

/** <module> Fold columns in groups, from wide to long

A folded column has a key, which says which row it goes to, and a measure, which
says which column. Where the key is:

```
Key = Part                      % a part of the name, as names.pl has it
    | other_levels(Level)       % the measure is on this level of the header
    | repeats                   % nowhere: the measures just come again
    | column_before | column_after      % it heads a column of values beside each run of the measures
```

Below, a column is `column(Index, KeyCells, Measure, MeasureCell)`, where Measure is in lower case.
*/

operator(fold_groups(Key, Measures), English) :-
    ground(Key), is_list(Measures), maplist(string, Measures),
    key_english(Key, Where),
    findall(quoted(Measure), member(Measure, Measures), Quoted),
    append([["make a row of each group of the columns"], Quoted, Where], English).

key_english(repeats, []).
key_english(other_levels(Level), ["with its labels on the other levels"]) :- integer(Level), Level > 0.
key_english(column_before, ["with the column before it"]).
key_english(column_after, ["with the column after it"]).
key_english(Part, ["with"|English]) :- part_english(Part, English).

%!  fold_groups(+Key, +Measures, +Table, -Result) is semidet.
%
%   Each row makes a row for each key, with a column for each of Measures. It fails
%   if a measure is gone, if a new one has come, or if a key has a measure twice.

fold_groups(Key, Measures, Table, table(Header, Rows)) :-
    Table = table(Header0, Rows0),
    maplist(string_lower, Measures, Wanted),
    split_columns(Key, Header0, Columns),
    groups(Key, Wanted, Columns, Header0, Slots, Groups),
    append(Groups, Folded),
    maplist(measure_labels(Folded), Slots, MeasureLabels),
    kept_columns(Folded, Table, Kept),
    \+ measure_left(Columns, Folded, Kept),
    maplist(group_key, Groups, Lines),
    transposed(Lines, Levels),
    exclude(empty_row, Levels, KeyColumns),
    (   KeyColumns == [] -> findall([], member(_, Groups), Keys) ; transposed(KeyColumns, Keys) ),
    maplist(slot_indexes(Slots), Groups, Indexes),
    picked(Kept, Header0, IdLabels),
    maplist(filled_cells, IdLabels, Names),
    key_header(KeyColumns, "group", Names, Keyed),
    append(Keyed, MeasureLabels, Header),
    foldl(group_rows(Kept, Keys, Indexes), Rows0, Rows, []).

%!  split_columns(+Key, +Header, -Columns) is det.
%
%   Columns are those with a label, read as if they all were folded.

split_columns(Key, Header, Columns) :-
    findall(Column, ( nth1(Index, Header, Labels), split_column(Key, Index, Labels, Column) ), Columns).

split_column(Key, Index, Labels, column(Index, Keys, Measure, Cell)) :-
    (   Key = other_levels(Level) -> nth1(Level, Labels, Cell, Keys)
    ;   once(append(Outer, [Label], Labels)),
        Label = cell(Name, _, _, _),
        (   atom(Key) -> Cell = Label, Keys = Outer
        ;   name_parts(Key, Name, KeyText, MeasureText)
        ->  part_of_cell(Label, MeasureText, Cell), part_of_cell(Label, KeyText, Own), append(Outer, [Own], Keys)
        ;   Cell = Label, append(Outer, [blank], Keys)
        )
    ),
    Cell = cell(Text, _, _, _),
    string_lower(Text, Measure).

groups(Key, Wanted, Columns, Header, Slots, Groups) :-
    include(measure_among(Wanted), Columns, Chosen),
    (   Key == repeats -> Slots = Wanted, measure_runs(Chosen, Groups)
    ;   Key == column_before -> Slots = [value|Wanted], measure_runs(Chosen, Runs), maplist(headed(before, Header), Runs, Groups)
    ;   Key == column_after -> Slots = [value|Wanted], measure_runs(Chosen, Runs), maplist(headed(after, Header), Runs, Groups)
    ;   Slots = Wanted, keyed_groups(Chosen, Wanted, Groups)
    ).

%!  measure_among(+Measures, +Column) is semidet.

measure_among(Measures, column(_, _, Measure, _)) :- memberchk(Measure, Measures).

% Columns with no key, or a word among numbers, are a group only if a whole one, as in Name, Age, Name 2, Age 2.
keyed_groups(Columns, Measures, Groups) :-
    maplist(by_key, Columns, Pairs),
    keysort(Pairs, Sorted),
    group_pairs_by_key(Sorted, Keyed),
    include(serial, Keyed, Serial),
    exclude(stray_group(Measures, Serial), Keyed, Whole),
    pairs_values(Whole, Unordered),
    msort(Unordered, Groups).

%!  by_key(+Column, -Pair) is det.

by_key(Column, Texts-Column) :- arg(2, Column, Keys), maplist(cell_text, Keys, Texts).

serial(Texts-_) :- last(Texts, Text), ( has_digit(Text) -> true ; \+ label_kind(Text, other) ).

stray_group(Measures, Serial, Texts-Group) :-
    \+ same_length(Measures, Group),
    (   maplist(==(""), Texts) -> true ; Serial = [_, _|_], \+ serial(Texts-Group) ).

%!  measure_runs(+Columns, -Runs) is det.
%
%   A run ends before a measure that it already has.

measure_runs([], []).
measure_runs([Column|Columns], [[Column|Run]|Runs]) :- arg(3, Column, Measure), run(Columns, [Measure], Run, Rest), measure_runs(Rest, Runs).

run(Columns, Seen, Run, Rest) :-
    (   Columns = [Column|More], arg(3, Column, Measure), \+ memberchk(Measure, Seen)
    ->  Run = [Column|Others], run(More, [Measure|Seen], Others, Rest)
    ;   Run = [], Rest = Columns
    ).

headed(Side, Header, Run, [column(Index, Labels, value, Cell)|Run]) :-
    (   Side == before -> Run = [column(Own, _, _, _)|_], Index is Own - 1, Index > 0
    ;   last(Run, column(Own, _, _, _)), Index is Own + 1
    ),
    nth1(Index, Header, Labels),
    made_cell("value", Cell).

measure_labels(Columns, Measure, [Cell]) :- memberchk(column(_, _, Measure, Cell), Columns).

kept_columns(Folded, Table, Kept) :-
    findall(Index, member(column(Index, _, _, _), Folded), Indexes),
    sort(Indexes, Distinct),
    same_length(Indexes, Distinct),
    table_width(Table, Width),
    numlist(1, Width, Every),
    ord_subtract(Every, Distinct, Others),
    exclude(gap(Table), Others, Kept).

gap(table(Header, Rows), Index) :- nth1(Index, Header, Labels), empty_row(Labels), \+ ( member(Row, Rows), \+ nth1(Index, Row, blank) ).

measure_left(Columns, Folded, Kept) :-
    findall(Measure,
            ( member(Column, Columns), Column = column(Index, Keys, Measure, _), memberchk(Index, Kept), \+ empty_row(Keys),
              by_key(Column, Texts-_), once(( member(Other, Folded), by_key(Other, Texts-_) )) ),
            Measures),
    \+ is_set(Measures).

% An outer label may stand over any column of its group.
group_key([column(_, Own, _, _)|Others], Key) :-
    (   empty_row(Own), member(column(_, Key, _, _), Others), same_length(Own, Key), \+ empty_row(Key) -> true ; Key = Own ).

slot_indexes(Slots, Group, Indexes) :- maplist(slot_index(Group), Slots, Indexes).

slot_index(Group, Slot, Index) :-
    findall(Own, member(column(Own, _, Slot, _), Group), Found),
    (   Found == [] -> Index = 0 ; Found = [Index] ).

group_rows(Kept, Keys, Indexes, Row, Rows, Tail) :-
    Array =.. [row|Row],
    slot_cells(Kept, Array, Ids),
    (   empty_row(Ids) -> Empty = skip ; Empty = keep ),
    keyed_rows(Keys, Indexes, Array, Ids, Empty, Rows, Tail).

% An empty group makes a row too, unless there is nothing that the row would be about.
keyed_rows([], [], _, _, _, Rows, Rows).
keyed_rows([Key|Keys], [Own|Indexes], Array, Ids, Empty, Rows, Tail) :-
    slot_cells(Own, Array, Values),
    (   Empty == skip, empty_row(Values) -> Rows = Rest
    ;   append(Key, Values, Cells), append(Ids, Cells, Row), Rows = [Row|Rest]
    ),
    keyed_rows(Keys, Indexes, Array, Ids, Empty, Rest, Tail).

slot_cells([], _, []).
slot_cells([Index|Indexes], Array, [Cell|Cells]) :-
    (   Index =:= 0 -> Cell = blank ; arg(Index, Array, Cell) ),
    slot_cells(Indexes, Array, Cells).
