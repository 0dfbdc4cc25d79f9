:- module(cellogic_wrangle_blocks,
          [ stack_blocks/5,             % +Titles, +Levels, +Labels, +Table, -Result
            stack_blocks/6              % +Titles, +Levels, +Labels, +Steps, +Table, -Result
          ]).
:- use_module(library(apply), [exclude/3, foldl/4, foldl/5, include/3, maplist/2, maplist/3, maplist/4]).
:- use_module(library(lists), [append/2, append/3, last/2, is_set/1, list_to_set/2, member/2, nth1/3, reverse/2, same_length/2]).
:- use_module(library(pairs), [pairs_keys/2, pairs_values/2]).
:- use_module('../../support/sets', [first/3]).
:- use_module('../grid').
:- use_module('../lines', [chunks/3, empty_row/1, placeholder/1]).
:- use_module('../operators', [apply_operator/3, operator_english/2, operator_family/0]).
:- use_module(crosstab/labels).
:- use_module(crosstab/proposals, [then_unpivoting/6, unpivoting/4]).
:- use_module(headers, [set_header/3]).
:- set_prolog_flag(optimise, true).
:- operator_family.

/** <module> Stack the like tables of one sheet

Empty columns cut the sheet into panels, and header rows cut a panel into blocks.
A block is `block(TitleCells, Table)`.
*/

operator(stack_blocks(Titles, Levels, Labels), English) :-
    ground(Titles-Labels), integer(Levels), Levels > 0,
    memberchk(Labels-Start, [same-"stack the blocks that repeat the header", own-"stack the blocks, each under its own header"]),
    (   Levels =:= 1 -> Depth = [] ; Depth = ["of", Levels, "rows"] ),
    title_english(Titles, With),
    append([Start|Depth], With, English).
operator(stack_blocks(Titles, Levels, Labels, Steps), English) :-
    operator(stack_blocks(Titles, Levels, Labels), Stack),
    is_list(Steps),
    maplist(step_english, Steps, Each),
    append([["in each block,"]|Each], Start),
    append(Start, Stack, English).

step_english(Step, English) :- operator_english(Step, Own), append(Own, ["and then"], English).

title_english(above(0), []).
title_english(above(1), ["with the title above each as a column"]).
title_english(above(Count), ["with the", Count, "titles above each as columns"]) :- integer(Count), Count > 1.
title_english(corner, ["with the title in the corner of each as a column"]).

%!  stack_blocks(+Titles, +Levels, +Labels, +Table, -Result) is semidet.
%
%   Result has the rows of every block in reading order, after its titles, which are
%   `above(Count)` it or in its `corner`. Columns are matched by name. A block starts at
%   a header of Levels rows. That repeats the first if Labels is `same`; if it is `own`,
%   it may also be a row of words after a title or over numbers. Notes around blocks are dropped.

stack_blocks(Titles, Levels, Labels, Table, Result) :-
    sheet_blocks(Titles, Levels, Labels, Table, Blocks),
    stacked(Blocks, Result).

%!  stack_blocks(+Titles, +Levels, +Labels, +Steps, +Table, -Result) is semidet.
%
%   Runs Steps on each block first. A fold then gives each value the labels of its own block.

stack_blocks(Titles, Levels, Labels, Steps, Table, Result) :-
    sheet_blocks(Titles, Levels, Labels, Table, Blocks),
    foldl(reshaped(Steps), Blocks, Reshaped, _, _),
    stacked(Reshaped, Result).

% Made columns are named after what they hold, so the first block names them for all.
reshaped(Steps, block(Titles, Table), block(Titles, table(Header, Rows)), Header, Header) :-
    apply_operator(Steps, Table, table(Own, Rows)),
    (   var(Header) -> Header = Own ; same_length(Header, Own) ).

sheet_blocks(Titles, Levels, Labels, Table, Blocks) :-
    header_depth(Table, 0),
    Table = table(_, Rows),
    panels(Rows, Panels),
    Panels = [First|_],
    first_header(First, Header),
    label_texts(Header, Texts),
    foldl(panel_blocks(layout(Titles, Levels, Labels, Texts)), Panels, Placed, []),
    keysort(Placed, Ordered),
    pairs_values(Ordered, Found),
    foldl(inherited_titles, Found, Blocks, [], _).

% A panel of one column is a note in the margin.
panels(Rows, Panels) :-
    Rows = [First|_],
    findall(_, member(_, First), Used),
    maplist(mark_used(Used), Rows),
    findall(Index, ( nth1(Index, Used, Mark), nonvar(Mark) ), Indexes),
    adjacent_runs(Indexes, Runs),
    include(wide, Runs, Wide),
    foldl(panel(Rows), Wide, Panels, []).

wide([_, _|_]).

panel(Rows, Indexes, Panels, Tail) :-
    maplist(picked(Indexes), Rows, Panel),
    (   first_header(Panel, Header), period(Header, Period)
    ->  chunks(Period, Indexes, Pieces), maplist(columns_at(Rows), Pieces, Own), append(Own, Tail, Panels)
    ;   Panels = [Panel|Tail]
    ).

columns_at(Rows, Indexes, Panel) :- maplist(picked(Indexes), Rows, Panel).

% Blocks may touch, if their headers are the same but for the corner, or each start with an empty one.
period(Header, Period) :-
    Header = [_, cell(Text, _, _, _)|Later],
    once(nth1(Period, Later, cell(Text, _, _, _))),
    Period > 1,
    chunks(Period, Header, Pieces),
    maplist(label_texts, Pieces, Texts),
    sort(Texts, [_]).
period([blank|Labels], Period) :-
    once(nth1(Period, Labels, blank)),
    Period > 2,
    chunks(Period, [blank|Labels], Pieces),
    forall(member([Corner|Own], Pieces), ( Corner == blank, \+ memberchk(blank, Own) )).

mark_used(Used, Row) :- mark_used(Row, blank, Used).

mark_used([], _, []).
mark_used([Cell|Cells], Before, [Mark|Marks]) :-
    (   ( nonvar(Mark) ; Cell == blank ; Cell == Before ) -> true ; Mark = used ),
    mark_used(Cells, Cell, Marks).

adjacent_runs([], []).
adjacent_runs([Index|Indexes], Runs) :-
    adjacent_runs(Indexes, Later),
    (   Later = [[Next|Run]|Others], Next =:= Index + 1 -> Runs = [[Index, Next|Run]|Others] ; Runs = [[Index]|Later] ).

% The first row that is about as full as the next, which titles and outer labels are not.
first_header([Row, Next|Rows], Header) :-
    filled_cells(Row, Cells),
    past_corner(Row, Next, Under),
    filled_cells(Under, Below),
    length(Cells, Count),
    length(Below, More),
    (   Count >= 2, ( Count >= More ; 2*Count > More, member(Cell, Below), cell_kind(Cell, number) ), \+ captioned(Cells)
    ->  Header = Row
    ;   first_header([Next|Rows], Header)
    ).

past_corner(Row, Next, Under) :- ( Row = [blank|Cells] -> Next = [_|Rest], past_corner(Cells, Rest, Under) ; Under = Next ).

label_texts([_|Labels], Texts) :- findall(Text, member(cell(Text, _, _, _), Labels), Texts).

panel_blocks(Layout, Panel, Placed, Tail) :-
    sections(Panel, 1, Layout, [], Before, Sections),
    Sections \== [],
    blocks(Sections, Before, Layout, Placed, Tail).

% Rows gives the rows Before the first header, and `section(Number, Header, Body)` for each. Both run upward.
sections([], _, _, Before, Before, []).
sections([Row|Rows], Number, Layout, Seen, Before, Sections) :-
    Next is Number + 1,
    (   header_row(Layout, Row, Seen, Rows)
    ->  Before = Seen,
        Sections = [section(Number, Row, Body)|More],
        body(Rows, Next, Layout, Body, More)
    ;   sections(Rows, Next, Layout, [Row|Seen], Before, Sections)
    ).

body([], _, _, [], []).
body([Row|Rows], Number, Layout, Body, Sections) :- Next is Number + 1, sections(Rows, Next, Layout, [Row], Body, Sections).

header_row(layout(_, _, _, Texts), [_|Cells], _, _) :- repeats(Cells, Texts), !.
header_row(layout(_, _, own, _), Row, Seen, [Next|_]) :-
    (   Seen = [Above|_] -> filled_cells(Above, Cells), ( \+ wide(Cells) -> true ; words_among_numbers(Row, Next) ) ; true ),
    first_header([Row, Next], _),
    \+ ( member(Cell, Row), cell_kind(Cell, number), cell_text(Cell, Text), \+ label_kind(Text, year) ).

words_among_numbers([_|Labels], [_|Values]) :-
    Labels = [_, _|_],
    maplist(word_over_number, Labels, Values, Texts),
    is_set(Texts).

word_over_number(Label, Value, Text) :- cell_kind(Label, text), cell_kind(Value, number), cell_text(Label, Text).

% A later block may have a column more or less. Small numbers recur by chance, so they must all be there.
repeats(Cells, Texts) :-
    once(( member(cell(First, _, _, _), Cells) )),
    memberchk(First, Texts),
    label_texts([blank|Cells], Own),
    (   Own == Texts
    ->  true
    ;   include(shared_label(Texts), Own, Shared),
        is_set(Shared),
        maplist(length, [Shared, Own], [Count, Length]),
        2*Count > Length, Count > 1
    ).

shared_label(Texts, Text) :- memberchk(Text, Texts), \+ label_kind(Text, number).

blocks([], _, _, Placed, Placed).
blocks([Section|Sections], Before, Layout, Placed, Tail) :-
    top_of_block(Layout, Section, Before, Titles, Top, _),
    blocks(Sections, Section, Titles, Top, Layout, Placed, Tail).

% The end of each section holds the titles of the next.
blocks(Sections, section(Number, _, Upward), Titles, Top, Layout, [Number-block(Titles, Table)|Placed], Tail) :-
    (   Sections = [Next|Later]
    ->  top_of_block(Layout, Next, Upward, NextTitles, NextTop, Own),
        blocks(Later, Next, NextTitles, NextTop, Layout, Placed, Tail)
    ;   Own = Upward, Placed = Tail
    ),
    without_notes(Own, Kept),
    exclude(empty_row, Kept, Filled),
    reverse(Filled, Body),
    append(Top, Body, Rows),
    Top = [First|_],
    findall([], member(_, First), Header),
    arg(2, Layout, Levels),
    \+ ( append(_, [Row, Under|_], Body), other_header(Row, Under) ),
    set_header(Levels, table(Header, Rows), Table).

% Labels over numbers, which would pass for data, start a block that does not repeat the header.
other_header([_|Labels], [_|Values]) :-
    exclude(==(blank), Labels, [First, Second|More]),
    maplist(series_or_word, [First, Second|More]),
    exclude(==(blank), Values, [Value|Others]),
    forall(member(Cell, [Value|Others]), cell_kind(Cell, number)),
    \+ maplist(series_or_word, [Value|Others]),
    label_texts([blank|Labels], Texts),
    is_set(Texts).

series_or_word(Cell) :-
    \+ placeholder(Cell),
    (   cell_kind(Cell, number) -> cell_text(Cell, Text), string_length(Text, 4), label_kind(Text, year) ; true ).

top_of_block(layout(Where, Levels, _, _), section(_, Header, _), Upward, Titles, Top, Rest) :-
    Outer is Levels - 1,
    length(Above, Outer),
    append(Above, Higher, Upward),
    \+ ( member(Row, Above), empty_row(Row) ),
    reverse([Header|Above], Rows),
    (   Where = above(Count)
    ->  titles(Count, Higher, Nearest, Rest), reverse(Nearest, Titles), Top = Rows
    ;   Rows = [[Title|Labels]|Lower], Titles = [Title], Top = [[blank|Labels]|Lower], Rest = Higher
    ),
    \+ last(Titles, blank).

titles(0, Rows, [], Rows) :- !.
titles(Count, Rows, [Title|Titles], Rest) :-
    Left is Count - 1,
    (   after_blanks(Rows, [Row|Higher]), title(Row, Higher, Title)
    ->  titles(Left, Higher, Titles, Rest)
    ;   Title = blank, titles(Left, Rows, Titles, Rest)
    ).

after_blanks(Rows, Rest) :- ( Rows = [Row|More], empty_row(Row) -> after_blanks(More, Rest) ; Rest = Rows ).

% A title is alone in its row, or follows a caption, as in "Region: | North".
title(Row, Higher, Title) :-
    filled_cells(Row, Cells),
    (   Cells = [Title] -> true
    ;   Cells = [_, Title], ( captioned(Cells) -> true ; Row = [_, _, _|_], \+ ( Higher = [Above|_], filled_cells(Above, [_, _, _|_]) ) )
    ).

without_notes(Upward, Kept) :-
    (   after_blanks(Upward, Rows), after_notes(Rows, [Gap|Higher]), empty_row(Gap)
    ->  without_notes(Higher, Kept)
    ;   Kept = Upward
    ).

after_notes(Rows, Rest) :- ( Rows = [Row|More], filled_cells(Row, [_]) -> after_notes(More, Rest) ; Rest = Rows ).

% An outer title holds until the next.
inherited_titles(block(Own, Table), block(Titles, Table), Earlier, Titles) :-
    (   Earlier == [] -> Titles = Own ; maplist(own_or_earlier, Own, Earlier, Titles) ).

own_or_earlier(Own, Earlier, Title) :- ( Own == blank -> Title = Earlier ; Title = Own ).

stacked(Blocks, table(Header, Rows)) :-
    maplist(named_columns, Blocks, Named),
    append(Named, Every),
    pairs_keys(Every, Repeated),
    list_to_set(Repeated, Names),
    maplist(first_labels(Every), Names, Labels),
    maplist(arg(1), Blocks, Titles),
    transposed(Titles, TitleColumns),
    key_header(TitleColumns, "title", Labels, Both),
    append(Labels, TitleLabels, Both),
    append(TitleLabels, Labels, Header),
    foldl(block_rows(Names), Blocks, Named, Rows, []).

% Columns of one name are told apart by their order.
named_columns(block(_, table(Header, Rows)), Named) :-
    findall(Name-(Index-Labels),
            ( nth1(Index, Header, Labels),
              \+ ( empty_row(Labels), forall(member(Row, Rows), nth1(Index, Row, blank)) ),
              column_name(Labels, Own), string_lower(Own, Name) ),
            Columns),
    foldl(numbered, Columns, Named, [], _).

numbered(Name-Column, (Name-Number)-Column, Seen, [Name-Number|Seen]) :-
    (   memberchk(Name-Earlier, Seen) -> Number is Earlier + 1 ; Number = 1 ).

first_labels(Columns, Name, Labels) :- memberchk(Name-(_-Labels), Columns).

block_rows(Names, block(Titles, table(_, Own)), Named, Rows, Tail) :-
    maplist(place(Named), Names, Indexes),
    foldl(block_row(Titles, Indexes), Own, Rows, Tail).

place(Named, Name, Place) :- ( memberchk(Name-(Index-_), Named) -> Place is Index + 1 ; Place = 1 ).

block_row(Titles, Places, Own, [Row|Rows], Rows) :- picked(Places, [blank|Own], Cells), append(Titles, Cells, Row).

propose(Table, Clues, Steps, Cost) :-
    stacking(Table, Stack, Blocks, Own),
    (   Steps = Stack, Cost = Own
    ;   Clues = colors(_), then_unpivoting([Stack], Own, Table, Clues, Steps, Cost)     % colored in the first header
    ;   first(12, Blocks, Some),
        findall(Each-Fold, ( member(block(_, Block), Some), unpivoting(Block, Clues, Each, Fold) ), Found),
        msort(Found, Sorted),
        sort(1, @<, Sorted, Distinct),
        sort(2, @=<, Distinct, Ranked),
        first(3, Ranked, Best),
        member(Each-Fold, Best),
        Stack = stack_blocks(Titles, Levels, Labels),
        Steps = stack_blocks(Titles, Levels, Labels, Each),
        Cost is Own + Fold - 0.05
    ).

stacking(Table, stack_blocks(Titles, Levels, Labels), Blocks, Cost) :-
    header_depth(Table, 0),
    member(Labels-Base, [same-0.7, own-1.4]),
    sheet_blocks(above(0), 1, Labels, Table, Plain),
    Plain = [_, _|_],
    (   Labels == own -> \+ ( sheet_blocks(above(0), 1, same, Table, Same), same_length(Same, Plain) ) ; true ),
    member(Titles-Levels-Extra, [above(1)-1-0, corner-1-0, above(2)-1-0.1, above(0)-1-0.5, above(0)-2-0.3, above(1)-2-0.3, corner-2-0.3]),
    sheet_blocks(Titles, Levels, Labels, Table, Blocks),
    well_titled(Titles, Blocks),
    alike(Levels, Blocks),
    (   Titles == above(0), Table = table(_, Rows), append(_, [Row|Below], Rows), filled_cells(Row, [_]),
        after_blanks(Below, [Next|_]), Plain = [block(_, table([_, [cell(Label, _, _, _)]|_], _))|_], memberchk(cell(Label, _, _, _), Next)
    ->  Cost is Base + Extra + 1.5      % titles would be lost
    ;   Cost is Base + Extra
    ).

% Each level of titles tells some blocks apart.
well_titled(Titles, Blocks) :-
    maplist(arg(1), Blocks, Lines),
    transposed(Lines, Levels),
    forall(member(Cells, Levels), ( \+ memberchk(blank, Cells), maplist(cell_text, Cells, Texts), sort(Texts, [_, _|_]) )),
    (   Titles == corner -> true ; findall(Name, corner_name(Blocks, Name), Names), sort(Names, [_]) ).

corner_name(Blocks, Name) :- member(Block, Blocks), named_columns(Block, [(Name-_)-_|_]).

alike(Levels, Blocks) :-
    forall(member(block(_, table(Header, Rows)), Blocks),
           ( Rows \== [],
             (   Levels =:= 1 -> true
             ;   findall(Text, member([cell(Text, _, _, _)|_], Header), Outer), sort(Outer, [_, _|_]), \+ is_set(Outer)
             ) )).
