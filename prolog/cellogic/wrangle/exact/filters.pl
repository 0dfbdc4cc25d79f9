:- module(cellogic_exact_filters,
          [ filter_move/3               % +Scene, -Move, -Cost
          ]).
:- use_module(library(apply), [maplist/2, maplist/3]).
:- use_module(library(lists), [append/3, clumped/2, member/2, memberchk/2, nth1/3, reverse/2, sum_list/2]).
:- use_module(library(solution_sequences), [distinct/2, limit/2]).
:- use_module('../../background/joins', [separator_in/3]).
:- use_module('../../synthesis/run', [run_test/2]).
:- use_module('../grid').
:- use_module(scene, [references/3]).
:- set_prolog_flag(optimise, true).

/** <module> Moves that tell rows apart, to drop some or to give them a column of their own */

most_columns(16).

%!  filter_move(+Scene, -Move:list, -Cost) is nondet.

filter_move(Scene, Move, Cost) :-
    Scene = scene(_, Height, _, _, _, _, _),
    Height > 1,
    (   by_place(Scene, Move, Cost) ; by_repetition(Scene, Move, Cost) ; by_content(Scene, Move, Cost) ).

by_place(scene(_, _, _, _, Uses, _, _), [drop_rows(Which)], Cost) :-
    (   Which = first(Count), Ordered = Uses, Base = 1.8 ; Which = last(Count), reverse(Uses, Ordered), Base = 2 ),
    append(Skipped, [Next|_], Ordered),
    length(Skipped, Count),
    between(1, 12, Count),
    ( Count =:= 1 -> true ; \+ maplist(==(none), Next), \+ ( member(Row, Skipped), memberchk(whole, Row) ) ),
    Cost is Base + 0.1*Count.
by_place(scene(_, Height, _, Wanted, _, _, _), [every_nth_row(Period, Place)], 2.4) :-
    Wanted > 1,
    Period is (Height + Wanted - 1) // Wanted,
    between(2, 30, Period),
    between(1, Period, Place).

by_repetition(scene(Table, Height, Width, Wanted, _, Used, Columns), [one_row_by(Keys, Which)], Cost) :-
    Height > Wanted,
    (   Width > 1, Keys = all_but([]), Which = first, Cost = 1.8, transposed(Columns, Items)
    ;   member(Index, Used), nth1(Index, Columns, Items), references(Table, [Index], Keys),
        member(Which-Cost, [first-2.1, last-2.2])
    ),
    sort(Items, Distinct),
    length(Distinct, Wanted).

% Of the tests that part the rows alike, only the likeliest is tried.
by_content(scene(Table, Height, Width, Wanted, Uses, Used, Columns), [Operator], Cost) :-
    most_columns(Most),
    (   ( Height > Wanted ; member(Row, Uses), \+ memberchk(whole, Row) ) -> Surplus = true ; Surplus = false ),
    findall(Price-parting(Index, Test, Marks, Passed),
            ( limit(Most, nth1(Index, Columns, Texts)),
              ( Surplus == true -> true ; Width =< 6, memberchk(Index, Used) ),
              column_test(Texts, Test, Price),
              maplist(mark(Test), Texts, Marks),
              sum_list(Marks, Passed),
              Passed > 0, Passed < Height ),
            Unsorted),
    keysort(Unsorted, Partings),
    (   Surplus == true,
        distinct(Kept, ( member(Price-parting(Index, Test, Marks, Passed), Partings),
                         sifting(Test, Marks, Passed, Action, Kept, Extra) )),
        references(Table, [Index], [Column]),
        sifter(Action, Column, Test, Operator),
        Cost is Price + Extra
    ;   Width =< 6,
        distinct(Index-Marks, ( member(Price-parting(Index, Test, Marks, _), Partings), Test \= is_text(_), Test \== is_empty )),
        memberchk(Index, Used),
        references(Table, [Index], [Column]),
        Operator = divide_column(Column, Test),
        Cost is Price + 0.3
    ).

mark(Test, Text, Mark) :- ( holds(Test, Text) -> Mark = 1 ; Mark = 0 ).

holds(is_text(Constant), Text) :- !, Text == Constant.
holds(Test, Text) :- run_test(Test, Text).

% A text that only one row has says little about the rows that should go with it.
sifting(Test, Marks, Passed, drop, Kept, Extra) :-
    maplist(opposite, Marks, Kept),
    ( Passed =:= 1, names_text(Test) -> Extra = 1 ; Extra = 0.05 ).
sifting(Test, Marks, Passed, keep, Marks, Extra) :-
    (   Test == is_empty -> Extra = 0.8 ; Passed =:= 1, names_text(Test) -> Extra = 1.5 ; Extra = 0 ).

names_text(is_text(_)).
names_text(opens_with(Start)) :- string(Start).

opposite(Mark, Other) :- Other is 1 - Mark.

sifter(drop, Column, is_empty, drop_rows(blank_in(Column))) :- !.
sifter(drop, Column, is_text(Text), drop_rows(with(Column, Text))) :- !.
sifter(keep, Column, is_text(Text), drop_rows(without(Column, Text))) :- !.
sifter(Action, Column, Test, sift_rows(Action, Column, Test)).

column_test(Texts, is_empty, 0.9) :- memberchk("", Texts).
column_test(Texts, is_text(Text), 1.4) :-
    msort(Texts, Sorted),
    clumped(Sorted, Counts),
    length(Counts, Different),
    limit(4, ( member(Text-Count, Counts), Text \== "", ( Count > 1 -> true ; Different =< 3 ; memberchk(Text, ["0", "-"]) ) )).
column_test(_, has_pattern(letters, 1), 1.7).
column_test(_, has_pattern(digits, 1), 1.75).
column_test(_, opens_with(digits), 2).
column_test(Texts, Test, Cost) :-
    limit(5, distinct(Test, ( limit(6, member(Text, Texts)), text_test(Text, Texts, Test, Cost) ))).

text_test(Text, _, has_pattern(Mark, 1), Cost) :- separator_in(Text, Mark, Price), Cost is 1.6 + Price/2.
text_test(Text, Texts, opens_with(Start), 1.8) :-
    split_string(Text, " :0123456789", "", [Start, _|_]),
    string_length(Start, Length),
    Length > 1,
    once(( member(Other, Texts), Other \== Text, string_concat(Start, _, Other) )).
