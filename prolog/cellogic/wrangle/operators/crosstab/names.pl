:- module(cellogic_wrangle_names,
          [ name_parts/4,               % +Part, +Name, -Key, -Measure
            part_english/2              % +Part, -English
          ]).
:- use_module(library(lists), [member/2, nth1/3, nth1/4, reverse/2]).
:- use_module(labels, [label_words/2]).
:- use_module('../../../background/numbers/spelling', [ordinal_number/3]).
:- set_prolog_flag(optimise, true).

/** <module> Column names that hold a key and a measure, as sales_2020 does

```
Part = before(Cut) | after(Cut) | number(N) | field(Mark, N)    % where the key is
Cut  = word(N) | mark(Text, N) | character(N)                   % a negative N counts from the right
```
*/

%!  name_parts(+Part, +Name, -Key, -Measure) is semidet.

name_parts(before(Cut), Name, Key, Measure) :- halves(Cut, Name, Key, Measure).
name_parts(after(Cut), Name, Key, Measure) :- halves(Cut, Name, Measure, Key).
name_parts(field(Mark, N), Name, Key, Measure) :-
    split_string(Name, Mark, "", Fields),
    length(Fields, Count),
    abs(N) =< Count,
    Index is N mod (Count + 1),
    nth1(Index, Fields, Key, [First|Others]),
    atomic_list_concat([First|Others], Mark, Joined),
    atom_string(Joined, Measure).
name_parts(number(N), Name, Key, Measure) :-
    label_words(Name, Words),
    findall(From-To, member(word(From, To, digits), Words), Numbers),
    counted(N, Numbers, Start-End),
    Length is End - Start,
    sub_string(Name, Start, Length, _, Key),
    sides(Name, Start, End, Left, Right),
    atomics_to_string([Left, " ", Right], Joined),
    split_string(Joined, "", " ", [Measure]),
    Measure \== "".

halves(Cut, Name, Left, Right) :- cut(Cut, Name, Left, Right), Left \== "", Right \== "".

cut(word(N), Name, Left, Right) :-
    label_words(Name, Words),
    counted(N, Words, word(Start, End, _)),
    (   N > 0 -> At = End ; At = Start ),
    sides(Name, At, At, Left, Right).
cut(mark(Mark, N), Name, Left, Right) :-
    findall(At, sub_string(Name, At, _, _, Mark), Places),
    counted(N, Places, Start),
    string_length(Mark, Length),
    End is Start + Length,
    sides(Name, Start, End, Left, Right).
cut(character(N), Name, Left, Right) :-
    string_length(Name, Length),
    abs(N) < Length,
    At is N mod Length,
    sub_string(Name, 0, At, _, Left),
    sub_string(Name, At, _, 0, Right).

counted(N, Items, Item) :-
    (   N > 0 -> nth1(N, Items, Item) ; reverse(Items, Reversed), Back is -N, nth1(Back, Reversed, Item) ).

sides(Name, Start, End, Left, Right) :-
    sub_string(Name, 0, Start, _, Before),
    sub_string(Name, End, _, 0, After),
    bare(Before, Left),
    bare(After, Right).

% Brackets go with the marks, unless they close something within the text.
bare(Text, Bare) :-
    split_string(Text, "", " _.-:/,;|\n\r\t", [Trimmed]),
    (   split_string(Trimmed, "", " _.-:/,;|\n\r\t()[]", [Inner]), split_string(Inner, "()[]", "", [_])
    ->  Bare = Inner
    ;   Bare = Trimmed
    ).

%!  part_english(+Part, -English) is semidet.

part_english(number(N), ["the", Which, "number of the name"]) :- ordinal(N, Which).
part_english(field(Mark, N), ["the", Which, "part of the name, cut at", quoted(Mark)]) :- string(Mark), ordinal(N, Which).
part_english(before(Cut), ["the name up to"|English]) :- cut_english(Cut, English).
part_english(after(Cut), ["the name after"|English]) :- cut_english(Cut, English).

cut_english(mark(Mark, N), ["its", Which, quoted(Mark)]) :- string(Mark), Mark \== "", ordinal(N, Which).
cut_english(Cut, English) :-
    Cut =.. [Unit, N],
    memberchk(Unit-Noun, [word-"word", character-"character"]),
    ordinal(N, Which),
    (   N > 0 -> English = ["its", Which, Noun] ; English = ["the start of its", Which, Noun] ).

ordinal(N, Text) :-
    integer(N),
    Count is abs(N),
    Count > 0,
    (   nth1(Count, ["first", "second", "third"], Word) -> true ; ordinal_number(digits, Count, Word) ),
    (   N > 0 -> Text = Word ; N =:= -1 -> Text = "last" ; string_concat(Word, " last", Text) ).
