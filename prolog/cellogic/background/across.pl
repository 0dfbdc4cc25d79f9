:- module(cellogic_across,
          [ by_count/4,                 % +How, +Text, +Count, -Result
            by_text/4,                  % +How, +Text, +Part, -Result
            substituted/4,              % +Text, +Old, +New, -Result
            numbers_compared/3,         % +Number, +Other, -Relation
            dates_compared/3,           % +Date, +Other, -Relation
            texts_compared/3,           % +Text, +Other, -Relation
            is_related/2                % +Way, +Relation
          ]).
:- use_module(library(apply), [maplist/2, maplist/3, maplist/4, maplist/5]).
:- use_module(library(lists), [member/2, memberchk/2, select/3]).
:- use_module(library(solution_sequences), [limit/2]).
:- use_module('../synthesis/registry').
:- use_module(cuts).
:- use_module(dates/arithmetic, [earlier_date/3, later_date/3]).
:- use_module(joins, [separator_in/3]).
:- use_module(letters, [recased/3]).
:- use_module(strings, [around_first/4, repeated/3, replaced/4]).
:- background(text).

/** <module> One column says what to do with another, or is compared with it */

primitive(by_count(How), [text, number], text, 2.2, English) :- nonvar(How), count_words(How, English).
primitive(by_text(How), [text, text], text, 3.0, [input(1), How, input(2)]) :- atom(How).
primitive(substituted, [text, text, text], text, 3.0, [input(1), "with", input(2), "replaced by", input(3)]).
primitive(numbers_compared, [number, number], relation, 0.1, [input(1), "compared with", input(2)]).
primitive(dates_compared, [date, date], relation, 0.1, [input(1), "compared with", input(2)]).
primitive(texts_compared, [text, text], relation, 1.3, [input(1), "compared with", input(2)]).
primitive(is_related(Way), [relation], test, 0.1, [input, Words]) :- atom(Way), way(Way, _, Words, _).

count_words(first,     ["the first", input(2), "characters of", input(1)]).
count_words(last,      ["the last", input(2), "characters of", input(1)]).
count_words(skip,      ["all but the first", input(2), "characters of", input(1)]).
count_words(chop,      ["all but the last", input(2), "characters of", input(1)]).
count_words(character, ["character", input(2), "of", input(1)]).
count_words(word,      ["word", input(2), "of", input(1)]).
count_words(repeat,    [input(1), "repeated", input(2), "times"]).
count_words(field(Separator), ["part", input(2), "of", input(1), "between", quoted(Separator)]).

way(greater,  [greater],        "is greater",    0).
way(at_least, [greater, equal], "is not less",   0.3).
way(equal,    [equal],          "is the same",   0).
way(holding,  [holding, equal], "holds the other", 0.6).

%!  by_count(+How, +Text, +Count, -Result) is semidet.
%
%   A cut of cuts.pl, or a repetition, whose Count stands in the row.

by_count(How, Text, Count, Result) :- integer(Count), between(0, 32767, Count), counted(How, Count, Text, Result).

counted(first, Count, Text, Result) :- first_chars(Count, Text, Result).
counted(last, Count, Text, Result) :- last_chars(Count, Text, Result).
counted(skip, Count, Text, Result) :- skip_chars(Count, Text, Result).
counted(chop, Count, Text, Result) :- chop_chars(Count, Text, Result).
counted(character, Count, Text, Result) :- succ(Before, Count), sub_string(Text, Before, 1, _, Result).
counted(word, Count, Text, Result) :- Count > 0, word(Count, Text, Result).
counted(field(Separator), Count, Text, Result) :- Count > 0, field(Separator, Count, Text, Result).
counted(repeat, Count, Text, Result) :- string_length(Text, Length), Length*Count =< 32767, repeated(Text, Count, Result).

%!  by_text(+How, +Text, +Part, -Result) is semidet.
%
%   Result is Text `before`, `after` or `without` the first Part in it, with no spaces left over.

by_text(How, Text, Part, Result) :-
    (   Part \== "", around_first(Part, Text, Before, After)
    ->  beside(How, Before, After, Found), trim(Found, Result)
    ;   How == without, Result = Text
    ).

beside(before, Before, _, Before).
beside(after, _, After, After).
beside(without, Before, After, Rest) :-
    ( string_concat(Bare, " ", Before), sub_string(After, 0, 1, _, " ") -> true ; Bare = Before ),
    string_concat(Bare, After, Rest).

%!  substituted(+Text, +Old, +New, -Result) is det.

substituted(Text, Old, New, Result) :- ( Old == "" -> Result = Text ; replaced(Old, New, Text, Result) ).

%!  numbers_compared(+Number, +Other, -Relation) is det.
%!  dates_compared(+Date, +Other, -Relation) is semidet.
%!  texts_compared(+Text, +Other, -Relation) is det.
%!  is_related(+Way, +Relation) is semidet.
%
%   Texts are compared whatever their case, as in a spreadsheet.

numbers_compared(Number, Other, Relation) :-
    ( Number > Other -> Relation = greater ; Number < Other -> Relation = less ; Relation = equal ).

dates_compared(Date, Other, Relation) :-
    later_date(Date, Other, Later),
    (   earlier_date(Other, Date, Other), Later == Other -> Relation = equal      % as 10:00 and 10:00:00 are
    ;   Later == Date -> Relation = greater
    ;   Relation = less
    ).

texts_compared(Text, Other, Relation) :-
    string_lower(Text, Lower), string_lower(Other, Part),
    (   Lower == Part -> Relation = equal
    ;   Part \== "", sub_string(Lower, _, _, _, Part) -> Relation = holding
    ;   Relation = different
    ).

is_related(Way, Relation) :- once(way(Way, Relations, _, _)), memberchk(Relation, Relations).

                 /*******************************
                 *           PROPOSALS          *
                 *******************************/

forward(relation, _, [], is_related(Way), Cost) :- way(Way, _, _, Cost).

backward(View, Tails, Sources, [Step|Case], Cost) :-
    memo(View, across, Made, findall(made(S, P, R, C), made(View, S, P, R, C), Made)),
    member(made(Sources, Step, Results, Cost), Made),
    recased(Results, Tails, Case).

made(View, Sources, Step, Results, Cost) :-
    findall(Source-Texts, limit(4, known_column(View, Source, Texts)), Columns),
    select(Source-Texts, Columns, Others),
    Sources = [Source|Parameters],
    member(Other-Parts, Others),
    (   source_program(Other, Column),
        known(View, number, Number, Counts), source_program(Number, chain(Column, text_number)),
        Parameters = [Number],
        Texts = [Text|_],
        (   member(How, [first, last, skip, chop, character, word, repeat])
        ;   How = field(Mark), separator_in(Text, Mark, _)
        ),
        Step = by_count(How),
        maplist(Step, Texts, Counts, Results)
    ;   maplist(holds, Texts, Parts, Marks), memberchk(true, Marks),
        (   member(How, [without, after, before]),
            Parameters = [Other], Step = by_text(How),
            maplist(Step, Texts, Parts, Results)
        ;   member(Third-News, Others), Third \== Other,
            Parameters = [Other, Third], Step = substituted,
            maplist(Step, Texts, Parts, News, Results)
        )
    ),
    Results \== Texts,
    \+ maplist(==(""), Results),
    % In a single example, a count or a part may agree by chance.
    ( Texts = [_] -> Cost = 1 ; Cost = 0 ).

holds(Text, Part, Mark) :- ( Part \== "", sub_string(Text, _, _, _, Part) -> Mark = true ; Mark = false ).
