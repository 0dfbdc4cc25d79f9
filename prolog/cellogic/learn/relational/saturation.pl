:- module(relational_saturation,
          [ saturated/5,                % +Module, +Code, +Relations, +Types-Examples, -Computed
            finite_tuples/3             % :Goal, +Inferences, -Tuples
          ]).
:- use_module(library(apply), [maplist/2, maplist/3, maplist/4]).
:- use_module(library(lists), [append/3, member/2, nth1/3, select/3]).
:- use_module(library(ordsets), [ord_subtract/3, ord_union/3]).
:- use_module(library(pairs), [pairs_keys_values/3]).
:- use_module(library(solution_sequences), [limit/2]).
:- use_module(library(terms), [term_size/2]).
:- use_module('../../support/effort', [is_before/1, outcome/3, work_end/2]).

/** <module> Background that is code, run on what each example leads to

As for a bottom clause, the predicates are called on an example's values, then on the values that they gave, and so on.
Calls may throw or loop. Where directions are missing, the fewest inputs that give ground answers are taken.
*/

:- meta_predicate finite_tuples(0, +, -).

depth(3).
values_per_layer(6).            % from one predicate, for one example
calls_per_layer(120).           % likewise
examples_probed(6).             % to find the directions
inferences_per_call(20_000).
overruns_allowed(20).           % of one predicate, before it is called no more
total_inferences(4_000_000).

%!  finite_tuples(:Goal, +Inferences, -Tuples) is semidet.
%   Tuples are the arguments of all solutions. Fails if Goal throws, overruns, or leaves an argument open.
finite_tuples(Goal, Inferences, Tuples) :- solutions(Goal, Inferences, tuples(Tuples)).

solutions(Module:Goal, Inferences, Solutions) :-
    Goal =.. [_|Tuple],
    term_size(Tuple, Given),
    Largest is 2 * Given + 200,
    outcome(findall(Tuple, ( Module:Goal, usable(Tuple, Largest) ), Found), Inferences, Outcome),
    (   Outcome == true -> sort(Found, Tuples), Solutions = tuples(Tuples)
    ;   Outcome == endless -> Solutions = overrun
    ;   Outcome = error(unusable(Why)) -> Solutions = Why
    ;   Outcome = error(error(instantiation_error, _)) -> Solutions = unbound
    ;   Solutions = error
    ).

% Ever longer answers would fill the memory long before the inferences run out.
usable(Tuple, Largest) :-
    (   \+ ground(Tuple) -> throw(unusable(unbound))
    ;   term_size(Tuple, Size), Size > Largest -> throw(unusable(overrun))
    ;   cyclic_term(Tuple) -> throw(unusable(error))
    ;   true
    ).

%!  saturated(+Module, +Code, +Relations, +Examples:pair, -Computed) is det.
%   Computed has a relation for each pred/4 of Code. Examples is the head's types, and its tuples.
saturated(Module, Code, Relations, Examples, Computed) :-
    maplist(with_modes, Code, Callers),
    Examples = Types-Tuples,
    examples_probed(Most),
    findall(Tuple, limit(Most, member(Tuple, Tuples)), Few),
    settled(Module, Callers, Relations, Types-Few, Directed),
    run_on(Module, Directed, Relations, Examples, Computed, _).

with_modes(pred(Name, Arity, Types, Given), caller(Name, Types, Modes)) :-
    findall(Mode, ( between(0, Arity, Inputs),
                    findall(Direction, ( nth1(Place, Given, Known), direction(Known, Place, Inputs, Direction) ), Mode),
                    ( Inputs > 0 ; memberchk(in, Mode) ; \+ memberchk(any, Given) ) ), All),
    sort(0, @>, All, Modes).

direction(Known, Place, Inputs, Direction) :-
    ( Known \== any -> Direction = Known ; Place =< Inputs -> Direction = in ; Direction = out ).

settled(Module, Callers, Relations, Examples, Directed) :-
    run_on(Module, Callers, Relations, Examples, _, Next),
    ( Next == Callers -> Directed = Callers ; settled(Module, Next, Relations, Examples, Directed) ).

run_on(Module, Callers, Relations, Types-Examples, Found, Next) :-
    trie_new(Calls),
    findall(Type-Value, ( member(relation(_, [Type], _, [[Value]]), Relations) ), Constants),
    total_inferences(Total),
    work_end(Total, End),
    forall(( member(Example, Examples), is_before(End) ),
           ( pairs_keys_values(Own, Types, Example),
             append(Own, Constants, Unsorted),
             sort(Unsorted, Values),
             depth(Depth),
             layers(Depth, world(Module, Callers, Relations, Calls), [], Values) )),
    maplist(result(Calls), Callers, Found, Next),
    trie_destroy(Calls).

% A mode that gives nothing, or open answers, makes way for one with more inputs.
result(Calls, caller(Name, Types, [Mode|Modes]), relation(Name, Types, Mode, Tuples), caller(Name, Types, Left)) :-
    length(Mode, Arity),
    functor(Goal, Name, Arity),
    findall(Tuple, ( trie_gen(Calls, call(Goal), tuples(Some)), member(Tuple, Some) ), All),
    sort(All, Tuples),
    (   Modes \== [],
        ( Tuples == [] ; trie_gen(Calls, call(Goal), Outcome), memberchk(Outcome, [unbound, overrun]) )
    ->  Left = Modes
    ;   Left = [Mode|Modes]
    ).

layers(Depth, World, Old, New) :-
    ord_union(Old, New, Known),
    World = world(_, Callers, Relations, _),
    values_per_layer(Most),
    findall(Value,
            (   ( member(Source, Callers) ; member(Source, Relations) ),
                findall(Output, reached(Source, World, Known, New, Output), Reached),
                sort(Reached, Sorted),
                ord_subtract(Sorted, Known, Own),
                limit(Most, member(Value, Own))
            ),
            Values),
    sort(Values, Fresh),
    (   Depth > 0, Fresh \== []
    ->  Below is Depth - 1,
        layers(Below, World, Known, Fresh)
    ;   true
    ).

reached(caller(Name, Types, [Mode|_]), world(Module, _, _, Calls), Known, New, Type-Value) :-
    calls_per_layer(Most),
    limit(Most, inputs(Mode, Types, Known, New, Arguments)),
    Goal =.. [Name|Arguments],
    answers(Calls, Module, Goal, tuples(Tuples)),
    member(Tuple, Tuples),
    nth1(Place, Mode, out),
    nth1(Place, Types, Type),
    nth1(Place, Tuple, Value).
reached(relation(Name, Types, _, _), world(Module, _, _, _), _, New, Value) :-
    atom(Name),
    pairs_keys_values(Columns, Types, Arguments),
    select(Column, Columns, Others),
    Others \== [],
    of_type(New, Column),
    Goal =.. [Name|Arguments],
    values_per_layer(Most),
    limit(Most, catch(Module:Goal, error(_, _), fail)),
    member(Value, Others).

% One input is new, or the call was made in an earlier layer.
inputs(Mode, Types, Known, New, Arguments) :-
    pairs_keys_values(Columns, Types, Arguments),
    input_columns(Mode, Columns, Inputs),
    (   Inputs == []
    ->  true
    ;   select(First, Inputs, Others),
        of_type(New, First),
        maplist(of_type(Known), Others)
    ).

input_columns([], [], []).
input_columns([Direction|Mode], [Column|Columns], Inputs) :-
    ( Direction == in -> Inputs = [Column|Rest] ; Inputs = Rest ),
    input_columns(Mode, Columns, Rest).

of_type(Values, Wanted-Value) :-
    member(Type-Value, Values),
    ( Type == Wanted -> true ; Type == any -> true ; Wanted == any ).

answers(Calls, _, Goal, Outcome) :- trie_lookup(Calls, call(Goal), Known), !, Outcome = Known.
answers(Calls, Module, Goal, Outcome) :-
    functor(Goal, Name, Arity),
    ( trie_lookup(Calls, overruns(Name/Arity), Count) -> true ; Count = 0 ),
    overruns_allowed(Most),
    Count < Most,
    inferences_per_call(Limit),
    solutions(Module:Goal, Limit, Found),
    trie_insert(Calls, call(Goal), Found),
    ( Found == overrun -> More is Count + 1, trie_update(Calls, overruns(Name/Arity), More) ; true ),
    Outcome = Found.
