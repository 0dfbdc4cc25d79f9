:- module(cellogic_blanks,
          [ unless_blank/4,             % +Before, +After, +Text, -Framed
            if_any_digit/2              % +Text, -Text
          ]).
:- use_module(library(lists), [append/3, memberchk/2, nth1/3]).
:- use_module(library(solution_sequences), [limit/2]).
:- use_module('../synthesis/registry').
:- use_module(strings, [has_digit/1]).
:- background(text).

/** <module> Cells that hold nothing, or a remark in place of a value */

primitive(unless_blank(Before, After), [text], text, 0.8, English) :-
    (   After == "" -> English = [quoted(Before), "and", input, "unless that is blank"]
    ;   English = [input, "unless it is blank, between", quoted(Before), "and", quoted(After)]
    ).
primitive(if_any_digit, [text], text, 0.1, [input, "if it holds a digit"]).

check(text, if_any_digit).

%!  unless_blank(+Before, +After, +Text, -Framed) is det.
%
%   A blank cell takes its separator with it, so that joined columns show no ", ,".

unless_blank(Before, After, Text, Framed) :-
    ( Text == "" -> Framed = "" ; atomics_to_string([Before, Text, After], Framed) ).

%!  if_any_digit(+Text, -Text) is semidet.

if_any_digit(Text, Text) :- has_digit(Text).

backward(View, Tails, [Source], Steps, Cost) :-
    known_column(View, Source, Values),
    source_others(Source, Others),
    ( memberchk("", Values) -> true ; memberchk("", Others) ),
    once(( nth1(Index, Values, Value), Value \== "", nth1(Index, Tails, Tail) )),
    (   Cut = [], Part = Value ; sub_string(Value, 0, 1, _, Part), Cut = [first_chars(1)] ),
    marks_ahead(Tail, Before, Rest),
    string_concat(Part, Later, Rest),
    marks_ahead(Later, After, _),
    once(( Before == "" ; memberchk(After, ["", ".", ")", "]"]) )),       % one separator must stay
    string_concat(Before, After, Marks), Marks \== "",
    string_length(Marks, Length),
    ( After == "" -> Cost is 0.15*Length ; Cost is 0.15*Length + 0.1 ),
    append(Cut, [unless_blank(Before, After)], Steps).

marks_ahead(Text, Marks, Rest) :-
    limit(4, string_concat(Marks, Rest, Text)),
    split_string(Marks, "", " \n,;:./|_-()[]", [""]).
