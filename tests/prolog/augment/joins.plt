:- use_module(library(plunit)).
:- use_module('../../../prolog/cellogic/augment/joins').

:- begin_tests(augment_joins).

test(first_partner, Cells == [a]) :- Cells = [Cell], looked_up(Cells, member(Cell, [a, b])).
test(no_partner, Cells == ['', '']) :- Cells = [_, _], looked_up(Cells, fail).
test(summaries, [forall(member(How-Wanted, [count-4, count_of(2)-2, sum-9, mean-3, min-2, max-5])), Got =:= Wanted]) :-
    summarized(How, Cell, member(Cell, [2, '', 5, 2]), Got).
test(nothing_to_sum, Sum == '') :- summarized(sum, Cell, member(Cell, ['']), Sum).
test(latest_date, Last == date(2024, 10, 1)) :-
    summarized(max, Day, member(Day, [date(2024, 10, 1), date(2024, 9, 30)]), Last).
test(loose_key, Text == "7a") :- key_text([without(" -"), no_leading_zeros], '00 7-A', Text).
test(blank_key, [forall(member(Key, ['', ' '])), fail]) :- key_text([without(" ")], Key, _).

:- end_tests(augment_joins).
