:- module(relational_facts,
          [ background_relations/5      % +Task, +Examples, -HeadTypes, -Relations, -Complete
          ]).
:- use_module(library(apply), [foldl/4, include/3, maplist/2, maplist/3, partition/4]).
:- use_module(library(lists), [append/3, member/2, nth1/3]).
:- use_module(library(pairs), [group_pairs_by_key/2]).
:- use_module('../coverage', [has_tables_only/1]).
:- use_module('../inference', [only_facts/2]).
:- autoload(saturation, [finite_tuples/3, saturated/5]).
:- set_prolog_flag(optimise, true).

/** <module> The background as typed relations

A relation is relation(Name, Types, Directions, Tuples), and a tuple is a list of values. A constant that the bias
declares is a relation of one tuple, named value(Constant). One named same(Place, Other) makes two arguments of the head
one variable.
*/

%!  background_relations(+Task, +Examples, -HeadTypes, -Relations, -Complete) is det.
%
%   Examples are tuples. Complete is `false` if some predicate is code, of which Relations hold only a part.

background_relations(Task, Examples, HeadTypes, Relations, Complete) :-
    task{module: Module, head: pred(_, _, Declared, _), body: Preds, constants: Constants} :< Task,
    maplist(listed_or_code(Module), Preds, Sorted),
    partition(is_relation, Sorted, Listed, Code),
    findall(relation(value(Value), [Type], [any], [[Value]]), member(Type-Value, Constants), Values),
    append(Listed, Values, Known),
    ( Code == [] -> Computed = [] ; saturated(Module, Code, Known, Declared-Examples, Computed) ),
    ( Code == [], has_tables_only(Task) -> Complete = true ; Complete = false ),
    append(Known, Computed, All),
    include(has_tuples, All, Held),
    typed([relation(head, Declared, [], Examples)|Held], [relation(_, HeadTypes, _, _)|Typed]),
    findall(Same, sameness(Task, HeadTypes, Examples, Same), Sames),
    append(Typed, Sames, Relations).

sameness(Task, Types, Examples, relation(same(One, Other), [Type, Type], [any, any], Tuples)) :-
    nth1(One, Types, Type),
    nth1(Other, Types, Type),
    One < Other,
    get_dict(pos, Task, Positives),
    \+ \+ ( member(Positive, Positives), arg(One, Positive, Value), arg(Other, Positive, Value) ),
    findall([Value, Value], ( member(Tuple, Examples), nth1(One, Tuple, Value), nth1(Other, Tuple, Value) ), All),
    sort(All, Tuples).

is_relation(relation(_, _, _, _)).

has_tuples(relation(_, _, _, [_|_])).

listed_or_code(Module, Pred, Sorted) :-
    Pred = pred(Name, Arity, Types, Directions),
    length(Tuple, Arity),
    Goal =.. [Name|Tuple],
    (   (   only_facts(Module, Name/Arity)
        ->  findall(Tuple, Module:Goal, Tuples),
            ground(Tuples)
        ;   \+ memberchk(in, Directions),
            finite_tuples(Module:Goal, 500_000, Tuples),
            Tuples \== []
        )
    ->  Sorted = relation(Name, Types, Directions, Tuples)
    ;   Sorted = Pred
    ).

%   Columns with no type get one, shared with the columns that hold some of the same values: no other join can succeed.
typed(Relations, Typed) :-
    (   member(relation(_, Types, _, _), Relations), memberchk(any, Types)
    ->  maplist(opened, Relations, Typed),
        foldl(column_values, Typed, Pairs, []),
        keysort(Pairs, Sorted),
        group_pairs_by_key(Sorted, Groups),
        maplist(share_type, Groups),
        maplist(arg(2), Typed, Columns),
        term_variables(Columns, Unnamed),
        foldl(name_type, Unnamed, 1, _)
    ;   Typed = Relations
    ).

opened(relation(Name, Given, Directions, Tuples), relation(Name, Types, Directions, Tuples)) :-
    maplist(open_type, Given, Types).

open_type(Given, Type) :- ( Given == any -> true ; Type = Given ).

column_values(relation(_, Types, _, Tuples), Pairs, Rest) :- foldl(tuple_values(Types), Tuples, Pairs, Rest).

tuple_values([], [], Pairs, Pairs).
tuple_values([Type|Types], [Value|Values], [Value-Type|Pairs], Rest) :- tuple_values(Types, Values, Pairs, Rest).

share_type(_-[Type|Types]) :- maplist(same_type(Type), Types).

same_type(Type, Other) :- ( Type = Other -> true ; true ).

name_type(found(Number), Number, Next) :- Next is Number + 1.
