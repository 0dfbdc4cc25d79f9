:- module(cellogic_clues,
          [ clue_fit/4,                 % +Clues, +Table, -Missing, -Cost
            typed_columns/3,            % +Clues, +Table, -Indexes
            chosen_columns/2,           % +Candidates, -Indexes
            value_key/2                 % +Text, -Key
          ]).
:- use_module(library(aggregate), [aggregate_all/3]).
:- use_module(library(apply), [exclude/3, foldl/4, foldl/5, include/3, maplist/2, maplist/3, maplist/4]).
:- use_module(library(lists), [member/2, memberchk/2, nth1/3]).
:- use_module(library(ordsets), [ord_intersection/3, ord_subtract/3, ord_union/2]).
:- use_module(library(solution_sequences), [limit/2]).
:- use_module('../support/effort', [limited/3]).
:- use_module(grid).
:- set_prolog_flag(optimise, true).

/** <module> How far a table is from what the user showed

The cells of one color share a row, and different colors have different rows. A
row may hold other colors' cells too, since a header feeds many rows and can carry
only one color. A typed row is a row of the table, in some order of its columns.
*/

missing_cost(5.0).              % of the first cell that is not in its row; more of them cost less each
stray_cost(1.6).                % of the first cell that shares a row with a color and has none
untyped_made_cost(4).
skipped_value_cost(4).

%!  clue_fit(+Clues, +Table, -Missing, -Cost) is det.
%
%   Missing is 0 if Table agrees with Clues. Cost also guides the search where it does not yet.

clue_fit(none, _, 0, 0).
clue_fit(colors(Sets), table(Header, Rows), Missing, Cost) :-
    ord_union(Sets, Colored),
    findall(Index-Origins, ( nth1(Index, Rows, Row), colored_row(Colored, Row, Origins) ), Marked),
    findall(Id, ( member(Labels, Header), member(Label, Labels), cell_origin(Label, Id) ), Ids),
    sort(Ids, Labelled),
    foldl(color_fit(Marked, Colored, Labelled), Sets, fit([], 0, 0), fit(_, Missing, Cost)).
clue_fit(rows(Examples), Table, Missing, Cost) :-
    (   likely_rows(Examples, Table, Fewer), typed_fit(Examples, Fewer, 0, Own)
    ->  Missing = 0, Cost = Own
    ;   typed_fit(Examples, Table, Missing, Cost)
    ).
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
% A colored label is most of the way there, since one fold brings every level into the row.
color_fit(Marked, Colored, Labelled, Set, fit(Taken, Missing0, Cost0), fit([Row|Taken], Missing, Cost)) :-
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
    outside(Set, Labelled, Below),
    Effective is Absent - 0.8*min(Absent, Size - Below),
    distance(Effective, Size, Strays, Own),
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
    (   Text \== "", split_string(Text, "", "0123456789.,+-eE", [""]), plain_number(Text, Number)
    ->  (   float(Number), abs(Number) < 1.0e15, Number =:= round(Number) -> Key is round(Number) ; Key = Number )
    ;   split_string(Text, "\r", "", Lines),
        ( Lines = [Key0] -> true ; atomics_to_string(Lines, Key0) ),
        Key = Key0
    ).

plain_number(Text, Number) :-
    split_string(Text, ",", "", [First|Groups]),
    (   Groups == []
    ->  Plain = First
    ;   forall(member(Group, Groups), ( split_string(Group, ".", "", [Whole|_]), string_length(Whole, 3) )),
        atomics_to_string([First|Groups], Plain)
    ),
    catch(number_string(Number, Plain), error(_, _), fail).

row_keys([], []).
row_keys([Cell|Cells], [Key|Keys]) :-
    (   Cell = cell(Text, _, Kind, _)
    ->  ( Kind == text, \+ sub_atom_icasechk(Text, _, '\r') -> Key = Text ; value_key(Text, Key) )
    ;   Key = ""
    ),
    row_keys(Cells, Keys).

% In a long table, it is quicker to try first the rows that hold the longest value of an example as it is spelled.
likely_rows(Examples, table(Header, Rows), table(Header, Likely)) :-
    length(Rows, Height),
    Height > 1000,
    maplist(longest_text, Examples, Texts),
    include(holds_any(Texts), Rows, Likely),
    Likely \== [].

longest_text(Texts, Longest) :-
    aggregate_all(max(Length, Text), ( member(Text, Texts), string_length(Text, Length) ), max(_, Longest)).

holds_any(Texts, Row) :- member(Text, Texts), memberchk(cell(Text, _, _, _), Row), !.

typed_fit(Examples, Table, Missing, Cost) :-
    Table = table(Header, Rows),
    maplist(row_keys, Rows, KeyRows),
    maplist(sort, KeyRows, Sets),
    table_width(Table, Width),
    findall(Absent-Own,
            ( limit(4, member(Example, Examples)), example_fit(Example, Sets, Width, Absent, Own) ),
            Fits),
    foldl(add_fit, Fits, 0-0, Absent-Sum),
    length(Fits, Count),
    (   Absent > 0
    ->  Missing = Absent, Extra = 0
    ;   matching_columns(Examples, KeyRows, Indexes, Leniency)
    ->  Missing = 0, untyped_cost(Header, Indexes, Untyped), Extra is Leniency + Untyped
    ;   Missing = 1, Extra = 3
    ),
    Cost is 2*Sum/Count + Extra.

add_fit(Absent-Own, Missing0-Cost0, Missing-Cost) :- Missing is Missing0 + Absent, Cost is Cost0 + Own.

% People leave out columns of the sheet, but seldom one that a step has just made, such as the names of a fold.
untyped_cost(Header, Indexes, Cost) :-
    (   nth1(Index, Header, [cell(_, none, _, _)|_]), \+ memberchk(Index, Indexes)
    ->  length(Header, Width), untyped_made_cost(Cost0), Cost is Cost0 + log(Width)
    ;   Cost = 0
    ).

% A value that is only a part of some cell is half way there.
example_fit(Example, Sets, Width, Absent, Cost) :-
    maplist(value_key, Example, Keys),
    filled_set(Keys, Wanted),
    length(Wanted, Size),
    (   aggregate_all(min(Count, Index), ( nth1(Index, Sets, Set), outside(Wanted, Set, Count) ), min(Absent, Nearest))
    ->  nth1(Nearest, Sets, Best),
        ord_subtract(Wanted, Best, Lacking),
        include(inside_some(Best), Lacking, Inside),
        length(Inside, Near)
    ;   Absent = Size, Near = 0
    ),
    length(Example, Typed),
    Strays is max(0, Width - Typed),
    Effective is Absent - 0.4*Near,
    distance(Effective, max(1, Size), Strays, Cost).

filled_set(Keys, Set) :- exclude(==(""), Keys, Filled), sort(Filled, Set).

inside_some(Set, Key) :- member(Other, Set), string(Other), sub_string(Other, _, _, _, Key), !.

%!  typed_columns(+Clues, +Table, -Indexes) is semidet.
%
%   With the columns at Indexes, in that order, each typed row is a row of Table.

typed_columns(Clues, table(_, Rows), Indexes) :-
    ( Clues = rows(Examples) ; Clues = exact(Examples) ),
    maplist(row_keys, Rows, KeyRows),
    matching_columns(Examples, KeyRows, Indexes, _),
    !.

% A blank that is typed is a blank cell if it can be. Else it is a value that the user did not bother to type.
matching_columns(Examples, KeyRows, Indexes, Leniency) :-
    maplist(maplist(value_key), Examples, Typed),
    KeyRows = [First|_],
    findall(Index, nth1(Index, First, _), Every),
    Typed = [Example|_],
    findall(Every, member(_, Example), Open),
    (   Blanks = strict, Leniency = 0
    ;   once(( member(Keys, Typed), memberchk("", Keys) )), Blanks = lenient, skipped_value_cost(Leniency)
    ),
    limited(foldl(narrowed(Blanks, KeyRows), Typed, Open, Candidates), 1000000, Outcome),
    Outcome \== inference_limit_exceeded,
    !,
    transposed(Typed, Columns),
    foldl(if_shown(Blanks), Columns, Candidates, Shown, []),
    chosen_columns(Shown, Indexes).

% An example takes a row, which narrows down the columns that each typed column may be.
narrowed(Blanks, KeyRows, Example, Candidates, Fewer) :-
    exclude(==(""), Example, Filled),
    member(Keys, KeyRows),
    forall(member(Key, Filled), memberchk(Key, Keys)),
    Row =.. [row|Keys],
    maplist(holding(Blanks, Row), Example, Candidates, Fewer).

holding(lenient, _, "", Indexes, Indexes) :- !.
holding(_, Row, Value, Indexes, Kept) :- include(holds_at(Row, Value), Indexes, Kept), Kept \== [].

holds_at(Row, Value, Index) :- arg(Index, Row, Own), Own == Value.

if_shown(Blanks, Values, Indexes, Shown, Tail) :-
    (   Blanks == lenient, maplist(==(""), Values) -> Shown = Tail ; Shown = [Indexes|Tail] ).

%!  chosen_columns(+Candidates:list(list), -Indexes) is det.
%
%   Indexes has one of each list. They differ if they can, and follow the order of the table where there is a choice.

chosen_columns(Candidates, Indexes) :-
    findall(Index, member([Index], Candidates), Certain),
    foldl(chosen_column, Candidates, Indexes, 0-Certain, _).

chosen_column(Possible, Index, Last-Taken, Index-[Index|Taken]) :-
    (   member(Index, Possible), Index > Last, \+ memberchk(Index, Taken) -> true
    ;   member(Index, Possible), \+ memberchk(Index, Taken) -> true
    ;   Possible = [Index|_]
    ).

all_rows(Examples, Table) :-
    typed_columns(exact(Examples), Table, Indexes),
    Table = table(_, Rows),
    findall(Keys, ( member(Row, Rows), picked(Indexes, Row, Cells), row_keys(Cells, Keys) ), Own),
    maplist(maplist(value_key), Examples, Wanted),
    msort(Own, Same),
    msort(Wanted, Same).
