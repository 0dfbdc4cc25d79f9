:- module(cellogic_transform_requests,
          [ learning/4,                 % +Setting, +Examples, +Columns, -Found
            packing/4,                  % +Setting, +Width, +Learned, -Found
            replaying/4,                % +Setting, +Program, +Columns, -Column
            describing/3                % +Setting, +Rules, -Descriptions
          ]).
:- use_module(library(apply), [maplist/3, maplist/4]).
:- use_module(library(lists), [member/2, sum_list/2]).
:- use_module('../background/letters', [char_class/2]).
:- use_module('../background/lookups', [with_lookups/2]).
:- use_module(clause_text, [program_text/4]).
:- use_module(english, [program_english/3]).
:- use_module(inspect, [program_columns/3, program_part/2, renumbered/3]).
:- use_module(own_background, [load_background/2]).
:- use_module(registry, [domain_module/2]).
:- use_module(replay, [replayed_column/3]).
:- use_module(learn, [learn_transform/4]).

/** <module> What the Python side of `transform` asks

A Setting is a list of the learner's options, and may hold `own(File)` for a
user's background file.
*/

%!  learning(+Setting, +Examples, +Columns, -Found) is det.
%
%   Columns hold the rows with no example. Found is as for packing/4.

learning(Setting, Examples, Columns, Found) :-
    in_setting(Setting, Options),
    columns_rows(Columns, Others),
    with_lookups(Options, learn_transform(Examples, Others, Options, Learned)),
    length(Columns, Width),
    packed(Width, Learned, Found).

columns_rows([[]|_], []) :- !.
columns_rows(Columns, [Row|Rows]) :-
    maplist(first_rest, Columns, Row, Rests),
    columns_rows(Rests, Rows).

first_rest([First|Rest], First, Rest).

%!  packing(+Setting, +Width, +Learned, -Found) is det.
%
%   Found is `found(Score, Programs)`, the best first. Each is `program(Gap,
%   Program, Columns, Lookups, Own, Spelled)`: Program reads a row of just the
%   Columns that it needs, Own says whether it needs the user's file, and
%   Spelled counts the letters and digits in its constants.

packing(Setting, Width, Learned, Found) :-
    in_setting(Setting, _),
    packed(Width, Learned, Found).

packed(Width, learned(Score, Best, Rivals, _), found(Score, Programs)) :-
    maplist(packed_program(Width), [0-Best|Rivals], Programs).

packed_program(Width, Gap-Whole, program(Gap, Program, Columns, Lookups, bool(Own), Spelled)) :-
    program_columns(Whole, Width, Columns),
    renumbered(Whole, Columns, Program),
    program_lookups(Program, Lookups),
    ( program_part(Program, _-Node), arg(1, Node, Module), domain_module(own, Module) -> Own = true ; Own = false ),
    findall(1, ( program_part(Program, constant(Text)-_), string_codes(Text, Codes), member(Code, Codes),
                 char_class(Code, Class), memberchk(Class, [upper, lower, digit]) ), Ones),
    sum_list(Ones, Spelled).

program_lookups(Program, Lookups) :-
    findall(Place, ( program_part(Program, Step-step(cellogic_lookups, _, _, _)), Step =.. [_|Place] ), Found),
    sort(Found, Lookups).

%!  replaying(+Setting, +Program, +Columns, -Column) is det.

replaying(Setting, Program, Columns, Column) :-
    in_setting(Setting, _),
    with_lookups(Setting, replayed_column(Program, Columns, Column)).

%!  describing(+Setting, +Rules, -Descriptions) is det.
%
%   For each `rule(Target, Headers, Program)`, `[Text, English, Lookups]`.
%   Refuses a program that is not made of declared primitives and metarules.

describing(Setting, Rules, Descriptions) :-
    in_setting(Setting, _),
    maplist(described, Rules, Descriptions).

described(rule(Target, Headers, Program), [Text, English, Lookups]) :-
    Input =.. [row|Headers],
    program_text(Program, Target, Input, Text),
    program_english(Program, Input, English),
    program_lookups(Program, Lookups).

in_setting(Setting, Options) :-
    (   memberchk(own(File), Setting)
    ->  load_background(File, Module),
        Options = [background([Module])|Setting]
    ;   Options = Setting
    ).
