:- module(cellogic_tables,
          [ knowledge_base/1,           % :Db
            value/4,                    % :Table, ?Row, ?Header, ?Value
            refers_to/4                 % :Child, ?ChildRow, ?Parent, ?ParentRow
          ]).
:- use_module(library(apply), [maplist/3]).

/** <module> Tables by name and columns by header

A table is a predicate with an argument per column, which is fast but long to
type. These predicates find the arguments from the facts that describe the
tables: table_column/4 and foreign_key/4, in the caller's module.
*/

:- meta_predicate
    knowledge_base(:),
    value(:, ?, ?, ?),
    refers_to(:, ?, ?, ?).

%!  knowledge_base(:Db) is det.
%   Db is the caller's module, which a learner takes as its first argument.
knowledge_base(Db:Db).

%!  value(:Table, ?Row, ?Header, ?Value) is nondet.
%   The row of Table on sheet row Row holds Value under Header. A blank is ''.
value(Db:Table, Row, Header, Value) :-
    Db:table_column(Table, _, Header, _),
    row_goal(Db, Table, Row, [Header], [Value], Goal),
    call(Goal).

%!  refers_to(:Child, ?ChildRow, ?Parent, ?ParentRow) is nondet.
%   A foreign key leads from a row of Child to a row of Parent. A blank leads nowhere.
refers_to(Db:Child, ChildRow, Parent, ParentRow) :-
    Db:foreign_key(Child, ChildHeaders, Parent, ParentHeaders),
    row_goal(Db, Child, ChildRow, ChildHeaders, Values, ChildGoal),
    row_goal(Db, Parent, ParentRow, ParentHeaders, Values, ParentGoal),
    (   nonvar(ParentRow)
    ->  call(ParentGoal), call(ChildGoal)
    ;   call(ChildGoal), call(ParentGoal)
    ),
    \+ memberchk('', Values).

row_goal(Db, Table, Row, Headers, Values, Db:Goal) :-
    table_goal(Db, Table, Goal),
    arg(1, Goal, Row),
    maplist(header_argument(Db, Table, Goal), Headers, Values).

table_goal(Db, Table, Goal) :-
    findall(_, Db:table_column(Table, _, _, _), Arguments),
    Goal =.. [Table, _|Arguments].

header_argument(Db, Table, Goal, Header, Value) :-
    once(Db:table_column(Table, Position, Header, _)),
    Argument is Position + 1,
    arg(Argument, Goal, Value).
