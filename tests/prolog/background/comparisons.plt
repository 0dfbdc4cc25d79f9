:- use_module(library(plunit)).
:- use_module('../../../prolog/cellogic/background/aggregates').
:- use_module('../../../prolog/cellogic/background/comparisons').

:- begin_tests(comparisons).

test(integer_and_float) :- at_least(2, 2.0), at_most(2.0, 2), \+ more_than(2, 2.0).
test(other_types_fail, [forall(member(Value, ['', pi, date(2024, 1, 1), bool(true)])), fail]) :-
    ( at_least(Value, 0) ; less_than(Value, 0) ).
test(date_is_its_midnight) :-
    at_least(datetime(2024, 3, 1, 0, 0, 0), date(2024, 3, 1)),
    more_than(datetime(2024, 3, 1, 0, 0, 1), date(2024, 3, 1)).
test(leap_day, End == date(2024, 2, 29)) :- period_bounds(date(2024, 2, 28), _, End).
test(last_quarter, Start-End == date(2024, 10, 1)-date(2025, 1, 1)) :- period_bounds(quarter(2024, 4), Start, End).
test(month_of_any_year) :- during(date(1999, 7, 4), month(7)), \+ during(date(1999, 8, 4), month(7)).
test(any_case) :- contains_in_any_case('A LIVE set', live), \+ contains('A LIVE set', live).
test(number_is_not_text, fail) :- starts_with(123, '1').
test(sum_has_no_float_noise, Sum == 0.3) :- sum_of(X, member(X, [0.1, '', 0.2]), Sum).
test(empty_sum, Sum == 0) :- sum_of(_, fail, Sum).

:- end_tests(comparisons).
