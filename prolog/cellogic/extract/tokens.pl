:- module(cellogic_extract_tokens,
          [ text_tokens/2,              % +Text, -Tokens
            head_tokens/3,              % +Text, +Characters, -Tokens
            tail_tokens/3,              % +Text, +Characters, -Tokens
            first_pattern/4,            % +Tokens, +Most, -Pattern, -Cost
            last_pattern/4,             % +Tokens, +Most, -Pattern, -Cost
            text_shape/3,               % +Text, -Pattern, -Cost
            fragility/2,                % +Pattern, -Cost
            label_before/3,             % +Text, +Place, -Label
            occurrence/3,               % +Value, +Text, -From
            whole_occurrence/3          % +Value, +Text, -From
          ]).
:- use_module(library(apply), [foldl/5]).
:- use_module(library(lists), [append/3, member/2, reverse/2]).
:- use_module('../background/token_patterns').
:- use_module('../background/letters', [char_class/2]).
:- set_prolog_flag(optimise, true).

/** <module> The patterns that a piece of text suggests, and what they cost

A cost is about minus the logarithm of how likely a person is to mean it.
*/

%!  text_tokens(+Text, -Tokens) is det.
%
%   Tokens holds Class-String, with the classes `digits`, `letters`, `blanks` and `sign`, which is one character.

text_tokens(Text, Tokens) :- tokens_from(Text, 0, Tokens).

tokens_from(Text, From, Tokens) :-
    Next is From + 1,
    (   code_at(Next, Text, Code)
    ->  char_class(Code, Kind),
        kind_class(Kind, Class),
        ( Class == sign -> To = Next ; run_end(Class, Text, Next, To) ),
        Length is To - From,
        sub_string(Text, From, Length, _, String),
        Tokens = [Class-String|Rest],
        tokens_from(Text, To, Rest)
    ;   Tokens = []
    ).

kind_class(digit, digits).
kind_class(upper, letters).
kind_class(lower, letters).
kind_class(space, blanks).
kind_class(other, sign).

%!  head_tokens(+Text, +Characters, -Tokens) is det.
%!  tail_tokens(+Text, +Characters, -Tokens) is det.

head_tokens(Text, Count, Tokens) :-
    ( sub_string(Text, 0, Count, _, Part) -> true ; Part = Text ),
    text_tokens(Part, Tokens).

tail_tokens(Text, Count, Tokens) :-
    ( sub_string(Text, _, Count, 0, Part) -> true ; Part = Text ),
    text_tokens(Part, Tokens).

%!  first_pattern(+Tokens, +Most, -Pattern, -Cost) is nondet.
%!  last_pattern(+Tokens, +Most, -Pattern, -Cost) is nondet.
%
%   Pattern matches up to Most of the first, or the last, of Tokens.

first_pattern(Tokens, Most, Pattern, Cost) :-
    between(1, Most, Count),
    length(Some, Count),
    append(Some, _, Tokens),
    tokens_pattern(Some, Pattern, Cost).

last_pattern(Tokens, Most, Pattern, Cost) :-
    reverse(Tokens, Backward),
    between(1, Most, Count),
    length(Reversed, Count),
    append(Reversed, _, Backward),
    reverse(Reversed, Some),
    tokens_pattern(Some, Pattern, Cost).

% Words are all kept or all made classes, and so are numbers: this keeps the patterns few.
tokens_pattern(Tokens, Pattern, Cost) :-
    ( memberchk(letters-_, Tokens) -> member(Words, [kept, class]) ; true ),
    ( memberchk(digits-_, Tokens), Words \== class -> member(Numbers, [class, kept]) ; Numbers = class ),
    foldl(token_part(Words, Numbers), Tokens, Parts, 0, Cost),
    merged(Parts, Pattern).

token_part(Words, Numbers, Class-String, Part, Cost0, Cost) :-
    (   Class == sign -> Part = String, Extra = 0.15
    ;   Class == blanks -> ( ( String == " " ; String == "\t" ) -> Part = String ; Part = blanks ), Extra = 0.1
    ;   Class == letters, Words \== kept -> Part = letters, Extra = 0.35
    ;   Class == letters -> Part = String, ( string_length(String, 1) -> Extra = 1.2 ; Extra = 0.45 )
    ;   Numbers == kept -> Part = String, Extra = 2.0
    ;   Part = digits, Extra = 0.45
    ),
    Cost is Cost0 + Extra.

merged([], []).
merged([Part|Parts], Pattern) :-
    (   string(Part), Parts = [Next|Rest], string(Next)
    ->  string_concat(Part, Next, Longer),
        merged([Longer|Rest], Pattern)
    ;   Pattern = [Part|Others],
        merged(Parts, Others)
    ).

%!  text_shape(+Text, -Pattern, -Cost) is nondet.
%
%   Pattern matches all of Text, with classes for its words and numbers.

text_shape(Text, Pattern, Cost) :-
    string_length(Text, Length), Length =< 120,
    findall(Shape-Base, ( shape_classes(Classes, Base), shape_from(Text, 0, Classes, Parts), merged(Parts, Shape) ),
            All),
    sort(1, @<, All, Distinct),
    member(Pattern-Base, Distinct),
    length(Pattern, Count), Count =< 16,
    fragility(Pattern, Fragile),
    Cost is Base + Fragile + 0.25 * log(1 + Count).

%!  fragility(+Pattern, -Cost) is det.
%
%   A few names have the same number of words by chance, so a pattern of words alone says little.

fragility(Pattern, Cost) :-
    (   Pattern \== [capitals],
        forall(member(Token, Pattern), memberchk(Token, [letters, capitals, capitalized, word, name, blanks, " "]))
    ->  Cost = 2.0
    ;   Cost = 0
    ).

shape_classes([number, letters, blanks], 0).
shape_classes([digits, letters, blanks], 0.05).
shape_classes([name, blanks], 0.05).
shape_classes([phrase, figures, blanks], 0.55).
shape_classes([word, blanks], 0.15).
shape_classes([digits, capitals, letters, blanks], 0.4).
shape_classes([digits, capitalized, letters, blanks], 0.4).
shape_classes([digits(_), letters, blanks], 0.5).

shape_from(Text, From, Classes, Parts) :-
    (   member(Class, Classes), class_at(Class, Text, From, Part, To)
    ->  Parts = [Part|Rest],
        shape_from(Text, To, Classes, Rest)
    ;   sub_string(Text, From, 1, _, Sign)
    ->  Parts = [Sign|Rest],
        To is From + 1,
        shape_from(Text, To, Classes, Rest)
    ;   Parts = []
    ).

class_at(digits(_), Text, From, digits(Count), To) :- !, pattern_at([digits], Text, From, To), Count is To - From.
class_at(number, Text, From, number, To) :- !,
    run_start(word, Text, From, From),      % a hyphen after a word is no minus
    pattern_at([number], Text, From, To).
class_at(Class, Text, From, Class, To) :- pattern_at([Class], Text, From, To).

%!  label_before(+Text, +Place, -Label) is semidet.
%
%   Label is the word that a colon or an equals sign ties to Place.

label_before(Text, Place, Label) :-
    sub_string(Text, 0, Place, _, Before),
    tail_tokens(Before, 40, Tokens),
    append(_, [letters-Label|Between], Tokens),
    \+ memberchk(letters-_, Between), \+ memberchk(digits-_, Between),
    ( memberchk(sign-":", Between) ; memberchk(sign-"=", Between) ),
    !.

%!  occurrence(+Value, +Text, -From) is nondet.
%!  whole_occurrence(+Value, +Text, -From) is nondet.
%
%   A whole one neither starts nor ends inside a word or a number. occurrence/3 gives the others only if there is none.

occurrence(Value, Text, From) :-
    (   whole_occurrence(Value, Text, From) *-> true ; sub_string(Text, From, _, _, Value) ).

whole_occurrence(Value, Text, From) :-
    sub_string(Text, From, Length, _, Value),
    \+ inside_run(Text, From),
    To is From + Length,
    \+ inside_run(Text, To).

inside_run(Text, Place) :-
    code_at(Place, Text, Before), Next is Place + 1, code_at(Next, Text, After),
    char_class(Before, Kind), kind_class(Kind, Class),
    ( Class == digits ; Class == letters ),
    char_class(After, Other), kind_class(Other, Class).
