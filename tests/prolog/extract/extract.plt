:- use_module('../../../prolog/cellogic/background/cuts').
:- use_module('../../../prolog/cellogic/extract/learn').
:- use_module('../../../prolog/cellogic/extract/marks').
:- use_module('../../../prolog/cellogic/extract/program').

:- begin_tests(extract).

test(blanks_at_the_ends_separate_nothing, Rest == "c ") :- text_after([blanks], -1, "  a  b c ", Rest).
test(a_gap_is_wider_than_a_space, Start == "a b") :- text_before([gap], 1, "a b  c", Start).
test(a_number_keeps_its_sign, Part == "-1,204.5") :- token([number], 2, "7 kg, -1,204.5.", Part).
test(a_run_is_whole, fail) :- has_mark([digits(2)], "123").
test(a_quoted_cell, Cell == "Lee, \"Al\"") :- quoted_cell(",", 2, "1,\"Lee, \"\"Al\"\"\",x", Cell).

test(an_optional_field, Rows == [1-["a", "1"], 3-["b", ''], 4-["c", "3"]]) :-
    Text = "id: a\nsize=1\nid: b\nid: c\nsize=3",
    learn_extraction(Text, [id, size], [["a", "1"], ["b", '']], learned(Extraction, _)),
    extraction_rows(Extraction, Text, Rows).

test(out_of_order, error(cellogic(no_program, _))) :- learn_extraction("x\ny", [letter], [["y"], ["x"]], _).

:- end_tests(extract).
