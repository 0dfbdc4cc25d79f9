:- module(cellogic_number_reading,
          [ text_number/2,              % +Text, -Number
            read_number/3,              % +Notation, +Text, -Number
            nth_number/4,               % +N, +Notation, +Text, -Number
            number_before/4,            % +Word, +Notation, +Text, -Number
            number_after/4,             % +Word, +Notation, +Text, -Number
            all_numbers/3,              % +Notation, +Text, -Numbers
            read_sixtieths/3            % +Unit, +Text, -Number
          ]).
:- encoding(utf8).
:- use_module(library(apply), [maplist/2, maplist/3]).
:- use_module(library(lists), [member/2, nth1/3, reverse/2]).
:- use_module(library(solution_sequences), [limit/2]).
:- use_module('../../synthesis/registry').
:- use_module('../units/catalog', [spelled_unit/2]).
:- use_module(scanning).
:- background(numbers).
:- set_prolog_flag(optimise, true).

/** <module> Read a number as people write it, alone or inside a text

scanning.pl lists the notations.
*/

primitive(text_number, [text], number, 0.8, [input, "as a number"]).
primitive(read_number(Notation), [text], number, 1.2, [input, "as a number"|Note]) :- note(Notation, Note).
primitive(nth_number(N, Notation), [text], number, 1.6, English) :-
    note(Notation, Note),
    (   N == -1 -> English = ["the last number in", input|Note]
    ;   integer(N), N < 0 -> Back is -N, English = ["number", Back, "from the end of", input|Note]
    ;   English = ["number", N, "in", input|Note]
    ).
primitive(number_before(Word, Notation), [text], number, 1.8, ["the number before", quoted(Word), "in", input|Note]) :-
    note(Notation, Note).
primitive(number_after(Word, Notation), [text], number, 1.9, ["the number after", quoted(Word), "in", input|Note]) :-
    note(Notation, Note).
primitive(all_numbers(Notation), [text], list(number), 1.4, ["the numbers in", input|Note]) :- note(Notation, Note).
primitive(read_sixtieths(Unit), [text], number, 2.0, [input, "read in sixtieths, as a number of", Unit]).

note(Notation, Note) :-
    (   Notation == comma -> Note = ["with a decimal comma"]
    ;   Notation == either -> Note = ["with a decimal point or comma"]
    ;   Note = []
    ).

%!  text_number(+Text, -Number) is semidet.
%
%   Text is one number, with a decimal point: 1,234.5, ($87.25), 12-, 3e-4,
%   1 1/2, 12% (which is 0.12), 1.2k, EUR 40, 482[1], or a ledger's 5 CR (which is -5).

text_number(Text, Number) :-
    (   split_string(Text, "", "0123456789.-", [""]),
        split_string(Text, ".", "", Parts),
        bare_number(Parts, Bare)
    ->  Number = Bare
    ;   usual_amount(Text, Usual)
    ->  Number = Usual
    ;   amount_text(fractions, Text, Number)
    ).

bare_number([Whole|Rest], Number) :-
    (   Rest == []
    ->  number_string(Number, Whole)
    ;   Rest = [Decimals],
        split_string(Decimals, "-", "", [_]),
        string_concat(Whole, Decimals, Digits),
        number_string(Scaled, Digits),
        string_length(Decimals, Places),
        Number is Scaled rdiv 10^Places
    ).

% 1,234.50 and $1,234.50 are common, and are read without the grammar.
usual_amount(Text, Number) :-
    ( string_concat("$", Figure, Text) -> true ; Figure = Text ),
    split_string(Figure, ".", "", [Whole|Rest]),
    split_string(Whole, ",", "", [First|Groups]),
    string_code(1, First, Code), Code >= 0'1, Code =< 0'9,
    \+ string_code(4, First, _),
    thousands(Groups, First, Integer),
    (   Rest == []
    ->  Digits = Integer, Places = 0
    ;   Rest = [Decimals], string_length(Decimals, Places), string_concat(Integer, Decimals, Digits)
    ),
    split_string(Digits, "", "0123456789", [""]),
    number_string(Scaled, Digits),
    Number is Scaled rdiv 10^Places.

thousands([], Digits, Digits).
thousands([Group|Groups], Before, Digits) :-
    string_length(Group, 3),
    string_concat(Before, Group, Longer),
    thousands(Groups, Longer, Digits).

%!  read_number(+Notation, +Text, -Number) is semidet.
%
%   As text_number/2, for the notation `comma`, or for `either`, which takes a
%   comma as decimal only where it cannot part thousands.

read_number(comma, Text, Number) :- amount_text(comma, Text, Number).
read_number(either, Text, Number) :-
    ( text_number(Text, Read) -> Number = Read ; amount_text(comma, Text, Number) ).

amount_text(Notation, Text, Number) :-
    string_codes(Text, Codes),
    amount(Notation, Read, Codes, []),
    !,
    Number = Read.

amount(Notation, Number) -->
    gap, ( currency -> gap ; [] ),
    (   "("
    ->  gap, priced(Notation, Size), ")", gap, ( currency -> [] ; [] ), { Number is -Size }
    ;   [Code], { minus_code(Code) }
    ->  gap, priced(Notation, Size), { Number is -Size }
    ;   ( "+" -> gap ; [] ),
        priced(Notation, Size),
        (   [Code], { minus_code(Code) } -> { Number is -Size }
        ;   ( "CR" ; "Cr" ) -> { Number is -Size }
        ;   ( "DR" ; "Dr" ; [] ), { Number = Size }
        )
    ),
    footnotes.

priced(Notation, Number) -->
    ( currency -> gap ; [] ),
    figure(Notation, Size),
    ( "." ; [] ), gap,
    ( multiplier(Factor), word_end -> { Number is Size*Factor }, gap ; { Number = Size } ),
    ( currency -> gap ; [] ).

figure(fractions, Size) --> numeral(spaced(point), Size) ; numeral(fractions, Size).
figure(comma, Size) --> numeral(spaced(comma), Size).

currency --> [Code], { currency_code(Code) }, !.
currency --> [A, B, C], { atom_codes(Name, [A, B, C]), currency_name(Name) }, !, word_end.
currency --> ( capital, capital ; capital ), "$", !.

capital --> [Code], { Code >= 0'A, Code =< 0'Z }.

currency_name(Name) :-
    memberchk(Name, ['USD', 'EUR', 'GBP', 'JPY', 'CHF', 'CAD', 'AUD', 'NZD', 'CNY', 'INR', 'SEK', 'NOK', 'DKK',
                     'PLN', 'CZK', 'BRL', 'MXN', 'ZAR', 'HKD', 'SGD', 'KRW']).

multiplier(1r100) --> "%".
multiplier(1r1000) --> "‰".
multiplier(1000) --> "k" ; "K" ; "thousand".
multiplier(1000000) --> "M" ; "MM" ; "mn" ; "Mio" ; "million" ; "Million".
multiplier(1000000000) --> "B" ; "bn" ; "Bn" ; "billion" ; "Billion".
multiplier(1000000000000) --> "T" ; "tn" ; "trillion" ; "Trillion".

word_end --> \+ ( [Code], { letter_code(Code) } ).

footnotes --> gap, ( footnote -> footnotes ; [] ).

footnote --> [Code], { memberchk(Code, `*†‡§¹²³⁴⁵⁶⁷⁸⁹⁰ᵃᵇᶜ`) }.
footnote --> "[", up_to(0']).
footnote --> "(", [Code], { letter_code(Code) -> true ; Code >= 0'1, Code =< 0'9 }, ")".

up_to(Close) --> [Code], ( { Code == Close } -> [] ; up_to(Close) ).

% The notation `amounts` is `point` with the 1.2k, 5% and (87.25) of text_number/2.
found_numbers(amounts, Text, Found) :- !, scan_numbers(point, Text, Plain), maplist(as_amount, Plain, Found).
found_numbers(Notation, Text, Found) :- scan_numbers(Notation, Text, Found).

as_amount(number(Size, Before, Codes), number(Value, Before, After)) :-
    (   Size == unclear -> Value = unclear, After = Codes
    ;   ( gap(Codes, Spaced), multiplier(Factor, Spaced, After), word_end(After, _) -> true ; Factor = 1, After = Codes ),
        (   After = [0')|_], ( Before = [0'(|_] ; Before = [Sign, 0'(|_], currency_code(Sign) )
        ->  Value is -Size*Factor
        ;   Value is Size*Factor
        )
    ).

%!  nth_number(+N, +Notation, +Text, -Number) is semidet.
%
%   A negative N counts from the end.

nth_number(N, Notation, Text, Number) :-
    integer(N),
    found_numbers(Notation, Text, Found),
    ( N > 0 -> Place = N ; length(Found, Count), Place is Count + N + 1, Place > 0 ),
    nth1(Place, Found, number(Number, _, _)),
    Number \== unclear.

%!  number_before(+Word, +Notation, +Text, -Number) is semidet.
%!  number_after(+Word, +Notation, +Text, -Number) is semidet.
%
%   Number is the first that stands next to Word, which is a sign or a word in small letters.

number_before(Word, Notation, Text, Number) :- number_beside(next_word, Word, Notation, Text, Number).

number_after(Word, Notation, Text, Number) :- number_beside(previous_word, Word, Notation, Text, Number).

number_beside(Side, Word, Notation, Text, Number) :-
    found_numbers(Notation, Text, Found),
    member(Item, Found),
    call(Side, Item, Word),
    !,
    Item = number(Number, _, _),
    Number \== unclear.

next_word(number(_, _, After), Word) :-
    gap(After, Codes),
    first_word(Codes, Letters),
    lower_word(Letters, Word).

previous_word(number(_, Before, _), Word) :-
    skip_fillers(Before, Codes),
    first_word(Codes, Backward),
    reverse(Backward, Letters),
    lower_word(Letters, Word).

skip_fillers([Code|Codes], Rest) :- memberchk(Code, ` \t:=-."'`), !, skip_fillers(Codes, Rest).
skip_fillers(Codes, Codes).

first_word([Code|Codes], [Code|Letters]) :-
    (   letter_code(Code) -> letters(Codes, Letters)
    ;   Letters = [], ( currency_code(Code) -> true ; memberchk(Code, `%#°@`) )
    ).

letters([Code|Codes], [Code|Letters]) :- letter_code(Code), !, letters(Codes, Letters).
letters(_, []).

lower_word(Codes, Word) :- string_codes(Written, Codes), string_lower(Written, Lower), Word = Lower.

%!  all_numbers(+Notation, +Text, -Numbers) is semidet.

all_numbers(Notation, Text, Numbers) :-
    found_numbers(Notation, Text, Found),
    Found \== [],
    maplist(clear_value, Found, Numbers).

clear_value(number(Value, _, _), Value) :- Value \== unclear.

%!  read_sixtieths(+Unit, +Text, -Number) is semidet.
%
%   In the Unit `wholes`, 1:30 is 1.5, and 12° 30' 36" S is -12.51. The others
%   are `minutes` and `seconds`.

read_sixtieths(Unit, Text, Number) :-
    memberchk(Unit-Scale, [wholes-1, minutes-60, seconds-3600]),
    all_numbers(listed, Text, [Whole|Parts]),
    ( Parts = [] -> Minutes = 0, Seconds = 0 ; Parts = [Minutes] -> Seconds = 0 ; Parts = [Minutes, Seconds] ),
    Minutes >= 0, Minutes < 60, Seconds >= 0, Seconds =< 60,
    Size is (abs(Whole) + Minutes rdiv 60 + Seconds rdiv 3600) * Scale,
    split_string(Text, "", " ", [Trimmed]),
    (   (   sub_string(Trimmed, 0, 1, _, Mark), memberchk(Mark, ["-", "−", "S", "W"])
        ;   sub_string(Trimmed, _, 1, 0, Mark), memberchk(Mark, ["S", "W"])
        )
    ->  Number is -Size
    ;   Number = Size
    ).

                 /*******************************
                 *           PROPOSALS          *
                 *******************************/

forward(text, Values, Wanted, Step, Cost) :-
    Values = [First|_],
    has_digit(First),
    (   Step = read_number(Notation),
        some_value_has(",.", Values),
        member(Notation-Cost, [comma-0, either-0.8]),
        read_number(Notation, First, _)
    ;   \+ maplist(is_bare, Values),
        (   once(( member(Output, Wanted), has_digit(Output) ))
        ->  example_values(Values, Wanted, Examples),
            notation(Values, Examples, Notation, NotationCost),
            found_numbers(Notation, First, Found),
            finder(Found, Notation, Wanted, Step, PlaceCost),
            Cost is NotationCost + PlaceCost
        ;   scan_numbers(point, First, [_]),
            Step = nth_number(1, point), Cost = 0
        )
    ).
forward(text, [First|_], [Output|_], read_sixtieths(Unit), 0) :-
    split_string(First, ":°º'′", "", [_, _|_]),
    scan_numbers(point, Output, [number(Shown, _, _)]),
    Shown \== unclear,
    member(Unit, [wholes, minutes, seconds]),
    read_sixtieths(Unit, First, Number),
    abs(Number - Shown) < 1,
    \+ nth_number(1, listed, First, Shown).

is_bare(Text) :- string(Text), split_string(Text, "", "0123456789", [""]).

% Any row may call for a richer notation, but only an example for one that breaks numbers apart.
notation(_, _, point, 0).
notation(Values, _, comma, 0.6) :- some_value_has(",", Values).
notation(_, Examples, listed, 0.8) :- some_value_has(",", Examples).
notation(_, Examples, digits, 1.4) :- some_value_has(".-", Examples).
notation(Values, _, amounts, 0.7) :-
    once(( limit(20, member(Value, Values)), found_numbers(amounts, Value, Found), \+ scan_numbers(point, Value, Found) )).
notation(Values, _, fractions, 0.8) :- some_value_has("/½⅓⅔¼¾⅛", Values).

% One of Marks comes directly before a digit, or is a fraction.
some_value_has(Marks, Values) :-
    member(Value, Values),
    string(Value),
    split_string(Value, Marks, "", [_|Parts]),
    member(Part, Parts),
    ( string_code(1, Part, Code), Code >= 0'0, Code =< 0'9 ; sub_string(Marks, 0, 1, _, "/") ),
    !.

finder(Found, Notation, _, nth_number(N, Notation), Cost) :-
    length(Found, Count),
    (   Last is min(Count, 6), between(1, Last, N), Cost is 0.5*log(N) + 0.2*min(Count - 1, 3)
    ;   Last is min(Count, 2), between(1, Last, Back), N is -Back, Cost is 0.4*Back + 0.2*min(Count - 1, 3)
    ).
finder(Found, Notation, Wanted, Step, Cost) :-
    length(Found, Count), Count =< 12,
    member(Item, Found),
    (   next_word(Item, Word), Step = number_before(Word, Notation),
        ( Wanted = [_, _|_], spelled_unit(Word, _) -> Cost = -1 ; Cost = 0 )    % one unit in every example is no chance
    ;   previous_word(Item, Word), Step = number_after(Word, Notation), Cost = 0
    ).
finder([_|_], Notation, [Output|_], all_numbers(Notation), 0) :-
    scan_numbers(point, Output, Shown),
    \+ Shown = [_, _, _|_].
