:- module(learn_outcome,
          [ better/1,                   % +Clauses
            limit_hit/1,                % +What
            within_limit/3,             % +Task, +Setting, +Count
            attempt/5                   % :Learner, +Task, +Seconds, :Listener, -Attempt
          ]).
:- use_module(library(time), [call_with_time_limit/2]).
:- use_module('../support/search', [within/2]).

/** <module> One run of one learner: its best program so far, and the limits that it met */

:- meta_predicate attempt(2, +, +, 1, -), until(+, 0).

:- thread_local
    best/1,
    limit/1,
    listener/1.

%!  better(+Clauses) is det.
%   Clauses is the learner's best program so far.
better(Clauses) :-
    retractall(best(_)),
    assertz(best(Clauses)),
    forall(listener(Listener), ignore(call(Listener, Clauses))).

%!  limit_hit(+What) is det.
%   The search left something untried because of What: `time`, `effort`, or a setting such as max_vars(6).
limit_hit(What) :- ( limit(What) -> true ; assertz(limit(What)) ).

%!  within_limit(+Task, +Setting, +Count) is semidet.
%   Count is allowed by Task's Setting, such as max_vars. If not, the limit counts as hit.
within_limit(Task, Setting, Count) :-
    get_dict(Setting, Task, Most),
    (   ( Most == none ; Count =< Most )
    ->  true
    ;   Limit =.. [Setting, Most],
        limit_hit(Limit),
        fail
    ).

%!  attempt(:Learner, +Task, +Seconds, :Listener, -Attempt) is det.
%   Attempt is attempt(Clauses, Limits). A learner that overruns Seconds is stopped, and its best program kept.
attempt(Learner, Task, Seconds, Listener, attempt(Clauses, Limits)) :-
    retractall(best(_)),
    retractall(limit(_)),
    Stop is min(Seconds, 1.0e6),
    Wish is Stop * 0.95,
    get_time(Start),
    (   setup_call_cleanup(
            asserta(listener(Listener), Reference),
            until(Stop, within(Wish, call(Learner, Task, Found))),
            erase(Reference))
    ->  Clauses = Found
    ;   best(Clauses)
    ->  true
    ;   Clauses = []
    ),
    get_time(End),
    ( End - Start >= Wish -> limit_hit(time) ; true ),
    findall(Limit, limit(Limit), Limits).

%   The alarm can strike just as an inner limit on inferences is set or lifted, which would leave that limit in force.
%   Leaving this outer one, which is never reached, clears it.
until(Seconds, Goal) :-
    catch(call_with_inference_limit(call_with_time_limit(Seconds, Goal), 1_000_000_000_000, _),
          time_limit_exceeded, fail).
