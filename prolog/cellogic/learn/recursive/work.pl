:- module(recursive_work,
          [ bounded/2,                  % :Goal, +Inferences
            outcome/3,                  % :Goal, +Inferences, -Outcome
            answers/3,                  % +Template, :Goal, -Answers
            within_work/2,              % +Inferences, :Goal
            still_working/0,
            work_done/1,                % -Inferences
            memo/3,                     % +Key, -Value, :Goal
            forget_memos/0,
            first/3                     % +Count, +List, -Prefix
          ]).
:- use_module(library(solution_sequences), [limit/2]).
:- use_module(library(lists), [append/3]).

/** <module> Calling code that may loop or throw, and counting work

Work is counted in inferences, so that a search ends at the same place on a busy machine as on an idle one.
*/

:- meta_predicate
    bounded(0, +),
    outcome(0, +, -),
    answers(?, 0, -),
    within_work(+, 0),
    memo(+, -, 0).

:- thread_local memoized/3.             % Hash, Key, Value

%!  bounded(:Goal, +Inferences) is semidet.
%   Goal's first answer. An error, or running out of Inferences, is a failure.
bounded(Goal, Inferences) :- outcome(Goal, Inferences, Outcome), Outcome == true.

%!  outcome(:Goal, +Inferences, -Outcome) is det.
%   Outcome is `true`, `false`, `error` or `endless`.
outcome(Goal, Inferences, Outcome) :-
    (   catch(call_with_inference_limit(Goal, Inferences, Result), Ball, caught(Ball, Result))
    ->  (   Result == inference_limit_exceeded -> Outcome = endless
        ;   Result == error -> Outcome = error
        ;   Outcome = true
        )
    ;   Outcome = false
    ).

caught(Ball, error) :- ( stops_the_search(Ball) -> throw(Ball) ; true ).

stops_the_search(time_limit_exceeded).
stops_the_search(time_limit_exceeded(_)).
stops_the_search(inference_limit_exceeded).
stops_the_search('$aborted').
stops_the_search(unwind(_)).

%!  answers(+Template, :Goal, -Answers) is semidet.
%   The sorted answers of a background goal. Fails unless they come soon, and are few and ground.
answers(Template, Goal, Answers) :-
    bounded(findall(Template, limit(301, Goal), Found), 20_000),
    ground(Found),
    length(Found, Count),
    Count =< 300,
    sort(Found, Answers).

%!  within_work(+Inferences, :Goal) is semidet.
%   Call Goal once. It fails if still_working/0 finds that Inferences are spent, or those of an enclosing call.
within_work(Inferences, Goal) :-
    work_done(Now),
    ( nb_current(recursive_work_end, Outer), integer(Outer) -> End is min(Outer, Now + Inferences)
    ; Outer = none, End is Now + Inferences ),
    b_setval(recursive_work_end, End),
    catch(Goal, out_of_work, fail),
    !,
    b_setval(recursive_work_end, Outer).

%!  still_working is det.
still_working :-
    (   nb_current(recursive_work_end, End), integer(End),
        statistics(inferences, Now), Now > End
    ->  throw(out_of_work)
    ;   true
    ).

%!  work_done(-Inferences) is det.
work_done(Inferences) :- statistics(inferences, Inferences).

%!  memo(+Key, -Value, :Goal) is semidet.
%   Goal computes Value, once for each ground Key until forget_memos/0.
memo(Key, Value, Goal) :-
    term_hash(Key, Hash),
    (   memoized(Hash, Key, Known)
    ->  Value = Known
    ;   once(Goal),
        assertz(memoized(Hash, Key, Value))
    ).

%!  forget_memos is det.
forget_memos :- retractall(memoized(_, _, _)).

%!  first(+Count, +List, -Prefix) is det.
%   The first Count elements, or all if there are fewer.
first(Count, List, Prefix) :- ( length(Start, Count), append(Start, _, List) -> Prefix = Start ; Prefix = List ).
