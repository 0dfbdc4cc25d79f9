:- module(cellogic_select_literals,
          [ group_literals/4,           % +Problem, +Group, +Effort, -Literals
            pooled/2                    % +Items, -Pooled
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [append/2, append/3, member/2, memberchk/2]).
:- use_module(library(occurs), [sub_term/2]).
:- use_module(library(pairs), [group_pairs_by_key/2, map_list_to_pairs/3, pairs_values/2]).
:- use_module(library(solution_sequences), [limit/2, order_by/2]).
:- use_module(features, [fans_out/1, feature_condition/3, path_condition/3]).
:- use_module(lgg, [covers/2, lgg/4]).
:- use_module(prior, [generalized_test/4, shape_cost/5]).
:- use_module(problem).
:- use_module(saturation, [condition_bits/3, feature_values/3, scope_all/2, test_bits/4]).
:- set_prolog_flag(optimise, true).

/** <module> The body of an lgg, as conditions with their costs and coverage

Literals, clauses and whole rules have one form:
`item(Cost, ExampleBits, SampleBits, Content)`.
*/

negation_cost(2.8).

%!  group_literals(+Problem, +Group, +Effort, -Literals) is det.
%
%   Each of Literals holds for every example of Group. With an Effort of
%   `thorough` there are also negations, and pairs of conditions on one
%   related row; with `quick` there are not.

group_literals(Problem, Group, Effort, Literals) :-
    findall(Literal, lgg_literal(Problem, Group, Effort, Literal), Plain),
    (   Effort == thorough
    ->  findall(Literal, negated_literal(Problem, Group, Literal), Negated),
        pooled(Plain, Distinct),
        same_row_literals(Problem, Group, Distinct, Joint),
        append([Plain, Negated, Joint], All)
    ;   All = Plain
    ),
    pooled(All, Literals).

lgg_literal(Problem, Group, Effort, Literal) :-
    problem_examples(Problem, Examples),
    problem_features(Problem, Features),
    lgg(Examples, Features, Group, Lgg),
    member(Feature-Generalizations, Lgg),
    arg(4, Feature, Type),
    generalized_test(Type, Generalizations, Test, Shape),
    worth_trying(Effort, Shape),
    test_bits(Examples, Feature, Test, Bits),
    covers(Bits, Group),
    priced_literal(Problem, Feature, Test, Shape, Bits, Literal).

worth_trying(thorough, _).
worth_trying(quick, Operator-Argument) :-
    Operator \== range,
    Operator \== any_case,
    \+ ( Argument = [Choices], Choices > 200 ).

priced_literal(Problem, Feature, Test, Shape, Bits, item(Cost, Bits, Sampled, Condition)) :-
    problem_sample(Problem, Sample),
    test_bits(Sample, Feature, Test, Sampled),
    shape_cost(Shape, Sample, Feature, Sampled, TestCost),
    feature_condition(Feature, Test, Condition),
    arg(5, Feature, FeatureCost),
    (   Feature = feature(_, _, count(_), _, _), \+ sub_term(count(_, _), Condition)
    ->  Cost is FeatureCost + 1.5         % "has some" or "has none", which needs no number
    ;   Cost is FeatureCost + TestCost
    ).

% What unwanted rows have and no wanted one does.
negated_literal(Problem, Group, item(Cost, Bits, Sampled, not(Condition))) :-
    problem_examples(Problem, Examples),
    problem_sample(Problem, Sample),
    scope_all(Examples, Colored),
    scope_all(Sample, Everything),
    unwanted_test(Problem, Group, Feature, Test, Shape),
    test_bits(Examples, Feature, Test, Having),
    Bits is Colored xor Having,
    covers(Bits, Group),
    priced_literal(Problem, Feature, Test, Shape, Having, item(Plain, _, Others, Condition)),
    Condition \= not(_),
    Sampled is Everything xor Others,
    negation_cost(Extra),
    Cost is Plain + Extra.

unwanted_test(Problem, Group, Feature, Test, Shape) :-
    problem_negatives(Problem, Negatives),
    Negatives =\= 0,
    problem_examples(Problem, Examples),
    problem_features(Problem, Features),
    (   lgg(Examples, Features, group(Negatives, [], Negatives), Lgg),
        member(Feature-Generalizations, Lgg),
        Feature = feature(_, Path, column(_), Type, _),
        generalized_test(Type, Generalizations, Test, Shape),
        negatable(Shape, Path)
    ;   member(Feature, Features),
        Feature = feature(_, Path, column(_), Type, _),
        scope_all(Examples, Colored),
        feature_values(Examples, Feature, Pairs),
        (   Path == [] -> Most = 8 ; Most = 2 ),
        limit(Most, order_by([desc(Count)],
                             ( member(Value-Bits, Pairs),
                               Value \== '',
                               Count is popcount(Bits /\ Negatives),
                               Count > 0,
                               Rest is Colored xor Bits,
                               covers(Rest, Group) ))),
        Bits /\ Negatives =\= Negatives,
        generalized_test(Type, [constant(Value)], Test, Shape),
        Test \== filled
    ).

% The opposite of a bound on a single value is another bound, and that of `blank` is `filled`.
negatable(Operator-_, Path) :-
    (   memberchk(Operator, [equal, one_of, word, period]) -> true
    ;   memberchk(Operator, [bound, blank]), fans_out(Path)
    ).

%   "An invoice of 2023 above 15" says more than "an invoice of 2023, and an
%   invoice above 15". Such pairs are tried where they rule out more unwanted rows.

same_row_literals(Problem, Group, Literals, Joint) :-
    findall(Prefix-(Cost-part(Bits, Inner)),
            ( member(item(Cost, Bits, _, Condition), Literals), fanning(Condition, Prefix, Inner) ),
            Keyed),
    keysort(Keyed, Sorted),
    group_pairs_by_key(Sorted, ByPrefix),
    problem_sample(Problem, Sample),
    findall(item(Cost, Bits, Sampled, Condition),
            ( member(Prefix-Parts, ByPrefix),
              limit(3, order_by([asc(Rank)], joint(Problem, Group, Prefix, Parts, Rank, Cost-Bits, Condition))),
              condition_bits(Sample, Condition, Sampled) ),
            Joint).

fanning(some(Link, [Condition]), [Link|Path], Inner) :-
    (   fans_out([Link]) -> Path = [], Inner = Condition ; fanning(Condition, Path, Inner) ).

joint(Problem, Group, Prefix, Parts, Rank, Cost-Bits, Condition) :-
    problem_examples(Problem, Examples),
    problem_negatives(Problem, Negatives),
    keysort(Parts, Cheapest),
    findall(Part, limit(14, member(Part, Cheapest)), Tried),
    append(_, [Cost1-part(Bits1, Inner1)|Later], Tried),
    member(Cost2-part(Bits2, Inner2), Later),
    Apart is Bits1 /\ Bits2 /\ Negatives,
    Apart =\= 0,
    path_condition(Prefix, [Inner1, Inner2], Condition),
    condition_bits(Examples, Condition, Bits),
    covers(Bits, Group),
    Bits /\ Negatives =\= Apart,
    Cost is Cost1 + Cost2 - 0.5,
    Rank is Cost + 3*popcount(Bits /\ Negatives).

%!  pooled(+Items, -Pooled) is det.
%
%   Items that select the same rows become one: the cheapest, with the
%   probability of them all.

pooled(Items, Pooled) :-
    map_list_to_pairs(coverage, Items, Keyed),
    keysort(Keyed, Sorted),
    group_pairs_by_key(Sorted, Groups),
    pairs_values(Groups, Alike),
    maplist(pool, Alike, Pooled).

coverage(item(_, Bits, Sampled, _), Bits-Sampled).

pool([Item], Item) :- !.
pool(Items, item(Cost, Bits, Sampled, Content)) :-
    sort(1, @=<, Items, [item(Least, Bits, Sampled, Content)|Others]),
    add_chances(Others, Least, 1, Chance),
    Cost is Least - log(Chance).

add_chances([], _, Chance, Chance).
add_chances([item(Cost, _, _, _)|Items], Least, Chance0, Chance) :-
    Chance1 is Chance0 + exp(max(-50, Least - Cost)),
    add_chances(Items, Least, Chance1, Chance).
