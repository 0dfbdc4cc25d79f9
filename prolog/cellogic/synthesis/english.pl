:- module(cellogic_english,
          [ program_english/3           % +Program, +Input, -Phrase
          ]).
:- use_module(library(apply), [foldl/4, maplist/3]).
:- use_module(library(lists), [nth1/3]).
:- use_module(inspect, [program_node/2]).

/** <module> A program in plain English, from what its primitives say of themselves */

%!  program_english(+Program, +Input, -Phrase:string) is det.
%
%   Phrase names the program's output, as in "word 2 of Name in capitals".
%   Input is `row(Header, ...)` or `text(Label)`.

program_english(Program, Input, Phrase) :-
    ( Input = text(Subject) -> true ; Subject = Input ),
    phrase_of(Program, [Subject], Said),
    (   Said = clause(Phrase) -> true ; said(Said, Phrase) ).

%   A phrase is text, or clause(Text) if it needs brackets inside another.
phrase_of(column(N), [Row], Header) :-
    compound(Row),
    functor(Row, row, _),
    arg(N, Row, Header),
    !.
phrase_of(identity, [Input], Input) :- !.
phrase_of(chain(Q, R), Inputs, Phrase) :-
    !,
    phrase_of(Q, Inputs, Between),
    phrase_of(R, [Between], Phrase).
phrase_of(concatenation(Q, R), Inputs, clause(Phrase)) :-
    !,
    phrase(pieces(concatenation(Q, R)), Pieces),
    maplist(said_of(Inputs), Pieces, Parts),
    atomic_list_concat(Parts, ', then ', Joined),
    atom_string(Joined, Phrase).
phrase_of(Program, Inputs, Phrase) :-
    Program =.. [combination, F|Operands],
    !,
    maplist(phrase_on(Inputs), Operands, Values),
    phrase_of(F, Values, Phrase).
phrase_of(conditional(Q, Test, Then, Else), Inputs, clause(Phrase)) :-
    !,
    phrase_of(Q, Inputs, Tested),
    said_of([Tested], Test, Condition),
    said_of(Inputs, Then, Yes),
    otherwise(Else, Inputs, No),
    sentence([Yes, "if", Condition, "; otherwise", No], Phrase).
phrase_of(fallback(Q, R), Inputs, clause(Phrase)) :-
    !,
    said_of(Inputs, Q, First),
    otherwise(R, Inputs, Second),
    sentence([First, "; where there is none,", Second], Phrase).
phrase_of(map(Split, Q, Join), Inputs, Phrase) :-
    !,
    said_of(Inputs, Split, Parts),
    said_of(["it"], Q, Each),
    sentence([Parts, ", each turned into", Each, ","], Results),
    phrase_of(Join, [Results], Phrase).
phrase_of(filter(Split, Test, Join), Inputs, Phrase) :-
    !,
    said_of(Inputs, Split, Parts),
    said_of(["it"], Test, Condition),
    sentence([Parts, ", each kept if", Condition, ","], Kept),
    phrase_of(Join, [Kept], Phrase).
phrase_of(recursion(Q), [Input], clause(Phrase)) :-
    !,
    said(Input, Start),
    said_of(["it"], Q, Step),
    sentence([Start, ", turned into", Step, "for as long as that shortens it"], Phrase).
phrase_of(Program, Inputs, Phrase) :-
    (   program_node(Program, step(_, _, _, English))
    ->  maplist(word(Inputs), English, Words)
    ;   Program =.. [Name|Holes],       % a user's metarule
        maplist(hole_said(Inputs), Holes, Parts),
        atomic_list_concat(Parts, '; ', Listed),
        format(string(Bracketed), "(~w)", [Listed]),
        Words = [Name, "of", Bracketed]
    ),
    sentence(Words, Phrase).

phrase_on(Inputs, Program, Phrase) :- phrase_of(Program, Inputs, Phrase).

said_of(Inputs, Program, Text) :- phrase_of(Program, Inputs, Phrase), said(Phrase, Text).

hole_said(Inputs, Hole, Text) :-
    (   program_node(Hole, _)
    ->  ( Inputs = [Row], compound(Row), functor(Row, row, _), sub_column(Hole) -> Given = Inputs ; Given = ["it"] ),
        said_of(Given, Hole, Text)
    ;   format(string(Text), "~q", [Hole])
    ).

sub_column(column(_)) :- !.
sub_column(Program) :- compound(Program), arg(_, Program, Part), sub_column(Part), !.

%   Further cases go on in the same sentence.
otherwise(Program, Inputs, Text) :-
    phrase_of(Program, Inputs, Phrase),
    ( Phrase = clause(Text) -> true ; said(Phrase, Text) ).

pieces(concatenation(Q, R)) --> !, pieces(Q), pieces(R).
pieces(Program) --> [Program].

said(clause(Clause), Text) :- !, format(string(Text), "(~w)", [Clause]).
said(Row, "the row") :- functor(Row, row, Width), Width > 0, !.
said(Phrase, Text) :- format(string(Text), "~w", [Phrase]).

word(Inputs, input, Text) :- !, word(Inputs, input(1), Text).
word(Inputs, input(N), Text) :- !, ( nth1(N, Inputs, Input) -> said(Input, Text) ; Text = "another value" ).
word(_, quoted(Value), Text) :- !, format(string(Plain), "~w", [Value]), format(string(Text), "~q", [Plain]).
word(_, Number, Text) :-
    rational(Number, _, Denominator),
    Denominator > 1,
    !,
    (   between(1, 20, Places), 10^Places mod Denominator =:= 0
    ->  format(string(Text), "~*f", [Places, Number])
    ;   Numerator is Number * Denominator,
        format(string(Text), "~d/~d", [Numerator, Denominator])
    ).
word(_, Value, Text) :- format(string(Text), "~w", [Value]).

sentence(Words, Sentence) :- foldl(with_word, Words, "", Sentence).

with_word(Word, Before, Text) :-
    (   Word == ""
    ->  Text = Before
    ;   sub_string(Word, 0, 1, _, ","),
        sub_string(Before, _, 1, 0, ",")
    ->  sub_string(Word, 1, _, 0, Rest),
        string_concat(Before, Rest, Text)
    ;   (   Before == ""
        ;   sub_string(Word, 0, 1, _, First), memberchk(First, [",", ";", ")", ":"])
        ;   sub_string(Word, 0, _, _, "'s")
        ;   sub_string(Before, _, 1, 0, "(")
        )
    ->  string_concat(Before, Word, Text)
    ;   atomics_to_string([Before, " ", Word], Text)
    ).
