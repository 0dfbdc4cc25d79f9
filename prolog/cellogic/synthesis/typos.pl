:- module(cellogic_typos,
          [ near_miss/2,                % +Typed, +Expected
            typo_cost/2                 % +ExampleCount, -Cost
          ]).
:- use_module(library(lists), [reverse/2]).

/** <module> When an example is taken for a slip of the hand */

%!  typo_cost(+ExampleCount, -Cost) is semidet.
%
%   A program that leaves out one example must be simpler by Cost than one that fits them all.

typo_cost(3, 16).
typo_cost(4, 11).
typo_cost(Count, 8) :- Count >= 5.

%!  near_miss(+Typed, +Expected) is semidet.
%
%   The texts differ in case alone, or in one spot of two characters at most.

near_miss(Typed, Expected) :-
    string_lower(Typed, Lower1), string_codes(Lower1, Codes1),
    string_lower(Expected, Lower2), string_codes(Lower2, Codes2),
    past_shared(Codes1, Codes2, Rest1, Rest2),
    reverse(Rest1, Back1),
    reverse(Rest2, Back2),
    past_shared(Back1, Back2, Spot1, Spot2),
    length(Spot1, Size1),
    length(Spot2, Size2),
    string_length(Expected, Length),
    max(Size1, Size2) =< min(2, Length // 2).

past_shared([Code|Codes1], [Code|Codes2], Rest1, Rest2) :- !, past_shared(Codes1, Codes2, Rest1, Rest2).
past_shared(Rest1, Rest2, Rest1, Rest2).
