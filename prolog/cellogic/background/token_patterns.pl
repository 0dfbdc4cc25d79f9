:- module(cellogic_token_patterns,
          [ pattern_at/4,               % +Pattern, +Text, +From, -To
            pattern_before/3,           % +Pattern, +Text, +To
            sequence_span/4,            % +Pattern, +Text, -From, -To
            run_end/4,                  % +Token, +Text, +From, -To
            run_start/4,                % +Token, +Text, +To, -From
            code_at/3,                  % +Index, +Text, -Code
            sequence_words/2            % +Pattern, -Words
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [member/2, reverse/2]).
:- use_module(letters, [char_class/2]).
:- set_prolog_flag(optimise, true).

/** <module> Patterns of tokens

A pattern is a list of tokens, such as `["port ", digits]`. A string stands for
itself, and a class takes the longest run that it can and never gives any back,
so matching does not backtrack. `digits(N)` is a run of exactly N. Places are offsets from 0.
*/

class(digits).
class(letters).
class(capitals).
class(capitalized).                     % letters, of which the first is a capital
class(word).                            % letters and digits
class(name).                            % words joined by . _ - or +
class(number).                          % with its sign, and digits joined by . or ,
class(phrase).                          % words of letters with their punctuation, as in a name
class(figures).                         % groups of digits with theirs, as in a phone number or a time
class(blanks).
class(gap).                             % a tab, or several blanks

%!  sequence_words(+Pattern, -Words:string) is semidet.
%
%   Words is as in `"port " <digits>`. Fails on a term that is no pattern.

sequence_words(Pattern, Words) :-
    is_list(Pattern), Pattern \== [],
    maplist(token_words, Pattern, Parts),
    atomic_list_concat(Parts, ' ', Atom),
    atom_string(Atom, Words).

token_words(Token, Words) :- string(Token), !, Token \== "", format(string(Words), "~q", [Token]).
token_words(digits(N), Words) :- !, integer(N), format(string(Words), "<~d digits>", [N]).
token_words(Token, Words) :- class(Token), format(string(Words), "<~w>", [Token]).

%!  code_at(+Index, +Text, -Code) is semidet.
%
%   As string_code/3, whose time grows with the length of Text.

code_at(Index, Text, Code) :- succ(Before, Index), sub_string(Text, Before, 1, _, Char), string_code(1, Char, Code).

%!  pattern_at(+Pattern, +Text, +From, -To) is semidet.

pattern_at([], _, To, To).
pattern_at([Token|Tokens], Text, From, To) :-
    (   string(Token)
    ->  sub_string(Text, From, Length, _, Token),
        Next is From + Length
    ;   token_end(Token, Text, From, Next),
        Next > From
    ),
    pattern_at(Tokens, Text, Next, To).

token_end(digits(N), Text, From, To) :- !, run_end(digits, Text, From, To), To - From =:= N.
token_end(capitalized, Text, From, To) :- !,
    run_end(capitals, Text, From, Next), Next > From,
    run_end(letters, Text, Next, To).
token_end(name, Text, From, To) :- !, linked_end(word, [".", "_", "-", "+"], Text, From, To).
token_end(number, Text, From, To) :- !,
    (   sub_string(Text, From, 1, _, "-") -> Start is From + 1 ; Start = From ),
    linked_end(digits, [".", ","], Text, Start, To).
token_end(phrase, Text, From, To) :- !,
    linked_end(letters, [" ", "-", "'", "\u2019", ". ", ".", "&", " & "], Text, From, End),
    ( pattern_at([".", " "], Text, End, _) -> To is End + 1 ; To = End ).
token_end(figures, Text, From, To) :- !,
    ( member(Sign, ["+", "("]), pattern_at([Sign], Text, From, Start) -> true ; Start = From ),
    linked_end(digits, [" ", "-", ".", "/", ":", ") ", ")", " (", ")-"], Text, Start, To).
token_end(gap, Text, From, To) :- !,
    run_end(blanks, Text, From, To),
    (   To - From > 1 -> true ; sub_string(Text, From, 1, _, "\t") ).
token_end(Token, Text, From, To) :- run_end(Token, Text, From, To).

linked_end(Token, Links, Text, From, To) :-
    run_end(Token, Text, From, End),
    End > From,
    (   member(Link, Links),
        sub_string(Text, End, Length, _, Link),
        Next is End + Length,
        linked_end(Token, Links, Text, Next, Further)
    ->  To = Further
    ;   To = End
    ).

%!  run_end(+Token, +Text, +From, -To) is det.
%!  run_start(+Token, +Text, +To, -From) is det.
%
%   The longest run of Token's characters that starts at From, or ends at To. It may be empty.

run_end(Token, Text, From, To) :-
    Next is From + 1,
    (   code_at(Next, Text, Code), char_class(Code, Class), takes(Token, Class)
    ->  run_end(Token, Text, Next, To)
    ;   To = From
    ).

run_start(Token, Text, To, From) :-
    (   follows(Token, Text, To)
    ->  Previous is To - 1,
        run_start(Token, Text, Previous, From)
    ;   From = To
    ).

follows(Token, Text, Place) :- code_at(Place, Text, Code), char_class(Code, Class), takes(Token, Class).

takes(digits, digit).
takes(digits(_), digit).
takes(number, digit).
takes(figures, digit).
takes(phrase, Class) :- takes(letters, Class).
takes(letters, Class) :- ( Class == lower -> true ; Class == upper ).
takes(capitalized, Class) :- takes(letters, Class).
takes(capitals, upper).
takes(word, Class) :- Class \== space, Class \== other.
takes(name, Class) :- takes(word, Class).
takes(blanks, space).
takes(gap, space).

%!  pattern_before(+Pattern, +Text, +To) is semidet.
%
%   Pattern, whose classes are plain runs, ends at To.

pattern_before(Pattern, Text, To) :- reverse(Pattern, Tokens), tokens_before(Tokens, Text, To).

tokens_before([], _, _).
tokens_before([Token|Tokens], Text, To) :-
    (   string(Token)
    ->  string_length(Token, Length),
        From is To - Length,
        From >= 0,
        sub_string(Text, From, Length, _, Token)
    ;   run_start(Token, Text, To, From),
        From < To
    ),
    tokens_before(Tokens, Text, From).

%!  sequence_span(+Pattern, +Text, -From, -To) is nondet.
%
%   The matches from left to right, none inside another. Blanks at either end of Text separate nothing.

sequence_span([Literal], Text, From, To) :-
    string(Literal), string_length(Literal, 1), !,
    sub_string(Text, From, 1, _, Literal),
    To is From + 1.
sequence_span([Token], Text, From, To) :-
    ( Token == blanks ; Token == gap ), !,
    split_string(Text, " \t\n", "", Parts),
    inner_blanks(Parts, Text, 0, none, Token, From, To).
sequence_span(Pattern, Text, From, To) :-
    Pattern = [First|_],
    \+ ( first_literal(Pattern, Literal), \+ sub_string(Text, _, _, _, Literal) ),
    Reached = reached(0),
    possible_start(First, Text, From),
    arg(1, Reached, Least),
    From >= Least,
    ( string(First) -> true ; \+ follows(First, Text, From) ),
    pattern_at(Pattern, Text, From, To),
    nb_setarg(1, Reached, To).

first_literal([Token|Tokens], Literal) :-
    ( string(Token) -> Literal = Token ; first_literal(Tokens, Literal) ).

inner_blanks([Part|Parts], Text, Place, Start, Token, From, To) :-
    string_length(Part, Length),
    End is Place + Length,
    Next is End + 1,
    (   Length =:= 0
    ->  inner_blanks(Parts, Text, Next, Start, Token, From, To)
    ;   Start \== none,
        ( Token == blanks -> true ; token_end(gap, Text, Start, _) ),
        From = Start, To = Place
    ;   inner_blanks(Parts, Text, Next, End, Token, From, To)
    ).

% The search for a place to try is left to C wherever the first token allows.
possible_start(Token, Text, From) :- string(Token), !, sub_string(Text, From, _, _, Token).
possible_start(Token, Text, From) :-
    first_characters(Token, Characters), !,
    split_string(Text, Characters, "", [Part|Parts]),
    string_length(Part, Place),
    separator_place(Parts, Place, From).
possible_start(_, Text, From) :- string_length(Text, Length), between(0, Length, From).

first_characters(digits, "0123456789").
first_characters(digits(_), "0123456789").
first_characters(number, "-0123456789").
first_characters(figures, "+(0123456789").
first_characters(blanks, " \t\n").
first_characters(gap, " \t\n").

separator_place([Part|Parts], Place, From) :-
    (   From = Place
    ;   string_length(Part, Length),
        Next is Place + Length + 1,
        separator_place(Parts, Next, From)
    ).
