:- module(cellogic_allowed,
          [ forbidden/3                 % +Db, +Goal, -Culprit
          ]).
:- use_module(library(aggregate), [aggregate_all/3]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module('../background/comparisons', []).

/** <module> What a confined query may call

Only tables, the facts that describe them, and the pure predicates listed here.
The check reads the goal before it runs, so every goal must be spelled out.
library(sandbox) is no substitute: it allows assert/1, sleep/1 and loading.
*/

%!  forbidden(+Db, +Goal, -Culprit) is nondet.
%   Goal could call Culprit, which is not allowed: Name/Arity, or `variable`.
forbidden(_, Goal, variable) :-
    var(Goal),
    !.
forbidden(Db, Goal, Culprit) :-
    inner_goals(Goal, Goals),
    !,
    member(Inner, Goals),
    forbidden(Db, Inner, Culprit).
forbidden(Db, Goal, Name/Arity) :-
    functor(Goal, Name, Arity, _),
    \+ pure(Name/Arity),
    \+ is_table(Db, Name/Arity).

%   A table called `open` allows open/N for its own N alone.
is_table(Db, Name/Arity) :-
    Db:sheet_table(Name, _, _),
    aggregate_all(count, Db:table_column(Name, _, _, _), Columns),
    Arity =:= Columns + 1.

inner_goals(Goal, Goals) :-
    calls(Goal, Goals),
    !.
inner_goals(Goal, [Inner]) :-
    calls_closure(Goal, Closure, Count),
    extended(Closure, Count, Inner).

calls((A, B), [A, B]).
calls((A ; B), [A, B]).
calls((A -> B), [A, B]).
calls((A *-> B), [A, B]).
calls(\+ A, [A]).
calls(_^A, [A]).
calls(not(A), [A]).
calls(call(A), [A]).
calls(once(A), [A]).
calls(ignore(A), [A]).
calls(forall(A, B), [A, B]).
calls(findall(_, A, _), [A]).
calls(bagof(_, A, _), [A]).
calls(setof(_, A, _), [A]).
calls(aggregate(_, A, _), [A]).
calls(aggregate_all(_, A, _), [A]).
calls(sum_of(_, A, _), [A]).
calls(limit(_, A), [A]).
calls(offset(_, A), [A]).
calls(distinct(A), [A]).
calls(distinct(_, A), [A]).
calls(order_by(_, A), [A]).

calls_closure(maplist(Closure, _), Closure, 1).
calls_closure(maplist(Closure, _, _), Closure, 2).
calls_closure(maplist(Closure, _, _, _), Closure, 3).
calls_closure(include(Closure, _, _), Closure, 1).
calls_closure(exclude(Closure, _, _), Closure, 1).
calls_closure(foldl(Closure, _, _, _), Closure, 3).

%   The added arguments are variables, so a closure cannot take a goal from its list.
extended(Closure, Count, Goal) :-
    (   callable(Closure), Closure \= _:_
    ->  ( atom(Closure) -> Name = Closure, Given = [] ; compound_name_arguments(Closure, Name, Given) ),
        length(More, Count),
        append(Given, More, Arguments),
        compound_name_arguments(Goal, Name, Arguments)
    ;   Goal = Closure
    ).

pure(Indicator) :-
    (   listed(_, Indicators)
    ;   module_property(cellogic_comparisons, exports(Indicators))
    ),
    memberchk(Indicator, Indicators),
    !.

listed(workbook,
       [ value/4, cell/4, color/4, merged_cells/5, bold_run/4, indent/4, row_sketch/3, sheet_table/3, table_size/2,
         table_column/4, table_key/2, foreign_key/4, refers_to/4, wanted_row/2, unwanted_row/2, colored_column/2 ]).
listed(terms,
       [ true/0, fail/0, false/0, !/0, (=)/2, (\=)/2, (==)/2, (\==)/2, (@<)/2, (@>)/2, (@=<)/2, (@>=)/2, compare/3,
         dif/2, var/1, nonvar/1, atom/1, number/1, integer/1, float/1, string/1, atomic/1, compound/1, is_list/1,
         ground/1, arg/3 ]).
listed(numbers,
       [ (is)/2, (<)/2, (>)/2, (=<)/2, (>=)/2, (=:=)/2, (=\=)/2, between/3, succ/2, plus/3, day_of_the_week/2 ]).
listed(text,
       [ atom_length/2, atom_chars/2, atom_codes/2, atom_concat/3, atom_number/2, atom_string/2, char_type/2,
         atomic_list_concat/2, atomic_list_concat/3, sub_atom/5, upcase_atom/2, downcase_atom/2, string_length/2,
         string_chars/2, string_concat/3, sub_string/5, split_string/4, string_lower/2, string_upper/2,
         number_string/2 ]).
listed(lists,
       [ member/2, memberchk/2, length/2, append/2, append/3, nth0/3, nth1/3, last/2, reverse/2, select/3, sort/2,
         sort/4, msort/2, keysort/2, list_to_set/2, clumped/2, subtract/3, union/3, intersection/3, numlist/3,
         sum_list/2, max_list/2, min_list/2, max_member/2, min_member/2, pairs_keys/2, pairs_values/2,
         pairs_keys_values/3, group_pairs_by_key/2 ]).
