:- module(cellogic_categories,
          [ category_value/3,           % +Pairs, +Text, -Value
            synonym_value/4             % +Scale, +Values, +Text, -Value
          ]).
:- encoding(utf8).
:- use_module(library(apply), [exclude/3, foldl/4, include/3, maplist/3]).
:- use_module(library(lists), [member/2, memberchk/2, nth1/3, same_length/2]).
:- use_module(library(pairs), [pairs_keys_values/3, pairs_values/2]).
:- use_module('../synthesis/registry').
:- use_module(entities).
:- use_module(letters, [sentence_case/2, upper_case/2]).
:- background(categories).

/** <module> Spellings of one category: "male", "Man" and "M"

A table of the examples fits any examples, so it is proposed only where the column shows categories:
most of its other rows are spellings of the examples' inputs, or those inputs repeat.
*/

primitive(category_value(_), [text], text, 3.0, ["what the examples give for", input, "however it is spelled"]).
primitive(synonym_value(Scale, _), [text], text, 1.0, ["the", Scale, "in", input, "written as in the examples"]).

backward(View, Tails, [Source], [category_value(Pairs)], Cost) :-
    known_column(View, Source, Inputs),
    source_program(Source, Program),
    memo(View, categories(Program, Inputs), true, categorical(Source, Inputs)),
    ( Outputs = Tails ; maplist(first_word, Tails, Outputs), Outputs \== Tails ),
    pairs_keys_values(All, Inputs, Outputs),
    sort(All, Sorted),
    exclude(==(""-""), Sorted, Pairs),
    pairs_values(Pairs, Given),
    sort(Given, Values),
    foldl(value_cost(Pairs), Values, 0, Cost).

first_word(Text, Word) :- cut_at_first(" ", Text, Word, _).

% A value costs as much as a constant, unless it is one more spelling of its input.
value_cost(Pairs, Value, Cost0, Cost) :-
    (   member(Input-Value, Pairs), has_category([Value-""], Input)
    ->  Cost is Cost0 + 2.5
    ;   string_length(Value, Length), Cost is Cost0 + 1 + 1.1 * Length
    ).

categorical(Source, Inputs) :-
    sample(50, Inputs, Spellings),
    sort(Spellings, [_, _|_]),
    \+ ( member(Spelling, Spellings), string_length(Spelling, Length), Length > 60 ),
    source_others(Source, All),
    sample(12, All, Others),
    findall(Spelling-"", member(Spelling, Spellings), Pairs),
    include(has_category(Pairs), Others, Matched),
    length(Others, Count), length(Matched, Found),
    (   Found > 0, Found * 2 >= Count
    ->  true
    ;   maplist(category_key, Spellings, Keys), sort(Keys, Distinct),
        length(Keys, Given), length(Distinct, Kinds), Kinds * 3 =< Given * 2
    ).

has_category(Pairs, Text) :- category_value(Pairs, Text, _).

%!  category_value(+Pairs, +Text, -Value) is semidet.
%
%   Pairs holds Spelling-Value, and a Value that is a word is a spelling of itself.
%   The closest kind of likeness decides, and it must point to one value.

category_value(Pairs, Text, Value) :-
    (   memberchk(Text-Exact, Pairs)
    ->  Value = Exact
    ;   category_key(Text, Key), Key \== '',
        findall(Known-Spelling-Given, spelling(Pairs, Spelling, Known, Given), Table),
        member(Likeness, [same, synonym, initials, shortened, typo]),
        ( Likeness == same -> true ; \+ has_digit(Text) ),
        findall(Given, ( member(Known-Spelling-Given, Table), like(Likeness, Key, Text, Known, Spelling) ), Found),
        Found \== []
    ->  sort(Found, [Value])
    ).

spelling(Pairs, Spelling, Key, Value) :-
    member(Input-Value, Pairs),
    ( Spelling = Input ; string_length(Value, Length), Length > 2, \+ has_digit(Value), Spelling = Value ),
    category_key(Spelling, Key),
    Key \== ''.

% Punctuation tells 1.5 from 15, and A- from A.
category_key(Text, Key) :-
    string_lower(Text, Lower),
    normalize_space(atom(Plain), Lower),
    ( ( has_digit(Text) ; sub_atom(Plain, _, 1, 0, -) ) -> Key = Plain ; spelling_key(Text, Key) ).

like(same, Key, _, Key, _).
like(synonym, Key, _, Known, _) :- synonym(Key, Scale, Place), synonym(Known, Scale, Place).
like(initials, Key, Text, Known, Spelling) :- ( initials(Text, Known) ; initials(Spelling, Key) ).
like(shortened, Key, Text, Known, Spelling) :-
    words(Text, Words), words(Spelling, Others), Words \== Others,
    (   maplist(starts, Words, Others), atom_length(Key, Length), Length > 2
    ;   sub_string(Spelling, _, 1, 0, "."), maplist(starts, Others, Words), atom_length(Known, Length), Length > 2
    ).
like(typo, _, Text, _, Spelling) :-
    words(Text, Words), words(Spelling, Others), Words \== Others,
    same_length(Words, Others),
    maplist(near, Words, Others).

words(Text, Words) :- string_lower(Text, Lower), pieces(Lower, " .,_/-", "", Words).

starts(Start, Word) :- string_concat(Start, _, Word).

initials(Text, Key) :-
    words(Text, All),
    (   Words = All
    ;   exclude(small_word, All, Words), Words \== All
    ),
    Words = [_, _|_],
    findall(Letter, ( member(Word, Words), sub_atom(Word, 0, 1, _, Letter) ), Letters),
    atomic_list_concat(Letters, Key).

small_word(Word) :- memberchk(Word, ["of", "the", "and", "&", "for"]).

% One slip after the first letter of a word of five letters or more. Shorter words differ so by right: Iran, Iraq.
near(Word, Word) :- !.
near(Word, Other) :-
    string_codes(Word, [First|Codes]), string_codes(Other, [First|Others]),
    Others = [_, _, _, _|_],
    once(one_slip(Codes, Others)).

one_slip([Code|Codes], [Code|Others]) :- !, one_slip(Codes, Others).
one_slip([_|Rest], [_|Rest]).
one_slip([_|Rest], Rest).
one_slip(Rest, [_|Rest]).
one_slip([A, B|Rest], [B, A|Rest]).

% An example of one value of a two-valued scale implies the other: where "male" gives "Mr.", "F" gives "Ms.".
forward(text, Values, Wanted, synonym_value(Scale, Written), Cost) :-
    sample(8, Values, Sample),
    Sample = [First|_],
    spelling_key(First, Key),
    synonym(Key, Scale, Place),
    include(on_scale(Scale), Sample, Known),
    length(Sample, Count), length(Known, Found), Found * 3 >= Count * 2,
    once(( member(Text, Known), spelling_key(Text, Other), synonym(Other, Scale, Else), Else \== Place )),
    written(Scale, Usual, Cost),
    member(Case, [=, sentence_case, upper_case]),
    maplist(Case, Usual, Written),
    nth1(Place, Written, Shown),
    once(( member(Output, Wanted), sub_string(Output, _, _, _, Shown) )),
    explains(synonym_value(Scale, Written), Values, Wanted).

on_scale(Scale, Text) :- spelling_key(Text, Key), synonym(Key, Scale, _).

%!  synonym_value(+Scale, +Values, +Text, -Value) is semidet.
%
%   Scale is `gender` (Values are for male and female) or `answer` (for yes and no).

synonym_value(Scale, Values, Text, Value) :-
    spelling_key(Text, Key),
    once(synonym(Key, Scale, Place)),
    nth1(Place, Values, Value).

written(gender, ["m", "f"],          0).
written(gender, ["male", "female"],  0).
written(gender, ["man", "woman"],    0.3).
written(gender, ["mr", "ms"],        0).
written(gender, ["mr", "mrs"],       0.5).
written(gender, ["mr", "miss"],      1).
written(gender, ["sr", "sra"],       0.3).
written(gender, ["herr", "frau"],    0.3).
written(gender, ["sir", "madam"],    0.3).
written(gender, ["he", "she"],       0.5).
written(gender, ["0", "1"],          0.6).
written(gender, ["1", "0"],          0.6).
written(answer, ["y", "n"],          0).
written(answer, ["yes", "no"],       0).
written(answer, ["true", "false"],   0).
written(answer, ["t", "f"],          0.3).
written(answer, ["1", "0"],          0).

term_expansion(synonyms(Scale, Place, Words), Facts) :-
    findall(synonym(Word, Scale, Place), member(Word, Words), Facts).

synonyms(gender, 1, [m, male, males, man, men, boy, masculine, masc, mr, gentleman, hombre, masculino, homme,
                     männlich]).
synonyms(gender, 2, [f, female, females, woman, women, w, girl, feminine, fem, mrs, ms, miss, lady, mujer, femenino,
                     femme, weiblich]).
synonyms(answer, 1, [y, yes, yeah, yep, true, t, ok, si, sí, oui, ja]).
synonyms(answer, 2, [n, no, nope, false, f, non, nein]).
synonyms(unknown, 1, [na, none, null, nil, unknown, unk, missing, notavailable]).
