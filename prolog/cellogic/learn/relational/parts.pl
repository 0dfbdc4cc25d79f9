:- module(relational_parts,
          [ example_parts/4,            % +HeadTypes, +Relations, +Unfit, -Parts
            coded_rows/5                % +Parts, +Owners, +Types, +Tuples, -Rows
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [member/2, nth1/3, nth1/4]).
:- use_module(library(pairs), [group_pairs_by_key/2, pairs_keys_values/3]).
:- set_prolog_flag(optimise, true).

/** <module> Things that belong to one example, such as the cars of a train

Such a part is renamed to its rank within its owner. The first cars of all trains are then one value, and a table has a
row for each rank, with a bit for each example, where it had a row for each car.
*/

fewest_owners(6).

%!  example_parts(+HeadTypes, +Relations, +Unfit, -Parts) is det.
%
%   Parts is parts(Place, Root, Types, Trie): values of Types belong to the head's argument at Place, of type Root, and
%   Trie takes Type-Value to Owner-Rank. Place is 0 if there are none. The types in Unfit keep their values.

example_parts(HeadTypes, Relations, Unfit, Parts) :-
    (   nth1(Place, HeadTypes, Root, Others),
        \+ memberchk(Root, Others),
        trie_new(Trie),
        grown(Relations, [HeadTypes, Unfit], parts(Place, Root, [], Trie), Parts),
        Parts = parts(_, _, [_|_], _)
    ->  true
    ;   Parts = parts(0, none, [], none)
    ).

grown(Relations, Barred, parts(Place, Root, Types, Trie), Parts) :-
    (   member(relation(_, Columns, _, Tuples), Relations),
        nth1(From, Columns, Holder),
        memberchk(Holder, [Root|Types]),
        nth1(To, Columns, Type),
        \+ ( member(List, [Types|Barred]), memberchk(Type, List) ),
        Wider = parts(Place, Root, [Type|Types], Trie),
        owned(Wider, Columns, From, To, Tuples, Pairs)
    ->  ranked(Pairs, Type, Trie),
        (   forall(member(Relation, Relations), stays_at_home(Wider, Type, Relation))
        ->  grown(Relations, Barred, Wider, Parts)
        ;   grown(Relations, [[Type]|Barred], parts(Place, Root, Types, Trie), Parts)
        )
    ;   Parts = parts(Place, Root, Types, Trie)
    ).

owned(Parts, Columns, From, To, Tuples, Groups) :-
    nth1(From, Columns, Holder),
    length(Columns, Arity),
    length(Tuple, Arity),
    nth1(From, Tuple, Held),
    nth1(To, Tuple, Value),
    findall(Owner-Value, ( member(Tuple, Tuples), owner(Parts, Holder, Held, Owner) ), All),
    sort(2, @<, All, ByValue),
    sort(All, Pairs),
    length(ByValue, Count),
    length(Pairs, Count),
    group_pairs_by_key(Pairs, Groups),
    length(Groups, Owners),
    fewest_owners(Fewest),
    Owners >= Fewest.

owner(parts(_, Root, _, Trie), Type, Value, Owner) :-
    ( Type == Root -> Owner = Value ; trie_lookup(Trie, Type-Value, Owner-_) ).

ranked(Groups, Type, Trie) :-
    forall(( member(Owner-Values, Groups), nth1(Rank, Values, Value) ), trie_insert(Trie, Type-Value, Owner-Rank)).

% No fact ties the parts of two owners, and hardly any that could lead to a part speaks of one with no owner.
stays_at_home(Parts, Type, relation(_, Columns, _, Tuples)) :-
    (   Columns = [_, _|_], memberchk(Type, Columns)
    ->  Parts = parts(_, Root, Types, _),
        pairs_keys_values(Pairs, Columns, Tuple),
        tied(Pairs, [Root|Types], Tied),
        findall(Owners,
                ( member(Tuple, Tuples), \+ same_owner(Tied, Parts, _), maplist(any_owner(Parts), Tied, Owners) ),
                Strays),
        forall(member(Owners, Strays), sort(Owners, [[]])),
        length(Strays, Few),
        length(Tuples, Many),
        Few * 20 =< Many
    ;   true
    ).

tied([], _, []).
tied([Type-Value|Pairs], Types, Tied) :-
    ( memberchk(Type, Types) -> Tied = [Type-Value|Rest] ; Tied = Rest ),
    tied(Pairs, Types, Rest).

same_owner([], _, _).
same_owner([Type-Value|Tied], Parts, Owner) :- owner(Parts, Type, Value, Owner), same_owner(Tied, Parts, Owner).

any_owner(Parts, Type-Value, Owners) :- ( owner(Parts, Type, Value, Owner) -> Owners = [Owner] ; Owners = [] ).

%!  coded_rows(+Parts, +Owners, +Types, +Tuples, -Rows) is det.
%
%   Rows are Tuple-Bits, with parts renamed, and the bits of their owner's examples, which the trie Owners gives. A
%   tuple with no part holds for every example, which is written -1.

coded_rows(parts(_, _, Owned, Trie), Owners, Types, Tuples, Rows) :-
    coding(Types, Owned, Tuple, Coded, Lookups),
    (   Lookups == []
    ->  findall(Tuple-(-1), member(Tuple, Tuples), Rows)
    ;   findall(Coded-Bits,
                ( member(Tuple, Tuples), ranks(Lookups, Trie, Owner), trie_lookup(Owners, Owner, Bits) ),
                Rows)
    ).

coding([], _, [], [], []).
coding([Type|Types], Owned, [Value|Values], [Code|Codes], Lookups) :-
    ( memberchk(Type, Owned) -> Lookups = [rank(Type-Value, Code)|Rest] ; Code = Value, Lookups = Rest ),
    coding(Types, Owned, Values, Codes, Rest).

ranks([], _, _).
ranks([rank(Key, Rank)|Lookups], Trie, Owner) :- trie_lookup(Trie, Key, Owner-Rank), ranks(Lookups, Trie, Owner).
