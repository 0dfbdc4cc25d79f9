:- module(cellogic_patterns,
          [ pattern_span/5,             % +Pattern, +N, +Text, -Start, -End
            pattern_spans/3,            % +Pattern, +Text, -Spans
            pattern_class/2,            % ?Class, ?Cost
            pattern_words/3,            % +Pattern, +N, -English
            literal_cost/2,             % +Literal, -Cost
            nth_place/3,                % +N, +List, -Item
            place_of/4,                 % +Index, +Count, -N, -Cost
            text_form/3,                % +Text, ?Lengths, -Pattern
            run_edges/2                 % +Text, -Offsets
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [member/2, memberchk/2, nth1/3]).
:- use_module(library(solution_sequences), [call_nth/2]).
:- use_module(letters, [char_class/2]).
:- use_module(token_patterns, [sequence_span/4, sequence_words/2]).
:- set_prolog_flag(optimise, true).

/** <module> Where a pattern occurs in a text

A pattern is a string, which stands for itself; the name of a class of runs; or a
list of tokens in a row, as token_patterns.pl has them.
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
%   Fails on a term that is no pattern.

pattern_words(Pattern, N, [Place, Name]) :-
    integer(N),
    place_words(N, Place),
    (   string(Pattern) -> Name = quoted(Pattern)
    ;   atom(Pattern) -> class_words(Pattern, Name)
    ;   sequence_words(Pattern, Name)
    ).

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
pattern_span(Class, N, Text, Start, End) :-
    atom(Class),
    N > 0,
    !,
    string_codes(Text, Codes),
    nth_run(N, Codes, Class, 0, Start, End).
pattern_span([Token|Tokens], N, Text, Start, End) :-
    N > 0,
    !,
    call_nth(sequence_span([Token|Tokens], Text, From, To), N),
    Start-End = From-To.
pattern_span(Pattern, N, Text, Start, End) :-
    pattern_spans(Pattern, Text, Spans),
    nth_place(N, Spans, Start-End).

%!  pattern_spans(+Pattern, +Text, -Spans:list(pair)) is det.

pattern_spans(Pattern, Text, Spans) :-
    (   string(Pattern)
    ->  findall(Start-End, ( sub_string(Text, Start, Length, _, Pattern), End is Start + Length ), Spans)
    ;   atom(Pattern)
    ->  string_codes(Text, Codes), runs(Codes, Pattern, 0, Spans)
    ;   findall(Start-End, sequence_span(Pattern, Text, Start, End), Spans)
    ).

%!  text_form(+Text, ?Lengths, -Pattern) is multi.
%
%   Pattern is the list of the runs of Text. Lengths is `fixed` if it counts the digits, and else `free`.

text_form(Text, Lengths, Pattern) :-
    string_codes(Text, Codes),
    every_run(Codes, 0, Runs),
    member(Lengths, [free, fixed]),
    maplist(run_form(Lengths), Runs, Pattern).

run_form(Lengths, run(Kind, Start, End), Form) :-
    (   Kind-Lengths == digits-fixed -> Count is End - Start, Form = digits(Count)
    ;   Kind == spaces -> Form = blanks
    ;   Form = Kind
    ).

every_run([], _, []).
every_run([Code|Codes], Start, [run(Kind, Start, End)|Runs]) :-
    char_class(Code, Class),
    Next is Start + 1,
    (   Class == other
    ->  string_codes(Kind, [Code]), End = Next, Rest = Codes
    ;   ( Class == digit -> Kind = digits ; Class == space -> Kind = spaces ; Kind = letters ),
        run_end(Codes, Kind, Next, End, Rest)
    ),
    every_run(Rest, End, Runs).

runs(Codes, Class, Offset, Spans) :-
    (   next_run(Codes, Class, Offset, Start, End, Rest)
    ->  Spans = [Start-End|More], runs(Rest, Class, End, More)
    ;   Spans = []
    ).

nth_run(N, Codes, Class, Offset, Start, End) :-
    next_run(Codes, Class, Offset, From, To, Rest),
    (   N =:= 1 -> Start-End = From-To ; Fewer is N - 1, nth_run(Fewer, Rest, Class, To, Start, End) ).

next_run([Code|Codes], Pattern, Offset, Start, End, Rest) :-
    char_class(Code, Class),
    Next is Offset + 1,
    (   opens(Pattern, Class, Inside),
        run_end(Codes, Inside, Next, Stop, After),
        ( Stop > Next -> true ; Pattern \== gap, Pattern \== capitalized )
    ->  Start = Offset, End = Stop, Rest = After
    ;   next_run(Codes, Pattern, Next, Start, End, Rest)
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
