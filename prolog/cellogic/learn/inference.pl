:- module(learn_inference,
          [ own_predicates/2,           % +Module, -Indicators
            only_facts/2,               % +Module, +Indicator
            is_plain/1,                 % +Value
            inferred_types/4            % +Module, +Indicators, +Examples, -Types
          ]).
:- use_module(library(apply), [maplist/2, maplist/3]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module(library(ordsets), [ord_intersection/3]).

/** <module> What a bias would say, read off the facts and the examples */

%!  own_predicates(+Module, -Indicators) is det.
%   The predicates that have clauses in Module itself.
own_predicates(Module, Indicators) :-
    findall(Name/Arity,
            ( current_predicate(Name, Module:Head),
              \+ predicate_property(Module:Head, imported_from(_)),
              \+ sub_atom(Name, 0, _, _, $),
              predicate_property(Module:Head, number_of_clauses(Count)), Count > 0,
              functor(Head, Name, Arity) ),
            Found),
    sort(Found, Indicators).

%!  only_facts(+Module, +Indicator) is semidet.
%   The predicate is a table: its first clause is a ground fact, and it has no rule.
only_facts(Module, Name/Arity) :-
    functor(Head, Name, Arity),
    predicate_property(Module:Head, number_of_rules(0)),
    \+ predicate_property(Module:Head, foreign),
    ( call(Module:Head) -> ground(Head) ; true ).

%!  inferred_types(+Module, +Indicators, +Examples, -Types) is det.
%   Types has an Indicator-List for each table and target. Two arguments have one type if they share half the values
%   of the one that has fewer. Compound values, such as lists, get no type.
inferred_types(Module, Indicators, Examples, Types) :-
    findall(Indicator-Columns,
            (   member(Indicator, Indicators), only_facts(Module, Indicator),
                columns(Indicator, Row, Module:Row, Columns)
            ;   setof(Name/Arity, Example^( member(Example, Examples), functor(Example, Name, Arity) ), Targets),
                member(Indicator, Targets),
                columns(Indicator, Row, member(Row, Examples), Columns)
            ),
            Tables),
    all_columns(Tables, All),
    join_alike(All),
    name_types(All, 1),
    maplist(table_types, Tables, Types).

:- meta_predicate columns(+, -, 0, -).
columns(Name/Arity, Row, Source, Columns) :-
    functor(Row, Name, Arity),
    Row =.. [_|Arguments],
    maplist(column(Source), Arguments, Columns).

:- meta_predicate column(0, -, -).
column(Source, Argument, Type-Values) :-
    findall(Argument, Source, Found),
    sort(Found, Values),
    ( maplist(is_plain, Values) -> true ; Type = any ).

%!  is_plain(+Value) is semidet.
%   Value is a name or a number, and no list or other structure.
is_plain(Value) :- atomic(Value), Value \== [].

all_columns([], []).
all_columns([_-Columns|Tables], All) :- append(Columns, Rest, All), all_columns(Tables, Rest).

join_alike([]).
join_alike([Column|Columns]) :- maplist(join(Column), Columns), join_alike(Columns).

join(Type-Values, Other-Others) :-
    (   var(Type), var(Other), Type \== Other,
        ord_intersection(Values, Others, Shared),
        maplist(length, [Values, Others, Shared], [Size, OtherSize, Common]),
        Common > 0, 2 * Common >= min(Size, OtherSize)
    ->  Type = Other
    ;   true
    ).

name_types([], _).
name_types([Type-_|Columns], Number) :-
    ( var(Type) -> atom_concat(type, Number, Type), Next is Number + 1 ; Next = Number ),
    name_types(Columns, Next).

table_types(Indicator-Columns, Indicator-Types) :- findall(Type, member(Type-_, Columns), Types).
