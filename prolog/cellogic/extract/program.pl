:- module(cellogic_extraction,
          [ extraction_rows/3,          % +Extraction, +Text, -Rows
            document_rows/3,            % +Fields, +Document, -Rows
            extraction_text/2,          % +Extraction, -Text
            extraction_english/2        % +Extraction, -Text
          ]).
:- use_module(library(apply), [foldl/5, maplist/3, maplist/5, partition/4]).
:- use_module(library(lists), [append/2, append/3, member/2]).
:- use_module(library(modules), [in_temporary_module/3]).
:- use_module(library(prolog_code), [comma_list/2]).
:- use_module(marks, [mark_step/4]).
:- use_module('../background/token_patterns', [sequence_words/2]).
:- use_module(records).
:- use_module('../support/search', [refuse/3]).
:- use_module('../synthesis/clause_text', [predicate_name/3, program_text/4]).
:- use_module('../synthesis/compile', [program_clauses/5]).
:- use_module('../synthesis/english', [program_english/3]).
:- use_module('../synthesis/inspect', [program_node/2]).

/** <module> A learned extraction, run, printed and put into words

It is `extraction(Units, Fields)`, with a `field(Name, Place, Conditions, Extent,
Program)` for each column. records.pl describes Units and Place, and
conditions.pl the Conditions. Extent is `line`, `lines(Count)`, `until(Test)` or
`through(Test)`, and gives the text from which Program, one of `transform`'s,
makes the value. The clauses that are run are those that are printed.
*/

%!  extraction_rows(+Extraction, +Text, -Rows) is det.
%!  document_rows(+Fields, +Document, -Rows) is det.
%
%   Rows holds Number-Values, where Number is the line that starts the record.

extraction_rows(extraction(Units, Fields), Text, Rows) :-
    text_document(Text, Units, Document),
    document_rows(Fields, Document, Rows).

document_rows(Fields, Document, Rows) :-
    in_temporary_module(Module, true, cellogic_extraction:rows_in(Module, Fields, Document, Rows)).

:- public rows_in/4.

rows_in(Module, Fields, Document, Rows) :-
    forall(member(Base, [cellogic_library, cellogic_extract_marks, cellogic_extract_records]),
            add_import_module(Module, Base, start)),
    foldl(defined(Module), Fields, Finders, 1, _),
    numbered_records(Document, Module:Finders, Rows).

defined(Module, Field, Place-Finder, Column, Next) :-
    Field = field(_, Place, _, _, Program),
    Next is Column + 1,
    atom_concat(field_, Column, Name),
    finder_clause(Field, Name, Finder, Head-Goals, _),
    program_clauses(Program, Name, text(text), qualified, Clauses),
    forall(member(clause(Own, Body, _), [clause(Head, Goals, [])|Clauses]), add_clause(Module, Own, Body)).

qualified(Module, Step, Module:Step).

add_clause(Module, Head, Goals) :-
    ( Goals == [] -> Body = true ; comma_list(Body, Goals) ),
    assertz(Module:(Head :- Body)).

%   The clause of Finder, which chooses the lines and calls Name on their text.
finder_clause(field(_, _, Conditions, Extent, _), Name, Finder, Head-Goals,
        ['Line'=Line, 'Text'=Text, 'Value'=Value|Names]) :-
    atom_concat(Name, '_on_line', Finder),
    Head =.. [Finder, Line, Value],
    Cut =.. [Name, Text, Value],
    extent_goal(Extent, Line, Text, Read),
    partition(on_value, Conditions, OnValue, OnLine),
    maplist(value_goal(Value), OnValue, Checks),
    ( Extent == line -> Known = [0-Text] ; Known = [] ),
    foldl(line_goals(Line), OnLine, Tests, Known, Read0),
    append(Tests, Chosen),
    ( Extent == line -> append([[Read], Chosen, [Cut], Checks], Goals) ; append([Chosen, [Read, Cut], Checks], Goals) ),
    append(Further, Known, Read0),
    !,
    maplist(variable_name, Further, Names).

on_value(value(_)).

extent_goal(line, Line, Text, line_text(Line, Text)).
extent_goal(lines(Count), Line, Text, lines_from(Line, Count, Text)).
extent_goal(until(Test), Line, Text, lines_until(Line, Test, Text)) :- must_be_test(Test).
extent_goal(through(Test), Line, Text, lines_through(Line, Test, Text)) :- must_be_test(Test).

value_goal(Value, value(Test), Goal) :- test_goal(Test, Value, Goal).

line_goals(Line, Condition, Goals, Known0, Known) :-
    condition_goal(Condition, Key, Subject, Goal),
    (   memberchk(Key-Subject, Known0)
    ->  Goals = [Goal], Known = Known0
    ;   ( Key == number -> Read = line_number(Line, Subject) ; Read = line_nearby(Line, Key, Subject) ),
        Goals = [Read, Goal], Known = [Key-Subject|Known0]
    ).

condition_goal(line(Offset, Test), Offset, Text, Goal) :- test_goal(Test, Text, Goal).
condition_goal(not_line(Offset, Test), Offset, Text, \+ Goal) :- test_goal(Test, Text, Goal).
condition_goal(every(Step, Remainder), number, Number, Number mod Step =:= Remainder).
condition_goal(from_line(First), number, Number, Number >= First).

test_goal(Test, Text, Goal) :- must_be_test(Test), Test =.. Parts, append(Parts, [Text], All), Goal =.. All.

must_be_test(Test) :-
    (   mark_step(Test, test, _, _), program_node(Test, step(_, _, test, _))
    ->  true
    ;   refuse(bad_input, "~W is not a known test.", [Test, [quoted(true), max_depth(4)]])
    ).

variable_name(Key-Variable, Name=Variable) :-
    (   Key == number -> Name = 'Number'
    ;   Key =:= 0 -> Name = 'First'
    ;   Key < 0 -> Distance is -Key, atom_concat('Above', Distance, Name)
    ;   atom_concat('Below', Key, Name)
    ).

%!  extraction_text(+Extraction, -Text:string) is det.
%
%   Text defines records(+Text, -Rows), and runs beside library(cellogic).

extraction_text(extraction(Units, Fields), Text) :-
    foldl(field_name, Fields, Names, [], _),
    maplist(field_text, Fields, Names, Finders, Parts),
    clause_text(records(Input, Rows)-[text_records(Input, Units, Finders, Rows)], ['Text'=Input, 'Rows'=Rows], Main),
    atomic_list_concat([Main|Parts], '\n\n', Joined),
    atom_string(Joined, Text).

field_name(field(Header, _, _, _, _), Name, Taken, [Name|Taken]) :-
    atom_concat(Header, ' value', Label),
    predicate_name(Label, 2, Stem),
    once(( ( Name = Stem ; between(2, inf, Number), atomic_list_concat([Stem, Number], '_', Name) ),
            \+ memberchk(Name, Taken) )).

field_text(Field, Name, Place-Finder, Text) :-
    Field = field(_, Place, _, _, Program),
    finder_clause(Field, Name, Finder, Clause, Names),
    clause_text(Clause, Names, Choice),
    program_text(Program, Name, text(text), Cut),
    atomics_to_string([Choice, "\n", Cut], Text).

clause_text(Head-Goals, Names, Text) :-
    Options = [quoted(true), spacing(next_argument), priority(999), variable_names(Names)],
    findall(Line, ( member(Goal, Goals), format(string(Line), "    ~W", [Goal, Options]) ), Lines),
    atomic_list_concat(Lines, ',\n', Body),
    format(string(Text), "~W :-~n~w.", [Head, Options, Body]).

%!  extraction_english(+Extraction, -Text:string) is det.

extraction_english(extraction(Units, Fields), Text) :-
    units_english(Units, Noun, Opening),
    partition(starts_record, Fields, Starts, Others),
    append(Starts, Others, Ordered),
    maplist(field_english(Noun), Ordered, Sentences),
    append(Opening, Sentences, All),
    atomic_list_concat(All, '\n', Joined),
    atom_string(Joined, Text).

starts_record(field(_, Place, _, _, _)) :- memberchk(Place, [start, start_or_empty]).

units_english(lines, line, []) :- !.
units_english(Units, piece, [Sentence]) :-
    Units =.. [How, Pattern],
    memberchk(How-Where, [separated_by-at, starting_with-before, around-'before and after']),
    (   sequence_words(Pattern, Words)
    ->  format(string(Sentence), "Cut the lines into pieces ~w each ~w.", [Where, Words])
    ;   refuse(bad_input, "~W is not a pattern.", [Pattern, [quoted(true), max_depth(4)]])
    ).

field_english(Noun, field(Name, Place, Conditions, Extent, Program), Sentence) :-
    extent_english(Extent, Noun, Source),
    untrimmed(Program, Cut),
    program_english(Cut, text(Source), Value),
    maplist(condition_english(Noun), Conditions, Parts),
    (   Parts \== [] -> atomic_list_concat(Parts, ' and ', Joined), string_concat(" where ", Joined, Where)
    ;   Place = line(_) -> Where = ""
    ;   Where = " that has one"
    ),
    place_english(Place, Noun, Which, After),
    format(string(Sentence), "~w is ~w, on ~w~w.~w", [Name, Value, Which, Where, After]).

% That a value has no blanks around it goes without saying.
untrimmed(trim, identity) :- !.
untrimmed(chain(Step, Rest), chain(Step, Cut)) :- !, untrimmed(Rest, Cut).
untrimmed(Program, Program).

extent_english(line, Noun, Source) :- format(string(Source), "the ~w", [Noun]).
extent_english(lines(Count), Noun, Source) :- format(string(Source), "the text of ~d ~ws", [Count, Noun]).
extent_english(until(Test), Noun, Source) :-
    program_english(Test, text(that), End),
    format(string(Source), "the text before the next ~w ~w", [Noun, End]).
extent_english(through(Test), Noun, Source) :-
    program_english(Test, text(that), End),
    format(string(Source), "the text through the next ~w ~w", [Noun, End]).

place_english(start, Noun, Which, " Each starts a record.") :- !, format(string(Which), "every ~w", [Noun]).
place_english(start_or_empty, Noun, Which, " Each starts a record, also where it is empty.") :- !,
    format(string(Which), "every ~w", [Noun]).
place_english(line(0), Noun, Which, "") :- !, format(string(Which), "the same ~w", [Noun]).
place_english(line(Offset), Noun, Which, "") :- !,
    neighbor(Offset, Noun, Near),
    format(string(Which), "~w the start", [Near]).
place_english(below, Noun, Which, "") :- format(string(Which), "the record's first ~w", [Noun]).
place_english(above, Noun, Which, "") :- format(string(Which), "the last ~w since the record before", [Noun]).
place_english(heading, Noun, Which, " It repeats until the next.") :-
    format(string(Which), "the nearest ~w above", [Noun]).

neighbor(0, _, "it") :- !.
neighbor(Offset, Noun, Words) :-
    ( Offset < 0 -> Side = above ; Side = below ),
    Distance is abs(Offset),
    ( Distance =:= 1 -> format(string(Words), "the ~w ~w", [Noun, Side]) ; format(string(Words), "the ~w ~d ~w",
            [Noun, Distance, Side]) ).

condition_english(Noun, line(Offset, Test), Words) :-
    neighbor(Offset, Noun, Subject),
    program_english(Test, text(Subject), Words).
condition_english(Noun, not_line(Offset, Test), Words) :-
    condition_english(Noun, line(Offset, Test), Holds),
    string_concat("it is not so that ", Holds, Words).
condition_english(_, value(Test), Words) :- program_english(Test, text("the value"), Words).
condition_english(_, every(Step, Remainder), Words) :-
    First is (Remainder - 1) mod Step + 1, Second is First + Step, Third is Second + Step,
    format(string(Words), "its number is among ~d, ~d, ~d...", [First, Second, Third]).
condition_english(_, from_line(First), Words) :- format(string(Words), "its number is at least ~d", [First]).
