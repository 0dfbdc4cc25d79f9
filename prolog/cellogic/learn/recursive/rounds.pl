:- module(recursive_rounds,
          [ rounds/2                    % +Problems, +Inferences
          ]).
:- use_module(library(lists), [member/2, nth0/3]).
:- use_module(library(occurs), [sub_term/2]).
:- use_module('../../support/effort', [work_done/1]).
:- use_module('../../support/search', [time_left/1]).
:- use_module('../coverage', [program_size/2]).
:- use_module(assembly, [assemble/3]).
:- use_module(interpreter, [interpret/2]).
:- use_module(referee, [best/1, cost_to_beat/1, seeks_a_function/0]).
:- use_module(steps, [step_sets/3]).
:- use_module(vocabulary, [scope_values/3]).
:- use_module(work, [still_working/0, within_work/2]).

/** <module> The order in which candidates are tried, and when to stop

Rounds grow in effort, and the cheapest program so far bounds them all. A job that outruns its round's allowance is put
off to the next, so that a costly dead end never stands before a cheap answer.
*/

:- meta_predicate patiently(+, +, +, 0, -).

:- thread_local
    done/1,                             % a job, or a size that the interpreter has finished
    put_off/4.                          % Effort, Modes, Steps, Reach

most_effort(13).
most_step_literals(9).

%   stage(Delay, Reach): a set of steps is first tried in the round of its size, and with more reach Delay rounds later.
stage(0, reach(2, 1, 0.2)).
stage(1, reach(2, 2, 0.7)).
stage(2, reach(3, 3, 0.7)).
stage(3, reach(2, 2, 0.2)).
stage(6, reach(3, 3, 0.2)).
stage(6, reach(4, 4, 0.7)).

%!  rounds(+Problems, +Inferences) is semidet.
%   Submit programs. Fails if it stops before the last round: out of Inferences or time, or because it has long found
%   nothing better than a program that fits.
rounds(Problems, Inferences) :-
    retractall(done(_)),
    retractall(put_off(_, _, _, _)),
    work_done(Start),
    most_effort(Most),
    within_work(Inferences, forall(between(1, Most, Effort), round(Problems, Start, Effort))).

round(Problems, Start, Effort) :-
    Problems = [First|_],
    get_dict(task, First, Task),
    Allowance is 400_000 * 2 ^ Effort,
    (   get_dict(metarules, Task, [_|_])
    ->  invent(First, Start, Effort)
    ;   forall(job(Problems, Effort, Problem, Steps, Reach),
               (   patiently(Problem, Start, Allowance, assemble(Problem, Steps, Reach), Finished),
                   get_dict(modes, Problem, Modes),
                   ( Finished == true -> true ; assertz(put_off(Effort, Modes, Steps, Reach)) )
               )),
        ( get_dict(invention, Task, true) -> invent(First, Start, Effort) ; true )
    ).

%   Fails when the search should stop.
patiently(Problem, Start, Allowance, Goal, Finished) :-
    still_working,
    time_left(Seconds),
    Seconds > 0,
    ( patience_left(Problem, Start, Left) -> Left > 0, Work is min(Left, Allowance) ; Work = Allowance ),
    ( within_work(Work, Goal) -> Finished = true ; Finished = false ).

%   The search goes on longer after a program that may fit by chance: one that errs, costs more than its size, has many
%   base clauses, or is long and only says yes or no. Fails if there is no reason to stop.
patience_left(Problem, Start, Left) :-
    best(best(Cost, Clauses, Errors, Found)),
    problem{task: Task, noise: Noise} :< Problem,
    program_size(Clauses, Size),
    (   Errors > 0
    ->  Noise > 0,
        length(Task.pos, Count),
        Doubt is 2 + 40 * Errors // Count
    ;   seeks_a_function -> Doubt = 6
    ;   Cost - Size > 1.5 -> Doubt = 2
    ;   Problem.outputs \== [], get_dict(tables, Problem, false) -> Doubt = 1
    ;   Doubt is max(1, (Size - 8) // 2)
    ),
    findall(Clause, ( member(Clause, Clauses), \+ recursive(Clause) ), Bases),
    length(Bases, All),
    Many is min(5, All),
    Since is max(Start, Found),
    work_done(Now),
    Left is 700_000 * (Doubt + Many * Many - 1) + (Since - Start) // 2 - (Now - Since).

recursive((Head :- Body)) :-
    functor(Head, Name, Arity),
    sub_term(Goal, Body), compound(Goal), functor(Goal, Name, Arity).

% Reading the output as one more input is mostly a detour where the background is code.
job(Problems, Effort, Problem, Steps, Reach) :-
    nth0(Reading, Problems, Problem),
    ( get_dict(tables, Problem, true) -> Own is Effort - Reading ; Own is Effort - 3 * Reading ),
    get_dict(modes, Problem, Modes),
    (   stage(Delay, Stage),
        Size is Own - Delay,
        Size > 0,
        staged(Problem, Size, Stage, Steps, Reach)
    ;   Last is Effort - 1,
        retract(put_off(Last, Modes, Steps, Reach))
    ).

staged(Problem, Size, reach(_, TestSize, Share), [], Reach) :-
    ( TestSize =< 2 -> true ; Size =:= 1 ),
    ( Share < 0.5 -> Least = 0 ; Least = Share ),
    chain_length(Problem, Size, 2, Length),
    Reach = reach(Length, TestSize, Least),
    get_dict(modes, Problem, Modes),
    \+ done(Modes-Reach),
    assertz(done(Modes-Reach)).
staged(Problem, Size, Reach, Steps, Reach) :-
    get_dict(recursion, Problem.task, true),
    most_step_literals(Most),
    Size =< Most,
    cost_to_beat(Bound),
    min(Size, 5) + 4 < Bound,
    step_sets(Problem, Size, Sets),
    member(Steps, Sets).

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

%   A size that the round does not finish is begun again in the next.
invent(Problem, Start, Effort) :-
    Allowance is 100_000 * 4 ^ Effort,
    patiently(Problem, Start, Allowance,
              forall(( between(1, 30, Size), \+ done(Size), cost_to_beat(Bound), Size < Bound ),
                     ( interpret(Problem, Size), assertz(done(Size)) )),
              _).
