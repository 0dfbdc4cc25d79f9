:- module(cellogic_labels,
          [ label_words/2,              % +Text, -Words
            label_family/2,             % +Words, -Family
            names_measure/1,            % +Words
            stem_and_key/4              % ?Cut, +Words, -Stem, -Key
          ]).
:- use_module(library(apply), [convlist/3, maplist/2, partition/4]).
:- use_module(library(lists), [append/3, last/2, member/2]).
:- use_module('../../background/facts/date_names', [calendar_names/4]).
:- use_module('../operators/crosstab/labels', [label_words/2 as word_spans]).
:- set_prolog_flag(optimise, true).

/** <module> Whether a label names a variable or is a value of one */

%!  label_words(+Text, -Words) is det.
%
%   Words are lower-case atoms and integers: "Q1_netSales" is `[q, 1, net, sales]`.

label_words(Text, Words) :- word_spans(Text, Spans), convlist(plain_word(Text), Spans, Words).

plain_word(Text, word(Start, End, Class), Word) :-
    Length is End - Start,
    sub_atom(Text, Start, Length, _, Atom),
    (   Class == digits -> atom_number(Atom, Word)
    ;   Class == letters -> downcase_atom(Atom, Word)
    ;   once(( member(Word, ['%', '#', '$']), sub_atom(Atom, _, _, _, Word) ))
    ).

%!  label_family(+Words, -Family) is nondet.
%
%   Neighboring labels of one Family may be the values of one variable.

label_family(Words, time) :- once(( member(Word, Words), time_word(Word) )), maplist(in_time, Words).
label_family(Words, numbers) :- partition(integer, Words, [_|_], Others), maplist(range_word, Others).
label_family(Words, dated) :- once(( member(Word, Words), time_word(Word) )).
label_family(Words, numbered(Stem)) :- partition(integer, Words, [_|_], Stem), Stem = [First|_], \+ unnamed(First).
label_family([First, _|_], first(First)) :- atom(First).
label_family([_|Words], last(Last)) :- last(Words, Last), atom(Last).

unnamed(Word) :- memberchk(Word, [unnamed, column, col, field, key, v, x, f, feature, var]).

time_word(Word) :- ( integer(Word) -> between(1800, 2100, Word) ; calendar_word(Word) ).

in_time(Word) :- ( integer(Word) ; calendar_word(Word) ; memberchk(Word, [q, fy, cy, t, x, yr, year, quarter]) ), !.

range_word(Word) :- memberchk(Word, [to, and, or, under, over, more, less, than, plus, st, nd, rd, th, am, pm, '$', '%']).

term_expansion(calendar_words, Clauses) :-
    setof(calendar_word(Word), calendar_word_of(Word), Clauses).
term_expansion(measure_words(Words), Clauses) :- findall(measure_word(Word), member(Word, Words), Clauses).

% Short names of other languages are everyday words too often.
calendar_word_of(Word) :-
    calendar_names(Language, _, Length, Names),
    ( Language == en ; Length == long ),
    arg(_, Names, Name),
    downcase_atom(Name, Word).
calendar_word_of(Word) :- member(Word, [sept, tues, thur, thurs]).

calendar_words.

%!  names_measure(+Words) is semidet.
%
%   Words hold one that the names of variables are made of.

names_measure(Words) :-
    member(Word, Words),
    atom(Word),
    (   measure_word(Word) ; atom_concat(Singular, s, Word), measure_word(Singular) ),
    !.

measure_words([ '%', '#', '$', accuracy, address, age, amount, area, asset, average, avg, balance, capacity, cash,
                category, change, city, class, close, code, color, cost, count, country, date, debt, density, depth,
                description, diameter, discount, distance, duration, earning, email, equity, error, expense, fee,
                frequency, gender, gross, growth, height, high, id, income, index, insurance, interest, kg, label,
                lat, latitude, length, level, liabilities, lon, longitude, loss, low, margin, mass, max, maximum,
                mean, median, min, minimum, name, net, no, num, number, open, payment, per, percent, percentage,
                period, phone, population, power, precision, pressure, price, profit, qty, quantity, rank, rate,
                rating, ratio, recall, rent, revenue, salaries, salary, sale, score, sex, share, size, speed, status,
                std, sum, tax, temperature, time, total, type, unit, value, volume, wage, weight, width, year ]).

%!  stem_and_key(?Cut, +Words, -Stem, -Key) is nondet.
%
%   Words name the variable Stem at the value Key, as "sales 2020" does.

stem_and_key(number, Words, Stem, Key) :- partition(key_word, Words, Key, Stem), Key \== [], plain_stem(Stem).
stem_and_key(first, [Key|Stem], Stem, Key) :- plain_stem(Stem).
stem_and_key(last, Words, Stem, Key) :- once(append(Stem, [Key], Words)), plain_stem(Stem).

% "Q1 2020" is one value, and not the variable Q1 in 2020.
plain_stem(Stem) :- Stem \== [], \+ ( member(Word, Stem), time_word(Word) ), \+ maplist(period_word, Stem).

period_word(Word) :- ( integer(Word) -> true ; memberchk(Word, [q, fy, quarter]) ).

key_word(Word) :- ( integer(Word) ; calendar_word(Word) ; memberchk(Word, [st, nd, rd, th]) ), !.
