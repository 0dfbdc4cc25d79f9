:- module(learn_statements,
          [ bias_statements/3           % +Text, -Rules, -Statements
          ]).
:- use_module(library(apply), [include/3]).
:- use_module(library(lists), [append/3]).

/** <module> Where the statements of a bias file begin and end

clingo gives the file its meaning. But a constraint speaks of a clause, and there is none while the bias is read, so
each is first given a head that names it.
*/

%!  bias_statements(+Text, -Rules:string, -Statements) is det.
%   Rules is Text, line for line, with cellogic_broken(Line) before each constraint, and with no #show, which would hide
%   directives. Statements has a statement(Line, Words) for each, where Words has no comments or white space.
bias_statements(Text, Rules, Statements) :-
    string_codes(Text, Codes),
    between_statements(Codes, 1, Written, Statements),
    string_codes(Rules, Written).

between_statements(Codes0, Line0, Written, Statements) :-
    (   layout(Codes0, Codes, Line0, Line, Written, Rest)
    ->  between_statements(Codes, Line, Rest, Statements)
    ;   Codes0 == []
    ->  Written = [], Statements = []
    ;   ( Codes0 = [0':, 0'-|_] -> format(codes(Written, Own), "cellogic_broken(~d) ", [Line0]) ; Own = Written ),
        (   append(`#show`, _, Codes0)
        ->  statement(Codes0, Codes, Line0, Line, Hidden, [], Kept),
            include(==(0'\n), Hidden, Breaks),
            append(Breaks, Rest, Own)
        ;   statement(Codes0, Codes, Line0, Line, Own, Rest, Kept)
        ),
        string_codes(Words, Kept),
        Statements = [statement(Line0, Words)|More],
        between_statements(Codes, Line, Rest, More)
    ).

statement([], [], Line, Line, Written, Written, []) :- !.
statement(Codes0, Codes, Line0, Line, Written, Rest, Kept) :-
    (   layout(Codes0, Codes1, Line0, Line1, Written, Written1)
    ->  statement(Codes1, Codes, Line1, Line, Written1, Rest, Kept)
    ;   Codes0 = [0'., 0'.|Codes1]
    ->  Written = [0'., 0'.|Written1], Kept = [0'., 0'.|Kept1],
        statement(Codes1, Codes, Line0, Line, Written1, Rest, Kept1)
    ;   Codes0 = [0'.|Codes]
    ->  Written = [0'.|Rest], Kept = [], Line = Line0
    ;   Codes0 = [0'"|Quoted]
    ->  Written = [0'"|Inside],
        up_to(`"`, Quoted, Codes1, Line0, Line1, Inside, Written1),
        statement(Codes1, Codes, Line1, Line, Written1, Rest, Kept)
    ;   Codes0 = [Code|Codes1], Written = [Code|Written1], Kept = [Code|Kept1],
        statement(Codes1, Codes, Line0, Line, Written1, Rest, Kept1)
    ).

layout([Code|Codes0], Codes, Line0, Line, [Code|Written], Rest) :-
    (   Code == 0'%
    ->  ( Codes0 = [0'*|_] -> End = `*%` ; End = `\n` ),
        up_to(End, Codes0, Codes, Line0, Line, Written, Rest)
    ;   code_type(Code, space),
        next_line(Code, Line0, Line),
        Codes = Codes0, Rest = Written
    ).

up_to(_, [], [], Line, Line, Written, Written) :- !.
up_to([Last], [Last|Codes], Codes, Line0, Line, [Last|Rest], Rest) :- !, next_line(Last, Line0, Line).
up_to([A, B], [A, B|Codes], Codes, Line, Line, [A, B|Rest], Rest) :- !.
up_to(End, [Code|Codes0], Codes, Line0, Line, [Code|Written], Rest) :-
    next_line(Code, Line0, Line1),
    up_to(End, Codes0, Codes, Line1, Line, Written, Rest).

next_line(Code, Line0, Line) :- ( Code == 0'\n -> Line is Line0 + 1 ; Line = Line0 ).
