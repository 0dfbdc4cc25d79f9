:- module(test_synthesis_learn, []).
:- encoding(utf8).
:- use_module(library(plunit)).
:- use_module('../../../prolog/cellogic/synthesis/learn').
:- use_module('../../../prolog/cellogic/synthesis/run').

% Only general text is let in, so that these tests are about the search and not about a domain.
learned(Examples, Others, Learned) :-
    findall([In]-Out, member(In-Out, Examples), Pairs),
    findall([In], member(In, Others), Rows),
    learn_transform(Pairs, Rows, [domain(text)], Learned).

gives(Examples, Others, Outputs) :- gives(Examples, Others, _, Outputs).

gives(Examples, Others, Program, Outputs) :-
    learned(Examples, Others, learned(_, Program, _, _)),
    findall(Output, ( member(In, Others), ( run_program(Program, row(In), Output) -> true ; Output = none ) ), Outputs).

uses(Program, Name) :- once(( sub_term(Part, Program), compound(Part), functor(Part, Name, _) )).

:- begin_tests(synthesis_learn).

test(concatenation, Outputs == ["PLUM (t)", "FIG (d)"]) :-
    gives(["red apple"-"APPLE (r)"], ["tart plum", "dried fig"], Outputs).
test(several_columns, Output == "b2/Lyon") :-
    learn_transform([["Oslo", "x", "a1"]-"a1/Oslo"], [["Lyon", "y", "b2"]], [], learned(_, Program, _, _)),
    run_program(Program, row("Lyon", "y", "b2"), Output).
test(second_cut_counts_from_the_first, Outputs == ["warm, dry"]) :-
    gives(["a;b; note=cold; z"-"cold", "note=wet 2; y; x"-"wet 2"], ["q; note=warm, dry; p; o; n"], Outputs).
test(part_known_by_its_form, Outputs == ["77-0001"]) :-
    gives(["box 4 has 12-3456 in it"-"12-3456", "98-7654 and 3 more"-"98-7654"], ["1 2 3 or 77-0001"], Outputs).
test(other_rows_choose_the_program, Outputs == ["c", "e"]) :- gives(["a/b"-"b"], ["a/b/c", "e"], Outputs).
test(conditional, Outputs == ["todo: mow", "SWEEP"]) :-
    gives(["#wash"-"todo: wash", "cook"-"COOK", "#shop"-"todo: shop", "dust"-"DUST"], ["#mow", "sweep"], Outputs).
test(map, Outputs == ["<x>|<yy>|<z>|<w>"]) :-
    gives(["a;b"-"<a>|<b>", "cc;d;e"-"<cc>|<d>|<e>"], ["x;yy;z;w"], Program, Outputs),
    uses(Program, map).
test(filter, Outputs == ["#x #y #z"]) :-
    gives(["a #b c #d"-"#b #d", "#e f g"-"#e", "h i #j #k #l"-"#j #k #l"], ["#x p #y q #z r"], Program, Outputs),
    uses(Program, filter).
test(recursion_ends, Output == "c") :- run_program(recursion(text_past(".", 1)), "a.b.c", Output).
test(a_row_that_does_not_fit_has_no_output, Outputs == ["7", "81", none]) :-
    gives(["k=12;"-"12", "key=3; x"-"3"], ["a=7;", "bb=81; y", "pending"], Outputs).
test(rivals_differ_on_some_row) :-
    learned(["a b"-"b"], ["a b c"], learned(_, Program, [_-Rival|_], _)),
    run_program(Program, row("a b c"), One),
    \+ run_program(Rival, row("a b c"), One).
test(slip_is_pointed_out, Mistyped == [3-"gamma"]) :-
    learned(["1:alpha"-"alpha", "2:beta"-"beta", "3:gamma"-"gmama", "4:delta"-"delta", "5:eta"-"eta"], [],
            learned(_, _, _, Mistyped)).
test(late_exception_is_fitted, Mistyped-Output == []-"none") :-
    findall(In-Out, ( between(10, 29, N), number_string(N, Out), string_concat("n=", Out, In) ), Usual),
    append(Usual, ["?"-"none"], Examples),
    learned(Examples, [], learned(_, Program, _, Mistyped)),
    run_program(Program, row("?"), Output).
test(letters_that_abort_some_versions, Outputs == ["µM", "STRASSE", "Ÿ"]) :-
    gives(["abc"-"ABC", "de f"-"DE F"], ["µm", "straße", "ÿ"], Outputs).
test(piece_comes_from_the_same_kind_of_place, Outputs == ["New South Wales"]) :-
    gives(["Leeds, Yorkshire"-"Yorkshire"], ["Sydney, New South Wales"], Outputs).
test(a_number_is_not_torn, Outputs == ["7.5"]) :- gives(["x 12 y"-"12", "3 z"-"3"], ["p q 7.5 r"], Outputs).
test(impossible_date_stays_empty, Output == none) :-
    learn_transform([["25/12/2020"]-"2020-12-25"], [["31/02/2021"], ["pending"], ["13/01/2019"], ["14/01/2019"]], [],
                    learned(_, Program, _, _)),
    ( run_program(Program, row("31/02/2021"), Output) -> true ; Output = none ).
test(a_list_of_the_answers_is_no_program, throws(error(cellogic(no_program, _), _))) :-
    learned(["k7"-"walnut", "q2"-"fig tree", "z9"-"Bramble"], ["m4"], _).
test(unknown_domain, throws(_)) :- learn_transform([["a"]-"a"], [], [domain(astrology)], _).

:- end_tests(synthesis_learn).
