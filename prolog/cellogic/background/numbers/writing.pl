:- module(cellogic_number_writing,
          [ number_text/2,              % +Number, -Text
            fixed_decimals/3,           % +Places, +Number, -Text
            at_most_decimals/3,         % +Places, +Number, -Text
            at_least_decimals/3,        % +Places, +Number, -Text
            decimals_between/4,         % +Least, +Most, +Number, -Text
            significant_digits/3,       % +Count, +Number, -Text
            fixed_significant/3,        % +Count, +Number, -Text
            digits_in_all/3,            % +Count, +Number, -Text
            scientific_text/6,          % +Least, +Most, +Mark, +Width, +Number, -Text
            number_marks/4,             % +Group, +Point, +Numeral, -Text
            lakh_marks/2,               % +Numeral, -Text
            pad_whole/4,                % +Width, +Fill, +Numeral, -Text
            pad_decimals/4,             % +Width, +Point, +Numeral, -Text
            start_at_point/3,           % +Point, +Numeral, -Text
            numeral_prefix/3,           % +Prefix, +Numeral, -Text
            sign_style/3                % +Style, +Numeral, -Text
          ]).
:- encoding(utf8).
:- use_module(library(apply), [maplist/2]).
:- use_module(library(lists), [member/2]).
:- use_module('../../synthesis/registry').
:- use_module(arithmetic, [round_significant/3]).
:- use_module(decimals).
:- background(numbers).
:- set_prolog_flag(optimise, true).

/** <module> Write a number in digits

One step settles the digits, and gives a plain numeral such as -1234.50. Further
steps dress it, in this order: padding, marks, currency and sign.
*/

primitive(number_text, [number], text, 0.7, [input]).
primitive(fixed_decimals(N), [number], text, 1.0, English) :-
    ( N == 0 -> English = [input, "as a whole number"] ; English = [input, "with", N, "decimals"] ).
primitive(at_most_decimals(N), [number], text, 1.4, [input, "with at most", N, "decimals"]).
primitive(at_least_decimals(N), [number], text, 1.8, [input, "with at least", N, "decimals"]).
primitive(decimals_between(Least, Most), [number], text, 2.2, [input, "with", Least, "to", Most, "decimals"]).
primitive(significant_digits(N), [number], text, 0.9, [input, "to", N, "significant digits"]).
primitive(fixed_significant(N), [number], text, 2.4, [input, "with exactly", N, "significant digits"]).
primitive(digits_in_all(N), [number], text, 0.9, [input, "in at most", N, "digits"]).
primitive(scientific_text(_, _, _, _), [number], text, 1.5, [input, "in scientific notation"]).
primitive(number_marks(Group, Point), [text], text, 0.5, English) :-
    (   Group == "" -> English = [input, "with", quoted(Point), "before the decimals"]
    ;   Point == "." -> English = [input, "with", quoted(Group), "between thousands"]
    ;   English = [input, "with", quoted(Group), "between thousands and", quoted(Point), "before the decimals"]
    ).
primitive(lakh_marks, [text], text, 1.2, [input, "with commas between thousands, lakhs and crores"]).
primitive(pad_whole(Width, Fill), [text], text, 0.8, [input, "padded with", quoted(Fill), "to", Width, "whole digits"]).
primitive(pad_decimals(Width, _), [text], text, 1.2, [input, "padded with spaces to", Width, "decimals"]).
primitive(start_at_point(Point), [text], text, 1.5, [input, "with no zero before the", quoted(Point)]).
primitive(numeral_prefix(Prefix), [text], text, 0.8, [input, "with", quoted(Prefix), "before its digits"]).
primitive(sign_style(Style), [text], text, 0.8, [input, Words]) :-
    ( atom(Style), sign_words(Style, Known) -> Words = Known ; Words = "with its sign" ).

sign_words(brackets, "in brackets if negative").
sign_words(trailing, "with any minus at the end").
sign_words(plus, "with a plus if positive").
sign_words(typeset, "with a typeset minus").

%!  number_text(+Number, -Text) is det.
%
%   Text is exact, unless the decimals never end: then it has 15 digits, as in a spreadsheet.

number_text(Number, Text) :-
    (   integer(Number) -> number_string(Number, Text)
    ;   exact_places(Number, Places) -> decimal_text(0, Places, Number, Text)
    ;   significant_digits(15, Number, Text)
    ).

%!  fixed_decimals(+Places, +Number, -Text) is semidet.
%!  at_most_decimals(+Places, +Number, -Text) is semidet.
%!  at_least_decimals(+Places, +Number, -Text) is semidet.
%!  decimals_between(+Least, +Most, +Number, -Text) is semidet.

fixed_decimals(Places, Number, Text) :- small_count(Places), decimal_text(Places, Places, Number, Text).

at_most_decimals(Places, Number, Text) :- small_count(Places), decimal_text(0, Places, Number, Text).

at_least_decimals(Least, Number, Text) :-
    small_count(Least),
    ( exact_places(Number, Places) -> true ; magnitude(Number, Exponent), Places is 14 - Exponent ),
    Most is max(Least, Places),
    decimal_text(Least, Most, Number, Text).

decimals_between(Least, Most, Number, Text) :-
    small_count(Least), small_count(Most), Least =< Most,
    decimal_text(Least, Most, Number, Text).

%!  significant_digits(+Count, +Number, -Text) is semidet.
%!  fixed_significant(+Count, +Number, -Text) is semidet.
%
%   The second keeps zeros at the end, as in 1.50.

significant_digits(Count, Number, Text) :-
    significant(Count, Number, Rounded, Places),
    decimal_text(0, Places, Rounded, Text).

fixed_significant(Count, Number, Text) :-
    significant(Count, Number, Rounded, Places),
    decimal_text(Places, Places, Rounded, Text).

significant(Count, Number, Rounded, Places) :-
    round_significant(Count, Number, Rounded),
    magnitude(Rounded, Exponent),
    Places is max(0, Count - 1 - Exponent).

%!  digits_in_all(+Count, +Number, -Text) is semidet.
%
%   As many decimals as fit beside the whole part, as a spreadsheet's General format shows.

digits_in_all(Count, Number, Text) :-
    small_count(Count),
    magnitude(Number, Exponent),
    Places is max(0, Count - 1 - max(0, Exponent)),
    decimal_text(0, Places, Number, Text).

%!  scientific_text(+Least, +Most, +Mark, +Width, +Number, -Text) is semidet.
%
%   Least to Most decimals, then Mark ("E", "e", "E+" or "e+"), then an exponent of Width digits.

scientific_text(Least, Most, Mark, Width, Number, Text) :-
    small_count(Most),
    Count is Most + 1,
    round_significant(Count, Number, Rounded),
    magnitude(Rounded, Exponent),
    ten_to(Exponent, Power),
    Mantissa is Rounded rdiv Power,
    decimals_between(Least, Most, Mantissa, Digits),
    number_string(Exponent, Plain),
    pad_whole(Width, "0", Plain, Padded),
    ( Exponent < 0 -> sub_string(Mark, 0, 1, _, Letter) ; Letter = Mark ),
    atomics_to_string([Digits, Letter, Padded], Text).

%!  number_marks(+Group, +Point, +Numeral, -Text) is semidet.

number_marks(Group, Point, Numeral, Text) :-
    split_string(Numeral, ".", "", [Whole|Decimals]),
    ( Decimals = [Digits] -> End = [Point, Digits] ; End = [] ),
    split_string(Whole, "", " -", [Bare]),
    string_length(Bare, Length),
    ( Group == "" -> Groups = 0 ; Groups is (Length - 1) // 3 ),
    Tail is 3*Groups,
    sub_string(Whole, 0, _, Tail, Lead),
    thousands(Tail, Whole, Group, End, Parts),
    atomics_to_string([Lead|Parts], Text).

thousands(0, _, _, End, End) :- !.
thousands(Left, Whole, Group, End, [Group, Digits|Parts]) :-
    After is Left - 3,
    sub_string(Whole, _, 3, After, Digits),
    thousands(After, Whole, Group, End, Parts).

%!  lakh_marks(+Numeral, -Text) is semidet.
%
%   Digits are grouped as in India: 12,34,567.

lakh_marks(Numeral, Text) :-
    split_string(Numeral, ".", "", [Whole|_]),
    string_length(Whole, Length),
    Place is Length - 3,
    commas_before(Place, Numeral, Text).

commas_before(Place, Numeral, Text) :-
    (   Place > 0, string_code(Place, Numeral, Code), code_type(Code, digit)
    ->  sub_string(Numeral, 0, Place, Left, Lead),
        sub_string(Numeral, Place, Left, 0, Rest),
        atomics_to_string([Lead, ",", Rest], Marked),
        Next is Place - 2,
        commas_before(Next, Marked, Text)
    ;   Text = Numeral
    ).

%!  pad_whole(+Width, +Fill, +Numeral, -Text) is semidet.
%
%   Zeros go after a minus, and spaces before it, where it counts toward Width.

pad_whole(Width, Fill, Numeral, Text) :-
    small_count(Width),
    (   Fill == "0", string_concat("-", Size, Numeral)
    ->  Sign = "-"
    ;   Sign = "", Size = Numeral
    ),
    ( sub_string(Size, Length, 1, _, ".") -> true ; string_length(Size, Length) ),
    filling(Fill, Width, Length, Padding),
    atomics_to_string([Sign, Padding, Size], Text).

%!  pad_decimals(+Width, +Point, +Numeral, -Text) is semidet.
%
%   Spaces stand for missing decimals. A whole number gets Point, "." or " ", before them.

pad_decimals(Width, Point, Numeral, Text) :-
    small_count(Width),
    ( sub_string(Numeral, _, 1, Length, ".") -> Mark = "" ; Mark = Point, Length = 0 ),
    filling(" ", Width, Length, Padding),
    atomics_to_string([Numeral, Mark, Padding], Text).

filling(Fill, Width, Length, Padding) :-
    Missing is max(0, Width - Length),
    length(Fills, Missing),
    maplist(=(Fill), Fills),
    atomics_to_string(Fills, Padding).

%!  start_at_point(+Point, +Numeral, -Text) is det.
%
%   0.5 becomes .5.

start_at_point(Point, Numeral, Text) :-
    (   member(Sign, ["", "-"]), atomics_to_string([Sign, "0", Point], Start), string_concat(Start, Decimals, Numeral)
    ->  atomics_to_string([Sign, Point, Decimals], Text)
    ;   Text = Numeral
    ).

%!  numeral_prefix(+Prefix, +Numeral, -Text) is det.
%
%   Prefix, such as a currency sign, goes after a minus: -$5.

numeral_prefix(Prefix, Numeral, Text) :-
    (   string_concat("-", Size, Numeral)
    ->  atomics_to_string(["-", Prefix, Size], Text)
    ;   string_concat(Prefix, Numeral, Text)
    ).

%!  sign_style(+Style, +Numeral, -Text) is semidet.

sign_style(Style, Numeral, Text) :-
    (   string_concat("-", Size, Numeral)
    ->  negative_parts(Style, Size, Parts), atomics_to_string(Parts, Text)
    ;   Style == plus, split_string(Numeral, "123456789", "", [_, _|_])
    ->  string_concat("+", Numeral, Text)
    ;   Text = Numeral
    ).

negative_parts(brackets, Size, ["(", Size, ")"]).
negative_parts(trailing, Size, [Size, "-"]).
negative_parts(plus, Size, ["-", Size]).
negative_parts(typeset, Size, ["−", Size]).
