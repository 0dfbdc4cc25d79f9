:- module(relational_space,
          [ new_space/3,                % +Task, +Store, -Space
            local_space/2,              % +Space, -Local
            repeats_a_row/3,            % +Space, +Literal, +Literals
            mentions/2,                 % +Variables, +Literal
            remembered/4,               % +Space, +Key, :Goal, -Value
            has_work/1,                 % +End
            has_time/0,
            head_rows/3,                % +Space, +Place, -Rows
            literal_rows/4,             % +Space, +Literal, +Variables, -Rows
            conjunction_rows/4,         % +Space, +Literals, +Variables, -Rows
            literal_variables/2         % +Literals, -Variables
          ]).
:- use_module(library(apply), [foldl/4, include/3, maplist/3]).
:- use_module(library(lists), [append/3, max_member/2, member/2, nth0/3, nth1/3, nth1/4, same_length/2]).
:- use_module('../../support/effort', [bounded/2, is_before/1]).
:- use_module('../../support/search', [time_left/1]).
:- use_module('../../support/sets', [merged/2]).
:- use_module('../outcome', [limit_hit/1]).
:- use_module(facts, [background_relations/5]).
:- use_module(parts, [coded_rows/5, example_parts/4]).
:- set_prolog_flag(optimise, true).

/** <module> Literals as tables, on all examples at once

A literal is lit(Relation, Arguments), or test(Operator, Argument, Value). An argument is h(Place), of the head, or
v(Variable, Type), which only the body has. A table has a row Values-Bits for each binding of such variables: Bits has a
bit for each example in which the literal then holds. So the head's arguments take no column, and a join is an AND.
*/

:- meta_predicate remembered(+, +, 1, -).

%!  new_space(+Task, +Store, -Space) is det.
%   Space is a dict of all that the search reads. Store is an empty module, for the tables.
new_space(Task, Store, Space) :-
    task{pos: Positives, neg: Negatives} :< Task,
    append(Positives, Negatives, Atoms),
    maplist(arguments, Atoms, Examples),
    background_relations(Task, Examples, HeadTypes, Relations, Complete),
    numeric_types(Task, [relation(head, HeadTypes, [], Examples)|Relations], Numeric),
    example_parts(HeadTypes, Relations, Numeric, Parts),
    length(Positives, Split),
    length(Atoms, Count),
    Pos is (1 << Split) - 1,
    All is (1 << Count) - 1,
    Neg is All xor Pos,
    findall(Index, ( nth1(Place, HeadTypes, _), head_index(Examples, Place, Index) ), Indexes),
    compound_name_arguments(Table, relations, Relations),
    trie_new(Memo),
    Space = space{task: Task, store: Store, memo: Memo, relations: Table, head_types: HeadTypes, head: Indexes,
                  parts: Parts, numeric: Numeric, complete: Complete, pos: Pos, neg: Neg, all: All}.

%!  local_space(+Space, -Local) is semidet.
%
%   Local speaks of no other thing of the example's kind, where each table has at most a row for each such thing. Joins
%   from one row to the others with the same age or city are many and costly, and are seldom what is meant.

local_space(Space, Local) :-
    space{task: Task, head_types: Types, head: Indexes, relations: Relations} :< Space,
    get_dict(var_counts, Task, Counts),
    nth1(Place, Types, Type, Others),
    \+ memberchk(Type, Others),
    \+ memberchk(Type-_, Counts),
    nth1(Place, Indexes, Count-_),
    Count >= 20,
    forall(arg(_, Relations, Relation), is_key(Type, Relation)),
    !,
    put_dict(var_counts, Task, [Type-(0-1)|Counts], Narrow),
    trie_new(Memo),
    put_dict(_{task: Narrow, memo: Memo}, Space, Local).

is_key(Type, relation(_, Types, _, Tuples)) :-
    (   nth1(Column, Types, Type, Others)
    ->  \+ memberchk(Type, Others),
        is_unique(Column, Tuples)
    ;   true
    ).

is_unique(Column, Tuples) :-
    same_length(Tuples, Distinct),
    findall(Key, ( member(Tuple, Tuples), nth1(Column, Tuple, Key) ), Keys),
    sort(Keys, Distinct).

%!  repeats_a_row(+Space, +Literal, +Literals) is semidet.
%   One of Literals has the same key, so Literal could only match the same fact.
repeats_a_row(Space, lit(Relation, Arguments), Literals) :-
    member(lit(Relation, Others), Literals),
    nth1(Column, Arguments, Argument),
    nth1(Column, Others, Other),
    Argument == Other,
    remembered(Space, key(Relation, Column), key_column(Space, Relation, Column), true),
    !.

key_column(Space, Relation, Column, IsKey) :-
    get_dict(relations, Space, Relations),
    arg(Relation, Relations, relation(_, _, _, Tuples)),
    ( is_unique(Column, Tuples) -> IsKey = true ; IsKey = false ).

arguments(Atom, Arguments) :- Atom =.. [_|Arguments].

numeric_types(Task, Relations, Numeric) :-
    findall(Type,
            ( get_dict(open_constants, Task, true), member(relation(_, Types, _, _), Relations), member(Type, Types) ),
            All),
    sort(All, Sorted),
    include(holds_numbers(Relations), Sorted, Numeric).

holds_numbers(Relations, Type) :-
    forall(( member(relation(_, Types, _, Tuples), Relations), nth1(Place, Types, Type), member(Tuple, Tuples) ),
           ( nth1(Place, Tuple, Value), number(Value) )).

head_index(Examples, Place, Count-Trie) :-
    findall(Value-Bit, ( nth0(Index, Examples, Example), nth1(Place, Example, Value), Bit is 1 << Index ), Pairs),
    merged(Pairs, Rows),
    length(Rows, Count),
    trie_new(Trie),
    forall(member(Value-Bits, Rows), trie_insert(Trie, Value, Bits)).

%!  head_rows(+Space, +Place, -Rows) is det.
%   The values of the head's argument at Place, in order.
head_rows(Space, Place, Rows) :-
    get_dict(head, Space, Indexes),
    nth1(Place, Indexes, _-Trie),
    findall([Value]-Bits, trie_gen(Trie, Value, Bits), Unsorted),
    keysort(Unsorted, Rows).

%!  remembered(+Space, +Key, :Goal, -Value) is det.
%   Value is what call(Goal, Value) gave for the first variant of Key.
remembered(Space, Key, Goal, Value) :-
    get_dict(memo, Space, Memo),
    (   trie_lookup(Memo, Key, Known)
    ->  Value = Known
    ;   call(Goal, Found)
    ->  trie_insert(Memo, Key, Found),
        Value = Found
    ).

%!  has_work(+End) is semidet.
%   Work is counted, so that answers do not depend on load. The clock matters only at the deadline.
has_work(End) :- is_before(End), has_time.

%!  has_time is semidet.
has_time :- time_left(Seconds), ( Seconds > 0.05 -> true ; limit_hit(time), fail ).

%   projected(+Variables, +Rows, +Kept, -Projection) is det.
%   Rows have a column for each of Variables, and Projection for each of Kept.
projected(Variables, Rows, Kept, Projection) :-
    (   Variables == Kept
    ->  Projection = Rows
    ;   findall(Kept-Bits, member(Variables-Bits, Rows), Pairs),
        merged(Pairs, Projection)
    ).

%!  literal_variables(+Literals, -Variables) is det.
%   The v/2 arguments of Literals, each once.
literal_variables(Literals, Variables) :- foldl(add_variables, Literals, [], Variables).

add_variables(test(_, _, _), Variables, Variables).
add_variables(lit(_, Arguments), Seen, Variables) :- foldl(add_variable, Arguments, Seen, Variables).

add_variable(Argument, Seen, Variables) :-
    (   Argument = v(_, _), \+ ( member(Other, Seen), Other == Argument )
    ->  Variables = [Argument|Seen]
    ;   Variables = Seen
    ).

%!  literal_rows(+Space, +Literal, +Variables, -Rows) is det.
%   The table of Literal, on those of its variables.
literal_rows(Space, lit(Relation, Arguments), Kept, Rows) :-
    pattern(Arguments, Pattern, Variables),
    pattern_rows(Space, Relation, Pattern, All),
    projected(Variables, All, Kept, Rows).

pattern([], [], []).
pattern([Argument|Arguments], [Slot|Slots], Variables) :-
    ( Argument = v(Variable, _) -> Slot = v, Variables = [Variable|Rest] ; Slot = Argument, Variables = Rest ),
    pattern(Arguments, Slots, Rest).

pattern_rows(Space, Relation, Pattern, Rows) :-
    remembered(Space, rows(Relation, Pattern), folded(Space, Relation, Pattern), Rows).

% The head's argument with the most values is folded in first, as that shrinks the table most.
folded(Space, Relation, Pattern, Rows) :-
    get_dict(head, Space, Indexes),
    findall(Rank-Column-Trie,
            ( nth1(Column, Pattern, h(Place)), nth1(Place, Indexes, Count-Trie), Rank is -Count ), Heads),
    (   max_member(_-Column-Trie, Heads)
    ->  nth1(Column, Pattern, _, Others),
        nth1(Column, Wider, v, Others),
        pattern_rows(Space, Relation, Wider, WideRows),
        columns(Wider, 1, Column, Value, Wide, Narrow),
        findall(Narrow-Bits,
                ( member(Wide-Some, WideRows), trie_lookup(Trie, Value, Own), both(Some, Own, Bits) ),
                Pairs)
    ;   space{relations: Relations, parts: Parts} :< Space,
        arg(Relation, Relations, relation(_, Types, _, Tuples)),
        arg(1, Parts, Root),
        ( nth1(Root, Indexes, _-Owners) -> true ; Owners = none ),
        coded_rows(Parts, Owners, Types, Tuples, Pairs)
    ),
    merged(Pairs, Rows).

columns([], _, _, _, [], []).
columns([Slot|Slots], At, Column, Value, Wide, Narrow) :-
    (   At =:= Column -> Wide = [Value|Wides], Narrow = Narrows
    ;   Slot == v -> Wide = [Other|Wides], Narrow = [Other|Narrows]
    ;   Wide = Wides, Narrow = Narrows
    ),
    Next is At + 1,
    columns(Slots, Next, Column, Value, Wides, Narrows).

both(Left, Right, Bits) :- Bits is Left /\ Right, Bits \== 0.

%!  conjunction_rows(+Space, +Literals, +Variables, -Rows) is semidet.
%   The join of Literals. Rows may repeat values. Fails if it is too large to be worth having.
conjunction_rows(Space, Literals, Variables, Rows) :-
    join_order(Literals, [], Ordered),
    get_dict(all, Space, All),
    joined(Ordered, Space, All, Bits, Goal),
    bounded(findall(Variables-Bits, Goal, Rows), 60_000).

% A literal whose variables are known prunes, and one that shares none multiplies.
join_order([], _, []).
join_order([First|Others], Known, [Next|Ordered]) :-
    Literals = [First|Others],
    (   nth1(_, Literals, Next, Rest), term_variables(Known-Next, Known) -> true
    ;   nth1(_, Literals, Next, Rest), Next = lit(_, _), mentions(Known, Next) -> true
    ;   nth1(_, Literals, Next, Rest), Next = lit(_, _) -> true
    ),
    term_variables(Known-Next, More),
    join_order(Rest, More, Ordered).

%!  mentions(+Variables, +Literal) is semidet.
mentions(Variables, Literal) :- term_variables(Literal, Own), member(X, Own), member(Y, Variables), X == Y, !.

joined([], _, Bits, Bits, true).
joined([Literal|Literals], Space, Bits0, Bits, (Goal, Goals)) :-
    step_goal(Literal, Space, Bits0, Bits1, Goal),
    joined(Literals, Space, Bits1, Bits, Goals).

step_goal(test(Operator, Argument, Value), Space, Bits0, Bits, Goal) :-
    (   Argument = v(Variable, _)
    ->  Bits = Bits0,
        Goal = passes(Operator, Variable, Value)
    ;   Argument = h(Place),
        head_rows(Space, Place, Rows),
        findall(x-Some, ( member([Own]-Some, Rows), passes(Operator, Own, Value) ), Pairs),
        merged([x-0|Pairs], [_-Passed]),
        Goal = both(Bits0, Passed, Bits)
    ).
step_goal(lit(Relation, Arguments), Space, Bits0, Bits, (Store:Row, both(Bits0, Own, Bits))) :-
    pattern(Arguments, Pattern, Variables),
    get_dict(store, Space, Store),
    remembered(Space, stored(Relation, Pattern), stored(Space, Relation, Pattern, Variables), Name),
    Row =.. [Name, Own|Variables].

passes(=, Value, Constant) :- Value == Constant.
passes(>=, Value, Least) :- Value >= Least.
passes(=<, Value, Most) :- Value =< Most.

% As facts, a table gets Prolog's indexes on any column.
stored(Space, Relation, Pattern, Variables, Name) :-
    get_dict(store, Space, Store),
    format(atom(Name), "~w~w", [Relation, Pattern]),
    same_length(Variables, Values),
    Row =.. [Name, Bits|Values],
    functor(Row, _, Arity),
    (   current_predicate(Store:Name/Arity)
    ->  true
    ;   pattern_rows(Space, Relation, Pattern, Rows),
        dynamic(Store:Name/Arity),
        forall(member(Values-Bits, Rows), assertz(Store:Row))
    ).
