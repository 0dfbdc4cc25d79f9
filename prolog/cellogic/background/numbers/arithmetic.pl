:- module(cellogic_number_arithmetic,
          [ add_number/3,               % +Amount, +Number, -Result
            subtract_number/3,          % +Amount, +Number, -Result
            subtract_from/3,            % +Amount, +Number, -Result
            multiply_by/3,              % +Factor, +Number, -Result
            divide_by/3,                % +Divisor, +Number, -Result
            divide_into/3,              % +Dividend, +Number, -Result
            to_power/3,                 % +Exponent, +Number, -Result
            nth_root/3,                 % +Degree, +Number, -Result
            whole_quotient/3,           % +Divisor, +Number, -Result
            remainder_by/3,             % +Divisor, +Number, -Result
            round_to/4,                 % +Way, +Step, +Number, -Result
            round_significant/3,        % +Count, +Number, -Result
            distance_from/3,            % +Origin, +Number, -Result
            raised_to/3,                % +Least, +Number, -Result
            capped_at/3,                % +Most, +Number, -Result
            combine_numbers/4,          % +Operation, +A, +B, -Result
            combine_three/5             % +Operation, +A, +B, +C, -Result
          ]).
:- use_module('../../synthesis/registry').
:- use_module(decimals).
:- background(numbers).
:- set_prolog_flag(optimise, true).

/** <module> Exact arithmetic on one number, or across two or three */

primitive(add_number(K),      [number], number, 2.0, [input, "plus", K]).
primitive(subtract_number(K), [number], number, 2.0, [input, "minus", K]).
primitive(subtract_from(K),   [number], number, 3.0, [K, "minus", input]).
primitive(multiply_by(K),     [number], number, 1.0, [input, "times", K]).
primitive(divide_by(K),       [number], number, 1.0, [input, "divided by", K]).
primitive(divide_into(K),     [number], number, 3.0, [K, "divided by", input]).
primitive(to_power(N),        [number], number, 3.0, [input, "to the power", N]).
primitive(nth_root(N),        [number], number, 3.0, English) :-
    ( N == 2 -> English = ["the square root of", input] ; English = ["root", N, "of", input] ).
primitive(whole_quotient(K),  [number], number, 2.0, ["the whole times that", K, "goes into", input]).
primitive(remainder_by(K),    [number], number, 2.0, ["the remainder of", input, "divided by", K]).
primitive(distance_from(K),   [number], number, 1.6, English) :-
    ( K == 0 -> English = [input, "without its sign"] ; English = ["the distance of", input, "from", K] ).
primitive(raised_to(K),       [number], number, 2.0, [input, "but at least", K]).
primitive(capped_at(K),       [number], number, 2.0, [input, "but at most", K]).
primitive(round_significant(N), [number], number, 2.6, [input, "rounded to", N, "significant digits"]).
primitive(round_to(Way, Step), [number], number, 1.0, [input, Words, Step]) :-
    ( atom(Way), way_words(Way, Known) -> Words = Known ; Words = "rounded to a multiple of" ).
primitive(combine_numbers(Operation), [number, number], number, 1.0, English) :-
    ( atom(Operation) -> operation_words(Operation, English) ; English = [input(1), "with", input(2)] ).
primitive(combine_three(Operation), [number, number, number], number, 2.0, English) :-
    ( atom(Operation) -> formula_words(Operation, English) ; English = [input(1), "with", input(2), "and", input(3)] ).

way_words(nearest, "rounded to the nearest").
way_words(up, "rounded up to a multiple of").
way_words(down, "rounded down to a multiple of").
way_words(outward, "rounded away from zero to a multiple of").
way_words(inward, "rounded toward zero to a multiple of").
way_words(even, "rounded, halves to even, to the nearest").

operation_words(sum,           [input(1), "plus", input(2)]).
operation_words(difference,    [input(1), "minus", input(2)]).
operation_words(product,       [input(1), "times", input(2)]).
operation_words(ratio,         [input(1), "divided by", input(2)]).
operation_words(mean,          ["the mean of", input(1), "and", input(2)]).
operation_words(larger,        ["the larger of", input(1), "and", input(2)]).
operation_words(smaller,       ["the smaller of", input(1), "and", input(2)]).
operation_words(distance,      ["the distance between", input(1), "and", input(2)]).
operation_words(percentage,    [input(1), "as a percentage of", input(2)]).
operation_words(percent_of,    [input(2), "percent of", input(1)]).
operation_words(change,        ["the relative change from", input(1), "to", input(2)]).
operation_words(percent_change, ["the change in percent from", input(1), "to", input(2)]).
operation_words(plus_percent,  [input(1), "plus", input(2), "percent"]).
operation_words(minus_percent, [input(1), "less", input(2), "percent"]).
operation_words(plus_share,    [input(1), "raised by the share", input(2)]).
operation_words(minus_share,   [input(1), "lowered by the share", input(2)]).
operation_words(quotient,      ["the whole times that", input(2), "goes into", input(1)]).
operation_words(remainder,     ["the remainder of", input(1), "divided by", input(2)]).
operation_words(over_square,   [input(1), "divided by the square of", input(2)]).
operation_words(power,         [input(1), "to the power", input(2)]).

formula_words(sum,           [input(1), "plus", input(2), "plus", input(3)]).
formula_words(product,       [input(1), "times", input(2), "times", input(3)]).
formula_words(mean,          ["the mean of", input(1), ",", input(2), "and", input(3)]).
formula_words(largest,       ["the largest of", input(1), ",", input(2), "and", input(3)]).
formula_words(smallest,      ["the smallest of", input(1), ",", input(2), "and", input(3)]).
formula_words(sum_minus,     [input(1), "plus", input(2), "minus", input(3)]).
formula_words(minus_both,    [input(3), "minus", input(1), "minus", input(2)]).
formula_words(product_plus,  [input(1), "times", input(2), "plus", input(3)]).
formula_words(product_minus, [input(1), "times", input(2), "minus", input(3)]).
formula_words(product_over,  [input(1), "times", input(2), "divided by", input(3)]).
formula_words(sum_times,     ["the sum of", input(1), "and", input(2), "times", input(3)]).
formula_words(product_less_percent, [input(1), "times", input(2), "less", input(3), "percent"]).
formula_words(product_less_share,   [input(1), "times", input(2), "lowered by the share", input(3)]).

%!  add_number(+Amount, +Number, -Result) is det.
%!  subtract_number(+Amount, +Number, -Result) is det.
%!  subtract_from(+Amount, +Number, -Result) is det.
%!  multiply_by(+Factor, +Number, -Result) is det.
%!  divide_by(+Divisor, +Number, -Result) is semidet.
%!  divide_into(+Dividend, +Number, -Result) is semidet.

add_number(Parameter, Number, Result) :- exact_parameter(Parameter, K), Result is Number + K.

subtract_number(Parameter, Number, Result) :- exact_parameter(Parameter, K), Result is Number - K.

subtract_from(Parameter, Number, Result) :- exact_parameter(Parameter, K), Result is K - Number.

multiply_by(Parameter, Number, Result) :- exact_parameter(Parameter, K), Result is Number*K.

divide_by(Parameter, Number, Result) :- exact_parameter(Parameter, K), K =\= 0, Result is Number rdiv K.

divide_into(Parameter, Number, Result) :- exact_parameter(Parameter, K), Number =\= 0, Result is K rdiv Number.

%!  to_power(+Exponent, +Number, -Result) is semidet.
%
%   Fails where the result would have thousands of digits.

to_power(Exponent, Number, Result) :-
    integer(Exponent),
    (msb(abs(numerator(Number)) + denominator(Number)) + 1) * abs(Exponent) =< 10000,
    (   Exponent >= 0
    ->  Result is Number^Exponent
    ;   Number =\= 0, Result is 1 rdiv Number^(-Exponent)
    ).

%!  nth_root(+Degree, +Number, -Result) is semidet.
%
%   A root that is not exact is right to 30 decimals. The seventh added there keeps
%   its decimals endless, so that it is written with 15 digits.

nth_root(Degree, Number, Result) :-
    small_count(Degree), Degree > 0, Number >= 0,
    Unit is 10^30 * denominator(Number),
    Scaled is Number * Unit^Degree,
    nth_integer_root_and_remainder(Degree, Scaled, Root, Left),
    ( Left == 0 -> Result is Root rdiv Unit ; Result is (Root + 1r7) rdiv Unit ).

%!  whole_quotient(+Divisor, +Number, -Result) is semidet.
%!  remainder_by(+Divisor, +Number, -Result) is semidet.

whole_quotient(Parameter, Number, Result) :- exact_parameter(Parameter, K), combine_numbers(quotient, Number, K, Result).

remainder_by(Parameter, Number, Result) :- exact_parameter(Parameter, K), combine_numbers(remainder, Number, K, Result).

%!  round_to(+Way, +Step, +Number, -Result) is semidet.

round_to(Way, Parameter, Number, Result) :-
    exact_parameter(Parameter, Step),
    Step > 0,
    Steps is Number rdiv Step,
    rounded(Way, Steps, Whole),
    Result is Whole*Step.

rounded(nearest, X, N) :- N is round(X).
rounded(up, X, N) :- N is ceiling(X).
rounded(down, X, N) :- N is floor(X).
rounded(outward, X, N) :- N is sign(X) * ceiling(abs(X)).
rounded(inward, X, N) :- N is truncate(X).
rounded(even, X, N) :- ( denominator(X) =:= 2 -> N is 2*round(X rdiv 2) ; N is round(X) ).

%!  round_significant(+Count, +Number, -Result) is semidet.

round_significant(Count, Number, Result) :-
    small_count(Count),
    magnitude(Number, Exponent),
    Places is Count - 1 - Exponent,
    round_places(Places, Number, Result).

%!  distance_from(+Origin, +Number, -Result) is det.
%
%   From 0, this is the absolute value.

distance_from(Parameter, Number, Result) :- exact_parameter(Parameter, K), Result is abs(Number - K).

%!  raised_to(+Least, +Number, -Result) is det.
%!  capped_at(+Most, +Number, -Result) is det.

raised_to(Parameter, Number, Result) :- exact_parameter(Parameter, K), Result is max(Number, K).

capped_at(Parameter, Number, Result) :- exact_parameter(Parameter, K), Result is min(Number, K).

%!  combine_numbers(+Operation, +A, +B, -Result) is semidet.
%
%   Quotient and remainder follow a spreadsheet's QUOTIENT and MOD.

combine_numbers(sum, A, B, R) :- R is A + B.
combine_numbers(difference, A, B, R) :- R is A - B.
combine_numbers(product, A, B, R) :- R is A*B.
combine_numbers(ratio, A, B, R) :- B =\= 0, R is A rdiv B.
combine_numbers(mean, A, B, R) :- R is (A + B) rdiv 2.
combine_numbers(larger, A, B, R) :- R is max(A, B).
combine_numbers(smaller, A, B, R) :- R is min(A, B).
combine_numbers(distance, A, B, R) :- R is abs(A - B).
combine_numbers(percentage, A, B, R) :- B =\= 0, R is 100*A rdiv B.
combine_numbers(percent_of, A, B, R) :- R is A*B rdiv 100.
combine_numbers(change, A, B, R) :- A =\= 0, R is (B - A) rdiv A.
combine_numbers(percent_change, A, B, R) :- A =\= 0, R is 100*(B - A) rdiv A.
combine_numbers(plus_percent, A, B, R) :- R is A*(100 + B) rdiv 100.
combine_numbers(minus_percent, A, B, R) :- R is A*(100 - B) rdiv 100.
combine_numbers(plus_share, A, B, R) :- R is A*(1 + B).
combine_numbers(minus_share, A, B, R) :- R is A*(1 - B).
combine_numbers(quotient, A, B, R) :- B =\= 0, R is truncate(A rdiv B).
combine_numbers(remainder, A, B, R) :- B =\= 0, R is A - B*floor(A rdiv B).
combine_numbers(over_square, A, B, R) :- B =\= 0, R is A rdiv (B*B).
combine_numbers(power, A, B, R) :- to_power(B, A, R).

%!  combine_three(+Operation, +A, +B, +C, -Result) is semidet.

combine_three(sum, A, B, C, R) :- R is A + B + C.
combine_three(product, A, B, C, R) :- R is A*B*C.
combine_three(mean, A, B, C, R) :- R is (A + B + C) rdiv 3.
combine_three(largest, A, B, C, R) :- R is max(A, max(B, C)).
combine_three(smallest, A, B, C, R) :- R is min(A, min(B, C)).
combine_three(sum_minus, A, B, C, R) :- R is A + B - C.
combine_three(minus_both, A, B, C, R) :- R is C - A - B.
combine_three(product_plus, A, B, C, R) :- R is A*B + C.
combine_three(product_minus, A, B, C, R) :- R is A*B - C.
combine_three(product_over, A, B, C, R) :- C =\= 0, R is A*B rdiv C.
combine_three(sum_times, A, B, C, R) :- R is (A + B)*C.
combine_three(product_less_percent, A, B, C, R) :- R is A*B*(100 - C) rdiv 100.
combine_three(product_less_share, A, B, C, R) :- R is A*B*(1 - C).
