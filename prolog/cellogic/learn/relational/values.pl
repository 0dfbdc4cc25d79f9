:- module(relational_values,
          [ value_test/5,               % +Space, +Argument-Type, +Rows, -Test, -Bits
            thresholds/5                % +Operator, +Rows, +Pos, +Neg, -Cuts
          ]).
:- use_module(library(lists), [member/2, nth0/3, reverse/2]).
:- set_prolog_flag(optimise, true).

/** <module> Constants and thresholds, read off the values that a variable takes */

most_cuts(24).                  % in each direction; a finished clause has its cuts moved to the best of all

%!  value_test(+Space, +Variable:pair, +Rows, -Test, -Bits) is nondet.
%
%   Rows has the values of the variable, in order. A constant must occur in two positives, if there are two, or it
%   would only name an example. A threshold stands where a positive is next to a negative.

value_test(Space, Argument-Type, Rows, test(Operator, Argument, Value), Bits) :-
    space{pos: Pos, neg: Neg, all: All, numeric: Numeric, parts: parts(_, _, Owned, _)} :< Space,
    \+ memberchk(Type, Owned),
    (   Operator = (=),
        member([Value]-Some, Rows),
        popcount(Some /\ Pos) >= min(2, popcount(Pos)),
        popcount(Some /\ All) >= 2
    ;   memberchk(Type, Numeric),
        thresholds(Operator, Rows, Pos, Neg, Cuts),
        length(Cuts, Count),
        most_cuts(Most),
        Stride is (Count + Most - 1) // Most,
        nth0(Index, Cuts, Value-Some),
        Index mod Stride =:= 0
    ),
    Bits is Some /\ All.

%!  thresholds(?Operator, +Rows, +Pos, +Neg, -Cuts) is nondet.
%   Cuts are Value-Bits, tightest first.
thresholds(=<, Rows, Pos, Neg, Cuts) :- cuts(Rows, Pos, Neg, 0, none, Cuts).
thresholds(>=, Rows, Pos, Neg, Cuts) :- reverse(Rows, Falling), cuts(Falling, Pos, Neg, 0, none, Cuts).

% Last is the latest cut that let in a positive, until a negative follows it.
cuts([], _, _, _, _, []).
cuts([[Value]-Some|Rows], Pos, Neg, Before, Last, Cuts) :-
    Bits is Before \/ Some,
    New is Bits xor Before,
    ( Last \== none, New /\ Neg =\= 0 -> Cuts = [Last|Rest], Kept = none ; Cuts = Rest, Kept = Last ),
    ( New /\ Pos =\= 0 -> Next = Value-Bits ; Next = Kept ),
    cuts(Rows, Pos, Neg, Bits, Next, Rest).
