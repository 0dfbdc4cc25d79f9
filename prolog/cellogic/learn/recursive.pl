:- module(learn_recursive,
          [ learn_recursive/2           % +Task, -Clauses
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [member/2, nth0/3]).
:- use_module('../support/search', [time_left/1]).
:- use_module(coverage, [program_size/2]).
:- use_module(outcome, [limit_hit/1]).
:- use_module(recursive/assembly, [assemble/3]).
:- use_module(recursive/interpreter, [interpret/2]).
:- use_module(recursive/problem, [task_problems/2]).
:- use_module(recursive/referee, [best/1, cost_to_beat/1, close_world/0, prefer_a_function/2, start_contest/0]).
:- use_module(recursive/steps, [step_sets/3]).
:- use_module(recursive/vocabulary, [scope_values/3]).
:- use_module(recursive/work, [forget_memos/0, still_working/0, within_work/2, work_done/1]).

/** <module> The learner for recursion and invented predicates

Candidates are tried in rounds of growing effort, and the cheapest program so far bounds the rest. The search ends when
nothing cheaper is left, or when it has long found nothing better than a program that fits.
*/

:- thread_local done/1.                 % what this pass need not repeat

most_effort(12).
most_work(60_000_000).

%!  learn_recursive(+Task, -Clauses) is det.
%   The best program found, or [].
learn_recursive(Task, Clauses) :-
    setup_call_cleanup(( start_contest, forget_memos ),
                       ( task_problems(Task, Problems), passes(Task, Problems) ),
                       forget_memos),
    ( best(best(_, Found, _, _)) -> Clauses = Found ; Clauses = [] ).

passes(_, []).
passes(Task, [Problem|Problems]) :-
    most_work(Work),
    (   % Without negative examples, nothing else would stop a program that gives every answer.
        get_dict(neg, Task, []), Problem.outputs \== [],
        close_world,
        closed_pass(Problem),
        fits
    ->  true
    ;   start_contest,
        (   pass([Problem|Problems], Work) -> true
        ;   ( fits ; get_dict(noisy, Task, true) ; time_left(Seconds), Seconds =:= 0 ) -> true
        ;   limit_hit(inferences(Work))
        ),
        prefer_a_function(Problem, closed_pass)
    ),
    (   ( fits ; get_dict(noisy, Task, true) ; get_dict(metarules, Task, [_|_]) )
    ->  true
    ;   maplist(put_dict(_{slack: 0.5}), [Problem|Problems], Lenient),
        ignore(pass(Lenient, 5_000_000))
    ).

fits :- best(best(_, _, 0, _)).

% Tables mostly hold relations, and code functions.
closed_pass(Problem) :-
    ( get_dict(tables, Problem, true) -> Work = 500_000 ; Work = 6_000_000 ),
    ignore(pass([Problem], Work)).

%   Fails if it stops before the last round.
pass(Problems, Work) :-
    retractall(done(_)),
    work_done(Start),
    within_work(Work, forall(job(Problems, Job), run(Job, Start))).

%   Fails when the search should stop.
run(Job, Start) :-
    time_left(Seconds),
    Seconds > 0,
    still_working,
    (   patience_left(Job, Start, Work)
    ->  within_work(Work, Job)
    ;   call(Job)
    ).

%   A program with many clauses, or one that costs more than its size, may fit by chance. The search then goes on longer.
patience_left(Job, Start, Work) :-
    best(best(Cost, Clauses, Errors, Found)),
    program_size(Clauses, Size),
    arg(1, Job, Problem),
    (   Errors > 0 -> Problem.noise > 0, Doubt = 4
    ;   Cost - Size > 1 -> Doubt = 4
    ;   Doubt = 1
    ),
    length(Clauses, Count),
    work_done(Now),
    Work is Doubt * 600_000 * max(1, Count - 1) ^ 2 + (max(Start, Found) - Start) // 2 - (Now - max(Start, Found)).

job(Problems, Job) :-
    most_effort(Most),
    between(1, Most, Effort),
    Problems = [First|_],
    get_dict(task, First, Task),
    (   \+ get_dict(metarules, Task, [_|_]),
        nth0(Reading, Problems, Problem),
        ( get_dict(tables, Problem, true) -> Own = Effort ; Own is Effort - 3 * Reading ),
        clause_job(Problem, Own, Job)
    ;   ( get_dict(invention, Task, true) -> true ; get_dict(metarules, Task, [_|_]) ),
        Work is 50_000 * 3 ^ Effort,
        Job = invent(First, Work)
    ).

%   Longer tests, and several base clauses of like weight, come in later rounds than the same steps without them.
clause_job(Problem, Effort, Job) :-
    member(Delay-TestSize-Share, [0-2-0.7, 2-3-0.7, 2-2-0.2, 5-3-0.2, 5-4-0.7]),
    Size is Effort - Delay,
    Size > 0,
    (   ( TestSize =:= 2 -> true ; Size =:= 1 ),
        ( Share < 0.5 -> Least = 0 ; Least = Share ),
        Job = without_steps(Problem, Size, TestSize, Least)
    ;   get_dict(recursion, Problem.task, true),
        Job = with_steps(Problem, Size, reach(TestSize, TestSize, Share))
    ).

with_steps(Problem, Size, Reach) :-
    cost_to_beat(Bound),
    (   Size + 4 < Bound, Size =< 8
    ->  step_sets(Problem, Size, Sets),
        forall(member(Steps, Sets), ( still_working, assemble(Problem, Steps, Reach) ))
    ;   true
    ).

without_steps(Problem, Effort, TestSize, Share) :-
    chain_length(Problem, Effort, 2, Length),
    Reach = reach(Length, TestSize, Share),
    get_dict(modes, Problem, Modes),
    ( done(Modes-Reach) -> true ; assertz(done(Modes-Reach)), assemble(Problem, [], Reach) ).

%   Where few literals apply, as for a robot's moves, long chains cost little.
chain_length(Problem, Effort, Length0, Length) :-
    cost_to_beat(Bound),
    (   Problem.outputs \== [],
        Length0 < min(min(Problem.max_body, 3 * Effort), Bound - 2),
        Less is Length0 - 1,
        scope_values(Problem.input_scope, Less, Values),
        length(Values, Count),
        ( get_dict(recursion, Problem.task, true) -> Pace = 1 ; Pace = 4 ),
        Count =< Pace * Effort ^ 2 + 4 * Less
    ->  Longer is Length0 + 1,
        chain_length(Problem, Effort, Longer, Length)
    ;   Length = Length0
    ).

%   A size that Work does not finish is begun again in the next round, with more.
invent(Problem, Work) :-
    ignore(within_work(Work,
                       forall(( between(1, 30, Size), \+ done(Size), cost_to_beat(Bound), Size < Bound ),
                              ( interpret(Problem, Size), assertz(done(Size)) )))).
