:- module(cellogic_letters,
          [ upper_case/2,               % +Text, -Upper
            lower_case/2,               % +Text, -Lower
            title_case/2,               % +Text, -Title
            sentence_case/2,            % +Text, -Sentence
            recased/3,                  % +Pieces, +Tails, -Steps
            char_class/2                % +Code, -Class
          ]).
:- encoding(utf8).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module('../synthesis/registry').
:- background(text).
:- set_prolog_flag(optimise, true).

/** <module> Letter case, and the classes of characters */

primitive(upper_case,    [text], text, 1.0, [input, "in capitals"]).
primitive(lower_case,    [text], text, 1.0, [input, "in small letters"]).
primitive(title_case,    [text], text, 1.2, [input, "with each word capitalized"]).
primitive(sentence_case, [text], text, 1.6, [input, "with a capital first"]).

%!  upper_case(+Text, -Upper) is det.
%
%   SWI-Prolog leaves ß as it is, and some versions abort on µ and ÿ.

upper_case(Text, Upper) :-
    (   split_string(Text, "ßµÿ", "", [_])
    ->  string_upper(Text, Upper)
    ;   string_chars(Text, Chars),
        maplist(upper_char, Chars, Parts),
        atomics_to_string(Parts, Upper)
    ).

upper_char(ß, 'SS') :- !.
upper_char('µ', 'µ') :- !.              % the sign for micro, whose capital would read as mega
upper_char(ÿ, 'Ÿ') :- !.
upper_char(Char, Upper) :- upcase_atom(Char, Upper).

%!  lower_case(+Text, -Lower) is det.

lower_case(Text, Lower) :- string_lower(Text, Lower).

%!  sentence_case(+Text, -Sentence) is det.

sentence_case("", "") :- !.
sentence_case(Text, Sentence) :-
    sub_string(Text, 0, 1, After, First),
    sub_string(Text, 1, After, 0, Rest),
    upper_case(First, Upper),
    string_lower(Rest, Lower),
    string_concat(Upper, Lower, Sentence).

%!  title_case(+Text, -Title) is det.
%
%   A word starts after anything but a letter, a digit or an apostrophe.

title_case(Text, Title) :-
    string_lower(Text, Lower),
    string_codes(Lower, Codes),
    capitals(Codes, start, Capitals),
    string_codes(Title, Capitals).

capitals([], _, []).
capitals([Code|Codes], Place, Result) :-
    char_class(Code, Class),
    (   Place == start, Class == lower
    ->  string_codes(Letter, [Code]),
        upper_case(Letter, Upper),
        string_codes(Upper, UpperCodes),
        append(UpperCodes, Rest, Result)
    ;   Result = [Code|Rest]
    ),
    (   ( Code == 0'\' ; Code == 0'’ ) -> Next = Place
    ;   ( Class == space ; Class == other ) -> Next = start
    ;   Next = inside
    ),
    capitals(Codes, Next, Rest).

%!  recased(+Pieces, +Tails, -Steps) is nondet.
%
%   After Steps, which change the case or are none, each tail begins with its piece.

recased(Pieces, Tails, Steps) :-
    (   maplist(begins, Pieces, Tails)
    ->  Steps = []
    ;   maplist(begins_in_any_case, Pieces, Tails),
        member(Step, [upper_case, lower_case, title_case, sentence_case]),
        maplist(Step, Pieces, Changed),
        maplist(begins, Changed, Tails),
        Steps = [Step]
    ).

begins(Piece, Tail) :- sub_string(Tail, 0, _, _, Piece).

begins_in_any_case(Piece, Tail) :-
    string_length(Piece, Length),
    sub_string(Tail, 0, Length, _, Start),
    string_lower(Start, Lower),
    string_lower(Piece, Lower).

%!  char_class(+Code, -Class) is det.
%
%   Class is `digit`, `upper`, `lower` (any other letter, or an accent), `space` or `other`.

char_class(Code, Class) :-
    (   Code >= 0'a
    ->  (   Code =< 0'z -> Class = lower
        ;   Code < 128 -> Class = other
        ;   wide_class(Code, Class)
        )
    ;   Code >= 0'A -> ( Code =< 0'Z -> Class = upper ; Class = other )
    ;   Code >= 0'0 -> ( Code =< 0'9 -> Class = digit ; Class = other )
    ;   Code =< 0'\s -> Class = space
    ;   Class = other
    ).

% The prolog_ types come from SWI-Prolog's own Unicode tables, and so do not depend on the locale.
wide_class(Code, Class) :-
    (   code_type(Code, prolog_var_start) -> Class = upper
    ;   code_type(Code, prolog_identifier_continue) -> Class = lower
    ;   ( Code == 0xA0 ; Code == 0x202F ; code_type(Code, space) ) -> Class = space
    ;   Class = other
    ).
