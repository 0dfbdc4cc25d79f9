:- module(cellogic_sequences,
          [ ranges_listed/3,            % +Separator, +Text, -Listed
            ranges_joined/3,            % +Separator, +Text, -Joined
            code_after/3                % +Steps, +Code, -Later
          ]).
:- encoding(utf8).
:- use_module(library(aggregate), [aggregate_all/3]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [member/2]).
:- use_module('../../synthesis/registry').
:- use_module('../editing/evidence').
:- use_module('../patterns', [pattern_span/5]).
:- use_module('../strings').
:- background(text).

/** <module> Numbers that follow one another: ranges such as 1-3, and the next serial code */

primitive(ranges_listed(Separator), [text], text, 3.0,
          ["each number in the ranges of", input, "joined by", quoted(Separator)]).
primitive(ranges_joined(Separator), [text], text, 3.5,
          ["the numbers of", input, "as ranges joined by", quoted(Separator)]).
primitive(code_after(Steps), [text], text, 3.5, [input, "with its last number moved by", Steps]).

most_listed(5000).

%!  ranges_listed(+Separator, +Text, -Listed) is semidet.
%!  ranges_joined(+Separator, +Text, -Joined) is semidet.
%
%   From "1-3, 7" to "1,2,3,7", and back. Both fail on a text that holds anything else.

ranges_listed(Separator, Text, Listed) :- listed_numbers(Text, Numbers), joined(Separator, Numbers, Listed).

ranges_joined(Separator, Text, Joined) :-
    listed_numbers(Text, Numbers), ranges(Numbers, Ranges), joined(Separator, Ranges, Joined).

listed_numbers(Text, Numbers) :-
    split_string(Text, ",;", " ", Parts),
    maplist(range_ends, Parts, Ends),
    aggregate_all(sum(Last - First + 1), member(First-Last, Ends), Count),
    most_listed(Most), Count =< Most,
    findall(Number, ( member(First-Last, Ends), between(First, Last, Number) ), Numbers).

range_ends(Part, First-Last) :-
    split_string(Part, "-–", " ", Ends),
    maplist(whole, Ends, Numbers),
    ( Numbers = [First] -> Last = First ; Numbers = [First, Last], First =< Last ).

whole(Text, Number) :- split_string(Text, "", "0123456789", [""]), number_string(Number, Text).

ranges([], []).
ranges([First|Numbers], [Range|Ranges]) :-
    range_end(Numbers, First, Last, Rest),
    ( First == Last -> Range = First ; atomics_to_string([First, -, Last], Range) ),
    ranges(Rest, Ranges).

range_end([Next|Numbers], Number, Last, Rest) :- Next =:= Number + 1, !, range_end(Numbers, Next, Last, Rest).
range_end(Rest, Last, Last, Rest).

%!  code_after(+Steps, +Code, -Later) is semidet.
%
%   The last run of digits keeps its width: "A-099" is followed by "A-100".

code_after(Steps, Code, Later) :-
    integer(Steps),
    pattern_span(digits, -1, Code, Start, End),
    Width is End - Start,
    sub_string(Code, 0, Start, _, Before), sub_string(Code, Start, Width, _, Digits), sub_string(Code, End, _, 0, After),
    number_string(Number, Digits),
    Next is Number + Steps, Next >= 0,
    ( sub_string(Digits, 0, 1, _, "0") -> Least = Width ; Least = 1 ),
    format(string(Written), "~`0t~d~*|", [Next, Least]),
    atomics_to_string([Before, Written, After], Later).

forward(text, Values, Wanted, Step, Cost) :-
    shown(Values, Wanted, Examples),
    changed_example(Examples, Input, Output),
    has_digit(Output),
    (   listed_numbers(Input, [_, _, _|_])
    ->  member(Separator, [",", ", ", ";", "; ", " "]),
        (   some_input_has(Examples, "-–"), Step = ranges_listed(Separator)
        ;   has_any(Output, "-"), Step = ranges_joined(Separator)
        ),
        ( contains(Output, Separator) -> Cost = 0 ; Cost = 0.5 )
    ;   pattern_span(letters, 1, Input, _, _),
        member(Steps-Cost, [1-0, -1-1]), Step = code_after(Steps)
    ),
    gives_outputs(Step, Examples).
