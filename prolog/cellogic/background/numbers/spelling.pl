:- module(cellogic_number_spelling,
          [ number_in_words/3,          % +Style, +Number, -Text
            ordinal_number/3,           % +Style, +Number, -Text
            plural_ending/3,            % +Ending, +Number, -Text
            read_number_words/3         % +Place, +Text, -Number
          ]).
:- use_module(library(apply), [exclude/3, maplist/3]).
:- use_module(library(lists), [append/3, last/2, member/2]).
:- use_module('../../synthesis/registry').
:- use_module('../letters', [sentence_case/2, title_case/2, upper_case/2]).
:- use_module(reading, [text_number/2]).
:- use_module(scanning, [digit_run//1, has_digit/1]).
:- use_module(writing, [number_text/2]).
:- background(numbers).

/** <module> Numbers in English words, and ordinals */

primitive(number_in_words(_), [number], text, 2.0, [input, "in words"]).
primitive(ordinal_number(Style), [number], text, 1.6, English) :-
    ( Style == digits -> English = [input, "as an ordinal"] ; English = [input, "as an ordinal in words"] ).
primitive(plural_ending(Ending), [number], text, 2.0, [quoted(Ending), "unless", input, "is 1"]).
primitive(read_number_words(_), [text], number, 1.8, ["the number spelled in", input]).

% word(Value, Cardinal, Ordinal)
word(0, "zero", "zeroth").         word(1, "one", "first").             word(2, "two", "second").
word(3, "three", "third").         word(4, "four", "fourth").           word(5, "five", "fifth").
word(6, "six", "sixth").           word(7, "seven", "seventh").         word(8, "eight", "eighth").
word(9, "nine", "ninth").          word(10, "ten", "tenth").            word(11, "eleven", "eleventh").
word(12, "twelve", "twelfth").     word(13, "thirteen", "thirteenth").  word(14, "fourteen", "fourteenth").
word(15, "fifteen", "fifteenth").  word(16, "sixteen", "sixteenth").    word(17, "seventeen", "seventeenth").
word(18, "eighteen", "eighteenth"). word(19, "nineteen", "nineteenth"). word(20, "twenty", "twentieth").
word(30, "thirty", "thirtieth").   word(40, "forty", "fortieth").       word(50, "fifty", "fiftieth").
word(60, "sixty", "sixtieth").     word(70, "seventy", "seventieth").   word(80, "eighty", "eightieth").
word(90, "ninety", "ninetieth").   word(100, "hundred", "hundredth").   word(1000, "thousand", "thousandth").
word(1000000, "million", "millionth").
word(1000000000, "billion", "billionth").
word(1000000000000, "trillion", "trillionth").

%!  plural_ending(+Ending, +Number, -Text) is det.

plural_ending(Ending, Number, Text) :- ( Number =:= 1 -> Text = "" ; Text = Ending ).

word_value(Word, Value) :- ( word(Value, Word, _) -> true ; word(Value, _, Word) -> true ).

% style(Name, Between tens and ones, Before the last part, Cost)
style(american, "-", " ", 0).
style(british, "-", " and ", 0.3).
style(american_spaced, " ", " ", 0.5).
style(british_spaced, " ", " and ", 0.7).

%!  number_in_words(+Style, +Number, -Text) is semidet.
%
%   121 is "one hundred twenty-one" in the style `american`, and has an "and" in
%   `british`. The `_spaced` styles have no hyphen. Decimals follow "point".

number_in_words(Style, Number, Text) :-
    style(Style, Hyphen, And, _),
    abs(Number) < 10^15,
    phrase(spelled(Number, Hyphen-And), Parts),
    !,
    atomics_to_string(Parts, Text).

spelled(Number, Style) --> { Number < 0, Size is -Number }, ["minus "], spelled(Size, Style).
spelled(Number, Style) --> { integer(Number) }, cardinal(Number, Style).
spelled(Number, Style) -->
    { Whole is truncate(Number), number_text(Number, Text), split_string(Text, ".", "", [_, Decimals]),
      string_codes(Decimals, Codes) },
    cardinal(Whole, Style), [" point"], digit_words(Codes).

digit_words([]) --> [].
digit_words([Code|Codes]) --> { Digit is Code - 0'0, word(Digit, Word, _) }, [" ", Word], digit_words(Codes).

cardinal(Number, Hyphen-_) -->
    { Number < 100 },
    !,
    (   { word(Number, Word, _) } -> [Word]
    ;   { Ones is Number mod 10, Tens is Number - Ones, word(Tens, First, _), word(Ones, Second, _) },
        [First, Hyphen, Second]
    ).
cardinal(Number, Style) -->
    { member(Scale, [1000000000000, 1000000000, 1000000, 1000, 100]), Number >= Scale, !,
      Count is Number // Scale, Rest is Number mod Scale, word(Scale, Word, _), Style = _-And },
    cardinal(Count, Style), [" ", Word],
    ( { Rest == 0 } -> [] ; { Rest < 100 } -> [And], cardinal(Rest, Style) ; [" "], cardinal(Rest, Style) ).

%!  ordinal_number(+Style, +Number, -Text) is semidet.
%
%   Style is `digits`, for 21st, or a style of words.

ordinal_number(Style, Number, Text) :-
    integer(Number), Number >= 0,
    (   Style == digits
    ->  Last is Number mod 10,
        ( Number mod 100 // 10 =\= 1, memberchk(Last-Suffix, [1-st, 2-nd, 3-rd]) -> true ; Suffix = th ),
        string_concat(Number, Suffix, Text)
    ;   number_in_words(Style, Number, Words),
        split_string(Words, " -", "", Parts),
        last(Parts, Cardinal),
        once(word(_, Cardinal, Ordinal)),
        string_concat(Start, Cardinal, Words),
        string_concat(Start, Ordinal, Text)
    ).

%!  read_number_words(+Place, +Text, -Number) is semidet.
%
%   Place is `whole`, which takes digits too, or `inside` a longer text.

read_number_words(Place, Text, Number) :-
    (   Place == whole, has_digit(Text)
    ->  text_number(Text, Number)
    ;   text_words(Text, Words),
        (   Place == whole
        ->  once(phrase(spoken(Read), Words))
        ;   once(( append(_, Rest, Words), phrase(spoken(Read), Rest, _) ))
        ),
        Number = Read
    ).

text_words(Text, Words) :-
    string_lower(Text, Lower),
    split_string(Lower, " -,", " .;:()", Parts),
    exclude(==(""), Parts, Words).

spoken(Number) --> ( ["minus"] ; ["negative"] ), !, spoken(Size), { Number is -Size }.
spoken(Number) -->
    scales(10000000000000, Whole),
    (   ["point"], spoken_decimals(Part) -> { Number is Whole + Part }
    ;   ["and", "a", "half"] -> { Number is Whole + 1r2 }
    ;   { Number = Whole }
    ).

spoken_decimals(Part) -->
    valued(Digit, 0, 9), ( spoken_decimals(Rest) -> [] ; { Rest = 0 } ), { Part is (Digit + Rest) rdiv 10 }.

% Each scale is below the one before it, so "two thousand thousand" is no number.
scales(Above, Number) -->
    hundreds(Count),
    (   { Most is Above - 1 }, valued(Scale, 1000, Most)
    ->  ( optional_and, scales(Scale, Rest) -> [] ; { Rest = 0 } ),
        { Number is Count*Scale + Rest }
    ;   { Number = Count }
    ).

hundreds(Number) -->
    ( ["a"], \+ \+ valued(_, 100, 1000000000000) -> { Count = 1 } ; tens(Count) ),
    (   valued(_, 100, 100)
    ->  ( optional_and, tens(Rest) -> [] ; { Rest = 0 } ),
        { Number is 100*Count + Rest }
    ;   { Number = Count }
    ).

tens(Number) -->
    valued(Tens, 0, 90),
    ( { Tens >= 20 }, valued(Ones, 1, 9) -> { Number is Tens + Ones } ; { Number = Tens } ).

optional_and --> ( ["and"] -> [] ; [] ).

valued(Value, Least, Most) --> [Word], { word_value(Word, Value), between(Least, Most, Value) }.

forward(text, [First|_], [Output|_], read_number_words(Place), Cost) :-
    has_digit(Output),
    text_words(First, Words),
    once(( member(Word, Words), word_value(Word, _) )),
    ( read_number_words(whole, First, _) -> Place = whole, Cost = 0 ; Place = inside, Cost = 1 ).

backward(View, Tails, [Source], [ordinal_number(digits)], 0) :-
    maplist(leading_ordinal, Tails, Numbers),
    known(View, number, Source, Numbers).
backward(View, [Tail|_], [Source], [Step|Casing], Cost) :-
    once(known(View, number, _, _)),
    split_string(Tail, " -,.", "", [Written|_]),
    string_lower(Written, Word),
    ( Word == "minus" -> true ; word_value(Word, _) ),
    string_lower(Tail, Lower),
    known(View, number, Source, [Number|_]),
    style(Style, _, _, Cost),
    member(Step, [number_in_words(Style), ordinal_number(Style)]),
    call(Step, Number, Text),
    sub_string(Lower, 0, _, _, Text),
    (   Written == Word -> Casing = []
    ;   member(Case, [sentence_case, title_case, upper_case]), call(Case, Word, Written), Casing = [Case]
    ).

leading_ordinal(Tail, Number) :-
    string_code(1, Tail, First), between(0'0, 0'9, First),
    string_codes(Tail, Codes),
    digit_run(Digits, Codes, [A, B|_]),
    memberchk([A, B], [`st`, `nd`, `rd`, `th`]),
    number_codes(Number, Digits).

% Only where the examples show both the singular and the plural.
backward(View, Tails, [Source], [plural_ending(Ending)], 0) :-
    member(Ending, ["s", "es"]),
    once(( member(Tail, Tails), string_concat(Ending, Rest, Tail),
           \+ ( string_code(1, Rest, Code), code_type(Code, alpha) ) )),
    known(View, number, Source, Numbers),
    memberchk(1, Numbers).
