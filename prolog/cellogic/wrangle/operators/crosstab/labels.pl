:- module(cellogic_wrangle_labels,
          [ label_words/2,              % +Text, -Words
            label_kind/2,               % +Text, -Kind
            series_kind/1,              % ?Kind
            all_of_kind/3,              % ?Kind, +Indexes, +Table
            key_header/4,               % +KeyColumns, +Default, +Header0, -Header
            with_column/3,              % +Name, +Header0, -Header
            column_contents/2,          % +Table, -Contents
            captioned/1,                % +Cells
            has_digit/1                 % +Text
          ]).
:- use_module(library(apply), [foldl/4, maplist/2, maplist/3]).
:- use_module(library(lists), [append/3, last/2, member/2]).
:- use_module('../../../background/facts/date_names', [calendar_names/4]).
:- use_module('../../../support/sets', [first/3]).
:- use_module('../../grid').
:- use_module('../../lines', [placeholder/1]).
:- set_prolog_flag(optimise, true).

/** <module> What the labels of a cross-tab are, and what to call the column that they become */

%!  label_words(+Text, -Words) is det.
%
%   Words are `word(Start, End, Class)`, where Class is `digits`, `letters` or
%   `sign`. A word also ends where digits meet letters, and before a capital in salesTotal.

label_words(Text, Words) :- string_codes(Text, Codes), words(Codes, 0, Words).

words([], _, []).
words([Code|Codes], Start, Words) :-
    code_class(Code, Class),
    Next is Start + 1,
    (   Class == mark
    ->  words(Codes, Next, Words)
    ;   word_end(Codes, Code, Class, Next, End, Rest),
        Words = [word(Start, End, Class)|More],
        words(Rest, End, More)
    ).

word_end(Codes, Before, Class, At, End, Rest) :-
    (   Codes = [Code|More], code_class(Code, Class), \+ ( code_type(Before, lower), code_type(Code, upper) )
    ->  Next is At + 1, word_end(More, Code, Class, Next, End, Rest)
    ;   End = At, Rest = Codes
    ).

code_class(Code, Class) :-
    (   between(0'0, 0'9, Code) -> Class = digits
    ;   memberchk(Code, ` _.-:/,;|()[]'\n\r\t`) -> Class = mark
    ;   code_type(Code, alpha) -> Class = letters
    ;   Class = sign
    ).

%!  series_kind(?Kind) is nondet.
%!  label_kind(+Text, -Kind) is det.
%
%   Kind is that of a series, or `number` or `other`.

series_kind(Kind) :- member(Kind, [year, quarter, month, week, weekday, date, time]).

label_kind(Text, Kind) :-
    label_words(Text, Words),
    (   Words = [_, _, _, _, _, _, _, _|_] -> Kind = other
    ;   maplist(word_meaning(Text), Words, Meanings), meanings_kind(Meanings, Text, Known) -> Kind = Known
    ;   Kind = other
    ).

word_meaning(Text, word(Start, End, Class), Meaning) :-
    Length is End - Start,
    sub_string(Text, Start, Length, _, Word),
    (   Class == digits
    ->  number_string(Number, Word),
        (   Length =:= 4, between(1800, 2100, Number) -> Meaning = year ; Meaning = n(Number) )
    ;   string_lower(Word, Lower),
        (   calendar_word(Lower, Known) -> Meaning = Known ; Meaning = Lower )
    ).

calendar_word(Word, Meaning) :-
    string_length(Word, Length),
    Length >= 3,
    (   Meaning = month,
        member(Name, [january, february, march, april, may, june, july, august, september, october, november, december])
    ;   Meaning = weekday,
        member(Name, [monday, tuesday, wednesday, thursday, friday, saturday, sunday])
    ),
    sub_string(Name, 0, _, _, Word).
calendar_word(Word, Meaning) :- full_name(Word, Meaning).

term_expansion(full_names, Clauses) :-
    setof(full_name(Word, Meaning), full_name_of(Word, Meaning), Clauses).

full_name_of(Word, Meaning) :- calendar_names(_, Meaning, long, Names), arg(_, Names, Name), string_lower(Name, Word).

full_names.

meanings_kind([year], _, year).
meanings_kind([year, n(0)], _, year).
meanings_kind(["fy", _], _, year).
meanings_kind([year, year], _, year).
meanings_kind([year, n(N)], _, Kind) :- ( N > 12 -> Kind = year ; Kind = month ).
meanings_kind([n(N), year], _, month) :- N =< 12.
meanings_kind([year, "m", n(_)], _, month).
meanings_kind([weekday], _, weekday).
meanings_kind(Words, _, month) :- member(Words, [[month], [month, year], [year, month], [month, n(_)]]).
meanings_kind(Words, _, Kind) :-
    append(Before, [Word, n(_)|After], Words),
    memberchk(Word-Kind, ["q"-quarter, "qtr"-quarter, "quarter"-quarter, "week"-week, "wk"-week]),
    \+ ( ( member(Other, Before) ; member(Other, After) ), string(Other), Other \== "fy" ).
meanings_kind([n(_), n(_)|Rest], Text, time) :- sub_string(Text, _, _, _, ":"), member(Rest, [[], [n(_)], ["am"], ["pm"]]).
meanings_kind([n(_), month], _, date).
meanings_kind(Words, Text, date) :-
    Words = [_, _, _|_],
    \+ ( member(Word, Words), string(Word), Word \== "t" ),
    (   memberchk(year, Words) -> true ; memberchk(month, Words) -> true ; sub_string(Text, _, _, _, "/") ).
meanings_kind([n(_)], _, number).
meanings_kind([n(_), n(0)], _, number).

%!  all_of_kind(?Kind, +Indexes, +Table) is nondet.
%
%   The columns at Indexes are labelled with a series of this Kind, or Kind is
%   `amount` and none of them holds only words, nor does their first row. Empty columns do not count.

all_of_kind(Kind, Indexes, table(Header, _)) :-
    Kind \== amount,
    picked(Indexes, Header, Lines),
    findall(Text, ( member(Line, Lines), filled_cells(Line, Labels), last(Labels, cell(Text, _, _, _)) ), [First|Texts]),
    label_kind(First, Own),
    once(series_kind(Own)),
    Kind = Own,
    forall(member(Text, Texts), label_kind(Text, Kind)).
all_of_kind(amount, Indexes, table(_, Rows)) :-
    first(16, Rows, Top),
    maplist(picked(Indexes), Top, Picked),
    transposed(Picked, Columns),
    \+ ( member(Cells, Columns), only_words(Cells) ),
    \+ ( Picked = [First, Second|_], First = [_, _|_], \+ memberchk(blank, First), maplist(word, First), \+ only_words(Second) ).

word(Cell) :- only_words([Cell]).

only_words(Cells) :-
    \+ ( member(cell(Text, _, _, _), Cells), has_digit(Text) ),
    member(Cell, Cells),
    Cell \== blank,
    \+ placeholder(Cell).

%!  key_header(+KeyColumns, +Default, +Header0, -Header) is det.
%
%   Header also has a name for each list of labels in KeyColumns: their kind, the
%   word that they all start with, or Default.

key_header(KeyColumns, Default, Header0, Header) :- foldl(key_column(Default), KeyColumns, Header0, Header).

key_column(Default, Labels, Header0, Header) :-
    findall(Text, member(cell(Text, _, _, _), Labels), Every),
    first(24, Every, Some),
    sort(Some, Texts),
    (   maplist(label_kind, Texts, Kinds), sort(Kinds, [Kind]), Kind \== other -> atom_string(Kind, Name)
    ;   Texts = [_, _|_], maplist(numbered_word, Texts, Words), sort(Words, [Word]) -> Name = Word
    ;   Name = Default
    ),
    with_column(Name, Header0, Header).

numbered_word(Text, Word) :-
    label_words(Text, [word(0, End, letters), word(_, _, digits)]),
    End > 2,
    sub_string(Text, 0, End, _, Word).

%!  with_column(+Name, +Header0, -Header) is det.
%
%   The new last column is called Name, with a number if that is taken.

with_column(Name, Header0, Header) :-
    between(1, inf, Number),
    (   Number =:= 1 -> Text = Name ; atomics_to_string([Name, " ", Number], Text) ),
    \+ column_indexes([named(Text)], table(Header0, []), _),
    !,
    made_cell(Text, Cell),
    append(Header0, [[Cell]], Header).

%!  column_contents(+Table, -Contents) is det.
%
%   Says for each column what its first rows mostly hold: `number`, `figures`, `text` or `blank`.
%   Years count as figures, since they are labels more often than amounts.

column_contents(table(Header, Rows), Contents) :-
    first(16, Rows, Top),
    (   Top == [] -> findall(blank, member(_, Header), Contents)
    ;   transposed(Top, Columns), maplist(content, Columns, Contents)
    ).

content(Cells, Content) :-
    foldl(count_kind, Cells, counts(0, 0, 0), counts(Numbers, Figures, Texts)),
    (   Numbers + Figures + Texts =:= 0 -> Content = blank
    ;   Numbers >= Figures, Numbers >= Texts -> Content = number
    ;   Figures >= Texts -> Content = figures
    ;   Content = text
    ).

count_kind(Cell, counts(N0, F0, T0), counts(N, F, T)) :-
    cell_kind(Cell, Kind),
    (   Kind == number, \+ year(Cell) -> N is N0 + 1, F = F0, T = T0
    ;   ( Kind == figures ; Kind == number ) -> N = N0, F is F0 + 1, T = T0
    ;   ( Kind == blank ; placeholder(Cell) ) -> N = N0, F = F0, T = T0
    ;   N = N0, F = F0, T is T0 + 1
    ).

year(cell(Text, _, _, _)) :- string_length(Text, 4), Text @> "1900", Text @< "2060", split_string(Text, "", "0123456789", [""]).

%!  captioned(+Cells) is semidet.
%
%   Cells are a caption and its value, as in "Region: | North".

captioned([cell(Text, _, _, _), _]) :- sub_string(Text, _, 1, 0, ":").

%!  has_digit(+Text) is semidet.

has_digit(Text) :- split_string(Text, "0123456789", "", [_, _|_]).
