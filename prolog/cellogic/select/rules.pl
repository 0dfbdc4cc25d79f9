:- module(cellogic_select_rules,
          [ passes/2,                   % +Test, +Value
            query_clauses/3,            % +Db, +Query, -Clauses
            query_rows/3,               % +Db, +Query, -Selected
            condition_rows/5,           % +Db, +Table, +Condition, +Rows, -Passing
            path_goal/5,                % +Db, +Path, +Tuple, -End, -Goal
            table_tuple/3,              % +Db, +Table, -Tuple
            tuple_value/4               % +Db, +Tuple, +Header, -Value
          ]).
:- use_module(library(aggregate), [aggregate_all/3]).
:- use_module(library(apply), [exclude/3, foldl/4, include/3, maplist/2, maplist/3]).
:- use_module(library(lists), [append/3, member/2, memberchk/2]).
:- use_module(library(pairs), [pairs_keys_values/3]).
:- use_module(library(prolog_code), [comma_list/2]).
:- use_module('../background/aggregates').
:- use_module('../background/comparisons').

/** <module> What a selection means: from a query, as data, to Prolog clauses

```
Query     = query(Table, Alternatives, Shown)
            % a row is selected if it meets every condition of some alternative;
            % Shown lists the Paths to other tables whose related rows come with it
Condition = value(Header, Test) | some(Link, Conditions) | not(Condition)
          | count(Path, Test) | sum(Path, Header, Test)
Path      = [Link, ...]
Link      = parent(Headers, Table, ItsHeaders) | children(Headers, Table, ItsHeaders)
Test      = equal(Value) | one_of(Values) | blank | filled | both(Test, Test)
          | at_least(Bound) | more_than(Bound) | at_most(Bound) | less_than(Bound)
          | during(Period) | contains(Text) | contains_in_any_case(Text)
          | starts_with(Text) | ends_with(Text)
```

The clauses that a person reads are the ones that are run. They are built
from this grammar alone, so a query can call nothing else.
*/

%!  passes(+Test, +Value) is semidet.

passes(Test, Value) :-
    test_goal(Test, Value, Goal),
    call(Goal).

test_goal(equal(Constant),            V, V == Constant).
test_goal(one_of(Constants),          V, memberchk(V, Constants)).
test_goal(blank,                      V, blank(V)).
test_goal(filled,                     V, \+ blank(V)).
test_goal(at_least(Bound),            V, at_least(V, Bound)).
test_goal(more_than(Bound),           V, more_than(V, Bound)).
test_goal(at_most(Bound),             V, at_most(V, Bound)).
test_goal(less_than(Bound),           V, less_than(V, Bound)).
test_goal(during(Period),             V, during(V, Period)).
test_goal(contains(Text),             V, contains(V, Text)).
test_goal(contains_in_any_case(Text), V, contains_in_any_case(V, Text)).
test_goal(starts_with(Text),          V, starts_with(V, Text)).
test_goal(ends_with(Text),            V, ends_with(V, Text)).
test_goal(both(Test1, Test2),         V, (Goal1, Goal2)) :-
    test_goal(Test1, V, Goal1),
    test_goal(Test2, V, Goal2).

%!  table_tuple(+Db, +Table, -Tuple) is det.
%
%   Tuple is the most general fact of Table. Its first argument is the row.

table_tuple(Db, Table, Tuple) :-
    aggregate_all(count, Db:table_column(Table, _, _, _), Width),
    Arity is Width + 1,
    functor(Tuple, Table, Arity).

%!  tuple_value(+Db, +Tuple, +Header, -Value) is semidet.

tuple_value(Db, Tuple, Header, Value) :-
    functor(Tuple, Table, _),
    once(Db:table_column(Table, Position, Header, _)),
    Argument is Position + 1,
    arg(Argument, Tuple, Value).

%!  path_goal(+Db, +Path, +Tuple, -End, -Goal) is det.
%
%   Goal, run in Db with Tuple bound, enumerates the rows End that Path leads to.

path_goal(Db, Path, Tuple, End, Goal) :-
    phrase(path(Path, run(Db), Tuple, End), Goals),
    runnable(Goals, Goal).

%!  query_clauses(+Db, +Query, -Clauses) is det.
%
%   Clauses define selected_T(Row) for each table T that Query selects from.

query_clauses(Db, query(Table, Alternatives, Shown), Clauses) :-
    maplist(alternative_clause(Db, Table), Alternatives, Own),
    maplist(shown_clause(Db, Table), Shown, Related),
    append(Own, Related, Clauses).

alternative_clause(Db, Table, Conditions, (Head :- Body)) :-
    table_tuple(Db, Table, Tuple),
    selected_head(Tuple, Head),
    phrase(conditions(Conditions, show(Db), Tuple), Goals),
    comma_list(Body, [Tuple|Goals]).

shown_clause(Db, Table, Path, (Head :- Body)) :-
    table_tuple(Db, Table, Tuple),
    selected_head(Tuple, Selected),
    phrase(path(Path, show(Db), Tuple, End), Goals),
    selected_head(End, Head),
    comma_list(Body, [Selected, Tuple|Goals]).

selected_head(Tuple, Head) :-
    Tuple =.. [Table, Row|_],
    atom_concat(selected_, Table, Name),
    Head =.. [Name, Row].

%!  query_rows(+Db, +Query, -Selected:list(pair)) is det.
%
%   Selected pairs each table of Query with its selected rows, in order.

query_rows(Db, query(Table, Alternatives, Shown), [Table-Rows|Related]) :-
    foldl(alternative_rows(Db, Table), Alternatives, Unsorted, []),
    sort(Unsorted, Rows),
    maplist(shown_rows(Db, Table, Rows), Shown, Related).

alternative_rows(Db, Table, Conditions, Rows, Tail) :-
    row_goal(Db, Table, Conditions, Row, Fact, Tests),
    findall(Row, (Fact, once(Tests)), Rows, Tail).

shown_rows(Db, Table, Selected, Path, EndTable-Rows) :-
    foldl(linked_rows(Db), Path, Table-Selected, EndTable-Rows).

% Each key is followed once, however many rows share it.
linked_rows(Db, Link, Table-Rows, Next-NextRows) :-
    table_tuple(Db, Table, Tuple),
    arg(1, Tuple, Row),
    path_goal(Db, [Link], Tuple, End, Goal),
    End =.. [Next, NextRow|_],
    arg(1, Link, Headers),
    maplist(tuple_value(Db, Tuple), Headers, Key),
    findall(Key, (member(Row, Rows), Db:Tuple), Repeated),
    sort(Repeated, Keys),
    findall(NextRow, (member(Key, Keys), Goal), Unsorted),
    sort(Unsorted, NextRows).

%!  condition_rows(+Db, +Table, +Condition, +Rows, -Passing) is det.

condition_rows(Db, Table, Condition, Rows, Passing) :-
    row_goal(Db, Table, [Condition], Row, Fact, Tests),
    findall(Row, (member(Row, Rows), Fact, once(Tests)), Passing).

row_goal(Db, Table, Conditions, Row, Db:Tuple, Tests) :-
    table_tuple(Db, Table, Tuple),
    arg(1, Tuple, Row),
    phrase(conditions(Conditions, run(Db), Tuple), Goals),
    runnable(Goals, Tests).

runnable(Goals, cellogic_select_rules:Goal) :- conjunction(Goals, Goal).

conjunction([], true) :- !.
conjunction(Goals, Goal) :- comma_list(Goal, Goals).

% The mode is show(Db) or run(Db). To be read, a constant is put in its place in the fact. To be run,
% facts are qualified, so that a table named like a library predicate cannot be taken for it, and a
% constant stays a test, so that a join is always looked up by its key.

conditions([], _, _) --> [].
conditions([Condition|Conditions], Mode, Tuple) -->
    condition(Condition, Mode, Tuple),
    conditions(Conditions, Mode, Tuple).

condition(value(Header, Test), Mode, Tuple) -->
    { mode_value(Mode, Tuple, Header, Value) },
    (   { Mode = show(_), Test = equal(Constant), \+ attvar(Value), Value = Constant }
    ->  []
    ;   test(Test, Value)
    ).
condition(some(Link, Conditions), Mode, Tuple) -->
    { phrase((link(Link, Mode, Tuple, Related), conditions(Conditions, Mode, Related)), Goals) },
    (   { Link = children(_, _, _) }
    ->  { conjunction(Goals, Goal) },
        [once(Goal)]
    ;   Goals
    ).
condition(not(Condition), Mode, Tuple) -->
    % A constant must not leak out of the negation into the outer row, so its variables are shielded.
    { term_variables(Tuple, Outer),
      exclude(attvar, Outer, Open),
      maplist(shield, Open),
      phrase(condition(Condition, Mode, Tuple), Goals),
      maplist(del_attrs, Open),
      (   Goals = [once(Goal)] -> true ; conjunction(Goals, Goal) )
    },
    [\+ Goal].
condition(count(Path, Test), Mode, Tuple) -->
    { phrase(path(Path, Mode, Tuple, _), Goals), conjunction(Goals, Goal) },
    [aggregate_all(count, Goal, Count)],
    test(Test, Count).
condition(sum(Path, Header, Test), Mode, Tuple) -->
    { phrase(path(Path, Mode, Tuple, End), Goals), conjunction(Goals, Goal), mode_value(Mode, End, Header, Value) },
    [sum_of(Value, Goal, Sum)],
    test(Test, Sum).

shield(Variable) :- put_attr(Variable, cellogic_select_rules, outer).

attr_unify_hook(outer, _).

test(both(Test1, Test2), Value) --> !, test(Test1, Value), test(Test2, Value).
test(Test, Value) --> { test_goal(Test, Value, Goal) }, [Goal].

path([], _, Tuple, Tuple) --> [].
path([Link|Links], Mode, Tuple, End) -->
    link(Link, Mode, Tuple, Next),
    path(Links, Mode, Next, End).

link(Link, Mode, Tuple, Related) -->
    { Link =.. [_, Headers, Table, ItsHeaders],
      arg(1, Mode, Db),
      table_tuple(Db, Table, Related),
      maplist(tuple_value(Db, Tuple), Headers, Key),
      maplist(tuple_value(Db, Related), ItsHeaders, Key),
      pairs_keys_values(Columns, Key, Sides),
      pairs_keys_values(Sides, Headers, ItsHeaders),
      functor(Tuple, From, _),
      include(blank_on_both_sides(Db, From, Table), Columns, MayBeBlank)
    },
    not_blank(MayBeBlank),
    (   { Mode = run(_) } -> [Db:Related] ; [Related] ).

% Two blanks are no match. The guard is needed only where both sides have one.
blank_on_both_sides(Db, From, To, _-(Header-ItsHeader)) :-
    has_blank(Db, To, ItsHeader),
    has_blank(Db, From, Header).

has_blank(Db, Table, Header) :-
    table_tuple(Db, Table, Tuple),
    tuple_value(Db, Tuple, Header, ''),
    \+ \+ catch(Db:Tuple, error(existence_error(procedure, _), _), fail).

not_blank([]) --> [].
not_blank([Value-_|Columns]) --> [\+ blank(Value)], not_blank(Columns).

mode_value(Mode, Tuple, Header, Value) :-
    arg(1, Mode, Db),
    tuple_value(Db, Tuple, Header, Value).
