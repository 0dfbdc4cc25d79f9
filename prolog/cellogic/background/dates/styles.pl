:- module(cellogic_date_styles,
          [ write_keeping_year/4,       % +Pattern, +Date, +Cell, -Text
            write_on_clock/5,           % +Pattern24, +Pattern12, +Date, +Clock, -Text
            styled_by_cell/8            % +View, +Source, +Moments, +Others, +Tails, -Column, -Step, -Cost
          ]).
:- use_module(library(apply), [convlist/3, foldl/4]).
:- use_module(library(lists), [append/3, member/2, memberchk/2]).
:- use_module('../../synthesis/registry').
:- use_module('../strings', [replaced/4]).
:- use_module(grammar, [date_tokens/2, tokens_parts/3]).
:- use_module(patterns, [fitting_patterns/4, telling_fits/2]).
:- use_module(reading, [short_year/1]).
:- use_module(writing, [write_date/3]).
:- background(dates).

/** <module> Dates whose pattern depends on a cell of the row */

primitive(write_keeping_year(Pattern), [date, text], text, 0.4,
          [input(1), "written as", quoted(Pattern), "with a short year only where", input(2), "has one"]).
primitive(write_on_clock(Pattern24, Pattern12), [date, text], text, 0.4,
          [input(1), "written as", quoted(Pattern24), "or", quoted(Pattern12), "by the clock named in", input(2)]).

%!  write_keeping_year(+Pattern, +Date, +Cell, -Text) is semidet.
%
%   As write_date/3, but `{YY}` keeps the century where the date in Cell has one.

write_keeping_year(Pattern, Moment, Cell, Text) :-
    year_width(Cell, Width),
    ( Width == short -> Own = Pattern ; replaced("{YY}", "{YYYY}", Pattern, Own) ),
    write_date(Own, Moment, Text).

year_width(Cell, Width) :-
    string(Cell),
    date_tokens(Cell, Tokens),
    tokens_parts(Tokens, Date, _),
    ( short_year(Date) -> Width = short ; Width = long ).

%!  write_on_clock(+Pattern24, +Pattern12, +Date, +Clock, -Text) is semidet.
%
%   Clock is a text such as "12h" or "24-hour".

write_on_clock(Pattern24, Pattern12, Moment, Clock, Text) :-
    clock_hours(Clock, Hours),
    ( Hours == 24 -> write_date(Pattern24, Moment, Text) ; write_date(Pattern12, Moment, Text) ).

clock_hours(Clock, Hours) :-
    string(Clock),
    date_tokens(Clock, [n(Hours, 2)|Rest]),
    memberchk(Hours, [12, 24]),
    ( Rest = [w(Word)] -> true ; Rest = [0'-, w(Word)] ),
    memberchk(Word, [h, hr, hrs, hour, hours]).

%!  styled_by_cell(+View, +Source, +Moments, +Others, +Tails, -Column, -Step, -Cost) is nondet.
%
%   Step writes the dates of Source as Column says. It is proposed only where that differs between rows.

styled_by_cell(View, Source, Moments, Others, Tails, Column, write_keeping_year(Short), Cost) :-
    source_program(Source, chain(Cell, read_date(_))),
    known_column(View, Column, Texts),
    source_program(Column, Cell),
    varies(View, year_width, Column, Texts),
    first_pattern(Moments, Others, Tails, Pattern, Own),
    replaced("{YYYY}", "{YY}", Pattern, Short),
    sub_string(Short, _, _, _, "{YY}"),
    % Nothing is lost by giving every year in full, so an example that does is followed.
    ( Short == Pattern -> Cost is Own - 0.6 ; Cost is Own + 2 ).
styled_by_cell(View, _, Moments, Others, Tails, Column, write_on_clock(Pattern24, Pattern12), Cost) :-
    known_column(View, Column, Texts),
    varies(View, clock_hours, Column, Texts),
    first_pattern(Moments, Others, Tails, Pattern, Own),
    (   sub_string(Pattern, _, _, _, "{H")
    ->  Pattern24 = Pattern,
        foldl(swapped, ["{HH}"-"{hh}", "{H}"-"{h}"], Pattern, Bare),
        string_concat(Bare, " {AM}", Pattern12)
    ;   Pattern12 = Pattern,
        foldl(swapped, ["{hh}"-"{HH}", "{h}"-"{HH}", " {AM}"-"", "{AM}"-"", " {am}"-"", "{am}"-""], Pattern, Pattern24)
    ),
    Cost is Own - 1.8.

swapped(Old-New, Pattern0, Pattern) :- replaced(Old, New, Pattern0, Pattern).

varies(View, Trait, Column, Texts) :-
    source_program(Column, Program),
    memo(View, varies(Trait, Program), true,
         ( Texts = [First|_], call(Trait, First, _),
           source_others(Column, Others),
           append(Texts, Others, All),
           convlist(Trait, All, Traits),
           sort(Traits, [_, _]) )).

first_pattern([Moment|Moments], Others, [Tail|_], Pattern, Cost) :-
    append(Moments, Others, Rest),
    fitting_patterns([Moment], Rest, [Tail], Fits),
    telling_fits(Fits, Telling),
    member(fit(Cost, Pattern, _), Telling).
