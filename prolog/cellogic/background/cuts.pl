:- module(cellogic_cuts,
          [ trim/2,                     % +Text, -Trimmed
            word/3,                     % +N, +Text, -Word
            field/4,                    % +Separator, +N, +Text, -Field
            token/4,                    % +Class, +N, +Text, -Token
            text_after/4,               % +Pattern, +N, +Text, -Rest
            text_from/4,                % +Pattern, +N, +Text, -Rest
            text_past/4,                % +Pattern, +N, +Text, -Rest
            text_before/4,              % +Pattern, +N, +Text, -Start
            text_through/4,             % +Pattern, +N, +Text, -Start
            text_until/4,               % +Pattern, +N, +Text, -Start
            first_chars/3,              % +Count, +Text, -Start
            last_chars/3,               % +Count, +Text, -End
            skip_chars/3,               % +Count, +Text, -Rest
            chop_chars/3                % +Count, +Text, -Start
          ]).
:- encoding(utf8).
:- use_module(library(lists), [member/2, nth1/3]).
:- use_module(library(solution_sequences), [distinct/2, limit/2]).
:- use_module('../synthesis/registry').
:- use_module(joins, [separator_in/3, split/3, words/2]).
:- use_module(patterns).
:- background(text).
:- set_prolog_flag(optimise, true).

/** <module> Parts of a text

spans.pl runs the cuts backward, from where the wanted text lies.
*/

primitive(trim, [text], text, 0.7, [input, "without spaces round it"]).
primitive(word(N), [text], text, 1.6, [Place, "word of", input]) :- pattern_words(letters, N, [Place, _]).
primitive(field(Separator, N), [text], text, 1.2, [Place, "part of", input, "between", quoted(Separator)]) :-
    pattern_words(Separator, N, [Place, _]).
primitive(token(Class, N), [text], text, 1.2, [Place, Name, "in", input]) :- pattern_words(Class, N, [Place, Name]).
primitive(Cut, [text], text, Cost, [input, Way, Place, Name|Ending]) :-
    cut(Cut, Pattern, N, Cost, Way, Ending),
    pattern_words(Pattern, N, [Place, Name]).
primitive(first_chars(Count), [text], text, 1.5, English) :- count_words("the first", Count, "of", English).
primitive(last_chars(Count),  [text], text, 1.9, English) :- count_words("the last", Count, "of", English).
primitive(skip_chars(Count),  [text], text, 1.9, English) :- count_words("all but the first", Count, "of", English).
primitive(chop_chars(Count),  [text], text, 2.1, English) :- count_words("all but the last", Count, "of", English).

cut(text_after(Pattern, N),   Pattern, N, 1.4, "after",   []).
cut(text_from(Pattern, N),    Pattern, N, 1.7, "from",    []).
cut(text_past(Pattern, N),    Pattern, N, 2.2, "after",   ["if there is one"]).
cut(text_before(Pattern, N),  Pattern, N, 1.4, "before",  []).
cut(text_through(Pattern, N), Pattern, N, 1.7, "through", []).
cut(text_until(Pattern, N),   Pattern, N, 2.0, "before",  ["if there is one"]).

count_words(Which, Count, Of, English) :-
    integer(Count),
    (   Count =:= 1 -> English = [Which, "character", Of, input] ; English = [Which, Count, "characters", Of, input] ).

% The first and last few parts, and any other that occurs in an answer.
forward(text, Values, Wanted, Step, Cost) :-
    distinct(Step, ( limit(2, member(Text, Values)), part(Text, Wanted, Step, Cost) )).
% Dropping the last part is too common to wait for spans.pl, which not every round runs.
forward(text, [Text|_], [Output|_], text_until(Separator, -1), 0.8) :-
    string_concat(Output, Rest, Text),
    once(separator_in(Rest, Separator, _)),
    text_before(Separator, -1, Text, Output).

part(Text, Wanted, Step, Cost) :-
    (   Step = word(N), Extra = 0, words(Text, Parts), Near = 3
    ;   Step = field(Separator, N), limit(5, separator_in(Text, Separator, Extra)), split(Separator, Text, Parts), Near = 2
    ;   Step = token(Class, N),
        member(Class-Near, [digits-2, letters-2, alphanumeric-1, numeral-1, capitals-1, capitalized-1]),
        pattern_class(Class, Extra),
        pattern_spans(Class, Text, Spans),
        findall(Part, ( member(Start-End, Spans), between_offsets(Text, Start, End, Part) ), Parts)
    ),
    length(Parts, Count),
    nth1(Index, Parts, Part),
    ( Index =< 12 -> true ; Index > Count - 12 ),
    (   Part \== "", string_lower(Part, Lower), member(Output, Wanted), sub_atom_icasechk(Output, _, Lower)
    ->  place_of(Index, Count, N, Place)
    ;   place_of(Index, Count, N, Place), between(-1, Near, N)
    ),
    Cost is Extra + Place.

between_offsets(Text, Start, End, Part) :- Length is End - Start, sub_string(Text, Start, Length, _, Part).

%!  trim(+Text, -Trimmed) is det.

trim(Text, Trimmed) :- split_string(Text, "", " \t\n\r\u00A0", [Trimmed]).

%!  word(+N, +Text, -Word) is semidet.
%!  field(+Separator, +N, +Text, -Field) is semidet.
%!  token(+Class, +N, +Text, -Token) is semidet.
%
%   The Nth part between spaces, between separators, or of a class of
%   patterns.pl. A negative N counts from the end.

word(N, Text, Word) :- words(Text, Words), nth_place(N, Words, Word).

field(Separator, N, Text, Field) :-
    split(Separator, Text, Fields),
    Fields = [_, _|_],
    nth_place(N, Fields, Field).

token(Class, N, Text, Token) :- pattern_span(Class, N, Text, Start, End), between_offsets(Text, Start, End, Token).

%!  text_after(+Pattern, +N, +Text, -Rest) is semidet.
%!  text_from(+Pattern, +N, +Text, -Rest) is semidet.
%!  text_past(+Pattern, +N, +Text, -Rest) is det.
%
%   What follows the Nth occurrence of Pattern. text_from/4 keeps the
%   occurrence, and text_past/4 gives all of a Text that has none.

text_after(Pattern, N, Text, Rest) :- pattern_span(Pattern, N, Text, _, End), sub_string(Text, End, _, 0, Rest).
text_from(Pattern, N, Text, Rest)  :- pattern_span(Pattern, N, Text, Start, _), sub_string(Text, Start, _, 0, Rest).
text_past(Pattern, N, Text, Rest)  :- ( text_after(Pattern, N, Text, Found) -> Rest = Found ; Rest = Text ).

%!  text_before(+Pattern, +N, +Text, -Start) is semidet.
%!  text_through(+Pattern, +N, +Text, -Start) is semidet.
%!  text_until(+Pattern, +N, +Text, -Start) is det.
%
%   What precedes the Nth occurrence of Pattern. text_through/4 keeps the
%   occurrence, and text_until/4 gives all of a Text that has none.

text_before(Pattern, N, Text, Start)  :- pattern_span(Pattern, N, Text, At, _), sub_string(Text, 0, At, _, Start).
text_through(Pattern, N, Text, Start) :- pattern_span(Pattern, N, Text, _, At), sub_string(Text, 0, At, _, Start).
text_until(Pattern, N, Text, Start)   :- ( text_before(Pattern, N, Text, Found) -> Start = Found ; Start = Text ).

%!  first_chars(+Count, +Text, -Start) is det.
%!  last_chars(+Count, +Text, -End) is det.
%
%   A Text that is too short is given whole, as LEFT and RIGHT do in a spreadsheet.

first_chars(Count, Text, Start) :- ( sub_string(Text, 0, Count, _, Found) -> Start = Found ; Start = Text ).
last_chars(Count, Text, End)    :- ( sub_string(Text, _, Count, 0, Found) -> End = Found ; End = Text ).

%!  skip_chars(+Count, +Text, -Rest) is semidet.
%!  chop_chars(+Count, +Text, -Start) is semidet.
%
%   Text without its first, or its last, Count characters.

skip_chars(Count, Text, Rest)  :- sub_string(Text, Count, _, 0, Rest).
chop_chars(Count, Text, Start) :- sub_string(Text, 0, _, Count, Start).
