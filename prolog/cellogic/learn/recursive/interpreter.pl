:- module(recursive_interpreter,
          [ interpret/2                 % +Problem, +Size
          ]).
:- use_module(library(apply), [foldl/4, maplist/2, maplist/3]).
:- use_module(library(lists), [append/3, member/2, nth1/3, reverse/2, select/3]).
:- use_module(library(prolog_code), [comma_list/2]).
:- use_module('../coverage', [program_size/2]).
:- use_module('../inference', [only_facts/2]).
:- use_module(metarules, [task_metarules/2]).
:- use_module(referee, [cost_to_beat/1, submit/3, until_unrefuted/2]).
:- use_module(work, [answers/3, still_working/0]).
:- set_prolog_flag(optimise, true).

/** <module> Inventing predicates while proving the examples

As in Metagol, a goal is proved by the background, by a clause of the program so far, or by a new instance of a
metarule, and a goal whose predicate is open may get an invented one. Unlike there, the bound is on literals, and the
negative examples are checked after each positive one that added a clause.

The program so far is program(Clauses, Symbols, Room): a sub(Metarule, Substitution) for each clause, the Name/Arity of
the target and the invented predicates, newest first, and the literals that may still be added.
*/

:- thread_local
    metarule/5,                         % Number, Substitution, Head, Body, Size
    primitive/2,                        % Name, Arity
    background/2.                       % Name, Arguments

most_depth(300).

%!  interpret(+Problem, +Size) is det.
%   Submit the programs of Size literals that fit the sample, until one is the best so far.
interpret(Problem, Size) :- until_unrefuted(Problem, search(Size)).

search(Size, Problem) :-
    problem{task: Task, name: Name, modes: Modes, pos: Pos, neg: Neg} :< Problem,
    load(Task),
    length(Modes, Arity),
    maplist(=.., Pos, Positives),
    maplist(=.., Neg, Negatives),
    settings(Task, Settings),
    cost_to_beat(Bound),
    foldl(explain(Settings, Negatives), Positives, program([], [Name/Arity], Size), program(Subs, _, 0)),
    reverse(Subs, Oldest),
    maplist(sub_clause, Oldest, Found),
    ( get_dict(metarules, Task, [_|_]) -> Short = Found ; unfolded(Task, Found, Short) ),
    in_running_order(Name, Short, Clauses),
    program_size(Clauses, Cost),
    submit(Problem, Clauses, Cost),
    cost_to_beat(Now),
    Now < Bound, Now =< Size.

%   The user's metarules say by their shapes what is wanted, so they need no switch in the bias.
settings(Task, settings(Names, Recursion, Clauses)) :-
    task{module: Module, head: pred(Target, _, _, _), max_clauses: Most} :< Task,
    ( get_dict(metarules, Task, [_|_]) -> Recursion = true ; get_dict(recursion, Task, Recursion) ),
    ( Most == none -> Clauses = 12 ; Clauses = Most ),
    findall(Name, ( between(1, 8, Number), atomic_list_concat([Target, Number], '_', Name),
                    \+ ( get_dict(targets, Task, Targets), memberchk(Name/_, Targets) ),
                    \+ ( current_predicate(Name, Module:Head),
                         \+ predicate_property(Module:Head, number_of_clauses(0)) ) ),
            Names).

load(Task) :-
    task{module: Module, body: Preds} :< Task,
    maplist(retractall, [metarule(_, _, _, _, _), primitive(_, _), background(_, _)]),
    task_metarules(Task, Metarules),
    forall(nth1(Number, Metarules, meta(Substitution, Head, Body)),
           ( length([Head|Body], Size), assertz(metarule(Number, Substitution, Head, Body, Size)) )),
    forall(member(Pred, Preds), load_primitive(Module, Pred)).

load_primitive(Module, pred(Name, Arity, _, Directions)) :-
    length(Arguments, Arity),
    Goal =.. [Name|Arguments],
    inputs(Directions, Arguments, Inputs),
    (   only_facts(Module, Name/Arity)
    ->  Call = Module:Goal
    ;   Call = ( answers(Arguments, Module:Goal, Answers), member(Arguments, Answers) )
    ),
    assertz(primitive(Name, Arity)),
    assertz((background(Name, Arguments) :- ground(Inputs), Call)).

inputs([], [], []).
inputs([Direction|Directions], [Argument|Arguments], Inputs) :-
    ( Direction == in -> Inputs = [Argument|Rest] ; Inputs = Rest ),
    inputs(Directions, Arguments, Rest).

explain(Settings, Negatives, Example, Program0, Program) :-
    (   follows(Settings, Example, Program0)
    ->  Program = Program0
    ;   trie_new(Tried),
        prove(Example, Settings, [], Program0, Program),
        Program = program(Subs, _, _),
        trie_insert(Tried, Subs),
        \+ ( member(Negative, Negatives), follows(Settings, Negative, Program) )
    ).

follows(Settings, Example, program(Subs, Symbols, _)) :-
    \+ \+ prove(Example, Settings, [], program(Subs, Symbols, 0), _).

%   Prove an atom whose predicate is the target or an invented one. Path holds the goals above it.
prove(Atom, Settings, Path, Program0, Program) :-
    still_working,
    \+ ( member(Above, Path), Above =@= Atom ),
    length(Path, Depth),
    most_depth(Most),
    Depth < Most,
    Atom = [Name|_],
    copy_term(Atom, Goal),
    Program0 = program(Subs, Symbols, Room),
    (   member(sub(Name, Number, Substitution), Subs),
        metarule(Number, Substitution, Atom, Body, _),
        Program1 = Program0
    ;   Room > 0,
        arg(3, Settings, Clauses),
        length(Subs, Count),
        Count < Clauses,
        metarule(Number, Substitution, Atom, Body, Size),
        Left is Room - Size,
        Left >= 0,
        Program1 = program([sub(Name, Number, Substitution)|Subs], Symbols, Left),
        New = true
    ),
    prove_body(Body, first, Name, Settings, [Goal|Path], Program1, Program),
    ( New == true -> \+ ( member(Old, Subs), Old == sub(Name, Number, Substitution) ) ; true ).

prove_body([], _, _, _, _, Program, Program).
prove_body([Atom|Atoms], Place, Caller, Settings, Path, Program0, Program) :-
    Atom = [Name|Arguments],
    (   background(Name, Arguments),
        Program2 = Program0
    ;   \+ ( atom(Name), primitive(Name, _) ),
        length(Arguments, Arity),
        callee(Name/Arity, Place, Caller, Settings, Program0, Program1),
        prove(Atom, Settings, Path, Program1, Program2)
    ),
    prove_body(Atoms, later, Caller, Settings, Path, Program2, Program).

%   A predicate may call those invented after it. Other calls are recursive, and would loop at the start of a body.
callee(Symbol, Place, Caller, settings(Names, Recursion, _), program(Subs, Symbols, Room), Program) :-
    Symbol = Name/_,
    (   (   Place == later, Recursion == true
        ->  member(Symbol, Symbols)
        ;   newer(Symbols, Caller, Symbol)
        ),
        Program = program(Subs, Symbols, Room)
    ;   var(Name), Room >= 2,
        length(Symbols, Count),
        nth1(Count, Names, Name),
        Program = program(Subs, [Symbol|Symbols], Room)
    ).

newer([Known|Symbols], Caller, Symbol) :- Known \= Caller/_, ( Symbol = Known ; newer(Symbols, Caller, Symbol) ).

%   Until they are printed, clauses are Head-Goals.
sub_clause(sub(Name, Number, Substitution), Head-Goals) :-
    metarule(Number, Substitution, [Name|Arguments], Body, _),
    maplist(=.., [Head|Goals], [[Name|Arguments]|Body]).

%   An invented predicate with one clause gives way to its body, if that is shorter and the bias has room for it.
unfolded(Task, Clauses0, Clauses) :-
    get_dict(head, Task, pred(Target, _, _, _)),
    (   select(Head-Goals, Clauses0, Others),
        functor(Head, Name, _),
        Name \== Target,
        \+ ( ( member(Other-_, Others) ; member(Other, Goals) ), functor(Other, Name, _) ),
        maplist(inlined(Head-Goals), Others, Clauses1),
        forall(member(Clause, Clauses1), fits(Task, Clause)),
        foldl(add_size, Clauses0, 0, Before),
        foldl(add_size, Clauses1, 0, After),
        After < Before
    ->  unfolded(Task, Clauses1, Clauses)
    ;   Clauses = Clauses0
    ).

inlined(Definition, Head-Goals0, Head-Goals) :- foldl(inline(Definition), Goals0, Goals, []).

inline(Definition, Goal, Goals, Rest) :-
    ( copy_term(Definition, Goal-Body) -> append(Body, Rest, Goals) ; Goals = [Goal|Rest] ).

fits(Task, Head-Goals) :-
    term_variables(Head-Goals, Variables),
    forall(( member(Setting-List, [max_body-Goals, max_vars-Variables]), get_dict(Setting, Task, Most), Most \== none ),
           ( length(List, Count), Count =< Most )).

add_size(_-Goals, Size0, Size) :- length(Goals, Count), Size is Size0 + Count + 1.

%   The target first, and in each predicate the clauses that call fewest learned predicates.
in_running_order(Target, Pairs, Clauses) :-
    findall(key(Rank, Calls)-Clause,
            ( member(Head-Goals, Pairs),
              functor(Head, Name, _),
              ( Name == Target -> Rank = 0 ; Rank = Name ),
              findall(Callee, ( member(Goal, Goals), functor(Goal, Callee, Arity), \+ primitive(Callee, Arity) ),
                      Learned),
              length(Learned, Calls),
              ( Goals == [] -> Clause = Head ; comma_list(Body, Goals), Clause = (Head :- Body) ) ),
            Keyed),
    keysort(Keyed, Sorted),
    findall(Clause, member(_-Clause, Sorted), Clauses).
