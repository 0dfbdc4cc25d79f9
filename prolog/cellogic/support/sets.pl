:- module(cellogic_sets,
          [ merged/2,                   % +Pairs, -Merged
            union_bits/2,               % +BitSets, -Bits
            first/3                     % +Count, +List, -Prefix
          ]).
:- use_module(library(apply), [foldl/4]).
:- use_module(library(lists), [append/3]).
:- set_prolog_flag(optimise, true).

/** <module> Sets of examples as the bits of an integer, and the top of a ranking

The bottom-up learners keep the bottom clauses of all examples transposed: for each value, the examples that have it.
*/

%!  merged(+Pairs, -Merged) is det.
%   Each key of the Key-Bits pairs once, in order, with the union of its bits.
merged(Pairs, Merged) :-
    keysort(Pairs, Sorted),
    ( Sorted = [Key-Bits|Rest] -> merged(Rest, Key, Bits, Merged) ; Merged = [] ).

merged([], Key, Bits, [Key-Bits]).
merged([Next-More|Pairs], Key, Bits, Merged) :-
    (   Next == Key
    ->  Union is Bits \/ More,
        merged(Pairs, Key, Union, Merged)
    ;   Merged = [Key-Bits|Rest],
        merged(Pairs, Next, More, Rest)
    ).

%!  union_bits(+BitSets, -Bits) is det.
union_bits(BitSets, Bits) :- foldl(either, BitSets, 0, Bits).

either(More, Bits0, Bits) :- Bits is Bits0 \/ More.

%!  first(+Count, +List, -Prefix) is det.
%   The first Count elements, or all if there are fewer.
first(Count, List, Prefix) :- ( length(Start, Count), append(Start, _, List) -> Prefix = Start ; Prefix = List ).
