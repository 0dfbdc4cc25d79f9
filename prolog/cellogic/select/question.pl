:- module(cellogic_select_question,
          [ most_telling_row/4          % +Sample, +Ranked, -Row, -Dissenter
          ]).
:- use_module(library(aggregate), [aggregate_all/3]).
:- use_module(library(apply), [foldl/4]).
:- use_module(library(lists), [member/2]).
:- use_module(saturation, [bits_rows/3, scope_all/2]).
:- set_prolog_flag(optimise, true).

/** <module> The row whose color would settle the most */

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
