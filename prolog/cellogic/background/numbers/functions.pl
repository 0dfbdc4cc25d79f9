:- module(cellogic_number_functions,
          [ number_function/3,          % +Name, +Number, -Result
            pair_function/4             % +Name, +A, +B, -Result
          ]).
:- use_module(library(aggregate), [aggregate_all/3]).
:- use_module(library(apply), [foldl/4]).
:- use_module(library(lists), [member/2, numlist/3]).
:- use_module('../../synthesis/registry').
:- use_module(arithmetic, [multiply_by/3, nth_root/3]).
:- use_module(decimals).
:- background(numbers).

/** <module> The functions of a pocket calculator

Those that cannot be exact are computed in floats and kept to 14 digits, so that
the cosine of 60 degrees is 0.5. Angles are in degrees.
*/

primitive(number_function(Name), [number], number, 4.0, ["the", Words, "of", input]) :- function_words(Name, Words).
primitive(pair_function(Name), [number, number], number, 4.0, ["the", Words, "of", input(1), "and", input(2)]) :-
    function_words(Name, Words).

function_words(Name, Words) :-
    (   atom(Name) -> atomic_list_concat(Parts, '_', Name), atomic_list_concat(Parts, ' ', Words) ; Words = "function" ).

%!  number_function(+Name, +Number, -Result) is semidet.

number_function(factorial, Number, Result) :-
    !,
    small_count(Number),
    Last is max(1, Number),
    numlist(1, Last, Factors),
    foldl(multiply_by, Factors, 1, Result).
number_function(digit_sum, Number, Sum) :-
    !,
    integer(Number), Number >= 0,
    number_codes(Number, Codes),
    aggregate_all(sum(Code - 0'0), member(Code, Codes), Sum).
number_function(Name, Number, Result) :- approximate(float_function(Name, Number), Result).

float_function(sine, X, Y) :- Y is sin(X*pi/180).
float_function(cosine, X, Y) :- Y is cos(X*pi/180).
float_function(tangent, X, Y) :- denominator((X - 90) rdiv 180) =\= 1, Y is tan(X*pi/180).
float_function(natural_logarithm, X, Y) :- Y is log(float(X)).
float_function(common_logarithm, X, Y) :- Y is log10(float(X)).
float_function(binary_logarithm, X, Y) :- Y is log(float(X))/log(2).
float_function(exponential, X, Y) :- Y is exp(float(X)).

%!  pair_function(+Name, +A, +B, -Result) is semidet.
%
%   The coordinates take a radius and an angle, and `polar_angle` takes x and y.

pair_function(x_coordinate, A, B, Result) :- approximate(projection(cosine, A, B), Result).
pair_function(y_coordinate, A, B, Result) :- approximate(projection(sine, A, B), Result).
pair_function(polar_angle, A, B, Result) :- approximate(angle(A, B), Result).
pair_function(hypotenuse, A, B, Result) :- Square is A*A + B*B, nth_root(2, Square, Result).
pair_function(greatest_common_divisor, A, B, Result) :- integer(A), integer(B), Result is gcd(A, B).
pair_function(least_common_multiple, A, B, Result) :- integer(A), integer(B), Result is lcm(A, B).

projection(Function, Radius, Angle, Length) :- float_function(Function, Angle, Share), Length is Radius*Share.

angle(X, Y, Angle) :- Angle is atan2(float(Y), float(X))*180/pi.

approximate(Goal, Number) :-
    catch(call(Goal, Float), error(evaluation_error(_), _), fail),
    abs(Float) < 1.0e300,
    Exact is rational(Float),
    magnitude(Exact, Exponent),
    Places is min(14, 13 - Exponent),
    round_places(Places, Exact, Number).
