:- use_module(library(plunit)).
:- use_module('../../../prolog/cellogic/wrangle/grid').
:- use_module('../../../prolog/cellogic/wrangle/operators').
:- use_module('../../../prolog/cellogic/wrangle/steps').

:- begin_tests(column_operators).

result(Program, Grid, Result) :- texts_table(Grid, Table), steps_result(Program, Table, Result).

gives(Program, Grid, Texts) :- result(Program, Grid, table(_, Rows)), maplist(maplist(cell_text), Rows, Texts).

names(Program, Grid, Names) :- result(Program, Grid, table(Header, _)), maplist(column_name, Header, Names).

test(a_named_column_is_not_empty, Names == ["a", "b"]) :-
    names([set_header(1), drop_empty_columns], [["a", "", "b"], ["1", "", ""]], Names).
test(columns_first, Rows == [["c", "a", "b"]]) :- gives([columns_first([at(3)])], [["a", "b", "c"]], Rows).
test(wrap_pairs, Rows == [["k", "1", "2"], ["k", "3", ""]]) :- gives([wrap_columns(1, 2, skip)], [["k", "1", "2", "", "", "3"]], Rows).
test(wrap_keeps_gaps, Rows == [["k", ""], ["k", "2"]]) :- gives([wrap_columns(1, 1, keep)], [["k", "", "2"]], Rows).
test(wrap_notices_a_new_column, fail) :-
    gives([set_header(1), wrap_columns(1, 2, skip)], [["k", "a", "b", "note"], ["x", "1", "2", "3"]], _).
test(fold_with_gaps, Rows == [["x", "a", ""], ["x", "b", "2"]]) :-
    gives([set_header(1), fold_with_gaps(all_but([at(1)]))], [["k", "a", "b"], ["x", "", "2"]], Rows).
test(runs_of_unequal_length, fail) :- gives([interleave_columns(0, 2)], [["a", "b", "x"]], _).
test(close_gaps, Rows == [["a", "b"], ["c", ""]]) :- gives([close_gaps], [["", "a", "b"], ["", "", "c"]], Rows).
test(first_rows_in_order, Rows == [["z", "1"], ["a", "2"]]) :-
    gives([one_row_by([at(1)], first)], [["z", "1"], ["a", "2"], ["z", "3"]], Rows).
test(divide, Rows == [["a,b", "", "1"], ["", "c", "2"]]) :-
    gives([divide_column(at(1), has_pattern(",", 1))], [["a,b", "1"], ["c", "2"]], Rows).
test(only_declared_tests, [forall(member(Test, [writeln, upper_case, _])), fail]) :-
    operator_english(sift_rows(keep, at(1), Test), _).
test(split_at_the_last, Rows == [["a-b", "c"], ["d", ""]]) :- gives([split_column(at(1), "-", last)], [["a-b-c"], ["d"]], Rows).
test(split_names_the_parts, Names == ["City", "State"]) :-
    names([set_header(1), split_column(at(1), "/", every)], [["City/State"], ["Reno/NV"]], Names).
test(split_needs_its_separator, fail) :- gives([split_column(at(1), "-", first)], [["a"], ["b"]], _).
test(join_skips_blanks, Rows == [["a", "b", "a, b"], ["", "c", "c"]]) :-
    gives([join_columns([at(1), at(2)], ", ")], [["a", "b"], ["", "c"]], Rows).
test(derived_cell_knows_its_source, Text-Origin == "b"-Id) :-
    result([derive_column([at(2)], chain(column(1), word(2)))], [["k", "a b"]], table(_, [[_, _, Cell]])),
    cell_text(Cell, Text), cell_origin(Cell, Origin), source_id(0, 1-2, Id).
test(derivation_that_fits_no_row, fail) :- gives([derive_column([at(1)], chain(column(1), word(2)))], [["a"]], _).
test(only_declared_programs, [forall(member(Program, [writeln, chain(column(1), succ), column(2), _])), fail]) :-
    operator_english(derive_column([at(1)], Program), _).

:- end_tests(column_operators).
