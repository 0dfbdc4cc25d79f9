:- module(recursive_guards,
          [ guarded_steps/7             % +Problem, +Steps, +Size, +Bases, +Bags, :Room, -Guarded
          ]).
:- use_module(library(apply), [foldl/4, foldl/5, include/3, maplist/3]).
:- use_module(library(lists), [append/3, list_to_set/2, member/2, nth1/3, nth1/4, sum_list/2]).
:- use_module(library(ordsets), [ord_union/3]).
:- use_module(library(pairs), [pairs_keys/2, pairs_keys_values/3, pairs_values/2]).
:- use_module(library(solution_sequences), [limit/2]).
:- use_module('../../support/effort', [bounded/2]).
:- use_module('../../support/sets', [first/3]).
:- use_module(literals, [head_goal/4, literal_of/2, literals_goal/5]).
:- use_module(steps, [subgoal/2, use_steps/2]).
:- use_module(vocabulary, [scope/5, scope_tests/3]).
:- use_module(work, [still_working/0]).
:- set_prolog_flag(optimise, true).

/** <module> Tests on recursive clauses

A base clause may be right, and still be reached from negative examples. Then the steps get guards. Few guards leave
every positive example a proof, so those are found first, and only they are combined.
*/

:- meta_predicate guarded_steps(+, +, +, +, +, 1, -).

:- thread_local base/1.

most_guards(3).
beam(3).
samples(24).

%!  guarded_steps(+Problem, +Steps, +Size, +Bases, +Bags, :Room, -Guarded) is nondet.
%   Guarded is guarded(Steps1, Base): with guards of at most Size literals each, Base, one of the candidates Bases,
%   proves what it did and no negative example, as far as noise allows. Base and guards cost less than
%   call(Room, Cost) says, which shrinks as better programs are found.
guarded_steps(Problem, Steps, Size, Bases, Positive-Negative, Room, guarded(Guarded, Base)) :-
    Bases = [candidate(Cheapest, _, _, _)|_],
    call(Room, AtFirst),
    Longest is min(Size, ceiling(AtFirst - Cheapest) - 1),
    Longest > 0,
    append(Positive, Negative, Bags),
    foldl(both_prove, Bases, -1, Shared),
    examples_in(Positive, Shared, Needed),
    use_bases(Problem, Bases),
    findall(Number-Guard,
            ( nth1(Number, Steps, Step), step_guards(Problem, Step, Bags, Longest, Guards), member(Guard, Guards),
              with_guard(Problem, Number-Guard, Steps, Steps1), keeps(Problem, Steps1, Needed) ),
            Harmless),
    Harmless \== [],
    member(Base, Bases),
    Base = candidate(Cost, _, Proved, Hits),
    use_bases(Problem, [Base]),
    examples_in(Positive, Proved, Kept),
    sort(1, @<, Hits, Distinct),
    pairs_keys(Distinct, Bits),
    sum_list(Bits, Hit),
    examples_in(Negative, Hit, Wrong),
    most_guards(Depth),
    call(Room, Now),
    Spare is Now - Cost,
    Spare > 1,
    limit(4, narrowing(Depth, Problem, [state(0, Steps, Wrong)], Harmless, Kept, Spare, Guarded)).

both_prove(candidate(_, _, Proved, _), Shared0, Shared) :- Shared is Shared0 /\ Proved.

examples_in(Bags, Bits, Examples) :-
    findall(Example, ( member(Bit-[_-Example|_], Bags), Bit /\ Bits =\= 0 ), Examples).

use_bases(Problem, Bases) :-
    retractall(base(_)),
    forall(member(candidate(_, Body, _, _), Bases),
           ( head_goal(Problem, Body, Head, Goal), assertz((base(Head) :- Goal)) )).

proved(Example) :- subgoal(Example, Subgoal), base(Subgoal), !.

keeps(Problem, Steps, Examples) :-
    still_working,
    problem{patience: Inferences, noise: Noise} :< Problem,
    use_steps(Problem, Steps),
    length(Examples, Count),
    Losses is truncate(Noise * Count),
    bounded(loses_at_most(Examples, Losses), Inferences).

loses_at_most([], _).
loses_at_most([Example|Examples], Losses) :-
    ( proved(Example) -> Left = Losses ; Losses > 0, Left is Losses - 1 ),
    loses_at_most(Examples, Left).

%   A state is state(Literals, Steps, Wrong). Each round adds a guard that rules out some negative example.
%   With noise none need rule out all, and the best few single guards are left for the referee to weigh.
narrowing(Depth, Problem, States, Guards, Kept, Spare, Guarded) :-
    findall(Key-(Guard-State),
            ( member(Parent, States), member(Guard, Guards), narrower(Problem, Parent, Guard, Kept, Spare, State),
              State = state(Added, _, Wrong), length(Wrong, Errors), Key = Errors-Added ),
            Keyed),
    keysort(Keyed, Ranked),
    pairs_values(Ranked, Pairs),
    Pairs = [_-state(_, Best, Left)|_],
    (   Left == []
    ->  Guarded = Best
    ;   \+ get_dict(noise, Problem, 0),
        member(_-state(_, Guarded, _), Pairs)
    ;   get_dict(noise, Problem, 0),
        Depth > 1,
        States = [state(_, _, Before)|_],
        length(Before, Had),
        length(Left, Has),
        Has * Depth =< Had * (Depth - 1),
        pairs_keys_values(Pairs, Helpful, All),
        list_to_set(Helpful, Distinct),
        first(20, Distinct, Promising),
        beam(Width),
        first(Width, All, Beam),
        Less is Depth - 1,
        narrowing(Less, Problem, Beam, Promising, Kept, Spare, Guarded)
    ).

narrower(Problem, state(Added0, Steps0, Wrong0), Guard, Kept, Spare, state(Added, Steps, Wrong)) :-
    Guard = Number-_,
    with_guard(Problem, Guard, Steps0, Steps),
    nth1(Number, Steps0, step(Before, _)),
    nth1(Number, Steps, step(After, _)),
    length(Before, Size0),
    length(After, Size),
    Added is Added0 + Size - Size0,
    Added > Added0, Added < Spare,
    keeps(Problem, Steps, Kept),
    get_dict(patience, Problem, Inferences),
    bounded(include(proved, Wrong0, Wrong), Inferences),
    Wrong \== Wrong0.

with_guard(Problem, Number-Guard, Steps0, Steps) :-
    nth1(Number, Steps0, step(Body0, Call), Others),
    ord_union(Body0, Guard, Body),
    length(Body, Size),
    get_dict(max_body, Problem, Most),
    Size < Most,
    nth1(Number, Steps, step(Body, Call), Others).

%   The tests on the variables of a step that fail somewhere. They are ranked after the step's own literals.
step_guards(Problem, Step, Bags, Size, Guards) :-
    Step = step(Body, _),
    problem{module: Module, modes: Modes, patience: Inferences, max_body: Most} :< Problem,
    length(Body, Used),
    Longest is min(Size, Most - Used - 1),
    Longest > 0,
    step_seeds(Problem, Body, Seeds),
    pairs_keys(Seeds, Names),
    literals_goal(Module, Body, Names, Variables, Goal),
    length(Modes, Arity),
    length(Arguments, Arity),
    append(Arguments, _, Variables),
    get_dict(name, Problem, Name),
    Head =.. [Name|Arguments],
    bounded(findall(Variables, ( member(_-Subgoals, Bags), member(_-Head, Subgoals), Goal ), Instances), Inferences),
    samples(Count),
    spread(Instances, Count, Samples),
    scope(Problem, Step, Seeds, Samples, Scope),
    scope_tests(Scope, Longest, Tests),
    findall(Guard, ( member(Test, Tests), \+ memberchk(_-lit(=, _, _), Test),
                     literals_goal(Module, Test, Names, Instance, Holds),
                     still_working,
                     \+ \+ bounded(( member(Instance, Instances), \+ Holds ), Inferences),
                     maplist(ranked_last, Test, Guard) ), Guards).

ranked_last(Rank-Literal, Later-Literal) :- Later is Rank + 200.

spread(List, Count, Samples) :-
    length(List, Length),
    Stride is max(1, Length // Count),
    findall(Number-Element, ( nth1(Number, List, Element), Number mod Stride =:= 0 ), Samples).

step_seeds(Problem, Body, Seeds) :-
    problem{modes: Modes, operators: Operators} :< Problem,
    get_dict(tests, Operators, Signatures),
    findall(Position-Type, ( nth1(Position, Modes, Mode), arg(1, Mode, Type) ), Head),
    maplist(literal_of, Body, Literals),
    once(foldl(typed_literal(Signatures), Literals, Head, Seeds)).

typed_literal(_, lit(=, _, _), Seeds, Seeds) :- !.
typed_literal(Signatures, lit(Name, Arguments, _), Seeds0, Seeds) :-
    member(Name-Types, Signatures),
    foldl(typed_argument, Arguments, Types, Seeds0, Seeds).

typed_argument(Name, Type, Seeds0, Seeds) :-
    (   Name = const(_) -> Seeds = Seeds0
    ;   memberchk(Name-Known, Seeds0) -> Known == Type, Seeds = Seeds0
    ;   append(Seeds0, [Name-Type], Seeds)
    ).
