:- module(cellogic_wrangle_crosstab_proposals,
          [ unpivoting/4,               % +Table, +Clues, -Steps, -Cost
            then_unpivoting/6           % +First, +Spent, +Table, +Clues, -Steps, -Cost
          ]).
:- use_module(library(aggregate), [aggregate_all/3]).
:- use_module(library(apply), [exclude/3, maplist/2, maplist/3]).
:- use_module(library(lists), [append/2, append/3, flatten/2, is_set/1, last/2, member/2, nth1/3, reverse/2]).
:- use_module(library(pairs), [pairs_values/2]).
:- use_module('../../grid').
:- use_module('../../lines', [empty_row/1, placeholder/1]).
:- use_module('../../operators', [apply_operator/3, operator_family/0]).
:- use_module(groupings, [grouping/4]).
:- use_module(labels).
:- use_module(marks).
:- use_module(ranges, [folding/5]).
:- use_module(spans, [spread_labels/3]).
:- set_prolog_flag(optimise, true).
:- operator_family.

/** <module> Where to set a header, transpose and fold

A header of several levels or a transposition brings a table no nearer to the
clues until the fold that follows, so these steps are proposed together.
*/

most_levels(5).

propose(Table, Clues, Steps, Cost) :-
    (   header_depth(Table, 0)
    ->  opening(Table, Clues, Steps, Cost)
    ;   unpivoting(Table, Clues, Steps, Cost)
    ;   Clues = colors(_),                      % labels on both sides of the values
        Table = table(_, Rows),
        marked_levels(bottom, Clues, Rows, Levels),
        marked_columns(Clues, Table, _, _),
        header_step(Table, Clues, bottom, Levels, Step, Own),
        then_unpivoting([Step], Own, Table, Clues, Steps, Cost)
    ).

% Titles and notes go first, where there are any.
opening(Table, Clues, Steps, Cost) :-
    Table = table(_, Rows),
    findall(Step, ( member(Side-Step, [top-drop_titles(lone), bottom-drop_notes(lone)]), margin_cell(Side, Rows) ), Trim),
    (   Trim \== [], Clues \= exact(_), apply_operator(Trim, Table, Trimmed)
    ->  (   ( heading(Trimmed, Clues, Next, Own) ; turning(Trimmed, Clues, Next, Own) ),
            flatten([Trim, Next], Steps),
            Cost is Own + 0.1
        ;   heading(Table, Clues, Steps, Cost), \+ is_list(Steps)
        )
    ;   ( heading(Table, Clues, Steps, Cost) ; turning(Table, Clues, Steps, Cost) )
    ).

heading(_, _, set_header(1), 0.1).
heading(Table, Clues, Steps, Cost) :-
    ( Clues = colors(_) ; Clues = rows(_) ),
    then_unpivoting([set_header(1)], 0.1, Table, Clues, Steps, Cost).
heading(Table, Clues, Steps, Cost) :-
    Table = table(_, Rows),
    findall(Side-Levels-Own, levels(Rows, Clues, Side, Levels, Own), Found),
    msort(Found, Sorted),
    sort(1, @<, Sorted, Distinct),
    member(Side-Levels-Base, Distinct),
    \+ ( Side == top, Levels > 1, once(( member(First, Rows), filled_cells(First, Cells), Cells \== [] )), captioned(Cells) ),
    header_step(Table, Clues, Side, Levels, Step, Extra),
    (   Levels > 1, margin_cell(Side, Rows) -> Spent is Base + Extra + 4 ; Spent is Base + Extra ),
    Step \== set_header(1),
    (   Steps = Step, Cost = Spent ; then_unpivoting([Step], Spent, Table, Clues, Steps, Cost) ).

%!  then_unpivoting(+First, +Spent, +Table, +Clues, -Steps, -Cost) is nondet.
%
%   Steps are the steps First, which cost Spent, and a fold of their result.

then_unpivoting(First, Spent, Table, Clues, Steps, Cost) :-
    apply_operator(First, Table, Headed),
    unpivoting(Headed, Clues, Last, Own),
    append(First, Last, Steps),
    Cost is Spent + Own.

% A lone cell that stands apart from the table, or above its corner, is no part of it.
margin_cell(Side, Rows) :-
    (   Side == top -> Inward = Rows ; reverse(Rows, Inward) ),
    once(( append(_, [First, Second|_], Inward), filled_cells(First, Cells), Cells \== [] )),
    Cells = [_],
    (   empty_row(Second) -> true
    ;   Side == top,
        once(nth1(Start, First, cell(_, _, _, _))), \+ ( member(Row, Rows), nth1(Index, Row, cell(_, _, _, _)), Index < Start )
    ).

turning(Table, Clues, Steps, Cost) :-
    Table = table([_, _|_], Rows),
    Rows = [_|_],
    turn_cost(Clues, Rows, Spent),
    (   Clues = exact(_), Steps = transpose_table, Cost = Spent
    ;   apply_operator(transpose_table, Table, Turned),
        (   Clues \= exact(_), Turned = table(_, Columns), \+ plain_start(Columns), Steps = transpose_table, Cost = Spent
        ;   heading(Turned, Clues, Next, Own),
            flatten([transpose_table, Next], Steps),
            (   is_list(Next) -> Cost is Spent + Own + 0.6 ; Cost is Spent + Own )      % most folds need no turning
        )
    ).

plain_start([First|Rows]) :- filled_cells(First, [_, _|_]), \+ ( member(Row, Rows), empty_row(Row) ).

turn_cost(none, _, 2).
turn_cost(exact(_), _, 1.5).
turn_cost(rows(Examples), Rows, Cost) :- marked_turn(rows(Examples), Rows, Cost).
turn_cost(colors(Sets), Rows, Cost) :- marked_turn(colors(Sets), Rows, Cost).

% Clues call for it where they run down a column further than along a row.
marked_turn(Clues, Rows, Cost) :-
    marked_places(Clues, Rows, Marks),
    longest_line(Clues, Rows, Marks, 2, Down),
    longest_line(Clues, Rows, Marks, 1, Along),
    Down > 1,
    (   Down > Along -> Cost = 1.2 ; Down > 2, 2*Down > Along, Cost = 2 ).

% The most marks in one row (Axis 1) or column (2). A typed value counts once, however often it stands there.
longest_line(Clues, Rows, Marks, Axis, Longest) :-
    aggregate_all(max(Count),
                  ( member(Places, Marks),
                    setof(Mark, Place^( member(Place, Places), arg(Axis, Place, _Number), mark_at(Clues, Rows, Place, Mark) ), Line),
                    length(Line, Count) ),
                  Longest).

mark_at(colors(_), _, Place, Place).
mark_at(rows(_), Rows, R-C, Text) :- nth1(R, Rows, Row), nth1(C, Row, cell(Text, _, _, _)).

%   levels(+Rows, +Clues, -Side, -Levels, -Cost): how many rows at which side may be labels.

levels(Rows, Clues, Side, Levels, Cost) :-
    member(Side-Base, [top-0, bottom-0.6]),
    (   marked_levels(Side, Clues, Rows, Levels), Cost is Base + 0.1 + 0.15*Levels
    ;   Clues \= exact(_),
        inward(Side, Rows, Inward),
        label_levels(Inward, Levels),
        (   Side == top -> true ; Rows = [First|_], \+ label_row(First, Rows) ),
        Cost is 2*Base + 0.1 + 0.2*Levels
    ).

inward(Side, Rows, Inward) :-
    exclude(empty_row, Rows, Filled),
    (   Side == top -> Inward = Filled ; reverse(Filled, Inward) ).

% A marked value has marks in its row and in its column, and the last of the latter ends the header.
marked_levels(Side, Clues, Rows, Levels) :-
    Clues \== none,
    inward(Side, Rows, Inward),
    marked_places(Clues, Inward, Marks),
    append(Marks, Every),
    most_levels(Most),
    findall(Level,
            ( member(Places, Marks),
              member(R-C, Places),
              once(( member(R-Beside, Every), Beside \== C )),
              aggregate_all(max(Above), ( member(Above-C, Places), Above < R ), Level),
              Level =< Most,
              nth1(Level, Inward, Labels),
              filled_cells(Labels, [_, _|_]),
              (   Side == top -> true ; label_row(Labels, Inward) -> true ; memberchk(blank, Labels) ),
              forall(( nth1(Outer, Inward, Row), Outer < Level ), ( has_spans(Row, Labels) ; \+ has_amount(Row) )) ),
            Found),
    sort(Found, Distinct),
    member(Levels, Distinct).

% Rows of labels end where the numbers start, or, over words, with the first row that has no spans.
label_levels(Rows, Levels) :-
    most_levels(Most),
    between(1, Most, Levels),
    length(Top, Levels),
    append(Top, Body, Rows),
    Body = [Next|_],
    last(Top, Innermost),
    append(Outer, [Innermost], Top),
    filled_cells(Innermost, [_, _|_]),
    forall(member([_|Labels], Outer), \+ empty_row(Labels)),
    (   forall(member(Row, Top), ( label_row(Row, Body) ; Row \== Innermost, has_spans(Row, Innermost) )),
        \+ label_row(Next, Body)
    ->  true
    ;   Outer \== [],
        forall(member(Row, Outer), has_spans(Row, Innermost)),
        repeats_a_label(Innermost),
        \+ ( member(Cell, Innermost), cell_kind(Cell, number) )
    ).

label_row(Row, Body) :-
    column_contents(table(Row, Body), Contents),
    findall(Cell, ( nth1(Index, Contents, number), nth1(Index, Row, Cell), Cell \== blank ), Cells),
    Cells \== [],
    \+ has_amount(Cells),
    \+ forall(member(Cell, Cells), placeholder(Cell)).

% A year is a label, and so is 65+.
has_amount(Cells) :-
    member(Cell, Cells),
    cell_kind(Cell, number),
    cell_text(Cell, Text),
    \+ sub_string(Text, _, 1, 0, "+"),
    \+ label_kind(Text, year),
    !.

has_spans(Row, Inner) :-
    findall(Text, member(cell(Text, _, _, _), Row), Texts),
    sort(Texts, Distinct),
    length(Distinct, Count),
    exclude(==(blank), Inner, Filled),
    length(Filled, Under),
    3*Count =< 2*Under.

repeats_a_label(Row) :- findall(Text, member(cell(Text, _, _, _), Row), Texts), \+ is_set(Texts).

% Of the ways to spread the outer labels, those that give different headers, cheapest where none is left without.
header_step(_, _, Side, 1, Step, 0) :- !, ( Side == top -> Step = set_header(1) ; Step = set_header(Side, 1, forward) ).
header_step(Table, Clues, Side, Levels, Step, Cost) :-
    findall(Texts-(Own-Direction),
            ( member(Direction-Base, [forward-0, backward-0.3, evenly-0.4, centered-0.5]),
              apply_operator(set_header(Side, Levels, Direction), Table, Headed),
              value_labels(Headed, Texts),
              spread_cost(Texts, Base, Own) ),
            Found),
    likely_direction(Found, Clues, Direction, Cost),
    (   Side-Direction == top-forward -> Step = set_header(Levels) ; Step = set_header(Side, Levels, Direction) ).

value_labels(Table, Texts) :-
    Table = table(Header, _),
    column_contents(Table, Contents),
    (   memberchk(number, Contents) -> Wanted = number ; true ),
    findall(Line, ( nth1(Index, Contents, Wanted), nth1(Index, Header, Labels), maplist(cell_text, Labels, Line) ), Texts).

% Labels are well spread if none is missing and no two lines are the same.
spread_cost(Lines, Base, Cost) :-
    exclude(maplist(==("")), Lines, Labelled),
    (   is_set(Labelled) -> Twice = 0 ; Twice = 0.6 ),
    (   member(Line, Labelled), memberchk("", Line), \+ last(Line, "") -> Bare = 0.7 ; Bare = 0 ),
    Cost is Base + Twice + Bare.

likely_direction(Found, Clues, Direction, Cost) :-
    msort(Found, Sorted),
    sort(1, @<, Sorted, Distinct),
    pairs_values(Distinct, Choices),
    keysort(Choices, [Least-Best|Others]),
    (   Direction = Best, Cost = 0
    ;   Clues \== none, member(Own-Direction, Others), Cost is 0.3 + Own - Least
    ).

%!  unpivoting(+Table, +Clues, -Steps, -Cost) is nondet.
%
%   Steps fold Table, after lifting its subtitles or spreading its row labels if it has several levels of them.

unpivoting(Table, Clues, [Lift|Steps], Cost) :-
    once(marked_subtitle(Clues, Table, Index)),
    column_reference(Table, Index, Column),
    Lift = lift_subtitles(alone(Column), 1),
    apply_operator(Lift, Table, Lifted),
    folding_steps(Lifted, Clues, Steps, Own),
    Cost is Own + 0.9.
unpivoting(Table, Clues, Steps, Cost) :- folding_steps(Table, Clues, Steps, Cost).

folding_steps(Table, Clues, Steps, Cost) :-
    (   folding(Table, Clues, Fold, Ids, Own)
    ;   grouping(Table, Clues, Fold, Base),
        Table = table(_, Rows),
        (   inward(bottom, Rows, [Last|_]), filled_cells(Last, [_]) -> Own is Base + 1 ; Own = Base ),      % a note would make a row for each group
        column_contents(Table, Contents),
        findall(Index, ( nth1(Index, Contents, text), Index =< 3 ), Ids)
    ),
    findall(Extra-Spread, row_labels(Table, Clues, Ids, Spread, Extra), Spreads),
    (   member(Extra-Spread, Spreads), Steps = [Spread, Fold], Cost is Own + Extra
    ;   Steps = [Fold],
        \+ ( marked_subtitle(Clues, Table, Index), memberchk(Index, Ids) ),
        (   member(Extra-_, Spreads), Extra < 0.5 -> Cost is Own + 0.7 ; Cost = Own )
    ).

% A subtitle that is marked or, with no clues, opens the table. A fold would lose it, or leave it in a row of its own.
marked_subtitle(none, table(_, Rows), Index) :-
    inward(top, Rows, [First, Second|_]),
    filled_cells(First, [Cell]),
    filled_cells(Second, [_, _|_]),
    once(nth1(Index, First, Cell)).
marked_subtitle(Clues, table(_, Rows), Index) :-
    ( Clues = colors(Sets) ; Clues = rows(Sets) ),
    member(Row, Rows),
    filled_cells(Row, [cell(Text, Id, _, _)]),
    once(( member(Set, Sets), ( memberchk(Id, Set) ; memberchk(Text, Set) ) )),
    once(nth1(Index, Row, cell(_, _, _, _))).

% The levels of the row labels go from the sparsest column to the fullest.
row_labels(Table, Clues, Ids, spread_row_labels(Columns, Direction), Cost) :-
    Table = table(Header, Rows),
    findall(Count-Index,
            ( member(Index, Ids), \+ nth1(Index, Header, [cell(_, none, _, _)]), filled_count(Rows, Index, Count), Count > 0 ),
            Counts),
    keysort(Counts, Ranked),
    last(Ranked, Most-_),
    findall(Index, ( member(Count-Index, Ranked), 3*Count =< 2*Most, \+ measured(Rows, Index) ), Outer),
    Outer \== [],
    memberchk(Most-Innermost, Ranked),
    append(Outer, [Innermost], Levels),
    maplist(picked(Levels), Rows, Lines),
    findall(Texts-(Own-Way),
            ( member(Way-Base, [forward-0, backward-0.3, evenly-0.4, centered-0.5]),
              spread_labels(Way, Lines, Spread),
              maplist(maplist(cell_text), Spread, Texts),
              spread_cost(Texts, Base, Own) ),
            Found),
    likely_direction(Found, Clues, Direction, Extra),
    maplist(column_reference(Table), Levels, Columns),
    (   nested(Table, Levels, Lines, Found) -> Cost is 0.2 + Extra ; Cost is 1.0 + Extra ).

% The columns have no names, or a few labels stand left of the others, or only the spread labels tell the rows apart.
nested(_, Levels, Lines, _) :-
    sort(Levels, Levels),
    Levels = [First|_], First =< 2,
    findall(Text, member([cell(Text, _, _, _)|_], Lines), Labelled),
    length(Labelled, Few), length(Lines, Many),
    Few > 1, 2*Few =< Many,
    !.
nested(table(Header, _), Levels, _, _) :- picked(Levels, Header, Names), maplist(empty_row, Names), !.
nested(_, _, Lines, Found) :-
    maplist(last, Lines, Inner),
    repeats_a_label(Inner),
    once(( member(Texts-_, Found), exclude(maplist(==("")), Texts, Labelled), is_set(Labelled) )).

% A gap among amounts is a missing amount.
measured(Rows, Index) :-
    maplist(picked([Index]), Rows, Cells),
    column_contents(table([[]], Cells), [number]),
    member([cell(Text, _, number, _)], Cells),
    \+ sub_string(Text, _, 1, 0, "+"),
    label_kind(Text, other).

filled_count(Rows, Index, Count) :- aggregate_all(count, ( member(Row, Rows), nth1(Index, Row, cell(_, _, _, _)) ), Count).
