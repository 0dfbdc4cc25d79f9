:- module(cellogic_number_fitting,
          [ rounding_fit/4,             % +Numbers, +Shown, -Steps, -Cost
            formula_fit/5,              % +Reach, +Numbers, +Shown, -Steps, -Cost
            constant_cost/2             % +Number, -Cost
          ]).
:- use_module(library(apply), [foldl/4, foldl/5, maplist/2, maplist/3]).
:- use_module(library(lists), [append/2, append/3, last/2, max_list/2, member/2, memberchk/2, nth0/3, sum_list/2]).
:- use_module(library(pairs), [pairs_keys_values/3]).
:- use_module('../units/catalog', [everyday_factor/3]).
:- use_module(arithmetic).
:- use_module(decimals).
:- use_module(functions).
:- use_module(shown, [shows/2]).
:- set_prolog_flag(optimise, true).

/** <module> Fit the constants of a rounding or a formula to the examples

An example pins a constant only to the precision that it shows, so each gives an
interval. Of the constants left, a known factor is preferred, then the roundest.
The callers run the steps, so a fit need only be likely.
*/

%!  rounding_fit(+Numbers, +Shown, -Steps, -Cost) is nondet.

rounding_fit(Numbers, Shown, Steps, Cost) :-
    maplist(shown_value, Shown, Values),
    foldl(widest_move, Numbers, Values, 0, Move),
    Move > 0,
    foldl(common_step, Values, 0, Common),
    (   Common > Move,
        findall(Step-StepCost, round_step(Common, Move, Values, Step, StepCost), Candidates),
        nth0(Rank, Candidates, Step-StepCost), Rank < 3,
        way(Step, Way, WayCost),
        number_parameter(Step, Parameter),
        Steps = [round_to(Way, Parameter)],
        maplist(round_to(Way, Step), Numbers, Values),
        \+ ( Way == nearest, maplist(shows, Shown, Numbers) ),
        \+ ( Way == even, maplist(round_to(nearest, Step), Numbers, Values) ),
        Cost is StepCost + WayCost + 0.5*Rank
    ;   offset_rounding(Numbers, Values, Move, Steps, Cost)
    ;   bounding(Numbers, Values, Steps, Cost)
    ;   maplist(digit_count, Values, Counts), max_list(Counts, Count), Count > 0,
        \+ maplist(shows, Shown, Numbers),
        maplist(round_significant(Count), Numbers, Values),
        Steps = [round_significant(Count)], Cost = 0
    ).

shown_value(shown(Value, _, _, _), Value).

widest_move(Number, Value, Move0, Move) :- Move is max(Move0, abs(Number - Value)).

common_step(Value, Step0, Step) :-
    Step is gcd(numerator(Value)*denominator(Step0), numerator(Step0)*denominator(Value))
            rdiv (denominator(Value)*denominator(Step0)).

% Steps that divide Common and exceed Move, largest first: a smaller one would fit only by chance.
round_step(Common, Move, _, Step, Cost) :-
    magnitude(Common, Top),
    between(0, 4, Down),
    Exponent is Top - Down,
    ten_to(Exponent, Power),
    member(Lead-Own, [5-0.7, 5r2-1.4, 2-1.5, 1-0.2]),
    Step is Lead*Power,
    Step > Move,
    denominator(Common rdiv Step) =:= 1,
    ( Step == 2 -> Cost = 3 ; Cost = Own ).     % half of all numbers that are off by one fit it
round_step(Common, Move, Values, Step, Cost) :-
    (   member(Step, [60, 30, 15, 12, 1r8, 1r16]), Step > Move, denominator(Common rdiv Step) =:= 1, Cost = 2.5
    ;   sort(Values, [_, _|_]), Step = Common, digit_count(Step, Digits), Digits =< 2, Cost is 1.5 + 1.5*Digits
    ).

% To a decimal place, spreadsheets round away from zero or toward it; to another step, up or down.
way(_, nearest, 0).
way(Step, Way, Cost) :-
    (   power_of_ten(Step)
    ->  member(Way-Cost, [inward-0.7, outward-0.9, down-1.3, up-1.6])
    ;   member(Way-Cost, [down-0.7, up-0.8, inward-1.6, outward-1.7])
    ).
way(_, even, 1.5).

power_of_ten(Number) :- magnitude(Number, Exponent), ten_to(Exponent, Number).

% Prices that end in .99, and the ends of bands such as 81-90.
offset_rounding(Numbers, [First|Values], Move, Steps, Cost) :-
    foldl(distance_step(First), Values, 0, Common),
    (   Common > 0
    ->  Reach is Move rdiv 2, findall(Step-Price, round_step(Common, Reach, [First], Step, Price), Candidates)
    ;   Values == [], First \== 0, Candidates = [1-2.0, 10-2.0]
    ),
    nth0(Rank, Candidates, Step-StepCost), Rank < 3,
    member(Way-WayCost, [down-0.5, up-0.6, nearest-0.8]),
    Numbers = [Number|_],
    (   round_to(Way, Step, Number, Rounded),
        Shift is First - Rounded,
        Shift =\= 0, abs(Shift) =< Step,
        Before = []
    ;   combine_numbers(remainder, First, Step, Shift),
        Shift =\= 0, Values \== [],
        Back is -Shift,
        shifting(Back, Before)
    ),
    shift_cost(Shift, Step, Values, Own),
    % A whole step's shift differs from rounding the other way only on a multiple.
    (   abs(Shift) =:= Step, \+ ( member(Each, Numbers), denominator(Each rdiv Step) =:= 1 )
    ->  ShiftCost is Own + 0.5
    ;   ShiftCost = Own
    ),
    shifting(Shift, After),
    number_parameter(Step, Parameter),
    append(Before, [round_to(Way, Parameter)|After], Steps),
    Cost is StepCost + WayCost + ShiftCost + 0.5*Rank - 1.5.

% Some example is left as it is, and the others stop at a bound.
bounding(Numbers, Values, Steps, Cost) :-
    pairs_keys_values(Pairs, Numbers, Values),
    memberchk(Same-Same, Pairs),
    findall(Step-Price,
            ( member(Number-Bound, Pairs), Number \== Bound,
              number_parameter(Bound, Parameter),
              ( Number < Bound -> Step = raised_to(Parameter) ; Step = capped_at(Parameter) ),
              ( Bound == 0 -> Price = 0 ; digit_count(Bound, Digits), Price is 0.5 + 1.5*Digits ) ),
            Found),
    sort(Found, Distinct),
    pairs_keys_values(Distinct, Steps, Prices),
    ( Steps = [_] ; Steps = [capped_at(_), raised_to(_)] ),
    sum_list(Prices, Cost).

distance_step(First, Value, Step0, Step) :- Distance is Value - First, common_step(Distance, Step0, Step).

shift_cost(Shift, Step, Values, Cost) :-
    Size is abs(Shift),
    (   Size =:= Step -> Values \== [], Cost = 0
    ;   ( power_of_ten(Size) ; Left is Step - Size, power_of_ten(Left) ) -> Cost = 1
    ;   Values \== [], constant_cost(Size, Cost)
    ).

shifting(0, []) :- !.
shifting(Amount, [Step]) :-
    Size is abs(Amount),
    number_parameter(Size, Parameter),
    ( Amount > 0 -> Step = add_number(Parameter) ; Step = subtract_number(Parameter) ).

%!  formula_fit(+Reach, +Numbers, +Shown, -Steps, -Cost) is nondet.
%
%   Reach is `tens` to try only a move of the decimal point, `scale` for any factor, or `all`.

formula_fit(Reach, Numbers, Shown, Steps, Cost) :-
    foldl(shown_digits, Shown, 0, Evidence),
    (   foldl(factor_bounds, Numbers, Shown, any, Low-High),
        \+ ( Low =< 1, High >= 1 ), \+ ( Low =< 0, High >= 0 ),
        scale_fit(Reach, Low, High, Evidence, Steps, Cost)
    ;   Reach == all,
        (   shift_fit(Numbers, Shown, Evidence, Steps, Cost)
        ;   line_fit(Numbers, Shown, Evidence, Steps, Cost)
        ;   curve_fit(Numbers, Shown, Evidence, Steps, Cost)
        )
    ).

shown_digits(shown(Value, _, _, _), Count0, Count) :- digit_count(Value, Digits), Count is Count0 + max(1, Digits).

factor_bounds(Number, Shown, Bounds0, Bounds) :-
    Shown = shown(Value, Slack, _, _),
    (   Number == 0
    ->  shows(Shown, 0), Bounds = Bounds0
    ;   Middle is Value rdiv Number, Reach is Slack rdiv abs(Number),
        narrowed(Middle, Reach, Bounds0, Bounds)
    ).

narrowed(Middle, Reach, Bounds0, Low-High) :-
    (   Bounds0 = Low0-High0
    ->  Low is max(Low0, Middle - Reach), High is min(High0, Middle + Reach), Low =< High
    ;   Low is Middle - Reach, High is Middle + Reach
    ).

scale_fit(Reach, Low, High, Evidence, Steps, Cost) :-
    (   Low > 0, magnitude(High, Exponent), ten_to(Exponent, Factor), Factor >= Low
    ->  ( memberchk(Exponent, [-6, -3, -2, 2, 3, 6]) -> Cost = 0.3 ; Cost = 1.4 ),
        scaling(Factor, Steps)
    ;   Reach \== tens,
        (   Low =< -1, High >= -1, Steps = [multiply_by(-1)], Cost = 1.2
        ;   member(Whole, [2, 4, 7, 12, 24, 52, 60, 365, 1024, 1440, 3600, 86400, 1048576, 1073741824]),
            ( Factor = Whole ; Factor is 1 rdiv Whole ),
            Low =< Factor, Factor =< High,
            scaling(Factor, Steps), Cost = 2.0
        ;   Evidence >= 3, Low > 0, High - Low < Low rdiv 50,
            everyday_factor(Low, High, Factor),
            scaling(Factor, Steps), Cost = 3.2
        ;   roundest(Low, High, Factor),
            supported(Factor, Evidence, Cost),
            number_parameter(Factor, Parameter), Steps = [multiply_by(Parameter)]
        ;   Low > 0, Least is 1 rdiv High, Most is 1 rdiv Low,
            roundest(Least, Most, Divisor),
            supported(Divisor, Evidence, Price), Cost is Price + 0.4,
            number_parameter(Divisor, Parameter), Steps = [divide_by(Parameter)]
        )
    ).

% The examples show more digits than the constant has, or it is a small whole number.
supported(Constant, Evidence, Cost) :-
    digit_count(Constant, Digits),
    ( Digits < Evidence -> true ; integer(Constant), abs(Constant) =< 10 ),
    constant_cost(Constant, Cost).

%!  constant_cost(+Number, -Cost) is det.

constant_cost(Number, Cost) :-
    digit_count(Number, Digits),
    ( abs(Number) =:= 1 -> Cost = 1.0 ; Cost is 1.0 + 1.7*Digits ).

scaling(1, []) :- !.
scaling(Factor, Steps) :-
    Inverse is 1 rdiv Factor,
    digit_count(Factor, Digits), digit_count(Inverse, InverseDigits),
    (   ( InverseDigits < Digits ; InverseDigits == Digits, integer(Inverse) ), number_parameter(Inverse, Parameter)
    ->  Steps = [divide_by(Parameter)]
    ;   number_parameter(Factor, Parameter)
    ->  Steps = [multiply_by(Parameter)]
    ;   rational(Factor, Above, Below), Steps = [multiply_by(Above), divide_by(Below)]
    ).

shift_fit(Numbers, Shown, Evidence, Steps, Cost) :-
    (   intercept(1, Numbers, Shown, Amount), Amount \== 0,
        shifting(Amount, Steps)
    ;   intercept(-1, Numbers, Shown, Amount), Amount > 0,
        number_parameter(Amount, Parameter), Steps = [subtract_from(Parameter)]
    ),
    ( abs(Amount) =:= 27315r100 -> Cost = 1.5 ; supported(Amount, Evidence, Cost) ).

intercept(Slope, Numbers, Shown, Amount) :-
    foldl(intercept_bounds(Slope), Numbers, Shown, any, Low-High),
    roundest(Low, High, Amount).

intercept_bounds(Slope, Number, shown(Value, Slack, _, _), Bounds0, Bounds) :-
    Middle is Value - Slope*Number,
    narrowed(Middle, Slack, Bounds0, Bounds).

line_fit(Numbers, Shown, _, Steps, 0.8) :-
    member(Steps, [ [multiply_by(1.8), add_number(32)], [subtract_number(32), divide_by(1.8)],
                    [add_number(459.67), divide_by(1.8)], [multiply_by(1.8), subtract_number(459.67)] ]),
    Numbers = [Number|_], Shown = [First|_],
    foldl(call, Steps, Number, Result),
    shows(First, Result).
line_fit(Numbers, Shown, Evidence, Steps, Cost) :-
    pairs_keys_values(Pairs, Numbers, Shown),
    sort(1, @<, Pairs, [X0-shown(Y0, Slack0, _, _)|Rest]),
    last(Rest, X1-shown(Y1, Slack1, _, _)),
    Middle is (Y1 - Y0) rdiv (X1 - X0),
    Middle =\= 0,
    Reach is (Slack0 + Slack1) rdiv (X1 - X0),
    forall(member(X-shown(Y, Slack, _, _), Rest), abs(Y0 + Middle*(X - X0) - Y) =< Slack + Slack0 + Slack1),
    magnitude(Middle, Exponent),
    once(( between(0, 8, Digits),
           Places is Digits - Exponent,
           round_places(Places, Middle, Slope),
           abs(Slope - Middle) =< Reach,
           intercept(Slope, Numbers, Shown, Amount) )),
    Amount \== 0, abs(Slope) =\= 1,
    digit_count(Slope, SlopeDigits), digit_count(Amount, AmountDigits),
    ( Rest = [_] -> Spare = 2 ; Spare = 1 ),
    SlopeDigits + AmountDigits + Spare =< Evidence,
    scaling(Slope, Scaling), shifting(Amount, Shifting),
    append([Scaling, Shifting], Steps),
    Cost is 1.0 + 1.7*(SlopeDigits + AmountDigits).

curve_fit([Number|_], [Shown|_], Evidence, [Step], Cost) :-
    Evidence >= 2,
    member(Step-Cost, [to_power(2)-0.3, to_power(3)-1.3, nth_root(2)-0.8, nth_root(3)-2]),
    call(Step, Number, Result),
    shows(Shown, Result).
curve_fit([Number|_], [Shown|_], Evidence, [number_function(Name)], 0) :-
    Evidence >= 4,
    member(Name, [sine, cosine, tangent, natural_logarithm, common_logarithm, binary_logarithm, exponential, factorial]),
    abs(Number) < 10^15,
    ( memberchk(Name, [exponential, factorial]) -> abs(Number) =< 30 ; Shown = shown(Value, _, _, _), abs(Value) < 100 ),
    number_function(Name, Number, Result),
    shows(Shown, Result).
curve_fit(Numbers, Shown, Evidence, [number_function(digit_sum)], 0.5) :-
    Evidence >= 2,
    maplist(shown_value, Shown, Values),
    maplist(number_function(digit_sum), Numbers, Values).
curve_fit(Numbers, Shown, Evidence, [divide_into(Parameter)], Cost) :-
    maplist(divide_into(1), Numbers, Reciprocals),
    foldl(factor_bounds, Reciprocals, Shown, any, Low-High),
    roundest(Low, High, Dividend),
    Dividend \== 0,
    supported(Dividend, Evidence, Cost),
    number_parameter(Dividend, Parameter).
curve_fit(Numbers, Shown, Evidence, [Step], Cost) :-
    Evidence >= 2,
    maplist(shown_value, Shown, Values),
    member(Divisor-Cost, [60-1.5, 12-2, 24-2.2, 7-2.2, 1-1.5, 2-2, 10-2.2, 100-2.2, 1000-1.8, 3600-2.2, 16-2.8,
                          3-3, 4-3, 5-3, 360-2.8, 365-2.8]),
    ( Divisor > 1, Step = whole_quotient(Divisor) ; Step = remainder_by(Divisor) ),
    maplist(Step, Numbers, Values),
    Values \== Numbers.
