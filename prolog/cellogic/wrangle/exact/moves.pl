:- module(cellogic_exact_moves,
          [ move/5,                     % +Target, +Steps, +Table, -Move, -Cost
            extent_after/3              % +Operator, +Extent0, -Extent
          ]).
:- use_module(library(apply), [exclude/3, foldl/4, maplist/2, maplist/3]).
:- use_module(library(lists), [append/3, last/2, member/2, memberchk/2, nth1/3, numlist/3, reverse/2, subtract/3]).
:- use_module(library(solution_sequences), [distinct/2, limit/2]).
:- use_module('../derivation', [column_from_left/3, split_step/4]).
:- use_module('../grid').
:- use_module('../library', []).
:- use_module('../operators', [proposed_operator/4]).
:- use_module(target, [cell_use/3, lacking_values/3, target_rows/2, target_size/3]).
:- set_prolog_flag(optimise, true).

/** <module> The steps worth trying on the way to a whole wanted output

A move is one operator, or a few that only pay off together. Moves are aimed by
which cells the output uses, and by how many rows it has. A sample is small, so
counting fits it by chance more often than content does, and costs more.
*/

%!  move(+Target, +Steps, +Table, -Move:list, -Cost) is nondet.
%
%   Steps have led to Table.

move(Target, _, Table, Move, Cost) :-
    target_rows(Target, Wanted),
    proposed_operator(Table, exact(Wanted), Proposal, Own),
    ( is_list(Proposal) -> Move = Proposal ; Move = [Proposal] ),
    Cost is max(0.1, Own) + 0.2.
move(Target, Steps, Table, Move, Cost) :-
    Table = table(Header, Rows),
    length(Rows, Height),
    length(Header, Width),
    target_size(Target, Wanted, _),
    maplist(maplist(cell_use(Target)), Rows, Uses),
    transposed(Uses, ColumnUses),
    findall(Index, ( nth1(Index, ColumnUses, Own), \+ maplist(==(none), Own) ), Used),
    transposed(Rows, Cells),
    maplist(maplist(cell_text), Cells, Columns),
    Scene = scene(Table, Height, Width, Wanted, Uses, Used, Columns),
    (   header_move(Scene, Steps, Move, Cost)
    ;   row_move(Scene, Move, Cost)
    ;   \+ foldl(extent_after, Steps, fixed, open), column_move(Scene, Move, Cost)
    ;   fill_move(Scene, Move, Cost)
    ;   Height < 3*Wanted + 3, fold_move(Scene, Move, Cost)
    ;   Height > 1, wrap_move(Scene, Move, Cost)
    ;   lacking_values(Target, Table, Lacking), text_move(Scene, Lacking, Move, Cost)
    ).

header_move(scene(Table, Height, _, _, Uses, _, _), Steps, Move, Cost) :-
    (   header_depth(Table, 0)
    ->  (   Height > 1,
            Table = table(_, [[_|Labels]|_]),
            Move = [set_header(1)],
            ( memberchk(blank, Labels) -> Cost = 1.5 ; Uses = [First|_], maplist(==(none), First) -> Cost = 0.3 ; Cost = 0.6 )
        ;   Height > 2, Move = [set_header(2)], Cost = 1.3
        )
    ;   \+ last(Steps, set_header(_)), Move = [header_as_rows], Cost = 0.8
    ).
header_move(_, Steps, [transpose_table], 1.3) :- \+ last(Steps, transpose_table).

% Dropping rows

row_move(scene(_, _, _, _, Uses, _, _), [skip_rows(End, Count)], Cost) :-
    (   End = top, Ordered = Uses, Base = 1.3 ; End = bottom, reverse(Uses, Ordered), Base = 1.6 ),
    append(Skipped, [Next|_], Ordered),
    length(Skipped, Count),
    between(1, 12, Count),
    ( Count =:= 1 -> true ; \+ maplist(==(none), Next), \+ ( member(Row, Skipped), memberchk(whole, Row) ) ),
    Cost is Base + 0.1*Count.
row_move(scene(_, Height, _, Wanted, _, _, _), [every_nth_row(Period, Place)], 2.6) :-
    Wanted > 1,
    Period is (Height + Wanted - 1) // Wanted,
    between(2, 30, Period),
    between(1, Period, Place).
row_move(scene(Table, Height, Width, Wanted, _, Used, Columns), [first_rows_by(Keys)], Cost) :-
    Height > Wanted,
    (   Width > 1, Keys = all_but([]), Cost = 1.8, transposed(Columns, Items)
    ;   member(Index, Used), nth1(Index, Columns, Items), references(Table, [Index], Keys), Cost = 2.3
    ),
    sort(Items, Distinct),
    length(Distinct, Wanted).
row_move(Scene, [Operator], Cost) :- filter(Scene, Operator, Cost).

filter(scene(_, _, _, _, _, _, _), _, _) :- fail.

% Dropping and moving cells

column_move(scene(Table, _, Width, _, _, Used, _), [keep_columns(all_but(Columns))], Cost) :-
    numlist(1, Width, Every),
    subtract(Every, Used, Unused),
    (   Unused \== [], Dropped = Unused, length(Unused, Count), Cost is 0.25 + 0.15*log(1 + Count)
    ;   between(2, 8, Width), member(Index, Every), Dropped = [Index], Dropped \== Unused, Cost = 1.1
    ),
    references(Table, Dropped, Columns).
column_move(scene(table(_, Rows), _, _, _, _, _, _), [close_gaps], 2) :-
    once(( member(Row, Rows), append(_, [blank, cell(_, _, _, _)|_], Row) )).

fill_move(scene(Table, _, _, _, _, Used, Columns), [fill_down(References)], Cost) :-
    findall(Index, ( member(Index, Used), nth1(Index, Columns, Texts), once(( append(_, [Text, ""|_], Texts), Text \== "" )) ),
            Gappy),
    (   append(Indexes, _, Gappy), Indexes = [_|_], Cost = 1
    ;   Gappy = [_|Later], limit(4, member(Index, Later)), Indexes = [Index], Cost = 1.3
    ),
    references(Table, Indexes, References).

% Making more rows

fold_move(scene(Table, _, Width, _, _, _, Columns), [Operator], Cost) :-
    \+ header_depth(Table, 0),
    Most is min(8, Width - 2),
    between(0, Most, Left),
    between(0, 2, Right),
    Left + Right =< Width - 2,
    findall(Index, between(1, Left, Index), Front),
    findall(Index, ( between(1, Right, Back), Index is Width + 1 - Back ), End),
    references(Table, Front, Leading),
    maplist(column_reference(Table), End, Trailing),
    append(Leading, Trailing, Ids),
    (   Operator = fold_columns(all_but(Ids)), Cost is 1.1 + 0.6*Right
    ;   once(( member(Texts, Columns), memberchk("", Texts) )), Right =:= 0, Operator = fold_with_gaps(all_but(Ids)), Cost = 1.5
    ).
fold_move(scene(Table, Height, Width, Wanted, _, _, Columns), [wrap_columns(Fixed, Count, Gaps)], Cost) :-
    Most is min(8, Width - 2),
    between(0, Most, Fixed),
    Half is (Width - Fixed + 1) // 2,
    between(1, Half, Count),
    Groups is (Width - Fixed + Count - 1) // Count,
    ( Count =< 3 -> true ; Groups*Height >= Wanted, (Width - Fixed + 1) mod Count =< 1 ),
    (   Gaps = skip, Extra = 0
    ;   Groups*Height =:= Wanted, once(( member(Texts, Columns), memberchk("", Texts) )), Gaps = keep, Extra = 0.3
    ),
    ( (Width - Fixed) mod Count =:= 0 -> Short = 0 ; Short = 1 ),
    ( header_depth(Table, 0) -> Base = 1.3 ; Base = 1.5 ),
    Cost is Base + 0.2*log(Count) + Extra + Short.

% Making fewer rows

wrap_move(scene(_, Height, _, Wanted, _, _, _), [wrap_rows(Count)], Cost) :-
    distinct(Count,
             (   Count is (Height + Wanted - 1) // Wanted, Cost = 2
             ;   between(2, 6, Count), Height mod Count =:= 0, Cost = 2.4
             )),
    Count > 1,
    Count < Height + 1.
wrap_move(scene(_, _, _, Wanted, _, _, _), [join_all_rows], Cost) :- ( Wanted =:= 1 -> Cost = 1.6 ; Cost = 2.8 ).
wrap_move(scene(Table, Height, _, Wanted, _, Used, Columns), [gather_rows(Keys, Repeat)], Cost) :-
    Height > Wanted,
    findall(Index, ( nth1(Index, Columns, Texts), group_count([Texts], Count), Count < Height, Count =< Wanted ), Repeating),
    (   member(Index, Repeating), Indexes = [Index], Extra = 0.05
    ;   append(Indexes, _, Used), Indexes = [_, _|_], Extra = 0
    ;   findall(Index, ( member(Index, Repeating), memberchk(Index, Used) ), Indexes), Indexes = [_, _|_], Extra = 0.2
    ),
    picked(Indexes, Columns, Keyed),
    group_count(Keyed, Wanted),
    references(Table, Indexes, Keys),
    (   Repeat = once, Cost is 1.5 + Extra ; Repeat = each, Cost is 1.8 + Extra ).
wrap_move(scene(Table, Height, Width, _, _, Used, Columns), Move, Cost) :-
    between(2, 12, Width),
    nth1(Key, Columns, Texts),
    exclude(==(""), Texts, Names),
    sort(Names, Distinct),
    length(Distinct, Count),
    length(Names, Named),
    Count > 1, Count < Named, Named*2 > Height,
    member(Value, Used),
    Value \== Key,
    numlist(1, Width, Every),
    subtract(Every, [Key|Used], Unused),
    ( Value > Key -> Cost = 1.3 ; Cost = 1.6 ),
    (   Unused == []
    ->  references(Table, [Key, Value], [KeyColumn, ValueColumn]), Move = [pivot(KeyColumn, ValueColumn)]
    ;   references(Table, Unused, Dropped),
        subtract(Every, Unused, Kept),
        Table = table(Header, _),
        picked(Kept, Header, Narrow),
        maplist(place_in(Kept), [Key, Value], Places),
        references(table(Narrow, []), Places, [KeyColumn, ValueColumn]),
        Move = [keep_columns(all_but(Dropped)), pivot(KeyColumn, ValueColumn)]
    ).

group_count(Columns, Count) :- transposed(Columns, Rows), sort(Rows, Distinct), length(Distinct, Count).

place_in(Indexes, Index, Place) :- once(nth1(Place, Indexes, Index)).

% Text

text_move(scene(Table, Height, _, Wanted, _, _, _), Lacking, Move, Cost) :-
    split_step(Table, Lacking, Split, Cost),
    (   Move = [Split]
    ;   Height < Wanted, Split = split_column(Column, Separator, every), Move = [explode([Column], Separator)]
    ).

references(Table, Indexes, Columns) :- maplist(column_from_left(Table), Indexes, Columns).

%!  extent_after(+Operator, +Extent0, -Extent) is det.
%
%   Extent is `open` if a larger sheet will give more columns, `loose` if it may, and else `fixed`.

extent_after(Operator, Extent0, Extent) :-
    (   opens(Operator) -> Extent = open
    ;   Extent0 == fixed, loosens(Operator) -> Extent = loose
    ;   closes(Operator) -> Extent = fixed
    ;   Extent = Extent0
    ).

opens(gather_rows(_, _)).
opens(join_all_rows).

loosens(pivot(_, _)).
loosens(transpose_table).
loosens(split_column(_, _, every)).
loosens(close_gaps).

closes(fold_columns(_, _)).
closes(wrap_columns(_, _, _)).
closes(fold_columns(_)).
closes(fold_with_gaps(_)).
