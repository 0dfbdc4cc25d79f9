:- module(cellogic_books,
          [ isbn_as/3                   % +Form, +Text, -Isbn
          ]).
:- use_module(library(apply), [foldl/4]).
:- use_module(library(lists), [member/2]).
:- use_module('../../synthesis/registry').
:- use_module('../entities').
:- background(web).

/** <module> ISBNs of 10 and 13 digits, and the check digit that ISBN-13 shares with bar codes */

primitive(isbn_as(Form), [text], text, 2.0, [English, input]) :-
    ( atom(Form) -> form(Form, English, _) ; true ).

form(isbn13,    "the ISBN-13 of",                  0).
form(isbn10,    "the ISBN-10 of",                  0).
form(digits13,  "the ISBN-13 without hyphens of",  0.3).
form(digits10,  "the ISBN-10 without hyphens of",  0.3).
form(completed, "the check digit added to",        2).

forward(text, Values, Wanted, isbn_as(Form), Cost) :-
    sample(1, Values, [Text]),
    string_length(Text, Length), between(9, 28, Length),
    form(Form, _, Cost),
    explains(isbn_as(Form), Values, Wanted).

%!  isbn_as(+Form, +Text, -Isbn) is semidet.
%
%   Hyphens stay where Text has them. A wrong check digit fails, so that a typo gets no valid number.
%   The form `completed` adds the digit to 9 digits of an ISBN, 11 of a UPC or 12 of an EAN.

isbn_as(completed, Text, Code) :-
    without("- ", Text, Digits), all_digits(Digits),
    check_digit(Digits, Check),
    ( has_any(Text, "-"), \+ string_concat(_, "-", Text) -> Gap = "-" ; Gap = "" ),
    atomics_to_string([Text, Gap, Check], Code).
isbn_as(isbn13, Text, Isbn) :-
    isbn(Text, Prefix, Gap, Body),
    atomics_to_string([Prefix, Gap, Body], Start),
    checked(Start, Isbn).
isbn_as(isbn10, Text, Isbn) :- isbn(Text, "978", _, Body), checked(Body, Isbn).
isbn_as(digits13, Text, Digits) :- isbn_as(isbn13, Text, Isbn), without("- ", Isbn, Digits).
isbn_as(digits10, Text, Digits) :- isbn_as(isbn10, Text, Isbn), without("- ", Isbn, Digits).

% Body is the nine digits that both forms share, with their hyphens.
isbn(Text, Prefix, Gap, Body) :-
    string_lower(Text, Lower),
    once(( member(Label, ["isbn-13", "isbn-10", "isbn", ""]), string_concat(Label, Rest, Lower) )),
    split_string(Rest, "", ": ", [Number]),
    sub_string(Number, 0, _, 1, Start),
    checked(Start, Valid),
    string_lower(Valid, Number),
    without("- ", Start, Digits),
    ( has_any(Start, "-") -> Gap = "-" ; has_any(Start, " ") -> Gap = " " ; Gap = "" ),
    (   string_length(Digits, 9)
    ->  Prefix = "978", Body = Start
    ;   string_length(Digits, 12),
        member(Prefix, ["978", "979"]),
        string_concat(Prefix, After, Start)
    ->  ( string_concat(Gap, Body, After) -> true ; Body = After )
    ).

checked(Start, Code) :-
    without("- ", Start, Digits), all_digits(Digits),
    check_digit(Digits, Check),
    string_concat(Start, Check, Code).

check_digit(Digits, Check) :-
    string_codes(Digits, Codes),
    length(Codes, Length),
    (   Length =:= 9
    ->  foldl(rising, Codes, 1-0, _-Sum),
        ( Sum mod 11 =:= 10 -> Check = 'X' ; Check is Sum mod 11 )
    ;   ( Length =:= 11 -> First = 3 ; Length =:= 12, First = 1 ),
        foldl(alternating, Codes, First-0, _-Sum),
        Check is -Sum mod 10
    ).

rising(Code, Weight-Sum0, Next-Sum) :- Sum is Sum0 + Weight * (Code - 0'0), Next is Weight + 1.

alternating(Code, Weight-Sum0, Next-Sum) :- Sum is Sum0 + Weight * (Code - 0'0), Next is 4 - Weight.
