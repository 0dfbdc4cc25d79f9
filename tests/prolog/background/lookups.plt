:- use_module(library(cellogic)).

table_column(rates, 1, code, text).
table_column(rates, 2, rate, mixed).

rates(2, 'ab', 1.5).
rates(3, 'AB', 2).
rates(4, 'New York', date(2021, 3, 4)).
rates(5, twice, 1).
rates(6, twice, 2).
rates(7, 12, bool(true)).
rates(8, '', 9).

:- begin_tests(lookups).

test(exact_first_then_loosely, Values == ["1.5", "2", "2021-03-04", "TRUE"]) :-
    maplist(lookup(user:rates, code, rate), ["ab", "AB", " new  york", "12"], Values).

test(no_guess, [forall(member(Key, ["Ab", "twice", "", "absent"])), fail]) :-
    lookup(user:rates, code, rate, Key, _).

test(cells_as_text, Texts == ["0.3", "0.0000001", "1000000000000000000000", "2021-03-04 05:06:07", "-25:00:30"]) :-
    maplist(cell_as_text, [0.30000000000000004, 1.0e-7, 1.0e21, datetime(2021, 3, 4, 5, 6, 7), duration(-90030)], Texts).

:- end_tests(lookups).
