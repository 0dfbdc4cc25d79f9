:- module(cellogic_select_likelihood,
          [ surprise/4                  % +Problem, +Targets, +Item, -Score
          ]).
:- use_module(lgg, [covered_count/3]).
:- use_module(problem).
:- use_module(saturation, [scope_all/2]).
:- set_prolog_flag(optimise, true).

/** <module> How well a rule explains that just these rows were colored

Wanted rows are taken to be drawn from those that the rule selects, so a
narrow rule that fits them all is unlikely to be an accident. Unwanted rows
count in the same way, but only the first few: later ones are corrections.

People often color what is on their screen. If the colored rows lie close
together, they may have been drawn from that stretch alone, and a rule gets no
credit for leaving out the rest, as "the id is below 20" would.
*/

%!  surprise(+Problem, +Targets, +Item, -Score) is det.
%
%   Score is minus the logarithm of the posterior odds of Item against chance.

surprise(Problem, Targets, item(Cost, Bits, Sampled, _), Score) :-
    problem_size(Problem, Size),
    problem_negatives(Problem, Negatives),
    problem_sample(Problem, Sample),
    problem_view(Problem, View),
    scope_all(Sample, Everything),
    covered_count(Bits, Targets, Wanted),
    Unwanted is min(3, popcount(Negatives /\ \Bits)),
    estimate(Sampled, Everything, Size, Selected),
    odds(Selected, Size, Wanted-Unwanted, Anywhere),
    (   View = view(Shown, Rows, Chance)
    ->  Seen is Bits /\ Shown,
        estimate(Seen, Shown, Rows, InView),
        odds(InView, Rows, Wanted-Unwanted, Nearby),
        % Chance is how much better the stretch explains where the rows lie than the whole table does.
        Odds is max(Anywhere, Nearby + Chance) + log(1 + exp(max(-50, -abs(Anywhere - Nearby - Chance))))
              - max(0, Chance)
    ;   Odds = Anywhere
    ),
    arg(2, Targets, Bags),
    bag_odds(Bags, Bits, 0, Partial),
    % Nobody colors every row that they want in order to be given just those.
    (   Selected =< Wanted -> Futile = 1.5 ; Futile = 0 ),
    Score is Cost + Futile - Odds - Partial.

% A rule that no row of a sample meets may still select some rows, and one that all meet may still leave some out.
estimate(Bits, Sample, Size, Estimate) :-
    Sampled is popcount(Sample),
    (   Sampled >= Size
    ->  Estimate is max(1, popcount(Bits))
    ;   Estimate is (popcount(Bits) + 0.5)*Size/(Sampled + 1)
    ).

odds(Selected, Size, Wanted-Unwanted, Odds) :-
    Odds is Wanted*log(Size/Selected) + Unwanted*log(Size/max(1, Size - Selected)).

% A colored parent is likelier the more of the rows below it are selected.
bag_odds([], _, Odds, Odds).
bag_odds([Bag|Bags], Bits, Odds0, Odds) :-
    Met is popcount(Bag /\ Bits),
    (   Met =:= 0 -> Odds1 = Odds0 ; Odds1 is Odds0 + log(Met/popcount(Bag)) ),
    bag_odds(Bags, Bits, Odds1, Odds).
