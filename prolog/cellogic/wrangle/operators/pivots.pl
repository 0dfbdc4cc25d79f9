:- module(cellogic_wrangle_pivots,
          [ pivot/4                     % +Key, +Values, +Table, -Result
          ]).
:- use_module(library(apply), [exclude/3, foldl/4, foldl/5, maplist/3]).
:- use_module(library(lists), [append/2, append/3, last/2, member/2, nth1/3, numlist/3, reverse/2, subtract/3]).
:- use_module(library(pairs), [group_pairs_by_key/2, pairs_values/2]).
:- use_module(library(solution_sequences), [distinct/2, limit/2]).
:- use_module('../grid').
:- use_module('../lines').
:- use_module('../operators', [operator_family/0]).
:- set_prolog_flag(optimise, true).
:- operator_family.

/** <module> Turn keys into columns */

operator(pivot(Key, Values), ["make a column of each key in", column(Key), "with its", columns(Values)]) :-
    column_term(Key), columns_term(Values).

%!  pivot(+Key, +Values, +Table, -Result) is semidet.
%
%   Rows that agree in all other columns make a record, until a key comes again or,
%   without such columns, a row is empty. A missing key leaves a gap, and a key that
%   comes twice running gets a second column. Fails where a value has no key, or
%   where the records have hardly a key in common.

pivot(Key, Values, Table, table(Header, Rows)) :-
    Table = table(Header0, Rows0),
    column_indexes([Key], Table, [KeyIndex]),
    column_indexes(Values, Table, ValueIndexes),
    table_width(Table, Width),
    numlist(1, Width, Every),
    subtract(Every, [KeyIndex|ValueIndexes], IdIndexes),
    (   IdIndexes == [] -> gap_groups(Rows0, KeyIndex, Groups) ; grouped_by(IdIndexes, Rows0, Groups) ),
    once(( member(Row, Rows0), nth1(KeyIndex, Row, cell(Text, _, _, _)) )),
    key_name(Text, Opener),
    trie_new(Slots),
    foldl(records(layout(KeyIndex, ValueIndexes, IdIndexes, Opener, Slots)), Groups, Records-Labels, []-[]),
    length(Labels, Count),
    length(Records, Height),
    length(Rows0, Pairs),
    Count*Height =< 12*Pairs,
    length(ValueIndexes, Each),
    padded(Each, [], Gap),
    maplist(record_row(Count, Gap), Records, Rows),
    picked(IdIndexes, Header0, IdHeader),
    picked(ValueIndexes, Header0, ValueHeader),
    foldl(key_header(ValueHeader), Labels, KeyHeader, []),
    append(IdHeader, KeyHeader, Header).

% Empty rows part records only if they do not stand between every two pairs.
gap_groups(Rows, KeyIndex, Groups) :-
    split_rows(empty_row, Rows, Parts),
    (   member(Part, Parts), exclude(blank_at(KeyIndex), Part, [_, _|_]) -> Groups = Parts ; Groups = [Rows] ).

blank_at(Index, Row) :- nth1(Index, Row, blank).

key_name(Text, Name) :- split_string(Text, "", ": ", [Bare]), string_lower(Bare, Name).

% A record is Ids-Pairs, where a pair is the number of a key's column and its values.
records(Layout, Rows, Records-Labels, MoreRecords-MoreLabels) :-
    entries(Rows, Layout, none, Entries, Labels, MoreLabels),
    (   arg(3, Layout, []), in_order(Entries) -> Opener = 1 ; Opener = none ),
    cut_records(Entries, Layout, Opener, Records, MoreRecords).

% Where keys keep their order, the first one starts a record even after one that lacks it.
in_order(Entries) :-
    foldl(turn, Entries, turns(0, 0, 0), turns(_, Starts, Others)),
    3*Others < Starts.

turn(entry(Slot, _, _), turns(Before, Starts0, Others0), turns(Slot, Starts, Others)) :-
    (   Slot =:= 1 -> Starts is Starts0 + 1, Others = Others0
    ;   Slot < Before -> Starts = Starts0, Others is Others0 + 1
    ;   Starts = Starts0, Others = Others0
    ).

entries([], _, _, [], Labels, Labels).
entries([Row|Rows], Layout, Before, Entries, Labels, Tail) :-
    Layout = layout(KeyIndex, ValueIndexes, _, Opener, Slots),
    picked([KeyIndex|ValueIndexes], Row, [Key|Values]),
    (   Key == blank, empty_row(Values)
    ->  Entries = More, Labels = Later, Last = Before
    ;   (   Key = cell(Text, _, _, _) -> key_name(Text, Name), Cell = Key ; Before = key(Name, _, Cell) ),
        (   Before = key(Name, Times, _), ( Name \== Opener ; Key == blank ) -> Time is Times + 1 ; Time = 1 ),
        Last = key(Name, Time, Cell),
        (   trie_lookup(Slots, Name-Time, Slot)
        ->  Labels = Later
        ;   trie_property(Slots, value_count(Known)),
            Slot is Known + 1,
            trie_insert(Slots, Name-Time, Slot),
            key_label(Cell, Time, Label),
            Labels = [Label|Later]
        ),
        Entries = [entry(Slot, Values, Row)|More]
    ),
    entries(Rows, Layout, Last, More, Later, Tail).

key_label(Cell, Time, Label) :-
    cell_text(Cell, Text),
    split_string(Text, "", ": ", [Bare]),
    (   Time =:= 1 -> Name = Bare ; format(string(Name), "~w ~d", [Bare, Time]) ),
    part_of_cell(Cell, Name, Label).

cut_records([], _, _, Records, Records).
cut_records([Entry|Entries], Layout, Opener, [Ids-Pairs|Records], Tail) :-
    Entry = entry(_, _, Row),
    arg(3, Layout, IdIndexes),
    picked(IdIndexes, Row, Ids),
    one_record([Entry|Entries], Opener, 0, Pairs, Rest),
    cut_records(Rest, Layout, Opener, Records, Tail).

% Seen has a bit for each key of the record so far.
one_record(Entries, Opener, Seen, Pairs, Rest) :-
    (   Entries = [entry(Slot, Values, _)|Later], getbit(Seen, Slot) =:= 0, ( Slot == Opener -> Seen =:= 0 ; true )
    ->  Pairs = [Slot-Values|More], Now is Seen \/ (1 << Slot), one_record(Later, Opener, Now, More, Rest)
    ;   Pairs = [], Rest = Entries
    ).

record_row(Count, Gap, Ids-Pairs, Row) :- keysort(Pairs, Sorted), slots(1, Count, Sorted, Gap, Parts), append([Ids|Parts], Row).

slots(Slot, Count, Pairs, Gap, Parts) :-
    (   Slot > Count -> Parts = []
    ;   ( Pairs = [Slot-Values|Later] -> true ; Values = Gap, Later = Pairs ),
        Parts = [Values|More],
        Next is Slot + 1,
        slots(Next, Count, Later, Gap, More)
    ).

% With one column of values, its name goes: the keys name the columns.
key_header([_], Label, [[Label]|Tail], Tail) :- !.
key_header(ValueHeader, Label, Header, Tail) :- foldl(under(Label), ValueHeader, Header, Tail).

under(Label, Labels, [[Joined]|Tail], Tail) :- column_name([Label|Labels], Name), part_of_cell(Label, Name, Joined).

propose(Table, Clues, Steps, Cost) :-
    Table = table(Header, All),
    Header = [_, _|_],
    length(Header, Width),
    Width =< 12,
    exclude(empty_row, All, Rows),
    Rows = [_, _, _|_],
    transposed(Rows, Columns),
    value_columns(Clues, Table, Columns, ValueIndexes, Evidence),
    ValueIndexes = [Leftmost|_],
    findall(Index, ( nth1(Index, Columns, _), Index < Leftmost ), Before),
    reverse(Before, Nearest),
    limit(2, ( nth1(Distance, Nearest, KeyIndex), nth1(KeyIndex, Columns, Keys), cycling(Keys, Clues, Texts) )),
    \+ ( nth1(KeyIndex, Header, [cell(Own, _, _, _)]), memberchk(Own, Texts) ),
    (   Evidence == shown -> Base = 0.5
    ;   exclude(empty_row, Columns, [_, _]), header_depth(Table, 0) -> Base = 1
    ;   nth1(Leftmost, Columns, Cells), kind_follows_key(Keys, Cells) -> Base = 1.5
    ;   typed_rows(Clues, _) -> Base = 2.2
    ),
    % A title or a note would be taken for a key.
    (   ( Rows = [Outer|_] ; last(Rows, Outer) ), lone_cell(Outer, _, cell(Text, _, _, _)),
        exclude(\==(Text), Texts, [_])
    ->  Early = 2
    ;   Early = 0
    ),
    Cost is Base + Early + 0.5*(Distance - 1),
    column_reference(Table, KeyIndex, Key),
    maplist(column_reference(Table), ValueIndexes, Values),
    findall(Id, ( nth1(Index, Columns, Ids), Index < KeyIndex, written_once(Ids), column_reference(Table, Index, Id) ), Gappy),
    (   Gappy == [] -> Steps = pivot(Key, Values) ; Steps = [fill_down(Gappy), pivot(Key, Values)] ).

written_once(Cells) :- exclude(==(blank), Cells, [_|Filled]), length(Filled, Others), length(Cells, Height), 2*Others < Height.

% Cells of one color that stand above each other are values of one record.
value_columns(colors(Sets), Table, _, Indexes, shown) :-
    !,
    colored_places(colors(Sets), Table, Colors),
    findall(Index, ( member(Places, Colors), append(_, [_-Index|Later], Places), memberchk(_-Index, Later) ), All),
    sort(All, Stacked),
    Stacked \== [],
    distinct(Indexes, ( Indexes = Stacked ; Stacked = [_|Indexes], Indexes \== [] ; last(Stacked, Last), Indexes = [Last] )).
value_columns(Clues, _, Columns, Indexes, guessed) :-
    findall(Index, ( nth1(Index, Columns, Cells), \+ empty_row(Cells) ), Used),
    (   last(Used, Last), Indexes = [Last]
    ;   typed_rows(Clues, _), append([_|_], [Inner, Last], Used), ( Indexes = [Inner] ; Indexes = [Inner, Last] )
    ).

% Keys come again, and mostly not at once. A small example may show each key only once.
cycling(Cells, Clues, Texts) :-
    findall(Text, member(cell(Text, _, _, _), Cells), Texts),
    sort(Texts, Distinct),
    length(Texts, Count),
    length(Distinct, Keys),
    Keys > 1,
    ( Clues = exact(_) -> true ; 3*Keys =< 2*Count ).

kind_follows_key(Keys, Cells) :-
    foldl(key_kind, Keys, Cells, Pairs, []),
    sort(Pairs, Distinct),
    group_pairs_by_key(Distinct, Groups),
    pairs_values(Groups, Kinds),
    sort(Kinds, [_, _|_]),
    \+ memberchk([_, _|_], Kinds).

key_kind(Key, Cell, Pairs, Tail) :-
    (   Key = cell(Text, _, _, _), \+ placeholder(Cell) -> cell_kind(Cell, Kind), Pairs = [Text-Kind|Tail] ; Pairs = Tail ).
