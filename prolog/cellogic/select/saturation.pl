:- module(cellogic_select_saturation,
          [ saturate/4,                 % +Db, +Tree, +Rows, -Scope
            forget_scope/1,             % +Scope
            scope_all/2,                % +Scope, -Bits
            rows_bits/3,                % +Scope, +Rows, -Bits
            bits_rows/3,                % +Scope, +Bits, -Rows
            feature_values/3,           % +Scope, +Feature, -Pairs
            feature_spread/4,           % +Scope, +Feature, -Distinct, -Occurrences
            test_bits/4,                % +Scope, +Feature, +Test, -Bits
            condition_bits/3            % +Scope, +Condition, -Bits
          ]).
:- use_module(library(aggregate), [aggregate_all/3]).
:- use_module(library(apply), [foldl/4, maplist/3]).
:- use_module(library(lists), [last/2, member/2, memberchk/2]).
:- use_module('../background/aggregates', [sum_of/3]).
:- use_module('../background/comparisons', [period_bounds/3]).
:- use_module('../support/sets', [merged/2, union_bits/2]).
:- use_module(rules, [condition_rows/5, passes/2, path_goal/5, table_tuple/3, tuple_value/4]).
:- set_prolog_flag(optimise, true).

/** <module> The bottom clauses of many rows at once

The bottom clause of a row holds every literal `Feature = Value` that is
true of it or of the rows that it is joined to. A *scope* keeps the bottom
clauses of an ordered set of rows transposed: each literal once, with the
rows that have it as the bits of an integer.

Related rows are aggregated: a thousand invoice lines of one genre are one
literal, which is what keeps the lgg small.
*/

:- dynamic
    spread/3,                           % Key, Distinct, Occurrences
    block/5,                            % Key, Lowest, Highest, Bits, Block
    block_pairs/2,                      % Block, Pairs
    known_bits/4,                       % Hash, Id, Question, Bits
    scope_key/2.                        % Id, Key

% The sorted values of a feature are kept in blocks, so that a range looks inside two of them at most.
block_size(48).

%!  saturate(+Db, +Tree, +Rows:ordset, -Scope) is det.
%
%   Scope stays until forget_scope/1.

saturate(Db, Tree, Rows, scope(Id, Db, Table, Rows, All)) :-
    flag(cellogic_scope, Id, Id + 1),
    Tree = node(Table, _, _),
    table_tuple(Db, Table, Tuple),
    arg(1, Tuple, Row),
    numbered_bits(Rows, 0, RowBits),
    findall(Tuple-Bit, (member(Row-Bit, RowBits), Db:Tuple), Reached),
    length(Rows, Count),
    All is (1 << Count) - 1,
    saturate_node(Db, Id, Reached, Tree).

numbered_bits([], _, []).
numbered_bits([Row|Rows], Index, [Row-Bit|Pairs]) :-
    Bit is 1 << Index,
    Next is Index + 1,
    numbered_bits(Rows, Next, Pairs).

saturate_node(Db, Id, Reached, node(Table, Features, Branches)) :-
    table_tuple(Db, Table, Tuple),
    forall(member(feature(Number, _, Attribute, _, _), Features),
           ( attribute_pairs(Attribute, Db, Tuple, Reached, Pairs),
             store(Id, Number, Pairs) )),
    forall(member(Link-Node, Branches),
           ( follow(Db, Link, Tuple, Reached, Next),
             saturate_node(Db, Id, Next, Node) )).

attribute_pairs(column(Header), Db, Tuple, Reached, Pairs) :-
    tuple_value(Db, Tuple, Header, Value),
    once(( arg(Argument, Tuple, Found), Found == Value )),
    argument_pairs(Reached, Argument, Pairs).
attribute_pairs(count(Path), Db, Tuple, Reached, Pairs) :-
    path_goal(Db, Path, Tuple, _, Goal),
    findall(Count-Bits, (member(Tuple-Bits, Reached), aggregate_all(count, Goal, Count)), Pairs).
attribute_pairs(sum(Path, Header), Db, Tuple, Reached, Pairs) :-
    path_goal(Db, Path, Tuple, End, Goal),
    tuple_value(Db, End, Header, Value),
    findall(Sum-Bits, (member(Tuple-Bits, Reached), sum_of(Value, Goal, Sum)), Pairs).

argument_pairs([], _, []).
argument_pairs([Tuple-Bits|Reached], Argument, [Value-Bits|Pairs]) :-
    arg(Argument, Tuple, Value),
    argument_pairs(Reached, Argument, Pairs).

follow(Db, Link, Tuple, Reached, Next) :-
    arg(1, Link, Headers),
    maplist(tuple_value(Db, Tuple), Headers, Key),
    findall(Key-Bits, member(Tuple-Bits, Reached), Pairs),
    merged(Pairs, ByKey),
    path_goal(Db, [Link], Tuple, End, Goal),
    foldl(related(Key, End, Goal), ByKey, Next, []).

% The bits stay outside findall/3, which would copy them for every related row.
related(Key, End, Goal, Value-Bits, Next, Tail) :-
    findall(End, (Key = Value, Goal), Ends),
    foldl(with_bits(Bits), Ends, Next, Tail).

with_bits(Bits, End, [End-Bits|Tail], Tail).

store(Id, Number, Pairs) :-
    key(Id, Number, Key),
    assertz(scope_key(Id, Key)),
    merged(Pairs, Merged),
    length(Merged, Distinct),
    store_blocks(Merged, Key, 0, Occurrences),
    assertz(spread(Key, Distinct, Occurrences)).

key(Id, Number, Key) :- Key is Id*1000000 + Number.

store_blocks([], _, Occurrences, Occurrences).
store_blocks([Lowest-First|Pairs], Key, Count0, Count) :-
    block_size(Size),
    take_alike(Pairs, Lowest, Size, Taken, Rest),
    Members = [Lowest-First|Taken],
    last(Members, Highest-_),
    tally(Members, 0, Bits, Count0, Count1),
    flag(cellogic_block, Block, Block + 1),
    assertz(block(Key, Lowest, Highest, Bits, Block)),
    assertz(block_pairs(Block, Members)),
    store_blocks(Rest, Key, Count1, Count).

take_alike([Value-Bits|Pairs], Like, Room, [Value-Bits|Taken], Rest) :-
    Room > 1,
    alike(Like, Value),
    !,
    Less is Room - 1,
    take_alike(Pairs, Like, Less, Taken, Rest).
take_alike(Rest, _, _, [], Rest).

alike(Like, Value) :-
    (   number(Like) -> number(Value)
    ;   atom(Like) -> atom(Value)
    ;   functor(Like, Name, Arity), functor(Value, Name, Arity)
    ).

tally([], Bits, Bits, Count, Count).
tally([_-More|Pairs], Bits0, Bits, Count0, Count) :-
    Bits1 is Bits0 \/ More,
    Count1 is Count0 + popcount(More),
    tally(Pairs, Bits1, Bits, Count1, Count).

%!  forget_scope(+Scope) is det.

forget_scope(scope(Id, _, _, _, _)) :-
    forall(retract(scope_key(Id, Key)),
           ( retractall(spread(Key, _, _)),
             forall(retract(block(Key, _, _, _, Block)), retractall(block_pairs(Block, _))) )),
    retractall(known_bits(_, Id, _, _)).

%!  scope_all(+Scope, -Bits) is det.

scope_all(scope(_, _, _, _, All), All).

%!  rows_bits(+Scope, +Rows:ordset, -Bits) is det.
%
%   Rows outside Scope are passed over.

rows_bits(scope(_, _, _, Members, _), Rows, Bits) :- rows_bits(Rows, Members, 0, 0, Bits).

rows_bits([Row|Rows], [Member|Members], Index, Bits0, Bits) :-
    !,
    Next is Index + 1,
    (   Row > Member
    ->  rows_bits([Row|Rows], Members, Next, Bits0, Bits)
    ;   Row < Member
    ->  rows_bits(Rows, [Member|Members], Index, Bits0, Bits)
    ;   Bits1 is Bits0 \/ (1 << Index),
        rows_bits(Rows, Members, Next, Bits1, Bits)
    ).
rows_bits(_, _, _, Bits, Bits).

%!  bits_rows(+Scope, +Bits, -Rows:ordset) is det.

bits_rows(scope(_, _, _, Members, _), Bits, Rows) :- set_members(Members, 0, Bits, Rows).

set_members([], _, _, []).
set_members([Member|Members], Index, Bits, Rows) :-
    (   getbit(Bits, Index) =:= 1 -> Rows = [Member|Rest] ; Rows = Rest ),
    Next is Index + 1,
    set_members(Members, Next, Bits, Rest).

%!  feature_values(+Scope, +Feature, -Pairs:list(pair)) is det.
%
%   Pairs holds each value of Feature, in order, with the rows that have it.

feature_values(scope(Id, _, _, _, _), feature(Number, _, _, _, _), Pairs) :-
    key(Id, Number, Key),
    findall(Pair, (block(Key, _, _, _, Block), block_pairs(Block, Members), member(Pair, Members)), Pairs).

%!  feature_spread(+Scope, +Feature, -Distinct, -Occurrences) is det.

feature_spread(scope(Id, _, _, _, _), feature(Number, _, _, _, _), Distinct, Occurrences) :-
    key(Id, Number, Key),
    spread(Key, Distinct, Occurrences),
    !.

%!  test_bits(+Scope, +Feature, +Test, -Bits) is det.
%
%   Bits are the rows of Scope for which some value of Feature passes Test.

test_bits(scope(Id, _, _, _, _), feature(Number, _, _, _, _), Test, Bits) :-
    key(Id, Number, Key),
    remembered(Id, Key-Test, Bits, key_bits(Test, Key, Bits)).

%!  condition_bits(+Scope, +Condition, -Bits) is det.
%
%   As test_bits/4 for any condition, by running it on each row.

condition_bits(Scope, Condition, Bits) :-
    Scope = scope(Id, Db, Table, Rows, _),
    remembered(Id, Condition, Bits,
               ( condition_rows(Db, Table, Condition, Rows, Passing), rows_bits(Scope, Passing, Bits) )).

:- meta_predicate remembered(+, +, -, 0).

remembered(Id, Question, Bits, Goal) :-
    term_hash(Id-Question, Hash),
    (   known_bits(Hash, Id, Question, Known)
    ->  Bits = Known
    ;   once(Goal),
        assertz(known_bits(Hash, Id, Question, Bits))
    ).

key_bits(one_of(Values), Key, Bits) :-
    !,
    maplist(value_bits(Key), Values, BitSets),
    union_bits(BitSets, Bits).
key_bits(equal(Value), Key, Bits) :- !, value_bits(Key, Value, Bits).
key_bits(blank, Key, Bits) :- !, value_bits(Key, '', Bits).
key_bits(Test, Key, Bits) :-
    (   sides(Test, Lower, Upper) -> true ; Lower = unordered, Upper = unordered ),
    findall(Part, block_part(Key, Test, Lower, Upper, Part), Parts),
    union_bits(Parts, Bits).

value_bits(Key, Value, Bits) :-
    (   block(Key, Lowest, Highest, _, Block),
        Lowest @=< Value, Value @=< Highest,
        block_pairs(Block, Members),
        memberchk(Value-Found, Members)
    ->  Bits = Found
    ;   Bits = 0
    ).

block_part(Key, Test, Lower, Upper, Part) :-
    block(Key, Lowest, Highest, Bits, Block),
    within(Lower, Highest),
    within(Upper, Lowest),
    (   Lower \== unordered, passes(Test, Lowest), passes(Test, Highest)
    ->  Part = Bits
    ;   block_pairs(Block, Members),
        passing_bits(Members, Test, 0, Part)
    ).

within(unordered, _) :- !.
within(open, _) :- !.
within(Test, Value) :- passes(Test, Value).

passing_bits([], _, Bits, Bits).
passing_bits([Value-More|Pairs], Test, Bits0, Bits) :-
    (   passes(Test, Value) -> Bits1 is Bits0 \/ More ; Bits1 = Bits0 ),
    passing_bits(Pairs, Test, Bits1, Bits).

sides(at_least(Bound),    at_least(Bound),  open).
sides(more_than(Bound),   more_than(Bound), open).
sides(at_most(Bound),     open,             at_most(Bound)).
sides(less_than(Bound),   open,             less_than(Bound)).
sides(both(Lower, Upper), Lower,            Upper).
sides(during(Period),     at_least(Start),  less_than(End)) :- period_bounds(Period, Start, End).
