:- module(cellogic_strings,
          [ split_at/3,                 % +Separator, +Text, -Parts
            joined/3,                   % +Separator, +Parts, -Text
            replaced/4,                 % +Old, +New, +Text, -Result
            around_first/4,             % +Part, +Text, -Before, -After
            pieces/3,                   % +Separators, +Text, -Pieces
            trimmed/2,                  % +Text, -Trimmed
            blanks/1,                   % -Characters
            repeated/3,                 % +Character, +Count, -Text
            alphanumeric/1,             % +Code
            has_any/2,                  % +Text, +Characters
            has_digit/1,                % +Text
            marks/2,                    % +Text, -Marks
            word_tokens/2               % +Text, -Tokens
          ]).
:- use_module(library(apply), [exclude/3, maplist/2]).
:- use_module(letters, [char_class/2]).
:- set_prolog_flag(optimise, true).

/** <module> Small operations on strings that the domains share */

%!  split_at(+Separator, +Text, -Parts) is semidet.
%
%   Separator is a string of one character or more.

split_at(Separator, Text, Parts) :-
    string_length(Separator, Length),
    (   Length =:= 1
    ->  split_string(Text, Separator, "", Parts)
    ;   Length > 1,
        findall(Start, sub_string(Text, Start, Length, _, Separator), Starts),
        between_starts(Starts, 0, Length, Text, Parts)
    ).

between_starts([], From, _, Text, [Last]) :- sub_string(Text, From, _, 0, Last).
between_starts([Start|Starts], From, Length, Text, Parts) :-
    (   Start < From
    ->  between_starts(Starts, From, Length, Text, Parts)
    ;   Size is Start - From,
        sub_string(Text, From, Size, _, Part),
        Parts = [Part|Rest],
        Next is Start + Length,
        between_starts(Starts, Next, Length, Text, Rest)
    ).

%!  joined(+Separator, +Parts, -Text) is det.

joined(_, [], "") :- !.
joined(Separator, [First|Parts], Text) :-
    separated(Parts, Separator, Rest),
    atomics_to_string([First|Rest], Text).

separated([], _, []).
separated([Part|Parts], Separator, [Separator, Part|Rest]) :- separated(Parts, Separator, Rest).

%!  replaced(+Old, +New, +Text, -Result) is semidet.

replaced(Old, New, Text, Result) :- split_at(Old, Text, Parts), joined(New, Parts, Result).

%!  around_first(+Part, +Text, -Before, -After) is semidet.

around_first(Part, Text, Before, After) :-
    sub_string(Text, Start, _, Left, Part),
    !,
    sub_string(Text, 0, Start, _, Before),
    sub_string(Text, _, Left, 0, After).

%!  pieces(+Separators, +Text, -Pieces) is det.
%
%   Pieces lie between runs of the characters in Separators. None is empty.

pieces(Separators, Text, Pieces) :-
    split_string(Text, Separators, Separators, Parts),
    ( Parts == [""] -> Pieces = [] ; Pieces = Parts ).

%!  trimmed(+Text, -Trimmed) is det.
%!  blanks(-Characters) is det.

trimmed(Text, Trimmed) :- blanks(Blanks), split_string(Text, "", Blanks, [Trimmed]).

blanks(" \t\n\r\xA0\\x2002\\x2003\\x2007\\x2009\\x202F\\x3000\").

%!  repeated(+Character, +Count, -Text) is semidet.
%
%   Count may come from a saved model, so it is held to the length of a spreadsheet's cell.

repeated(Character, Count, Text) :-
    Count =< 32767,
    length(Characters, Count),
    maplist(=(Character), Characters),
    atomics_to_string(Characters, Text).

%!  alphanumeric(+Code) is semidet.

alphanumeric(Code) :- char_class(Code, Class), Class \== other, Class \== space.

%!  has_any(+Text, +Characters) is semidet.
%!  has_digit(+Text) is semidet.

has_any(Text, Characters) :- split_string(Text, Characters, "", [_, _|_]).

has_digit(Text) :- has_any(Text, "0123456789").

%!  marks(+Text, -Marks) is det.
%
%   Marks holds each space and punctuation mark of Text once.

marks(Text, Marks) :-
    string_codes(Text, Codes), sort(Codes, Distinct), exclude(alphanumeric, Distinct, Rest), string_codes(Marks, Rest).

%!  word_tokens(+Text, -Tokens) is det.
%
%   A token is a run of letters, a run of digits, or any other single character.

word_tokens(Text, Tokens) :- string_codes(Text, Codes), tokens(Codes, Tokens).

tokens([], []).
tokens([Code|Codes], [Token|Tokens]) :-
    (   run_kind(Code, Kind) -> run(Codes, Kind, Run, Rest) ; Run = [], Rest = Codes ),
    string_codes(Token, [Code|Run]),
    tokens(Rest, Tokens).

run([Code|Codes], Kind, [Code|Run], Rest) :- run_kind(Code, Kind), !, run(Codes, Kind, Run, Rest).
run(Rest, _, [], Rest).

run_kind(Code, Kind) :- char_class(Code, Class), class_kind(Class, Kind).

class_kind(digit, digits).
class_kind(upper, letters).
class_kind(lower, letters).
