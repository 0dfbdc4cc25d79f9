:- module(cellogic_number_conditions,
          [ number_at_least/2,          % +Bound, +Number
            number_above/2,             % +Bound, +Number
            number_below/2,             % +Bound, +Number
            number_at_most/2,           % +Bound, +Number
            number_equals/2,            % +Value, +Number
            even_number/1,              % +Number
            odd_number/1,               % +Number
            whole_number/1              % +Number
          ]).
:- use_module(library(lists), [append/3, member/2, nextto/3]).
:- use_module(library(pairs), [pairs_keys_values/3]).
:- use_module('../../synthesis/registry').
:- use_module(decimals).
:- background(numbers).

/** <module> Tests on a number, for branches and filters */

primitive(number_at_least(Bound), [number], test, 0.8, [input, "is at least", Bound]).
primitive(number_below(Bound),    [number], test, 0.8, [input, "is below", Bound]).
primitive(number_above(Bound),    [number], test, 1.1, [input, "is above", Bound]).
primitive(number_at_most(Bound),  [number], test, 1.1, [input, "is at most", Bound]).
primitive(number_equals(Value),   [number], test, 1.5, [input, "is", Value]).
primitive(even_number,            [number], test, 2.2, [input, "is even"]).
primitive(odd_number,             [number], test, 2.2, [input, "is odd"]).
primitive(whole_number,           [number], test, 2.4, [input, "is a whole number"]).

number_at_least(Parameter, Number) :- exact_parameter(Parameter, Bound), Number >= Bound.

number_below(Parameter, Number) :- exact_parameter(Parameter, Bound), Number < Bound.

number_above(Parameter, Number) :- exact_parameter(Parameter, Bound), Number > Bound.

number_at_most(Parameter, Number) :- exact_parameter(Parameter, Bound), Number =< Bound.

number_equals(Parameter, Number) :- exact_parameter(Parameter, Value), Number =:= Value.

even_number(Number) :- integer(Number), Number mod 2 =:= 0.

odd_number(Number) :- integer(Number), Number mod 2 =:= 1.

whole_number(Number) :- integer(Number).

% A bound lies between neighbors whose outputs differ. The roundest is the
% likeliest, and the ends of the gap are its rivals, so the rows between are doubts.
forward(number, Values, Wanted, Step, Cost) :-
    Wanted = [_, _|_],
    length(Wanted, Count),
    length(Numbers, Count),
    append(Numbers, _, Values),
    pairs_keys_values(Pairs, Numbers, Wanted),
    sort(1, @<, Pairs, Sorted),
    findall(Low-High, ( nextto(Low-Output, High-Other, Sorted), Output \== Other ), Gaps),
    (   member(Value, [0, 1]), memberchk(Value, Numbers), Step = number_equals(Value), Cost = 0.5
    ;   length(Gaps, GapCount), GapCount =< 12,
        member(Low-High, Gaps),
        bound(Low, High, Bound, Extra),
        digit_count(Bound, Digits),
        Cost is Extra + 0.9*Digits,
        number_parameter(Bound, Parameter),
        (   Bound > Low, member(Step, [number_at_least(Parameter), number_below(Parameter)])
        ;   Bound < High, member(Step, [number_above(Parameter), number_at_most(Parameter)])
        )
    ).

bound(Low, High, Bound, Extra) :-
    roundest(Low, High, Roundest),
    (   Bound = Roundest, Extra = 0
    ;   member(Bound, [Low, High]), Bound \== Roundest, Extra = 0.6
    ).
