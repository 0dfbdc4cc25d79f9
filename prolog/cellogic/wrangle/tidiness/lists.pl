:- module(cellogic_list_findings,
          [ list_odds/4                 % +Name, +Cells, -Separator, -Odds
          ]).
:- use_module(library(apply), [exclude/3, maplist/3, partition/4]).
:- use_module(library(lists), [append/2, append/3, last/2, member/2, sum_list/2]).
:- use_module('../operators/crosstab/labels', [has_digit/1]).
:- use_module(labels, [label_words/2]).
:- use_module(looks).
:- set_prolog_flag(optimise, true).

/** <module> Whether a column holds lists

A comma alone says little: names, addresses, dates and sentences have them too.
Lists differ in length, and their items are short, alike, and met again elsewhere.
*/

% separator(Text, LogOdds)
separator(",", 0).
separator(";", 1).
separator("|", 1.5).
separator("\n", -0.3).
separator("/", -0.3).

%!  list_odds(+Name, +Cells, -Separator, -Odds) is nondet.
%
%   Odds are the log odds that Cells, the column called Name, are lists with this Separator.

list_odds(Name, Cells, Separator, Odds) :-
    findall(Text, ( member(cell(Text, _, Kind, _), Cells), \+ grouped_digits(Kind, Text) ), Texts),
    atomics_to_string(Texts, All),
    separator(Separator, Prior),
    once(sub_string(All, _, _, _, Separator)),
    \+ sub_string(All, _, _, _, "://"),
    maplist(items(Separator), Texts, Split),
    partition(several, Split, Every, Singles),
    Every = [_, _|_],
    sort(Every, Distinct),
    spread(25, Distinct, Lists),
    append(Singles, Alone),
    exclude(==(blank), Cells, Filled),
    length(Filled, Height),
    length(Every, Count),
    Share is Count/Height,
    findall(Weight, evidence(column(Name, Separator, Count-Share, Lists, Alone), _, Weight), Weights),
    sum_list([Prior|Weights], Odds).

grouped_digits(Kind, Text) :-
    Kind == number,
    split_string(Text, ",", "", [_|Groups]),
    (   Groups = [Decimals], \+ sub_string(Decimals, 0, _, _, " ") -> true
    ;   forall(member(Group, Groups), ( split_string(Group, ".", ")%", [Whole|_]), string_length(Whole, 3) ))
    ).

items(Separator, Text, Items) :- split_string(Text, Separator, " \r\n", Parts), exclude(==(""), Parts, Items).

several([_, _|_]).

%   evidence(+Column, -Feature, -LogOdds) is nondet.

evidence(column(_, _, _-Share, _, _), many_cells, Weight) :- Weight is 0.7*log(min(0.6, Share)/0.3).
evidence(column(_, _, Count-_, Lists, _), a_few_categories, Weight) :-
    length(Lists, Distinct), Distinct =< 3,
    Weight is max(-4, -3*log(Count/Distinct)).
evidence(column(_, _, _, Lists, Alone), items_like_whole_cells, Weight) :-
    Alone = [_, _|_],
    append(Lists, Items),
    maplist(atomics_to_string, Lists, Wholes),
    maplist(mean_size, [Alone, Items, Wholes], [Single, Item, Whole]),
    Weight is max(-1.5, min(1.5, 3*(abs(Whole - Single) - abs(Item - Single)))).
evidence(column(_, _, _, Lists, Alone), lengths_differ, Weight) :-
    maplist(length, Lists, Lengths),
    sort(Lengths, Distinct),
    (   Distinct = [_, _, _|_] -> Weight = 1.8
    ;   Distinct = [_, _] -> ( Alone == [] -> Weight = 0 ; Weight = 1 )
    ;   Distinct = [Length], Alone == [] -> Weight is min(0, 1.5*Length - 6)
    ;   Weight = -0.6
    ).
evidence(column(_, _, _, Lists, Alone), items_change_places, Weight) :-
    findall(First, member([First|_], Lists), Firsts),
    append(Firsts, Alone, Leading),
    findall(Item, ( member([_|Items], Lists), member(Item, Items) ), Later),
    share(among(Leading), Later, Share),
    Weight is min(2, 6*Share).
evidence(column(_, _, _, Lists, _), fixed_endings, -2) :-
    % "Springfield, IL" and "Acme, Inc.": the last items come from a small set that never comes first.
    maplist(last, Lists, Lasts),
    (   share(suffix, Lasts, Share), Share > 0.4
    ->  true
    ;   variety(Lasts, Variety), Variety < 0.6, \+ ( member([First|_], Lists), memberchk(First, Lasts) )
    ).
evidence(column(_, _, _, Lists, _), long_items, Weight) :-
    append(Lists, Items),
    maplist(word_count, Items, Counts),
    mean(Counts, Mean),
    Weight is max(-4, min(0.3, 1.3*(2.6 - Mean))).
evidence(column(_, _, _, Lists, _), unlike_items, Weight) :-
    share(digits_in_some, Lists, Share),
    Weight is -4*Share.
evidence(column(_, _, _, Lists, _), sentences, Weight) :-
    share(sentence, Lists, Share),
    Weight is -3*Share.
evidence(column(_, "/", _, Lists, _), dates_or_fractions, -5) :- share(starts_with_figure, Lists, Share), Share > 0.5.
evidence(column(Name, _, _, _, _), name, Weight) :-
    label_words(Name, Words),
    (   last(Words, s) -> Weight = 1.2         % as in "Author(s)"
    ;   member(Word, Words), holds_commas(Word) -> Weight = -2.5
    ;   member(Word, Words), atom(Word), sub_atom(Word, _, 1, 0, s), \+ sub_atom(Word, _, 2, 0, ss) -> Weight = 0.8
    ).

holds_commas(Word) :-
    memberchk(Word, [ address, street, location, place, title, name, description, comment, comments, note, notes,
                      remarks, summary, text, date, path, url, file ]).

mean_size(Texts, Size) :- maplist(string_length, Texts, Lengths), mean(Lengths, Mean), Size is log(Mean).

among(Items, Item) :- memberchk(Item, Items).

suffix(Item) :-
    label_words(Item, [Word|_]),
    memberchk(Word, [inc, ltd, llc, llp, co, corp, jr, sr, phd, ph, md, the]).

word_count(Item, Count) :- split_string(Item, " ", " ", Words), length(Words, Count).

digits_in_some(Items) :- partition(has_digit, Items, [_|_], [_|_]).

starts_with_figure([First|_]) :- string_code(1, First, Code), code_type(Code, digit).

sentence([First|Items]) :-
    string_code(1, First, Capital), code_type(Capital, upper),
    member(Item, Items),
    string_code(1, Item, Small), code_type(Small, lower),
    sub_string(Item, _, _, _, " "),
    !.
