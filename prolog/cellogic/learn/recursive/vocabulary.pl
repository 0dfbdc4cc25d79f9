:- module(recursive_vocabulary,
          [ scope/5,                    % +Problem, +Key, +Seeds, +Samples, -Scope
            scope_values/3,             % +Scope, +Size, -Values
            scope_tests/3,              % +Scope, +Size, -Tests
            scope_producers/4,          % +Scope, +Output, +Size, -Producers
            pick/7                      % +Types, +Values, +Most, +Body0, -Body, -Names, -Rooted
          ]).
:- use_module(library(apply), [foldl/4]).
:- use_module(library(lists), [append/3, is_set/1, member/2, nth1/3]).
:- use_module(library(ordsets), [ord_union/3]).
:- use_module(library(solution_sequences), [limit/2]).
:- use_module('../../support/effort', [bounded/2]).
:- use_module(literals, [literals_goal/5]).
:- use_module(work, [memo/3, still_working/0]).
:- set_prolog_flag(optimise, true).

/** <module> What can be computed, and asked, about some variables

A scope has seeds, which are variables with sample values. Its values are value(Type, Name, Size, Body, Rooted): the
variables that a Body of Size literals computes from the seeds. Of those that agree on all samples only the smallest
is kept, which is what keeps the search small. Rooted is 1 unless the value is made of constants alone.
*/

most_per_size(4000).

%!  scope(+Problem, +Key, +Seeds, +Samples, -Scope) is det.
%   Seeds are Name-Type, and each sample is a Number-List of their values. Key names the scope in memos.
scope(Problem, Key, Seeds, Samples, scope(Modes-Key, Module, Operators, Seeds, Samples)) :-
    problem{module: Module, operators: Operators, modes: Modes} :< Problem.

%!  scope_values(+Scope, +Size, -Values) is det.
%   The values of at most Size literals, smallest first.
scope_values(Scope, Size, Values) :- known_values(Scope, Size, Values-_).

known_values(Scope, Size, Known) :-
    arg(1, Scope, Key),
    memo(values(Key, Size), Known, grown_values(Scope, Size, Known)).

grown_values(Scope, Size, Values-Behaviours) :-
    Scope = scope(_, _, Operators, Seeds, _),
    (   Size =:= 0
    ->  get_dict(constants, Operators, Constants),
        findall(Value, (   member(Name-Type, Seeds), Value = value(Type, Name, 0, [], 1)
                       ;   member(Type-Constant, Constants), Value = value(Type, const(Constant), 0, [], 0)
                       ), Candidates),
        Smaller = [], Old = []
    ;   Less is Size - 1,
        known_values(Scope, Less, Smaller-Old),
        most_per_size(Most),
        findall(Value, limit(Most, derived(Operators, Seeds, Smaller, Size, Value)), Candidates)
    ),
    trie_new(Seen),
    forall(member(Behaviour, Old), ignore(trie_insert(Seen, Behaviour))),
    findall(Value, ( member(Value, Candidates), is_new(Scope, Seen, Value) ), New),
    findall(Behaviour, trie_gen(Seen, Behaviour), Behaviours),
    append(Smaller, New, Values).

derived(Operators, Seeds, Values, Size, value(Type, Name, Size, Body, Rooted)) :-
    applied(Operators, Values, Size, Modes, Literal, Body, Rooted),
    Literal = lit(_, Arguments, _),
    name_outputs(Literal),
    nth1(Position, Modes, out(Type)),
    nth1(Position, Arguments, Name),
    \+ memberchk(Name-_, Seeds).

%   Body has Size literals and ends in Literal, whose outputs have no names yet.
applied(Operators, Values, Size, Modes, Literal, Body, Rooted) :-
    get_dict(ops, Operators, Ops),
    member(op(Name, Modes), Ops),
    inputs(Modes, Arguments, Types, Needs),
    Literal = lit(Name, Arguments, Needs),
    ending_in(Literal, Types, Values, Size, Body, Rooted).

ending_in(Literal, Types, Values, Size, Body, Rooted) :-
    Less is Size - 1,
    arg(3, Literal, Needs),
    pick(Types, Values, Less, [], Before, Needs, Rooted),
    length(Before, Less),
    append(Before, [Size-Literal], Body).

inputs([], [], [], []).
inputs([in(Type)|Modes], [Name|Arguments], [Type|Types], [Name|Needs]) :- inputs(Modes, Arguments, Types, Needs).
inputs([out(_)|Modes], [_|Arguments], Types, Needs) :- inputs(Modes, Arguments, Types, Needs).

name_outputs(lit(Name, Arguments, Needs)) :-
    findall(Position, ( nth1(Position, Arguments, Argument), var(Argument) ), Open),
    foldl(name_output(from(Name, Open, Needs)), Arguments, 1, _).

name_output(Call, Argument, Position, Next) :-
    ( var(Argument) -> Argument = Call/Position ; true ),
    Next is Position + 1.

%   A value that fails on every sample may still exist deeper in the recursion, so the simplest ones are kept.
is_new(scope(_, Module, _, Seeds, Samples), Seen, value(Type, Name, Size, Body, _)) :-
    still_working,
    seed_names(Seeds, Names),
    literals_goal(Module, Body, [Name|Names], [Variable|Sample], Goal),
    bounded(findall(Number-Variable, ( member(Number-Sample, Samples), Goal ), Found), 50_000),
    (   Found == []
    ->  Size =< 1
    ;   ground(Found),
        sort(Found, Behaviour),
        variant_sha1(Type-Behaviour, Digest),
        ( trie_insert(Seen, Digest) -> true ; Size =:= 0 )
    ).

seed_names([], []).
seed_names([Name-_|Seeds], [Name|Names]) :- seed_names(Seeds, Names).

%!  pick(+Types, +Values, +Most, +Body0, -Body, -Names, -Rooted) is nondet.
%   Names are values of the Types, and Body, of at most Most literals, adds to Body0 what computes them.
pick([], _, _, Body, Body, [], 0).
pick([Type|Types], Values, Most, Body0, Body, [Name|Names], Rooted) :-
    length(Body0, Used),
    Room is Most - Used,
    fitting(Values, Type, Most, Room, Body0, Name, Own, Here),
    ord_union(Body0, Own, Body1),
    length(Body1, Size),
    Size =< Most,
    pick(Types, Values, Most, Body1, Body, Names, There),
    Rooted is Here \/ There.

fitting([value(Type0, Name0, Size, Own0, Rooted0)|Values], Type, Most, Room, Body, Name, Own, Rooted) :-
    Size =< Most,
    (   Type0 == Type,
        ( Size =< Room -> true ; Own0 = [Shared|_], memberchk(Shared, Body) ),
        Name = Name0, Own = Own0, Rooted = Rooted0
    ;   fitting(Values, Type, Most, Room, Body, Name, Own, Rooted)
    ).

%!  scope_tests(+Scope, +Size, -Tests) is det.
%   The bodies of at most Size literals that end in a call with all its arguments given, smallest first.
scope_tests(Scope, Size, Tests) :- up_to(tests, Scope, Size, Tests).

%!  scope_producers(+Scope, +Output, +Size, -Producers) is det.
%   The bodies of at most Size literals that bind Output, a Name-Type, smallest first.
scope_producers(Scope, Output, Size, Producers) :- up_to(producers(Output), Scope, Size, Producers).

up_to(_, _, 0, []) :- !.
up_to(Kind, Scope, Size, Bodies) :-
    Scope = scope(Key, _, Operators, _, _),
    Less is Size - 1,
    most_per_size(Most),
    memo(bodies(Kind, Key, Size), Bodies,
         ( up_to(Kind, Scope, Less, Smaller),
           scope_values(Scope, Less, Values),
           findall(Body, limit(Most, body(Kind, Operators, Values, Size, Body)), New),
           append(Smaller, New, Bodies) )).

body(tests, Operators, Values, Size, Body) :-
    get_dict(tests, Operators, Tests),
    member(Name-Types, Tests),
    ending_in(lit(Name, Arguments, Arguments), Types, Values, Size, Body, 1),
    is_set(Arguments),
    \+ ( member(Rank-lit(Name, Arguments, _), Body), Rank < Size ).
body(tests, Operators, Values, 1, [1-lit(=, [Name, const(Value)], [Name])]) :-
    get_dict(constants, Operators, Constants),
    member(Type-Value, Constants),
    member(value(Type, Name, 0, _, 1), Values),
    integer(Name).
body(producers(Output-Type), Operators, Values, Size, Body) :-
    applied(Operators, Values, Size, Modes, Literal, Body, _),
    Literal = lit(_, Arguments, _),
    nth1(Position, Modes, out(Type)),
    nth1(Position, Arguments, Output),
    name_outputs(Literal).
body(producers(Output-Type), _, Values, 1, [1-lit(=, [Output, Name], [Name])]) :-
    member(value(Type, Name, 0, _, _), Values).
