:- module(cellogic_learn,
          [ learn_folder/3,             % +Folder, +Options, -Learned
            print_learned/1             % +Learned
          ]).
:- use_module(library(apply), [maplist/2, maplist/3]).
:- use_module(library(gensym), [gensym/2]).
:- use_module(library(lists), [append/3, member/2, select/3, union/3]).
:- use_module(library(option), [option/2]).
:- use_module(library(ordsets), [ord_subset/2]).
:- use_module('../support/search', [improved/1, refuse/3, supervised/3, time_left/1, within/2]).
:- use_module(coverage, [calls_itself/1, has_tables_only/1, program_coverage/3, program_weight/2]).
:- use_module(files, [free_background/1]).
:- use_module(inference, [is_plain/1]).
:- use_module(outcome, [attempt/5]).
:- use_module(report, [failure_text/3, learned_text/2, wire_form/3]).
:- use_module(task, [folder_tasks/5]).
% Most tasks need one learner, and loading both would take as long as solving a small one.
:- autoload(recursive, [learn_recursive/2]).
:- autoload(relational, [learn_relational/2]).

/** <module> Learning a program from a folder in Popper's layout

```
?- learn_folder('trains', [], Learned), print_learned(Learned).
```
*/

:- public answer/3.
:- thread_local told/1.                 % the program last reported

%!  learn_folder(+Folder, +Options, -Learned) is det.
%
%   Learned is learned(Clauses, Targets, Notes), with a target(Indicator, Positives, Negatives, Coverage, Limits) for
%   each target: the numbers of examples, what program_coverage/3 says, and what kept the search from more: `time`,
%   `effort`, `noise`, a directive such as max_vars(6), or default(Directive) where the bias set none. bk.pl is run, in
%   a module that is then emptied. The options are noisy(Bool), timeout(Seconds), and progress(Bool), which prints each
%   better program to user_error.

learn_folder(Folder, Options, Learned) :-
    ( option(timeout(Seconds), Options) -> true ; time_left(Left), Seconds is min(Left, 60) ),
    ( option(progress(true), Options) -> Listener = print_progress ; Listener = nonvar ),
    % Not a temporary module, since no clause outside one may name it.
    gensym(learn_background_, Module),
    call_cleanup(supervised(Seconds, Listener, learn_in(Module, Folder, Options, Learned)), free_background(Module)).

print_progress(program(Source, _, Size, _, _, _)) :-
    format(user_error, "% Best so far, ~d literals:~n~w~n", [Size, Source]).

%   The same for Python, whose worker is thrown away.
answer(Folder, Options, Answer) :-
    learn_in(learn_background, Folder, Options, learned(Clauses, Targets, Notes)),
    wire_form(Clauses, Targets-Notes, Answer).

learn_in(Module, Folder, Options, learned(Clauses, Targets, Notes)) :-
    set_module(Module:base(system)),
    retractall(told(_)),
    folder_tasks(Folder, Module, Options, Tasks, Notes),
    maplist(require_a_positive, Tasks),
    each_target(Tasks, [], Clauses, Targets),
    (   Clauses == []
    ->  failure_text(Targets, Notes, Text),
        refuse(no_program, "~w", [Text])
    ;   true
    ).

%   A positive example that is negative too is left uncovered. If each is, the search could only use up the time.
require_a_positive(Task) :-
    task{pos: Pos, neg: Neg} :< Task,
    maplist(sort, [Pos, Neg], [Positives, Negatives]),
    (   Positives = [Example|_], ord_subset(Positives, Negatives)
    ->  refuse(conflict, "exs.pl: each positive example, such as ~q, is negative too. Correct one of them.", [Example])
    ;   true
    ).

each_target([], Clauses, Clauses, []).
each_target([Task|Tasks], Before, Clauses, [target(Name/Arity, Positives, Negatives, Coverage, Limits)|Targets]) :-
    task{module: Module, head: pred(Name, Arity, _, _), pos: Pos, neg: Neg} :< Task,
    length(Pos, Positives),
    length(Neg, Negatives),
    length([Task|Tasks], Waiting),
    time_left(Left),
    Share is Left / Waiting,
    learners(Task, Learners),
    within(Share, best_of(Learners, Task, Before, none, best(Own, Coverage, Met))),
    maplist(whose_limit(Task), Met, Named),
    ( get_dict(noisy, Task, true) -> Limits = [noise|Named] ; Limits = Named ),
    forall(member(Clause, Own), assertz(Module:Clause)),
    append(Before, Own, After),
    each_target(Tasks, After, Clauses, Targets).

whose_limit(Task, Limit, Named) :-
    ( Limit =.. [Setting, _], get_dict(Setting, Task, none) -> Named = default(Limit) ; Named = Limit ).

%   Tables are searched bottom-up first. Code, as over lists, has no facts to saturate, and goes top-down first.
learners(Task, Learners) :-
    (   get_dict(metarules, Task, [_|_])
    ->  Learners = [learn_recursive]
    ;   has_tables_only(Task), \+ builds_on_itself(Task)
    ->  Learners = [learn_relational]
    ;   get_dict(pos, Task, [Example|_]), Example =.. [_|Arguments], maplist(is_plain, Arguments)
    ->  Learners = [learn_relational, learn_recursive]
    ;   Learners = [learn_recursive, learn_relational]
    ).

%   With no bias both are allowed, but among tables they help only where one leads from a value to another of its type.
builds_on_itself(Task) :-
    ( get_dict(recursion, Task, true) -> true ; get_dict(invention, Task, true) ),
    ( get_dict(inferred, Task, true), has_tables_only(Task) -> has_a_path(Task) ; true ).

has_a_path(Task) :-
    task{head: pred(_, _, HeadTypes, _), body: Body} :< Task,
    member(pred(_, _, Types, _), Body),
    select(Type, Types, Others),
    memberchk(Type, Others),
    memberchk(Type, HeadTypes),
    !.

best_of([], _, _, Best, Best).
best_of([Learner|Learners], Task, Before, Best0, Best) :-
    (   settled(Task, Learner, Best0)
    ->  Best = Best0
    ;   time_left(Left),
        share(Learner, Learners, Share),
        Seconds is Left * Share,
        (   Best0 = best([Known|More], _, _)
        ->  put_dict(to_beat, Task, [Known|More], Posed), Listener = nonvar
        ;   Posed = Task, Listener = so_far(Before)
        ),
        attempt(Learner, Posed, Seconds, Listener, attempt(Clauses, Limits)),
        program_coverage(Task, Clauses, Coverage),
        better_of(Task, Best0, best(Clauses, Coverage, Limits), Best1),
        Best1 = best(Kept, _, _),
        so_far(Before, Kept),
        best_of(Learners, Task, Before, Best1, Best)
    ).

%   The rest of the time is for the next learner, and for recomputing the coverage. The relational one needs little.
share(Learner, Later, Share) :-
    ( Later == [] -> Share = 0.9 ; Learner == learn_recursive -> Share = 0.8 ; Share = 0.6 ).

%   Recursion or invention may still shorten a program that fits, unless it is shorter than any that has them.
settled(Task, Next, best(Clauses, coverage([], []), _)) :-
    ( Next == learn_recursive, builds_on_itself(Task) -> program_weight(Clauses, Size), Size =< 5 ; true ).
%   Under noise nothing fits, but where recursion explains three examples in four, flat clauses will not do better.
settled(Task, learn_relational, best(Clauses, coverage(Missed, Wrong), _)) :-
    task{noisy: true, pos: Pos, neg: Neg} :< Task,
    calls_itself(Clauses),
    maplist(length, [Missed, Wrong, Pos, Neg], [Misses, Errors, Positives, Negatives]),
    4 * (Misses + Errors) =< Positives + Negatives,
    2 * Misses < Positives.

better_of(_, none, Best, Best) :- !.
better_of(Task, best(Clauses0, Coverage0, Limits0), best(Clauses1, Coverage1, Limits1), Best) :-
    cost(Task, Clauses0, Coverage0, Cost0),
    cost(Task, Clauses1, Coverage1, Cost1),
    union(Limits0, Limits1, Limits),
    ( Cost1 @< Cost0 -> Best = best(Clauses1, Coverage1, Limits) ; Best = best(Clauses0, Coverage0, Limits) ).

cost(Task, Clauses, coverage(Missed, Wrong), Cost) :-
    program_weight(Clauses, Size),
    length(Missed, Misses),
    length(Wrong, Errors),
    ( get_dict(noisy, Task, true) -> Cost is Size + Misses + Errors ; Cost = [Errors, Misses, Size] ).

so_far(Before, Own) :-
    append(Before, Own, Clauses),
    (   ( Clauses == [] ; told(Told), Told =@= Clauses )
    ->  true
    ;   retractall(told(_)),
        assertz(told(Clauses)),
        wire_form(Clauses, []-[], Answer),
        improved(Answer)
    ).

%!  print_learned(+Learned) is det.
%   The program, and then as comments what it covers.
print_learned(Learned) :- learned_text(Learned, Text), write(Text).
