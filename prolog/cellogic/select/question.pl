:- module(cellogic_select_question,
          [ most_telling_row/4,         % +Sample, +Ranked, -Row, -Dissenter
            unsampled_twin/3            % +Problem, +Rule, -Twin
          ]).
:- use_module(library(aggregate), [aggregate_all/3]).
:- use_module(library(apply), [foldl/4]).
:- use_module(library(lists), [member/2, select/4]).
:- use_module(problem, [problem_examples/2, problem_sample/2, problem_size/2]).
:- use_module(saturation, [bits_rows/3, condition_bits/3, scope_all/2]).
:- set_prolog_flag(optimise, true).

/** <module> What the colors leave open */

least_dissent(0.03).            % below this share of the probability, there is nothing to ask

%!  most_telling_row(+Sample, +Ranked, -Row, -Dissenter) is semidet.
%
%   Row splits the probability of the Ranked rules most evenly. Dissenter is
%   the best rule that disagrees on it with the first.

most_telling_row(Sample, Ranked, Row, Dissenter) :-
    Ranked = [Least-item(_, _, Chosen, _)|Others],
    scope_all(Sample, Everything),
    foldl(split(Least, Chosen), Others, [0-Everything]-1, Parts-Total),
    least_dissent(Floor),
    aggregate_all(min(Gap, Bits),
                  ( member(Dissent-Bits, Parts), Dissent/Total >= Floor, Gap is abs(Dissent/Total - 0.5) ),
                  min(_, Telling)),
    First is 1 << lsb(Telling),
    bits_rows(Sample, First, [Row]),
    once(( member(_-Dissenter, Others), arg(3, Dissenter, Sampled), (Sampled xor Chosen) /\ First =\= 0 )).

% Parts are sets of rows on which the same rules dissent, each with the weight of those rules.
split(Least, Chosen, Score-item(_, _, Sampled, _), Parts0-Total0, Parts-Total) :-
    (   Score - Least > 6
    ->  Parts-Total = Parts0-Total0
    ;   Weight is exp(Least - Score),
        Total is Total0 + Weight,
        Differing is Sampled xor Chosen,
        findall(Dissent-Bits,
                ( member(Before-Rows, Parts0),
                  (   Bits is Rows /\ Differing, Dissent is Before + Weight
                  ;   Bits is Rows /\ \Differing, Dissent = Before
                  ),
                  Bits =\= 0 ),
                Parts)
    ).

%!  unsampled_twin(+Problem, +Rule, -Twin) is nondet.
%
%   Twin is Rule with one bound made strict, or not strict, and fits the same
%   colored rows. A sample seldom holds the few rows that lie on a bound, and
%   so cannot tell that these are two rules.

unsampled_twin(Problem, item(Cost, Bits, Sampled, Alternatives), item(Cost, Bits, Sampled, Twins)) :-
    problem_sample(Problem, Sample),
    problem_size(Problem, Size),
    scope_all(Sample, Everything),
    popcount(Everything) < Size,
    problem_examples(Problem, Examples),
    select(Conditions, Alternatives, Changed, Twins),
    select(Condition, Conditions, Twin, Changed),
    other_bound(Condition, Twin),
    forall(member(Scope, [Examples, Sample]),
           ( condition_bits(Scope, Condition, Same), condition_bits(Scope, Twin, Same) )).

other_bound(Term, Twin) :-
    compound(Term),
    Term =.. [Name|Arguments],
    (   Arguments = [Bound], number(Bound), strictness(Name, Other)
    ->  Twin =.. [Other, Bound]
    ;   Name \== one_of,
        select(Argument, Arguments, Changed, Twins),
        other_bound(Argument, Changed),
        Twin =.. [Name|Twins]
    ).

strictness(at_least,  more_than).
strictness(more_than, at_least).
strictness(at_most,   less_than).
strictness(less_than, at_most).
