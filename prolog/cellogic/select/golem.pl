:- module(cellogic_select_golem,
          [ golem/3                     % +Problem, :OnBetter, -Ranked
          ]).
:- use_module(library(apply), [exclude/3, include/3, maplist/2, maplist/3]).
:- use_module(library(lists), [member/2, nth0/3]).
:- use_module(library(solution_sequences), [distinct/2, limit/2]).
:- use_module('../support/sets', [first/3]).
:- use_module(lgg, [examples_group/2]).
:- use_module(problem).
:- use_module(reduction, [best_first/4, reductions/5]).
:- use_module(saturation, [scope_all/2]).
:- set_prolog_flag(optimise, true).

/** <module> GOLEM's search for a set of clauses

One clause for all the wanted rows is tried first. Then pairs of examples are
sampled, and the reduced lgg of the best pair is extended with the examples
that it covers. Those are set aside, and the rest are learned in the same way.
*/

:- meta_predicate golem(+, 1, -).

pairs_sampled(6).
clause_cost(1.6).               % of each clause after the first
rules_kept(40).

%!  golem(+Problem, :OnBetter, -Ranked:list(pair)) is det.
%
%   Ranked holds `Score-item(Cost, ExampleBits, SampleBits, Alternatives)`,
%   best first, for rules that select every wanted row and no unwanted one.
%   OnBetter is called on an earlier ranking, where there is one.

golem(Problem, OnBetter, Ranked) :-
    problem_positives(Problem, Positives),
    one_clause_rules(Problem, Positives, Single),
    (   Single == [] -> true ; call(OnBetter, Single) ),
    with_split_rules(Problem, Positives, 2, Single, Rules),
    exclude(leaves_nothing_out(Problem), Rules, Ranked).

% Clauses that add up to the whole table are a long way to say "every row".
leaves_nothing_out(Problem, _-item(_, _, Sampled, _)) :-
    problem_negatives(Problem, 0),
    problem_sample(Problem, Sample),
    scope_all(Sample, Sampled).

rules(Problem, Positives, Ranked) :-
    one_clause_rules(Problem, Positives, Single),
    with_split_rules(Problem, Positives, 1, Single, Ranked).

one_clause_rules(Problem, Positives, Ranked) :-
    examples_group(Positives, Group),
    reductions(Problem, Group, Group, thorough, Clauses),
    maplist(clause_rule, Clauses, Rules),
    ranked(Problem, Group, Rules, Ranked).

clause_rule(item(Cost, Bits, Sampled, Conditions), item(Cost, Bits, Sampled, [Conditions])).

ranked(Problem, Group, Rules, Ranked) :-
    best_first(Problem, Group, Rules, Scored),
    rules_kept(Most),
    first(Most, Scored, Ranked).

with_split_rules(Problem, Positives, Branches, Single, Ranked) :-
    (   worth_splitting(Positives, Single)
    ->  examples_group(Positives, Group),
        findall(Rule,
                (   member(_-Rule, Single)
                ;   limit(Branches, first_clause(Problem, Positives, Single, Clause)),
                    split_rule(Problem, Positives, Clause, Rule)
                ),
                Rules),
        ranked(Problem, Group, Rules, Ranked)
    ;   Ranked = Single
    ).

% Two clauses cannot pay for themselves on three examples, nor beat one clause that is as cheap as two can be.
worth_splitting(_, []) :- !.
worth_splitting([_, _, _, _|_], [_-item(Cost, _, _, _)|_]) :- Cost > 7.

split_rule(Problem, Positives, Clause, Rule) :-
    Clause = item(Cost1, Bits1, Sampled1, Conditions),
    exclude(met_by(Bits1), Positives, Rest),
    (   Rest == []
    ->  clause_rule(Clause, Rule)
    ;   rules(Problem, Rest, Ranked),
        limit(4, member(_-item(Cost2, Bits2, Sampled2, Alternatives), Ranked)),
        clause_cost(Extra),
        Cost is Cost1 + Cost2 + Extra,
        Bits is Bits1 \/ Bits2,
        Sampled is Sampled1 \/ Sampled2,
        Rule = item(Cost, Bits, Sampled, [Conditions|Alternatives])
    ).

met_by(Bits, Example) :- Bits /\ Example =\= 0.

% The best clauses for a part of the examples. Beside a rule for them all, only those that beat chance count.
first_clause(Problem, Positives, Single, Clause) :-
    examples_group(Positives, Targets),
    findall(Seed, sampled_pair(Positives, Seed), Pairs),
    seed_clauses(Problem, Targets, quick, Pairs, FromPairs),
    (   FromPairs == [], Single == []
    ->  Positives = [First|_],
        once(( example_row(First, Row), seed_clauses(Problem, Targets, thorough, [[Row]], Scored), Scored \== [] ))
    ;   Scored = FromPairs
    ),
    limit(3, distinct(Covered,
                      ( member(Score-item(_, Bits, _, _), Scored),
                        include(met_by(Bits), Positives, Covered),
                        ( Single == [] -> true ; Covered \== Positives, Score < 2 ) ))),
    (   seed_clauses(Problem, Targets, thorough, [Covered], [Better-Extended|_]),
        Better < Score,
        Extended = item(_, Wider, _, _),
        ( Single == [] -> true ; \+ maplist(met_by(Wider), Positives) )
    ->  Clause = Extended
    ;   once(( member(Score-Clause, Scored), arg(2, Clause, Bits) ))
    ).

seed_clauses(Problem, Targets, Effort, Seeds, Scored) :-
    findall(Clause,
            ( member(Seed, Seeds),
              examples_group(Seed, Group),
              reductions(Problem, Group, Targets, Effort, Clauses),
              member(Clause, Clauses) ),
            Repeated),
    sort(4, @<, Repeated, Distinct),
    best_first(Problem, Targets, Distinct, Scored).

example_row(Example, Row) :-
    Example > 0,
    Lowest is 1 << lsb(Example),
    (   Row = Lowest ; Others is Example xor Lowest, example_row(Others, Row) ).

% Pairs at growing distances, spread over the examples. No random state is used, so that every run agrees.
sampled_pair(Positives, [First, Second]) :-
    length(Positives, Count),
    Count >= 2,
    pairs_sampled(Most),
    limit(Most, distinct(Pair,
                         ( between(0, 40, Draw),
                           I is (Draw*max(1, Count // Most)) mod Count,
                           J is (I + 1 + (Draw // 2) mod (Count - 1)) mod Count,
                           msort([I, J], Pair) ))),
    nth0(I, Positives, First),
    nth0(J, Positives, Second).
