:- module(cellogic_select_reduction,
          [ reductions/5,               % +Problem, +Group, +Targets, +Effort, -Clauses
            best_first/4                % +Problem, +Targets, +Items, -Scored
          ]).
:- use_module(library(apply), [include/3]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module(library(pairs), [map_list_to_pairs/3, pairs_values/2]).
:- use_module(library(solution_sequences), [distinct/2, limit/2]).
:- use_module(lgg, [covers/2]).
:- use_module(likelihood, [surprise/4]).
:- use_module(literals, [group_literals/4, pooled/2]).
:- use_module(problem).
:- use_module(saturation, [scope_all/2]).
:- set_prolog_flag(optimise, true).

/** <module> Clause reduction against the negatives

An lgg has hundreds of literals, nearly all true by chance. Reduction keeps a
few that rule out the unwanted rows. GOLEM takes the first such subset that it
meets; a beam here looks for the most probable ones.
*/

% effort(Effort, Literals, Beam, Depth): how many literals are kept, how wide the beam is, and how
% many conditions are tried once some clause rules out every unwanted row.
effort(thorough, 110, 12, 3).
effort(quick,     40,  4, 2).

condition_cost(0.9).            % of each condition after the first
mistake_cost(3.0).              % the guess, while searching, of what it takes to rule out one more unwanted row

%!  best_first(+Problem, +Targets, +Items, -Scored:list(pair)) is det.

best_first(Problem, Targets, Items, Scored) :-
    pooled(Items, Distinct),
    map_list_to_pairs(surprise(Problem, Targets), Distinct, Keyed),
    keysort(Keyed, Scored).

%!  reductions(+Problem, +Group, +Targets, +Effort, -Clauses) is det.
%
%   Clauses are subsets of the lgg of Group that select no unwanted row. They
%   are chosen for how well they explain Targets, of which Group is a part.

reductions(Problem, Group, Targets, Effort, Clauses) :-
    group_literals(Problem, Group, Effort, Every),
    effort(Effort, Most, Width, Depth),
    useful_literals(Problem, Targets, Most, Every, Literals),
    problem_examples(Problem, Examples),
    problem_sample(Problem, Sample),
    scope_all(Examples, Colored),
    scope_all(Sample, Everything),
    condition_cost(Cost),
    Free is -Cost,
    beam([item(Free, Colored, Everything, [])], search(Problem, Group, Targets, Literals, Width), Depth, [], Clauses).

% The most promising, and for each unwanted row that these let through, the cheapest that does not.
useful_literals(Problem, Targets, Most, Every, Literals) :-
    most_promising(Problem, Targets, Most, Every, Promising),
    problem_negatives(Problem, Negatives),
    still_covered(Promising, Negatives, Left),
    sort(1, @=<, Every, Cheapest),
    ruling_out(Cheapest, Left, Needed),
    append(Promising, Needed, Literals).

still_covered([], Left, Left).
still_covered([item(_, Bits, _, _)|Items], Left0, Left) :-
    Left1 is Left0 /\ Bits,
    still_covered(Items, Left1, Left).

ruling_out([], _, []).
ruling_out([Item|Items], Left0, Needed) :-
    arg(2, Item, Bits),
    Left is Left0 /\ Bits,
    (   Left =:= Left0 -> Needed = Rest ; Needed = [Item|Rest] ),
    ruling_out(Items, Left, Rest).

most_promising(Problem, Targets, Count, Items, Best) :-
    map_list_to_pairs(promise(Problem, Targets), Items, Keyed),
    keysort(Keyed, Sorted),
    pairs_values(Sorted, Ranked),
    findall(Item, limit(Count, distinct(Bits-Sampled, (member(Item, Ranked), Item = item(_, Bits, Sampled, _)))), Best).

promise(Problem, Targets, Item, Promise) :-
    surprise(Problem, Targets, Item, Score),
    problem_negatives(Problem, Negatives),
    arg(2, Item, Bits),
    mistake_cost(Each),
    Mistakes is popcount(Bits /\ Negatives),
    Promise is Score + Each*min(Mistakes, 2 + log(1 + Mistakes)).

beam(Open, Search, Depth, Found0, Found) :-
    (   ( Open == [] ; Depth =< 0, Found0 \== [] )
    ->  Found = Found0
    ;   findall(Longer, (member(Clause, Open), refinement(Search, Depth, Clause, Longer)), Repeated),
        sort(4, @<, Repeated, Refined),
        Search = search(Problem, _, Targets, _, Width),
        problem_negatives(Problem, Negatives),
        include(consistent(Negatives), Refined, Consistent),
        append(Consistent, Found0, Found1),
        most_promising(Problem, Targets, Width, Refined, Next),
        Less is Depth - 1,
        beam(Next, Search, Less, Found1, Found)
    ).

consistent(Negatives, item(_, Bits, _, _)) :- Bits /\ Negatives =:= 0.

% A condition earns its place by ruling out an unwanted row or, within the depth, by halving the selection.
refinement(search(Problem, Group, _, Literals, _), Depth,
           item(Cost0, Bits0, Sampled0, Conditions0), item(Cost, Bits, Sampled, Conditions)) :-
    problem_negatives(Problem, Negatives),
    Mistakes is Bits0 /\ Negatives,
    Count is popcount(Sampled0),
    condition_cost(Extra),
    member(item(More, Having, AlsoSampled, Condition), Literals),
    Bits is Bits0 /\ Having,
    Sampled is Sampled0 /\ AlsoSampled,
    (   Bits /\ Negatives =\= Mistakes -> true
    ;   Conditions0 == [] -> popcount(Sampled) < Count
    ;   Depth > 0, 2*popcount(Sampled) =< Count, Count > 0
    ),
    covers(Bits, Group),
    sort([Condition|Conditions0], Conditions),
    Cost is Cost0 + More + Extra.
