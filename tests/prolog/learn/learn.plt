:- use_module(library(plunit)).
:- use_module(library(filesex)).
:- use_module('../../../prolog/cellogic/learn/coverage').
:- use_module('../../../prolog/cellogic/learn/learn').
:- use_module('../../../prolog/cellogic/learn/report').

standard(bk, "parent(ann, bob). parent(ann, cat). parent(bob, dan). parent(cat, eve). parent(dan, fay).
              parent(eve, gus).\n").
standard(exs, "pos(grand(ann, dan)). pos(grand(ann, eve)). pos(grand(bob, fay)). pos(grand(cat, gus)).
               neg(grand(ann, bob)). neg(grand(bob, eve)). neg(grand(dan, ann)). neg(grand(ann, fay)).
               neg(grand(cat, dan)).\n").
standard(bias, "head_pred(grand, 2). body_pred(parent, 2).\n").

% Files has Name=Text to replace a standard file, or Name+Text to add to it.
in_folder(Files, Folder, Goal) :-
    tmp_file(task, Folder),
    setup_call_cleanup(make_directory(Folder),
                       ( forall(file_text(Files, Name, Text), written(Folder, Name, Text)), once(Goal) ),
                       delete_directory_and_contents(Folder)).

file_text(Files, Name, Text) :- member(Name=Text, Files), Text \== none.
file_text(Files, Name, Text) :-
    standard(Name, Start),
    \+ memberchk(Name=_, Files),
    ( memberchk(Name+More, Files) -> string_concat(Start, More, Text) ; Text = Start ).

written(Folder, Name, Text) :-
    format(atom(File), "~w/~w.pl", [Folder, Name]),
    setup_call_cleanup(open(File, write, Out), write(Out, Text), close(Out)).

learned(Files, Options, Learned) :- in_folder(Files, Folder, learn_folder(Folder, Options, Learned)).

fitted(Files, Clauses, Notes) :-
    learned(Files, [], learned(Clauses, Targets, Notes)),
    forall(member(target(_, _, _, Coverage, _), Targets), assertion(Coverage == coverage([], []))).

refusal(Files, Kind, Message) :- catch(( learned(Files, [], _), fail ), error(cellogic(Kind, Message), _), true).

has(Text, Part) :- once(sub_string(Text, _, _, _, Part)).

:- begin_tests(learn_folder).

test(a_body_starts_at_the_first_argument, Clauses =@= [(grand(A, B) :- parent(A, C), parent(C, B))]) :-
    fitted([], Clauses, []).

test(recursion_over_lists, [forall(member(Types, ["", "type(f, (list, item)). type(tail, (list, list)).
                                                        type(empty, (list,)). type(zero, (item,)).
                                                        type(next, (item, item))."])), Size == 7]) :-
    string_concat("enable_recursion. head_pred(f, 2). direction(f, (in, out)).
                   body_pred(tail, 2). body_pred(empty, 1). body_pred(zero, 1). body_pred(next, 2).
                   direction(tail, (in, out)). direction(empty, (in,)). direction(next, (in, out)).", Types, Bias),
    fitted([ bk="tail([_|T], T). empty([]). zero(0). next(A, B) :- succ(A, B).", bias=Bias,
             exs="pos(f([7], 1)). pos(f([5, 9], 2)). pos(f([4, 4, 8, 1], 4)). pos(f([3, 1, 9, 9, 2], 5)).
                  neg(f([7], 2)). neg(f([5, 9], 1)). neg(f([6, 2, 2], 4)). neg(f([6, 2, 2], 0))." ], Clauses, _),
    program_size(Clauses, Size).

test(a_head_may_repeat_a_variable) :-
    fitted([exs+"pos(grand(x, x)). pos(grand(y, y)). pos(grand(z, z))."], Clauses, _),
    once(( member(Clause, Clauses), Clause =@= grand(A, A) )).

test(a_literal_may_repeat_a_variable, Clauses =@= [(f(A) :- edge(A, B), edge(B, B))]) :-
    fitted([ bk="edge(a, l). edge(l, l). edge(b, m). edge(m, m). edge(c, x). edge(x, y). edge(y, x). edge(d, y).",
             exs="pos(f(a)). pos(f(b)). neg(f(c)). neg(f(d)). neg(f(x)).",
             bias="head_pred(f, 1). body_pred(edge, 2)." ],
           Clauses, _).

test(an_invented_name_is_no_other_targets, Names == [f, f_1, f_2]) :-
    fitted([ bk="up(A, B) :- succ(A, B).",
             exs="pos(f(0, 4)). pos(f(3, 7)). neg(f(0, 2)). pos(f_1(5, 6)). neg(f_1(5, 7)).",
             bias="enable_pi. max_body(2). head_pred(f, 2). head_pred(f_1, 2). body_pred(up, 2).
                   direction((f; f_1; up), (in, out))." ], Clauses, _),
    setof(Name, Head^Body^Arity^( member((Head :- Body), Clauses), functor(Head, Name, Arity) ), Names).

test(a_show_statement_hides_no_directive) :-
    refusal([bias+"#show\nbody_pred/2. max_body(1)."], no_program, Message),
    has(Message, "held back by max_body(1) in bias.pl").

test(a_limit_that_the_bias_did_not_set_is_not_laid_to_it) :-
    failure_text([target(f/1, 1, 0, coverage([f(a)], []), [effort, default(max_clauses(8))])], [], Text),
    has(Text, "no further than max_clauses(8), which bias.pl can raise"),
    \+ has(Text, "held back").

test(noise_explains_what_is_left) :-
    learned([exs+"pos(grand(gus, ann))."], [noisy(true)], Learned),
    learned_text(Learned, Text),
    has(Text, "Left uncovered: grand(gus, ann).\n% With noise"),
    \+ has(Text, "max_").

test(what_is_set_aside_is_noted,
     forall(member(Change-Part,
                   [ bias+":- clause(C), not recursive_clause(C, _, _)."-"nothing defines recursive_clause",
                     bias+"direction(parent, (in, output))."-"the direction of parent is not honored",
                     bias+"type(parent, (person,))."-"the type of parent is not honored",
                     bias+"head_pred(other, 1)."-"other/1 has no positive example",
                     bk+"length(a, b)."-"length/2 is built into Prolog" ]))) :-
    fitted([Change], _, [Note]),
    has(Note, Part).

test(what_poppers_switches_allow_is_allowed, Notes == []) :-
    fitted([bias+"non_datalog. allow_singletons."], _, Notes).

test(examples_may_come_from_rules, Count == 11) :-
    learned([exs+"near(A, B) :- parent(A, B).\nneg(grand(A, B)) :- near(A, B)."], [],
            learned(_, [target(_, _, Count, _, _)], _)).

test(a_faulty_rule_for_examples_is_bad_input) :-
    refusal([exs+"neg(grand(A, B)) :- absent(A, B)."], bad_input, Message),
    has(Message, "exs.pl calls absent/2").

test(background_may_throw_anything) :-
    fitted([ bk+"q(A, B) :- ( parent(A, C), parent(C, B) -> true ; throw(ball) ).",
             bias="head_pred(grand, 2). body_pred(q, 2). direction(q, (in, in))." ], _, _).

test(a_task_can_be_learned_twice, First =@= Second) :-
    standard(bk, Facts),
    in_folder([bk=":- table step/2.\n:- consult(family).\nstep(A, B) :- parent(A, B).", family=Facts], Folder,
              ( learn_folder(Folder, [], First), learn_folder(Folder, [], Second) )).

test(with_no_bias_recursion_is_found, Size == 5) :-
    findall(Fact, ( between(1, 9, A), B is A + 1, format(string(Fact), "next(n~d, n~d). ", [A, B]) ), Facts),
    findall(Example, ( between(1, 10, A), between(1, 10, B), ( A < B -> Sign = pos ; Sign = neg ),
                       format(string(Example), "~w(before(n~d, n~d)). ", [Sign, A, B]) ), Examples),
    maplist(atomics_to_string, [Facts, Examples], [Background, Text]),
    fitted([bk=Background, exs=Text, bias=none], Clauses, _),
    program_size(Clauses, Size).

:- end_tests(learn_folder).
