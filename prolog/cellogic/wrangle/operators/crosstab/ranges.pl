:- module(cellogic_wrangle_ranges,
          [ folding/5                   % +Table, +Clues, -Operator, -Ids, -Cost
          ]).
:- use_module(library(apply), [exclude/3, include/3, maplist/3]).
:- use_module(library(lists), [append/3, last/2, member/2, nth1/3, numlist/3]).
:- use_module(library(ordsets), [ord_disjoint/2, ord_subset/2, ord_subtract/3]).
:- use_module(library(pairs), [group_pairs_by_key/2]).
:- use_module('../../../support/sets', [first/3]).
:- use_module('../../clues', [typed_columns/3]).
:- use_module('../../grid').
:- use_module('../../lines', [empty_row/1]).
:- use_module(labels).
:- use_module(marks).
:- set_prolog_flag(optimise, true).

/** <module> Which columns of a table may be the range to fold */

%!  folding(+Table, +Clues, -Operator, -Ids, -Cost) is nondet.
%
%   Operator folds every column but those at Ids.

folding(Table, Clues, Operator, Ids, Cost) :-
    table_width(Table, Width),
    Width > 1,
    numlist(1, Width, Every),
    findall(Own-Range, ( range(Clues, Table, Every, Range, Own), Range = [_, _|_], \+ made_among(Range, Table) ), Found),
    sort(1, @=<, Found, Ranked),
    sort(2, @<, Ranked, Distinct),
    sort(1, @=<, Distinct, Cheapest),
    first(3, Cheapest, Best),
    member(Cost-Folded, Best),
    ord_subtract(Every, Folded, Ids),
    maplist(column_reference(Table), Ids, Columns),
    (   all_of_kind(Kind, Folded, Table)
    ->  Operator = fold_columns(all_but(Columns), Kind)
    ;   Operator = fold_columns(all_but(Columns))
    ).

range(none, Table, _, Range, Cost) :- \+ folded(Table), alike(Table, Range, Cost).
range(Clues, Table, Every, Range, Cost) :-
    Clues \== none,
    (   marked_columns(Clues, Table, Values, Ids)
    ->  marked_range(Clues, Table, Every, Values, Ids, Range, Cost)
    ;   Clues = colors(_),
        \+ folded(Table),
        Table = table(_, Rows),
        marked_places(Clues, Rows, Marks),
        alike(Table, Range, Own),
        forall(member(Places, Marks), include(within(Range), Places, [_])),
        Cost is Own + 0.5
    ;   Clues = rows(_),                        % the labels were not typed
        \+ folded(Table),
        typed_texts(Clues, Texts),
        Table = table(_, Rows),
        forall(member(Text, Texts), ( member(Row, Rows), memberchk(cell(Text, _, _, _), Row) )),
        \+ typed_columns(Clues, Table, _),
        alike(Table, Range, Own),
        Cost is Own + 1
    ).

% The name that a step gave to a column is no data.
made_among(Range, table(Header, _)) :- picked(Range, Header, Lines), memberchk([cell(_, none, _, _)], Lines).

within(Range, _-Column) :- memberchk(Column, Range).

folded(table(Header, _)) :- memberchk([cell("value", none, _, _)], Header).

marked_range(_, Table, _, Values, Ids, Range, Cost) :-
    alike(Table, Range, Own),
    ord_subset(Values, Range),
    ord_disjoint(Ids, Range),
    Cost is 0.8 + 0.25*Own.
marked_range(_, Table, Every, Values, Ids, Range, Cost) :-
    ord_subtract(Every, Ids, Free),
    (   Values = [First|_], last(Values, Last),
        include(reached(First, Last, Ids), Free, Near), Cost = 1.2
    ;   Near = Free, Cost = 1.6
    ),
    exclude(unlabelled(Table), Near, Labelled),
    past_stub(Table, Values, Labelled, Range).
marked_range(Clues, Table, Every, Values, _, Range, 1.4) :-
    ( Clues = rows([Example|_]) ; Clues = exact([Example|_]) ),
    length(Example, Typed),
    header_depth(Table, Depth),
    Count is Typed - Depth - 1,
    Count >= 0,
    length(Ids, Count),
    append(Ids, Range, Every),
    ord_subset(Values, Range).
marked_range(exact(Examples), table(Header, _), _, _, _, Range, 1.3) :-
    typed_texts(exact(Examples), Texts),
    findall(Index, ( nth1(Index, Header, Labels), last(Labels, cell(Text, _, _, _)), memberchk(Text, Texts) ), Range).

% No id column lies between Column and the marked values.
reached(First, Last, Ids, Column) :- \+ ( member(Id, Ids), ( between(Column, First, Id) ; between(Last, Column, Id) ) ).

% A first column of words, before columns of numbers, says what these are.
past_stub(Table, Values, Columns, Range) :-
    (   Columns = [1|Others], \+ memberchk(1, Values),
        column_contents(Table, Contents),
        Contents = [text|_],
        picked(Values, Contents, Marked),
        \+ memberchk(text, Marked)
    ->  Range = Others
    ;   Range = Columns
    ).

unlabelled(table(Header, Rows), Index) :-
    nth1(Index, Header, Labels),
    empty_row(Labels),
    once(( member(Row, Rows), nth1(Index, Row, cell(_, _, _, _)) )).

% Neighbors that have something in common, which costs less the more it says that their labels are data.
alike(Table, Range, Cost) :-
    Table = table(Header, _),
    column_contents(Table, Contents),
    findall(Index-column(Labels, Content),
            ( nth1(Index, Header, Labels), nth1(Index, Contents, Content), \+ ( Content == blank, empty_row(Labels) ) ),
            Columns),
    member(Trait, [series, levels, first_word, last_word, content, values]),
    findall(Shared-Index, ( member(Index-Column, Columns), ( trait(Trait, Column, Own) -> Shared = Own ; Shared = none ) ), Pairs),
    group_pairs_by_key(Pairs, Runs),
    member(Shared-Run, Runs),
    Shared \== none,
    Run = [First, _|_],
    last(Run, Last),
    numlist(First, Last, Range),
    length(Run, Count),
    length(Columns, Width),
    trait_cost(Trait, Shared, Count, Base),
    (   Count < Width -> true ; Trait == series ),
    (   Trait == content, Columns = [_-column(Corner, _)|_], empty_row(Corner) -> Bonus = 0.8 ; Bonus = 0 ),
    Cost is Base - Bonus + 0.8*(1 - Count/Width).
alike(Table, Range, 2.4) :-
    column_contents(Table, [_, Content|Contents]),
    Contents = [_, _|_],
    forall(member(Other, Contents), memberchk(Other, [Content, blank])),
    table_width(Table, Width),
    numlist(2, Width, Range).

trait(series, column(Labels, _), Kind) :- last(Labels, cell(Text, _, _, _)), label_kind(Text, Kind), Kind \== other.
trait(levels, column(Labels, _), levels) :- filled_cells(Labels, [_, _|_]).
trait(first_word, column(Labels, Content), Word-Content) :- label_texts(Labels, [Word, _|_]).
trait(last_word, column(Labels, Content), Word-Content) :- label_texts(Labels, [_|Words]), last(Words, Word).
trait(content, column(Labels, Content), number) :- \+ empty_row(Labels), memberchk(Content, [number, blank]).
trait(values, column(Labels, Content), Content) :- \+ empty_row(Labels), Content == figures.

label_texts(Labels, Texts) :-
    last(Labels, cell(Text, _, _, _)),
    label_words(Text, Words),
    findall(Word, ( member(word(Start, End, _), Words), Length is End - Start, sub_string(Text, Start, Length, _, Word) ), Texts).

trait_cost(series, Kind, Count, Cost) :- ( Kind == number -> Count > 2, Cost = 0.9 ; Count > 2 -> Cost = 0.5 ; Cost = 1.0 ).
trait_cost(levels, _, _, 0.9).
trait_cost(first_word, _, Count, Cost) :- ( Count > 2 -> Cost = 1.3 ; Cost = 2.2 ).
trait_cost(last_word, _, Count, Cost) :- ( Count > 2 -> Cost = 1.5 ; Cost = 2.4 ).
trait_cost(content, _, Count, Cost) :- ( Count > 2 -> Cost = 1.9 ; Cost = 2.6 ).
trait_cost(values, _, Count, 2.3) :- Count > 2.
