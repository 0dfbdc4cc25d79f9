:- module(recursive_steps,
          [ step_sets/3,                % +Problem, +Size, -Sets
            use_steps/2,                % +Problem, +Steps
            subgoal/2,                  % +Goal, -Subgoal
            subgoals/3                  % +Problem, +Goal, -Subgoals
          ]).
:- use_module(library(apply), [foldl/4, foldl/5, maplist/3]).
:- use_module(library(error), [resource_error/1]).
:- use_module(library(lists), [append/3, member/2, nth1/3, nth1/4, sum_list/2]).
:- use_module(library(ordsets), [ord_add_element/3, ord_union/3]).
:- use_module(library(pairs), [pairs_keys_values/3]).
:- use_module('../../support/effort', [bounded/2]).
:- use_module('../../support/sets', [first/3]).
:- use_module(literals, [head_goal/4, literals_goal/5, step_goal/4]).
:- use_module(operators, [inversion/5]).
:- use_module(vocabulary, [pick/7, scope_tests/3, scope_values/3]).
:- use_module(work, [memo/3, still_working/0]).
:- set_prolog_flag(optimise, true).

/** <module> Recursive clauses, and the subgoals that they leave

The metarule of a recursive clause is

    p(In, Out) :- Descent(In, In1), Guard, p(In1, Out1), Ascent(In, Out1, Out).

where each part is any number of literals, and In and Out any number of arguments. A step is such a clause, at first
without a guard. Its ascent is run backwards, from Out to Out1, so a step turns a ground example into ground subgoals.
What a base clause must prove is then known before any base clause is tried.
*/

:- thread_local reduces/2.              % Goal, Subgoal

%!  use_steps(+Problem, +Steps) is det.
%   From now on, subgoal/2 follows Steps.
use_steps(Problem, Steps) :-
    retractall(reduces(_, _)),
    forall(member(Step, Steps),
           ( step_goal(Problem, Step, Head-Child, Goal), assertz((reduces(Head, Child) :- Goal)) )).

%!  subgoal(+Goal, -Subgoal) is multi.
%   Goal, and then once each the goals that would prove it.
%   @throws resource_error if they keep growing.
subgoal(Goal, Subgoal) :-
    largest(Goal, Largest),
    setup_call_cleanup(trie_new(Seen), unseen_subgoal(Seen, Largest, Goal, Subgoal), trie_destroy(Seen)).

largest(Goal, Cells) :- term_size(Goal, Size), Cells is 2 * Size + 30.

unseen_subgoal(Seen, Largest, Goal, Subgoal) :-
    trie_insert(Seen, Goal),
    (   Subgoal = Goal
    ;   reduces(Goal, Child),
        term_size(Child, Size),
        ( Size =< Largest -> true ; resource_error(growing_subgoal) ),
        unseen_subgoal(Seen, Largest, Child, Subgoal)
    ).

%!  subgoals(+Problem, +Goal, -Subgoals) is semidet.
%   Fails if there are too many, or the background throws.
subgoals(Problem, Goal, Subgoals) :-
    get_dict(patience, Problem, Inferences),
    bounded(findall(Subgoal, subgoal(Goal, Subgoal), Subgoals), Inferences).

%!  step_sets(+Problem, +Size, -Sets) is det.
%   The sets of steps to try in round Size: roughly, those with as many literals in their descents and ascents. Steps
%   that go together either share their descent, as when an element is kept or skipped, or have no ascent.
step_sets(Problem, Size, Sets) :-
    get_dict(modes, Problem, Modes),
    memo(step_sets(Modes, Size), Sets, findall(Set, step_set(Problem, Size, Set), Sets)).

step_set(Problem, Size, [step(Body1, Call1), step(Body2, Call2)]) :-
    step_pair(Problem, Size, Descent-step(Bare1, Call1), Descent-step(Bare2, Call2)),
    branches(Problem, Descent, Branches),
    member(Test1-Test2, Branches),
    ord_union(Bare1, Test1, Body1),
    ord_union(Bare2, Test2, Body2).
step_set(Problem, Size, [Step1, Step2]) :-
    % In tables, two ways down are as usual as one: by the mother, and by the father.
    ( get_dict(tables, Problem, true) -> memberchk(Size-Both, [2-3, 4-4, 5-5]) ; memberchk(Size-Both, [3-3, 6-4]) ),
    step_pair(Problem, Both, Descent1-Step1, Descent2-Step2),
    only_descends(Descent1-Step1),
    only_descends(Descent2-Step2).
% Long steps are many, and seldom needed.
step_set(Problem, Size, [Step]) :-
    ( Size =< 4 -> Own = Size ; memberchk(Size-Own, [7-5, 9-6]) ),
    steps(Problem, Own, Steps),
    member(_-Step, Steps).
% With no tests to part them, two ascents leave many subgoals, so these come later.
step_set(Problem, Size, [Step1, Step2]) :-
    Earlier is Size - 2,
    step_pair(Problem, Earlier, Descent-Step1, Descent-Step2).
step_set(Problem, Size, Set) :-
    member(Size-Set, [4-[_, _, _], 6-[_, _, _, _]]),
    steps(Problem, 1, Steps),
    some_of(Set, Steps).

step_pair(Problem, Size, Descent1-Step1, Descent2-Step2) :-
    Half is (Size - 1) // 2,
    between(1, Half, Size1),
    Size2 is Size - 1 - Size1,
    steps(Problem, Size1, Steps1),
    append(_, [Descent1-Step1|Later], Steps1),
    ( Size1 =:= Size2 -> Steps2 = Later ; steps(Problem, Size2, Steps2) ),
    member(Descent2-Step2, Steps2).

%   Pairs of tests on the inputs of which one holds wherever the descent applies, and seldom both: even and odd.
branches(Problem, Descent-_, Branches) :-
    problem{modes: Modes, input_scope: Scope} :< Problem,
    memo(branches(Modes, Descent), Branches,
         ( scope_tests(Scope, 2, Tests),
           holds_on(Problem, Descent, All),
           findall(Some-Test, ( member(Test, Tests), ord_union(Descent, Test, Body), holds_on(Problem, Body, Some),
                                Some =\= 0, Some =\= All ), Found),
           sort(1, @<, Found, Distinct),
           findall(Test1-Test2, ( member(Some1-Test1, Distinct), member(Some2-Test2, Distinct), Some1 \/ Some2 =:= All,
                                  6 * popcount(Some1 /\ Some2) =< popcount(All) ), Branches) )).

holds_on(Problem, Body, Bits) :-
    problem{pos: Positives, neg: Negatives, patience: Inferences} :< Problem,
    append(Positives, Negatives, Examples),
    head_goal(Problem, Body, Head, Goal),
    bounded(findall(Bit, ( nth1(Number, Examples, Head), \+ \+ Goal, Bit is 1 << Number ), Found), Inferences),
    sum_list(Found, Bits).

only_descends((Body-_)-step(Body, _)).

some_of([], _).
some_of([Step|Set], Steps) :- append(_, [_-Step|Later], Steps), some_of(Set, Later).

%   The steps of Size literals that apply to a positive example, each with its descent. Of those that leave the same
%   subgoals, only the first is kept.
steps(Problem, Size, Steps) :-
    get_dict(modes, Problem, Modes),
    memo(steps(Modes, Size), Steps,
         ( findall(Step, step(Problem, Size, Step), Candidates),
           trie_new(Seen),
           forall(( between(2, Size, Next), Smaller is Next - 1, steps(Problem, Smaller, Old), member(_-Step, Old) ),
                  ignore(is_new(Problem, Seen, Step))),
           findall(Descent-Step, ( member(Descent-Step, Candidates), is_new(Problem, Seen, Step) ), Steps) )).

is_new(Problem, Seen, Step) :-
    still_working,
    problem{pos: Positives, neg: Negatives, patience: Inferences} :< Problem,
    step_goal(Problem, Step, Head-Child, Goal),
    bounded(findall(Head-Child, ( member(Head, Positives), Goal ), [Edge|Edges]), Inferences),
    ground([Edge|Edges]),
    bounded(findall(Head-Child, ( member(Head, Negatives), Goal ), More), Inferences),
    sort([Edge|Edges], Behaviour),
    variant_sha1(Behaviour-More, Digest),
    trie_insert(Seen, Digest).

step(Problem, Size, (Descent-Passed)-step(Body, Call)) :-
    problem{inputs: Inputs, outputs: Outputs, input_scope: Scope} :< Problem,
    ( Outputs == [] -> Down = Size ; between(1, Size, Up), Down is Size + 1 - Up ),
    descents(Problem, Down, Descents),
    Descents \== [],
    Side is max(Down, Size - Down - 1),
    scope_values(Scope, Side, Values),
    member(Descent-Passed, Descents),
    foldl(ascent(Problem, Values, Size), Outputs, Returned, Descent, Body),
    length(Body, Size),
    pairs_keys_values(Placed, Inputs, Passed),
    append(Placed, Returned, All),
    keysort(All, Sorted),
    pairs_keys_values(Sorted, _, Call).

%   The recursive call's output is the head's own, or an input of the literal, or of the chain of two, that gives it.
ascent(Problem, Values, Most, Output-Type, Output-Returned, Body0, Body) :-
    (   Returned = Output, Body = Body0
    ;   undone(Problem, Values, Most, 100, Output-Type, Returned-Type, Body0, Body)
    ;   undone(Problem, Values, Most, 100, Output-Type, Between, Body0, Body1),
        undone(Problem, Values, Most, 101, Between, Returned-Type, Body1, Body)
    ).

undone(Problem, Values, Most, Rank, Output-OutputType, Input-InputType, Body0, Body) :-
    problem{module: Module, operators: Operators} :< Problem,
    length(Body0, Used),
    Used < Most,
    get_dict(ops, Operators, Ops),
    member(op(Name, Modes), Ops),
    nth1(OutputAt, Modes, out(OutputType), InputModes),
    nth1(Hole, InputModes, in(InputType), SideModes),
    maplist(input_type, SideModes, SideTypes),
    ( Hole < OutputAt -> InputAt = Hole ; InputAt is Hole + 1 ),
    inversion(Module, Operators, op(Name, Modes), InputAt, How),
    Less is Most - 1,
    pick(SideTypes, Values, Less, Body0, Body1, Sides, _),
    Input = before(Name, Hole, Sides, Output),
    nth1(Hole, Needs, Input, Sides),
    nth1(OutputAt, Arguments, Output, Needs),
    ord_add_element(Body1, Rank-inverse(How, Input, Output, lit(Name, Arguments, Needs)), Body).

input_type(in(Type), Type).

%   A descent is Body-Passed. One that does not end on the examples is dropped, unless one test makes it end.
descents(Problem, Size, Descents) :-
    get_dict(modes, Problem, Modes),
    memo(descents(Modes, Size), Descents, findall(Descent, descent(Problem, Size, Descent), Descents)).

descent(Problem, Size, Body-Passed) :-
    moved(Problem, Size, Body-Passed),
    course(Problem, Body-Passed, Course),
    % On a graph with cycles, a program that may loop is still the best there is.
    (   Course == cycles
    ->  get_dict(starts, Problem, [Start|_]),
        \+ ( member(List, Start), is_list(List) ),
        ( Size =:= 1 -> true ; get_dict(tables, Problem, true) )
    ;   Course == ends
    ).
descent(Problem, 2, Body-Passed) :-
    moved(Problem, 1, Endless-Passed),
    course(Problem, Endless-Passed, grows),
    get_dict(input_scope, Problem, Scope),
    scope_tests(Scope, 1, Tests),
    member(Test, Tests),
    ord_union(Test, Endless, Body),
    course(Problem, Body-Passed, ends).

moved(Problem, Size, Body-Passed) :-
    problem{inputs: Inputs, modes: Modes, input_scope: Scope} :< Problem,
    findall(Type, member(in(Type), Modes), Types),
    scope_values(Scope, Size, Values),
    pick(Types, Values, Size, [], Body, Passed, _),
    length(Body, Size),
    forall(member(Name, Passed), memberchk(value(_, Name, _, _, 1), Values)),
    sort(Passed, Distinct),
    length(Inputs, Count),
    length(Distinct, Count).

%   Course is `ends`, `cycles` or `grows`, from the first few positive examples on which the descent moves at all.
course(Problem, Body-Passed, Course) :-
    still_working,
    problem{module: Module, inputs: Inputs, starts: Starts, patience: Inferences} :< Problem,
    append(Inputs, Passed, Names),
    literals_goal(Module, Body, Names, Variables, Goal),
    length(Inputs, Count),
    length(State, Count),
    append(State, Next, Variables),
    retractall(reduces(_, _)),
    assertz((reduces(State, Next) :- Goal)),
    bounded(findall(Start, ( member(Start, Starts), \+ \+ reduces(Start, _) ), Moving), Inferences),
    first(6, Moving, [Start|Others]),
    trie_new(Seen),
    (   bounded(findall(Trouble, once(( member(Each, [Start|Others]), trouble_from(Seen, Each, Trouble) )), Troubles),
                Inferences)
    ->  ( Troubles = [Course] -> true ; Course = ends )
    ;   Course = grows
    ).

trouble_from(Seen, Start, Trouble) :-
    term_size(Start, Size),
    foldl(add_magnitude, Start, Size, Extent),
    Depth is 100 + Extent,
    largest(Start, Largest),
    trouble(Seen, Depth, Largest, Start, Trouble).

% A number can be counted down, and an atom may be a node of a large graph.
add_magnitude(Value, Extent0, Extent) :-
    (   integer(Value) -> Extent is Extent0 + abs(Value)
    ;   atom(Value) -> Extent is Extent0 + 1000
    ;   Extent = Extent0
    ).

trouble(Seen, Depth, Largest, State, Trouble) :-
    (   trie_lookup(Seen, State, Mark)
    ->  Mark == open, Trouble = cycles
    ;   ( Depth =:= 0 ; term_size(State, Size), Size > Largest ; \+ ground(State) )
    ->  Trouble = grows
    ;   trie_insert(Seen, State, open),
        Left is Depth - 1,
        (   reduces(State, Next), trouble(Seen, Left, Largest, Next, Trouble)
        ;   trie_update(Seen, State, closed), fail
        )
    ).
