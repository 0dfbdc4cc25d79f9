:- module(cellogic_colors,
          [ color_as/3                  % +Form, +Text, -Color
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [member/2, memberchk/2]).
:- use_module('../../synthesis/registry').
:- use_module('../entities').
:- autoload('../facts/colors', [named_color/4]).
:- background(web).

/** <module> Colors: CSS names, hex codes, RGB, CMYK and HSL */

primitive(color_as(Form), [text], text, 2.0, ["the color", input, English]) :-
    ( nonvar(Form) -> once(form(Form, English, _)) ; true ).

form(hex,             "as a hex code", 0).
form(name,            "by its name",   0).
form(rgb(Separator),  "as RGB",        0.3) :- separator(Separator).
form(cmyk(Separator), "as CMYK",       1)   :- separator(Separator).
form(hsl(Separator),  "as HSL",        1)   :- separator(Separator).
form(red,             "by its red",    2.5).
form(green,           "by its green",  2.5).
form(blue,            "by its blue",   2.5).

separator(Separator) :- member(Separator, [",", ", ", " "]).

forward(text, Values, Wanted, color_as(Form), Cost) :-
    sample(1, Values, [Text]),
    color(Text, _),
    form(Form, _, Cost),
    ( Cost > 2 -> \+ has_any(Text, ", "), \+ all_digits(Text) ; true ),
    explains(color_as(Form), Values, Wanted).

%!  color_as(+Form, +Text, -Color) is semidet.
%
%   Three numbers are RGB unless marked as HSL, and four are CMYK. A hex code is written without its #.

color_as(Form, Text, Color) :- color(Text, Rgb), written(Form, Rgb, Color).

written(hex, [R, G, B], Text) :- Number is R << 16 + G << 8 + B, format(string(Text), "~`0t~16R~6|", [Number]).
written(name, [R, G, B], Text) :- once(named_color(Name, R, G, B)), atom_string(Name, Text).
written(red, [R, _, _], Text) :- number_string(R, Text).
written(green, [_, G, _], Text) :- number_string(G, Text).
written(blue, [_, _, B], Text) :- number_string(B, Text).
written(rgb(Separator), Rgb, Text) :- joined(Separator, Rgb, Text).
written(cmyk(Separator), [R, G, B], Text) :-
    Max is max(R, max(G, B)),
    findall(Ink, ( member(Light, [R, G, B]), Ink is (Max - Light) rdiv max(Max, 1) ), [C, M, Y]),
    K is 1 - Max rdiv 255,
    maplist(hundredths, [C, M, Y, K], Inks),
    joined(Separator, Inks, Text).
written(hsl(Separator), [R, G, B], Text) :-
    Max is max(R, max(G, B)), Min is min(R, min(G, B)), Range is Max - Min,
    (   Range =:= 0 -> Sector = 0
    ;   Max =:= R -> Sector is (G - B) rdiv Range
    ;   Max =:= G -> Sector is 2 + (B - R) rdiv Range
    ;   Sector is 4 + (R - G) rdiv Range
    ),
    Hue is round(60 * Sector) mod 360,
    Saturation is round(100 * Range rdiv max(1, 255 - abs(Max + Min - 255))),
    Lightness is round(100 * (Max + Min) rdiv 510),
    atomics_to_string([Hue, Separator, Saturation, "%", Separator, Lightness, "%"], Text).

hundredths(Share, Number) :- Count is round(100 * Share), Number is Count / 100.

color(Text, Rgb) :-
    string_length(Text, Length), Length < 40,
    string_lower(Text, Lower),
    pieces(Lower, " ,;()", "%", Words),
    (   Words = [Word], hex_color(Word, Rgb) -> true
    ;   \+ has_digit(Text)
    ->  spelling_key(Text, Name), named_color(Name, R, G, B), Rgb = [R, G, B]
    ;   ( Words = [Model|Parts], memberchk(Model, ["rgb", "rgba", "cmyk", "hsl"]) -> true ; Parts = Words, Model = "" ),
        maplist(decimal, Parts, Numbers),
        once(mixed(Model, Numbers, Text, Rgb))
    ).

decimal(Text, Number) :-
    split_string(Text, "", "0123456789.", [""]),
    number_string(Read, Text),
    Number is rationalize(Read).

hex_color(Word, [R, G, B]) :-
    ( string_concat("#", Digits, Word) -> true ; string_concat("0x", Digits, Word) -> true ; Digits = Word ),
    hex_number(Digits, Number),
    (   string_length(Digits, 6)
    ->  R is Number >> 16, G is Number >> 8 /\ 255, B is Number /\ 255
    ;   string_length(Digits, 3), Digits \== Word,
        R is 17 * (Number >> 8), G is 17 * (Number >> 4 /\ 15), B is 17 * (Number /\ 15)
    ).

mixed(Model, [R, G, B|Alpha], _, [R, G, B]) :-
    memberchk(Model-Alpha, [""-[], "rgb"-[], "rgba"-[_]]),
    forall(member(Light, [R, G, B]), ( integer(Light), Light < 256 )).
mixed(Model, [C, M, Y, K], Text, Rgb) :-
    memberchk(Model, ["", "cmyk"]),
    Max is max(max(C, M), max(Y, K)), Max =< 100,
    ( ( Max > 1 ; has_any(Text, "%") ) -> Full = 100 ; Full = 1 ),
    findall(Light, ( member(Ink, [C, M, Y]), Light is round(255 * (1 - Ink rdiv Full) * (1 - K rdiv Full)) ), Rgb).
mixed("hsl", [Hue, Saturation, Lightness], _, Rgb) :-
    Saturation =< 100, Lightness =< 100,
    Swing is Saturation * min(Lightness, 100 - Lightness) rdiv 100,
    findall(Light,
            ( member(Offset, [0, 8, 4]),
              Turn is Offset + Hue rdiv 30, Step is Turn - 12 * floor(Turn rdiv 12),
              Light is round(255 * (Lightness - Swing * max(-1, min(min(Step - 3, 9 - Step), 1))) rdiv 100) ),
            Rgb).
