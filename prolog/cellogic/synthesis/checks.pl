:- module(cellogic_checks,
          [ with_checks/3,              % +Examples, +Candidates, -Checked
            only_recites/2              % +Examples, +Candidate
          ]).
:- use_module(library(aggregate), [aggregate_all/3]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [member/2]).
:- use_module(library(occurs), [sub_term/2]).
:- use_module(library(pairs), [pairs_keys_values/3, pairs_values/2]).
:- use_module(pieces, [best_candidates/3, spelling_cost/2]).
:- use_module(registry, [declared/6, domain_module/2]).
:- use_module(run, [run_on_all/3]).
:- use_module(shapes, [failure_cost/2]).

/** <module> Guards against programs that fit the examples and mean nothing */

%!  with_checks(+Examples, +Candidates, -Checked) is det.
%
%   Where the answers are of a type that a background file can check, each
%   program that does not go through that type is followed by the check.

with_checks(Examples, Candidates, Checked) :-
    pairs_values(Examples, Wanted),
    Candidates = [candidate(_, _, _, Outputs)|_],
    (   domain_module(_, Module),
        Module:check(Type, Step),
        run_on_all(Step, Wanted, Wanted),
        run_on_all(Step, Outputs, Passed),
        aggregate_all(count, ( member(Output, Passed), Output \== none ), Count),
        length(Outputs, Size),
        2*Count >= Size,
        ( Type == text -> Examples = [_, _|_], turns_away(Outputs, Passed) ; true )
    ->  maplist(checked(Type, Step), Candidates, Rescored),
        best_candidates(Rescored, inf, Checked)
    ;   Checked = Candidates
    ).

turns_away(Outputs, Passed) :-
    pairs_keys_values(Pairs, Outputs, Passed),
    once(( member(Output-none, Pairs), Output \== none, Output \== "" )).

checked(Type, Step, Candidate, Checked) :-
    Candidate = candidate(_, Cost0, Program, Outputs0),
    (   Type \== text, sub_term(Part, Program), compound(Part), declared(Part, _, _, Type, _, _)
    ->  Checked = Candidate
    ;   run_on_all(Step, Outputs0, Outputs),
        failure_cost(Outputs, Failures),
        Cost is Cost0 + 0.1,
        Score is Cost + Failures,
        Checked = candidate(Score, Cost, chain(Program, Step), Outputs)
    ).

%!  only_recites(+Examples, +Candidate) is semidet.
%
%   The program is no shorter than a list of the examples' answers, so it says nothing of other rows.

only_recites(Examples, candidate(_, Cost, Program, _)) :-
    Cost > 14,
    Examples = [_, _|_],
    \+ sorts_rows(Examples, Program),
    aggregate_all(sum(Own), ( member(_-Output, Examples), spelling_cost(Output, Own) ), Spelled),
    Cost > Spelled.

% One test that is no row's own text chooses between two labels, and has more examples than labels.
sorts_rows(Examples, conditional(_, Test, Then, Else)) :-
    Test \= is_text(_),
    Examples = [_, _, _|_],
    pairs_values(Examples, Outputs), sort(Outputs, [_, _]),
    \+ sub_term(conditional(_, _, _, _), Then-Else).
