:- module(cellogic_wide_findings,
          [ like_columns_odds/3,        % +Columns, -From-To, -Odds
            grouped_columns_odds/2,     % +Columns, -Odds
            transposed_odds/3           % +Columns, +Height, -Odds
          ]).
:- use_module(library(aggregate), [aggregate_all/3]).
:- use_module(library(apply), [exclude/3, include/3, maplist/3]).
:- use_module(library(lists), [append/2, append/3, is_set/1, member/2, nth1/3, numlist/3, subtract/3, sum_list/2]).
:- use_module(library(pairs), [group_pairs_by_key/2, pairs_keys_values/3]).
:- use_module(library(solution_sequences), [distinct/2]).
:- use_module('../grid').
:- use_module(labels).
:- use_module(looks).
:- set_prolog_flag(optimise, true).

/** <module> Whether a header holds data

Each question is answered in log odds, as a sum of named evidence. A column is
`column(Words, Cells, Looks, Roughness, Name)`: the words of its name, its cells,
the looks of a sample of them, and how unlike those are.
*/

%!  like_columns_odds(+Columns, -Span, -Odds) is semidet.
%
%   The columns From-To are the likeliest to be the values of one variable, as the months of a cross-tab are.

like_columns_odds(Columns, From-To, Odds) :-
    steps(Columns, Steps),
    aggregate_all(max(Sum, Span),
                  ( run(Columns, Steps, Family, Span), run_odds(Columns, Steps, Family, Span, Sum) ),
                  max(Odds, From-To)).

% A step is how unlike a column is to the next.
steps([_], []) :- !.
steps([column(_, _, Looks, Rough, _), Next|Columns], [step(Distance, Excess)|Steps]) :-
    Next = column(_, _, Others, Rough2, _),
    (   unlikeness(Looks, Others, Distance) -> true
    ;   exclude(==(blank), Looks, [Look|_]), exclude(==(blank), Others, [Other|_])
    ->  unlikeness([Look], [Other], Distance)
    ;   Distance = 0.1
    ),
    Excess is max(0, Distance - (Rough + Rough2)/2),
    steps([Next|Columns], Steps).

run(Columns, _, Family, From-To) :-
    findall(Kind-Index, ( nth1(Index, Columns, column(Words, _, _, _, _)), label_family(Words, Kind) ), Pairs),
    keysort(Pairs, Sorted),
    group_pairs_by_key(Sorted, Families),
    member(Family-Indexes, Families),
    stretch(Indexes, From, To),
    To > From.
run(Columns, Steps, unrelated, From-To) :-
    distinct(First-Last,
             ( member(Most, [0.12, 0.33]),
               findall(Index, ( nth1(Index, Steps, step(Distance, Excess)), Excess < Most, Distance < 0.55 ), Indexes),
               stretch(Indexes, First, Last) )),
    To is Last + 1,
    (   nth1(First, Columns, Column), names_rows(First, Column) -> From is First + 1 ; From = First ),
    To - From >= 2.

names_rows(Index, column(Words, _, _, _, _)) :-
    (   member(Word, Words), memberchk(Word, [id, year, index, rank, no, code])
    ;   Index =:= 1, ( Words = [] ; Words = [unnamed|_] ; names_measure(Words) )
    ),
    !.

stretch([First|Indexes], From, To) :-
    consecutive(Indexes, First, Last, Rest),
    (   From = First, To = Last ; stretch(Rest, From, To) ).

consecutive([Next|Indexes], Index, Last, Rest) :- Next =:= Index + 1, !, consecutive(Indexes, Next, Last, Rest).
consecutive(Rest, Last, Last, Rest).

run_odds(Columns, Steps, Family, From-To, Odds) :-
    Count is To - From + 1,
    slice(From, Count, Columns, Run, Others),
    Others \== [],
    Inner is Count - 1,
    slice(From, Inner, Steps, Between, _),
    findall(Weight, run_evidence(run(Family, Count, Run, Between, Others), _, Weight), Weights),
    sum_list(Weights, Odds).

slice(From, Count, Items, Slice, Others) :-
    Skip is From - 1,
    length(Before, Skip), append(Before, Rest, Items),
    length(Slice, Count), append(Slice, After, Rest),
    append(Before, After, Others).

run_evidence(run(Family, _, _, _, _), names, Weight) :- family_odds(Family, Weight).
run_evidence(run(_, Count, _, _, _), length, Weight) :- Weight is 1.3*log(min(Count, 12)/4) + 0.1*log(Count).
run_evidence(run(_, Count, _, _, Others), most_of_the_table, Weight) :-
    length(Others, Rest),
    Weight is 2.5*(Count/(Count + Rest) - 0.6).
run_evidence(run(_, _, _, Steps, _), unlike_values, Weight) :-
    findall(Excess, member(step(_, Excess), Steps), Excesses),
    mean(Excesses, Mean),
    Weight is max(-4, -9*Mean).
run_evidence(run(Family, _, Run, _, _), unrelated_words, Weight) :-
    spread(8, Run, Some),
    share(of_words, Some, Share), Share > 0.5,
    shared_vocabulary(Some, Shared),
    (   memberchk(Family, [time, numbers]) -> Most = 0 ; Family = numbered(_) -> Most = 1 ; Most = 3.5 ),
    Weight is -Most*max(0, 1 - 3*Shared).
run_evidence(run(Family, _, Run, _, _), names_of_measures, Weight) :-
    ( Family = unrelated ; Family = first(_) ; Family = last(_) ),
    shared_words(Run, Shared),
    share(own_measure(Shared), Run, Share),
    Weight is -3*Share.
run_evidence(run(first(_), Count, Run, _, _), long_stem, 0.8) :- Count > 2, shared_words(Run, [_, _|_]).
run_evidence(run(unrelated, _, _, _, [column(_, _, Looks, _, _)]), series_by_date, 0.8) :-
    share(is_date, Looks, Share), Share > 0.8.
run_evidence(run(_, _, Run, _, _), names_of_features, -3) :- share(feature_name, Run, Share), Share > 0.5.
run_evidence(run(unrelated, _, Run, _, _), names_as_in_code, -1.3) :- share(identifier, Run, Share), Share > 0.7.
run_evidence(run(Family, _, _, _, Others), rows_have_no_names, Weight) :-
    \+ identify_rows(Others),
    (   Family == time -> Weight = -1.5 ; Weight = -5 ).
run_evidence(run(Family, _, _, _, Others), leaves_out_a_date, -1.5) :-
    memberchk(Family, [time, numbers]),
    once(( member(column(Words, _, _, _, _), Others), label_family(Words, dated) )).
run_evidence(run(_, _, _, _, Others), other_measures, Weight) :-
    aggregate_all(count, ( member(Column, Others), of_fractions(Column) ), Count),
    Weight is -0.4*min(5, Count).
run_evidence(run(unrelated, _, _, _, [_|Others]), other_numbers, Weight) :-
    aggregate_all(count,
                  ( member(Column, Others), arg(3, Column, [amount(_, _, _)|_]), \+ names_rows(0, Column) ),
                  Count),
    Weight is -0.5*min(5, Count).

family_odds(time, 3.2).
family_odds(numbers, 2.5).
family_odds(dated, 2).
family_odds(numbered(_), 1.8).
family_odds(first(_), 1).
family_odds(last(_), 1).
family_odds(unrelated, 0).

shared_words([column(Words, _, _, _, _)|Run], Shared) :- include(in_every_name(Run), Words, Shared).

in_every_name(Run, Word) :- forall(member(column(Words, _, _, _, _), Run), memberchk(Word, Words)).

is_date(code(Marks, _)) :- memberchk(Marks, ["--", "//", "-", "/"]).

own_measure(Shared, column(Words, _, _, _, _)) :- subtract(Words, Shared, Own), names_measure(Own).

% As x1, V12 and feature_3.
feature_name(column([Stem, Number], _, _, _, _)) :- integer(Number), \+ label_family([Stem, Number], numbered(_)).

identifier(column(_, _, _, _, Name)) :- as_in_code(Name).

as_in_code(Name) :- string_lower(Name, Name), \+ string_upper(Name, Name), \+ sub_string(Name, _, _, _, " ").

of_words(column(_, _, Looks, _, _)) :- exclude(==(blank), Looks, Filled), share(is_words, Filled, Share), Share > 0.5.

is_words(words(_)).

of_fractions(column(_, _, Looks, _, _)) :- memberchk(amount(_, _, fraction), Looks).

% The share of values that stand in several columns.
shared_vocabulary(Columns, Share) :-
    maplist(vocabulary, Columns, Sets),
    append(Sets, Texts),
    variety(Texts, Variety),
    Share is 1 - Variety.

vocabulary(column(_, Cells, _, _, _), Set) :-
    spread(24, Cells, Some),
    findall(Text, member(cell(Text, _, _, _), Some), Texts),
    sort(Texts, Set).

% Folding rows that nothing tells apart would lose which values belong together.
identify_rows(Columns) :-
    spread(8, Columns, Some),
    findall(Texts,
            ( member(Column, Some), \+ measured(Column), arg(2, Column, Cells), maplist(row_name, Cells, Texts) ),
            Keys),
    transposed(Keys, Rows),
    variety(Rows, Variety),
    Variety >= 0.6.

measured(column(_, _, Looks, _, _)) :- share(is_fraction, Looks, Share), Share > 0.5.

is_fraction(amount(_, _, fraction)).

% A gap may stand for any value above it.
row_name(blank, _).
row_name(cell(Text, _, _, _), Text).

%!  grouped_columns_odds(+Columns, -Odds) is semidet.
%
%   Several variables each have a column for the same values of another, as in sales_2020, cost_2020, sales_2021...

grouped_columns_odds(Columns, Odds) :-
    aggregate_all(max(Sum), ( cut_odds(Cut, Prior), groups_odds(Cut, Columns, Own), Sum is Prior + Own ), Odds).

cut_odds(number, 2.5).
cut_odds(first, -0.4).
cut_odds(last, -0.4).

groups_odds(Cut, Columns, Odds) :-
    findall(Stem-(Key-Index),
            ( nth1(Index, Columns, column(Words, _, _, _, _)),
              stem_and_key(Cut, Words, Stem, Key),
              \+ lines_of_address(Stem) ),
            Pairs),
    sort(Pairs, Sorted),
    group_pairs_by_key(Sorted, ByStem),
    findall(Keys-Indexes,
            ( member(_-Members, ByStem), Members = [_, _|_], pairs_keys_values(Members, Keys, Indexes), is_set(Keys) ),
            Stems),
    include(shares_keys(Stems), Stems, Groups),
    Groups = [_, _|_],
    findall(Index, ( member(_-Indexes, Groups), member(Index, Indexes) ), Grouped),
    length(Columns, Width),
    numlist(1, Width, Every),
    subtract(Every, Grouped, Rest),
    picked(Rest, Columns, Others),
    length(Grouped, Count),
    (   identify_rows(Others) -> Named = 0 ; Named = -5 ),
    Odds is Named + 1.3*log(min(Count, 12)/5) + 3*(Count/Width - 0.6).

lines_of_address(Stem) :- ( Stem = [address] ; Stem = [street] ; memberchk(line, Stem) ), !.

shares_keys(Stems, Keys-Indexes) :-
    member(Others-Elsewhere, Stems),
    Elsewhere \== Indexes,
    subtract(Keys, Others, Lacking),
    length(Keys, Count), length(Lacking, Absent),
    Count - Absent >= max(2, Count/2),
    !.

%!  transposed_odds(+Columns, +Height, -Odds) is semidet.
%
%   The first column names variables, and each other column is a record.

transposed_odds([column(Corner, Cells, Looks, _, _)|Body], Height, Odds) :-
    Body = [_, _|_],
    between(2, 80, Height),
    findall(Text, member(cell(Text, _, _, _), Cells), Texts),
    variety(Texts, Variety), Variety > 0.8,
    share(is_label, Looks, Labels), Labels > 0.55,
    length(Body, Width),
    spread(16, Body, Some),
    maplist(arg(3), Some, Columns),
    transposed(Columns, Rows),
    maplist(roughness, Rows, Across), mean(Across, RowRoughness),
    maplist(arg(4), Some, Down), mean(Down, ColumnRoughness),
    Contrast is ColumnRoughness - RowRoughness,
    spread(24, Texts, Labelled),
    maplist(label_words, Labelled, Names),
    findall(Weight, side_evidence(side(Corner, Labelled-Names, Some, Rows, Contrast, Height, Width), _, Weight), Weights),
    sum_list([-1.6|Weights], Odds).

is_label(words(_)).
is_label(code(Marks, _)) :- string_length(Marks, Length), Length > 3.

side_evidence(side(_, _, _, _, Contrast, _, _), rows_more_uniform, Weight) :- Weight is max(-5, min(2.4, 8*Contrast)).
side_evidence(side(_, _-Names, _, _, _, _, _), rows_name_measures, Weight) :-
    share(names_measure, Names, Share),
    Weight is min(3, 5*Share).
side_evidence(side(_, Texts-_, _, _, _, _, _), rows_named_as_in_code, 1.3) :-
    share(as_in_code, Texts, Share), Share > 0.7.
side_evidence(side([Corner], _, Columns, _, _, _, _), corner_names_the_header, 1.3) :-
    memberchk(Corner, [year, month, quarter, date, period]),
    forall(member(column(Words, _, _, _, _), Columns), once(label_family(Words, dated))).
side_evidence(side(_, _, Columns, _, _, _, _), columns_name_measures, Weight) :-
    maplist(arg(1), Columns, Names),
    share(names_measure, Names, Share),
    Weight is -2.5*Share.
side_evidence(side(_, _, _, Rows, _, _, _), rows_of_several_kinds, 1.5) :-
    findall(Kind, ( member(Row, Rows), row_kind(Row, Kind) ), Kinds),
    sort(Kinds, [_, _|_]).
side_evidence(side(_, _, _, _, _, Height, Width), wider_than_long, Weight) :-
    Weight is 0.5*max(-3, min(3, log(Width/Height))) - 1.2*max(0, log(Height/25)).
side_evidence(side(_, _, [First|Columns], _, _, _, _), second_label_column, -3) :-
    of_words(First), share(of_words, Columns, Share), Share < 0.3.

row_kind(Row, Kind) :-
    exclude(==(blank), Row, Filled),
    Filled = [_, _|_],
    maplist(look_kind, Filled, Kinds),
    sort(Kinds, [Kind]).

look_kind(amount(Marks, _, _), Marks).
look_kind(code(_, _), code).
look_kind(words(_), words).
