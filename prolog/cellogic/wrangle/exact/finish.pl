:- module(cellogic_exact_finish,
          [ column_plan/4,              % +Target, +Table, -Plan, -Estimate
            finishing_steps/5           % +Plan, +Table, +Extent, -Steps, -Cost
          ]).
:- use_module(library(apply), [exclude/3, foldl/4, foldl/5, maplist/2, maplist/3]).
:- use_module(library(lists), [append/3, is_set/1, member/2, memberchk/2, nth1/3, numlist/3, subtract/3]).
:- use_module('../clues', [chosen_columns/2, value_key/2]).
:- use_module('../derivation', [column_likeness/3, column_recipe/5]).
:- use_module('../grid').
:- use_module('../operators', [apply_operator/3]).
:- use_module(scene, [references/3]).
:- use_module(target, [aligned_rows/3, target_rows/2]).

/** <module> From a table with the right rows to the wanted columns

A plan says of each wanted column which columns of the table it may be. Making
the others can take the learner of `transform`, so the search first gets an
estimate, and comes back for the steps only if nothing cheaper turns up.
*/

estimate(made_of, 1.8).
estimate(related, 3.5).
estimate(unlike, 5).
reordering_cost(0.8).
copying_cost(2.5).              % one column twice is seldom meant

%!  column_plan(+Target, +Table, -Plan, -Estimate) is nondet.

column_plan(Target, Table, plan(Texts, Choices, Order), Estimate) :-
    target_rows(Target, Wanted),
    transposed(Wanted, Columns),
    aligned_rows(Target, Table, Rows),
    ( arg(2, Table, Own), Own == Rows -> Order = 0 ; reordering_cost(Order) ),
    maplist(maplist(cell_text), Rows, Texts),
    transposed(Texts, Present),
    maplist(maplist(shown_key), Present, Keys),
    maplist(choice(Keys), Columns, All),
    exclude(needless, All, Choices),
    foldl(estimated(Texts), Choices, Order, Estimate).

choice(Present, Texts, Choice) :-
    maplist(shown_key, Texts, Keys),
    findall(Index, ( nth1(Index, Present, Own), Own == Keys ), Indexes),
    (   Indexes == [] -> Choice = made(Texts) ; Choice = Indexes ).

% The sample shows whether numbers are to have commas.
shown_key(Text, Key) :- value_key(Text, Value), ( number(Value), sub_string(Text, _, _, _, ",") -> Key = Text ; Key = Value ).

needless(made(Texts)) :- maplist(==(""), Texts).

% Columns that are made alike are one idea, so each after the first costs less.
estimated(Rows, Choice, Cost0, Cost) :-
    (   Choice = made(Texts)
    ->  column_likeness(Rows, Texts, Likeness),
        estimate(Likeness, Own),
        ( Cost0 > 1, Likeness == made_of -> Cost is Cost0 + Own/2 ; Cost is Cost0 + Own )
    ;   Cost = Cost0
    ).

%!  finishing_steps(+Plan, +Table, +Extent, -Steps, -Cost) is semidet.
%
%   Extent says whether a larger sheet gives Table more columns, as extent_after/3 does.

finishing_steps(plan(Rows, Choices, Order), Table, Extent, Steps, Cost) :-
    foldl(made(Rows, Table), Choices, Candidates, making(Table, Steps, Order), making(Result, Last, Making)),
    chosen_columns(Candidates, Indexes),
    (   Extent == open, Result \== Table -> Risk = 2 ; Risk = 0 ),
    ( Extent \== open, Result \== Table -> Growth = fixed ; Growth = Extent ),
    selection(Result, Indexes, Growth, Last, Selecting),
    (   is_set(Indexes) -> Copying = 0 ; copying_cost(Copying) ),
    Cost is Making + Selecting + Risk + Copying.

made(Rows, Start, Choice, Indexes, making(Table0, Steps0, Cost0), making(Table, Steps, Cost)) :-
    (   Choice = made(Texts)
    ->  column_recipe(Start, Rows, Texts, Step, Own),
        apply_operator(Step, Table0, Table),
        table_width(Table, Width),
        Indexes = [Width], Steps0 = [Step|Steps], Cost is Cost0 + Own
    ;   Indexes = Choice, Table = Table0, Steps = Steps0, Cost = Cost0
    ).

% Where more columns may come, the steps name those to drop, or to put first, and let the rest through.
selection(Table, Indexes, Extent, Steps, Cost) :-
    table_width(Table, Width),
    numlist(1, Width, Every),
    subtract(Every, Indexes, Dropped),
    length(Dropped, Count),
    (   Indexes == Every
    ->  Steps = [], Cost = 0
    ;   Extent \== fixed, \+ memberchk(Width, Dropped), msort(Indexes, Kept), sort(Indexes, Kept)
    ->  references(Table, Dropped, Columns),
        ( Dropped == [] -> Drops = [] ; Drops = [keep_columns(all_but(Columns))] ),
        foldl(apply_operator, Drops, Table, Narrow),
        findall(Place, ( member(Index, Indexes), nth1(Place, Kept, Index) ), Places),
        moves(Narrow, Places, Moves),
        append(Drops, Moves, Steps),
        dropping_cost(Extent, Count, Own),
        ( Extent == open, Moves = [columns_first([_, _|_])] -> Cost is Own + 1.5 ; Cost = Own )
    ;   references(Table, Indexes, Columns),
        Steps = [keep_columns(Columns)],
        dropping_cost(Extent, Count, Own),
        ( Extent == open -> Cost is max(2, Own + 0.5) ; Cost = Own )
    ).

dropping_cost(Extent, Count, Cost) :-
    (   Extent == open, Count > 1 -> Cost is 1.5 + 0.1*Count
    ;   Extent == turned -> Cost is 0.2 + 0.9*sqrt(Count)
    ;   Cost is 0.2 + 0.15*log(1 + Count)
    ).

moves(Table, Places, Moves) :-
    once(( append(Front, Rest, Places), msort(Rest, Rest) )),
    (   Front == [] -> Moves = [] ; references(Table, Front, Columns), Moves = [columns_first(Columns)] ).
