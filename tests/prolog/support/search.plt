:- use_module(library(plunit)).
:- use_module('../../../prolog/cellogic/support/search').

:- begin_tests(search).

:- dynamic heard/1.

hear(Answer) :- assertz(heard(Answer)).

test(alone, Seconds =:= inf) :-
    improved(1),
    time_left(Seconds).
test(supervised, Heard == [1, 2]) :-
    supervised(50, hear, (improved(1), improved(2), time_left(Seconds))),
    improved(3),
    assertion((Seconds > 0, Seconds =< 50)),
    findall(Answer, retract(heard(Answer)), Heard).
test(refusal_prints_its_message, Text == "Row 3 is blank.") :-
    catch(refuse(bad_input, "Row ~d is blank.", [3]), Error, true),
    message_to_string(Error, Text).
test(release_runs_a_goal_once, Heard == [freed]) :-
    on_release(db, hear(freed)),
    on_release(db, hear(freed)),
    release(db),
    release(db),
    findall(Answer, retract(heard(Answer)), Heard).

:- end_tests(search).
