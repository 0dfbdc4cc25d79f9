:- module(cellogic_number_proposals, []).
:- use_module(library(apply), [foldl/4, foldl/5, maplist/2, maplist/3, maplist/4, maplist/5]).
:- use_module(library(lists), [append/3, member/2, select/3]).
:- use_module(library(solution_sequences), [limit/2]).
:- use_module('../../synthesis/registry').
:- use_module(arithmetic).
:- use_module(fitting).
:- use_module(functions).
:- use_module(shown).
:- use_module(scanning, [example_values/3]).
:- background(numbers).
:- set_prolog_flag(optimise, true).

/** <module> Explain a numeral in the output from the numbers that are known */

% A sign is dropped only where an example has one to drop.
forward(number, Values, Wanted, distance_from(0), 0) :-
    example_values(Values, Wanted, Numbers),
    once(( member(Number, Numbers), Number < 0 )).

backward(View, Tails, Sources, Steps, Cost) :-
    once(known(View, number, _, _)),
    shown_numbers(View, Tails, Reading),
    Reading = reading(Shown, _, _),
    explanation(View, Shown, Sources, Origin, Arithmetic, Results, ArithmeticCost),
    writing_steps(Reading, Origin, Results, Writing, WritingCost),
    append(Arithmetic, Writing, Steps),
    Cost is ArithmeticCost + WritingCost.
% Fractions with no zero before the point.
backward(View, Tails, [Source], Steps, Cost) :-
    maplist(with_whole_zero, Tails, Full),
    Full \== Tails,
    shown_numbers(View, Full, Reading),
    known(View, number, Source, Numbers),
    writing_steps(Reading, read, Numbers, Writing, Cost),
    append(Writing, [start_at_point(".")], Steps).
% Padded numbers that run into more digits, as 9 and 5 do in 0905.
backward(View, Tails, [Source], [number_text, pad_whole(Width, "0")], 0.5) :-
    once(( member(Tail, Tails), sub_string(Tail, 0, 1, _, "0") )),
    between(2, 6, Width),
    maplist(leading_digits(Width), Tails, Numbers),
    known(View, number, Source, Numbers).
% The year after or before, in two digits, as in 2019/20.
backward(View, Tails, [Source], Steps, 0) :-
    Tails = [Tail|_], string_code(2, Tail, Code), code_type(Code, digit),
    limit(4, known(View, number, Source, Years)),
    forall(member(Year, Years), ( integer(Year), between(1900, 2099, Year) )),
    member(Shift, [add_number(1), subtract_number(1)]),
    Steps = [Shift, number_text, last_chars(2)].

with_whole_zero(Tail, Full) :-
    string_code(1, Tail, First),
    (   First == 0'. -> string_concat("0", Tail, Full)
    ;   First == 0'-, string_concat("-.", Rest, Tail) -> string_concat("-0.", Rest, Full)
    ;   First =< 0'9, Full = Tail
    ).

leading_digits(Width, Tail, Number) :-
    Longer is Width + 1,
    sub_string(Tail, 0, Longer, _, Digits),
    split_string(Digits, "", "0123456789", [""]),
    number_string(Whole, Digits),
    Number is Whole // 10.

explanation(View, Shown, [Source], read, [], Numbers, 0) :-
    known(View, number, Source, Numbers),
    maplist(shows, Shown, Numbers).
explanation(View, Shown, Sources, Origin, Steps, Results, Cost) :-
    \+ is_known(View, Shown),
    Fit = fit(Sources, Origin, Steps, Results, Cost),
    memo(View, number_fits(Shown), Fits, findall(Fit, fit(View, Shown, Fit), Fits)),
    member(Fit, Fits).

fit(View, Shown, fit([Source], rounded, Steps, Results, Cost)) :-
    limit(12, known(View, number, Source, Numbers)),
    rounding_fit(Numbers, Shown, Steps, Cost),
    maplist(foldl(call, Steps), Numbers, Results).
fit(View, Shown, fit(Sources, computed, Steps, Results, Cost)) :-
    varies(Shown),
    ( is_copied(View, Shown) -> Reach = tens ; Reach = all ),
    (   limit(8, known(View, number, Source, Numbers)),
        Sources = [Source],
        formula_fit(Reach, Numbers, Shown, Steps, Cost),
        maplist(foldl(call, Steps), Numbers, Results)
    ;   operands(View, Reach, Operands),
        combination(Operands, Shown, Sources, Steps, Results, Cost)
    ;   Reach == all,
        distant_pair(View, Shown, Sources, Steps, Results, Cost)
    ).

% A number that is read cheaply equals the one shown, so no formula could compete.
is_known(View, Shown) :-
    maplist(arg(1), Shown, Values),
    known(View, number, Source, Values),
    source_cost(Source, Cost),
    Cost < 3.5,
    !.

varies([_]) :- !.
varies([shown(First, _, _, _)|Shown]) :- member(shown(Value, _, _, _), Shown), Value \== First, !.

% The digits stand in an input, and too many of them for that to be chance.
is_copied(View, Shown) :-
    known_column(View, _, Texts),
    foldl(copied_digits, Texts, Shown, 0, Count),
    Count >= 4,
    !.

copied_digits(Text, shown(_, _, _, Plain), Count0, Count) :-
    string(Plain),
    once(sub_string(Text, _, Length, _, Plain)),
    Count is Count0 + Length.

operands(View, Reach, Operands) :-
    ( Reach == all -> Count = 6 ; Count = 2 ),
    findall(Source-Numbers, limit(Count, known(View, number, Source, Numbers)), Operands).

combination(Operands, Shown, [A, B], [combine_numbers(Operation)|Scaling], Results, Cost) :-
    Shown = [First|_],
    append(_, [One|Later], Operands),
    member(Other, Later),
    (   pair_operation(Operation, symmetric, Price), A-As = One, B-Bs = Other
    ;   ( A-As = One, B-Bs = Other ; A-As = Other, B-Bs = One ), pair_operation(Operation, ordered, Price)
    ),
    As = [X|_], Bs = [Y|_],
    (   combine_numbers(Operation, X, Y, Result), shows(First, Result)
    ->  maplist(combine_numbers(Operation), As, Bs, Results),
        Scaling = [], Cost = Price
    ;   Operands = [_, _|Few], \+ Few = [_, _|_],
        memberchk(Operation, [product, ratio, sum, difference, over_square]),
        maplist(combine_numbers(Operation), As, Bs, Combined),
        ( Shown = [_] -> Reach = tens ; Reach = scale ),
        formula_fit(Reach, Combined, Shown, Scaling, ScaleCost),
        maplist(foldl(call, Scaling), Combined, Results),
        Cost is Price + ScaleCost + 0.5
    ).
combination(Operands, Shown, [A, B], [pair_function(Name)], Results, 0) :-
    Shown = [First|_],
    ( Operands = [P, Q, R, _|_] -> Few = [P, Q, R] ; Few = Operands ),
    select(A-As, Few, Others),
    member(B-Bs, Others),
    As = [X|_], Bs = [Y|_],
    abs(X) + abs(Y) < 10^15,
    (   First = shown(_, _, 0, _)
    ->  member(Name, [greatest_common_divisor, least_common_multiple, hypotenuse])
    ;   member(Name, [x_coordinate, y_coordinate, polar_angle, hypotenuse])
    ),
    pair_function(Name, X, Y, Result),
    shows(First, Result),
    maplist(pair_function(Name), As, Bs, Results).
combination(Operands, Shown, [A, B, C], [combine_three(Operation)], Results, Cost) :-
    Shown = [First|_],
    ( Operands = [P, Q, R, S, _|_] -> Few = [P, Q, R, S] ; Few = Operands ),
    append(Earlier, [C-Cs|Later], Few),
    append(Earlier, Later, Others),
    append(_, [A-As|Rest], Others),
    member(B-Bs, Rest),
    As = [X|_], Bs = [Y|_], Cs = [Z|_],
    triple_operation(Operation, Kind, Cost),
    ( Kind == symmetric -> \+ ( member(Source-_, Later), ( Source == A ; Source == B ) ) ; true ),
    combine_three(Operation, X, Y, Z, Result),
    shows(First, Result),
    maplist(combine_three(Operation), As, Bs, Cs, Results).

% In a wide table, the everyday operations are tried on the columns that operands/3 leaves out too.
distant_pair(View, [First, Second|Shown], [A, B], [combine_numbers(Operation)], Results, Cost) :-
    findall(Source-Numbers,
            ( known(View, number, Source, Numbers), source_program(Source, chain(column(_), text_number)) ),
            Columns),
    length(Columns, Count), Count > 6,
    member(Operation, [sum, product, difference, ratio]),
    pair_operation(Operation, Kind, Cost),
    member(A-[X|Xs], Columns),
    member(B-[Y|Ys], Columns),
    ( Kind == symmetric -> A @< B ; A \== B ),
    combine_numbers(Operation, X, Y, Result),
    shows(First, Result),
    maplist(combine_numbers(Operation), [X|Xs], [Y|Ys], Results),
    maplist(shows, [First, Second|Shown], Results).

pair_operation(sum, symmetric, 0.6).
pair_operation(product, symmetric, 0.6).
pair_operation(mean, symmetric, 1.8).
pair_operation(larger, symmetric, 2).
pair_operation(smaller, symmetric, 2).
pair_operation(distance, symmetric, 2.8).
pair_operation(difference, ordered, 0.8).
pair_operation(ratio, ordered, 1).
pair_operation(percentage, ordered, 1.6).
pair_operation(percent_change, ordered, 2).
pair_operation(change, ordered, 2.6).
pair_operation(percent_of, ordered, 2.4).
pair_operation(plus_percent, ordered, 2.4).
pair_operation(minus_percent, ordered, 2.4).
pair_operation(plus_share, ordered, 2.4).
pair_operation(minus_share, ordered, 2.4).
pair_operation(quotient, ordered, 3).
pair_operation(remainder, ordered, 3).
pair_operation(over_square, ordered, 3.5).
pair_operation(power, ordered, 3.5).

triple_operation(sum, symmetric, 0.3).
triple_operation(product, symmetric, 0.8).
triple_operation(mean, symmetric, 1).
triple_operation(largest, symmetric, 1.5).
triple_operation(smallest, symmetric, 1.5).
triple_operation(sum_minus, ordered, 1.8).
triple_operation(minus_both, ordered, 1.8).
triple_operation(product_plus, ordered, 1.8).
triple_operation(product_minus, ordered, 1.8).
triple_operation(product_over, ordered, 2.2).
triple_operation(sum_times, ordered, 2.4).
triple_operation(product_less_percent, ordered, 2.2).
triple_operation(product_less_share, ordered, 2.2).
