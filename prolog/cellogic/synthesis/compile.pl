:- module(cellogic_compile,
          [ program_clauses/5,          % +Program, +Name, +Input, :Link, -Clauses
            as_declared/3               % +Module, +Step, -Closure
          ]).
:- use_module(library(apply), [exclude/3, foldl/4, foldl/5, foldl/6, maplist/3]).
:- use_module(library(lists), [append/2, append/3, member/2, reverse/2, select/3]).
:- use_module(library(occurs), [contains_var/2, occurrences_of_var/3, sub_term/2]).
:- use_module(library(prolog_code), [comma_list/2]).
:- use_module('../support/search', [refuse/3]).
:- use_module(inspect, [program_columns/3, program_node/2]).

/** <module> From a program to the clauses that are printed and replayed

The clauses are the metarules' own, with the holes filled, so a user's metarule
compiles like one of ours. An invented predicate of one clause is unfolded into
its caller, columns and constants are put in place, and what a clause has
computed once is not computed again.

Compiling is also the check on a saved model: whatever is not a declared
primitive or metarule, or gets other arguments than it declares, is refused.
*/

:- meta_predicate program_clauses(+, +, +, 3, -).

%!  program_clauses(+Program, +Name, +Input, :Link, -Clauses) is det.
%
%   Clauses define Name and the predicates invented for it. Input is
%   `row(Label, ...)`, and then Name has an argument for each column, or
%   `text(Label)`. The last argument is the output. A primitive is called as
%   the closure of call(Link, Module, Step, Closure).
%
%   A clause is `clause(Head, Goals, Labels)`, where Labels has `Variable-Label`
%   for the columns, and `Variable-made(Step, Type)` for the results of steps.

program_clauses(Program, Name, Input, Link, Clauses) :-
    ( ground(Program) -> true ; unknown(Program) ),
    Input =.. [Form|Names],
    maplist(labelled, Names, Columns, Labels),
    ( Form == row -> Value =.. [row|Columns] ; Columns = [Value] ),
    Env = env(Name, Link, none),
    (   recursive(Program)
    ->  calling(Program, 2, Alternatives)
    ;   alternatives(Program, 2, Alternatives)
    ),
    foldl(alternative(Env, Name, shape([Value], Columns, Labels), 2), Alternatives, Own, [], Newest),
    reverse(Newest, Invented),
    maplist(arg(3), Invented, Others),
    append([Own|Others], Clauses).

labelled(Label, Variable, Variable-Label).

%!  as_declared(+Module, +Step, -Closure) is det.
%
%   The Link for clauses that people read.

as_declared(_, Step, Step).

unknown(Program) :-
    refuse(bad_input, "~W is not a known primitive or metarule, or does not fit its place.",
           [Program, [quoted(true), max_depth(4)]]).

% Predicates

%   Each alternative is Module-Arguments-Goals. An "otherwise" that has cases of
%   its own adds them to the same predicate.
alternatives(Program, Arity, Alternatives) :-
    (   program_node(Program, metarule(Module, Clauses))
    ->  maplist(opened(Module), Clauses, Own),
        ( forall(member(_-Arguments-_, Own), length(Arguments, Arity)) -> true ; unknown(Program) ),
        (   append(Earlier, [_-Passed-[Call]], Own),
            Call =.. [call, Hole|Given],
            Given == Passed,
            term_variables(Passed, Distinct),
            Distinct == Passed,
            subsumes_term(hole(_), Hole),
            Hole = hole(Rest),
            \+ recursive(Rest)
        ->  alternatives(Rest, Arity, Later),
            append(Earlier, Later, Alternatives)
        ;   Alternatives = Own
        )
    ;   calling(Program, Arity, Alternatives)
    ).

calling(Program, Arity, [system-Arguments-[Call]]) :-
    length(Arguments, Arity),
    Call =.. [call, hole(Program)|Arguments].

opened(Module, Clause0, Module-Arguments-Goals) :-
    copy_term(Clause0, Clause),
    ( Clause = (Head :- Body) -> true ; Head = Clause, Body = true ),
    Head =.. [_|Arguments],
    comma_list(Body, All),
    exclude(==(true), All, Goals).

recursive(Program) :-
    program_node(Program, metarule(Module, Clauses)),
    member(Clause, Clauses),
    opened(Module, Clause, _-_-Goals),
    member(Goal, Goals),
    calls_itself(Goal),
    !.

calls_itself(Goal) :-
    (   control(Goal)
    ->  arg(_, Goal, Inner),
        calls_itself(Inner)
    ;   compound(Goal),
        functor(Goal, p, _)
    ).

control(Goal) :-
    compound(Goal),
    functor(Goal, Name, Arity),
    memberchk(Name/Arity, [(',')/2, (;)/2, (->)/2, (*->)/2, (\+)/1]).

%   A shape says how the inputs are spread over the head: a row becomes its columns.
alternative(Env, Name, Shape, Arity, Module-Arguments-Body, clause(Head, Goals, Labels), Invented0, Invented) :-
    copy_term(Shape, shape(Inputs, Spread, Labels0)),
    length(Arguments, Arity),
    append(Inputs, Outputs, Arguments),
    !,
    foldl(goal(Env, Module), Body, body([], [Spread], Labels0, Invented0), body(Newest, _, Labels, Invented)),
    append(Spread, Outputs, Parameters),
    Head =.. [Name|Parameters],
    reverse(Newest, Separate),
    joined(Head, Separate, Goals).
alternative(_, Name, _, _, _, _, _, _) :-
    unknown(Name).

%   Name is the invented predicate for Program, which is defined at its first use.
invented(env(Root, Link, _), Program, Role, Shape, Arity, Name, Invented0, Invented) :-
    Shape = shape(Inputs, _, _),
    (   member(predicate(Key, Name, _), Invented0),
        Key =@= Program-Inputs
    ->  Invented = Invented0
    ;   once(( between(1, inf, Number),
               ( Number =:= 1 -> Parts = [Root, Role] ; Parts = [Root, Role, Number] ),
               atomic_list_concat(Parts, '_', Name),
               \+ memberchk(predicate(_, Name, _), Invented0)
             )),
        alternatives(Program, Arity, Alternatives),
        foldl(alternative(env(Root, Link, Name), Name, Shape, Arity), Alternatives, Clauses,
              [predicate(Program-Inputs, Name, Clauses)|Invented0], Invented)
    ).

role(Program, Role) :-
    functor(Program, Name, _),
    ( memberchk(Name-Role, [conditional-case, fallback-choice, recursion-repeated]) -> true ; Role = Name ).

plain_shape(Arity, shape(Inputs, Inputs, [])) :-
    Count is max(1, Arity - 1),
    length(Inputs, Count).

% Goals

%   The state is body(Goals, Done, Labels, Invented), the newest of each first.
goal(Env, Module, Goal, Body0, Body) :-
    (   Goal =.. [call, Hole|Arguments],
        subsumes_term(hole(_), Hole)
    ->  Hole = hole(Program),
        applied(Env, Program, Arguments, Body0, Body)
    ;   Goal = string_concat(Left, Right, Whole),
        \+ unbound(Left, Body0),
        \+ unbound(Right, Body0),
        unbound(Whole, Body0)
    ->  emit(atomics_to_string([Left, Right], Whole), Body0, Body)
    ;   Body0 = body(Goals, Done, Labels, Invented0),
        as_written(Env, Module, Goal, Written, Invented0, Invented),
        Body = body([Written|Goals], Done, Labels, Invented)
    ).

unbound(Term, body(Goals, Done, _, _)) :- var(Term), \+ contains_var(Term, Goals-Done).

emit(Goal, body(Goals, Done, Labels, Invented), body([Goal|Goals], Done, Labels, Invented)).

applied(Env, Program, Arguments, Body0, Body) :-
    ( program_node(Program, Node) -> true ; unknown(Program) ),
    (   ( Node = step(_, _, test, _) ; Arguments = [_] )
    ->  computed(Node, Env, Program, Arguments, [], Body0, Body)
    ;   once(append(Inputs, [Output], Arguments))
    ->  value(Node, Env, Program, Inputs, Value, Body0, Body1),
        ( unbound(Output, Body1) -> Output = Value, Body = Body1 ; emit(Output = Value, Body1, Body) )
    ;   unknown(Program)
    ).

value(_, _, Program, Inputs, Value, Body, Body) :-
    Body = body(_, Done, _, _),
    (   in_place(Program, Inputs, Value)
    ;   member(done(Key, Value), Done),
        Key == Program-Inputs
    ),
    !.
value(Node, Env, Program, Inputs, Value, Body0, body(Goals, [done(Program-Inputs, Value)|Done], Labels, Invented)) :-
    computed(Node, Env, Program, Inputs, [Value], Body0, body(Goals, Done, Labels, Invented)).

in_place(identity, [Value], Value).
in_place(constant(Text), [_], Text) :- ( string(Text) -> true ; unknown(constant(Text)) ).
in_place(column(N), [Row], Text) :-
    nonvar(Row),
    ( integer(N), N > 0, is_row(Row), arg(N, Row, Text) -> true ; unknown(column(N)) ).

is_row(Term) :- nonvar(Term), functor(Term, row, _).

computed(step(_, _, Type, _), Env, Step, Inputs, Outputs, Body0, body([Goal|Goals], Done, Labels, Invented)) :-
    Body0 = body(Goals, Done, Labels0, Invented),
    append(Inputs, Outputs, Arguments),
    length(Arguments, Arity),
    closure(Env, Step, Arity, Closure, Invented, _),
    extended(Closure, Arguments, Goal),
    ( Outputs = [Value] -> Labels = [Value-made(Step, Type)|Labels0] ; Labels = Labels0 ).
computed(metarule(Module, Clauses), Env, Program, Inputs, Outputs, Body0, Body) :-
    append(Inputs, Outputs, Arguments),
    (   Clauses = [Clause],
        opened(Module, Clause, _-Parameters-Goals),
        \+ ( sub_term(Cut, Goals), Cut == ! ),
        \+ recursive(Program),
        subsumes_term(Parameters, Arguments)
    ->  Parameters = Arguments,
        foldl(goal(Env, Module), Goals, Body0, Body)
    ;   Body0 = body(Earlier, Done, Labels, Invented0),
        length(Arguments, Arity),
        shape(Program, Inputs, Labels, Shape, Given),
        role(Program, Role),
        invented(Env, Program, Role, Shape, Arity, Name, Invented0, Invented),
        append(Given, Outputs, Passed),
        Goal =.. [Name|Passed],
        Body = body([Goal|Earlier], Done, Labels, Invented)
    ).

shape(Program, [Row], Labels, Shape, Columns) :-
    is_row(Row),
    \+ recursive(Program),
    !,
    functor(Row, _, Width),
    program_columns(Program, Width, Numbers),
    maplist(row_column(Row), Numbers, Columns),
    copy_term(shape([Row], Columns, Labels), Shape).
shape(_, Inputs, _, shape(Fresh, Fresh, []), Inputs) :-
    length(Inputs, Count),
    length(Fresh, Count).

row_column(Row, Number, Column) :- in_place(column(Number), [Row], Column).

extended(Module:Closure, Arguments, Module:Goal) :-
    !,
    extended(Closure, Arguments, Goal).
extended(Closure, Arguments, Goal) :-
    Closure =.. Parts,
    append(Parts, Arguments, Whole),
    Goal =.. Whole.

closure(Env, Program, Arity, Closure, Invented0, Invented) :-
    (   program_node(Program, Node)
    ->  true
    ;   unknown(Program)
    ),
    (   Node = step(Module, Inputs, Type, _)
    ->  length(Inputs, Count),
        ( ( Type == test -> Arity =:= Count ; Arity =:= Count + 1 ) -> true ; unknown(Program) ),
        Env = env(_, Link, _),
        call(Link, Module, Program, Closure),
        Invented = Invented0
    ;   plain_shape(Arity, Shape),
        invented(Env, Program, part, Shape, Arity, Closure, Invented0, Invented)
    ).

%   Any other goal of a metarule. A hole is a closure where the goal calls its argument, and else a parameter.
as_written(Env, Module, Goal, Written, Invented0, Invented) :-
    Goal =.. [Name|Arguments],
    (   control(Goal)
    ->  foldl(as_written(Env, Module), Arguments, Parts, Invented0, Invented),
        Written =.. [Name|Parts]
    ;   Arguments = [Hole|Rest],
        Name == call,
        subsumes_term(hole(_), Hole)
    ->  Hole = hole(Program),
        length(Rest, Arity),
        closure(Env, Program, Arity, Closure, Invented0, Invented),
        extended(Closure, Rest, Written)
    ;   Name == p
    ->  Env = env(_, _, Self),
        Written =.. [Self|Arguments],
        Invented = Invented0
    ;   (   predicate_property(Module:Goal, meta_predicate(Specification))
        ->  Specification =.. [_|Modes]
        ;   maplist(any_mode, Arguments, Modes)
        ),
        foldl(argument(Env, Module), Modes, Arguments, Parts, Invented0, Invented),
        Written =.. [Name|Parts]
    ).

any_mode(_, ?).

argument(Env, Module, Mode, Argument, Written, Invented0, Invented) :-
    (   integer(Mode),
        subsumes_term(hole(_), Argument)
    ->  Argument = hole(Program),
        closure(Env, Program, Mode, Written, Invented0, Invented)
    ;   Mode == 0,
        callable(Argument)
    ->  as_written(Env, Module, Argument, Written, Invented0, Invented)
    ;   parameters(Argument, Written),
        Invented = Invented0
    ).

%   A compound parameter could be run by a goal that evaluates or calls it.
parameters(Term, Plain) :-
    (   \+ compound(Term)
    ->  Plain = Term
    ;   Term = hole(Plain)
    ->  ( ( number(Plain) ; string(Plain) ) -> true ; unknown(Plain) )
    ;   Term =.. [Name|Arguments],
        maplist(parameters, Arguments, Parts),
        Plain =.. [Name|Parts]
    ).

%   A concatenation that serves only as a piece of another becomes a part of it.
joined(Head, Goals0, Goals) :-
    (   select(atomics_to_string(Pieces, Text), Goals0, Others),
        var(Text),
        occurrences_of_var(Text, Head-Others, 1),
        append(Before, [atomics_to_string(Outer, Whole)|After], Others),
        is_list(Outer),
        append(Left, [Piece|Right], Outer),
        Piece == Text
    ->  append([Left, Pieces, Right], Flat),
        append(Before, [atomics_to_string(Flat, Whole)|After], Goals1),
        joined(Head, Goals1, Goals)
    ;   Goals = Goals0
    ).
