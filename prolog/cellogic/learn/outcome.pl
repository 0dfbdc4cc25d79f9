:- module(learn_outcome,
          [ better/1,                   % +Clauses
            limit_hit/1,                % +What
            attempt/5                   % :Learner, +Task, +Seconds, :Listener, -Attempt
          ]).
:- use_module(library(time), [call_with_time_limit/2]).
:- use_module('../support/search', [within/2]).

/** <module> One run of one learner: its best program so far, and the limits that it met */

:- meta_predicate attempt(2, +, +, 1, -).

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
%   The search left something untried because of What: `time`, a directive such as max_vars(6), or a limit of its own.
limit_hit(What) :- ( limit(What) -> true ; assertz(limit(What)) ).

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
            catch(call_with_time_limit(Stop, within(Wish, call(Learner, Task, Found))), time_limit_exceeded, fail),
            erase(Reference))
    ->  Clauses = Found
    ;   best(Clauses)
    ->  true
    ;   Clauses = []
    ),
    get_time(End),
    ( End - Start >= Wish -> limit_hit(time) ; true ),
    findall(Limit, limit(Limit), Limits).
