:- use_module(library(plunit)).
:- use_module('../../../prolog/cellogic/learn/coverage').
:- use_module('../../../prolog/cellogic/learn/outcome').
:- use_module('../../../prolog/cellogic/learn/recursive').

bk:head([H|_], H).
bk:tail([_|T], T).
bk:empty([]).
bk:cons(H, T, [H|T]).
bk:zero(0).
bk:increment(A, B) :- succ(A, B).
bk:sum(A, B, C) :- C is A + B.
bk:even(A) :- A mod 2 =:= 0.
bk:odd(A) :- A mod 2 =:= 1.
bk:geq(A, B) :- A >= B.
bk:contains([X|_], X) :- !.
bk:contains([_|T], X) :- bk:contains(T, X).
bk:spin(A, B) :- bk:spin(A, B).
bk:boom(_, _) :- throw(boom).
bk:right(at(A), at(B)) :- A < 30, B is A + 1.
bk:mother(A, B) :- member(A-B, [ann-amy, ann-andy, amy-ada, linda-gavin]).
bk:father(A, B) :- member(A-B, [steve-amy, steve-andy, gavin-ada, andy-bob, bob-sally]).

declared(Name, pred(Name, Arity, Types, Directions)) :-
    member(Names-Modes, [ [head, contains, boom]-[+list, -item], [tail, spin]-[+list, -list], [empty]-[-list],
                          [cons]-[+item, +list, -list], [zero]-[-item], [increment]-[+item, -item],
                          [sum]-[+item, +item, -item], [even, odd]-[+item], [geq]-[+item, +item],
                          [right]-[+place, -place], [mother, father]-[+person, -person] ]),
    memberchk(Name, Names),
    !,
    modes_pred(Name, Modes, pred(Name, Arity, Types, Directions)).

modes_pred(Name, Modes, pred(Name, Arity, Types, Directions)) :-
    length(Modes, Arity),
    maplist([Mode, Type, Direction]>>( Mode = +Type -> Direction = in ; Mode = -Type, Direction = out ),
            Modes, Types, Directions).

undeclared(pred(Name, Arity, _, _), pred(Name, Arity, Any, Any)) :- length(Any, Arity), maplist(=(any), Any).

task(Modes, Names, Pos, Neg, Options, Task) :-
    modes_pred(f, Modes, Head),
    maplist(declared, Names, Body),
    length(Modes, Arity),
    dynamic(bk:f/Arity),
    put_dict(Options,
             task{module: bk, head: Head, body: Body, pos: Pos, neg: Neg, noisy: false, max_vars: none, max_body: none,
                  max_clauses: none, recursion: true, invention: false, constants: [], open_constants: false,
                  var_counts: [], metarules: default, constraints: none},
             Task).

%   The program has Size literals, and is right on the examples that it saw and on those that it did not.
learns(Task, Size, Pos, Neg) :-
    learn_recursive(Task, Clauses),
    assertion(program_size(Clauses, Size)),
    assertion(program_coverage(Task, Clauses, coverage([], []))),
    put_dict(_{pos: Pos, neg: Neg}, Task, Unseen),
    assertion(program_coverage(Unseen, Clauses, coverage([], []))).

lists([[4, 7], [9, 2, 6], [5], [8, 3, 3, 10], [1, 12, 7, 6, 2], [6, 11, 4, 9, 14, 5]]).

examples(Function, Examples) :-
    lists(Lists),
    findall(f(List, Answer), ( member(List, Lists), once(call(Function, List, Answer)) ), Examples).

length_task(Names, Options, Task) :-
    examples(length, Pos),
    task([+list, -item], Names, Pos, [f([4, 7], 1), f([5], 2), f([9, 2, 6], 0)], Options, Task).

family_task(Options, Task) :-
    put_dict(Options, _{recursion: false}, All),
    task([+person, -person], [mother, father],
         [f(ann, ada), f(steve, ada), f(ann, bob), f(steve, bob), f(linda, ada), f(andy, sally)],
         [f(amy, ada), f(ann, sally), f(ada, ann)], All, Task).

:- begin_tests(recursive).

test(the_output_is_built_on_the_way_back) :-
    length_task([head, tail, empty, zero, increment], _{}, Task),
    numlist(1, 500, Long),
    learns(Task, 7, [f([], 0), f(Long, 500)], [f(Long, 499)]).

test(a_predicate_that_only_runs_forwards_is_undone_by_guessing) :-
    examples(sum_list, Pos),
    task([+list, -item], [head, tail, empty, zero, sum], Pos, [f([4, 7], 4), f([9, 2, 6], 11)], _{}, Task),
    learns(Task, 8, [f([20, 30, 50], 100)], [f([20, 30, 50], 50)]).

test(the_recursive_clause_gets_a_guard) :-
    task([+list], [head, tail, empty, geq, even],
         [f([1, 4, 9]), f([2, 3]), f([7]), f([3, 3, 6, 8]), f([2, 5, 6, 11, 12])],
         [f([4, 1]), f([1, 5, 2]), f([2, 4, 7, 6]), f([9, 2, 3]), f([3, 6, 4, 8]), f([1, 3, 6, 5, 9])], _{}, Task),
    learns(Task, 9, [f([0, 10, 10, 21])], [f([0, 10, 9, 21])]).

test(two_recursive_clauses_from_positive_examples_alone) :-
    examples(include([Item]>>(Item mod 2 =:= 0)), Pos),
    task([+list, -list], [head, tail, empty, cons, even, odd], Pos, [], _{}, Task),
    numlist(1, 60, Long),
    findall(Even, ( between(1, 30, Half), Even is 2 * Half ), Evens),
    learns(Task, 14, [f(Long, Evens)], [f([2, 3, 4], [2]), f([2, 3], [2, 3])]).

test(a_function_is_preferred_where_the_negative_examples_are_too_weak) :-
    examples(last, Pos),
    task([+list, -item], [head, tail, empty], Pos, [f([4, 7], 5)], _{}, Task),
    learns(Task, 7, [f([1, 2, 3], 3)], [f([1, 2, 3], 2)]).

test(a_relation_stays_one) :-
    task([+list, -item], [head, tail, empty],
         [f([4, 7], 4), f([9, 2, 6], 2), f([8, 3, 1, 10], 10), f([1, 12, 7, 6, 2], 7), f([6, 11, 4, 9, 14, 5], 11)],
         [f([4, 7], 5)], _{}, Task),
    learns(Task, 5, [f([1, 2, 3], 1), f([1, 2, 3], 2)], [f([1, 2, 3], 4)]).

test(a_predicate_with_a_cut_is_called_with_its_output_bound) :-
    task([+list, -item], [head, tail, contains],
         [f([4, 7, 1, 7], 7), f([2, 9, 6, 2], 2), f([8, 5, 3, 1, 0, 3], 3), f([1, 2, 3, 5, 5], 5)],
         [f([4, 7, 1, 7], 1), f([2, 9, 6, 2], 9), f([8, 5, 3, 1, 0, 3], 8), f([8, 5, 3, 1, 0, 3], 0)], _{}, Task),
    learns(Task, 7, [f([9, 8, 7, 6, 5, 7], 7)], [f([9, 8, 7, 6, 5, 7], 6)]).

test(types_and_directions_are_found_by_trial) :-
    length_task([head, tail, empty, zero, increment, sum, even], _{}, Declared),
    _{head: Head0, body: Body0} :< Declared,
    maplist(undeclared, [Head0|Body0], [Head|Body]),
    put_dict(_{head: Head, body: Body}, Declared, Task),
    learns(Task, 7, [f([a, b, c, d, e, f, g], 7)], [f([a], 7)]).

test(background_that_loops_or_throws_is_passed_over) :-
    length_task([spin, boom, tail, empty, zero, increment], _{}, Task),
    learns(Task, 7, [f([], 0)], [f([], 1)]).

test(constants_stand_in_the_clauses) :-
    length_task([tail, increment], _{constants: [list-[], item-0]}, Task),
    learn_recursive(Task, Clauses),
    assertion(Clauses =@= [f([], 0), (f(A, B) :- tail(A, C), f(C, D), increment(D, B))]).

test(examples_outside_the_sample_are_heard) :-
    findall(f([Even]), ( between(1, 60, Half), Even is 2 * Half ), Short),
    findall(f([Odd]), ( between(1, 60, Half), Odd is 2 * Half + 1 ), Odds),
    append(Odds, [f([2, 4, 5]), f([2, 3, 4]), f([1, 2, 4])], Neg),
    task([+list], [head, tail, empty, even], [f([2, 4, 6, 8]), f([2, 4, 6])|Short], Neg, _{}, Task),
    learns(Task, 7, [f([4, 4, 4, 4, 4])], [f([4, 4, 4, 1, 4])]).

test(noise_is_left_unexplained, Missed-Wrong == [f([1, 2], 9)]-[f([a], 1)]) :-
    findall(f(List, Length), ( between(2, 17, Length), numlist(1, Length, List) ), Pos),
    findall(f(List, Less), ( member(f(List, Length), Pos), Less is Length - 1 ), Neg),
    task([+list, -item], [tail, empty, zero, increment], [f([1, 2], 9)|Pos], [f([a], 1)|Neg], _{noisy: true}, Task),
    learn_recursive(Task, Clauses),
    program_coverage(Task, Clauses, coverage(Missed, Wrong)).

test(a_wrong_example_is_left_uncovered, Missed == [f([1, 2], 9)]) :-
    examples(length, Pos),
    task([+list, -item], [tail, empty, zero, increment], [f([1, 2], 9)|Pos], [f([4, 7], 1), f([5], 2)],
         _{max_clauses: 2, max_body: 3}, Task),
    learn_recursive(Task, Clauses),
    program_coverage(Task, Clauses, coverage(Missed, [])).

test(a_limit_of_the_bias_holds_and_is_named, forall(member(Limit, [max_body(2), max_vars(3)]))) :-
    Limit =.. [Setting, Most],
    dict_pairs(Options, _, [Setting-Most]),
    length_task([tail, empty, zero, increment], Options, Task),
    attempt(learn_recursive, Task, 60, nonvar, attempt(Clauses, Limits)),
    assertion(\+ program_coverage(Task, Clauses, coverage([], _))),
    assertion(memberchk(Limit, Limits)).

test(a_look_at_the_first_elements_yields_to_recursion) :-
    task([+list], [head, tail, empty, even],
         [f([2, 4]), f([8, 6, 2]), f([4, 4, 10, 6]), f([6, 2, 8, 8, 4])],
         [f([1, 4, 2]), f([2, 3, 4]), f([4, 7, 1, 6]), f([5, 5])], _{}, Task),
    learns(Task, 7, [f([2])], [f([2, 4, 5])]).

test(nobody_is_made_their_own_ancestor) :-
    task([+person, -person], [mother, father],
         [f(ann, amy), f(steve, andy), f(ann, ada), f(steve, ada), f(ann, sally), f(linda, ada), f(andy, sally)],
         [f(amy, ann), f(amy, andy), f(linda, sally)], _{}, Task),
    learns(Task, 10, [f(steve, sally)], [f(ann, ann)]).

test(an_invented_predicate_shortens_the_program) :-
    family_task(_{invention: true}, Task),
    learns(Task, 7, [], [f(steve, sally)]).

test(a_known_program_stands_unless_it_is_beaten) :-
    findall((f(A, B) :- First, Second),
            ( member(First, [mother(A, C), father(A, C)]), member(Second, [mother(C, B), father(C, B)]) ), Known),
    family_task(_{to_beat: Known}, Plain),
    learn_recursive(Plain, Clauses),
    assertion(Clauses =@= Known),
    family_task(_{to_beat: Known, invention: true}, Inventive),
    learns(Inventive, 7, [], []).

test(an_invented_predicate_fits_a_plan_into_short_clauses) :-
    task([+place, -place], [right], [f(at(0), at(8))], [],
         _{recursion: false, invention: true, max_body: 2}, Task),
    learns(Task, 9, [f(at(3), at(11))], [f(at(3), at(10))]).

test(the_users_metarules_are_the_only_shapes) :-
    Chain = metarule(chain, [P, Q, R], ([P, A, B] :- [[Q, A, C], [R, C, B]])),
    family_task(_{metarules: [Chain]}, Chains),
    learn_recursive(Chains, Clauses),
    assertion(program_coverage(Chains, Clauses, coverage([], []))),
    assertion(forall(member(Clause, Clauses), program_size([Clause], 3))),
    family_task(_{metarules: [Chain, metarule([S, T], [S, D, E], [[T, D, E]])]}, Both),
    learns(Both, 7, [], []).

test(a_users_metarule_may_recur_and_bind_a_constant) :-
    task([+list], [head, tail], [f([1, 7]), f([7, 2]), f([3, 4, 7, 5])], [f([1, 2]), f([3, 4, 5])],
         _{metarules: [metarule([P, Q, X], [P, A], [[Q, A, X]]), metarule([R, S], [R, B], [[S, B, C], [R, C]])]}, Task),
    learn_recursive(Task, Clauses),
    assertion(Clauses =@= [(f(D) :- head(D, 7)), (f(E) :- tail(E, F), f(F))]).

test(a_malformed_metarule_is_refused, error(cellogic(bad_input, _))) :-
    family_task(_{metarules: [metarule([P], [P, A, B], [[_, A, B]])]}, Task),
    learn_recursive(Task, _).

test(nothing_is_left_in_the_background, fail) :-
    family_task(_{invention: true}, Task),
    learn_recursive(Task, _),
    member(Head, [f(_, _), f_1(_, _)]),
    catch(clause(bk:Head, _), _, fail).

:- end_tests(recursive).
