:- module(cellogic_conditions,
          [ is_empty/1,                 % +Text
            is_text/2,                  % +Constant, +Text
            has_pattern/3,              % +Pattern, +Count, +Text
            lacks_pattern/2,            % +Pattern, +Text
            opens_with/2,               % +Pattern, +Text
            closes_with/2,              % +Pattern, +Text
            is_all/2,                   % +Class, +Text
            longer_than/2               % +Count, +Text
          ]).
:- use_module(library(lists), [member/2]).
:- use_module(library(solution_sequences), [distinct/2, limit/2]).
:- use_module('../synthesis/registry').
:- use_module(joins, [separator_in/3]).
:- use_module(patterns).
:- background(text).

/** <module> Tests on text, for branches and filters */

primitive(is_empty,             [text], test, 1.0, [input, "is empty"]).
primitive(is_text(Constant),    [text], test, 3.0, [input, "is", quoted(Constant)]).
primitive(has_pattern(P, 1),    [text], test, 1.0, [input, "has a", Name]) :- pattern_words(P, 1, [_, Name]).
primitive(has_pattern(P, N),    [text], test, 1.8, [input, "has", Place, Name]) :- N \== 1, pattern_words(P, N, [Place, Name]).
primitive(lacks_pattern(P),     [text], test, 1.4, [input, "has no", Name]) :- pattern_words(P, 1, [_, Name]).
primitive(opens_with(P),        [text], test, 1.2, [input, "starts with a", Name]) :- pattern_words(P, 1, [_, Name]).
primitive(closes_with(P),       [text], test, 1.3, [input, "ends with a", Name]) :- pattern_words(P, 1, [_, Name]).
primitive(is_all(Class),        [text], test, 1.1, [input, "is one", Name]) :- pattern_words(Class, 1, [_, Name]).
primitive(longer_than(Count),   [text], test, 3.0, [input, "has over", Count, "characters"]) :- integer(Count).

% Tests are asked for with no wanted outputs.
forward(text, Values, [], Step, Cost) :-
    distinct(Step, ( limit(6, member(Text, Values)), test_of(Text, Step, Own) )),
    ( keyword(Step, Values) -> Cost is Own - 1.3 ; Cost = Own ).

% A word that several rows hold is no row's own data.
keyword(has_pattern(Word, 1), Values) :-
    string(Word), is_all(letters, Word), longer_than(2, Word),
    findall(Text, ( member(Text, Values), has_pattern(Word, 1, Text) ), Holding),
    sort(Holding, [_, _|_]).

% A text with digits is one row's data, and seldom a case of its own.
test_of(Text, is_text(Text), Cost) :-
    Text \== "", string_length(Text, Length), Length =< 30,
    ( pattern_span(digits, 1, Text, _, _) -> Cost is 0.7*Length ; Cost = 0 ).
test_of(Text, longer_than(Count), 0) :- string_length(Text, Length), ( Count is Length - 1 ; Count = Length ).
test_of(Text, Step, Cost) :-
    (   pattern_class(Pattern, Base)
    ;   limit(8, separator_in(Text, Pattern, Base))
    ;   pattern_spans(letters, Text, Words),
        limit(8, member(Start-End, Words)),
        Length is End - Start,
        sub_string(Text, Start, Length, _, Pattern),
        Base = 2.2
    ),
    pattern_spans(Pattern, Text, Spans),
    Spans \== [],
    length(Spans, Count),
    (   Step = has_pattern(Pattern, 1), Cost = Base
    ;   Step = lacks_pattern(Pattern), Cost = Base
    ;   Count > 1, Step = has_pattern(Pattern, Count), Cost is Base + 0.5*log(Count)
    ;   member(Step, [opens_with(Pattern), closes_with(Pattern), is_all(Pattern)]), call(Step, Text), Cost = Base
    ).

%!  is_empty(+Text) is semidet.
%!  is_text(+Constant, +Text) is semidet.

is_empty("").

is_text(Constant, Text) :- Text == Constant.

%!  has_pattern(+Pattern, +Count, +Text) is semidet.
%!  lacks_pattern(+Pattern, +Text) is semidet.
%
%   Pattern occurs at least Count times, or never.

has_pattern(Pattern, Count, Text) :- pattern_span(Pattern, Count, Text, _, _).

lacks_pattern(Pattern, Text) :- \+ pattern_span(Pattern, 1, Text, _, _).

%!  opens_with(+Pattern, +Text) is semidet.
%!  closes_with(+Pattern, +Text) is semidet.
%!  is_all(+Pattern, +Text) is semidet.

opens_with(Pattern, Text) :- pattern_span(Pattern, 1, Text, Start, _), Start =:= 0.

closes_with(Pattern, Text) :- pattern_span(Pattern, -1, Text, _, End), string_length(Text, End).

is_all(Pattern, Text) :- string_length(Text, Length), pattern_spans(Pattern, Text, [0-Length]).

%!  longer_than(+Count, +Text) is semidet.

longer_than(Count, Text) :- string_length(Text, Length), Length > Count.
