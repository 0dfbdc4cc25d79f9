:- module(cellogic_wrangle_fills,
          [ fill_down/3,                % +Columns, +Table, -Result
            fill_up/3,                  % +Columns, +Table, -Result
            fill_around/3,              % +Column, +Table, -Result
            fill_across/3               % +Columns, +Table, -Result
          ]).
:- reexport(subtitles).
:- use_module(library(apply), [exclude/3, foldl/4, include/3, maplist/2, maplist/3, maplist/4]).
:- use_module(library(lists), [append/2, append/3, last/2, member/2, nextto/3, nth1/3, nth1/4, numlist/3, reverse/2]).
:- use_module(library(ordsets), [ord_union/3]).
:- use_module(library(pairs), [pairs_keys/2]).
:- use_module('../grid').
:- use_module('../lines').
:- use_module('../operators', [operator_family/0]).
:- set_prolog_flag(optimise, true).
:- operator_family.

/** <module> Repeat a label that is written once for several rows */

operator(fill_down(Columns), ["fill down", columns(Columns)]) :- columns_term(Columns).
operator(fill_up(Columns), ["fill up", columns(Columns)]) :- columns_term(Columns).
operator(fill_around(Column), ["spread each label of", column(Column), "over the rows round it"]) :- column_term(Column).
operator(fill_across(Columns), ["fill", columns(Columns), "from the left"]) :- columns_term(Columns).

%!  fill_down(+Columns, +Table, -Result) is semidet.
%!  fill_up(+Columns, +Table, -Result) is semidet.
%
%   Columns are a hierarchy from left to right: an inner label does not run past
%   a new outer one. A ditto mark counts as a gap, and an empty row stays empty.

fill_down(Columns, Table, table(Header, Filled)) :-
    Table = table(Header, Rows),
    column_set(Columns, Table, Indexes),
    table_width(Table, Width),
    padded(Width, [], Nothing),
    filled_rows(Rows, Indexes, Nothing, Filled).

fill_up(Columns, table(Header, Rows), table(Header, Filled)) :-
    reverse(Rows, Upward),
    fill_down(Columns, table(Header, Upward), table(_, Done)),
    reverse(Done, Filled).

column_set(Columns, Table, Set) :- column_indexes(Columns, Table, Indexes), sort(Indexes, Set).

filled_rows([], _, _, []).
filled_rows([Row|Rows], Indexes, Above, [New|Filled]) :-
    (   empty_row(Row) -> New = Row, Last = Above ; inherited(Indexes, 1, Row, Above, New), Last = New ),
    filled_rows(Rows, Indexes, Last, Filled).

inherited([], _, Row, _, Row).
inherited([Index|Indexes], Here, [Cell|Row], [Upper|Above], [New|Rest]) :-
    Next is Here + 1,
    (   Here < Index -> New = Cell, inherited([Index|Indexes], Next, Row, Above, Rest)
    ;   gap(Cell) -> New = Upper, inherited(Indexes, Next, Row, Above, Rest)
    ;   arg(1, Cell, Text), cell_text(Upper, Text) -> New = Cell, inherited(Indexes, Next, Row, Above, Rest)
    ;   New = Cell, dittos(Indexes, Next, Row, Above, Rest)
    ).

% Past a new outer label, only a ditto mark still points upward.
dittos([], _, Row, _, Row).
dittos([Index|Indexes], Here, [Cell|Row], [Upper|Above], [New|Rest]) :-
    Next is Here + 1,
    (   Here =:= Index, Cell \== blank, gap(Cell) -> New = Upper ; New = Cell ),
    (   Here =:= Index -> Left = Indexes ; Left = [Index|Indexes] ),
    dittos(Left, Next, Row, Above, Rest).

gap(blank).
gap(cell(Text, _, _, _)) :- memberchk(Text, ["\"", "''", "\u3003", "\u201D"]).

%!  fill_around(+Column, +Table, -Result) is semidet.
%
%   Each label stands somewhere in its group of rows. Groups end at empty rows, or
%   where the next column starts over, or else have their label in the middle.
%   Fails unless each group has one label.

fill_around(Column, Table, table(Header, Filled)) :-
    Table = table(Header, Rows),
    column_indexes([Column], Table, [Index]),
    label_groups(Rows, Index, Groups),
    maplist(spread(Index), Groups, Done),
    !,
    append(Done, Filled).

label_groups(Rows, _, Groups) :- split_rows(empty_row, Rows, Groups).
label_groups(Rows, Index, Groups) :-
    Rows = [First|_],
    Inner is Index + 1,
    nth1(Inner, First, cell(Text, _, _, _)),
    split_rows(has_text(Inner, Text), Rows, Groups).
label_groups(Rows, Index, Groups) :- member(Extra, [0, 1, -1]), centered(Rows, Index, Extra, Groups).

has_text(Index, Text, Row) :- nth1(Index, Row, cell(Text, _, _, _)).

centered([], _, _, []) :- !.
centered(Rows, Index, Extra, [Group|Groups]) :-
    once(( nth1(Place, Rows, Row), has_text(Index, _, Row) )),
    Size is max(1, 2*Place - 1 + Extra),
    length(Group, Size),
    append(Group, Rest, Rows),
    centered(Rest, Index, Extra, Groups).

spread(Index, Group, Filled) :-
    (   include(has_label(Index), Group, [Row])
    ->  nth1(Index, Row, Label), maplist(labelled(Index, Label), Group, Filled)
    ;   maplist(empty_row, Group), Filled = Group
    ).

has_label(Index, Row) :- has_text(Index, _, Row).

labelled(Index, Label, Row, New) :-
    (   empty_row(Row) -> New = Row ; nth1(Index, Row, _, Others), nth1(Index, New, Label, Others) ).

%!  fill_across(+Columns, +Table, -Result) is semidet.
%
%   A gap in Columns takes the cell to its left, where that is in Columns too.

fill_across(Columns, Table, table(Header, Filled)) :-
    Table = table(Header, Rows),
    column_set(Columns, Table, Indexes),
    maplist(carried(Indexes, 1, blank), Rows, Filled).

carried([], _, _, Row, Row).
carried([Index|Indexes], Here, Left, [Cell|Row], [New|Rest]) :-
    Next is Here + 1,
    (   Here < Index -> New = Cell, carried([Index|Indexes], Next, blank, Row, Rest)
    ;   ( gap(Cell) -> New = Left ; New = Cell ), carried(Indexes, Next, New, Row, Rest)
    ).

propose(Table, Clues, Operator, Cost) :-
    Table = table([_, _|_], All),
    exclude(empty_row, All, Rows),
    once(( member(Row, Rows), member(Cell, Row), gap(Cell) )),
    Rows = [_, _|_],
    transposed(Rows, Cells),
    findall(Index-gaps(Pattern, Kind), gappy(Cells, Index, Pattern, Kind), Gappy),
    once(( nth1(Edge, Cells, Column), \+ empty_row(Column) )),
    filling(Table, Clues, Rows, Edge, Gappy, Operator, Own),
    early_cost(Table, Extra),
    Cost is Own + Extra.

gappy(Columns, Index, Pattern, Kind) :-
    nth1(Index, Columns, Cells),
    once(( member(Gap, Cells), gap(Gap) )),
    exclude(gap, Cells, Labels),
    last(Labels, Label),
    cell_kind(Label, Kind),
    maplist(label_bit, Cells, Pattern).

label_bit(Cell, Bit) :- ( gap(Cell) -> Bit = 0 ; Bit = 1 ).

filling(Table, Clues, Rows, Edge, Gappy, fill_down(Columns), Cost) :-
    colored_places(Clues, Table, Colors),
    findall(Index, ( member(Places, Colors), raised(Places, Index), memberchk(Index-_, Gappy) ), Unsorted),
    sort(Unsorted, Shown),
    (   label_columns(Gappy, Rows, Edge, Clues, Guessed, Guess), ord_union(Guessed, Shown, Indexes)
    ;   Shown \== [], Indexes = Shown, Guess = 1.2
    ),
    Indexes = [Outer|_],
    % Labels with rows of their own are subtitles.
    include(has_label(Outer), Rows, Labelled),
    exclude(lone, Labelled, Beside),
    length(Labelled, All),
    length(Beside, Inline),
    (   2*Inline =< All -> Cost is Guess + 2 ; memberchk(Edge, Shown) -> Cost is Guess - 0.5 ; Cost = Guess ),
    maplist(column_reference(Table), Indexes, Columns).
filling(Table, Clues, Rows, Edge, Gappy, fill_up(Columns), Cost) :-
    Gappy = [_-gaps([0|_], _)|_],
    findall(Index-gaps(Upward, Kind), ( member(Index-gaps(Pattern, Kind), Gappy), reverse(Pattern, Upward) ), Turned),
    reverse(Rows, Reversed),
    once(label_columns(Turned, Reversed, Edge, Clues, Indexes, Guess)),
    Cost is Guess + 1.5,
    maplist(column_reference(Table), Indexes, Columns).
filling(Table, _, _, Edge, [Edge-gaps([0|Pattern], _)|_], fill_around(Column), 1.5) :-
    last(Pattern, 0),
    column_reference(Table, Edge, Column).
filling(Table, Clues, _, _, Gappy, fill_across(Columns), 3) :-
    (   typed_rows(Clues, Typed)
    ->  once(( member(Texts, Typed), nextto(Text, Text, Texts), Text \== "" ))
    ),
    once(( member(Second-_, Gappy), Second > 1 )),
    Before is Second - 2,
    (   Before =:= 0 -> Indexes = [] ; numlist(1, Before, Indexes) ),
    maplist(column_reference(Table), Indexes, Others),
    Columns = all_but(Others).

lone(Row) :- lone_cell(Row, _, _).

% The color has one cell in this column, above the rest of its row.
raised(Places, Index) :-
    last(Places, Bottom-_),
    member(Row-Index, Places),
    Row < Bottom,
    \+ ( member(Other-Index, Places), Other =\= Row ).

% The first run of columns whose labels nest, or a start of it.
label_columns(Gappy, Rows, Edge, Clues, Indexes, Cost) :-
    once(( append(_, [First|Later], Gappy), First = Start-gaps([1|_], _) )),
    First = _-gaps(Pattern, Kind),
    (   Start =:= Edge -> Base = 0.5
    ;   Start =< Edge + 3, mostly_gaps(Pattern), under_groups(Rows, Start) -> Base = 0.8
    ;   typed_rows(Clues, _) -> Base = 2
    ;   Kind == text, Start =< Edge + 2, Base = 3
    ),
    nested(Later, First, Inner),
    pairs_keys([First|Inner], Run),
    (   Indexes = Run, Cost = Base
    ;   append(Indexes, [_|_], Run), Indexes \== [], Cost is Base + 0.8
    ;   findall(Index, member(Index-gaps(Pattern, _), Later), Alike),
        ord_union(Run, Alike, Indexes), Indexes \== Run, Cost is Base + 0.2
    ).

% The column to the left is filled already, and changes only where this one has a label.
under_groups(Rows, Index) :-
    Outer is Index - 1,
    maplist(picked([Outer, Index]), Rows, Pairs),
    findall(Label, ( nextto([Above, _], [Cell, Label], Pairs), cell_text(Above, Text), \+ cell_text(Cell, Text) ), Labels),
    Labels \== [],
    \+ memberchk(blank, Labels).

% Gaps among numbers are missing values, unless they fall just where the outer label's do.
nested(Gappy, Before-gaps(Outer, _), Run) :-
    (   Gappy = [Column|Later],
        Column = Index-gaps(Pattern, Kind),
        Index =:= Before + 1,
        maplist(=<, Outer, Pattern),
        ( Kind \== number ; Pattern == Outer ; mostly_gaps(Pattern) )
    ->  Run = [Column|More], nested(Later, Column, More)
    ;   Run = []
    ).

mostly_gaps(Pattern) :- foldl(plus, Pattern, 0, Filled), length(Pattern, Height), 2*Filled =< Height.
