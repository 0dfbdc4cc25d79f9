:- module(cellogic_codes,
          [ code_in/3,                  % +Notation, +Text, -Code
            code_written_as/3,          % +Notation, +Number, -Text
            character_for/3             % +Base, +Digits, -Character
          ]).
:- use_module(library(apply), [foldl/4]).
:- use_module(library(lists), [member/2, nth0/3]).
:- use_module('../../synthesis/registry').
:- use_module('../editing/evidence').
:- use_module(escapes, [character_code/1, hex_digits//2]).
:- background(encodings).
:- set_prolog_flag(optimise, true).

/** <module> Characters and spreadsheet columns as numbers */

primitive(code_in(Notation), [text], number, 3, [input, "read as", Words]) :- spoken(Notation, Words).
primitive(code_written_as(Notation), [number], text, 3, [input, "written as", Words]) :- spoken(Notation, Words).
primitive(character_for(Base), [text], text, 4, ["the character with the", Base, "code", input]).

%!  code_in(+Notation, +Text, -Code) is semidet.
%!  code_written_as(+Notation, +Number, -Text) is semidet.
%
%   Notation is `a_character`, where ASCII's control characters go by name, or `column_letters`.

code_in(a_character, Text, Code) :-
    ( string_codes(Text, [Only]) -> Code = Only ; control_name(Code, Text) -> true ; other_name(Text, Code) ).
code_in(column_letters, Text, Number) :-
    string_codes(Text, Letters), length(Letters, Length), between(1, 3, Length), foldl(add_letter, Letters, 0, Number).

add_letter(Code, Number0, Number) :-
    Place is (Code \/ 32) - 0'a + 1, between(1, 26, Place), Number is 26 * Number0 + Place.

code_written_as(a_character, Code, Text) :-
    integer(Code), Code >= 0,
    ( control_name(Code, Name) -> Text = Name ; character_code(Code), string_codes(Text, [Code]) ).
code_written_as(column_letters, Number, Text) :-
    integer(Number), Number > 0, column_letters(Number, [], Letters), string_codes(Text, Letters).

column_letters(0, Letters, Letters) :- !.
column_letters(Number, Letters0, Letters) :-
    Letter is 0'A + (Number - 1) mod 26, Rest is (Number - 1) // 26, column_letters(Rest, [Letter|Letters0], Letters).

control_name(Code, Name) :-
    nth0(Code, [ "NUL", "SOH", "STX", "ETX", "EOT", "ENQ", "ACK", "BEL", "BS", "HT", "LF", "VT", "FF", "CR", "SO", "SI",
                 "DLE", "DC1", "DC2", "DC3", "DC4", "NAK", "SYN", "ETB", "CAN", "EM", "SUB", "ESC", "FS", "GS", "RS",
                 "US" ], Name).
control_name(127, "DEL").

other_name("TAB", 9).
other_name("SP", 32).
other_name("Space", 32).

%!  character_for(+Base, +Digits, -Character) is semidet.
%
%   Base is `hexadecimal`. Digits may follow "U+" or "0x".

character_for(hexadecimal, Digits, Character) :-
    string_codes(Digits, Written),
    once(phrase(( "U+" ; "u+" ; "0x" ; "" ), Written, Codes)),
    length(Codes, Count), Count > 0,
    phrase(hex_digits(Count, Code), Codes),
    code_written_as(a_character, Code, Character).

                 /*******************************
                 *           PROPOSALS          *
                 *******************************/

forward(text, Values, Wanted, code_in(Notation), 0) :-
    shown(Values, Wanted, Examples),
    member(Notation, [column_letters, a_character]),
    forall(member(example(Input, _, Output), Examples),
           ( code_in(Notation, Input, Code), numeral(Code, Numeral), contains(Output, Numeral) )).
forward(text, Values, Wanted, character_for(hexadecimal), 0) :-
    shown(Values, Wanted, Examples),
    gives_outputs(character_for(hexadecimal), Examples).
forward(number, Values, Wanted, code_written_as(Notation), 0) :-
    Wanted = [First|_], string_length(First, Length), Length =< 3,
    shown(Values, Wanted, Examples),
    member(Notation, [column_letters, a_character]),
    gives_outputs(code_written_as(Notation), Examples).

numeral(Number, Numeral) :- member(Base, [10, 16, 2, 8]), format(string(Numeral), "~*r", [Base, Number]).
