:- module(cellogic_clues,
          [ clue_fit/4,                 % +Clues, +Table, -Missing, -Cost
            typed_columns/3,            % +Clues, +Table, -Indexes
            value_key/2                 % +Text, -Key
          ]).
:- use_module(library(aggregate), [aggregate_all/3]).
:- use_module(library(apply), [exclude/3, foldl/4, include/3, maplist/3, maplist/4]).
:- use_module(library(lists), [member/2, memberchk/2, nth1/3, numlist/3, select/3]).
:- use_module(library(ordsets), [ord_intersection/3, ord_subtract/3, ord_union/2]).
:- use_module(library(solution_sequences), [limit/2]).
:- use_module(grid).
:- set_prolog_flag(optimise, true).

/** <module> How far a table is from what the user showed

The cells of one color share a row, and different colors have different rows. A
row may hold other colors' cells too, since a header feeds many rows and can carry
only one color. A typed row is a row of the table, in some order of its columns.
*/

missing_cost(5.0).              % of the first cell that is not in its row; more of them cost less each
stray_cost(1.6).                % of the first cell that shares a row with a color and has none

%!  clue_fit(+Clues, +Table, -Missing, -Cost) is det.
%
%   Missing is 0 if Table agrees with Clues. Cost also guides the search where it does not yet.

clue_fit(none, _, 0, 0).
clue_fit(colors(Sets), table(_, Rows), Missing, Cost) :-
    ord_union(Sets, Colored),
    findall(Index-Origins, ( nth1(Index, Rows, Row), colored_row(Colored, Row, Origins) ), Marked),
    foldl(color_fit(Marked, Colored), Sets, fit([], 0, 0), fit(_, Missing, Cost)).
clue_fit(rows(Examples), Table, Missing, Cost) :- typed_fit(Examples, Table, Missing, Cost).
clue_fit(exact(Examples), Table, Missing, Cost) :-
    typed_fit(Examples, Table, Absent, Distance),
    Table = table(_, Rows),
    length(Rows, Count),
    length(Examples, Wanted),
    (   Absent =:= 0, \+ all_rows(Examples, Table) -> Missing = 1 ; Missing = Absent ),
    Cost is Distance + 2*abs(log((Count + 0.5)/(Wanted + 0.5))) + 2*(Missing - Absent).

colored_row(Colored, Row, Origins) :-
    row_origins(Row, Unsorted),
    sort(Unsorted, Origins),
    ord_intersection(Origins, Colored, [_|_]).

row_origins([], []).
row_origins([Cell|Cells], Origins) :-
    (   cell_origin(Cell, Id) -> Origins = [Id|More] ; Origins = More ),
    row_origins(Cells, More).

% Each color takes the row that suits it best, of those that no earlier color took.
color_fit(Marked, Colored, Set, fit(Taken, Missing0, Cost0), fit([Row|Taken], Missing, Cost)) :-
    length(Set, Size),
    (   aggregate_all(min(Rank, Index-Lacking-Extra),
                      ( member(Index-Origins, Marked),
                        \+ memberchk(Index, Taken),
                        outside(Set, Origins, Lacking),
                        outside(Origins, Colored, Extra),
                        Rank is (Lacking << 20) + Extra ),
                      min(_, Row-Absent-Strays))
    ->  true
    ;   Absent = Size, Strays = 0, Row = none
    ),
    Missing is Missing0 + Absent,
    distance(Absent, Size, Strays, Own),
    Cost is Cost0 + Own.

outside(Set, Other, Count) :- ord_subtract(Set, Other, Rest), length(Rest, Count).

distance(Absent, Size, Strays, Cost) :-
    missing_cost(Each),
    stray_cost(Stray),
    (   Absent > 0 -> Gap is Each*(0.4 + 0.45*log(Absent + 1) + 0.5*Absent/Size) ; Gap = 0 ),
    Cost is Gap + Stray*log(1 + Strays)/log(2).

%!  value_key(+Text, -Key) is det.
%
%   Texts that spell one value have one Key: 2.50 is 2.5, and 1,200 is 1200.

value_key(Raw, Key) :-
    split_string(Raw, "", " \t\r\n", [Text]),
    (   Text \== "",
        split_string(Text, "", "0123456789.,+-eE", [""]),
        split_string(Text, ",", "", [First|Groups]),
        forall(member(Group, Groups), ( split_string(Group, ".", "", [Whole|_]), string_length(Whole, 3) )),
        atomics_to_string([First|Groups], Plain),
        catch(number_string(Number, Plain), error(_, _), fail)
    ->  (   float(Number), abs(Number) < 1.0e15, Number =:= round(Number) -> Key is round(Number) ; Key = Number )
    ;   split_string(Text, "\r", "", Lines), atomics_to_string(Lines, Key)
    ).

row_keys(Row, Keys) :- maplist(cell_key, Row, Keys).

cell_key(Cell, Key) :-
    cell_text(Cell, Text),
    (   cell_kind(Cell, text), \+ sub_string(Text, _, _, _, "\r") -> Key = Text ; value_key(Text, Key) ).

typed_fit(Examples, Table, Missing, Cost) :-
    Table = table(_, Rows),
    maplist(row_keys, Rows, KeyRows),
    maplist(filled_bag, KeyRows, Bags),
    table_width(Table, Width),
    findall(Absent-Own,
            ( limit(4, member(Example, Examples)), example_fit(Example, Bags, Width, Absent, Own) ),
            Fits),
    foldl(add_fit, Fits, 0-0, Absent-Sum),
    length(Fits, Count),
    (   Absent =:= 0, \+ matching_columns(Examples, KeyRows, Width, _) -> Missing = 1, Extra = 3 ; Missing = Absent, Extra = 0 ),
    Cost is 2*Sum/Count + Extra.

add_fit(Absent-Own, Missing0-Cost0, Missing-Cost) :- Missing is Missing0 + Absent, Cost is Cost0 + Own.

filled_bag(Keys, Bag) :- exclude(==(""), Keys, Filled), msort(Filled, Bag).

% A value that is only a part of some cell is half way there.
example_fit(Example, Bags, Width, Absent, Cost) :-
    maplist(value_key, Example, Keys),
    filled_bag(Keys, Wanted),
    length(Wanted, Size),
    (   aggregate_all(min(Count, Rest-Bag), ( member(Bag, Bags), ord_subtract(Wanted, Bag, Rest), length(Rest, Count) ),
                      min(Absent, Lacking-Best))
    ->  include(inside_some(Best), Lacking, Inside),
        length(Inside, Near)
    ;   Absent = Size, Near = 0
    ),
    length(Example, Typed),
    Strays is max(0, Width - Typed),
    Effective is Absent - 0.4*Near,
    distance(Effective, max(1, Size), Strays, Cost).

inside_some(Bag, Key) :- member(Other, Bag), string(Other), sub_string(Other, _, _, _, Key), !.

%!  typed_columns(+Clues, +Table, -Indexes) is semidet.
%
%   With the columns at Indexes, in that order, each typed row is a row of Table.

typed_columns(Clues, Table, Indexes) :-
    ( Clues = rows(Examples) ; Clues = exact(Examples) ),
    Table = table(_, Rows),
    maplist(row_keys, Rows, KeyRows),
    table_width(Table, Width),
    matching_columns(Examples, KeyRows, Width, Indexes),
    !.

% Each typed column takes a column of the table, and the rows that each example may still be narrow down.
matching_columns(Examples, KeyRows, Width, Indexes) :-
    maplist(maplist(value_key), Examples, KeyExamples),
    transposed(KeyExamples, Typed),
    findall(Array, ( member(Keys, KeyRows), Array =.. [row|Keys] ), Arrays),
    findall(Arrays, member(_, Examples), Possible),
    Width > 0,
    numlist(1, Width, Free),
    call_with_inference_limit(once(assigned(Typed, Possible, Free, Free, Indexes)), 300000, Outcome),
    Outcome \== inference_limit_exceeded.

assigned([], _, _, _, []).
assigned([Values|Typed], Possible, Free, Every, [Index|Indexes]) :-
    (   select(Index, Free, Left)
    ;   member(Index, Every), \+ memberchk(Index, Free), Left = Free      % a column may be typed twice
    ),
    maplist(narrowed(Index), Values, Possible, Fewer),
    assigned(Typed, Fewer, Left, Every, Indexes).

narrowed(Index, Value, Rows, Kept) :- include(holds_at(Index, Value), Rows, Kept), Kept \== [].

holds_at(Index, Value, Row) :- arg(Index, Row, Own), Own == Value.

all_rows(Examples, Table) :-
    typed_columns(exact(Examples), Table, Indexes),
    Table = table(_, Rows),
    findall(Keys, ( member(Row, Rows), picked(Indexes, Row, Cells), row_keys(Cells, Keys) ), Own),
    maplist(maplist(value_key), Examples, Wanted),
    msort(Own, Same),
    msort(Wanted, Same).
