:- module(recursive_literals,
          [ literals_goal/5,            % +Module, +Literals, +Names, -Variables, -Goal
            head_goal/4,                % +Problem, +Literals, -Head, -Goal
            step_goal/4,                % +Problem, +Step, -Head-Child, -Goal
            rule_cost/3,                % +Problem, +Rule, -Cost
            rule_clause/3,              % +Problem, +Rule, -Clause
            literal_of/2                % +Item, -Literal
          ]).
:- use_module(library(apply), [exclude/3, foldl/4, maplist/3]).
:- use_module(library(lists), [append/3, member/2, nth1/3, select/3, subtract/3]).
:- use_module(library(prolog_code), [comma_list/2]).
:- use_module(operators, [guess/4]).

/** <module> Clause bodies as ground sets, and the goals and clauses that they stand for

A variable is named after where it comes from: an integer for an argument of the head, const(Value), or a term that
holds the call which binds it. So the union of two bodies shares what they have in common.

A body is an ordered set of Rank-Item, and runs in that order. An item is lit(Name, Arguments, Needs), where Needs are
the arguments that must be bound first, or inverse(How, Input, Output, Lit), which is Lit run backwards.

A rule is base(Body), or step(Body, Call) with the arguments of the recursive call.
*/

:- public backwards/1.
:- meta_predicate backwards(0).

%!  literals_goal(+Module, +Literals, +Names, -Variables, -Goal) is det.
%   Goal runs Literals, and Variables stand in it for Names.
literals_goal(Module, Literals, Names, Variables, Module:Goal) :-
    variables(Names, Variables, Bindings),
    conjunction(Literals, Module, Bindings, Goal).

variables([], [], _).
variables([Name|Names], [Variable|Variables], Bindings) :-
    ( Name = const(Value) -> Variable = Value ; memberchk(Name-Variable, Bindings) ),
    variables(Names, Variables, Bindings).

conjunction([], _, _, true).
conjunction([_-Item|Items], Module, Bindings, (Goal, Goals)) :-
    item_goal(Item, Module, Bindings, Goal),
    conjunction(Items, Module, Bindings, Goals).

item_goal(lit(Name, Names, _), _, Bindings, Goal) :-
    variables(Names, Arguments, Bindings),
    Goal =.. [Name|Arguments].
item_goal(inverse(How, InputName, OutputName, Literal), Module, Bindings, Goal) :-
    item_goal(Literal, Module, Bindings, Forward),
    (   How == call
    ->  Goal = recursive_literals:backwards(Module:Forward)
    ;   Literal = lit(_, _, Needs),
        subtract(Needs, [InputName], OtherNames),
        variables([InputName, OutputName|OtherNames], [Input, Output|Others], Bindings),
        Goal = ( recursive_literals:guess(How, Output, Others, Input), recursive_literals:backwards(Module:Forward) )
    ).

% A value that no forward run would meet may make the background throw.
backwards(Goal) :- catch(Goal, error(_, _), fail).

%!  head_goal(+Problem, +Literals, -Head, -Goal) is det.
head_goal(Problem, Literals, Head, Goal) :-
    problem{module: Module, name: Name, arguments: Names} :< Problem,
    literals_goal(Module, Literals, Names, Arguments, Goal),
    Head =.. [Name|Arguments].

%!  step_goal(+Problem, +Step, -Atoms, -Goal) is det.
%   Atoms is Head-Child. Given a ground Head, Goal binds Child to each ground subgoal that would prove it.
step_goal(Problem, step(Literals, Call), Head-Child, Module:Goal) :-
    problem{module: Module, name: Name, arguments: Names} :< Problem,
    variables(Names, Arguments, Bindings),
    variables(Call, Passed, Bindings),
    conjunction(Literals, Module, Bindings, Goal),
    Head =.. [Name|Arguments],
    Child =.. [Name|Passed].

%!  literal_of(+Item, -Literal) is det.
literal_of(_-Item, Literal) :- ( Item = inverse(_, _, _, Inner) -> Literal = Inner ; Literal = Item ).

%!  rule_cost(+Problem, +Rule, -Cost) is det.
%   Its literals. A head that ignores an argument, or that repeats one, is seldom what is meant, so each costs
%   more than the literal that it saves. A constant in the head costs half a literal.
rule_cost(Problem, Rule, Cost) :-
    get_dict(arguments, Problem, Names),
    ( Rule = step(Literals, Call) -> Fixed = 2 ; Rule = base(Literals), Call = [], Fixed = 1 ),
    length(Literals, Count),
    (   \+ memberchk(_-lit(=, _, _), Literals) -> Cost0 is Fixed + Count
    ;   unwitnessed_identity(Problem, Rule) -> Cost0 is 1000 + Count
    ;   foldl(add_literal, Literals, Fixed, Cost0)
    ),
    add_ignored(Names, Literals, Call, Cost0, Cost).

add_literal(_-Item, Cost0, Cost) :-
    (   Item = lit(=, [_, Other], _)
    ->  ( Other = const(_) -> Cost is Cost0 + 0.5 ; Cost is Cost0 + 1.5 )
    ;   Cost is Cost0 + 1
    ).

% ancestor(A, A) would shorten a program, and no example need say that it is false.
unwitnessed_identity(Problem, base(Literals)) :-
    ( get_dict(tables, Problem, true) -> true ; Literals = [_] ),
    member(_-lit(=, [One, Other], _), Literals),
    integer(Other),
    get_dict(pos, Problem, Positives),
    \+ ( member(Example, Positives), arg(One, Example, Value), arg(Other, Example, Value) ).

add_ignored([], _, _, Cost, Cost).
add_ignored([Name|Names], Literals, Call, Cost0, Cost) :-
    ( ( memberchk(Name, Call) ; mentions(Literals, Name) ) -> Cost1 = Cost0 ; Cost1 is Cost0 + 1.5 ),
    add_ignored(Names, Literals, Call, Cost1, Cost).

mentions([_-Item|Items], Name) :-
    (   ( Item = lit(_, Names, _) -> true ; Item = inverse(_, _, _, lit(_, Names, _)) ), memberchk(Name, Names)
    ->  true
    ;   mentions(Items, Name)
    ).

%!  rule_clause(+Problem, +Rule, -Clause) is semidet.
%   The clause as it runs forwards: each test as early as it can be, and the recursive call as late.
rule_clause(Problem, Rule, Clause) :-
    problem{name: Name, arguments: Names, inputs: Inputs} :< Problem,
    arg(1, Rule, Items),
    maplist(literal_of, Items, Literals0),
    (   Rule = step(_, Call)
    ->  findall(Passed, ( member(Position, Inputs), nth1(Position, Call, Passed) ), Needs),
        append(Literals0, [lit(Name, Call, Needs)], Literals)
    ;   Literals = Literals0
    ),
    ordered(Literals, Name, Inputs, Ordered),
    variables(Names, Arguments, Bindings),
    Head =.. [Name|Arguments],
    maplist(forward_goal(Bindings), Ordered, Goals0),
    exclude(solved_equation, Goals0, Goals),
    ( Goals == [] -> Clause = Head ; comma_list(Body, Goals), Clause = (Head :- Body) ).

forward_goal(Bindings, Literal, Goal) :- item_goal(Literal, _, Bindings, Goal).

solved_equation(Value = Value).

ordered([], _, _, []).
ordered([Literal0|Literals0], Target, Bound, [Literal|Literals]) :-
    once((   select(Literal, [Literal0|Literals0], Rest), Literal = lit(Name, Names, _), Name \== Target,
             all_bound(Names, Bound)
         ;   select(Literal, [Literal0|Literals0], Rest), Literal = lit(_, Names, Needs), all_bound(Needs, Bound)
         )),
    append(Names, Bound, Bound1),
    ordered(Rest, Target, Bound1, Literals).

all_bound(Names, Bound) :- forall(member(Name, Names), ( Name = const(_) ; memberchk(Name, Bound) )).
