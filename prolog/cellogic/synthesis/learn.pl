:- module(cellogic_synthesis,
          [ learn_transform/4           % +Examples, +Others, +Options, -Learned
          ]).
:- use_module(library(apply), [include/3, maplist/2]).
:- use_module(library(error), [must_be/2]).
:- use_module(library(lists), [append/3, member/2, memberchk/2, nth1/3, select/3]).
:- use_module(library(solution_sequences), [distinct/2, order_by/2]).
:- use_module('../support/search', [improved/1, refuse/3]).
:- use_module(checks, [only_recites/2, with_checks/3]).
:- use_module(probes, [surprising_rows/4, varied/4]).
:- use_module(registry, [domain_module/2]).
:- use_module(review, [reviewed/4]).
:- use_module(rounds, [quick_search/5, search/6]).
:- use_module(run, [run_program/3]).
:- use_module(typos, [near_miss/2, typo_cost/2]).

/** <module> Learn a program that turns each row into its example

The search sees a few of the examples, and a few of the other rows. Its answer
is run on the rest, and whatever it gets wrong is added for another try.
*/

first_examples(5).
most_examples(12).
first_probes(9).
highest_cost(300).

%!  learn_transform(+Examples, +Others, +Options, -Learned) is det.
%
%   Examples are pairs `Inputs-Output`, where Inputs has a string for each
%   column, and Others are the Inputs of rows with no example. Options are
%   domain(Name), and any that a background file reads. Learned is
%   `learned(Score, Program, Rivals, Mistyped)`. Rivals are pairs `Gap-Program`
%   that fit too, but differ on some of Others and score worse by Gap. Mistyped
%   are pairs `Index-Expected` for the examples that were taken for slips.
%
%   @error no_program, as refuse/3 throws it.

learn_transform(Examples, Others, Options, Learned) :-
    must_be(list(pair), Examples),
    known_domain(Options),
    findall(Row-Output, distinct(Row-Output, ( member(Inputs-Output, Examples), row(Inputs, Row) )), Pairs),
    findall(Row, ( member(Inputs, Others), \+ maplist(==(""), Inputs), row(Inputs, Row) ), Rows),
    first_examples(Few),
    varied(Few, arg(1), Pairs, Active),
    first_probes(Count),
    varied(Count, =, Rows, Probes),
    Task = task(Examples, Options),
    (   Pairs \== [], fit(Task, Pairs, Active, Probes, First)
    ->  First = [candidate(_, _, Program, _)|_]-Needed-Trusted,
        surprising_rows(Program, Probes, Rows, Surprises),
        append(Probes, Surprises, More),
        (   Surprises \== [], fit(Task, Trusted, Needed, More, Second) -> Final = Second ; Final = First ),
        Final = Candidates-_-_,
        learned(Examples, Candidates, Learned)
    ;   refuse(no_program, "No program gives these examples from the other columns. Check them for slips, or \c
                            fill the column in two simpler steps.", [])
    ).

row(Inputs, Row) :- Row =.. [row|Inputs].

known_domain(Options) :-
    (   memberchk(domain(Domain), Options), \+ domain_module(Domain, _)
    ->  findall(Name, ( order_by([asc(Name)], distinct(Name, domain_module(Name, _))), Name \== core ), Names),
        atomic_list_concat(Names, ', ', Listed),
        refuse(bad_input, "There is no domain ~q. Choose from: ~w.", [Domain, Listed])
    ;   true
    ).

%   fit(+Task, +Pairs, +Active, +Probes, -Candidates-Needed-Trusted) is semidet.
%
%   Candidates fit Trusted, which are Pairs but for slips. Needed are the examples that it took to find them.

fit(Task, Pairs, Active, Probes, Outcome) :-
    Task = task(_, Options),
    highest_cost(Budget),
    search(Active, Probes, Options, Budget, report(Task, Pairs), Searched),
    (   Searched = [Best|_], only_recites(Active, Best) -> Found = [] ; Found = Searched ),
    (   slip(Task, Pairs, Active, Probes, Found, Slip, Candidates)
    ->  select(Slip, Pairs, Trusted),
        select(Slip, Active, Needed)
    ;   Candidates = Found, Trusted = Pairs, Needed = Active
    ),
    Candidates = [candidate(_, _, Program, _)|_],
    (   member(Missed, Trusted), \+ gives(Program, Missed)
    ->  length(Needed, Count),
        most_examples(Most),
        Count < Most,
        fit(Task, Trusted, [Missed|Needed], Probes, Outcome)
    ;   include(fits_all(Trusted), Candidates, Fitting),
        with_checks(Trusted, Fitting, Checked),
        reviewed(Trusted, Probes, Checked, Reviewed),
        Outcome = Reviewed-Needed-Trusted
    ),
    !.

gives(Program, Row-Output) :- run_program(Program, Row, Output).

fits_all(Pairs, candidate(_, _, Program, _)) :- forall(member(Pair, Pairs), gives(Program, Pair)).

% One example in ten at most is a slip: without it a far simpler program fits, and gives nearly what was typed.
slip(task(Examples, Options), Pairs, Active, Probes, Found, Slip, Candidates) :-
    length(Pairs, Count),
    typo_cost(Count, Price),
    findall(Example, distinct(Example, member(Example, Examples)), Distinct),
    length(Distinct, Given),
    Given - Count < max(1, Given // 10),
    (   Found = [candidate(Score, _, _, _)|_] -> Budget is Score - Price ; Budget = 20 ),
    Budget > 1,
    order_by([asc(Least)],
             ( select(Slip, Active, Rest),
               quick_search(Rest, Probes, Options, Budget, Candidates),
               Candidates = [candidate(Least, _, Program, _)|_],
               Slip = Row-Typed,
               run_program(Program, Row, Expected),
               Expected \== Typed,
               near_miss(Typed, Expected) )),
    !.

report(task(Examples, _), Pairs, Candidates) :-
    (   include(fits_all(Pairs), Candidates, Fitting), Fitting = [Best|_], \+ only_recites(Pairs, Best)
    ->  with_checks(Pairs, Fitting, Checked),
        learned(Examples, Checked, Learned),
        improved(Learned)
    ;   true
    ).

learned(Examples, [candidate(Score, _, Program, _)|Others], learned(Score, Program, Rivals, Mistyped)) :-
    findall(Gap-Rival, ( member(candidate(Worse, _, Rival, _), Others), Gap is Worse - Score ), Rivals),
    findall(Index-Expected,
            ( nth1(Index, Examples, Inputs-Typed),
              row(Inputs, Row),
              \+ run_program(Program, Row, Typed),
              (   run_program(Program, Row, Expected) -> true ; Expected = "" ) ),
            Mistyped).
