:- module(cellogic_effort,
          [ work_done/1,                % -Inferences
            work_end/2,                 % +Inferences, -End
            is_before/1,                % +End
            limited/3,                  % :Goal, +Inferences, -Result
            bounded/2,                  % :Goal, +Inferences
            outcome/3,                  % :Goal, +Inferences, -Outcome
            unless_stopped/1            % +Ball
          ]).
:- set_prolog_flag(optimise, true).

/** <module> Counting a search's work, and calling code that may loop or throw

Work is counted in inferences, so that a search ends at the same place on a busy machine as on an idle one.
*/

:- meta_predicate
    limited(0, +, -),
    bounded(0, +),
    outcome(0, +, -).

%!  work_done(-Inferences) is det.
work_done(Inferences) :- statistics(inferences, Inferences).

%!  work_end(+Inferences, -End) is det.
%!  is_before(+End) is semidet.
%   is_before(End) holds until Inferences more are spent.
work_end(Inferences, End) :- statistics(inferences, Now), End is Now + Inferences.

is_before(End) :- statistics(inferences, Now), Now < End.

%!  limited(:Goal, +Inferences, -Result) is semidet.
%   call_with_inference_limit/3, for Goal's first answer. Always use this in its place.
%
%   A limit that strikes just as a findall/3 cleans up leaves its bag of answers open (seen in SWI-Prolog 9.0.4 and
%   9.2.9), and the next findall/3 outside then returns that bag for its own. So the stack of bags is marked first, and
%   cut back to the mark afterwards.
limited(Goal, Inferences, Result) :-
    statistics(inferences, Mark),
    setup_call_cleanup(open_bag(mark(Mark)), once(call_with_inference_limit(Goal, Inferences, Result)),
                       close_bags(mark(Mark))).

open_bag(Mark) :- '$new_findall_bag', \+ '$add_findall_bag'(Mark).

close_bags(Mark) :-
    '$collect_findall_bag'(Answers, []),
    '$destroy_findall_bag',
    ( Answers == [Mark] -> true ; close_bags(Mark) ).

%!  bounded(:Goal, +Inferences) is semidet.
%   Goal's first answer. An error, or running out of Inferences, is a failure.
bounded(Goal, Inferences) :- outcome(Goal, Inferences, Outcome), Outcome == true.

%!  outcome(:Goal, +Inferences, -Outcome) is det.
%   Outcome is `true`, `false`, error(Ball) or `endless`.
outcome(Goal, Inferences, Outcome) :-
    (   catch(limited(Goal, Inferences, Result), Ball, unless_stopped(Ball))
    ->  (   nonvar(Ball) -> Outcome = error(Ball)
        ;   Result == inference_limit_exceeded -> Outcome = endless
        ;   Outcome = true
        )
    ;   Outcome = false
    ).

%!  unless_stopped(+Ball) is det.
%   Throw Ball again if it is meant for whoever runs the search, and is no fault of the goal that it came out of.
unless_stopped(Ball) :- ( stops_the_search(Ball) -> throw(Ball) ; true ).

stops_the_search(time_limit_exceeded).
stops_the_search(time_limit_exceeded(_)).
stops_the_search(inference_limit_exceeded).
stops_the_search('$aborted').
stops_the_search(unwind(_)).
