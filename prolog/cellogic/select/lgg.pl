:- module(cellogic_select_lgg,
          [ examples_group/2,           % +Examples, -Group
            covers/2,                   % +Bits, +Group
            covered_count/3,            % +Bits, +Group, -Count
            lgg/4                       % +Scope, +Features, +Group, -Literals
          ]).
:- use_module(library(apply), [foldl/4, include/3, partition/4]).
:- use_module(library(lists), [member/2, memberchk/2, reverse/2]).
:- use_module(library(pairs), [pairs_keys/2]).
:- use_module(library(solution_sequences), [limit/2]).
:- use_module('../support/sets', [union_bits/2]).
:- use_module(saturation, [feature_values/3]).
:- set_prolog_flag(optimise, true).

/** <module> Plotkin's least general generalization of bottom clauses

The lgg of some clauses takes one literal of the same predicate from each,
in every way, and anti-unifies them: a constant that all share stays, and
differing constants become a variable. Done plainly, that multiplies the
clauses' lengths. Here all the selections that give a variable are one
literal, since they subsume each other, and so the lgg is never longer than
the shortest bottom clause plus a literal per feature.

Plotkin's variable would match anything. Ours keeps the least general
constraints that hold of every example, which is what lets a rule have
ranges, sets of values and words:

  - constant(Value): every example has this value.
  - among(Values): every example has one of these.
  - from(Low), up_to(High): every example has a value this high, or this low.
  - like(Values): those of one row, in which any shared word or period must occur.

An example is a set of rows, as bits, and is covered when one of them is. It
has several rows when the user colored a row of a related table.
*/

most_constants(60).             % of one feature. Rows with thousands of related rows share as many values by chance.

%!  examples_group(+Examples:list(integer), -Group) is det.
%
%   Group tests one-row examples, which are nearly all, with a single AND.

examples_group(Examples, group(Singles, Bags, All)) :-
    partition(single_row, Examples, OneRow, Bags),
    union_bits(OneRow, Singles),
    union_bits(Examples, All).

single_row(Bits) :- popcount(Bits) =:= 1.

%!  covers(+Bits, +Group) is semidet.

covers(Bits, group(Singles, Bags, _)) :-
    Bits /\ Singles =:= Singles,
    meets_all(Bags, Bits).

meets_all([], _).
meets_all([Bag|Bags], Bits) :- Bag /\ Bits =\= 0, meets_all(Bags, Bits).

%!  covered_count(+Bits, +Group, -Count) is det.

covered_count(Bits, group(Singles, Bags, _), Count) :-
    Rows is popcount(Bits /\ Singles),
    count_met(Bags, Bits, Rows, Count).

count_met([], _, Count, Count).
count_met([Bag|Bags], Bits, Count0, Count) :-
    Count1 is Count0 + sign(Bag /\ Bits),
    count_met(Bags, Bits, Count1, Count).

%!  lgg(+Scope, +Features, +Group, -Literals:list(pair)) is det.
%
%   Literals pairs each feature that every example of Group has with the
%   list of its generalizations.

lgg(Scope, Features, Group, Literals) :-
    findall(Feature-Generalizations,
            ( member(Feature, Features),
              feature_values(Scope, Feature, Everyones),
              include(in_group(Group), Everyones, Pairs),
              arg(4, Feature, Type),
              findall(Found, generalization(Type, Pairs, Group, Found), Generalizations),
              Generalizations \== []
            ),
            Literals).

in_group(group(_, _, All), _-Bits) :- Bits /\ All =\= 0.

generalization(_, Pairs, Group, constant(Value)) :-
    findall(Rows-Shared, (member(Shared-Bits, Pairs), covers(Bits, Group), Rows is popcount(Bits)), Keyed),
    keysort(Keyed, Rarest),
    most_constants(Most),
    limit(Most, member(_-Value, Rarest)).
generalization(Type, Pairs, Group, among(Values)) :-
    Type \== moment,
    fewest_values(Pairs, Group, Chosen),
    Chosen = [_, _|_],
    sort(Chosen, Values).
generalization(Type, Pairs, Group, Bound) :-
    Type \== other,
    include(ordered, Pairs, Ascending),
    (   Bound = up_to(Value),
        first_to_cover(Ascending, Group, 0, Value)
    ;   Bound = from(Value),
        reverse(Ascending, Descending),
        first_to_cover(Descending, Group, 0, Value)
    ).
generalization(Type, Pairs, Group, like(Values)) :-
    Group = group(_, _, All),
    memberchk(Type, [text, moment, mixed]),
    first_to_cover(Pairs, Group, 0, _),
    First is 1 << lsb(All),
    include(in_group(group(_, _, First)), Pairs, Own),
    pairs_keys(Own, Values).

ordered(Value-_) :- \+ atom(Value), Value \= bool(_), Value \= error(_).

first_to_cover([Value-More|Pairs], Group, Bits0, Found) :-
    Bits is Bits0 \/ More,
    (   covers(Bits, Group) -> Found = Value ; first_to_cover(Pairs, Group, Bits, Found) ).

% A greedy set cover, in one pass from the commonest value down. It is exact where each example has one value.
fewest_values(Pairs, Group, Values) :-
    findall(Count-Pair, (member(Pair, Pairs), Pair = Value-Bits, Value \== '', covered_count(Bits, Group, Count)), Keyed),
    sort(1, @>=, Keyed, Commonest),
    foldl(take_if_new(Group), Commonest, cover(0, 0, []), cover(Covered, _, Values)),
    covers(Covered, Group).

take_if_new(Group, _-(Value-More), cover(Bits0, Count0, Values), Cover) :-
    Bits is Bits0 \/ More,
    covered_count(Bits, Group, Count),
    (   Count > Count0 -> Cover = cover(Bits, Count, [Value|Values]) ; Cover = cover(Bits0, Count0, Values) ).
