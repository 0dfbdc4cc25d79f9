:- module(cellogic_wrangle_search,
          [ beam_search/5,              % +Table, +Clues, +Width, :Report, -Solutions
            distinct_solutions/2        % +Solutions, -Distinct
          ]).
:- use_module(library(apply), [foldl/4, include/3, maplist/3]).
:- use_module(library(lists), [append/3, flatten/2, member/2, reverse/2]).
:- use_module(library(pairs), [map_list_to_pairs/3, pairs_values/2]).
:- use_module(library(solution_sequences), [distinct/2, limit/2]).
:- use_module('../support/sets', [first/3]).
:- use_module(clues, [clue_fit/4]).
:- use_module(grid, [cell_origin/2, cell_text/2]).
:- use_module(library, []).
:- use_module(operators, [apply_operator/3]).
:- use_module(tidiness, [findings/3, findings_weight/2]).
:- use_module(tidiness/remedies, [curable_weight/2, priced_steps/5]).
:- set_prolog_flag(optimise, true).
:- meta_predicate beam_search(+, +, +, 1, -).

/** <module> Beam search for a short program of table operators

A state is `state(Score, Missing, Cost, ReversedProgram, Table-Findings)`. Programs that
give the same table are merged.
*/

most_steps(9).
loss_weight(9.0).               % the cost of losing every filled cell
second_reshaping_cost(0.4).     % unasked, since most sheets are untidy in one way
most_cells(100000).             % of any table on the way

%!  beam_search(+Table, +Clues, +Width, :Report, -Solutions:list(pair)) is det.
%
%   Solutions are pairs `Score-(Program-Result)` that agree with Clues, best first.
%   Report is called with the best one so far whenever the search goes on past it.

beam_search(Table, Clues, Width, Report, Solutions) :-
    filled(Table, Filled),
    trie_new(Seen),
    Search = search(Clues, Filled, Seen, Width),
    scored(Search, 0, [], Table, Start),
    include(solved, [Start], Found),
    most_steps(Most),
    beam([Start], Search, Report, Most, stalled(0, 1.0e9), Found, Solved),
    maplist(solution, Solved, Every),
    distinct_solutions(Every, Solutions).

%!  distinct_solutions(+Solutions, -Distinct) is det.
%
%   Distinct are the first few Solutions that give different tables.

distinct_solutions(Solutions, Distinct) :-
    findall(Solution, limit(12, distinct(Content, ( member(Solution, Solutions), content(Solution, Content) ))), Distinct).

solution(state(Score, _, _, Reversed, Result-_), Score-(Program-Result)) :-
    reverse(Reversed, Steps),
    flatten(Steps, Program).

% Tables that differ only in their names, or in the order of rows and columns, are no alternatives to each other.
content(_-(_-table(_, Rows)), Hash) :-
    findall(Line,
            ( member(Row, Rows), findall(Text, member(cell(Text, _, _, _), Row), Texts),
              msort(Texts, Line), Line \== [] ),
            Lines),
    msort(Lines, Content),
    variant_hash(Content, Hash).

% In stalled(Steps, Least), the score has not been under Least for so many Steps.
beam(Open, Search, Report, Steps, Stalled0, Solved0, Solved) :-
    (   Solved0 = [state(Best, _, _, _, _)|_] -> true ; Best = 1.0e9 ),
    foldl(children(Search, Best), Open, Children, []),
    sort(1, @=<, Children, Ranked),
    include(solved, Ranked, New),
    append(Solved0, New, Both),
    sort(1, @=<, Both, Solved1),
    stalled(Solved1, Best, Ranked, Stalled0, Stalled),
    Search = search(Clues, _, _, Width),
    promising(Clues, Ranked, Solved1, Promising),
    first(Width, Promising, Leading),
    with_cleanest(Children, Leading, Next),
    (   Next \== [], Steps > 1, ( patient(Clues, Solved1, Stalled) -> true ; still_cleaning(Open, Next) )
    ->  (   Solved1 = [Leader|_], arg(1, Leader, Score), Score < Best
        ->  solution(Leader, Solution), ignore(call(Report, Solution))
        ;   true
        ),
        Fewer is Steps - 1,
        beam(Next, Search, Report, Fewer, Stalled, Solved1, Solved)
    ;   Solved = Solved1
    ).

stalled(Solved, Best, Ranked, stalled(Steps, Least), Stalled) :-
    (   (   Solved = [state(Score, _, _, _, _)|_] -> Score < Best
        ;   Ranked = [state(Score, _, _, _, _)|_], Score < Least
        )
    ->  Stalled = stalled(0, Score)
    ;   More is Steps + 1, Stalled = stalled(More, Least)
    ).

% How many steps may pass without gain.
patient(Clues, Solved, stalled(Steps, _)) :-
    (   Solved \== [] -> Steps < 2 ; Clues = colors(_) -> Steps < 3 ; true ).

% With no clues, a table is worth what it would score once its findings were put right.
promising(none, Ranked, [state(Best, _, _, _, _)|_], States) :-
    !,
    map_list_to_pairs(prospect, Ranked, Pairs),
    keysort(Pairs, Sorted),
    Bound is Best + 2,
    include(under(Bound), Sorted, Near),
    pairs_values(Near, States).
promising(_, States, _, States).

prospect(state(Score, _, _, _, _-Findings), Prospect) :- curable_weight(Findings, Gain), Prospect is Score - Gain.

under(Bound, Score-_) :- Score < Bound.

% Titles and totals are best dropped before a fold hides them, but a fold gains more at once.
with_cleanest(Children, States, Next) :-
    (   sort(3, @=<, Children, [Cleanest|_]),
        arg(3, Cleanest, Cost), Cost < 0.25,
        \+ ( member(State, States), State == Cleanest )
    ->  Next = [Cleanest|States]
    ;   Next = States
    ).

still_cleaning(Open, Next) :-
    sort(3, @=<, Open, [state(_, _, Before, _, _)|_]),
    sort(3, @=<, Next, [state(_, _, Cost, _, _)|_]),
    Cost < min(Before, 0).

solved(State) :- arg(2, State, 0).

% Tables stay outside findall/3, which would copy every cell.
children(Search, Best, State, Children, Tail) :-
    State = state(_, _, Spent, _, Table-Findings),
    arg(1, Search, Clues),
    (   Clues == none -> Reach = 3 ; Reach = 2 ),           % far enough for runners-up
    findall(Cost-Operator,
            ( priced_steps(Clues, Table, Findings, Operator, Cost), Spent + Cost < Best + Reach ),
            Proposals),
    sort(Proposals, Cheapest),
    foldl(child(Search, State), Cheapest, Children, Tail).

child(Search, state(_, _, Spent, Program, Table-_), Own-Operator, Children, Tail) :-
    (   arg(1, Search, none), reshapes(Operator), reshapes(Program) -> second_reshaping_cost(Extra) ; Extra = 0 ),
    Cost is Spent + Own + Extra,
    (   apply_operator(Operator, Table, Result),
        of_use(Result),
        scored(Search, Cost, [Operator|Program], Result, State)
    ->  Children = [State|Tail]
    ;   Children = Tail
    ).

reshapes(Steps) :-
    flatten([Steps], Operators),
    member(Operator, Operators),
    functor(Operator, Name, _),
    memberchk(Name, [transpose_table, fold_columns, fold_groups, explode, pivot]),
    !.

of_use(table(Header, Rows)) :-
    length(Header, Width),
    length(Rows, Height),
    most_cells(Most),
    Cells is Width*Height,
    between(1, Most, Cells).

scored(search(Clues, Filled, Seen, _), Cost, Program, Table, state(Score, Missing, Cost, Program, Table-Findings)) :-
    variant_hash(Table, Hash),
    \+ ( trie_lookup(Seen, Hash, Known), Known =< Cost ),
    trie_update(Seen, Hash, Cost),
    clue_fit(Clues, Table, Missing, Distance),
    (   Clues = exact(_)
    ->  Findings = [], Score is Cost + Distance
    ;   findings(Table, Clues, Findings),
        findings_weight(Findings, Mess),
        lost_share(Filled, Table, Lost),
        loss_weight(Weight),
        Score is Cost + Distance + Mess + Weight*Lost
    ).

filled(table(_, Rows), Filled) :-
    findall(Id-Text, ( member(Row, Rows), member(Cell, Row), cell_origin(Cell, Id), cell_text(Cell, Text) ), Pairs),
    sort(1, @<, Pairs, Filled).

% A cell that only says again what the header says is no loss.
lost_share(Filled, table(Header, Rows), Share) :-
    foldl(origins, Header, Ids, Data),
    foldl(origins, Rows, Data, []),
    sort(Ids, Kept),
    findall(Text, ( member(Labels, Header), member(cell(Text, _, _, _), Labels) ), Names),
    lost_count(Filled, Kept, Names, 0, Count),
    length(Filled, Every),
    Share is Count/max(1, Every).

lost_count([], _, _, Count, Count).
lost_count([Id-Text|Filled], Kept, Names, Count0, Count) :-
    (   Kept = [Id|Later] -> lost_count(Filled, Later, Names, Count0, Count)
    ;   memberchk(Text, Names) -> lost_count(Filled, Kept, Names, Count0, Count)
    ;   Count1 is Count0 + 1, lost_count(Filled, Kept, Names, Count1, Count)
    ).

origins([], Ids, Ids).
origins([Cell|Cells], Ids, Tail) :-
    (   Cell = cell(_, Source, _, _), Source \== none
    ->  ( integer(Source) -> Id = Source ; arg(1, Source, Id) ),
        Ids = [Id|More]
    ;   Ids = More
    ),
    origins(Cells, More, Tail).
