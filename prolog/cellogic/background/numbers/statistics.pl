:- module(cellogic_number_statistics,
          [ numbers_sum/2,              % +Numbers, -Sum
            numbers_mean/2,             % +Numbers, -Mean
            numbers_median/2,           % +Numbers, -Median
            numbers_min/2,              % +Numbers, -Least
            numbers_max/2,              % +Numbers, -Greatest
            numbers_count/2,            % +Numbers, -Count
            numbers_range/2,            % +Numbers, -Range
            numbers_product/2           % +Numbers, -Product
          ]).
:- use_module(library(apply), [foldl/4]).
:- use_module(library(lists), [max_list/2, min_list/2, nth0/3, sum_list/2]).
:- use_module('../../synthesis/registry').
:- background(numbers).

/** <module> One number from a list of them

Each is `name(+Numbers, -Result)`, and fails where an empty list has no answer.
*/

primitive(numbers_sum,     [list(number)], number, 1.6, ["the sum of", input]).
primitive(numbers_mean,    [list(number)], number, 1.8, ["the mean of", input]).
primitive(numbers_max,     [list(number)], number, 2.2, ["the largest of", input]).
primitive(numbers_min,     [list(number)], number, 2.2, ["the smallest of", input]).
primitive(numbers_median,  [list(number)], number, 2.4, ["the median of", input]).
primitive(numbers_count,   [list(number)], number, 2.6, ["the count of", input]).
primitive(numbers_product, [list(number)], number, 2.6, ["the product of", input]).
primitive(numbers_range,   [list(number)], number, 3.2, ["the range of", input]).

numbers_sum(Numbers, Sum) :- sum_list(Numbers, Sum).

numbers_mean(Numbers, Mean) :- sum_list(Numbers, Sum), length(Numbers, Count), Count > 0, Mean is Sum rdiv Count.

numbers_median(Numbers, Median) :-
    msort(Numbers, Sorted),
    length(Sorted, Count),
    Count > 0,
    Lower is (Count - 1) // 2,
    Upper is Count // 2,
    nth0(Lower, Sorted, A),
    nth0(Upper, Sorted, B),
    Median is (A + B) rdiv 2.

numbers_min(Numbers, Least) :- min_list(Numbers, Least).

numbers_max(Numbers, Greatest) :- max_list(Numbers, Greatest).

numbers_count(Numbers, Count) :- length(Numbers, Count).

numbers_range(Numbers, Range) :- min_list(Numbers, Least), max_list(Numbers, Greatest), Range is Greatest - Least.

numbers_product(Numbers, Product) :- foldl(times, Numbers, 1, Product).

times(A, B, Product) :- Product is A*B.
