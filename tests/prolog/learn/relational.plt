:- use_module(library(plunit)).
:- use_module('../../../prolog/cellogic/learn/coverage').
:- use_module('../../../prolog/cellogic/learn/relational').

% A task on Background, whose Examples are labelled by the clauses of Truth. Options replace the defaults.
task(Background, Head, Body, Truth, Examples, Options, Task) :-
    gensym(relational_test_, Module),
    forall(member(Clause, Background), assertz(Module:Clause)),
    maplist(declared, [Head|Body], [Target|Preds]),
    Target = pred(Name, Arity, _, _),
    dynamic(Module:Name/Arity),
    put_dict(Options,
             task{module: Module, head: Target, body: Preds, pos: Examples, neg: Examples, noisy: false, max_vars: none,
                  max_body: none, max_clauses: none, recursion: false, invention: false, constants: [],
                  open_constants: false, var_counts: [], constraints: none, metarules: default, inferred: false},
             Unlabelled),
    program_coverage(Unlabelled, Truth, coverage(Neg, Pos)),
    put_dict(_{pos: Pos, neg: Neg}, Unlabelled, Task).

% Each argument is a type, with + for in and - for out.
declared(Term, pred(Name, Arity, Types, Directions)) :-
    Term =.. [Name|Arguments],
    length(Arguments, Arity),
    maplist(argument, Arguments, Types, Directions).

argument(+Type, Type, in) :- !.
argument(-Type, Type, out) :- !.
argument(Type, Type, any).

learned(Task, Clauses, Size) :-
    learn_relational(Task, Clauses),
    assertion(program_coverage(Task, Clauses, coverage([], []))),
    program_size(Clauses, Size).

scenes(Count, Truth, Options, Task) :-
    set_random(seed(1)),
    findall(Fact,
            (   between(1, Count, Scene), between(1, 4, Number), atomic_list_concat([p, Scene, Number], '_', Piece),
                random_member(Color, [red, green, blue]), random_member(Shape, [round, flat]),
                random_between(1, 6, Row),
                Colored =.. [Color, Piece], Shaped =.. [Shape, Piece],
                member(Fact, [piece(Scene, Piece), Colored, Shaped, row(Piece, Row)])
            ),
            Facts),
    findall(good(Scene), between(1, Count, Scene), Examples),
    task([top(6)|Facts], good(scene),
         [piece(scene, piece), red(piece), green(piece), blue(piece), round(piece), flat(piece),
          row(piece, row), top(row)],
         Truth, Examples, Options, Task).

two_rules([ (good(S) :- piece(S, A), red(A), row(A, R), piece(S, B), blue(B), row(B, R)),
            (good(S) :- piece(S, A), green(A), flat(A), row(A, R), top(R)) ]).

people(Truth, Options, Task) :-
    set_random(seed(2)),
    findall(person(Id, Age, City, Shoe),
            ( between(1, 300, Number), atom_concat(p, Number, Id), random_between(18, 80, Age),
              random_member(City, [rome, oslo, lima]), random_between(35, 47, Shoe) ),
            Facts),
    findall(ok(Id), member(person(Id, _, _, _), Facts), Examples),
    task(Facts, ok(id), [person(id, age, city, shoe)], Truth, Examples, Options, Task).

ring(Size, Head, Body, Truth, Options, Task) :-
    findall(next(X, Y), ( between(1, Size, X), Y is X mod Size + 1 ), Facts),
    findall(far(X, Y), ( between(1, Size, X), between(1, Size, Y) ), Examples),
    task(Facts, Head, Body, Truth, Examples, Options, Task).

three_steps([(far(A, D) :- next(A, B), next(B, C), next(C, D))]).

lists(Head, Body, Task) :-
    set_random(seed(3)),
    findall(f(List, Number),
            ( between(1, 15, _), length(List, 3), maplist(random_between(0, 20), List), member(Item, List),
              member(Add, [0, 1]), Number is Item + Add ),
            Examples),
    task([ head([H|_], H), tail([_|T], T), (inc(X, Y) :- Y is X + 1), (spin(X, Y) :- spin(Y, X)), (boom(X) :- throw(X)),
           zeros([]), (zeros([0|T]) :- zeros(T)) ],
         Head, Body, [(f(L, N) :- tail(L, R), head(R, E), inc(E, N))], Examples, _{}, Task).

:- begin_tests(relational).

test(literals_that_tell_nothing_alone, Size == 13) :-
    two_rules(Truth),
    scenes(150, Truth, _{}, Task),
    learned(Task, _, Size).
test(noise_is_left_unexplained, Size-Errors == 13-coverage([], [])) :-
    two_rules(Truth),
    scenes(300, Truth, _{noisy: true}, Clean),
    partition([good(Scene)]>>(Scene mod 10 =:= 0), Clean.pos, ToNeg, Pos0),
    partition([good(Scene)]>>(Scene mod 10 =:= 0), Clean.neg, ToPos, Neg0),
    append(Pos0, ToPos, Pos),
    append(Neg0, ToNeg, Neg),
    learn_relational(Clean.put(_{pos: Pos, neg: Neg}), Clauses),
    program_size(Clauses, Size),
    program_coverage(Clean, Clauses, Errors).
test(max_clauses_keeps_the_widest, Count-Wrong == 1-[]) :-
    two_rules(Truth),
    scenes(150, Truth, _{max_clauses: 1}, Task),
    learn_relational(Task, Clauses),
    length(Clauses, Count),
    program_coverage(Task, Clauses, coverage([_|_], Wrong)).
test(a_limit_is_kept,
     [forall(member(Limit, [_{max_body: 2}, _{max_vars: 3}, _{var_counts: [node-(0-3)]}])), Clauses == []]) :-
    three_steps(Truth),
    ring(9, far(node, node), [next(node, node)], Truth, Limit, Task),
    learn_relational(Task, Clauses).
test(no_types, Size == 4) :-
    three_steps(Truth),
    ring(9, far(any, any), [next(any, any)], Truth, _{}, Task),
    learned(Task, _, Size).
test(directions_order_the_body, Clauses =@= Truth) :-
    three_steps(Truth),
    ring(9, far(+node, -node), [next(+node, -node)], Truth, _{}, Task),
    learned(Task, Clauses, _).
test(a_contradiction_costs_only_its_example, Coverage == coverage([far(1, 1)], [])) :-
    three_steps(Truth),
    ring(9, far(node, node), [next(node, node)], Truth, _{}, Clean),
    Task = Clean.put(pos, [far(1, 1)|Clean.pos]),
    learn_relational(Task, Clauses),
    program_coverage(Task, Clauses, Coverage).
test(no_negatives_still_bind_the_head, Clauses =@= [(far(A, B) :- next(A, B))]) :-
    ring(9, far(node, node), [next(node, node)], [(far(X, Y) :- next(X, Y))], _{}, Task),
    learn_relational(Task.put(neg, []), Clauses).
test(a_negative_outside_the_sample_is_heeded, Size == 3) :-
    findall(Fact, ( between(1, 9000, X), ( X =< 40, Fact = small(X) ; X =\= 2, Fact = usual(X) ) ), Facts),
    findall(f(X), between(1, 9000, X), Examples),
    task(Facts, f(n), [small(n), usual(n)], [(f(X) :- small(X), usual(X))], Examples, _{}, Task),
    learned(Task, _, Size).
test(constants_and_thresholds, Size == 4) :-
    people([(ok(P) :- person(P, Age, oslo, _), Age >= 37, Age =< 60)], _{open_constants: true}, Task),
    learned(Task, [(_ :- person(_, _, City, _), _)|Others], Size),
    assertion(City-Others == oslo-[]).
test(a_declared_constant, Clauses =@= Truth) :-
    Truth = [(ok(P) :- person(P, _, lima, _))],
    people(Truth, _{constants: [city-rome, city-lima]}, Task),
    learned(Task, Clauses, _).
test(code_that_loops_and_throws, Size == 4) :-
    lists(f(+list, -n), [head(+list, -n), tail(list, list), inc(n, n), spin(n, n), boom(n), zeros(list)], Task),
    learned(Task, _, Size).
test(code_with_no_types_or_directions, Size == 4) :-
    lists(f(any, any), [head(any, any), tail(any, any), inc(any, any)], Task),
    learned(Task, _, Size).

:- end_tests(relational).
