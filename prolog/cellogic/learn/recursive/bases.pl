:- module(recursive_bases,
          [ example_bags/4,             % +Problem, +Examples, +Demand, -Bags
            producers/3,                % +Problem, +Size, -Producers
            base_candidates/5,          % +Problem, +Parts, +Bags, +Limits, -Bases
            hit_examples/2              % +Hits, -Count
          ]).
:- use_module(library(apply), [foldl/4]).
:- use_module(library(lists), [append/3, member/2, sum_list/2]).
:- use_module(library(ordsets), [ord_union/3]).
:- use_module(library(pairs), [group_pairs_by_key/2, map_list_to_pairs/3, pairs_values/2]).
:- use_module('../../support/effort', [bounded/2]).
:- use_module('../../support/sets', [first/3]).
:- use_module(literals, [head_goal/4, rule_cost/3]).
:- use_module(steps, [subgoals/3]).
:- use_module(vocabulary, [scope_producers/4]).
:- use_module(work, [memo/3, still_working/0]).
:- set_prolog_flag(optimise, true).

/** <module> Base clauses for the subgoals that the steps leave

An example becomes a bag, Bit-Subgoals, and a base clause proves it if it holds of any subgoal. Subgoals are numbered
from 0, the example itself. A base clause is a producer of the outputs, and tests that keep the negative examples out.

A candidate is candidate(Cost, Body, Proved, Hits): Proved has the bits of the positive examples, and Hits a
Bit-Number for each subgoal of a negative example that it holds of.
*/

beam(3).
most_tests(3).

%!  producers(+Problem, +Size, -Producers) is det.
%   The bodies that bind all outputs of the head, each output with at most Size literals.
producers(Problem, Size, Producers) :-
    problem{outputs: Outputs, input_scope: Scope, modes: Modes} :< Problem,
    memo(producers(Modes, Size), Producers,
         ( findall(Body, foldl(add_producer(Scope, Size), Outputs, [], Body), All), first(10_000, All, Producers) )).

add_producer(Scope, Size, Output, Body0, Body) :-
    scope_producers(Scope, Output, Size, Producers),
    member(Producer, Producers),
    ord_union(Body0, Producer, Body).

%!  example_bags(+Problem, +Examples, +Demand, -Bags) is semidet.
%   The bags under the steps in use. Demand is `any`, or Goals-Misses: then all but Misses of the examples must have a
%   subgoal for which one of the Head-Goal pairs holds. Most sets of steps fail this on the first, smallest example.
example_bags(Problem, Examples, Demand, Bags) :- bags(Examples, 1, Problem, Demand, Bags).

bags([], _, _, _, []).
bags([Example|Examples], Bit, Problem, Demand0, [Bit-Numbered|Bags]) :-
    subgoals(Problem, Example, Subgoals),
    demand_met(Demand0, Problem, Subgoals, Demand),
    numbered(Subgoals, 0, Numbered),
    Next is Bit << 1,
    bags(Examples, Next, Problem, Demand, Bags).

demand_met(any, _, _, any).
demand_met(Goals0-Misses0, Problem, Subgoals, Goals-Misses) :-
    get_dict(patience, Problem, Inferences),
    (   append(Before, [Head-Goal|After], Goals0),
        \+ \+ bounded(( member(Head, Subgoals), Goal ), Inferences)
    ->  append([Head-Goal|Before], After, Goals), Misses = Misses0
    ;   Misses0 > 0, Goals = Goals0, Misses is Misses0 - 1
    ).

numbered([], _, []).
numbered([Goal|Goals], Number, [Number-Goal|Numbered]) :- Next is Number + 1, numbered(Goals, Next, Numbered).

%!  base_candidates(+Problem, +Parts, +Bags, +Limits, -Bases) is det.
%   Parts is Producers-Tests, Bags is Positive-Negative, and Limits is Misses-Room. Bases cost less than Room, and
%   each proves all but Misses of the positive bags. No two prove and hit the same.
base_candidates(Problem, Producers-Tests, Bags, Limits, Bases) :-
    findall(Base, ( member(Producer, Producers), producer_base(Problem, Producer, Tests, Bags, Limits, Base) ), All),
    cheapest_distinct(All, Bases).

cheapest_distinct(Candidates, Distinct) :-
    sort(1, @=<, Candidates, Cheapest),
    map_list_to_pairs(behaviour, Cheapest, Pairs),
    sort(1, @<, Pairs, Unique),
    pairs_values(Unique, Kept),
    sort(1, @=<, Kept, Distinct).

behaviour(candidate(_, _, Proved, Hits), Proved-Hits).

producer_base(Problem, Producer, Tests, Positive0-Negative0, Misses0-Room, Base) :-
    length(Producer, Size),
    Size + 1 < Room,
    still_working,
    proves_most(Problem, Producer, Positive0, Misses0),
    narrowed(Problem, Producer, Positive0, Positive),
    narrowed(Problem, Producer, Negative0, Negative),
    length(Positive0, All),
    length(Positive, Left),
    Misses is Misses0 - (All - Left),
    candidate(Problem, Producer, Positive-Negative, Bare),
    most_tests(Depth),
    refinements(Depth, Problem, [Bare], Tests, Positive-Negative, Misses-Room, Refined),
    member(Base, [Bare|Refined]),
    arg(1, Base, Cost),
    Cost < Room.

%   Each round adds a test to the best few of the last round, from among the tests that did some good there. Of three
%   tests that keep all negative examples out, one keeps a third out, so a clause that gained less is not refined.
refinements(Depth, Problem, Parents, Tests, Bags, Limits, Refined) :-
    findall(Test-Child, ( member(Parent, Parents), refined(Problem, Parent, Tests, Bags, Limits, Test, Child) ), Pairs),
    pairs_values(Pairs, All),
    cheapest_distinct(All, Children),
    (   Depth > 1, Children \== []
    ->  Parents = [candidate(_, _, _, ParentHits)|_],
        hit_examples(ParentHits, Before),
        findall(Size-Test, ( member(Test-_, Pairs), length(Test, Size) ), Sized),
        sort(Sized, Sorted),
        pairs_values(Sorted, Useful),
        findall(Key-Child, ( member(Child, Children), promise(Child, Key), arg(4, Child, Hits),
                             hit_examples(Hits, Errors), Errors * Depth =< Before * (Depth - 1) ), Keyed),
        keysort(Keyed, Ranked),
        pairs_values(Ranked, Promising),
        beam(Width),
        first(Width, Promising, Beam),
        Left is Depth - 1,
        refinements(Left, Problem, Beam, Useful, Bags, Limits, Later),
        append(Children, Later, Refined)
    ;   Refined = Children
    ).

promise(candidate(Cost, _, Proved, [Hit|Hits]), Key) :-
    hit_examples([Hit|Hits], Errors),
    Key is Errors - 2 * popcount(Proved) + Cost / 2.

refined(Problem, candidate(Cost0, Body0, _, Hits0), Tests, Positive-Negative, Misses-Room, Test, Child) :-
    length(Body0, Size0),
    Size0 + 2 < Room,
    % Once the negative examples are out, a test is of use only if it lowers the cost.
    ( Hits0 == [] -> Cost0 > Size0 + 1.5, Below is min(Room, Cost0) ; Below = Room ),
    length(Hits0, Count0),
    get_dict(max_body, Problem, Most),
    Longest is min(Most, Below - 1.5),
    no_longer(Tests, Longest, Test),
    ord_union(Body0, Test, Body),
    length(Body, Size),
    Size > Size0, Size =< Longest,
    still_working,
    proves_most(Problem, Body, Positive, Misses),
    candidate(Problem, Body, Positive-Negative, Child),
    Child = candidate(Cost, _, _, Hits),
    Cost < Below,
    length(Hits, Count),
    ( Count < Count0 -> true ; Cost < Cost0 ).

no_longer([Test0|Tests], Longest, Test) :-
    length(Test0, Size),
    Size =< Longest,
    ( Test = Test0 ; no_longer(Tests, Longest, Test) ).

% Each of these loops over all the bags inside one call, so that the body is compiled once.
proves_most(Problem, Body, Bags, Misses) :-
    head_goal(Problem, Body, Head, Goal),
    get_dict(patience, Problem, Inferences),
    Missed = missed(0),
    bounded(\+ ( member(_-Subgoals, Bags),
                 \+ ( member(_-Head, Subgoals), Goal ),
                 one_too_many(Missed, Misses) ), Inferences).

one_too_many(Missed, Most) :- arg(1, Missed, Count), Next is Count + 1, nb_setarg(1, Missed, Next), Next > Most.

narrowed(_, [], Bags, Bags) :- !.
narrowed(Problem, Body, Bags, Narrowed) :-
    head_goal(Problem, Body, Head, Goal),
    get_dict(patience, Problem, Inferences),
    bounded(findall(Bit-(Number-Head),
                    ( member(Bit-Subgoals, Bags), member(Number-Head, Subgoals), \+ \+ Goal ), Pairs), Inferences),
    group_pairs_by_key(Pairs, Narrowed).

candidate(Problem, Body, Positive-Negative, candidate(Cost, Body, Proved, Hits)) :-
    head_goal(Problem, Body, Head, Goal),
    get_dict(patience, Problem, Inferences),
    bounded(findall(Bit, ( member(Bit-Subgoals, Positive), \+ \+ ( member(_-Head, Subgoals), Goal ) ), Bits),
            Inferences),
    bounded(findall(Bit-Number, ( member(Bit-Subgoals, Negative), member(Number-Head, Subgoals), \+ \+ Goal ), Hits),
            Inferences),
    sum_list(Bits, Proved),
    rule_cost(Problem, base(Body), Cost).

%!  hit_examples(+Hits, -Count) is det.
hit_examples(Hits, Count) :- sort(1, @<, Hits, Distinct), length(Distinct, Count).
