:- module(learn_recursive,
          [ learn_recursive/2           % +Task, -Clauses
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module('../support/search', [time_left/1, within/2]).
:- use_module(outcome, [limit_hit/1]).
:- use_module(recursive/problem, [task_problems/2]).
:- use_module(recursive/referee, [best/1, close_world/0, enter/2, prefer_a_function/2, start_contest/0]).
:- use_module(recursive/rounds, [rounds/2]).
:- use_module(recursive/work, [forget_memos/0]).

/** <module> The learner for recursion and invented predicates

One pass looks for the smallest program that fits the examples. If that gives several answers where the examples show
one, a second looks for a function. If none fits, a last one settles for most of the positive examples.
*/

most_work(100_000_000).

%!  learn_recursive(+Task, -Clauses) is det.
%   The best program found, or []. Task may hold `to_beat`, a program that is known already: the search then looks
%   only for a better one, and gives up sooner.
learn_recursive(Task, Clauses) :-
    setup_call_cleanup(( start_contest, forget_memos ),
                       ( task_problems(Task, Problems), passes(Task, Problems) ),
                       forget_memos),
    ( best(best(_, Found, _, _)) -> Clauses = Found ; Clauses = [] ).

passes(_, []).
passes(Task, [Problem|Problems]) :-
    (   % Without negative examples, nothing else would stop a program that gives every answer.
        get_dict(neg, Task, []), \+ get_dict(outputs, Problem, []),
        close_world,
        closed_pass(Problem),
        fits
    ->  true
    ;   start_contest,
        ( get_dict(to_beat, Task, [Clause|Clauses]) -> enter(Task, [Clause|Clauses]) ; true ),
        main_pass(Task, [Problem|Problems]),
        prefer_a_function(Problem, closed_pass)
    ),
    (   ( fits ; get_dict(noisy, Task, true) )
    ->  true
    ;   get_dict(max_body, Task, Most),
        % The search's own reach is about eight literals.
        ( Most \== none, Most < 8 -> limit_hit(max_body(Most)) ; true ),
        maplist(put_dict(_{slack: 0.4}), [Problem|Problems], Lenient),
        ignore(rounds(Lenient, 5_000_000))
    ).

% It leaves the later passes some of the time.
main_pass(Task, Problems) :-
    most_work(Work),
    time_left(Left),
    ( Left =:= inf -> Seconds = inf ; Seconds is 0.85 * Left ),
    within(Seconds, (   rounds(Problems, Work) -> true
                    ;   time_left(Spare), Spare =:= 0 -> limit_hit(time)
                    ;   ( fits ; get_dict(noisy, Task, true) ) -> true
                    ;   limit_hit(effort)
                    )).

fits :- best(best(_, _, 0, _)).

% Tables mostly hold relations, and code functions.
closed_pass(Problem) :-
    ( get_dict(tables, Problem, true) -> Work = 500_000 ; Work = 6_000_000 ),
    ignore(rounds([Problem], Work)).
