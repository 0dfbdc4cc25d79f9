:- module(cellogic_numbers_shown,
          [ shown_numbers/3,            % +View, +Tails, -Reading
            shows/2,                    % +Shown, +Number
            writing_steps/5             % +Reading, +Origin, +Numbers, -Steps, -Cost
          ]).
:- encoding(utf8).
:- use_module(library(apply), [foldl/4, maplist/2, maplist/3, maplist/4]).
:- use_module(library(lists), [append/2, append/3, max_list/2, member/2, min_list/2]).
:- use_module('../../synthesis/registry', [memo/4]).
:- use_module(decimals).
:- use_module(scanning).
:- use_module(writing).
:- set_prolog_flag(optimise, true).

/** <module> Writing, run backward: the numbers that the wanted texts begin with

A reading is `reading(Shown, Dress, Cost)`. Shown holds, for each example,
`shown(Value, Slack, Places, Plain)`: the number meant lies within Slack of Value,
and was written with Places decimals as the plain numeral Plain. Dress lists the
steps that turn Plain into what the text has.
*/

%!  shown_numbers(+View, +Tails, -Reading) is nondet.

shown_numbers(View, Tails, Reading) :-
    maplist(may_be_numeral, Tails),
    memo(View, shown_numbers(Tails), Readings, tails_readings(Tails, Readings)),
    member(Reading, Readings).

may_be_numeral(Tail) :-
    string_code(1, Tail, Code),
    (   Code >= 0'0, Code =< 0'9
    ->  true
    ;   ( memberchk(Code, ` -+(−`) -> true ; currency_code(Code) ),
        split_string(Tail, "", " -+(−$€£¥₹", [Rest]),
        string_code(1, Rest, Digit),
        Digit >= 0'0, Digit =< 0'9
    ).

tails_readings(Tails, Readings) :-
    maplist(head_codes, Tails, Heads),
    foldl(inner_marks, Heads, [], Marks),
    findall(Reading, reading(Heads, Marks, Reading), Readings).

head_codes(Tail, Codes) :-
    ( sub_string(Tail, 0, 80, _, Head) -> string_codes(Head, Codes) ; string_codes(Tail, Codes) ).

% The marks that stand between the first digits.
inner_marks([], Marks, Marks).
inner_marks([Code|Codes], Marks0, Marks) :-
    (   digit_run([_|_], [Code|Codes], Rest)
    ->  (   Rest = [Mark|More], memberchk(Mark, `,. '’\u00A0\u202F`), digit_run([_|_], More, _)
        ->  sort([Mark|Marks0], Marks1), inner_marks(More, Marks1, Marks)
        ;   Marks = Marks0
        )
    ;   inner_marks(Codes, Marks0, Marks)
    ).

reading(Heads, Marks, reading(Shown, Dress, Cost)) :-
    notation(Marks, Group, Point, Cost),
    maplist(written(Group, Point), Heads, Shown, Looks),
    ( Group == none -> true ; any_look(Looks, grouped) ),
    ( Group == lakhs -> once(( member(shown(Value, _, _, _), Shown), abs(Value) >= 100000 )) ; true ),
    ( Point == 0',, Group == none -> once(( member(shown(_, _, Places, _), Shown), Places > 0 )) ; true ),
    padding(Looks, Shown, Padding),
    marking(Group, Point, Marking),
    currency(Looks, Currency),
    signs(Looks, Signs),
    append([Padding, Marking, Currency, Signs], Dress).

notation(_, none, 0'., 0).
notation(Marks, none, none, 1.0) :- memberchk(0'., Marks).
notation(Marks, none, 0',, 0.7) :- memberchk(0',, Marks).
notation(Marks, lakhs, 0'., 0.5) :- memberchk(0',, Marks).
notation(Marks, Group, Point, Cost) :-
    member(Group, Marks),
    (   Group == 0', -> Point = 0'., Cost = 0
    ;   Group == 0'. -> Point = 0',, Cost = 0.7
    ;   Cost = 0.7, ( memberchk(0',, Marks) -> Point = 0', ; Point = 0'. )
    ).

written(Group, Point, Codes, shown(Value, Slack, Places, Plain), Look) :-
    dressed(Group, Point, Negative, Whole, Decimals, Power, Look, Codes, _),
    !,
    append(Whole, Decimals, Digits),
    number_codes(Scaled, Digits),
    length(Decimals, Places),
    ( Power = power(_, _, Exponent) -> true ; Exponent = 0 ),
    Shift is Exponent - Places,
    ten_to(Shift, Unit),
    ( Negative == true -> Scaled > 0, Value is -Scaled*Unit ; Value is Scaled*Unit ),
    Slack is Unit rdiv 2,
    ( Power == none -> decimal_text(Places, Places, Value, Plain) ; Plain = Power ).

dressed(Group, Point, Negative, Whole, Decimals, Power, Look) -->
    spaces(Before),
    opening(Opening),
    ( [Code], { currency_code(Code) } -> { string_codes(Currency, [Code]) } ; { Currency = "" } ),
    digit_run(Lead), { Lead \== [] },
    (   { \+ Lead = [_, _, _, _|_] }, thousands(Group, Rest), { Rest \== [] }
    ->  { append(Lead, Rest, Whole), Grouped = grouped }
    ;   { Whole = Lead, Grouped = ungrouped }
    ),
    (   [Point], digit_run(Decimals), { Decimals \== [] } -> { Lone = " " }
    ;   [Point], next(0'\s) -> { Decimals = [], Lone = "." }
    ;   { Decimals = [], Lone = " " }
    ),
    ( { Whole = [_] }, power(Power) -> [] ; { Power = none } ),
    closing(Opening, Sign, Negative),
    spaces(After),
    { length(Whole, Length),
      ( Whole = [0'0, _|_] -> Zeros = Length ; Zeros = 0 ),
      ( Sign == minus -> Width is Before + Length + 1 ; Width is Before + Length ),
      Look = [Grouped, sign(Sign), currency(Currency), zeros(Zeros), before(Before, Width), after(After), lone(Lone)] }.

next(Code, [Code|Codes], [Code|Codes]).

spaces(Count) --> ( " " -> spaces(Fewer), { Count is Fewer + 1 } ; { Count = 0 } ).

opening(Sign) -->
    (   [Code], { memberchk(Code-Sign, [0'- - minus, 0'+ - plus, 0'( - brackets, 0'− - typeset]) }
    ->  []
    ;   { Sign = none }
    ).

closing(brackets, brackets, true) --> ")".
closing(minus, minus, true) --> [].
closing(typeset, typeset, true) --> [].
closing(plus, plus, false) --> [].
closing(none, Sign, Negative) -->
    ( "-", \+ [_] -> { Sign = trailing, Negative = true } ; { Sign = none, Negative = false } ).

thousands(lakhs, Digits) -->
    !,
    (   ",", digit_run([A, B]), thousands(lakhs, More), { More \== [] } -> { Digits = [A, B|More] }
    ;   ",", digit_run([A, B, C]) -> { Digits = [A, B, C] }
    ;   { Digits = [] }
    ).
thousands(Group, Digits) -->
    (   [Group], digit_run([A, B, C]) -> { Digits = [A, B, C|More] }, thousands(Group, More) ; { Digits = [] } ).

power(power(Mark, Width, Exponent), [Letter|Codes], Rest) :-
    exponent(Exponent, [Letter|Codes], Rest),
    ( Codes = [Sign|Unsigned], memberchk(Sign, `+-`) -> true ; Sign = none, Unsigned = Codes ),
    digit_run(Digits, Unsigned, _),
    length(Digits, Width),
    (   Sign == 0'+ -> string_codes(Mark, [Letter, 0'+])
    ;   Sign == none -> string_codes(Mark, [Letter])
    ;   Mark = minus(Letter)
    ).

any_look(Looks, Feature) :- member(Look, Looks), memberchk(Feature, Look), !.

look_values(Looks, Value, Feature, Values) :- findall(Value, ( member(Look, Looks), memberchk(Feature, Look) ), Values).

padding(Looks, Shown, Steps) :-
    look_values(Looks, Count, zeros(Count), Zeros),
    look_values(Looks, Count, before(Count, _), Befores),
    max_list(Zeros, Width),
    (   Width > 0 -> Steps = [pad_whole(Width, "0")|Right]
    ;   max_list(Befores, 0) -> Steps = Right
    ;   ( Befores = [Only] -> Only > 1 ; sort(Befores, [_, _|_]) ),
        look_values(Looks, Count, before(_, Count), Widths),
        min_list(Widths, Least),
        Steps = [pad_whole(Least, " ")|Right]
    ),
    ( Right = [] ; decimal_padding(Looks, Shown, Right) ).

decimal_padding(Looks, Shown, [pad_decimals(Width, Point)]) :-
    look_values(Looks, Count, after(Count), Afters),
    \+ sort(Afters, [0]), \+ sort(Afters, [1]),
    maplist(decimal_width, Shown, Afters, Widths),
    min_list(Widths, Width),
    Width > 0,
    ( any_look(Looks, lone(".")) -> Point = "." ; member(shown(_, _, 0, _), Shown) -> Point = " " ; Point = "." ).

decimal_width(shown(_, _, Places, _), After, Width) :- Width is Places + After.

marking(lakhs, _, [lakh_marks]) :- !.
marking(none, Point, []) :- Point \== 0',, !.
marking(Group, Point, [number_marks(GroupText, PointText)]) :-
    ( Group == none -> GroupText = "" ; string_codes(GroupText, [Group]) ),
    string_codes(PointText, [Point]).

currency(Looks, Steps) :-
    look_values(Looks, Sign, currency(Sign), Signs),
    sort(Signs, [Only]),
    ( Only == "" -> Steps = [] ; Steps = [numeral_prefix(Only)] ).

signs(Looks, Steps) :-
    findall(Sign, ( member(Look, Looks), memberchk(sign(Sign), Look), Sign \== none, Sign \== minus ), Signs),
    sort(Signs, Styles),
    ( Styles == [] -> Steps = [] ; Styles = [Style], Steps = [sign_style(Style)] ).

%!  shows(+Shown, +Number) is semidet.

shows(shown(Value, Slack, _, _), Number) :- abs(Number - Value) =< Slack.

%!  writing_steps(+Reading, +Origin, +Numbers, -Steps, -Cost) is nondet.
%
%   Steps write Numbers as Reading shows them. Origin is `read` for numbers as
%   they came, `rounded`, or `computed`: it says how likely a rounding is that
%   the examples do not show.

writing_steps(reading(Shown, Dress, DressCost), Origin, Numbers, [Step|Dress], Cost) :-
    maplist(shows, Shown, Numbers),
    findall(Places, member(shown(_, _, Places, _), Shown), Counts),
    min_list(Counts, Least),
    max_list(Counts, Most),
    (   Shown = [shown(_, _, _, power(_, _, _))|_]
    ->  scientific(Shown, Numbers, Least, Most, Step, StepCost)
    ;   (   maplist(shows_exactly, Shown, Numbers)
        ->  exact_step(Origin, Shown, Least, Most, Step, StepCost)
        ;   rounding_step(Shown, Least, Most, Step, StepCost)
        ),
        maplist(writes(Step), Numbers, Shown)
    ),
    Cost is DressCost + StepCost.

shows_exactly(shown(Value, _, _, _), Value).

writes(Step, Number, shown(_, _, _, Plain)) :- call(Step, Number, Text), Text == Plain.

exact_step(Origin, Shown, Least, Most, Step, Cost) :-
    (   has_spare_zero(Shown)
    ->  (   Least == Most, Step = fixed_decimals(Most), Cost = 0
        ;   Step = at_least_decimals(Least), Cost = 0.4
        ;   Least < Most, Step = decimals_between(Least, Most), Cost = 1
        ;   Least < Most, most_significant(Shown, written, Count), Step = fixed_significant(Count), Cost = 0
        )
    ;   Step = number_text, Cost = 0
    ;   Origin == computed, Least == Most, Most > 0,
        (   Step = fixed_decimals(Most), ( Most == 2 -> Cost = 0.8 ; Cost = 2 )
        ;   length(Shown, Count), Most =< 2, Count + Most >= 4,     % so many alike look like a format
            Step = at_least_decimals(Most), Cost = -1.2
        )
    ).

has_spare_zero(Shown) :-
    member(shown(_, _, Places, Plain), Shown), Places > 0, string(Plain), sub_string(Plain, _, 1, 0, "0"),
    !.

rounding_step(_, Most, Most, fixed_decimals(Most), Cost) :- places_cost(Most, Cost).
rounding_step(_, _, Most, at_most_decimals(Most), Cost) :- Most > 0, places_cost(Most, Cost).
rounding_step(Shown, Least, Most, decimals_between(Least, Most), Cost) :-
    0 < Least, Least < Most, has_spare_zero(Shown), places_cost(Most, Cost).
rounding_step(Shown, _, Most, Step, Cost) :-
    most_significant(Shown, needed, Seen),
    (   Count = Seen, Extra = 0
    ;   member(Count, [6, 9, 10, 15]), Count > Seen, ( Count == 15 -> Extra = -1.0 ; Count =< Seen + 1, Extra = 1.5 )
    ),
    Count > 0,
    ( memberchk(Count, [6, 9, 10, 15]) -> Usual = 0.3 ; Usual = 1.8 ),
    (   Step = significant_digits(Count), Cost is Usual + Extra
    ;   Count >= 7, Count < 15, Most > 0, Step = digits_in_all(Count), Cost is Usual + Extra - 0.2
    ).
rounding_step(Shown, _, _, digits_in_all(Count), 0.5) :-
    findall(Length, ( member(shown(Value, _, Places, _), Shown), abs(Value) < 1, Length is Places + 1 ), Lengths),
    max_list(Lengths, Count),
    Count >= 8,
    most_significant(Shown, needed, Seen),
    Seen < Count.
rounding_step(Shown, _, _, fixed_significant(Count), 0) :-
    has_spare_zero(Shown), most_significant(Shown, written, Count).

places_cost(Places, Cost) :- Cost is 0.2*max(0, Places - 2).

most_significant(Shown, Kind, Count) :- maplist(significant(Kind), Shown, Counts), max_list(Counts, Count).

significant(needed, shown(Value, _, _, _), Count) :- digit_count(Value, Count).
significant(written, shown(Value, _, Places, _), Count) :- magnitude(Value, Exponent), Count is Exponent + 1 + Places.

scientific(Shown, Numbers, Least, Most, scientific_text(Fewest, Limit, Mark, Width), Cost) :-
    findall(Digits-Sign, member(shown(_, _, _, power(Sign, Digits, _)), Shown), Powers),
    msort(Powers, [Width-_|_]),
    (   member(_-Mark, Powers), string(Mark) -> true
    ;   Powers = [_-minus(Letter)|_],
        ( Width > 1 -> string_codes(Mark, [Letter, 0'+]) ; string_codes(Mark, [Letter]) )
    ),
    (   maplist(shows_exactly, Shown, Numbers), Fewest = 0, Limit = 14, Cost = 0.3
    ;   Least == Most, Fewest = Most, Limit = Most, Cost = 0
    ;   Least < Most, Fewest = 0, Limit = Most, Cost = 1
    ;   0 < Least, Least < Most, Fewest = Least, Limit = 14, Cost = 1
    ).
