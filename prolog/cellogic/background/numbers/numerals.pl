:- module(cellogic_numerals,
          [ roman_numeral/3,            % +Case, +Number, -Text
            read_roman/3,               % +Place, +Text, -Number
            to_base/5,                  % +Base, +Width, +Case, +Number, -Text
            from_base/3                 % +Base, +Text, -Number
          ]).
:- use_module(library(apply), [foldl/4, maplist/3]).
:- use_module(library(lists), [member/2, min_list/2, reverse/2]).
:- use_module('../../synthesis/registry').
:- use_module(scanning, [example_values/3, has_digit/1, letter_code/1]).
:- use_module(writing, [pad_whole/4]).
:- background(numbers).
:- set_prolog_flag(optimise, true).

/** <module> Whole numbers in other systems: Roman, and bases 2 to 36 */

primitive(roman_numeral(_), [number], text, 2.2, [input, "in Roman numerals"]).
primitive(read_roman(_), [text], number, 1.5, ["the Roman numeral in", input]).
primitive(to_base(Base, Width, _), [number], text, 2.0, English) :-
    ( Width == 1 -> English = [input, "in base", Base] ; English = [input, "in base", Base, "with", Width, "digits"] ).
primitive(from_base(Base), [text], number, 2.0, [input, "read in base", Base]).

%!  roman_numeral(+Case, +Number, -Text) is semidet.
%
%   Number is from 1 to 4999, and Case is `upper` or `lower`.

roman_numeral(Case, Number, Text) :-
    integer(Number), Number >= 1, Number =< 4999,
    roman_signs(Signs),
    roman_parts(Signs, Number, Parts),
    atomics_to_string(Parts, Upper),
    ( Case == upper -> Text = Upper ; string_lower(Upper, Text) ).

roman_signs([1000-'M', 900-'CM', 500-'D', 400-'CD', 100-'C', 90-'XC',
             50-'L', 40-'XL', 10-'X', 9-'IX', 5-'V', 4-'IV', 1-'I']).

roman_parts([], _, []).
roman_parts([Value-Sign|Signs], Number, Parts) :-
    (   Number >= Value
    ->  Rest is Number - Value, Parts = [Sign|More], roman_parts([Value-Sign|Signs], Rest, More)
    ;   roman_parts(Signs, Number, Parts)
    ).

%!  read_roman(+Place, +Text, -Number) is semidet.
%
%   Place is `whole`, in either case, or `inside`, for the last word in capitals that is one.

read_roman(whole, Text, Number) :- split_string(Text, "", " .", [Word]), roman_value(Word, Number).
read_roman(inside, Text, Number) :-
    split_string(Text, " -", ".,:;()", Words),
    reverse(Words, Backward),
    member(Word, Backward),
    split_string(Word, "", "IVXLCDM", [""]),
    roman_value(Word, Read),
    !,
    Number = Read.

% Only the standard spelling counts, so that "civil" and "mild" are words.
roman_value(Word, Number) :-
    split_string(Word, "", "IVXLCDMivxlcdm", [""]),
    string_lower(Word, Lower),
    string_chars(Lower, Chars),
    reverse(Chars, Backward),
    foldl(add_sign, Backward, 0-0, Number-_),
    roman_numeral(lower, Number, Lower).

add_sign(Char, Sum0-Previous, Sum-Value) :-
    memberchk(Char-Value, [i-1, v-5, x-10, l-50, c-100, d-500, m-1000]),
    ( Value < Previous -> Sum is Sum0 - Value ; Sum is Sum0 + Value ).

%!  to_base(+Base, +Width, +Case, +Number, -Text) is semidet.

to_base(Base, Width, Case, Number, Text) :-
    integer(Number), integer(Base), Base >= 2, Base =< 36,
    ( Case == upper -> format(string(Digits), "~*R", [Base, Number]) ; format(string(Digits), "~*r", [Base, Number]) ),
    pad_whole(Width, "0", Digits, Text).

%!  from_base(+Base, +Text, -Number) is semidet.
%
%   Text may have the base's prefix, such as 0x, and spaces between its digits.

from_base(Base, Text, Number) :-
    integer(Base),
    string_lower(Text, Lower),
    split_string(Lower, " _", "", Parts),
    atomics_to_string(Parts, Joined),
    ( string_concat("-", Size, Joined) -> Sign = -1 ; Sign = 1, Size = Joined ),
    ( base_prefix(Base, Prefix), string_concat(Prefix, Digits, Size) -> true ; Digits = Size ),
    digits_value(Base, Digits, Value),
    Number is Sign*Value.

base_prefix(2, "0b").
base_prefix(8, "0o").
base_prefix(16, "0x").
base_prefix(16, "#").
base_prefix(16, "&h").
base_prefix(16, "u+").

digits_value(Base, Digits, Value) :-
    Digits \== "",
    sub_string("0123456789abcdefghijklmnopqrstuvwxyz", 0, Base, _, Alphabet),
    split_string(Digits, "", Alphabet, [""]),
    atomics_to_string([Base, "'", Digits], Literal),
    number_string(Value, Literal).

base(16, 0).
base(2, 0.2).
base(8, 1).
base(36, 2).

forward(text, [First|_], [Output|_], read_roman(Place), Cost) :-
    has_digit(Output),
    ( read_roman(whole, First, _) -> Place = whole, Cost = 0 ; read_roman(inside, First, _), Place = inside, Cost = 1.2 ).
forward(text, Values, [Output|Wanted], from_base(Base), Cost) :-
    example_values(Values, [Output|Wanted], Texts),
    base(Base, Cost),
    maplist(from_base(Base), Texts, Numbers),
    once(( member(Number, Numbers), abs(Number) >= min(Base, 10) )),
    once(( member(Other, [10, 16, 2, 8]), Other \== Base, maplist(shown_in(Other), Numbers, [Output|Wanted]) )).

shown_in(Base, Number, Output) :-
    to_base(Base, 1, lower, Number, Digits),
    split_string(Output, ", ", "", Groups),
    atomics_to_string(Groups, Joined),
    sub_atom_icasechk(Joined, _, Digits).

backward(View, Tails, [Source], [roman_numeral(Case)], 0) :-
    maplist(leading_roman(Case), Tails, Numbers),
    known(View, number, Source, Numbers).
backward(View, Tails, [Source], [to_base(Base, Width, Case)|Prefixing], Cost) :-
    once(known(View, number, _, _)),
    (   base_prefix(Base, Prefix), maplist(string_concat(Prefix), Bare, Tails)
    ->  Prefixing = [numeral_prefix(Prefix)]
    ;   Prefixing = [], Bare = Tails
    ),
    maplist(leading_word, Bare, Words),
    (   Runs = Words, Fixed = false
    ;   member(Length, [2, 8]), maplist(proper_prefix(Length), Words, Runs), Fixed = true
    ),
    maplist(string_lower, Runs, Lowers),
    base(Base, BaseCost),
    maplist(digits_value(Base), Lowers, Numbers),
    once(( member(Number, Numbers), Number >= min(Base, 10) )),
    known(View, number, Source, Numbers),
    maplist(string_length, Runs, Lengths),
    min_list(Lengths, Least),
    (   ( Fixed == true ; member(Run, Runs), sub_string(Run, 0, 1, After, "0"), After > 0 )
    ->  Width = Least, WidthCost = 0.4
    ;   Width = 1, WidthCost = 0
    ;   sort(Lengths, [Width]), memberchk(Width, [2, 8]), WidthCost = 0.8
    ),
    (   Runs \== Lowers -> Case = upper, CaseCost = 0
    ;   Base > 10, Case = upper, CaseCost = 0
    ;   Case = lower, CaseCost = 0.2
    ),
    Cost is BaseCost + WidthCost + CaseCost.

leading_roman(Case, Tail, Number) :-
    string_code(1, Tail, First),
    ( memberchk(First, `IVXLCDM`) -> Case = upper ; memberchk(First, `ivxlcdm`), Case = lower ),
    leading_word(Tail, Word),
    roman_value(Word, Number).

leading_word(Tail, Word) :-
    string_codes(Tail, Codes),
    word_codes(Codes, Letters),
    Letters \== [],
    string_codes(Word, Letters).

word_codes([Code|Codes], [Code|Letters]) :- ( Code >= 0'0, Code =< 0'9 ; letter_code(Code) ), !, word_codes(Codes, Letters).
word_codes(_, []).

proper_prefix(Length, Word, Prefix) :- sub_string(Word, 0, Length, After, Prefix), After > 0, After mod Length =:= 0.
