:- module(cellogic_number_conditions,
          [ number_at_least/2,          % +Bound, +Number
            number_above/2,             % +Bound, +Number
            number_equals/2,            % +Value, +Number
            even_number/1,              % +Number
            whole_number/1              % +Number
          ]).
:- use_module(library(lists), [append/3, member/2, nextto/3]).
:- use_module('../../synthesis/registry').
:- use_module(decimals).
:- background(numbers).

/** <module> Tests on a number, for branches

No test needs its opposite, since the branches can change places.
*/

primitive(number_at_least(Bound), [number], test, 1.0, [input, "is at least", Bound]).
primitive(number_above(Bound),    [number], test, 1.3, [input, "is above", Bound]).
primitive(number_equals(Value),   [number], test, 1.5, [input, "is", Value]).
primitive(even_number,            [number], test, 1.6, [input, "is even"]).
primitive(whole_number,           [number], test, 2.0, [input, "is a whole number"]).

number_at_least(Parameter, Number) :- exact_parameter(Parameter, Bound), Number >= Bound.

number_above(Parameter, Number) :- exact_parameter(Parameter, Bound), Number > Bound.

number_equals(Parameter, Number) :- exact_parameter(Parameter, Value), Number =:= Value.

even_number(Number) :- integer(Number), Number mod 2 =:= 0.

whole_number(Number) :- integer(Number).

most_examples(10).

% Tests are asked for with no outputs, so any first few Values may be the examples.
% The roundest bound between two neighbors is the likeliest. Its rivals lie elsewhere
% in the gap, which makes doubts of the rows there.
forward(number, Values, [], Step, Cost) :-
    (   member(Value, [0, 1]), memberchk(Value, Values), Step = number_equals(Value), Cost = 0.5
    ;   most_examples(Most),
        findall(Low-High,
                ( between(2, Most, Count), length(First, Count), append(First, _, Values),
                  sort(First, Sorted), nextto(Low, High, Sorted) ),
                Found),
        sort(Found, Gaps),
        findall(Test-Price, ( member(Low-High, Gaps), threshold(Low, High, Test, Price) ), Tests),
        msort(Tests, Ordered),
        sort(1, @<, Ordered, Cheapest),
        member(Step-Cost, Cheapest)
    ).

threshold(Low, High, Step, Cost) :-
    roundest(Low, High, Roundest),
    member(Bound-Extra, [Roundest-0, Low-0.6, High-0.6]),
    number_parameter(Bound, Parameter),
    ( Bound > Low, Step = number_at_least(Parameter) ; Bound < High, Step = number_above(Parameter) ),
    digit_count(Bound, Digits),
    Cost is Extra + 0.9*Digits.
