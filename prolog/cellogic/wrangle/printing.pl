:- module(cellogic_wrangle_printing,
          [ steps_text/2,               % +Program, -Text
            steps_english/2,            % +Program, -Lines
            step_english/2,             % +Operator, -Phrase
            print_steps/1               % +Program
          ]).
:- use_module(library(apply), [foldl/5, maplist/3]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module('../support/search', [refuse/3]).
:- use_module(library, []).
:- use_module(operators, [operator_english/2]).

/** <module> A program of table operators as a clause, and in English */

%!  steps_text(+Program, -Text:string) is det.
%!  print_steps(+Program) is det.
%
%   Text defines tidy(Sheet, Table), which runs beside library(cellogic).

steps_text([], "tidy(Table, Table).") :- !.
steps_text(Program, Text) :-
    length(Program, Count),
    foldl(goal_text(Count), Program, Goals, 1, _),
    atomic_list_concat(Goals, ',\n    ', Body),
    format(string(Text), "tidy(Sheet, Table) :-~n    ~w.", [Body]).

print_steps(Program) :- steps_text(Program, Text), writeln(Text).

goal_text(Count, Operator, Text, Number, Next) :-
    Next is Number + 1,
    Before is Number - 1,
    maplist(table_variable(Count), [Before, Number], [In, Out]),
    Operator =.. [Name|Parameters],
    findall(Written,
            ( member(Parameter, Parameters),
              format(string(Written), "~W", [Parameter, [quoted(true), spacing(next_argument), priority(999)]]) ),
            Texts),
    append(Texts, [In, Out], Arguments),
    atomic_list_concat(Arguments, ', ', Listed),
    format(string(Text), "~q(~w)", [Name, Listed]).

table_variable(_, 0, 'Sheet') :- !.
table_variable(Count, Count, 'Table') :- !.
table_variable(_, Number, Name) :- atom_concat('T', Number, Name).

%!  steps_english(+Program, -Lines:list(string)) is det.
%
%   @error bad_input if a step is not a declared operator.

steps_english(Program, Lines) :- foldl(step_line, Program, Lines, 1, _).

step_line(Operator, Line, Number, Next) :-
    Next is Number + 1,
    (   step_english(Operator, Phrase)
    ->  sub_string(Phrase, 0, 1, _, Initial), sub_string(Phrase, 1, _, 0, Rest), string_upper(Initial, Capital),
        format(string(Line), "~d. ~w~w.", [Number, Capital, Rest])
    ;   refuse(bad_input, "step ~d is not a table operator that cellogic has.", [Number])
    ).

%!  step_english(+Operator, -Phrase:string) is semidet.

step_english(Operator, Phrase) :-
    ground(Operator),
    catch(( operator_english(Operator, Parts), maplist(words, Parts, Texts) ), error(type_error(_, _), _), fail),
    atomic_list_concat(Texts, ' ', Joined),
    atom_string(Joined, Phrase).

words(Part, Part) :- atomic(Part), !.
words(quoted(Text), Words) :- atomic(Text), atom_string(Text, String), format(string(Words), "~q", [String]).
words(column(Column), Words) :- words(columns([Column]), Words).
words(columns(all_but(Columns)), Words) :-
    !,
    (   Columns == []
    ->  Words = "every column"
    ;   words(columns(Columns), Others), string_concat("every column but ", Others, Words)
    ).
words(columns(Columns), Words) :- is_list(Columns), maplist(column_words, Columns, Names), listed(Names, Words).

column_words(named(Name), Words) :- words(quoted(Name), Words).
column_words(at(N), Words) :-
    integer(N),
    (   N > 0 -> format(string(Words), "column ~d", [N])
    ;   N =:= -1 -> Words = "the last column"
    ;   Back is -N, format(string(Words), "column ~d from the right", [Back])
    ).

listed([], "no column") :- !.
listed([Name], Name) :- !.
listed(Names, Words) :-
    once(append(Others, [Last], Names)),
    atomic_list_concat(Others, ', ', Start),
    format(string(Words), "~w and ~w", [Start, Last]).
