:- module(cellogic_wrangle_groups,
          [ fold_groups/4,              % +Key, +Measures, +Table, -Result
            grouping/4                  % +Table, +Clues, -Operator, -Cost
          ]).
:- use_module(library(apply), [exclude/3, foldl/4, include/3, maplist/2, maplist/3]).
:- use_module(library(lists), [append/2, append/3, clumped/2, last/2, list_to_set/2, member/2, nth1/3, nth1/4,
                               numlist/3, same_length/2]).
:- use_module(library(ordsets), [ord_subtract/3]).
:- use_module(library(pairs), [group_pairs_by_key/2, pairs_keys/2, pairs_values/2]).
:- use_module('../../grid').
:- use_module('../../operators', [operator_family/0]).
:- use_module(labels).
:- use_module(marks, [typed_texts/2]).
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
    exclude(blank_line, Levels, KeyColumns),
    (   KeyColumns == [] -> findall([], member(_, Groups), Keys) ; transposed(KeyColumns, Keys) ),
    maplist(slot_indexes(Slots), Groups, Indexes),
    picked(Kept, Header0, IdLabels),
    maplist(filled_cells, IdLabels, Names),
    key_header(KeyColumns, "group", Names, Keyed),
    append(Keyed, MeasureLabels, Header),
    foldl(group_rows(Kept, Keys, Indexes), Rows0, Rows, []).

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
    (   Key == repeats -> Slots = Wanted, runs(Chosen, Groups)
    ;   Key == column_before -> Slots = [value|Wanted], runs(Chosen, Runs), maplist(headed(before, Header), Runs, Groups)
    ;   Key == column_after -> Slots = [value|Wanted], runs(Chosen, Runs), maplist(headed(after, Header), Runs, Groups)
    ;   Slots = Wanted, keyed_groups(Chosen, Wanted, Groups)
    ).

measure_among(Measures, column(_, _, Measure, _)) :- memberchk(Measure, Measures).

% Columns with no key are a group only if they are a whole one, as in Name, Age, Name 2, Age 2.
keyed_groups(Columns, Measures, Groups) :-
    maplist(by_key, Columns, Pairs),
    keysort(Pairs, Sorted),
    group_pairs_by_key(Sorted, Keyed),
    exclude(unkeyed_part(Measures), Keyed, Whole),
    pairs_values(Whole, Unordered),
    msort(Unordered, Groups).

by_key(Column, Texts-Column) :- arg(2, Column, Keys), maplist(cell_text, Keys, Texts).

unkeyed_part(Measures, Texts-Group) :- maplist(==(""), Texts), \+ same_length(Measures, Group).

runs([], []).
runs([Column|Columns], [[Column|Run]|Runs]) :- arg(3, Column, Measure), run(Columns, [Measure], Run, Rest), runs(Rest, Runs).

run(Columns, Seen, Run, Rest) :-
    (   Columns = [Column|More], arg(3, Column, Measure), \+ memberchk(Measure, Seen)
    ->  Run = [Column|Others], run(More, [Measure|Seen], Others, Rest)
    ;   Run = [], Rest = Columns
    ).

headed(Side, Header, Run, [column(Index, Labels, value, Cell)|Run]) :-
    (   Side == before -> Run = [column(Own, _, _, _)|_], Index is Own - 1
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

gap(table(Header, Rows), Index) :- nth1(Index, Header, Labels), blank_line(Labels), \+ ( member(Row, Rows), \+ nth1(Index, Row, blank) ).

measure_left(Columns, Folded, Kept) :-
    findall(Measure,
            ( member(Column, Columns), Column = column(Index, Keys, Measure, _), memberchk(Index, Kept), \+ blank_line(Keys),
              by_key(Column, Texts-_), once(( member(Other, Folded), by_key(Other, Texts-_) )) ),
            Measures),
    \+ is_set(Measures).

% An outer label may stand over any column of its group.
group_key([column(_, Own, _, _)|Others], Key) :-
    (   blank_line(Own), member(column(_, Key, _, _), Others), same_length(Own, Key), \+ blank_line(Key) -> true ; Key = Own ).

slot_indexes(Slots, Group, Indexes) :- maplist(slot_index(Group), Slots, Indexes).

slot_index(Group, Slot, Index) :-
    findall(Own, member(column(Own, _, Slot, _), Group), Found),
    (   Found == [] -> Index = 0 ; Found = [Index] ).

group_rows(Kept, Keys, Indexes, Row, Rows, Tail) :-
    Array =.. [row|Row],
    slot_cells(Kept, Array, Ids),
    (   blank_line(Ids) -> Empty = skip ; Empty = keep ),
    keyed_rows(Keys, Indexes, Array, Ids, Empty, Rows, Tail).

% An empty group makes a row too, unless there is nothing that the row would be about.
keyed_rows([], [], _, _, _, Rows, Rows).
keyed_rows([Key|Keys], [Own|Indexes], Array, Ids, Empty, Rows, Tail) :-
    slot_cells(Own, Array, Values),
    (   Empty == skip, blank_line(Values) -> Rows = Rest
    ;   append(Key, Values, Cells), append(Ids, Cells, Row), Rows = [Row|Rest]
    ),
    keyed_rows(Keys, Indexes, Array, Ids, Empty, Rest, Tail).

slot_cells([], _, []).
slot_cells([Index|Indexes], Array, [Cell|Cells]) :-
    (   Index =:= 0 -> Cell = blank ; arg(Index, Array, Cell) ),
    slot_cells(Indexes, Array, Cells).

%!  grouping(+Table, +Clues, -Operator, -Cost) is nondet.
%
%   The few ways to fold in groups that explain the most of the header.

grouping(Table, Clues, fold_groups(Key, Measures), Cost) :-
    Table = table(Header, _),
    Header = [_, _|_],
    (   typed_texts(Clues, Typed) -> true ; Typed = [] ),
    findall(Own-(Key0-Measures0),
            ( key_choice(Table, Typed, Key0, Measures0, Base), doubt(Table, Clues, Key0, Measures0, Doubt), Own is Base + Doubt ),
            Choices),
    sort(1, @=<, Choices, Ranked),
    at_most(3, Ranked, Best),
    member(Cost-(Key-Measures), Best).

% The columns of a measure hold the same sort of thing, and its name is in no row.
doubt(Table, Clues, Key, Measures, Doubt) :-
    Table = table(Header, _),
    split_columns(Key, Header, Columns),
    column_contents(Table, Contents),
    findall(Name-Content,
            ( member(column(Index, _, _, cell(Name, _, _, _)), Columns), memberchk(Name, Measures),
              nth1(Index, Contents, Content), Content \== blank ),
            Pairs),
    sort(Pairs, Distinct),
    pairs_keys(Distinct, Names),
    (   is_set(Names) -> Mixed = 0 ; Mixed = 0.8 ),
    (   Clues = colors(Sets), member(column(_, _, _, cell(Name, Id, _, _)), Columns), memberchk(Name, Measures),
        member(Set, Sets), memberchk(Id, Set)
    ->  Doubt is Mixed + 0.8
    ;   Doubt = Mixed
    ).

key_choice(Table, _, Key, Measures, Cost) :-
    Table = table(Header, _),
    split_columns(repeats, Header, Columns),
    recurring(Columns, 3, Recurring),
    Recurring \== [],
    measure_names(Columns, Recurring, Measures),
    \+ ( member(Measure, Measures), made_cell(Measure, Cell), placeholder(Cell) ),
    groups(repeats, Recurring, Columns, Header, _, Runs),
    (   Runs = [Run, [column(Second, _, _, _)|_]|_],
        last(Run, column(End, _, _, _)),
        findall(Index, ( member(column(Index, _, _, _), Columns), Index > End, Index < Second ), [_])
    ->  member(Key-Cost, [column_before-1.0, column_after-1.3])
    ;   Key = repeats,
        series_cost(Measures, Series),
        (   Recurring = [_, _|_] -> Cost is 1.1 + Series ; Cost = 2.5 )
    ).
key_choice(Table, _, other_levels(Level), Measures, Cost) :-
    header_depth(Table, Depth),
    Depth > 1,
    between(1, Depth, Level),
    Table = table(Header, _),
    split_columns(other_levels(Level), Header, Columns),
    crossed(Columns, 2, Measures, Fit),
    series_cost(Measures, Series),
    Cost is 0.9 + Fit + Series + 0.3*sign(Depth - Level).
key_choice(table(Header, _), Typed, Part, Measures, Cost) :-
    findall(Name, ( member(Labels, Header), last(Labels, cell(Name, Source, _, _)), Source \== none ), Names),
    (   Typed == [] -> Least = 2 ; Least = 1 ),
    findall(Parts-(Rank-Part0),
            ( name_part(Names, Typed, Part0, Rank), at_most(60, Names, Some), maplist(parts(Part0), Some, Parts),
              promising(Parts, Typed) ),
            Found),
    msort(Found, Sorted),
    group_pairs_by_key(Sorted, Alike),
    member(_-[Rank-Part|_], Alike),
    split_columns(Part, Header, Columns),
    crossed(Columns, Least, Measures, Fit),
    series_cost(Measures, Series),
    findall(Text, ( member(column(_, Keys, _, Cell), Columns), cell_text(Cell, Measure), memberchk(Measure, Measures),
                    last(Keys, cell(Text, _, _, _)) ), KeyTexts),
    (   maplist(has_digit, KeyTexts) -> Worded = 0 ; Worded = 0.4 ),
    Cost is 0.9 + Rank + Fit + Series + Worded.

parts(Part, Name, Parts) :- ( name_parts(Part, Name, Key, Measure) -> Parts = Measure-Key ; Parts = Name-"" ).

% Some key is typed, unless the keys only count the groups.
promising(Parts, Typed) :-
    pairs_keys(Parts, Measures),
    \+ is_set(Measures),
    once(( member(_-Key, Parts), Key \== "", ( Typed == [] ; typed_key(Key, Typed) ; Key == "2" ) )).

typed_key(Key, Typed) :- ( memberchk(Key, Typed) -> true ; number_string(Number, Key), number_string(Number, Plain), memberchk(Plain, Typed) ).

name_part(Names, Typed, Part, Rank) :-
    at_most(60, Names, Some),
    atomic_list_concat(Some, Joined),
    (   member(Mark, ["_", " - ", ".", ":", "-", "/", "|", "(", ",", " "]),
        once(sub_string(Joined, _, _, _, Mark)),
        member(N-Rank, [1-0, -1-0.01]),
        Cut = mark(Mark, N)
    ;   member(N-Rank, [1-0.1, -1-0.1, 2-0.2, -2-0.2]), Cut = word(N)
    ;   Typed \== [], member(N, [3, -3, 4, -4]), Rank = 0.3, Cut = word(N)
    ;   setof(N, typed_end(Some, Typed, N), Ends), member(N, Ends), Cut = character(N), Rank = 0.6
    ),
    ( Part = after(Cut) ; Part = before(Cut) ).
name_part(_, _, number(N), 0.25) :- member(N, [1, -1]).

typed_end(Names, Typed, N) :-
    member(Text, Typed),
    string_length(Text, Length),
    Length > 0,
    member(Name, Names),
    (   sub_string(Name, 0, _, _, Text), N = Length ; sub_string(Name, _, _, 0, Text), N is -Length ).

% The measures that come with several keys. Fit grows with the holes in the groups and the columns left out.
crossed(Columns, Least, Measures, Fit) :-
    maplist(by_key, Columns, Pairs),
    findall(column(Index, Key, Measure, Cell), member(Key-column(Index, _, Measure, Cell), Pairs), Plain),
    recurring(Plain, 3, Recurring),
    include(measure_among(Recurring), Plain, Candidates),
    recurring(Candidates, 2, Shared),
    (   Shared == [] -> Least =:= 1, Core = Recurring
    ;   findall(Measure, ( member(column(_, Key, Measure, _), Candidates), memberchk(Key, Shared) ), Often),
        sort(Often, Core)
    ),
    include(measure_among(Core), Plain, Chosen),
    findall(Key, member(column(_, Key, _, _), Chosen), Every),
    sort(Every, Keys),
    findall(Measure,
            ( member(column(_, Key, Measure, _), Plain), \+ memberchk(Measure, Core), memberchk(Key, Keys), \+ last(Key, "") ),
            Ragged),
    (   Extra = [] ; Ragged \== [], Extra = Ragged ),
    append(Core, Extra, Wanted),
    measure_names(Columns, Wanted, Measures),
    maplist(length, [Measures, Keys, Chosen, Columns, Extra], [Across, Down, Filled, Width, Added]),
    Across >= Least, Down >= 2,
    (   Across =:= 1 -> Single = 0.6 ; Single = 0 ),
    Fit is 2*(1 - (Filled + 2*Added)/(Across*Down + Added)) + 0.6*(1 - (Filled + Added)/Width) + 0.02*Across + Single.

recurring(Columns, Argument, Values) :-
    maplist(arg(Argument), Columns, Every),
    msort(Every, Sorted),
    clumped(Sorted, Counts),
    findall(Value, ( member(Value-Count, Counts), Count > 1 ), Values).

measure_names(Columns, Wanted, Names) :-
    findall(Measure, ( member(column(_, _, Measure, _), Columns), memberchk(Measure, Wanted) ), Every),
    list_to_set(Every, Ordered),
    findall(Name, ( member(Measure, Ordered), memberchk(column(_, _, Measure, cell(Name, _, _, _)), Columns) ), Names).

% Years and numbers are keys rather than measures.
series_cost(Measures, Cost) :- ( member(Measure, Measures), label_kind(Measure, other), \+ has_digit(Measure) -> Cost = 0 ; Cost = 1.2 ).
