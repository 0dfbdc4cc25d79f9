:- module(cellogic_wrangle_lines,
          [ empty_row/1,                % +Row
            lone_cell/3,                % +Row, -Index, -Cell
            placeholder/1,              % +Cell
            blank_pattern/2,            % +Cells, -Pattern
            split_rows/3,               % :Opens, +Rows, -Groups
            grouped_by/3,               % +Indexes, +Rows, -Groups
            chunks/3,                   % +Length, +Items, -Chunks
            colored_places/3,           % +Clues, +Table, -Colors
            typed_rows/2,               % +Clues, -Rows
            early_cost/2,               % +Table, -Cost
            column_term/1,              % @Term
            columns_term/1              % @Term
          ]).
:- use_module(library(apply), [foldl/5, maplist/2, maplist/3]).
:- use_module(library(lists), [append/3, member/2, nth1/3]).
:- use_module(library(ordsets), [ord_union/2]).
:- use_module(library(pairs), [group_pairs_by_key/2, pairs_values/2]).
:- use_module(grid, [cell_kind/2, cell_text/2, picked/3]).
:- set_prolog_flag(optimise, true).
:- meta_predicate split_rows(1, +, -).

/** <module> What the operators on rows ask about a row, and about the clues */

%!  empty_row(+Row) is semidet.

empty_row(Row) :- \+ memberchk(cell(_, _, _, _), Row).

%!  lone_cell(+Row, -Index, -Cell) is semidet.
%
%   Cell is all that Row holds. It may be merged, or be spelled out in each of three or more columns.

lone_cell(Row, Index, Cell) :- lone_cell(Row, 1, Index, Cell).

lone_cell([First|Row], Here, Index, Cell) :-
    (   First == blank
    ->  Next is Here + 1, lone_cell(Row, Next, Index, Cell)
    ;   First = cell(Text, Source, _, _),
        (   only_source(Row, Source) -> true
        ;   Here =:= 1, Row = [_, _|_], only_text(Row, Text), cell_kind(First, text), \+ placeholder(First)
        ),
        Index = Here, Cell = First
    ).

only_source([], _).
only_source([Cell|Row], Source) :-
    ( Cell == blank -> true ; integer(Source), arg(2, Cell, Source) ),
    only_source(Row, Source).

only_text([], _).
only_text([cell(Text, _, _, _)|Row], Text) :- only_text(Row, Text).

%!  placeholder(+Cell) is semidet.
%
%   Cell is blank, or only says that there is no value.

placeholder(blank).
placeholder(cell(Text, _, _, _)) :-
    (   split_string(Text, "", "-\u2013\u2014_=.* ", [""]) -> true
    ;   string_length(Text, Length), Length =< 4,
        string_lower(Text, Lower),
        memberchk(Lower, ["n/a", "na", "n.a.", "#n/a", "nan", "null"])
    ).

%!  blank_pattern(+Cells, -Pattern) is det.
%
%   Pattern has 0 for each blank cell and 1 for each other.

blank_pattern([], []).
blank_pattern([Cell|Cells], [Bit|Bits]) :- ( Cell == blank -> Bit = 0 ; Bit = 1 ), blank_pattern(Cells, Bits).

%!  split_rows(:Opens, +Rows, -Groups) is det.
%
%   A group begins at the first row, and at each row for which Opens holds.

split_rows(_, [], []) :- !.
split_rows(Opens, [Row|Rows], [[Row|Group]|Groups]) :-
    rest_of_group(Rows, Opens, Group, Rest),
    split_rows(Opens, Rest, Groups).

rest_of_group(Rows, Opens, Group, Rest) :-
    (   Rows = [Row|Later], \+ call(Opens, Row)
    ->  Group = [Row|More], rest_of_group(Later, Opens, More, Rest)
    ;   Group = [], Rest = Rows
    ).

%!  grouped_by(+Indexes, +Rows, -Groups) is det.
%
%   The rows of a group have the same texts at Indexes. Groups and their rows keep their order.

grouped_by(Indexes, Rows, Groups) :-
    trie_new(Known),
    foldl(group_number(Indexes, Known), Rows, Numbered, 0, _),
    keysort(Numbered, Sorted),
    group_pairs_by_key(Sorted, Pairs),
    pairs_values(Pairs, Groups).

group_number(Indexes, Known, Row, Number-Row, Count0, Count) :-
    picked(Indexes, Row, Cells),
    maplist(cell_text, Cells, Key),
    (   trie_lookup(Known, Key, Number) -> Count = Count0
    ;   Count is Count0 + 1, Number = Count, trie_insert(Known, Key, Number)
    ).

%!  chunks(+Length, +Items, -Chunks) is semidet.
%
%   Fails unless Items divide evenly into Chunks of Length.

chunks(_, [], []) :- !.
chunks(Length, Items, [Chunk|Chunks]) :- length(Chunk, Length), append(Chunk, Rest, Items), chunks(Length, Rest, Chunks).

%!  colored_places(+Clues, +Table, -Colors) is det.
%
%   Colors has, for each color, the sorted pairs `Row-Column` where its cells first stand among the rows.

colored_places(colors(Sets), table(_, Rows), Colors) :-
    !,
    ord_union(Sets, Colored),
    findall(Id-(R-C), ( nth1(R, Rows, Row), colored_cell(Row, Colored, 1, C, Id) ), Found),
    maplist(places(Found), Sets, Colors).
colored_places(_, _, []).

colored_cell([Cell|Cells], Colored, Here, Index, Id) :-
    (   Cell = cell(_, Id, _, _), memberchk(Id, Colored), Index = Here
    ;   Next is Here + 1, colored_cell(Cells, Colored, Next, Index, Id)
    ).

places(Found, Set, Places) :- findall(Place, ( member(Id, Set), memberchk(Id-Place, Found) ), All), sort(All, Places).

%!  typed_rows(+Clues, -Rows) is semidet.

typed_rows(rows(Rows), Rows).
typed_rows(exact(Rows), Rows).

%!  early_cost(+Table, -Cost) is det.
%
%   What it costs to copy labels about before the header is set and its repeats are
%   dropped: the step cannot name its columns, and takes the header for data.

early_cost(table(Header, Rows), Cost) :-
    (   \+ memberchk([_|_], Header) -> Cost = 0.4
    ;   Header = [[cell(First, _, _, _)], [cell(Second, _, _, _)]|_],
        memberchk([cell(First, _, _, _), cell(Second, _, _, _)|_], Rows)
    ->  Cost = 1
    ;   Cost = 0
    ).

%!  column_term(@Term) is semidet.
%!  columns_term(@Term) is semidet.

column_term(Term) :- nonvar(Term), ( Term = named(Name) -> string(Name) ; Term = at(N), integer(N) ).

columns_term(Term) :-
    nonvar(Term),
    ( Term = all_but(Columns) -> true ; Columns = Term ),
    is_list(Columns),
    maplist(column_term, Columns).
