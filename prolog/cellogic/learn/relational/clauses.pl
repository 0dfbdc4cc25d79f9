:- module(relational_clauses,
          [ runnable/3,                 % +Space, +Literals, +Bound
            may_add/2,                  % +Space, +Type
            fits/2,                     % +Space, +Literals
            unbound_outputs/3,          % +Space, +Literals, -Places
            prolog_clause/3,            % +Space, +Literals, -Clause
            components/2                % +Literals, -Components
          ]).
:- use_module(library(apply), [exclude/3, include/3, maplist/3, maplist/4, partition/4]).
:- use_module(library(lists), [append/3, member/2, nth1/3, nth1/4, same_length/2]).
:- use_module(library(prolog_code), [comma_list/2]).
:- use_module('../outcome', [within_limit/3]).
:- use_module(space, [literal_variables/2, mentions/2]).
:- set_prolog_flag(optimise, true).

/** <module> From a set of literals to a clause that the bias allows and Prolog can run */

%!  runnable(+Space, +Literals, +Bound) is semidet.
%   Some order gives each literal its inputs, if the head's arguments and those in Bound are known.
runnable(_, [], _) :- !.
runnable(Space, Literals, Bound) :-
    nth1(_, Literals, Literal, Rest),
    ready(Space, [], Bound, Literal),
    !,
    literal_arguments(Literal, Arguments),
    append(Arguments, Bound, More),
    runnable(Space, Rest, More).

literal_arguments(lit(_, Arguments), Arguments).
literal_arguments(test(_, Argument, _), [Argument]).

% Outputs are the places of the head that count as unknown until a literal binds them.
ready(_, Outputs, Bound, test(_, Argument, _)) :- known(Outputs, Bound, Argument).
ready(Space, Outputs, Bound, lit(Relation, Arguments)) :-
    get_dict(relations, Space, Relations),
    arg(Relation, Relations, relation(_, _, Directions, _)),
    inputs_known(Directions, Arguments, Outputs, Bound),
    get_dict(parts, Space, parts(Root, _, Owned, _)),
    anchored(Owned, Root, Bound, Arguments).

inputs_known([], [], _, _).
inputs_known([Direction|Directions], [Argument|Arguments], Outputs, Bound) :-
    ( Direction == in -> known(Outputs, Bound, Argument) ; true ),
    inputs_known(Directions, Arguments, Outputs, Bound).

known(Outputs, Bound, Argument) :-
    ( Argument = h(Place), \+ memberchk(Place, Outputs) -> true ; among(Bound, Argument) ).

among(Arguments, Argument) :- member(Other, Arguments), Other == Argument, !.

% The tables know only the example's own parts, so a part must be reached from the example.
anchored(Owned, Root, Bound, Arguments) :-
    (   member(v(_, Type), Arguments), memberchk(Type, Owned)
    ->  once(( member(Argument, Arguments),
               ( Argument = v(_, Own) -> memberchk(Own, Owned), among(Bound, Argument) ; Argument == h(Root) ) ))
    ;   true
    ).

%!  may_add(+Space, +Type) is semidet.
%   A clause may have a variable of Type besides those of the head.
may_add(Space, Type) :-
    space{task: Task, head_types: Types} :< Space,
    get_dict(var_counts, Task, Counts),
    \+ ( member(Type-(_-Most), Counts), Most \== inf, occurrences([Type|Types], Type, Count), Count > Most ).

occurrences(Types, Type, Count) :- include(==(Type), Types, Same), length(Same, Count).

%!  fits(+Space, +Literals) is semidet.
%   Literals are within the bias's limits on literals and variables.
fits(Space, Literals) :-
    get_dict(task, Space, Task),
    get_dict(var_counts, Task, Counts),
    partition(is_constant(Space), Literals, Constants, Goals),
    length(Goals, Length),
    within_limit(Task, max_body, Length),
    variable_types(Space, Literals, Constants, Types),
    length(Types, Variables),
    within_limit(Task, max_vars, Variables),
    forall(member(Type-(_-Most), Counts), ( Most == inf -> true ; occurrences(Types, Type, Count), Count =< Most )).

variable_types(Space, Literals, Constants, Types) :-
    get_dict(head_types, Space, HeadTypes),
    literal_variables(Literals, Variables),
    findall(Type,
            (   (   nth1(Place, HeadTypes, Type), Argument = h(Place)
                ;   member(Argument, Variables), arg(2, Argument, Type)
                ),
                \+ occurs_in(Constants, Argument)
            ),
            Types).

occurs_in(Literals, Argument) :- member(Literal, Literals), literal_arguments(Literal, All), among(All, Argument), !.

is_constant(Space, Literal) :- constant(Space, Literal, _, _).

constant(_, test(=, Argument, Value), Argument, Value).
constant(Space, lit(Relation, [Argument]), Argument, Value) :-
    get_dict(relations, Space, Relations),
    arg(Relation, Relations, relation(value(Value), _, _, _)).

%!  unbound_outputs(+Space, +Literals, -Places) is det.
%   The places of the head that a clause must bind, and Literals do not. With no negatives, that goes for every place.
unbound_outputs(Space, Literals, Places) :-
    space{task: Task, neg: Neg} :< Space,
    get_dict(head, Task, pred(_, _, _, Directions)),
    findall(Place, ( nth1(Place, Directions, Direction),
                     ( Neg == 0 -> true ; Direction == out ),
                     \+ occurs_in(Literals, h(Place)) ),
            Places).

%!  prolog_clause(+Space, +Literals, -Clause) is semidet.
%   Fails if no order of the body respects the directions, or the bias wants more variables of some type.
prolog_clause(Space, Shared, Clause) :-
    copy_term(Shared, Literals),
    get_dict(task, Space, Task),
    task{head: pred(Name, _, _, Directions), var_counts: Counts} :< Task,
    partition(is_constant(Space), Literals, Constants, Others),
    variable_types(Space, Literals, Constants, Types),
    forall(member(Type-(Least-_), Counts), ( occurrences(Types, Type, Count), Count >= Least )),
    findall(Place, nth1(Place, Directions, out), Outputs),
    maplist(constant(Space), Constants, Fixed, Values),
    ordered(Others, Space, Outputs, Fixed, Ordered),
    same_length(Directions, HeadArguments),
    Head =.. [Name|HeadArguments],
    maplist(argument(Head), Fixed, Values),
    maplist(goal(Space, Head), Ordered, All),
    exclude(solved_equation, All, Goals),
    ( Goals == [] -> Clause = Head ; comma_list(Body, Goals), Clause = (Head :- Body) ).

solved_equation(Value = Value).

% Checks come as soon as they can run, and a chain of variables is finished before the next is begun.
ordered([], _, _, _, []).
ordered([First|Others], Space, Outputs, Bound, [Next|Ordered]) :-
    Literals = [First|Others],
    findall(Rank-Index, ( nth1(Index, Literals, Literal),
                          ready(Space, Outputs, Bound, Literal),
                          rank(Outputs, Bound, Literal, Rank) ), Ranked),
    keysort(Ranked, [_-Best|_]),
    nth1(Best, Literals, Next, Rest),
    literal_arguments(Next, Arguments),
    append(Arguments, Bound, More),
    ordered(Rest, Space, Outputs, More, Ordered).

rank(Outputs, Bound, Literal, Rank) :-
    literal_arguments(Literal, Arguments),
    partition(known(Outputs, Bound), Arguments, Known, Free),
    (   Free == [] -> Rank = 0
    ;   Known == [] -> Rank = 3
    ;   memberchk(v(_, _), Known) -> Rank = 1
    ;   memberchk(h(1), Known) -> Rank = 2
    ;   Rank = 2.5
    ).

goal(Space, Head, Literal, Goal) :-
    (   Literal = test(Operator, Argument, Value)
    ->  argument(Head, Argument, Term),
        Goal =.. [Operator, Term, Value]
    ;   Literal = lit(Relation, Arguments),
        get_dict(relations, Space, Relations),
        arg(Relation, Relations, relation(Name, _, _, _)),
        maplist(argument(Head), Arguments, Terms),
        ( Name = same(_, _) -> Goal =.. [=|Terms] ; Goal =.. [Name|Terms] )
    ).

argument(Head, Argument, Term) :- ( Argument = h(Place) -> arg(Place, Head, Term) ; arg(1, Argument, Term) ).

%!  components(+Literals, -Components) is det.
%   The groups of literals that the body's own variables connect.
components([], []).
components([Literal|Literals], [Component|Components]) :-
    connected([Literal], Literals, Component, Rest),
    components(Rest, Components).

connected(Some, Literals, Component, Rest) :-
    term_variables(Some, Variables),
    partition(mentions(Variables), Literals, Near, Far),
    (   Near == []
    ->  Component = Some,
        Rest = Far
    ;   append(Some, Near, More),
        connected(More, Far, Component, Rest)
    ).
