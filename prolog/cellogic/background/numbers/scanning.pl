:- module(cellogic_number_scanning,
          [ scan_numbers/3,             % +Notation, +Text, -Found
            numeral//2,                 % +Notation, -Value
            digit_run//1,               % -Codes
            exponent//1,                % -Exponent
            gap//0,
            minus_code/1,               % ?Code
            currency_code/1,            % +Code
            letter_code/1,              % +Code
            example_values/3            % +Values, +Wanted, -Examples
          ]).
:- encoding(utf8).
:- use_module(library(lists), [append/3]).
:- use_module('../letters', [char_class/2]).
:- use_module(decimals, [ten_to/2]).
:- reexport('../strings', [has_digit/1]).
:- set_prolog_flag(optimise, true).

/** <module> Find the numerals in a text

A notation says what the marks between digits mean:

  - `point`: 1,234.5, and `comma`: 1.234,5
  - `fractions`: as `point`, and 3/4, 1 1/2 and 1½ are one number each
  - `listed`: a point starts the decimals, and a comma parts two numbers
  - `digits`: each run of digits is a number, with no sign
*/

%!  scan_numbers(+Notation, +Text, -Found) is det.
%
%   Found holds number(Value, Before, After) for each numeral. Before has the
%   codes back to the numeral before it, last first, and After all that follow.
%   Value is `unclear` where the marks do not fit Notation, as 1,5 does not fit `point`.

scan_numbers(Notation, Text, Found) :-
    string_codes(Text, Codes),
    scan(Codes, Notation, [], Found).

scan([], _, _, []).
scan([Code|Codes], Notation, Before, Found) :-
    (   (   Code =< 0'9
        ->  ( Code >= 0'0 -> true ; Code == 0'., Notation \== digits, starts_word(Before) )
        ;   Code > 127
        ),
        numeral(Notation, Size, [Code|Codes], Rest)
    ->  (   runs_on(Notation, Rest)
        ->  Value = unclear, skip_numeral(Rest, After)
        ;   After = Rest,
            ( Notation \== digits, negated(Before) -> Value is -Size ; Value = Size )
        ),
        Found = [number(Value, Before, After)|More],
        scan_on(After, Notation, More)
    ;   scan(Codes, Notation, [Code|Before], Found)
    ).

% The mark that directly follows a numeral is neither a sign nor a decimal point, as in 10-20.
scan_on([], _, []).
scan_on([Code|Codes], Notation, Found) :- scan(Codes, Notation, [Code, 0'0], Found).

starts_word([]).
starts_word([Code|_]) :- memberchk(Code, ` (-$=`).

negated([Code|Before]) :-
    (   minus_code(Code)
    ->  ( Before = [Previous|_] -> memberchk(Previous, ` \t\n([{=:;,|/$€£¥`) ; true )
    ;   currency_code(Code), Before = [Minus|_], minus_code(Minus), negated(Before)
    ).

runs_on(Notation, [Mark, Code|_]) :-
    Code >= 0'0, Code =< 0'9,
    Notation \== digits,
    ( Mark == 0'. -> true ; Mark == 0',, Notation \== listed ).

skip_numeral([Mark, Code|Codes], After) :-
    memberchk(Mark, `.,`), digit_run([_|_], [Code|Codes], Rest),
    !,
    skip_numeral(Rest, After).
skip_numeral(After, After).

%!  numeral(+Notation, -Value)// is semidet.
%
%   A number with no sign. `spaced(Notation)` lets spaces part the thousands too.

numeral(digits, Value) --> !, whole(Value).
numeral(fractions, Value) --> !, ( fraction(Value) -> [] ; numeral(point, Value) ).
numeral(Notation, Value) -->
    { marks(Notation, Groups, Point) },
    digit_run(Lead),
    (   { Lead = [First|_], First \== 0'0, \+ Lead = [_, _, _, _|_] },
        [Mark], { memberchk(Mark, Groups) }, groups(Mark, Grouped)
    ->  { append(Lead, Grouped, Whole) }
    ;   { Whole = Lead }
    ),
    (   [Point], digit_run(Decimals), { Decimals \== [] }
    ->  { append(Whole, Decimals, Digits),
          number_codes(Scaled, Digits),
          length(Decimals, Places),
          Mantissa is Scaled rdiv 10^Places }
    ;   { Whole \== [], number_codes(Mantissa, Whole) }
    ),
    (   exponent(Exponent)
    ->  { ten_to(Exponent, Power), Value is Mantissa*Power }
    ;   { Value = Mantissa }
    ).

marks(point, `,'’\u00A0\u202F`, 0'.).
marks(comma, `.'’\u00A0\u202F`, 0',).
marks(listed, [], 0'.).
marks(spaced(Notation), [0'\s|Groups], Point) :- marks(Notation, Groups, Point).

% Groups of two may come before the last, as in India's 12,34,567.
groups(Mark, Digits) -->
    digit_run(Group),
    (   { Group = [A, B, C] }
    ->  { Digits = [A, B, C|More] },
        ( [Mark], groups(Mark, More) -> [] ; { More = [] } )
    ;   { Mark == 0',, Group = [A, B], Digits = [A, B|More] },
        [Mark], groups(Mark, More)
    ).

%!  exponent(-Exponent)// is semidet.

exponent(Exponent) -->
    [Letter], { Letter == 0'e -> true ; Letter == 0'E },
    ( "-" -> { Sign = -1 } ; "+" -> { Sign = 1 } ; { Sign = 1 } ),
    whole(Size),
    { Size =< 400, Exponent is Sign*Size }.

fraction(Value) --> proper(Value), !.
fraction(Value) -->
    whole(Whole), ( "-" -> [] ; gap ), proper(Part),
    { Part < 1, Value is Whole + Part }.

proper(Value) --> [Code], { vulgar(Code, Value) }, !.
proper(Value) -->
    whole(Above), [Slash], { memberchk(Slash, `/⁄`) }, whole(Below),
    \+ ( "/", whole(_) ),
    { Below > 0, Value is Above rdiv Below }.

vulgar(0'½, 1r2). vulgar(0'⅓, 1r3). vulgar(0'⅔, 2r3). vulgar(0'¼, 1r4). vulgar(0'¾, 3r4).
vulgar(0'⅕, 1r5). vulgar(0'⅖, 2r5). vulgar(0'⅗, 3r5). vulgar(0'⅘, 4r5). vulgar(0'⅙, 1r6).
vulgar(0'⅚, 5r6). vulgar(0'⅛, 1r8). vulgar(0'⅜, 3r8). vulgar(0'⅝, 5r8). vulgar(0'⅞, 7r8).

whole(Value) --> digit_run(Digits), { Digits \== [], number_codes(Value, Digits) }.

%!  digit_run(-Codes)// is det.

digit_run(Digits, Codes, Rest) :-
    (   Codes = [Code|More], Code >= 0'0, Code =< 0'9
    ->  Digits = [Code|Others], digit_run(Others, More, Rest)
    ;   Digits = [], Rest = Codes
    ).

%!  gap// is det.
%
%   Any spaces.

gap --> [Code], { Code =< 0'\s -> true ; Code == 0xA0 -> true ; Code == 0x202F }, !, gap.
gap --> [].

%!  minus_code(?Code) is nondet.
%!  currency_code(+Code) is semidet.
%!  letter_code(+Code) is semidet.

minus_code(0'-).
minus_code(0'−).
minus_code(0'–).

currency_code(0'$) :- !.
currency_code(Code) :- ( Code >= 0x20A0 -> Code =< 0x20C0 ; Code >= 0'¢, Code =< 0'¥ ).

letter_code(Code) :- char_class(Code, Class), ( Class == lower -> true ; Class == upper ).

%!  example_values(+Values, +Wanted, -Examples) is det.
%
%   Examples are the Values that come first, one for each of Wanted.

example_values([Value|Values], [_|Wanted], [Value|Examples]) :- !, example_values(Values, Wanted, Examples).
example_values(_, _, []).
