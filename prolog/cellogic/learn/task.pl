:- module(learn_task,
          [ folder_tasks/5              % +Folder, +Module, +Options, -Tasks, -Notes
          ]).
:- use_module(library(apply), [include/3, maplist/2, maplist/3, partition/4]).
:- use_module(library(lists), [append/2, append/3, list_to_set/2, max_member/2, member/2, subtract/3]).
:- use_module(library(option), [option/3]).
:- use_module(library(prolog_code), [comma_list/2]).
:- use_module('../support/search', [refuse/3]).
:- use_module(bias, [no_bias/1, read_bias/2, usable_predicates/2]).
:- use_module(files, [file_terms/3, load_background/3, read_examples/4]).
:- use_module(inference, [inferred_types/4, own_predicates/2]).

/** <module> A folder in Popper's layout, as a task for each target

A task is a dict:

| `module` | holds bk.pl; the target is dynamic there |
| `head`, `body` | pred(Name, Arity, Types, Directions), and a list of those; `any` stands for what is not given |
| `pos`, `neg`, `noisy` | the examples, and whether some may be wrong |
| `max_vars`, `max_body`, `max_clauses` | a number, or `none` |
| `recursion`, `invention` | `true` or `false` |
| `constants`, `open_constants` | Type-Value pairs; and whether any value or threshold may stand in a clause |
| `var_counts`, `constraints` | Type-(Min-Max) pairs; and the rest, for learn_bias:allowed/3 |
| `metarules` | `default`, or the terms of metarules.pl |
| `inferred`, `targets` | whether there was no bias file, and the Name/Arity of every target |
*/

%!  folder_tasks(+Folder, +Module, +Options, -Tasks, -Notes) is det.
%   Load bk.pl into Module. A task's body may hold the targets of the tasks before it.
folder_tasks(Folder, Module, Options, Tasks, Notes) :-
    maplist(needed(Folder), ['bk.pl', 'exs.pl'], [Background, Examples]),
    ( file_in(Folder, 'bias.pl', File) -> read_bias(File, Bias), Inferred = false ; no_bias(Bias), Inferred = true ),
    bias{directives: Given, var_counts: Counts, constraints: Constraints, notes: BiasNotes} :< Bias,
    load_background(Background, Module, Skipped),
    read_examples(Examples, Module, Positives, Negatives),
    targets(Given, Positives, Negatives, Targets),
    body_predicates(Given, Module, Targets, Body, Missing),
    (   memberchk(body_pred(_, _), Given)
    ->  Directives = Given
    ;   append(Positives, Negatives, All),
        inferred_types(Module, Body, All, Types),
        findall(type(Name, Tuple), ( member(Name/_-List, Types), List \== [], comma_list(Tuple, List) ), Found),
        ( memberchk(type(_, _), Given) -> Directives = Given ; append(Given, Found, Directives) )
    ),
    maplist(setting(Directives), [max_vars, max_body, max_clauses], [Vars, Literals, Clauses]),
    maplist(switch(Directives, Inferred), [enable_recursion, enable_pi, enable_constants],
            [Recursion, Invention, Open]),
    findall(Type-Value, ( member(constant(Value, Type), Directives), \+ memberchk(Value/1, Body) ), Constants),
    option(noisy(Noisy), Options, false),
    metarules(Folder, Module, Metarules),
    Common = task{module: Module, noisy: Noisy, max_vars: Vars, max_body: Literals, max_clauses: Clauses,
                  recursion: Recursion, invention: Invention, constants: Constants, open_constants: Open,
                  var_counts: Counts, constraints: Constraints, metarules: Metarules, inferred: Inferred,
                  targets: Targets},
    tasks(Targets, Common, Directives, Body, Positives-Negatives, Tasks),
    findall(Note, ( member(Lacking, Missing), format(string(Note), "bk.pl does not define ~q.", [Lacking]) ), Lacks),
    findall(Note, ( member(head_pred(Name, Arity), Given), \+ memberchk(Name/Arity, Targets),
                    format(string(Note), "~q has no positive example, and was not learned.", [Name/Arity]) ), Idle),
    findall(Note, misfit_note(Given, Note), Misfits),
    append([BiasNotes, Misfits, Skipped, Lacks, Idle], Notes).

% Such a type or direction is left out, as if the bias had none.
misfit_note(Directives, Note) :-
    member(Directive, Directives),
    Directive =.. [Kind, Name, Tuple],
    memberchk(Kind, [type, direction]),
    findall(Arity, ( member(Role, [head_pred(Name, Arity), body_pred(Name, Arity)]), member(Role, Directives) ),
            Arities),
    Arities \== [],
    \+ ( member(Arity, Arities), declared(Kind, Tuple, Arity, _) ),
    ( Kind == type -> Each = "a type" ; Each = "in or out" ),
    format(string(Note), "bias.pl: the ~w of ~q is not honored. Give ~w for each argument.", [Kind, Name, Each]).

declared(Kind, Tuple, Arity, Values) :-
    ( Tuple == [] -> Values = [] ; comma_list(Tuple, Values) ),
    length(Values, Arity),
    ( Kind == direction -> subtract(Values, [in, out], []) ; true ).

file_in(Folder, Name, File) :- atomic_list_concat([Folder, /, Name], File), exists_file(File).

needed(Folder, Name, File) :-
    (   file_in(Folder, Name, File)
    ->  true
    ;   refuse(bad_input, "~w has no ~w. A task is a folder with bk.pl, exs.pl and, if you like, bias.pl.",
               [Folder, Name])
    ).

metarules(Folder, Module, Metarules) :-
    ( file_in(Folder, 'metarules.pl', File) -> file_terms(File, Module, Metarules) ; Metarules = default ).

targets(Directives, Positives, Negatives, Targets) :-
    ( Positives == [] -> refuse(bad_input, "exs.pl has no positive example, such as pos(f(a)).", []) ; true ),
    indicators(Positives, none, Shown),
    indicators(Negatives, none, Denied),
    findall(Name/Arity, member(head_pred(Name, Arity), Directives), Declared),
    (   Declared \== [], ( member(Other, Shown) ; member(Other, Denied) ), \+ memberchk(Other, Declared)
    ->  refuse(bad_input, "exs.pl has examples of ~q, which is no head_pred in bias.pl.", [Other])
    ;   append(Declared, Shown, Both),
        list_to_set(Both, Ordered),
        findall(Target, ( member(Target, Ordered), memberchk(Target, Shown) ), Targets)
    ).

indicators([], _, []).
indicators([Example|Examples], Previous, Indicators) :-
    (   callable(Example)
    ->  functor(Example, Name, Arity)
    ;   refuse(bad_input, "exs.pl: ~p is not an example such as f(a).", [Example])
    ),
    ( Name/Arity == Previous -> Indicators = Rest ; Indicators = [Name/Arity|Rest] ),
    indicators(Examples, Name/Arity, Rest).

body_predicates(Directives, Module, Targets, Body, Missing) :-
    findall(Name/Arity, member(body_pred(Name, Arity), Directives), Declared),
    (   Declared == []
    ->  own_predicates(Module, Own),
        subtract(Own, Targets, Others),
        append(Others, Targets, Body),
        Missing = []
    ;   partition(available(Module, Targets), Declared, Body, Missing)
    ).

available(Module, Targets, Name/Arity) :-
    ( memberchk(Name/Arity, Targets) -> true ; functor(Head, Name, Arity), predicate_property(Module:Head, defined) ).

setting(Directives, Name, Value) :-
    Directive =.. [Name, Number],
    findall(Number, member(Directive, Directives), Numbers),
    (   Numbers == []
    ->  Value = none
    ;   max_member(Value, Numbers), integer(Value), Value > 0
    ->  true
    ;   refuse(bad_input, "bias.pl: ~w takes a whole number above 0.", [Name])
    ).

switch(Directives, Inferred, Name, Value) :- ( memberchk(Name, Directives) -> Value = true ; Value = Inferred ).

tasks([], _, _, _, _, []).
tasks([Target|Later], Common, Directives, Body, Positives-Negatives, [Task|Tasks]) :-
    get_dict(module, Common, Module),
    make_dynamic(Module, Target),
    subtract(Body, [Target|Later], Known),
    maplist(pred(Directives), [Target|Known], [Head|Preds]),
    maplist(examples_of(Target), [Positives, Negatives], [Pos, Neg]),
    put_dict(task{head: Head, body: Preds, pos: Pos, neg: Neg}, Common, Declared),
    usable_predicates(Declared, Usable),
    put_dict(body, Declared, Usable, Task),
    tasks(Later, Common, Directives, Body, Positives-Negatives, Tasks).

make_dynamic(Module, Name/Arity) :-
    functor(Head, Name, Arity),
    (   predicate_property(system:Head, iso)
    ->  refuse(bad_input, "~q is built into Prolog, and cannot be learned. Give the target another name.", [Name/Arity])
    ;   current_predicate(system:Name/Arity)
    ->  redefine_system_predicate(Module:Head)
    ;   true
    ),
    dynamic(Module:Name/Arity).

examples_of(Name/Arity, Examples, Own) :-
    (   indicators(Examples, Name/Arity, [])
    ->  Own = Examples
    ;   functor(Head, Name, Arity), include(subsumes_term(Head), Examples, Own)
    ).

pred(Directives, Name/Arity, pred(Name, Arity, Types, Directions)) :-
    maplist(per_argument(Directives, Name, Arity), [type, direction], [Types, Directions]).

per_argument(Directives, Name, Arity, Kind, Values) :-
    Directive =.. [Kind, Name, Tuple],
    (   member(Directive, Directives), declared(Kind, Tuple, Arity, Values)
    ->  true
    ;   length(Values, Arity), maplist(=(any), Values)
    ).
