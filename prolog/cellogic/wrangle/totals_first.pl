:- module(cellogic_wrangle_totals_first,
          [ totals_first/5,             % +Table, +Clues, +Width, +Solutions, -Better
            with_far_totals/3,          % +Steps, +Table, -Longer
            record_steps/3,             % +Steps, -Before, -After
            folds/1                     % +Steps
          ]).
:- use_module(library(apply), [include/3]).
:- use_module(library(lists), [append/2, append/3, member/2, nth1/3, reverse/2, sum_list/2]).
:- use_module('../support/sets', [first/3]).
:- use_module(clues, [clue_fit/4, value_key/2]).
:- use_module(grid, [cell_origin/2, header_depth/2]).
:- use_module(operators, [apply_operator/3]).
:- use_module(operators/totals, [totals_step/3]).
:- use_module(search, [beam_search/5, distinct_solutions/2]).
:- use_module(sums, [amount_columns/3, cell_amount/2]).
:- set_prolog_flag(optimise, true).

/** <module> Drop totals while they can still be told from data

A fold gains more at once than dropping totals does, and then hides them. So a
program is looked over where its table still has the rows of the sheet, and if
totals stand there, the rest of it is searched for again without them.
*/

lead(0.6).                      % over the program that keeps the totals

%!  totals_first(+Table, +Clues, +Width, +Solutions, -Better) is det.
%
%   Both lists are as beam_search/5 gives them. A total that the user colored or typed stays.

totals_first(Table, Clues, Width, Solutions, Better) :-
    (   Clues \= exact(_),
        Solutions = [Score-(Steps-_)|_],
        without_totals(Steps, Table, Clues, Width, Opening, Found),
        Found = [Least-_|_]
    ->  lead(Lead),
        findall(Shifted-(Program-Result),
                ( member(Own-(Later-Result), Found), append(Opening, Later, Program), Shifted is Own - Least + Score - Lead ),
                Cleaner),
        append(Cleaner, Solutions, Both),
        keysort(Both, Ranked),
        distinct_solutions(Ranked, Better)
    ;   Better = Solutions
    ).

unheard(_).

% Found are the solutions that go on from Opening.
without_totals(Steps, Table, Clues, Width, Opening, Found) :-
    record_steps(Steps, Before, After),
    (   After = [stack_blocks(Titles, Levels, Labels, Each)|Later]
    ->  Stack = stack_blocks(Titles, Levels, Labels),
        apply_operator([Before, Stack], Table, Stacked),
        member(Places, [[below, right], [below]]),
        with_totals_dropped(Places, Stacked, Clues, [], Drops),
        Drops \== [],
        append(Drops, Each, Cleaner),
        append(Before, [stack_blocks(Titles, Levels, Labels, Cleaner)|Later], Opening),
        apply_operator(Opening, Table, Result),
        clue_fit(Clues, Result, 0, _),
        Found = [0-([]-Result)]
    ;   ( folds(After) -> member(Places, [[below, right], [below]]) ; Places = [below] ),
        with_headers_dropped(Table, Before, Headed),
        with_totals_dropped(Places, Table, Clues, Headed, Opening),
        Opening \== Before,
        apply_operator(Opening, Table, Records),
        beam_search(Records, Clues, Width, unheard, Found),
        Found = [_-(Rest-_)|_],
        ( folds(After) -> folds(Rest) ; true )
    ).

% A repeated header of years passes for numbers in a fold, as totals do.
with_headers_dropped(Table, Steps0, Steps) :-
    (   append(Earlier, [set_header(Levels)|Later], Steps0),
        \+ memberchk(drop_repeated_headers, Later),
        apply_operator([Earlier, set_header(Levels)], Table, Headed),
        apply_operator(drop_repeated_headers, Headed, Fewer),
        Fewer \== Headed
    ->  append(Earlier, [set_header(Levels), drop_repeated_headers|Later], Steps)
    ;   Steps = Steps0
    ).

% Subtitles and gaps show where a sum starts, so the earliest place is tried first.
with_totals_dropped([], _, _, Steps, Steps).
with_totals_dropped([Place|Places], Table, Clues, Steps0, Steps) :-
    (   \+ ( member(drop_totals(Own, _), Steps0), same_axis(Own, Place) ),
        append(Earlier, Later, Steps0),
        ( Place == right -> Later = [] ; \+ memberchk(transpose_table, Later) ),
        apply_operator(Earlier, Table, Headed),
        \+ header_depth(Headed, 0),
        totals_step(Place, Headed, Drop),
        apply_operator(Drop, Headed, Fewer),
        \+ ( shown(Clues, Mark), holds(Headed, Mark), \+ holds(Fewer, Mark) ),
        apply_operator(Later, Fewer, _)
    ->  append(Earlier, [Drop|Later], Steps1)
    ;   Steps1 = Steps0
    ),
    with_totals_dropped(Places, Table, Clues, Steps1, Steps).

same_axis(Own, Place) :- ( memberchk(Own, [right, left]) -> Place == right ; Place == below ).

shown(colors(Sets), cell(Id)) :- member(Set, Sets), member(Id, Set).
shown(rows(Rows), value(Key)) :- first(4, Rows, Some), member(Row, Some), member(Text, Row), value_key(Text, Key).

holds(table(Header, Rows), Mark) :-
    ( member(Line, Header) ; member(Line, Rows) ),
    member(Cell, Line),
    ( Mark = cell(Id) -> cell_origin(Cell, Id) ; Cell = cell(Text, _, _, _), value_key(Text, Key), Mark == value(Key) ),
    !.

%!  record_steps(+Steps, -Before, -After) is det.
%
%   Before are the first Steps, which leave each record whole.

record_steps(Steps, Before, After) :- once(( append(Before, After, Steps), \+ ( After = [Next|_], keeps_records(Next) ) )).

keeps_records(stack_blocks(_, _, _)) :- !.
keeps_records(Step) :-
    functor(Step, Name, _),
    (   memberchk(Name, [set_header, lift_subtitles, transpose_table]) -> true
    ;   member(Family, [drop_, fill_]), atom_concat(Family, _, Name) -> true
    ).

%!  folds(+Steps) is semidet.

folds(Steps) :-
    member(Step, Steps),
    ( Step = stack_blocks(_, _, _, Each) -> folds(Each) ; functor(Step, Name, _), memberchk(Name, [fold_columns, fold_groups]) ),
    !.

%!  with_far_totals(+Steps, +Table, -Longer) is semidet.
%
%   Steps were learned on some rows of Table, among which a total of many rows does
%   not add up. Longer drops such totals too.

with_far_totals(Steps, Table, Longer) :-
    \+ memberchk(drop_totals(below, _), Steps),
    record_steps(Steps, Before, After),
    apply_operator(Before, Table, Records),
    Records = table(_, Rows),
    amount_columns(Rows, 6, Columns),
    first(24, Rows, Top),
    reverse(Rows, Upward),
    first(8, Upward, Bottom),
    include(has_outsized(Top, Bottom), Columns, Outsized),
    length(Columns, Count),
    length(Outsized, Large),
    2*Large >= max(1, Count),
    totals_step(below, Records, Drop),
    append([Before, [Drop], After], Longer).

% The last total is near the end, and is large beside the numbers at the top. Most tables are spared the pass.
has_outsized(Top, Bottom, Index-_) :-
    findall(Size, ( member(Row, Top), size_at(Index, Row, Size) ), Sizes),
    sum_list(Sizes, Sum),
    member(Last, Bottom),
    size_at(Index, Last, Large),
    2*Large > Sum.

size_at(Index, Row, Size) :- nth1(Index, Row, Cell), cell_amount(Cell, Amount), Size is abs(Amount).
