:- module(cellogic_run,
          [ run_program/3,              % +Program, +Input, -Output
            run_on_all/3,               % +Program, +Inputs, -Outputs
            run_test/2,                 % +Test, +Value
            before_cut/3                % +Body, -Guard, -Rest
          ]).
:- use_module(library(apply), [include/3, maplist/3]).
:- use_module('../background/library').
:- use_module(metarules, []).
:- use_module(registry, [program_home/3]).

/** <module> Run a program by interpreting the clauses of its metarules */

%!  run_program(+Program, +Input, -Output) is semidet.
%
%   A primitive that raises an error on this input fails.

run_program(Program, Input, Output) :- catch(run(Program, Input, Result), error(_, _), fail), !, Output = Result.

%!  run_on_all(+Program, +Inputs, -Outputs) is det.
%
%   An output is `none` where the input is, or where Program fails.

run_on_all(Program, Inputs, Outputs) :-
    (   program_home(Program, primitive, Module) -> Goal = Module:Program ; Goal = run(Program) ),
    outputs(Inputs, Goal, Outputs).

outputs([], _, []).
outputs([Input|Inputs], Goal, [Output|Outputs]) :-
    (   Input \== none, catch(call(Goal, Input, Result), error(_, _), fail) -> Output = Result ; Output = none ),
    outputs(Inputs, Goal, Outputs).

%!  run_test(+Test, +Value) is semidet.

run_test(Test, Value) :-
    Value \== none,
    program_home(Test, primitive, Module),
    catch(call(Module:Test, Value), error(_, _), fail),
    !.

run(Program, Input, Output) :-
    program_home(Program, Kind, Module),
    (   Kind == primitive
    ->  call(Module:Program, Input, Result)
    ;   Module:metarule(Program, _, Clauses),
        first_clause(Clauses, Module, Program, Input, Result)
    ),
    !,
    Output = Result.

% Each clause gets variables of its own, as it would in a file.
first_clause([Clause|Clauses], Module, Program, Input, Output) :-
    (   Clauses == [] -> Own = Clause ; copy_term(Clause, Own) ),
    Own = (p(Input, Result) :- Body),
    (   before_cut(Body, Guard, Rest)
    ->  (   holds(Guard, Module, Program)
        ->  holds(Rest, Module, Program), Output = Result
        ;   first_clause(Clauses, Module, Program, Input, Output)
        )
    ;   holds(Body, Module, Program)
    ->  Output = Result
    ;   first_clause(Clauses, Module, Program, Input, Output)
    ).

%!  before_cut(+Body, -Guard, -Rest) is semidet.

before_cut(!, true, true).
before_cut((First, Later), Guard, Rest) :-
    (   First == ! -> Guard = true, Rest = Later ; before_cut(Later, More, Rest), Guard = (First, More) ).

holds(true, _, _) :- !.
holds((First, Rest), Module, Self) :- !, holds(First, Module, Self), holds(Rest, Module, Self).
holds(call(Hole, In, Out), _, _) :- !, run(Hole, In, Out).
holds(call(Test, Value), _, _) :- !, run_test(Test, Value).
holds(p(In, Out), _, Self) :- !, run(Self, In, Out).
holds(maplist(Hole, Ins, Outs), _, _) :- !, maplist(run(Hole), Ins, Outs).
holds(include(Test, Parts, Kept), _, _) :- !, include(run_test(Test), Parts, Kept).
holds(Literal, _, _) :-
    Literal =.. [call, Step|Arguments],
    !,
    program_home(Step, primitive, Home),
    Goal =.. [call, Home:Step|Arguments],
    once(Goal).
holds(Literal, Module, _) :- once(Module:Literal).
