:- module(test_relevance, []).
:- use_module(library(plunit)).
:- use_module(library(lists), [max_member/2, member/2, memberchk/2, subset/2]).
:- use_module('../../../prolog/cellogic/synthesis/learn').
:- use_module('../../../prolog/cellogic/synthesis/run').
:- use_module('../../../prolog/cellogic/relevance/estimates').
:- use_module('../../../prolog/cellogic/relevance/features').
:- use_module('../../../prolog/cellogic/relevance/strategies').

answer(Input-Output, Other, Options, Answer) :-
    learn_transform([[Input]-Output], [[Other]], Options, learned(_, Program, _, _)),
    run_program(Program, row(Other), Answer).

first_files(Input-Output, Options, Modules) :- first_choice([row(Input)-Output], [], Options, choice(Modules, _), _).

weekday("2021-03-05"-"Friday", "2021-03-06", "Saturday").

% A file of a trained domain, with a primitive that training never saw.
with_later_file(Goal) :-
    setup_call_cleanup(
        ( assertz(later_file:primitive(moon_phase, [date], text, 3, ["the phase of", input])),
          assertz(cellogic_registry:domain_module(dates, later_file)) ),
        Goal,
        retractall(cellogic_registry:domain_module(dates, later_file))).

:- begin_tests(relevance).

test(features_of_both_sides_and_their_relation) :-
    meta_features([row("Due 05 May")-"MAY"], [row("a@b")], Features),
    subset([in(month), in(leading_zero), in(mark(@)), out(word(upper, upper)), recased, columns(1)], Features),
    \+ memberchk(out(leading_zero), Features).

test(blank_cells_have_features) :-
    meta_features([row("", "")-""], [], Features),
    memberchk(columns(2), Features).

test(likeliest_domain, [forall(member(Input-Output-Wanted,
                                      [ "7 Sep 2019"-"2019-09-07"-dates,
                                        "1234.567"-"1,234.57"-numbers,
                                        "Prof. Grace Hopper"-"Hopper, G."-names ])),
                        Domain == Wanted]) :-
    meta_features([row(Input)-Output], [], Features),
    findall(Chance-Each, ( domain_chance(Features, Each, Chance), Each \== text ), Chances),
    max_member(_-Domain, Chances).

test(unlikely_files_wait_and_lookups_do_not) :-
    weekday(Example, _, _),
    first_files(Example, [], Modules),
    subset([cellogic_date_reading, cellogic_lookups, cellogic_basics], Modules),
    \+ memberchk(cellogic_units, Modules).

test(a_later_primitive_is_always_in) :-
    with_later_file(first_files("Grace Hopper"-"Hopper", [], Modules)),
    memberchk(later_file, Modules),
    \+ memberchk(cellogic_date_proposals, Modules).

test(the_search_widens, Answer == "Japan") :-
    Example = "Called +31 20 624 1111 on Fri 5 Mar 2021"-"Netherlands",
    first_files(Example, [], Modules),
    \+ memberchk(cellogic_places, Modules),
    answer(Example, "Called +81 3 3213 1111 on Sat 6 Mar 2021", [], Answer).

test(a_domain_brings_text_and_its_companions) :-
    first_files("1"-"2", [domain(units)], Modules),
    subset([cellogic_units, cellogic_number_writing, cellogic_spans], Modules),
    \+ memberchk(cellogic_colors, Modules).

test(strategies_with_dates, [forall(member(Strategy, [global, user_domain, inferred_domain, ranking,
                                                      inferred_domain_ranking, widening])),
                             Answer == Wanted]) :-
    weekday(Example, Other, Wanted),
    answer(Example, Other, [strategy(Strategy), domain(dates)], Answer).

test(strategies_do_not_widen, [forall(member(Strategy, [default, freetext])), Answer == "Friday"]) :-
    weekday(Example, Other, _),
    answer(Example, Other, [strategy(Strategy)], Answer).

test(unknown_strategy, throws(error(cellogic(bad_input, _), _))) :- answer("a"-"A", "b", [strategy(luck)], _).

:- end_tests(relevance).
