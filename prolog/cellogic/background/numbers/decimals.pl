:- module(cellogic_decimals,
          [ decimal_text/4,             % +Least, +Most, +Number, -Text
            exact_places/2,             % +Number, -Places
            magnitude/2,                % +Number, -Exponent
            ten_to/2,                   % +Exponent, -Power
            round_places/3,             % +Places, +Number, -Rounded
            digit_count/2,              % +Number, -Count
            roundest/3,                 % +Low, +High, -Number
            exact_parameter/2,          % +Parameter, -Number
            number_parameter/2,         % +Number, -Parameter
            small_count/1               % @Count
          ]).
:- use_module(library(error), [must_be/2]).
:- set_prolog_flag(optimise, true).

/** <module> Exact decimal arithmetic

A number is an integer or a rational, so 0.1 + 0.2 is 0.3, and a half is
rounded away from zero, as a spreadsheet does.
*/

%!  decimal_text(+Least, +Most, +Number, -Text) is det.
%
%   Text has at most Most decimals, and ends in zeros only to reach Least.

decimal_text(Least, Most, Number, Text) :-
    Unit is 10^Most,
    Scaled is round(Number*Unit),
    ( Scaled < 0 -> Sign = "-" ; Sign = "" ),
    Whole is abs(Scaled) // Unit,
    Guarded is abs(Scaled) mod Unit + Unit,     % the leading 1 keeps the zeros after the point
    number_string(Guarded, Digits),
    (   Least == Most
    ->  Places = Most
    ;   split_string(Digits, "", "0", [Trimmed]),
        string_length(Trimmed, Length),
        Places is max(Least, Length - 1)
    ),
    (   Places == 0
    ->  atomics_to_string([Sign, Whole], Text)
    ;   sub_string(Digits, 1, Places, _, Decimals),
        atomics_to_string([Sign, Whole, ".", Decimals], Text)
    ).

%!  exact_places(+Number, -Places) is semidet.
%
%   Places decimals are enough to write Number exactly. Fails on a third.

exact_places(Number, Places) :-
    Places is msb(denominator(Number)),
    10^Places mod denominator(Number) =:= 0.

%!  magnitude(+Number, -Exponent) is det.
%
%   The first digit of Number stands for 10^Exponent.

magnitude(0, 0) :- !.
magnitude(Number, Exponent) :-
    Guess is (msb(abs(numerator(Number))) - msb(denominator(Number)) + 1) * 30103 div 100000 + 1,
    Size is abs(Number),
    first_power_below(Guess, Size, Exponent).

first_power_below(Guess, Size, Exponent) :-
    ten_to(Guess, Power),
    ( Power =< Size -> Exponent = Guess ; Lower is Guess - 1, first_power_below(Lower, Size, Exponent) ).

%!  ten_to(+Exponent, -Power) is det.

ten_to(Exponent, Power) :-
    ( Exponent >= 0 -> Power is 10^Exponent ; Power is 1 rdiv 10^(-Exponent) ).

%!  round_places(+Places, +Number, -Rounded) is det.

round_places(Places, Number, Rounded) :-
    ten_to(Places, Unit),
    Rounded is round(Number*Unit) rdiv Unit.

%!  digit_count(+Number, -Count) is det.
%
%   Count is the number of significant digits, and 16 if they never end.

digit_count(0, 0) :- !.
digit_count(Number, Count) :-
    (   exact_places(Number, Places)
    ->  Scaled is abs(Number) * 10^Places,
        number_string(Scaled, Digits),
        split_string(Digits, "", "0", [Trimmed]),
        string_length(Trimmed, Count)
    ;   Count = 16
    ).

%!  roundest(+Low, +High, -Number) is semidet.
%
%   Number has the fewest digits from Low to High, and is nearest their middle.

roundest(Low, High, 0) :- Low =< 0, High >= 0, !.
roundest(Low, High, Number) :-
    Low =< High,
    Middle is (Low + High) rdiv 2,
    magnitude(Middle, Exponent),
    between(-1, 14, Digits),
    Places is Digits - Exponent,
    round_places(Places, Middle, Number),
    Low =< Number, Number =< High,
    !.

%!  exact_parameter(+Parameter, -Number) is det.
%!  number_parameter(+Number, -Parameter) is semidet.
%
%   A program shows a fraction as a decimal, 2.54, which stands for exactly
%   254/100. There is no parameter for a number that would not come back whole.

exact_parameter(Parameter, Number) :-
    (   integer(Parameter) -> Number = Parameter
    ;   number(Parameter) -> Number is rationalize(Parameter)
    ;   must_be(number, Parameter)
    ).

number_parameter(Number, Number) :- integer(Number), !.
number_parameter(Number, Parameter) :-
    exact_places(Number, Places),
    Places < 100, abs(Number) < 10^15,
    Parameter is float(Number),
    Number =:= rationalize(Parameter).

%!  small_count(@Count) is semidet.
%
%   Count, which may come from a saved model, is safe as a width or an exponent.

small_count(Count) :- integer(Count), Count >= 0, Count =< 400.
