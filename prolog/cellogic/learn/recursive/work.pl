:- module(recursive_work,
          [ answers/3,                  % +Template, :Goal, -Answers
            within_work/2,              % +Inferences, :Goal
            still_working/0,
            memo/3,                     % +Key, -Value, :Goal
            forget_memos/0
          ]).
:- use_module(library(solution_sequences), [limit/2]).
:- use_module('../../support/effort', [bounded/2, is_before/1, work_end/2]).

/** <module> Allowances of work that nest, and what need not be worked out twice */

:- meta_predicate
    answers(?, 0, -),
    within_work(+, 0),
    memo(+, -, 0).

:- thread_local memoized/3.             % Hash, Key, Value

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
    work_end(Inferences, Own),
    ( nb_current(recursive_work_end, Outer), integer(Outer) -> End is min(Outer, Own) ; Outer = none, End = Own ),
    b_setval(recursive_work_end, End),
    catch(Goal, out_of_work, fail),
    !,
    b_setval(recursive_work_end, Outer).

%!  still_working is det.
still_working :-
    (   nb_current(recursive_work_end, End), integer(End)
    ->  ( is_before(End) -> true ; throw(out_of_work) )
    ;   true
    ).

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
