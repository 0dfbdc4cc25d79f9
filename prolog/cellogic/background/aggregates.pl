:- module(cellogic_aggregates,
          [ sum_of/3                    % ?Value, :Goal, -Sum
          ]).
:- set_prolog_flag(optimise, true).

/** <module> Aggregates over related rows */

:- meta_predicate sum_of(?, 0, -).

%!  sum_of(?Value, :Goal, -Sum) is det.
%
%   Sum adds up the numbers that Value takes in the solutions of Goal, and is 0
%   if there are none. It is rounded to six decimals, so that it does not
%   depend on the order of the rows.

sum_of(Value, Goal, Sum) :-
    findall(Value, Goal, Values),
    add_numbers(Values, 0, Total),
    (   float(Total), abs(Total) < 1.0e9
    ->  Millionths is round(Total*1000000),
        (   Millionths mod 1000000 =:= 0 -> Sum is Millionths // 1000000 ; Sum is Millionths/1.0e6 )
    ;   Sum = Total
    ).

add_numbers([], Sum, Sum).
add_numbers([Value|Values], Sum0, Sum) :-
    (   number(Value), abs(Value) < inf -> Sum1 is Sum0 + Value ; Sum1 = Sum0 ),
    add_numbers(Values, Sum1, Sum).
