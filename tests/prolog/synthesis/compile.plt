:- use_module(library(cellogic)).
:- use_module(library(cellogic/synthesis/english)).
:- use_module(library(cellogic/synthesis/inspect)).
:- use_module(library(cellogic/synthesis/run)).

own_source("
primitive(is_long, [text], test, 1, [input, \"is long\"]).
primitive(beheaded, [text], text, 1, [input, \"without its head\"]).
primitive(risky, [text], text, 1, [input]).
primitive(at_dashes, [text], list(text), 1, [\"the parts of\", input]).
primitive(glued, [list(text)], text, 1, [input, \"glued\"]).
primitive(slow_mark, [text], text, 1, [input]).
metarule(twice(Q), 1, [(p(A, B) :- call(Q, A, C), call(Q, C, B))]).
metarule(agreeing(Q, R), 1, [(p(A, B) :- call(Q, A, B), call(R, A, B))]).
metarule(unless(Test, Q), 1, [(p(A, B) :- ( call(Test, A) -> B = A ; call(Q, A, B) ))]).
prepared(slow_mark, string_concat(\"fast \")).
is_long(Text) :- string_length(Text, Length), Length > 2.
beheaded(Text, Rest) :- sub_string(Text, 1, _, 0, Rest).
risky(Text, Text) :- ( Text == \"x\" -> atom_length(_, _) ; true ).
at_dashes(Text, Parts) :- split_string(Text, \"-\", \"\", Parts).
glued(Parts, Text) :- atomics_to_string(Parts, Text).
slow_mark(Text, Text).
").

load_own :-
    own_source(Source),
    tmp_file_stream(text, File, Out),
    call_cleanup(write(Out, Source), close(Out)),
    load_background(File, _).

:- initialization(load_own).

program(concatenation(chain(column(2), upper_case), concatenation(constant("-"), chain(column(2), upper_case)))).
program(conditional(column(1), is_long, column(2), conditional(column(2), is_long, constant("?"), column(1)))).
program(concatenation(constant("<"), fallback(chain(column(2), beheaded), column(1)))).
program(chain(column(1), recursion(beheaded))).
program(chain(column(1), twice(beheaded))).
program(agreeing(column(1), chain(column(1), lower_case))).
program(chain(column(1), map(at_dashes, concatenation(upper_case, constant(".")), glued))).
program(chain(column(1), filter(at_dashes, is_long, glued))).
program(chain(column(1), risky)).

interpreted(Program, First, Second, Output) :-
    ( run_program(Program, row(First, Second), Text) -> Output = Text ; Output = '' ).

:- begin_tests(compile).

test(replay_agrees_with_the_interpreter, [forall(program(Program)), Replayed == Interpreted]) :-
    Firsts = ["abc-De-fgh", "x", "", "ab"], Seconds = ["one", "three", "", "b"],
    replay(Program, [Firsts, Seconds], Replayed),
    maplist(interpreted(Program), Firsts, Seconds, Interpreted).

test(a_step_is_computed_once_and_pieces_are_joined_once, Lines == Wanted) :-
    once(program(Program)),
    program_text(Program, 'Short code', row(id, 'first name'), Text),
    split_string(Text, "\n", " ", Lines),
    Wanted = [ "short_code(_, FirstName, ShortCode) :-",
               "upper_case(FirstName, UpperCase),",
               "atomics_to_string([UpperCase, \"-\", UpperCase], ShortCode)." ].

test(cases_are_clauses_of_one_predicate, Heads == 3) :-
    Program = conditional(_, _, _, _),
    once(program(Program)),
    program_text(Program, out, row(a, b), Text),
    aggregate_all(count, sub_string(Text, _, _, _, "out("), Heads).

test(a_users_metarule_may_branch, Outputs == ["long", "AB"]) :-
    replay(chain(column(1), unless(is_long, upper_case)), [["long", "ab"]], Outputs).

test(replay_uses_a_prepared_step, Outputs == ["fast a"]) :-
    replay_texts(slow_mark, ["a"], Outputs).

test(names_that_prolog_has_are_avoided, Names == [length_column, upper_case_column, column_2024, net_price]) :-
    findall(Name, ( member(Target, [length, 'Upper case', '2024', netPrice]), predicate_name(Target, 2, Name) ), Names).

test(only_declared_calls_compile,
     [ forall(member(Program, [ halt, chain(column(1), is_long), column(3), chain(column(1), map(at_dashes, halt, glued)),
                                combination(upper_case, column(1), column(2)), user:halt, _ ])),
       error(cellogic(bad_input, _)) ]) :-
    replay(Program, [["a"], ["b"]], _).

test(unused_columns_are_dropped, Columns-New == [2, 4]-concatenation(column(2), column(1))) :-
    Program = concatenation(column(4), column(2)),
    program_columns(Program, 5, Columns),
    renumbered(Program, Columns, New).

test(english, Phrase == "b if a is long; otherwise \"?\" if b is long; otherwise a") :-
    Program = conditional(_, _, _, _),
    once(program(Program)),
    program_english(Program, row(a, b), Phrase).

:- end_tests(compile).
