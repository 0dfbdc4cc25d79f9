:- module(cellogic_quantities,
          [ text_quantities/3,          % +Notation, +Text, -Quantities
            text_unit/2,                % +Text, -Unit
            last_unit/2,                % +Text, -Unit
            converted/5                 % +Base, +From, +To, +Number, -Result
          ]).
:- encoding(utf8).
:- use_module(library(lists), [append/3, member/2]).
:- use_module('../numbers/scanning').
:- use_module(catalog).
:- set_prolog_flag(optimise, true).

/** <module> Find numbers with their units in a text */

%!  text_quantities(+Notation, +Text, -Quantities) is det.
%
%   Each is quantity(Number, Unit, Written, Rest): Written is the unit as the text
%   has it, and Rest the codes after it. Falling units of one dimension, as in
%   5 ft 11 in, are added up in the first of them.

text_quantities(Notation, Text, Quantities) :-
    scan_numbers(Notation, Text, Found),
    quantities(Found, Quantities).

quantities([], []).
quantities([number(Number, _, After)|Found], Quantities) :-
    (   unit_after(After, Spelled, Written, Rest0)
    ->  first_unit(Spelled, Found, Unit),
        smaller_parts(Found, Unit, Unit, Rest0, Extra, Rest, Later),
        ( Number == unclear -> Total = unclear ; Number < 0 -> Total is Number - Extra ; Total is Number + Extra ),
        Quantities = [quantity(Total, Unit, Written, Rest)|More],
        quantities(Later, More)
    ;   quantities(Found, Quantities)
    ).

% The m of 5m 30s is no meter.
first_unit(meter, [number(_, _, After)|_], minute) :- unit_after(After, second, "s", _), !.
first_unit(Unit, _, Unit).

smaller_parts([number(Number, _, After)|Found], First, Previous, Between, Extra, Rest, Later) :-
    Number \== unclear,
    joiner(Between, [Digit|_]), Digit >= 0'0, Digit =< 0'9,
    ( unit_after(After, Spelled, _, Rest0) -> true ; Previous == foot, gap(After, []), Spelled = inch, Rest0 = [] ),
    unit_facts(Previous, Dimension, Larger, 0, _, _, _),
    part_unit(Dimension, Spelled, Unit),
    unit_facts(Unit, Dimension, Smaller, _, _, _, _),
    Smaller < Larger, abs(Number)*Smaller < Larger,
    !,
    converted(1000, Unit, First, Number, Part),
    smaller_parts(Found, First, Unit, Rest0, More, Rest, Later),
    Extra is abs(Part) + More.
smaller_parts(Found, _, _, Rest, 0, Rest, Found).

joiner --> ( "." -> [] ; [] ), ( "," -> [] ; "-" -> [] ; [] ), gap, ( "and " -> [] ; [] ).

part_unit(time, meter, minute) :- !.
part_unit(angle, foot, arcminute) :- !.
part_unit(angle, inch, arcsecond) :- !.
part_unit(_, Unit, Unit).

% The longest spelling wins, so that "miles per hour" is no length.
unit_after(After, Unit, Written, Rest) :-
    gap(After, Spaced),
    ( Spaced = [0'-|Codes] -> true ; Codes = Spaced ),
    leading_unit(Codes, Unit, Written, Rest).

leading_unit(Codes, Unit, Written, Rest) :-
    stretch(3, Letters, Codes, Rest),
    string_codes(Text, Letters),
    spelled_unit(Text, Found),
    !,
    Unit = Found, Written = Text.

% Up to Count words with what joins them, longest first.
stretch(Count, Letters) -->
    unit_word(Letters, End),
    (   { Count > 1, Fewer is Count - 1 }, link(End, Next), stretch(Fewer, Next)
    ;   ( "^" -> { End = [0'^, Power] } ; { End = [Power] } ), [Power], { Power == 0'2 ; Power == 0'3 },
        \+ digit_run([_|_]), \+ unit_word(_, _)
    ;   { End = [] }
    ).

link([0'\s|Next], Next) --> " ".
link([0'/|Next], Next) --> "/".
link([0'., 0'\s|Next], Next) --> ". ".

unit_word([Code|Codes], End) --> [Code], { unit_code(Code) }, !, ( unit_word(Codes, End) -> [] ; { Codes = End } ).

unit_code(Code) :- ( letter_code(Code) -> true ; memberchk(Code, `°º²³'"′″’”℃℉`) ).

%!  text_unit(+Text, -Unit) is semidet.
%
%   Text is a unit and nothing else.

text_unit(Text, Unit) :- split_string(Text, "", " .", [Trimmed]), spelled_unit(Trimmed, Unit).

%!  last_unit(+Text, -Unit) is semidet.
%
%   Text ends in a unit that has no number, as "5 km to miles" does.

last_unit(Text, Unit) :-
    text_quantities(point, Text, [quantity(_, _, _, Rest)|_]),
    length(Rest, Length),
    Length =< 60,
    append(_, [Code|Codes], Rest),
    \+ unit_code(Code),
    string_codes(Ending, Codes),
    text_unit(Ending, Unit),
    !.

%!  converted(+Base, +From, +To, +Number, -Result) is semidet.
%
%   Base is the number of bytes in a kilobyte. Fails if the dimensions differ.

converted(Base, From, To, Number, Result) :-
    unit_size(Base, From, Dimension, Factor, Offset),
    unit_size(Base, To, Dimension, Divisor, Zero),
    Result is (Number*Factor + Offset - Zero) rdiv Divisor.

unit_size(Base, Unit, Dimension, Factor, Offset) :-
    atom(Unit),
    unit_facts(Unit, Dimension, Decimal, Offset, _, _, _),
    !,
    (   Base == 1024, Dimension == data, member(Power, [1, 2, 3, 4, 5]), member(Part, [1, 1r8]), Decimal =:= Part*1000^Power
    ->  Factor is Part*1024^Power
    ;   Factor = Decimal
    ).
