:- module(cellogic_exact_search,
          [ exact_program/4             % +Table, +Wanted, -Cost, -Program
          ]).
:- use_module(library(apply), [foldl/4]).
:- use_module(library(heaps), [add_to_heap/4, empty_heap/1, get_from_heap/4]).
:- use_module(library(lists), [append/3, member/2, memberchk/2]).
:- use_module('../operators', [apply_operator/3]).
:- use_module(finish, [column_plan/4, finishing_steps/5]).
:- use_module(moves, [extent_after/3, move/5]).
:- use_module(target, [target_distance/4, target_size/3, wanted_target/3]).
:- set_prolog_flag(optimise, true).

/** <module> Best-first search for the program that gives a whole wanted output

The queue holds tables to go on from, and plans for the columns of tables that have
the right rows. The search ends when nothing in it promises to beat the best program.
The effort is counted in inferences, so that every machine finds the same one.
*/

most_inferences(30000000).
inferences_to_improve(600000).  % once there is a program
slack(2.5).                     % by which the estimate of what is left may be too high
most_steps(8).
growth(40).                     % how many times the sheet's cells a table on the way may have

%!  exact_program(+Table, +Wanted, -Cost, -Program) is semidet.
%
%   Program gives the rows Wanted, which are lists of text of one length, in some order.

exact_program(Table, Wanted, Cost, Program) :-
    wanted_target(Wanted, Table, Target),
    trie_new(Seen),
    cell_count(Table, Cells),
    growth(Growth),
    Largest is Growth*Cells,
    Search = search(Target, Seen, Largest),
    empty_heap(Empty),
    reached(Search, node(0, [], fixed, Table), Empty, Queue),
    most_inferences(Most),
    statistics(inferences, Now),
    End is Now + Most,
    best_first(Queue, Search, End, none, Cost-Program).

best_first(Queue0, Search, End, Best0, Answer) :-
    statistics(inferences, Now),
    (   get_from_heap(Queue0, Rank, Item, Queue1), Now < End, slack(Slack), \+ ( Best0 = Least-_, Least + Slack =< Rank )
    ->  (   Best0 = Least-_, spent(Item, Rank, Spent), Spent >= Least
        ->  Queue = Queue1, Found = none
        ;   taken(Item, Search, Queue1, Queue, Found)
        ),
        (   Found = Cost-_, \+ ( Best0 = Least-_, Least =< Cost )
        ->  inferences_to_improve(More), statistics(inferences, Then), Sooner is min(End, Then + More*max(1, Cost - 3)),
            best_first(Queue, Search, Sooner, Found, Answer)
        ;   best_first(Queue, Search, End, Best0, Answer)
        )
    ;   Best0 = _-_, Answer = Best0
    ).

spent(planned(_, _), Rank, Rank).
spent(node(Cost, _, _, _), _, Spent) :- Spent is Cost + 0.3.

taken(planned(Plan, node(Spent, Steps, Extent, Table)), _, Queue, Queue, Found) :-
    (   finishing_steps(Plan, Table, Extent, Last, Own)
    ->  append(Steps, Last, Program), Cost is Spent + Own, Found = Cost-Program
    ;   Found = none
    ).
taken(node(Spent, Steps, Extent, Table), Search, Queue0, Queue, none) :-
    arg(1, Search, Target),
    length(Steps, Length),
    most_steps(Most),
    findall(Cost-Move, ( Length < Most, move(Target, Steps, Table, Move, Cost) ), Moves),
    sort(Moves, Cheapest),
    foldl(moved(Search, node(Spent, Steps, Extent, Table)), Cheapest, Queue0, Queue).

moved(Search, node(Spent, Steps, Extent0, Table), Own-Move, Queue0, Queue) :-
    repetition_cost(Steps, Move, Again),
    Cost is Spent + Own + Again,
    append(Steps, Move, Longer),
    (   foldl(apply_operator, Move, Table, Result),
        foldl(extent_after, Move, Extent0, Extent),
        reached(Search, node(Cost, Longer, Extent, Result), Queue0, Queue1)
    ->  Queue = Queue1
    ;   Queue = Queue0
    ).

% Reshaping twice in one way is mostly how chance fits a small sample.
repetition_cost(Steps, Move, Cost) :-
    (   member(Step, Move), functor(Step, Name, _), memberchk(Name, [wrap_columns, wrap_rows, gather_values]),
        member(Earlier, Steps), functor(Earlier, Name, _)
    ->  Cost = 1
    ;   Cost = 0
    ).

reached(search(Target, Seen, Largest), Node, Queue0, Queue) :-
    Node = node(Cost, _, Extent, Table),
    cell_count(Table, Cells),
    between(1, Largest, Cells),
    target_distance(Target, Table, Together, Distance),
    is_new(Seen, Extent-Table, Cost),
    target_size(Target, Height, _),
    arg(2, Table, Rows),
    findall(Estimate-Plan,
            ( length(Rows, Height), ( Together == true -> true ; Cost < 2 ), column_plan(Target, Table, Plan, Estimate) ),
            Plans),
    % The rows may be right while the columns are far off.
    (   keysort(Plans, [Least-_|_]) -> Left is min(2, Least/2) ; Left = 0 ),
    Rank is Cost + max(0.5, max(Distance, Left)),
    add_to_heap(Queue0, Rank, Node, Queue1),
    foldl(planned(Node), Plans, Queue1, Queue).

planned(Node, Estimate-Plan, Queue0, Queue) :-
    arg(1, Node, Cost),
    Rank is Cost + Estimate,
    add_to_heap(Queue0, Rank, planned(Plan, Node), Queue).

% Tables with the same text are one, wherever their cells came from.
is_new(Seen, Extent-table(Header, Rows), Cost) :-
    texts(Header, Labels),
    texts(Rows, Texts),
    variant_hash(Extent-Labels-Texts, Hash),
    \+ ( trie_lookup(Seen, Hash, Known), Known =< Cost ),
    trie_update(Seen, Hash, Cost).

texts([], []).
texts([Row|Rows], [Texts|More]) :- row_texts(Row, Texts), texts(Rows, More).

row_texts([], []).
row_texts([Cell|Cells], [Text|Texts]) :- ( Cell = cell(Text, _, _, _) -> true ; Text = "" ), row_texts(Cells, Texts).

cell_count(table(Header, Rows), Cells) :- length(Header, Width), length(Rows, Height), Cells is Width*Height.
