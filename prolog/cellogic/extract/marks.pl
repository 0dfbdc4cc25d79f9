:- module(cellogic_extract_marks,
          [ mark_step/4,                % ?Step, ?Type, ?Cost, ?Template
            opening_part/3,             % +Pattern, +Text, -Part
            quoted_cell/4,              % +Separator, +N, +Text, -Cell
            in_columns/4,               % +First, +Last, +Text, -Part
            begins_like/2,              % +Pattern, +Text
            opens_like/2,               % +Pattern, +Text
            ends_like/2,                % +Pattern, +Text
            has_mark/2,                 % +Pattern, +Text
            has_marks/3,                % +Pattern, +Count, +Text
            looks_like/2,               % +Pattern, +Text
            indented_by/2,              % +Indent, +Text
            blank_line/1                % +Text
          ]).
:- use_module(library(aggregate), [aggregate_all/3]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [nth1/3]).
:- use_module('../background/token_patterns').
:- use_module('../background/cuts', [trim/2]).
:- use_module('../synthesis/registry').
:- background(documents).
:- set_prolog_flag(optimise, true).

/** <module> Background knowledge: the cuts and tests that only documents need

A value in a document is marked by what stands to its left and right, or by its
own shape. The cuts at a mark are those of background/cuts.pl, and
background/token_patterns.pl says what a pattern is.
*/

% Wording a step also checks its parameters, which may come from a saved model.
primitive(Step, [text], Type, Cost, English) :-
    mark_step(Step, Type, Cost, Template),
    ( ground(Step) -> maplist(worded, Template, English) ; English = [] ).

%!  mark_step(?Step, ?Type, ?Cost, ?Template) is nondet.

mark_step(opening_part(P),         text, 1.4, [pattern(P), "at the start of", input]).
mark_step(quoted_cell(Mark, N),    text, 2.0, ["cell", count(N), "of", input, "split at", pattern([Mark])]).
mark_step(in_columns(From, To),    text, 3.0, ["characters", count(From), "to", count(To), "of", input]).
mark_step(begins_like(P),          test, 1.2, [input, "begins with", pattern(P)]).
mark_step(opens_like(P),           test, 1.0, [input, "begins, after any blanks, with", pattern(P)]).
mark_step(ends_like(P),            test, 1.4, [input, "ends with", pattern(P)]).
mark_step(has_mark(P),             test, 1.2, [input, "contains", pattern(P)]).
mark_step(has_marks(P, N),         test, 2.8, [input, "contains", pattern(P), count(N), "times"]).
mark_step(looks_like(P),           test, 1.2, [input, "consists of", pattern(P)]).
mark_step(indented_by(Indent),     test, 1.3, [input, "is indented by", literal(Indent)]).
mark_step(blank_line,              test, 9.0, [input, "is blank"]).    % too dear for `transform` to choose

worded(input, input).
worded(Words, Words) :- string(Words).
worded(count(N), N) :- integer(N), N >= 0.
worded(literal(Text), quoted(Text)) :- string(Text).
worded(pattern(Pattern), Words) :- sequence_words(Pattern, Words).

%!  opening_part(+Pattern, +Text, -Part) is semidet.

opening_part(Pattern, Text, Part) :-
    run_end(blanks, Text, 0, From),
    pattern_at(Pattern, Text, From, To),
    part(Text, From, To, Part).

part(Text, From, To, Part) :- Length is To - From, sub_string(Text, From, Length, _, Part).

%!  in_columns(+First, +Last, +Text, -Part) is semidet.
%
%   Columns count from 1, and Text may end before Last.

in_columns(First, Last, Text, Part) :-
    string_length(Text, Length),
    From is max(0, First - 1),
    To is min(Last, Length),
    From =< To,
    part(Text, From, To, Part).

%!  quoted_cell(+Separator, +N, +Text, -Cell) is semidet.
%
%   As in CSV, a separator between double quotes is part of the cell, and a doubled quote is one.

quoted_cell(Separator, N, Text, Cell) :-
    split_string(Text, Separator, "", Parts),
    (   sub_string(Text, _, _, _, "\"") -> rejoined(Parts, Separator, Cells) ; Cells = Parts ),
    nth1(N, Cells, Written),
    trim(Written, Bare),
    (   string_concat("\"", Open, Bare), string_concat(Inside, "\"", Open)
    ->  atomic_list_concat(Pieces, '""', Inside),
        atomic_list_concat(Pieces, '"', Atom),
        atom_string(Atom, Cell)
    ;   Cell = Bare
    ).

rejoined([], _, []).
rejoined([Part|Parts], Separator, Cells) :-
    (   Parts = [Next|Rest],
        opens_like(["\""], Part),
        split_string(Part, "\"", "", Between), length(Between, Count), Count mod 2 =:= 0
    ->  atomics_to_string([Part, Separator, Next], Longer),
        rejoined([Longer|Rest], Separator, Cells)
    ;   Cells = [Part|Others],
        rejoined(Parts, Separator, Others)
    ).

%!  begins_like(+Pattern, +Text) is semidet.
%!  opens_like(+Pattern, +Text) is semidet.
%!  ends_like(+Pattern, +Text) is semidet.
%!  looks_like(+Pattern, +Text) is semidet.
%
%   All but the first pass over blanks at the ends of Text.

begins_like(Pattern, Text) :- pattern_at(Pattern, Text, 0, _).

opens_like(Pattern, Text) :- run_end(blanks, Text, 0, From), pattern_at(Pattern, Text, From, _).

ends_like(Pattern, Text) :- trim(Text, Bare), string_length(Bare, To), pattern_before(Pattern, Bare, To).

looks_like(Pattern, Text) :- trim(Text, Bare), pattern_at(Pattern, Bare, 0, To), string_length(Bare, To).

%!  has_mark(+Pattern, +Text) is semidet.
%!  has_marks(+Pattern, +Count, +Text) is semidet.

has_mark(Pattern, Text) :- sequence_span(Pattern, Text, _, _), !.

has_marks(Pattern, Count, Text) :- aggregate_all(count, sequence_span(Pattern, Text, _, _), Count).

%!  indented_by(+Indent, +Text) is semidet.
%!  blank_line(+Text) is semidet.

indented_by(Indent, Text) :- run_end(blanks, Text, 0, To), sub_string(Text, 0, To, Rest, Indent), Rest > 0.

blank_line(Text) :- trim(Text, "").
