:- module(cellogic_wrangle_subtitles,
          [ lift_subtitles/4,           % +Which, +Levels, +Table, -Result
            split_by_kind/4             % +Column, +Kind, +Table, -Result
          ]).
:- use_module(library(apply), [exclude/3, maplist/2, maplist/3, partition/4]).
:- use_module(library(lists), [append/3, max_list/2, member/2, nth1/3, nth1/4, numlist/3, subtract/3]).
:- use_module('../grid').
:- use_module('../lines').
:- use_module('../operators', [operator_family/0]).
:- set_prolog_flag(optimise, true).
:- operator_family.

/** <module> Give a column of their own to labels that share one with other values */

operator(lift_subtitles(Which, Levels), English) :-
    integer(Levels), between(1, 8, Levels), nonvar(Which),
    subtitles_english(Which, Subtitles),
    (   Levels =:= 1 -> Into = ["into a column"] ; Into = ["into", Levels, "columns"] ),
    append(["lift"|Subtitles], Into, English).
operator(split_by_kind(Column, Kind), ["move the", Cells, "of", column(Column), "to a column of their own"]) :-
    column_term(Column), atom(Kind), kind_english(Kind, Cells).

subtitles_english(alone(Column), ["the subtitles in", column(Column)]) :- column_term(Column).
subtitles_english(anywhere, ["the subtitles"]).
subtitles_english(bold, ["the bold subtitles"]).
subtitles_english(indented, ["the subtitles above indented rows"]).

kind_english(alone, "cells that are alone in their row").
kind_english(text, "words").
kind_english(figures, "numbers and dates").
kind_english(bold, "bold cells").
kind_english(capitals, "cells in capitals").
kind_english(flush, "cells that are not indented").

%!  lift_subtitles(+Which, +Levels, +Table, -Result) is semidet.
%
%   A subtitle is the only cell of its row. Its level follows from its column,
%   indent and weight if these tell Levels apart, and else from how many subtitles
%   follow it at once. A column that held only subtitles gives its name to theirs.
%   Fails where there is none.

lift_subtitles(Which, Levels, Table, table(Header, Rows)) :-
    Table = table(Header0, Rows0),
    (   Which = alone(Column) -> column_indexes([Column], Table, [Index]), Rule = at(Index) ; Rule = Which ),
    lines(Rows0, Rule, Lines),
    looks(Lines, Looks),
    Looks \== [],
    (   length(Looks, Levels) -> maplist(level_by_look(Looks), Lines) ; level_by_place(Lines, Levels) ),
    padded(Levels, [], Open),
    lifted(Lines, Rule, Open, Wide),
    Wide \== [],
    findall(Own,
            ( member(look(Own, _, _), Looks), \+ ( member(data(Row), Lines), nth1(Own, Row, cell(_, _, _, _)) ) ),
            Unsorted),
    sort(Unsorted, Emptied),
    section_labels(1, Levels, Emptied, Header0, Labels),
    append(Labels, Header0, Full),
    without_columns(Emptied, Levels, [Full|Wide], [Header|Rows]).

% A line is data(Row) or title(Cell, Look, Level). Empty rows belong to no section.
lines([], _, []).
lines([Row|Rows], Rule, Lines) :-
    (   empty_row(Row) -> Lines = More
    ;   lone_cell(Row, Index, Cell), subtitle(Rule, Index, Cell, Rows)
    ->  indent(Cell, Indent),
        ( bold(Cell) -> Weight = 0 ; Weight = 1 ),
        Lines = [title(Cell, look(Index, Indent, Weight), _)|More]
    ;   Lines = [data(Row)|More]
    ),
    lines(Rows, Rule, More).

subtitle(at(Index), Index, _, _).
subtitle(anywhere, _, _, _).
subtitle(bold, _, Cell, _) :- bold(Cell).
subtitle(indented, _, Cell, Below) :-
    once(( member(Row, Below), row_indent(Row, Deeper) )),
    indent(Cell, Indent),
    Deeper > Indent.

bold(cell(_, _, _, style(true, _))).

indent(cell(_, _, _, Style), Indent) :- ( Style = style(_, Indent) -> true ; Indent = 0 ).

row_indent(Row, Indent) :- Cell = cell(_, _, _, _), memberchk(Cell, Row), indent(Cell, Indent).

looks(Lines, Looks) :- findall(Look, member(title(_, Look, _), Lines), All), sort(All, Looks).

level_by_look(Looks, Line) :- ( Line = title(_, Look, Level) -> once(nth1(Level, Looks, Look)) ; true ).

level_by_place([], _).
level_by_place([Line|Lines], Levels) :-
    (   Line = title(_, _, Level) -> titles_ahead(Lines, Levels, Level) ; true ),
    level_by_place(Lines, Levels).

titles_ahead(Lines, Level0, Level) :-
    (   Level0 > 1, Lines = [title(_, _, _)|Later] -> Outer is Level0 - 1, titles_ahead(Later, Outer, Level) ; Level = Level0 ).

lifted([], _, _, []).
lifted([Line|Lines], Rule, Open0, Rows) :-
    (   Line = title(Cell, _, Level)
    ->  opened(Level, Cell, Open0, Open), Rows = More
    ;   Line = data(Row),
        (   Rule == indented -> row_indent(Row, Indent), maplist(still_open(Indent), Open0, Open) ; Open = Open0 ),
        append(Open, Row, Wide),
        Rows = [Wide|More]
    ),
    lifted(Lines, Rule, Open, More).

opened(Level, Cell, [Outer|Inner], [First|Rest]) :-
    (   Level =:= 1
    ->  First = Cell, length(Inner, Count), padded(Count, [], Rest)
    ;   First = Outer, Deeper is Level - 1, opened(Deeper, Cell, Inner, Rest)
    ).

still_open(Indent, Title, Open) :- ( indent(Title, Own), Own < Indent -> Open = Title ; Open = blank ).

section_labels(Level, Levels, _, _, []) :- Level > Levels, !.
section_labels(Level, Levels, Emptied, Header, [Labels|More]) :-
    (   nth1(Level, Emptied, Index), nth1(Index, Header, Labels), \+ empty_row(Labels) -> true
    ;   \+ memberchk([_|_], Header) -> Labels = []
    ;   ( Level =:= 1 -> Name = "section" ; format(string(Name), "section ~d", [Level]) ),
        made_cell(Name, Label),
        Labels = [Label]
    ),
    Next is Level + 1,
    section_labels(Next, Levels, Emptied, Header, More).

without_columns([], _, Rows, Rows) :- !.
without_columns(Emptied, Shift, Rows, Narrow) :-
    Rows = [First|_],
    length(First, Width),
    numlist(1, Width, Every),
    maplist(plus(Shift), Emptied, Gone),
    subtract(Every, Gone, Kept),
    maplist(picked(Kept), Rows, Narrow).

%!  split_by_kind(+Column, +Kind, +Table, -Result) is semidet.
%
%   The cells of Column that are of Kind move to a new column on its left. Fails where there is none.

split_by_kind(Column, Kind, Table, table(Header, Rows)) :-
    Table = table(Header0, Rows0),
    column_indexes([Column], Table, [Index]),
    once(( member(Row, Rows0), of_kind(Kind, Index, Row) )),
    (   header_depth(Table, 0) -> Labels = [] ; made_cell("group", Label), Labels = [Label] ),
    nth1(Index, Header, Labels, Header0),
    maplist(parted(Kind, Index), Rows0, Rows).

parted(Kind, Index, Row, New) :-
    (   of_kind(Kind, Index, Row) -> Gap is Index + 1 ; Gap = Index ),
    nth1(Gap, New, blank, Row).

of_kind(alone, Index, Row) :- !, lone_cell(Row, Index, _).
of_kind(Kind, Index, Row) :- nth1(Index, Row, Cell), cell_is(Kind, Cell).

cell_is(text, Cell) :- cell_kind(Cell, text).
cell_is(figures, Cell) :- cell_kind(Cell, Kind), memberchk(Kind, [number, figures]).
cell_is(bold, Cell) :- bold(Cell).
cell_is(capitals, cell(Text, _, _, _)) :- string_upper(Text, Text), \+ string_lower(Text, Text).
cell_is(flush, Cell) :- indent(Cell, 0).

propose(Table, Clues, lift_subtitles(Which, Levels), Cost) :-
    Table = table([_, _|_], Rows),
    once(( member(Row, Rows), lone_cell(Row, First, _) )),
    lines(Rows, anywhere, Every),
    subtitle_rule(Table, Every, First, Which, Rule, Rarity),
    lines(Rows, Rule, Lines),
    runs(Lines, 0, Runs),
    max_list(Runs, Longest),
    (   Lines = [title(_, _, _)|_] -> Runs = [Opening|_], Base = 0.6
    ;   Opening = 1, ( shown(Clues, Lines) -> Base = 1.2 ; Base = 3 )
    ),
    looks(Lines, Looks),
    length(Looks, Styles),
    (   Levels = Opening, Doubt = 0
    ;   Opening > 1, Levels = 1, Doubt = 1
    ;   Styles > 1, Styles =\= Opening, Levels = Styles, Doubt = 0.3
    ;   Longest =:= 2, Opening =:= 1, Levels = 2, Doubt = 2.5
    ),
    Levels =< 4,
    early_cost(Table, Extra),
    (   filled_already(Lines, First) -> Early = 2 ; leaves_stragglers(Lines, First) -> Early = 0.5 ; Early = 0 ),
    Cost is Base + Rarity + Doubt + Early + 3*Extra.
propose(Table, _, split_by_kind(Column, Kind), Cost) :-
    Table = table([_, _|_], All),
    exclude(empty_row, All, Rows),
    Rows = [[Top|_]|_],
    member(Kind-Own, [alone-2.5, bold-2, flush-2, text-3.5, figures-3.5, capitals-4]),
    ( Kind == alone -> true ; cell_is(Kind, Top) ),
    partition(of_kind(Kind, 1), Rows, Outer, Others),
    Outer = [[Top|_], _|_],
    exclude(starts_blank, Others, Inner),
    length(Outer, Few),
    length(Inner, Many),
    Many >= Few,
    column_reference(Table, 1, Column),
    early_cost(Table, Extra),
    Cost is Own + Extra.

starts_blank([blank|_]).

filled_already([title(Cell, _, _), data(Row)|_], Index) :- nth1(Index, Row, Below), Below == Cell.

% A total or the header alone would keep the subtitles' own column from going.
leaves_stragglers(Lines, Index) :-
    findall(Cell, ( member(data(Row), Lines), nth1(Index, Row, Cell) ), Cells),
    exclude(==(blank), Cells, [_|Filled]),
    length(Cells, Height),
    length(Filled, Others),
    3*Others < Height.

subtitle_rule(Table, _, First, alone(Column), at(First), 0) :- column_reference(Table, First, Column).
subtitle_rule(_, Lines, First, anywhere, anywhere, 0.3) :- once(( member(title(_, look(Other, _, _), _), Lines), Other =\= First )).
subtitle_rule(_, Lines, _, bold, bold, -0.1) :- memberchk(title(_, look(_, _, 0), _), Lines).
subtitle_rule(_, Lines, _, indented, indented, -0.2) :- once(( member(data(Row), Lines), row_indent(Row, Indent), Indent > 0 )).

% How many subtitles stand together before each section.
runs([], _, []).
runs([Line|Lines], Count, Runs) :-
    (   Line = title(_, _, _) -> Next is Count + 1, runs(Lines, Next, Runs)
    ;   Count > 0 -> Runs = [Count|More], runs(Lines, 0, More)
    ;   runs(Lines, 0, Runs)
    ).

shown(colors(Sets), Lines) :- member(title(cell(_, Id, _, _), _, _), Lines), member(Set, Sets), memberchk(Id, Set).
shown(Clues, Lines) :-
    typed_rows(Clues, Typed),
    member(title(cell(Text, _, _, _), _, _), Lines), member(Texts, Typed), memberchk(Text, Texts).
