:- module(cellogic_select_examples,
          [ sketch_tasks/3              % +Db, +Sketch, -Tasks
          ]).
:- use_module(library(apply), [maplist/3, maplist/5, partition/4]).
:- use_module(library(lists), [append/2, append/3, last/2, member/2, memberchk/2, select/3]).
:- use_module(library(ordsets), [ord_subtract/3]).
:- use_module(library(solution_sequences), [limit/2, order_by/2]).
:- use_module('../support/search', [refuse/3]).
:- use_module(features, [table_link/3]).
:- use_module(rules, [path_goal/5, table_tuple/3]).

/** <module> From colored rows in several tables to the examples of one query

A sketch is a list of `colored(Table, Wanted, Unwanted)`. Colored tables that
are joined by foreign keys share a query, about the rows of the finest of
them: a provider stands for itself and its sale. A wanted sale then asks for
one of its providers at least, and an unwanted one rules them all out.
*/

most_rows_per_example(2000).

%!  sketch_tasks(+Db, +Sketch, -Tasks) is det.
%
%   Each task is `task(Table, Wanted-Unwanted, Shown)`, where Shown holds the
%   paths to the other colored tables that its query selects from.
%
%   @error conflict, for a wanted and an unwanted row that are alike.

sketch_tasks(Db, Sketch, Tasks) :-
    forall(member(Colored, Sketch), told_apart(Db, Colored)),
    tasks(Sketch, Db, Tasks).

tasks(Sketch, Db, [Task|Tasks]) :-
    order_by([desc(Count)], ( joint_task(Db, Sketch, Task, Rest), arg(3, Task, Shown), length(Shown, Count) )),
    !,
    tasks(Rest, Db, Tasks).
tasks(_, _, []).

joint_task(Db, Sketch, task(Table, Wanted-Unwanted, Shown), Rest) :-
    select(Own, Sketch, Others),
    arg(1, Own, Table),
    (   partition(above(Db, Table), Others, Joined, Rest), Joined \== []
    ;   Joined = [], Rest = Others
    ),
    maplist(path_up(Db, Table), Joined, Shown),
    maplist(extended(Db, Table), [Own|Joined], [[]|Shown], Sets, Ruled),
    append(Ruled, Unsorted),
    sort(Unsorted, Unwanted),
    append(Sets, Candidates),
    Candidates \== [],
    maplist(without(Unwanted), Candidates, Repeated),
    sort(Repeated, Wanted),
    \+ memberchk([], Wanted).

above(Db, Table, Colored) :- path_up(Db, Table, Colored, _).

path_up(Db, Table, colored(Top, _, _), Path) :-
    between(1, 3, Length),
    length(Path, Length),
    parents(Path, Db, Table),
    last(Path, parent(_, Top, _)),
    !.

parents([], _, _).
parents([Link|Links], Db, Table) :-
    Link = parent(_, Next, _),
    table_link(Db, Table, Link),
    parents(Links, Db, Next).

extended(Db, Table, colored(_, Wanted, Unwanted), Path, Sets, Ruled) :-
    maplist(rows_below(Db, Table, Path), Wanted, Sets),
    maplist(rows_below(Db, Table, Path), Unwanted, RuledSets),
    append(RuledSets, Ruled).

rows_below(_, _, [], Row, [Row]) :- !.
rows_below(Db, Table, Path, Top, Rows) :-
    table_tuple(Db, Table, Tuple),
    arg(1, Tuple, Row),
    path_goal(Db, Path, Tuple, End, Goal),
    arg(1, End, Top),
    % With the top row known, the join is quickest from the top down.
    findall(Row, (Db:End, Goal, Db:Tuple), Unsorted),
    sort(Unsorted, Rows).

without(Unwanted, Rows, Kept) :-
    ord_subtract(Rows, Unwanted, Allowed),
    most_rows_per_example(Most),
    findall(Row, limit(Most, member(Row, Allowed)), Kept).

% Rows with equal values have equal related rows too, so their own values decide.
told_apart(Db, colored(Table, Wanted, Unwanted)) :-
    table_tuple(Db, Table, Tuple),
    Tuple =.. [_, Row|Values],
    findall(Values-(Side-Row),
            ( member(Side-Rows, [wanted-Wanted, unwanted-Unwanted]), member(Row, Rows), Db:Tuple ),
            Keyed),
    keysort(Keyed, Sorted),
    (   append(_, [Same-(wanted-Blue), Same-(unwanted-Red)|_], Sorted)
    ->  once(Db:sheet_table(Table, Title, _)),
        refuse(conflict, "Rows ~d (wanted) and ~d (not wanted) of ~w hold the same values, so no rule can tell \c
                          them apart. Take the color off one of them.", [Blue, Red, Title])
    ;   true
    ).
