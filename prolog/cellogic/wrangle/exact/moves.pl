:- module(cellogic_exact_moves,
          [ move/5,                     % +Target, +Steps, +Table, -Move, -Cost
            extent_after/3              % +Operator, +Extent0, -Extent
          ]).
:- use_module(library(apply), [exclude/3, foldl/4, maplist/2, maplist/3]).
:- use_module(library(lists), [append/3, last/2, member/2, memberchk/2, nth1/3, numlist/3, subtract/3]).
:- use_module(library(solution_sequences), [distinct/2, limit/2]).
:- use_module('../derivation', [between_parts/4, split_step/4]).
:- use_module('../grid').
:- use_module('../library', []).
:- use_module('../operators', [proposed_operator/4]).
:- use_module(filters, [filter_move/3]).
:- use_module(scene, [references/3, table_scene/3]).
:- use_module(target, [lacking_values/3, target_rows/2]).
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
    \+ aimed_here(Proposal),
    ( is_list(Proposal) -> Move = Proposal ; Move = [Proposal] ),
    ( Proposal = pivot(_, _) -> Doubt = 1 ; Doubt = 0.2 ),      % its keys may not come twice
    Cost is max(0.1, Own) + Doubt.
move(Target, Steps, Table, Move, Cost) :-
    table_scene(Target, Table, Scene),
    Scene = scene(_, Height, _, Wanted, _, _, _),
    (   header_move(Scene, Steps, Move, Cost)
    ;   filter_move(Scene, Move, Cost)
    ;   foldl(extent_after, Steps, fixed, Extent), memberchk(Extent, [fixed, loose]), column_move(Scene, Move, Cost)
    ;   fill_move(Scene, Move, Cost)
    ;   Height < 3*Wanted + 3, fold_move(Scene, Move, Cost)
    ;   Height > 1, wrap_move(Scene, Move, Cost)
    ;   lacking_values(Target, Table, Lacking), text_move(Scene, Lacking, Move, Cost)
    ).

aimed_here(set_header(_)).
aimed_here(drop_rows(Which)) :- Which \== lone.
aimed_here(wrap_rows(_)).
aimed_here(wrap_records(all)).

header_move(scene(Table, Height, _, _, Uses, _, _), Steps, Move, Cost) :-
    (   header_depth(Table, 0)
    ->  Table = table(_, Rows),
        (   Height > 1, Rows = [First|Body], Uses = [Use|_], Move = [set_header(1)], label_cost(First, Use, Body, Cost)
        ;   Height > 2, Uses = [Upper, Lower|_], Move = [set_header(2)],
            ( maplist(==(none), Upper) -> Cost = 3 ; maplist(==(none), Lower) -> Cost = 1.5 ; Cost = 1.2 )
        )
    ;   \+ last(Steps, set_header(_)), Move = [header_as_rows], Cost = 0.8
    ).
header_move(_, Steps, [transpose_table], 1.3) :- \+ last(Steps, transpose_table).

% A first row that is unwanted, and has gaps or numbers like the last one, may be data that a rule should drop.
label_cost([Corner|Labels], Use, Body, Cost) :-
    last(Body, Last),
    maplist(cell_kind, [Corner|Labels], Kinds),
    maplist(cell_kind, Last, Others),
    (   memberchk(blank, Labels) -> Cost = 1.5
    ;   \+ maplist(==(none), Use) -> Cost = 0.5
    ;   Kinds == Others, memberchk(number, Kinds) -> Cost = 2
    ;   Cost = 0.3
    ).

% Dropping and moving cells

column_move(scene(Table, _, Width, _, _, Used, _), [keep_columns(all_but(Columns))], Cost) :-
    numlist(1, Width, Every),
    subtract(Every, Used, Unused),
    (   Unused \== [], Dropped = Unused, length(Unused, Count), Cost is 0.25 + 0.15*log(1 + Count)
    ;   between(2, 8, Width), member(Index, Every), Dropped = [Index], Dropped \== Unused, Cost = 1.1
    ),
    references(Table, Dropped, Columns).
column_move(scene(Table, Height, Width, Wanted, _, Used, _), [columns_first(Columns)], 1.1) :-
    Height =\= Wanted,
    between(3, 8, Width),
    member(Index, Used),
    (   Index > 1, Indexes = [Index] ; Index > 2, Height > Wanted, Indexes = [1, Index] ),
    references(Table, Indexes, Columns).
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
    Cost is Base + 0.2*log(Count) + 0.2*max(0, Fixed - 2) + Extra + Short.
fold_move(scene(_, _, Width, _, _, _, _), [interleave_columns(Fixed, Runs), wrap_columns(Fixed, Runs, skip)], 2) :-
    between(2, 4, Runs),
    Most is min(4, Width - 2*Runs),
    between(0, Most, Fixed),
    (Width - Fixed) mod Runs =:= 0.

% Making fewer rows

wrap_move(scene(table(_, Rows), Height, _, Wanted, _, _, _), Move, Cost) :-
    distinct(Count,
             (   Count is (Height + Wanted - 1) // Wanted, Cost = 2.2
             ;   Count is (Height + Wanted - 1) // Wanted + 1, Wanted > 1, Count*(Wanted - 1) < Height, Cost = 2.6
             ;   between(2, 8, Count), Height mod Count =:= 0, Cost = 2.5
             )),
    Count > 1,
    Count =< Height,
    (   ( Height mod Count > 0 ; member(Row, Rows), maplist(==(blank), Row) )
    ->  Move = [pad_rows(Count), wrap_rows(Count)]
    ;   Move = [wrap_rows(Count)]
    ).
wrap_move(scene(table(_, Rows), _, _, Wanted, _, _, _), [wrap_records(all)], Cost) :-
    % Rows of unlike kinds that give one row are a single record, of which a larger sheet has more.
    maplist(maplist(cell_kind), Rows, Kinds),
    (   Wanted =:= 1, append([_|_], Later, Kinds), append(Later, _, Kinds), length(Later, Again), length(Kinds, All), 2*Again >= All
    ->  Cost = 1.6
    ;   Cost = 2.8
    ).
wrap_move(scene(Table, Height, _, Wanted, _, Used, Columns), Move, Cost) :-
    Height > Wanted,
    findall(Index, ( nth1(Index, Columns, Texts), group_count([Texts], Count), Count < Height, Count =< Wanted ), Repeating),
    (   member(Index, Repeating), Indexes = [Index], Extra = 0.05
    ;   append(Indexes, _, Used), Indexes = [_, _|_], Extra = 0
    ;   findall(Index, ( member(Index, Repeating), memberchk(Index, Used) ), Indexes), Indexes = [_, _|_], Extra = 0.2
    ),
    picked(Indexes, Columns, Keyed),
    group_count(Keyed, Wanted),
    references(Table, Indexes, Keys),
    Gather = gather_values(Keys, all_but(Keys)),
    (   Move = [Gather], Cost is 1.6 + Extra
    ;   subtract(Used, Indexes, Others), references(Table, Others, Values),
        Move = [gather_values(Keys, Values)], Cost is 1.8 + Extra
    ;   Indexes = [_], Move = [gather_values(Keys, all_but([])), keep_columns(all_but([at(1)]))], Cost is 1.9 + Extra
    ;   Indexes = [_], Columns = [_, _],
        member(Separator, [", ", ",", " ", "; ", ";", "|", "\n"]),
        Move = [Gather, join_columns(all_but([at(1)]), Separator), keep_columns([at(1), at(-1)])],
        Cost = 2.6
    ).
wrap_move(Scene, Move, Cost) :-
    pivoting(Scene, Ids, Pivot, Own),
    Scene = scene(Table, _, _, _, _, _, Columns),
    (   Move = Pivot, Cost = Own
    ;   findall(Index, ( member(Index, Ids), nth1(Index, Columns, [_, ""|_]) ), Gappy),
        Gappy \== [],
        references(Table, Gappy, Labels),
        Move = [fill_down(Labels)|Pivot], Cost is Own + 0.5
    ).

pivoting(scene(Table, Height, Width, _, _, Used, Columns), Ids, Move, Cost) :-
    between(2, 12, Width),
    nth1(Key, Columns, Texts),
    exclude(==(""), Texts, Names),
    sort(Names, Distinct),
    length(Distinct, Count),
    length(Names, Named),
    Count > 1, Count < Named, Named*2 > Height,
    member(Value, Used),
    Value \== Key,
    subtract(Used, [Key, Value], Ids),
    numlist(1, Width, Every),
    subtract(Every, [Key|Used], Unused),
    ( Value > Key -> Cost = 1.3 ; Cost = 1.6 ),
    (   Unused == []
    ->  references(Table, [Key, Value], [KeyColumn, ValueColumn]), Move = [pivot(KeyColumn, [ValueColumn])]
    ;   references(Table, Unused, Dropped),
        subtract(Every, Unused, Kept),
        Table = table(Header, _),
        picked(Kept, Header, Narrow),
        maplist(place_in(Kept), [Key, Value], Places),
        references(table(Narrow, []), Places, [KeyColumn, ValueColumn]),
        Move = [keep_columns(all_but(Dropped)), pivot(KeyColumn, [ValueColumn])]
    ).

group_count(Columns, Count) :- transposed(Columns, Rows), sort(Rows, Distinct), length(Distinct, Count).

place_in(Indexes, Index, Place) :- once(nth1(Place, Indexes, Index)).

% Text

text_move(scene(Table, Height, _, Wanted, _, _, _), Lacking, Move, Cost) :-
    split_step(Table, Lacking, Split, Cost),
    (   Move = [Split]
    ;   Height < Wanted, Split = split_column(Column, Separator, every), Move = [explode([Column], Separator)]
    ).
text_move(scene(Table, _, Width, _, _, Used, Columns), Lacking, [join_columns(Joined, Separator), keep_columns(Kept)], 1.6) :-
    Lacking \== [],
    Width =< 12,
    member(First, Used), member(Second, Used), First \== Second,
    picked([First, Second], Columns, Pair),
    transposed(Pair, Rows),
    once(( limit(3, ( member([Start, End], Rows), Start \== "", End \== "" )),
           member(Value, Lacking),
           between_parts(Start, End, Value, Separator) )),
    references(Table, [First, Second], Joined),
    findall(Column,
            ( between(1, Width, Index), Index \== Second,
              ( Index == First -> Column = at(-1) ; references(Table, [Index], [Column]) ) ),
            Kept).

%!  extent_after(+Operator, +Extent0, -Extent) is det.
%
%   Extent is `open` if a larger sheet will give more columns, `loose` if it may, `turned` if
%   it may because they were rows, and else `fixed`.

extent_after(Operator, Extent0, Extent) :-
    (   opens(Operator) -> Extent = open
    ;   Operator == transpose_table -> Extent = turned
    ;   Extent0 == fixed, loosens(Operator) -> Extent = loose
    ;   closes(Operator) -> Extent = fixed
    ;   Extent = Extent0
    ).

opens(gather_values(_, _)).
opens(wrap_records(_)).

loosens(pivot(_, _)).
loosens(split_column(_, _, every)).
loosens(close_gaps).

closes(fold_columns(_, _)).
closes(keep_columns([_|_])).
closes(wrap_columns(_, _, _)).
closes(fold_columns(_)).
closes(fold_with_gaps(_)).
