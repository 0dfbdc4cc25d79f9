:- module(cellogic_select_spellings,
          [ in_all_spellings/4          % +Problem, +Table, +Alternatives, -Widened
          ]).
:- use_module(library(apply), [include/3, maplist/3]).
:- use_module(library(lists), [member/2, memberchk/2]).
:- use_module(lgg, [covers/2, examples_group/2]).
:- use_module(problem, [problem_examples/2, problem_negatives/2, problem_positives/2]).
:- use_module(rules, [table_tuple/3, tuple_value/4]).
:- use_module('../support/sets', [union_bits/2]).
:- use_module(saturation, [condition_bits/3, scope_all/2]).

/** <module> "Oslo" means "oslo" and "OSLO" too, unless the colors say otherwise */

%!  in_all_spellings(+Problem, +Table, +Alternatives, -Widened) is det.
%
%   Each text that a rule compares with stands beside those in its column that differ from it in case alone.

in_all_spellings(Problem, Table, Alternatives, Widened) :-
    problem_examples(Problem, Scope),
    arg(2, Scope, Db),
    maplist(maplist(widened(Db, Table)), Alternatives, Tried),
    (   Tried \== Alternatives, fits(Problem, Scope, Tried) -> Widened = Tried ; Widened = Alternatives ).

widened(Db, Table, value(Header, Test), value(Header, one_of(Spellings))) :-
    ( Test = equal(Value), Values = [Value] ; Test = one_of(Values) ),
    findall(Lower, ( member(Text, Values), atom(Text), string_lower(Text, Lower) ), Lowered),
    Lowered \== [],
    table_tuple(Db, Table, Tuple),
    tuple_value(Db, Tuple, Header, Cell),
    findall(Cell, Db:Tuple, Cells),
    sort(Cells, Distinct),
    include(spelled_like(Values, Lowered), Distinct, Spellings),
    msort(Values, Own),
    Spellings \== Own,
    !.
widened(Db, _, some(Link, Conditions), some(Link, Widened)) :-
    !,
    arg(2, Link, Table),
    maplist(widened(Db, Table), Conditions, Widened).
widened(Db, Table, not(Condition), not(Widened)) :- !, widened(Db, Table, Condition, Widened).
widened(_, _, Condition, Condition).

spelled_like(Values, Lowered, Value) :-
    (   atom(Value) -> string_lower(Value, Lower), memberchk(Lower, Lowered) ; memberchk(Value, Values) ).

fits(Problem, Scope, Alternatives) :-
    maplist(clause_bits(Scope), Alternatives, BitSets),
    union_bits(BitSets, Bits),
    problem_negatives(Problem, Negatives),
    Bits /\ Negatives =:= 0,
    problem_positives(Problem, Positives),
    examples_group(Positives, Group),
    covers(Bits, Group).

clause_bits(Scope, [], Bits) :- scope_all(Scope, Bits).
clause_bits(Scope, [Condition|Conditions], Bits) :-
    condition_bits(Scope, Condition, Own),
    clause_bits(Scope, Conditions, Others),
    Bits is Own /\ Others.
