:- module(cellogic_exact_target,
          [ wanted_target/3,            % +Wanted, +Table, -Target
            target_size/3,              % +Target, -Height, -Width
            target_rows/2,              % +Target, -RowsOfText
            target_distance/4,          % +Target, +Table, -Together, -Distance
            aligned_rows/3,             % +Target, +Table, -Rows
            lacking_values/3,           % +Target, +Table, -Values
            cell_use/3                  % +Target, +Cell, -Use
          ]).
:- use_module(library(apply), [exclude/3, foldl/4, maplist/2, maplist/3]).
:- use_module(library(lists), [append/2, member/2, nth0/3, selectchk/3]).
:- use_module(library(pairs), [pairs_keys_values/3]).
:- use_module('../clues', [value_key/2]).
:- use_module('../derivation', [text_tokens/2]).
:- use_module('../grid').
:- set_prolog_flag(optimise, true).

/** <module> How far a table is from a whole wanted output

Each wanted value, and each word or number in one, has a bit, and a row is the
union of its cells' bits. Words survive splitting, joining and most reformatting,
so they say whether the makings of a wanted row stand together in one row. Whole
values say how much work on the text is left.
*/

probed_rows(6).

%!  wanted_target(+Wanted, +Table, -Target) is det.

wanted_target(Wanted, table(_, Rows), target(Wanted, Bits, Words, Values, Masks, Probes)) :-
    append(Wanted, Texts),
    exclude(==(""), Texts, Filled),
    findall(word(Token), ( member(Text, Filled), text_tokens(Text, Tokens), member(Token, Tokens) ), Said),
    findall(value(Key), ( member(Text, Filled), value_key(Text, Key) ), Whole),
    maplist(sort, [Said, Whole], [WordItems, ValueItems]),
    append([WordItems, ValueItems], Items),
    trie_new(Bits),
    forall(nth0(Place, Items, Item), trie_insert(Bits, Item, Place)),
    length(WordItems, WordCount),
    length(ValueItems, ValueCount),
    Values is ((1 << ValueCount) - 1) << WordCount,
    maplist(row_mask(Bits), Rows, Present),
    foldl(either, Present, 0, Available),
    Words is Available /\ ((1 << WordCount) - 1),
    maplist(texts_mask(Bits), Wanted, Masks),
    probes(Masks, Probes).

probes(Masks, Probes) :-
    length(Masks, Count),
    probed_rows(Most),
    (   Count =< Most
    ->  Probes = Masks
    ;   findall(Index, ( between(1, Most, Step), Index is 1 + (Step - 1)*(Count - 1) // (Most - 1) ), Indexes),
        picked(Indexes, Masks, Probes)
    ).

either(Mask, Union0, Union) :- Union is Union0 \/ Mask.

texts_mask(Bits, Texts, Mask) :- maplist(text_mask(Bits), Texts, Masks), foldl(either, Masks, 0, Mask).

row_mask(Bits, Row, Mask) :- row_mask(Row, Bits, 0, Mask).

row_mask([], _, Mask, Mask).
row_mask([Cell|Cells], Bits, Mask0, Mask) :-
    (   Cell = cell(Text, _, _, _) -> text_mask(Bits, Text, Own), Mask1 is Mask0 \/ Own ; Mask1 = Mask0 ),
    row_mask(Cells, Bits, Mask1, Mask).

% A number has the words of its plain spelling, so that 2.50 is found as 2.5.
text_mask(Bits, Text, Mask) :-
    (   trie_lookup(Bits, Text, Known)
    ->  Mask = Known
    ;   value_key(Text, Key),
        ( number(Key) -> number_string(Key, Plain) ; Plain = Text ),
        text_tokens(Plain, Tokens),
        findall(Bit,
                ( ( Item = value(Key) ; member(Token, Tokens), Item = word(Token) ),
                  trie_lookup(Bits, Item, Place),
                  Bit is 1 << Place ),
                Own),
        foldl(either, Own, 0, Mask),
        trie_insert(Bits, Text, Mask)
    ).

%!  target_size(+Target, -Height, -Width) is det.
%!  target_rows(+Target, -RowsOfText) is det.

target_size(Target, Height, Width) :- target_rows(Target, Rows), length(Rows, Height), Rows = [Row|_], length(Row, Width).

target_rows(Target, Rows) :- arg(1, Target, Rows).

%!  cell_use(+Target, +Cell, -Use) is det.
%
%   Use is `whole` if Cell is a wanted value, `part` if it shares a word with one, and else `none`.

cell_use(target(_, Bits, _, Values, _, _), Cell, Use) :-
    row_mask(Bits, [Cell], Mask),
    (   Mask /\ Values =\= 0 -> Use = whole ; Mask =\= 0 -> Use = part ; Use = none ).

%!  lacking_values(+Target, +Table, -Values:ordset) is det.
%
%   Values are wanted, and are no cell of Table.

lacking_values(target(Wanted, Bits, _, Values, _, _), table(Header, Rows), Lacking) :-
    append([Header, Rows], All),
    maplist(row_mask(Bits), All, Masks),
    foldl(either, Masks, 0, Present),
    Absent is Values /\ \Present,
    findall(Text,
            ( Absent =\= 0, member(Row, Wanted), member(Text, Row), text_mask(Bits, Text, Mask), Mask /\ Absent =\= 0 ),
            Texts),
    sort(Texts, Lacking).

%!  target_distance(+Target, +Table, -Together, -Distance) is semidet.
%
%   Distance estimates the cost of the steps that are left. Together is `true` if
%   the probed rows each have a row with all their words. Fails if a wanted word is lost.

target_distance(Target, table(Header, Rows), Together, Distance) :-
    Target = target(_, Bits, Words, Values, _, Probes),
    maplist(row_mask(Bits), Rows, Masks),
    foldl(either, Masks, 0, InRows),
    maplist(row_mask(Bits), Header, Labels),
    foldl(either, Labels, 0, InHeader),
    Present is InRows \/ InHeader,
    Words /\ \Present =:= 0,
    foldl(probe_gap(Words), Probes, Masks-0, _-Gaps),
    length(Probes, Count),
    (   Gaps =:= 0 -> Together = true, Apart = 0
    ;   InHeader =\= 0, foldl(probe_gap(Words), Probes, [InHeader|Masks]-0, _-Left), Left =:= 0 -> Together = false, Apart = 0.2
    ;   InHeader =\= 0, maplist(a_fold_away(Words, InHeader, Masks), Probes) -> Together = false, Apart = 0.5
    ;   Together = false, Apart is 1 + 2.5*Gaps/Count
    ),
    Absent is popcount(Values /\ \Present),
    (   Absent =:= 0 -> Text = 0 ; Text is 1.2 + Absent/popcount(Values) ),
    target_size(Target, Height, _),
    length(Rows, Own),
    (   Own =:= Height -> Size = 0 ; Size is 0.7 + 0.5*abs(log(Own/Height)) ),
    % One step often mends both which cells share a row and how many rows there are.
    Distance is max(Apart, Size) + 0.4*min(Apart, Size) + Text.

a_fold_away(Words, InHeader, Masks, Probe) :- member(Mask, Masks), Probe /\ Words /\ \(Mask \/ InHeader) =:= 0, !.

probe_gap(Words, Probe, Masks0-Gaps0, Masks-Gaps) :-
    Sought is Probe /\ Words,
    (   Masks0 = [First|Others]
    ->  Least is popcount(Sought /\ \First),
        nearest(Others, Sought, First, Least, Best, Missing),
        selectchk(Best, Masks0, Masks),
        Gaps is Gaps0 + Missing/max(1, popcount(Sought))
    ;   Masks = [], Gaps is Gaps0 + 0.5
    ).

nearest(Masks, Sought, Best0, Least0, Best, Least) :-
    (   Least0 > 0, Masks = [Mask|More]
    ->  Missing is popcount(Sought /\ \Mask),
        (   Missing < Least0
        ->  nearest(More, Sought, Mask, Missing, Best, Least)
        ;   nearest(More, Sought, Best0, Least0, Best, Least)
        )
    ;   Best = Best0, Least = Least0
    ).

%!  aligned_rows(+Target, +Table, -Rows) is nondet.
%
%   Rows are those of Table as they stand, and then in the order that suits the wanted ones, if that is another.

aligned_rows(_, table(_, Rows), Rows).
aligned_rows(target(_, Bits, _, _, Wanted, _), table(_, Rows), Aligned) :-
    maplist(row_mask(Bits), Rows, Masks),
    pairs_keys_values(Pairs, Masks, Rows),
    taken_in_turn(Wanted, Pairs, Aligned),
    Aligned \== Rows.

taken_in_turn([], [], []).
taken_in_turn([Sought|Wanted], Pairs, [Row|Rows]) :-
    pairs_keys_values(Pairs, [First|Others], _),
    Least is popcount(Sought /\ \First),
    nearest(Others, Sought, First, Least, Best, _),
    selectchk(Best-Row, Pairs, Rest),
    taken_in_turn(Wanted, Rest, Rows).
