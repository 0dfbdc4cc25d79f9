:- module(cellogic_search,
          [ improved/1,                 % +Answer
            time_left/1,                % -Seconds
            refuse/3,                   % +Kind, +Format, +Args
            on_release/2,               % +Db, :Goal
            release/1,                  % +Db
            within/2,                   % +Seconds, :Goal
            supervised/3                % +Seconds, :Listener, :Goal
          ]).
:- use_module(library(error), [must_be/2]).

/** <module> What a search may ask of whoever runs it

A learner reports better answers, looks at the clock and refuses through these
predicates, so the same code runs under Python and in plain swipl, where there
is no deadline and no listener.
*/

:- meta_predicate
    on_release(+, 0),
    within(+, 0),
    supervised(+, 1, 0).

:- dynamic
    release_goal/2,                     % Db, Goal
    embedded_clingo/1.                  % Solver: see clingo.pl

%!  supervised(+Seconds, :Listener, :Goal) is semidet.
%   Run Goal once. Inside it, improved/1 calls Listener, and time_left/1 counts
%   down from Seconds, which may be `inf`. Stopping Goal is up to the caller.
supervised(Seconds, Listener, Goal) :-
    get_time(Now),
    (   Seconds =:= inf
    ->  End = never
    ;   End is Now + Seconds
    ),
    (   nb_current(cellogic_supervisor, Outer)
    ->  true
    ;   Outer = none
    ),
    b_setval(cellogic_supervisor, supervisor(End, Listener)),
    once(Goal),
    b_setval(cellogic_supervisor, Outer).

%!  improved(+Answer) is det.
%   Answer is the best so far: the caller gets it if the search is cut short.
improved(Answer) :-
    (   nb_current(cellogic_supervisor, supervisor(_, Listener))
    ->  ignore(call(Listener, Answer))
    ;   true
    ).

%!  time_left(-Seconds) is det.
%   Seconds until the deadline: never negative, and infinite if there is none.
time_left(Seconds) :-
    (   nb_current(cellogic_supervisor, supervisor(End, _)),
        End \== never
    ->  get_time(Now),
        Seconds is max(0.0, End - Now)
    ;   Seconds is inf
    ).

%!  refuse(+Kind, +Format, +Args)
%   Throw error(cellogic(Kind, Message), _). Kind is `bad_input`, `conflict` or
%   `no_program`, and reaches Python as BadInput, Conflict or NoProgram.
refuse(Kind, Format, Args) :-
    must_be(oneof([bad_input, conflict, no_program]), Kind),
    format(string(Message), Format, Args),
    throw(error(cellogic(Kind, Message), _)).

:- multifile prolog:error_message//1.

prolog:error_message(cellogic(_Kind, Message)) --> ['~w'-[Message]].

%!  on_release(+Db, :Goal) is det.
%   Run Goal when the database Db is freed, to drop what was cached about it.
on_release(Db, Goal) :-
    (   release_goal(Db, Known),
        Known =@= Goal
    ->  true
    ;   assertz(release_goal(Db, Goal))
    ).

%!  release(+Db) is det.
%   Run and forget the goals of on_release/2. In plain swipl, call it after
%   changing the tables.
release(Db) :-
    forall(retract(release_goal(Db, Goal)), ignore(Goal)).

%!  within(+Seconds, :Goal) is semidet.
%   Run Goal once, with time_left/1 counting down from Seconds, and the same listener.
within(Seconds, Goal) :-
    ( nb_current(cellogic_supervisor, supervisor(_, Listener)) -> true ; Listener = ground ),
    supervised(Seconds, Listener, Goal).
