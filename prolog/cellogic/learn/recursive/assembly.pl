:- module(recursive_assembly,
          [ assemble/3                  % +Problem, +Steps, +Reach
          ]).
:- use_module(library(apply), [exclude/3, foldl/4, maplist/3]).
:- use_module(library(lists), [append/3, member/2, reverse/2]).
:- use_module(library(pairs), [pairs_values/2]).
:- use_module('../../support/sets', [first/3]).
:- use_module('../outcome', [limit_hit/1]).
:- use_module(bases, [base_candidates/5, example_bags/4, hit_examples/2, producers/3]).
:- use_module(guards, [guarded_steps/7]).
:- use_module(literals, [head_goal/4, rule_clause/3, rule_cost/3]).
:- use_module(referee, [cost_to_beat/1, error_cost/2, prefer_a_function/2, submit/3, until_unrefuted/2]).
:- use_module(steps, [use_steps/2]).
:- use_module(vocabulary, [scope_tests/3]).
:- use_module(work, [memo/3]).

/** <module> From a set of steps to whole programs

The main base clause comes first. The steps then get guards, if they lead negative examples to it, and further base
clauses take the positive examples that are left.
*/

main_bases(3).
bases_to_guard(5).

%!  assemble(+Problem, +Steps, +Reach) is det.
%   Submit the best programs that have Steps. Reach is reach(Producer, Test, Share): the most literals in a producer and
%   in a test, and the share of the positive examples that the main base clause must prove.
assemble(Problem, Steps, Reach) :-
    cost_to_beat(Before),
    until_unrefuted(Problem, programs(Steps, Reach)),
    cost_to_beat(After),
    % A function is most often a stricter base clause away.
    ( After < Before -> prefer_a_function(Problem, assemble_closed(Steps, Reach)) ; true ).

assemble_closed(Steps, Reach, Problem) :- until_unrefuted(Problem, programs(Steps, Reach)).

programs(Steps, reach(ProducerSize, TestSize0, Share0), Problem) :-
    problem{pos: Pos, neg: Neg, head_scope: Scope, slack: Slack} :< Problem,
    room(Problem, Steps, Room),
    clauses_left(Problem, Steps, Room, Clauses),
    Clauses > 0,
    % The largest of a few clauses proves its share of the examples, so a second look for smaller shares may be idle.
    Share is max(Share0, 1 / Clauses),
    ( Share0 < 0.5, TestSize0 > 1 -> Clauses > 1 ; true ),
    Longest is ceiling(Room) - 2,
    TestSize is min(TestSize0, Longest),
    ProducerSize1 is min(ProducerSize, Longest),
    producers(Problem, ProducerSize1, Producers),
    length(Pos, Count),
    positive_bags(Problem, Steps, ProducerSize1-Producers, Positive),
    example_bags(Problem, Neg, any, Negative),
    scope_tests(Scope, TestSize, Tests),
    Misses is Count - max(1, ceiling(Share * (1 - Slack) * Count)),
    Parts = Producers-Tests,
    base_candidates(Problem, Parts, Positive-Negative, Misses-Room, Bases),
    sound_first(Problem, Bases, Sound),
    main_bases(Width),
    first(Width, Sound, Main),
    forall(member(Base, Main), completed(Problem, Steps, Parts, Positive-Negative, [Base])),
    Steps \== [],
    to_guard(Problem, Bases, Reached),
    forall(guarded_steps(Problem, Steps, TestSize0, Reached, Positive-Negative, room(Problem, Steps),
                         guarded(Guarded, Base)),
           ignore(with_guards(Problem, Guarded, Parts, Base))).

%   Fails unless the steps lead the positive examples to subgoals whose outputs some producer gives.
positive_bags(Problem, Steps, Size-Producers, Bags) :-
    problem{modes: Modes, pos: Pos, slack: Slack} :< Problem,
    (   Steps == []
    ->  use_steps(Problem, Steps),
        example_bags(Problem, Pos, any, Bags)
    ;   length(Pos, Count),
        Misses is truncate(Slack * Count),
        memo(viable(Modes, Size, Misses, Steps), Viable,
             (   memo(producer_goals(Modes, Size), Goals,
                      findall(Head-Goal, ( member(Body, Producers), head_goal(Problem, Body, Head, Goal) ), Goals)),
                 use_steps(Problem, Steps),
                 example_bags(Problem, Pos, Goals-Misses, Bags)
             ->  Viable = true
             ;   Viable = false
             )),
        Viable == true,
        ( nonvar(Bags) -> true ; use_steps(Problem, Steps), example_bags(Problem, Pos, any, Bags) )
    ).

room(Problem, Rules, Room) :- rules_cost(Problem, Rules, Cost), cost_to_beat(Bound), Room is Bound - Cost.

rules_cost(Problem, Rules, Cost) :- foldl(add_cost(Problem), Rules, 0, Cost).

add_cost(Problem, Rule, Cost0, Cost) :- rule_cost(Problem, Rule, Own), Cost is Cost0 + Own.

clauses_left(Problem, Rules, Room, Clauses) :-
    length(Rules, Used),
    Clauses is min(Problem.max_clauses - Used, (ceiling(Room) - 1) // 2).

%   The candidates that prove no more negative examples than noise explains, those that gain most first.
sound_first(Problem, Bases, Sound) :-
    tolerated(Problem, Most),
    error_cost(Problem.task, Each),
    findall(Loss-Base, ( member(Base, Bases), Base = candidate(Cost, _, Proved, Hits),
                         hit_examples(Hits, Errors), Errors =< Most,
                         Loss is Cost + Each * Problem.scale * (Errors - popcount(Proved)), Loss < 0 ), Keyed),
    keysort(Keyed, Ranked),
    pairs_values(Ranked, Sound).

tolerated(Problem, Errors) :- length(Problem.neg, Count), Errors is truncate(Problem.noise * Count).

%   No guard on a step helps a base clause that holds of a negative example itself.
to_guard(Problem, Bases, Reached) :-
    tolerated(Problem, Most),
    findall(Key-Base, ( member(Base, Bases), Base = candidate(Cost, _, Proved, Hits), Hits \== [],
                        findall(Bit, member(Bit-0, Hits), Direct), length(Direct, Errors), Errors =< Most,
                        length(Hits, Count), Loss is Cost + 2 * (Errors - popcount(Proved)), Key = Loss-Count ), Keyed),
    keysort(Keyed, Ranked),
    pairs_values(Ranked, All),
    bases_to_guard(Width),
    first(Width, All, Some),
    sort(1, @=<, Some, Reached).

with_guards(Problem, Steps, Parts, candidate(_, Body, _, _)) :-
    use_steps(Problem, Steps),
    example_bags(Problem, Problem.pos, any, Positive),
    example_bags(Problem, Problem.neg, any, Negative),
    length(Positive, Count),
    base_candidates(Problem, [Body]-[], Positive-Negative, Count-10_000, [Base]),
    completed(Problem, Steps, Parts, Positive-Negative, [Base]).

%   Add, for the positive examples that are left, the base clause that gains most, for as long as one does.
completed(Problem, Steps, Parts, Positive-Negative, Bases) :-
    Bases = [candidate(_, _, Proved, _)|_],
    exclude(in_set(Proved), Positive, Left),
    findall(base(Body), member(candidate(_, Body, _, _), Bases), Reversed),
    reverse(Reversed, BaseRules),
    append(BaseRules, Steps, Rules),
    length(Left, Count),
    (   Count > 0,
        room(Problem, Rules, Room),
        clauses_left(Problem, Rules, Room, Clauses),
        Clauses > 0,
        Misses is Count - max(1, ceiling((1 - 2 * Problem.slack) * Count / Clauses)),
        base_candidates(Problem, Parts, Left-Negative, Misses-Room, Candidates),
        sound_first(Problem, Candidates, [Next|_])
    ->  ( Problem.noise > 0 -> offer(Problem, Rules, Count) ; true ),
        completed(Problem, Steps, Parts, Left-Negative, [Next|Bases])
    ;   offer(Problem, Rules, Count),
        ( Count > 0, length(Rules, Most), get_dict(max_clauses, Problem, Most) -> limit_hit(max_clauses(Most)) ; true )
    ).

in_set(Bits, Bit-_) :- Bit /\ Bits =\= 0.

offer(Problem, Rules, Missed) :-
    rules_cost(Problem, Rules, Cost),
    error_cost(Problem.task, Each),
    cost_to_beat(Bound),
    (   Cost + Each * Missed < Bound,
        maplist(rule_clause(Problem), Rules, Clauses)
    ->  submit(Problem, Clauses, Cost)
    ;   true
    ).
