:- module(learn_recursive,
          [ learn_recursive/2           % +Task, -Clauses
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [member/2]).
:- use_module('../support/search', [time_left/1]).
:- use_module(outcome, [limit_hit/1]).
:- use_module(recursive/assembly, [assemble/3]).
:- use_module(recursive/interpreter, [interpret/2]).
:- use_module(recursive/problem, [task_problems/2]).
:- use_module(recursive/referee, [best/1, cost_to_beat/1, forget_counterexamples/0, handicap/1, other_answers/3,
                                  start_contest/0]).
:- use_module(recursive/steps, [step_sets/3]).
:- use_module(recursive/vocabulary, [scope_values/3]).
:- use_module(recursive/work, [forget_memos/0, still_working/0, within_work/2, work_done/1]).

/** <module> The learner for recursion and invented predicates

Candidates are tried in rounds of growing effort, and the cheapest program so far bounds the rest. The search ends when
nothing cheaper is left, or when it has long found nothing better than a program that fits.
*/

:- thread_local interpreted/1.          % Size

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
    (   get_dict(neg, Task, []), Problem.outputs \== []
    ->  % Nothing else would stop a program that gives every answer.
        pass([Problem.put(closed, true)], Work),
        ( best(_) -> true ; pass([Problem|Problems], Work) )
    ;   pass([Problem|Problems], Work),
        prefer_a_function(Problem)
    ),
    (   ( fits ; get_dict(noisy, Task, true) ; get_dict(metarules, Task, [_|_]) )
    ->  true
    ;   maplist(put_dict(_{slack: 0.5}), [Problem|Problems], Lenient),
        pass(Lenient, 5_000_000)
    ).

fits :- best(best(_, _, 0, _)).

%   If each input has one answer in the examples, a program that gives it several others would hardly have led to
%   those examples. A somewhat larger one that gives no others is the better guess.
prefer_a_function(Problem) :-
    problem{outputs: Outputs, starts: Starts, noise: Noise} :< Problem,
    (   Outputs \== [], Noise =:= 0,
        sort(Starts, Distinct), length(Starts, Count), length(Distinct, Count),
        best(best(_, Clauses, 0, _)),
        other_answers(Problem, Clauses, Others),
        length(Others, Spare),
        Extra is min(6, Spare // 3),
        Extra > 0
    ->  handicap(Extra + 0.25),
        pass([Problem.put(closed, true)], 4_000_000)
    ;   true
    ).

pass(Problems, Work) :-
    forget_counterexamples,
    retractall(interpreted(_)),
    work_done(Start),
    (   within_work(Work, forall(job(Problems, Job), run(Job, Start)))
    ->  true
    ;   ( fits ; time_left(Seconds), Seconds =:= 0 )
    ->  true
    ;   limit_hit(inferences(Work))
    ).

%   Fails when the search should stop.
run(Job, Start) :-
    time_left(Seconds),
    Seconds > 0,
    still_working,
    (   patience_left(Job, Start, Work)
    ->  within_work(Work, Job)
    ;   call(Job)
    ).

%   A program with many base clauses may fit by chance, and so earns the search more time.
patience_left(Job, Start, Work) :-
    best(best(_, Clauses, Errors, Found)),
    arg(1, Job, Problem),
    ( Errors =:= 0 -> Doubt = 1 ; Problem.noise > 0, Doubt = 4 ),
    length(Clauses, Count),
    work_done(Now),
    Work is Doubt * 600_000 * max(1, Count - 1) ^ 2 + (max(Start, Found) - Start) // 2 - (Now - max(Start, Found)).

job(Problems, Job) :-
    most_effort(Most),
    between(1, Most, Effort),
    Problems = [First|_],
    get_dict(task, First, Task),
    (   \+ get_dict(metarules, Task, [_|_]),
        member(Problem, Problems),
        clause_job(Problem, Effort, Job)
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
    (   Size + 4 < Bound, Size =< 7
    ->  step_sets(Problem, Size, Sets),
        forall(member(Steps, Sets), ( still_working, assemble(Problem, Steps, Reach) ))
    ;   true
    ).

without_steps(Problem, Effort, TestSize, Share) :-
    chain_length(Problem, Effort, 2, Length),
    assemble(Problem, [], reach(Length, TestSize, Share)).

%   Where few literals apply, as for a robot's moves, long chains cost little.
chain_length(Problem, Effort, Length0, Length) :-
    cost_to_beat(Bound),
    (   Problem.outputs \== [],
        Length0 < min(min(Problem.max_body, 3 * Effort), Bound - 2),
        Less is Length0 - 1,
        scope_values(Problem.input_scope, Less, Values),
        length(Values, Count),
        Count =< 3 * Effort ^ 2 + 4 * Less
    ->  Longer is Length0 + 1,
        chain_length(Problem, Effort, Longer, Length)
    ;   Length = Length0
    ).

%   A size that Work does not finish is begun again in the next round, with more.
invent(Problem, Work) :-
    ignore(within_work(Work,
                       forall(( between(1, 30, Size), \+ interpreted(Size), cost_to_beat(Bound), Size < Bound ),
                              ( interpret(Problem, Size), assertz(interpreted(Size)) )))).
