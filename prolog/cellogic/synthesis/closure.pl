:- module(cellogic_closure,
          [ closure/4,                  % +Bias, +Inputs, +Wanted, -Entries
            proposed_test/5,            % +Bias, +Type, +Values, -Test, -Cost
            chained/3                   % +Program, +Step, -Longer
          ]).
:- use_module(library(apply), [exclude/3, include/3, maplist/2, maplist/3, maplist/4]).
:- use_module(library(lists), [append/2, append/3, member/2, memberchk/2, same_length/2]).
:- use_module(library(solution_sequences), [limit/2]).
:- use_module(bias).
:- use_module(run, [run_on_all/3, run_program/3]).
:- set_prolog_flag(optimise, true).

/** <module> The values that primitives compute from a row, running forward

An entry is `entry(Type, Cost, Program, Values)`, with a value for each row, or
`none`. Programs that give the same values are merged into the cheapest.
*/

most_steps(4).
most_read_further(14).          % texts, in a wide round
most_of_a_type(40).             % values of other types that are taken a step further

%!  closure(+Bias, +Inputs, +Wanted, -Entries) is det.
%
%   Inputs are the rows, or plain texts. The first of them are the examples,
%   whose outputs are Wanted.

closure(Bias, Inputs, Wanted, Entries) :-
    roots(Inputs, Roots),
    trie_new(Seen),
    most_steps(Most),
    novel(Roots, Seen, Columns),
    grow(Most, Columns, Bias, Wanted, Seen, Near),
    (   bias_breadth(Bias, wide)
    ->  most_read_further(Count),
        findall(Entry, limit(Count, ( member(Entry, Near), worth_reading(Entry) )), Parts),
        grow(Most, Parts, Bias, Wanted, Seen, Far)
    ;   Far = []
    ),
    append([Columns, Near, Far], Unary),
    findall(Entry, paired(Bias, Unary, Entry), Pairs),
    novel(Pairs, Seen, Binary),
    append(Unary, Binary, All),
    sort(2, @=<, All, Entries).

roots([First|Inputs], Roots) :-
    (   string(First)
    ->  Roots = [entry(text, 0, identity, [First|Inputs])]
    ;   functor(First, _, Width),
        % With several columns, naming one is a choice too.
        Cost is 0.3*log(Width),
        findall(entry(text, Cost, column(N), Values),
                ( between(1, Width, N), maplist(arg(N), [First|Inputs], Values) ),
                Roots)
    ).

worth_reading(entry(text, _, Program, [Value|_])) :-
    Value \== none,
    Value \== "",
    \+ ( Program = chain(_, Step), ( changes_case(Step) ; Step == lakh_marks ) ).

changes_case(Step) :- memberchk(Step, [upper_case, lower_case, title_case, sentence_case]).

grow(Steps, Frontier, Bias, Wanted, Seen, Entries) :-
    (   ( Steps =:= 0 ; Frontier == [] )
    ->  Entries = []
    ;   findall(Entry, ( member(From, Frontier), stepped(Bias, Wanted, From, Entry) ), Found),
        novel(Found, Seen, New),
        most_of_a_type(Most),
        findall(Entry, limit(Most, ( member(Entry, New), \+ arg(1, Entry, text) )), Next),
        Fewer is Steps - 1,
        grow(Fewer, Next, Bias, Wanted, Seen, Further),
        append(New, Further, Entries)
    ).

stepped(Bias, Wanted, entry(Type, Cost0, Program, Values), entry(Output, Cost, Longer, Results)) :-
    exclude(==(none), Values, Present),
    proposal(Bias, Type, Present, Wanted, Step, Output, StepCost),
    Output \== test,
    same_length(Wanted, Examples),
    append(Examples, Others, Values),
    run_on_all(Step, Examples, Own),
    \+ maplist(==(none), Own),
    run_on_all(Step, Others, Rest),
    append(Own, Rest, Results),
    % No example asks for a change of case that none of them shows.
    ( Own == Examples, changes_case(Step) -> Cost is Cost0 + StepCost + 2 ; Cost is Cost0 + StepCost ),
    chained(Program, Step, Longer).

proposal(Bias, Type, _, _, Step, Output, Cost) :-
    bias_plain_step(Bias, [Type], Step, Output, Cost).
proposal(Bias, Type, Values, Wanted, Step, Output, Cost) :-
    bias_module(Bias, Module),
    catch(Module:forward(Type, Values, Wanted, Step, Parameters), error(_, _), fail),
    bias_step(Bias, Step, _, Output, Own),
    Cost is Own + Parameters.

%!  proposed_test(+Bias, +Type, +Values, -Test, -Cost) is nondet.

proposed_test(Bias, Type, Values, Test, Cost) :-
    exclude(==(none), Values, Present),
    Present \== [],
    proposal(Bias, Type, Present, [], Test, test, Cost).

% A primitive of two inputs and no parameters is tried on the few cheapest values of their types.
paired(Bias, Entries, entry(Output, Cost, combination(Step, Left, Right), Values)) :-
    bias_plain_step(Bias, [LeftType, RightType], Step, Output, Own),
    Output \== test,
    limit(3, member(entry(LeftType, LeftCost, Left, Lefts), Entries)),
    limit(3, member(entry(RightType, RightCost, Right, Rights), Entries)),
    Left \== Right,
    ( bias_breadth(Bias, wide) -> true ; first_step(Left, Column), \+ first_step(Right, Column) ),
    maplist(pair_value(Step), Lefts, Rights, Values),
    \+ maplist(==(none), Values),
    Cost is Own + LeftCost + RightCost.

first_step(Program, Step) :- ( Program = chain(First, _) -> first_step(First, Step) ; Step = Program ).

pair_value(Step, Left, Right, Value) :-
    (   Left \== none, Right \== none, run_program(combination(Step, column(1), column(2)), row(Left, Right), Found)
    ->  Value = Found
    ;   Value = none
    ).

novel(Found, Seen, New) :-
    sort(2, @=<, Found, Cheapest),
    include(unseen(Seen), Cheapest, New).

% A later round may reach known values more cheaply, and then both programs stay.
unseen(Seen, entry(Type, Cost, _, Values)) :-
    \+ ( trie_lookup(Seen, Type-Values, Known), Known =< Cost ),
    trie_update(Seen, Type-Values, Cost).

%!  chained(+Program, +Step, -Longer) is det.

chained(identity, Step, Step) :- !.
chained(Program, Step, chain(Program, Step)).
