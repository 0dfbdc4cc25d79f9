:- module(cellogic_patterns,
          [ pattern_span/5,             % +Pattern, +N, +Text, -Start, -End
            pattern_spans/3,            % +Pattern, +Text, -Spans
            pattern_class/2,            % ?Class, ?Cost
            pattern_words/3,            % +Pattern, +N, -English
            literal_cost/2,             % +Literal, -Cost
            nth_place/3,                % +N, +List, -Item
            place_of/4,                 % +Index, +Count, -N, -Cost
            run_edges/2                 % +Text, -Offsets
          ]).
:- use_module(library(lists), [nth1/3]).
:- use_module(letters, [char_class/2]).
:- set_prolog_flag(optimise, true).

/** <module> Where a pattern occurs in a text

A pattern is a string, which stands for itself, or the name of a class of runs.
Occurrences count from 1, or from -1 for the last.
*/

%!  pattern_class(?Class, ?Cost) is nondet.

pattern_class(digits,       0.7).
pattern_class(letters,      0.8).
pattern_class(alphanumeric, 0.9).
pattern_class(numeral,      1.0).       % digits, with points or commas between them
pattern_class(capitals,     1.3).
pattern_class(capitalized,  1.4).
pattern_class(small,        1.8).
pattern_class(spaces,       0.8).
pattern_class(gap,          1.4).       % two spaces or more, as between the columns of a report
pattern_class(marks,        1.3).

class_words(digits,       "run of digits").
class_words(letters,      "run of letters").
class_words(alphanumeric, "run of letters and digits").
class_words(numeral,      "number").
class_words(capitals,     "run of capitals").
class_words(capitalized,  "capitalized word").
class_words(small,        "run of small letters").
class_words(spaces,       "space").
class_words(gap,          "wide gap").
class_words(marks,        "punctuation").

%!  pattern_words(+Pattern, +N, -English:list) is semidet.
%
%   Fails where Pattern is neither text nor a class.

pattern_words(Pattern, N, [Place, Name]) :-
    integer(N),
    place_words(N, Place),
    (   string(Pattern) -> Name = quoted(Pattern) ; atom(Pattern), class_words(Pattern, Name) ).

place_words(1, "the first") :- !.
place_words(-1, "the last") :- !.
place_words(N, Words) :-
    Count is abs(N),
    (   Count mod 100 // 10 =\= 1, Last is Count mod 10, nth1(Last, [st, nd, rd], Found) -> End = Found ; End = th ),
    (   N < 0 -> From = " last" ; From = "" ),
    atomics_to_string(["the ", Count, End, From], Words).

%!  pattern_span(+Pattern, +N, +Text, -Start, -End) is semidet.

pattern_span(Pattern, 1, Text, Start, End) :-
    string(Pattern),
    !,
    sub_string(Text, Start, Length, _, Pattern),
    !,
    End is Start + Length.
pattern_span(Pattern, N, Text, Start, End) :-
    pattern_spans(Pattern, Text, Spans),
    nth_place(N, Spans, Start-End).

%!  pattern_spans(+Pattern, +Text, -Spans:list(pair)) is det.

pattern_spans(Pattern, Text, Spans) :-
    (   string(Pattern)
    ->  findall(Start-End, ( sub_string(Text, Start, Length, _, Pattern), End is Start + Length ), Spans)
    ;   string_codes(Text, Codes),
        runs(Codes, Pattern, 0, Spans)
    ).

runs([], _, _, []).
runs([Code|Codes], Pattern, Start, Spans) :-
    char_class(Code, Class),
    Next is Start + 1,
    (   opens(Pattern, Class, Inside)
    ->  run_end(Codes, Inside, Next, End, Rest),
        (   End =:= Next, ( Pattern == gap ; Pattern == capitalized ) -> Spans = More ; Spans = [Start-End|More] ),
        runs(Rest, Pattern, End, More)
    ;   runs(Codes, Pattern, Next, Spans)
    ).

opens(capitalized, Class, Inside) :- !, Class == upper, Inside = small.
opens(Pattern, Class, Pattern) :- holds(Pattern, Class).

run_end([Code|Codes], Pattern, Offset, End, Rest) :-
    char_class(Code, Class),
    (   holds(Pattern, Class) -> true
    ;   Pattern == numeral, ( Code == 0'. ; Code == 0', ), Codes = [Digit|_], char_class(Digit, digit)
    ),
    !,
    Next is Offset + 1,
    run_end(Codes, Pattern, Next, End, Rest).
run_end(Rest, _, End, End, Rest).

holds(digits,       digit).
holds(numeral,      digit).
holds(letters,      Class) :- ( Class == lower -> true ; Class == upper ).
holds(alphanumeric, Class) :- Class \== space, Class \== other.
holds(capitals,     upper).
holds(small,        lower).
holds(spaces,       space).
holds(gap,          space).
holds(marks,        other).

%!  nth_place(+N, +List, -Item) is semidet.

nth_place(1, List, Item) :- !, List = [Item|_].
nth_place(2, List, Item) :- !, List = [_, Item|_].
nth_place(N, List, Item) :-
    (   N > 0 -> Index = N ; length(List, Count), Index is Count + N + 1, Index > 0 ),
    nth1(Index, List, Item).

%!  place_of(+Index, +Count, -N, -Cost) is multi.
%
%   N names the item at Index among Count, from the start or from the end.

place_of(Index, _, Index, Cost) :- Cost is 0.9*log(Index).
place_of(Index, Count, N, Cost) :- N is Index - Count - 1, Cost is 0.3 + 1.3*log(-N).

%!  literal_cost(+Literal, -Cost) is det.
%
%   A landmark is likelier to be punctuation than a word, and a word than a number.

literal_cost(Literal, Cost) :-
    string_length(Literal, Length),
    pattern_spans(letters, Literal, Words),
    pattern_spans(digits, Literal, Numbers),
    length(Words, WordCount),
    length(Numbers, NumberCount),
    Cost is 0.25 + 0.25*min(Length, 3) + 0.9*WordCount + 3*NumberCount.

%!  run_edges(+Text, -Offsets:ordset) is det.
%
%   Offsets are both ends of Text, and each place where a word, a number or a run of spaces ends or a mark stands.

run_edges(Text, [0|Offsets]) :-
    string_codes(Text, Codes),
    (   Codes = [First|Rest] -> char_class(First, Class), edges(Rest, Class, 1, Offsets) ; Offsets = [] ).

edges([], _, End, [End]).
edges([Code|Codes], Before, Offset, Offsets) :-
    char_class(Code, Class),
    (   ( Class == Before, Class \== other ; Before-Class == upper-lower ) -> Offsets = More ; Offsets = [Offset|More] ),
    Next is Offset + 1,
    edges(Codes, Class, Next, More).
