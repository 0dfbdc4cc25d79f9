:- module(cellogic_clause_text,
          [ program_text/4,             % +Program, +Target, +Input, -Text
            predicate_name/3            % +Target, +Arity, -Name
          ]).
:- use_module(library(apply), [foldl/4, foldl/5, maplist/3, exclude/3]).
:- use_module(library(lists), [append/3, last/2, member/2]).
:- use_module(library(occurs), [occurrences_of_var/3]).
:- use_module('../background/letters', [char_class/2, lower_case/2, upper_case/2]).
:- use_module(compile, [as_declared/3, program_clauses/5]).
:- use_module(registry, [domain_module/2]).

/** <module> A program as source text, with its variables named after the columns and the steps */

%!  program_text(+Program, +Target, +Input, -Text:string) is det.
%
%   Text defines a predicate named after Target, which runs beside library(cellogic).
%   Input is `row(Header, ...)` or `text(Label)`, as for program_clauses/5.

program_text(Program, Target, Input, Text) :-
    Input =.. [_|Columns],
    length([_|Columns], Arity),
    predicate_name(Target, Arity, Name),
    program_clauses(Program, Name, Input, as_declared, Clauses),
    with_output_to(string(Lines), foldl(write_clause(Name, Target), Clauses, Name, _)),
    split_string(Lines, "", "\n", [Text]).

%!  predicate_name(+Target, +Arity, -Name) is det.
%
%   Name is Target in snake case, and ends in `_column` where Prolog or the library has that predicate.

predicate_name(Target, Arity, Name) :-
    name_words(Target, Words0),
    maplist(lower_case, Words0, Words),
    (   Words = [First|_], string_code(1, First, Code), \+ char_class(Code, digit)
    ->  atomic_list_concat(Words, '_', Stem)
    ;   atomic_list_concat([column|Words], '_', Stem)
    ),
    ( taken(Stem, Arity) -> atom_concat(Stem, '_column', Name) ; Name = Stem ).

taken(call, _).
taken(Name, Arity) :- current_predicate(system:Name/Arity).
taken(Name, Arity) :- functor(Head, Name, Arity), predicate_property(system:Head, autoload(_)).
taken(Name, Arity) :- domain_module(_, Module), module_property(Module, exports(All)), memberchk(Name/Arity, All).
taken(Name, Arity) :- domain_module(own, Module), current_predicate(Module:Name/Arity).
taken(value, 4).

name_words(Label, Words) :-
    atom_codes(Label, Codes),
    foldl(word_codes, Codes, Pieces, space, _),
    atomics_to_string(Pieces, Spaced),
    split_string(Spaced, " ", "", Parts),
    exclude(==(""), Parts, Words).

word_codes(Code, Piece, Before, Class) :-
    char_class(Code, Class),
    char_code(Char, Code),
    (   ( Code =:= 0'_ ; \+ code_type(Code, prolog_identifier_continue) )
    ->  Piece = ' '
    ;   Before-Class == lower-upper
    ->  atom_concat(' ', Char, Piece)
    ;   Piece = Char
    ).

write_clause(Main, Target, Clause, Previous, Name) :-
    copy_term(Clause, clause(Head, Goals, Labels0)),
    Head =.. [Name|Arguments],
    ( Name == Previous -> true ; nl ),
    last(Arguments, Output),
    ( Name == Main -> OutputLabel = Target ; OutputLabel = 'Result' ),
    exclude(made, Labels0, Columns),
    (   append(Inputs, [_], Arguments), member(Input, Inputs), Input == Output
    ->  Labels = Labels0
    ;   append(Columns, [Output-OutputLabel|Labels0], Labels)
    ),
    term_variables(Head-Goals, Variables),
    foldl(variable_name(Head, Goals, Labels), Variables, [], Names),
    Options = [quoted(true), spacing(next_argument), priority(999), variable_names(Names)],
    write_term(Head, Options),
    foldl(write_goal(Options), Goals, " :-", _),
    write(".\n").

made(_-made(_, _)).

write_goal(Options, Goal, Before, ",") :-
    format("~w~n    ~W", [Before, Goal, Options]).

variable_name(Head, Goals, Labels, Variable, Names, [Name=Variable|Names]) :-
    (   occurrences_of_var(Variable, Head-Goals, 1)
    ->  Name = '_'
    ;   variable_label(Variable, Head, Goals, Labels, Label),
        camel_case(Label, Stem),
        once(( between(1, inf, Number),
               numbered(Stem, Number, Name),
               \+ memberchk(Name=_, Names)
             ))
    ).

numbered(Stem, 1, Stem) :- !.
numbered(Stem, Number, Name) :-
    ( sub_atom(Stem, _, 1, 0, Last), char_type(Last, digit) -> Gap = '_' ; Gap = '' ),
    atomic_list_concat([Stem, Gap, Number], Name).

variable_label(Variable, Head, Goals, Labels, Label) :-
    (   member(Known-Given, Labels), Known == Variable
    ->  ( Given = made(Step, Type) -> step_label(Step, Type, Label) ; Label = Given )
    ;   occurrences_of_var(Variable, Head, Count), Count > 0
    ->  Label = text
    ;   member(Goal, Goals), occurrences_of_var(Variable, Goal, Count), Count > 0
    ->  functor(Goal, Name, _),
        (   memberchk(Name-Label, [maplist-results, include-kept, atomics_to_string-joined])
        ->  true
        ;   Label = piece
        )
    ).

step_label(lookup(_, _, Header), _, Header) :- !.
step_label(lookup_number(_, _, Header), _, Header) :- !.
step_label(_, list(Item), Label) :- !, ( Item == number -> Label = numbers ; Label = parts ).
step_label(_, Type, Label) :- Type \== text, !, functor(Type, Label, _).
step_label(Step, _, Label) :-
    functor(Step, Name, _),
    (   member(Verb, [format_, write_, show_]), atom_concat(Verb, Noun, Name)
    ->  atom_concat(Noun, '_text', Label)
    ;   Label = Name
    ).

camel_case(Label, Name) :-
    name_words(Label, Words),
    maplist(capitalized, Words, Parts),
    atomic_list_concat(Parts, Camel),
    (   sub_atom(Camel, 0, 1, _, First), char_type(First, prolog_var_start)
    ->  Name = Camel
    ;   atom_concat('Column', Camel, Name)
    ).

capitalized(Word, Capitalized) :-
    sub_string(Word, 0, 1, After, First),
    sub_string(Word, 1, After, 0, Rest),
    upper_case(First, Capital),
    string_concat(Capital, Rest, Capitalized).
