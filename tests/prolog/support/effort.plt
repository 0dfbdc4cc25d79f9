:- use_module(library(plunit)).
:- use_module('../../../prolog/cellogic/support/effort').
:- use_module('../../../prolog/cellogic/support/sets').

:- begin_tests(effort).

test(each_outcome, [forall(member(Goal-Expected, [true-true, fail-false, throw(x)-error(x), (repeat, fail)-endless])),
                    Outcome == Expected]) :-
    outcome(Goal, 1000, Outcome).
test(a_deadline_passes_through, Ball == time_limit_exceeded) :-
    catch(bounded(throw(time_limit_exceeded), 1000), Ball, true).
test(work_runs_out) :-
    work_end(50, End),
    is_before(End),
    forall(between(1, 100, Number), succ(Number, _)),
    \+ is_before(End).
test(bits_of_one_key_are_joined, Merged == [a-6, b-1]) :-
    merged([b-1, a-2, a-4], Merged).

nested :- findall(Y, ( member(Y, [1, 2]), bounded(findall(X, member(X, [1, 2]), _), 100) ), _), succ(1, _).

test(no_limit_spoils_the_answers_around_it, [forall(between(1, 120, Limit)), Found == [first, last]]) :-
    findall(Answer, ( Answer = first ; outcome(nested, Limit, _), Answer = last ), Found).

:- end_tests(effort).
