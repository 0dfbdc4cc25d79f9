:- use_module(library(plunit)).
:- use_module('../../../prolog/cellogic/wrangle/grid').
:- use_module('../../../prolog/cellogic/wrangle/learn').

:- begin_tests(whole_output).

% Slashes part the rows, and bars the cells.
grid(Text, Rows) :- split_string(Text, "/", " ", Lines), maplist([Line, Row]>>split_string(Line, "|", "", Row), Lines, Rows).

replayed(Before, After, Larger, Texts) :-
    maplist(grid, [Before, After, Larger], [Sample, Wanted, Sheet]),
    maplist(texts_table, [Sample, Sheet], [Small, Large]),
    learn_wrangle(Small, exact(Wanted), [], learned(_, Program, _)),
    run_steps(Program, Large, table(_, Rows)),
    maplist(maplist(cell_text), Rows, Texts).

% task(Name, Before, After, Larger, Expected)
task(move_and_copy, "a|b|1 / c|d|2", "1|a|a / 2|c|c", "e|f|3 / g|h|4 / i|j|5", "3|e|e / 4|g|g / 5|i|i").
task(fold_ragged, "a|1|2 / b|3", "a|1 / a|2 / b|3", "c|4|5|6 / d|7", "c|4 / c|5 / c|6 / d|7").
task(fold_with_gaps, "|p|q / a|1| / b|2|3", "a|p|1 / a|q| / b|p|2 / b|q|3", "|p|q|r / c||4|5", "c|p| / c|q|4 / c|r|5").
task(fold_pairs, "a|p|1|q|2 / b|r|3|s|4", "a|p|1 / a|q|2 / b|r|3 / b|s|4", "c|t|5|u|6|v|7", "c|t|5 / c|u|6 / c|v|7").
task(fold_runs, "a|p|q|1|2 / b|r|s|3|4", "a|p|1 / a|q|2 / b|r|3 / b|s|4", "c|t|u|v|5|6|7", "c|t|5 / c|u|6 / c|v|7").
task(by_key_not_by_count, "a|1 / a|2 / b|3 / b|4", "a|1|2 / b|3|4", "c|5 / d|6 / d|7 / d|8", "c|5|| / d|6|7|8").
task(by_label_not_by_place, "a|p|1 / |q|2 / b|p|3 / |q|4", "a|1|2 / b|3|4", "c|p|5 / |q|6 / d|q|7", "c|5|6 / d||7").
task(header_wanted, "a|p|1 / a|q|2 / b|p|3 / b|q|4", "|p|q / a|1|2 / b|3|4", "c|p|5 / c|r|6 / d|p|7", "|p|r / c|5|6 / d|7|").
task(every_three, "a / b / 1 / c / d / 2", "a|b|1 / c|d|2", "e / f / 3 / g / h / 4 / i / j / 5", "e|f|3 / g|h|4 / i|j|5").
task(one_record, "a|b / 1|2", "a|b|1|2", "e|f / 3|4 / g|h / 5|6", "e|f|3|4 / g|h|5|6").
task(all_in_one_row, "a|x|1 / b|y|2", "a|1|b|2", "c|x|3 / d|y|4 / e|z|5", "c|3|d|4|e|5").
task(blank_not_last, "a|1 / b|2 / c|", "a|1 / b|2", "d| / e|3 / f|4", "e|3 / f|4").
task(by_text, "a|open / b|shut / c|void / d|open", "a / d", "e|lost / f|open / g|open", "f / g").
task(divide, "a,b / c / d / e,f", "a,b| / |c / |d / e,f|", "g / h,i", "|g / h,i|").
task(join_then_turn, "a|1 / b|2 / c|3", "a 1|b 2|c 3", "d|4 / e|5 / f|6 / g|7", "d 4|e 5|f 6|g 7").
task(extract, "a|paid 12 in May / b|has paid 7", "a|12 / b|7", "c|will have paid 30 soon", "c|30").
task(commas_count, "a|1,200 / b|30,000", "a|1200 / b|30000", "c|4,500", "c|4500").

test(replays_on_a_larger_sheet, [forall(task(_, Before, After, Larger, Expected)), Texts == Rows]) :-
    replayed(Before, After, Larger, Texts),
    grid(Expected, Rows).
test(values_from_nowhere, error(cellogic(no_program, _))) :- replayed("a / b", "kiwi / plum", "c", _).

:- end_tests(whole_output).
