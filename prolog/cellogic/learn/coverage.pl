:- module(learn_coverage,
          [ program_coverage/3,         % +Task, +Clauses, -Coverage
            program_size/2,             % +Clauses, -Literals
            program_weight/2,           % +Clauses, -Weight
            with_program/3,             % +Module, +Clauses, :Goal
            calls_itself/1,             % +Clauses
            has_tables_only/1           % +Task
          ]).
:- use_module(library(apply), [exclude/3, foldl/4, include/3, maplist/2, maplist/3]).
:- use_module(library(lists), [member/2, sum_list/2]).
:- use_module(library(prolog_code), [comma_list/2]).
:- use_module('../support/effort', [bounded/2]).
:- use_module(inference, [only_facts/2]).

/** <module> What a finished program proves, by running it as a user would

This owes nothing to the learners' own bookkeeping.
*/

:- meta_predicate with_program(+, +, 0).

most_inferences(1_000_000).

%!  program_coverage(+Task, +Clauses, -Coverage) is det.
%   Coverage is coverage(Missed, Wrong): the positive examples that are not proved, and the negative ones that are.
program_coverage(Task, Clauses, coverage(Missed, Wrong)) :-
    task{module: Module, pos: Positives, neg: Negatives} :< Task,
    ( has_tables_only(Task), \+ calls_itself(Clauses) -> Test = ends(Module) ; Test = may_not_end(Module) ),
    with_program(Module, Clauses, ( exclude(Test, Positives, Missed), include(Test, Negatives, Wrong) )).

%!  with_program(+Module, +Clauses, :Goal) is semidet.
%   Call Goal once, while Module holds Clauses.
with_program(Module, Clauses, Goal) :-
    setup_call_cleanup(maplist(added(Module), Clauses, References), once(Goal), maplist(erase, References)).

added(Module, Clause, Reference) :- assertz(Module:Clause, Reference).

ends(Module, Example) :- \+ \+ catch(Module:Example, error(_, _), fail).

may_not_end(Module, Example) :- most_inferences(Most), \+ \+ bounded(Module:Example, Most).

%!  has_tables_only(+Task) is semidet.
%   Every body predicate is a list of facts.
has_tables_only(Task) :-
    task{module: Module, body: Body} :< Task,
    forall(member(pred(Name, Arity, _, _), Body), only_facts(Module, Name/Arity)).

%!  calls_itself(+Clauses) is nondet.
%   A body calls a predicate that Clauses define.
calls_itself(Clauses) :-
    member((_ :- Body), Clauses), comma_list(Body, Goals), member(Goal, Goals),
    member((Head :- _), Clauses),
    functor(Goal, Name, Arity), functor(Head, Name, Arity).

%!  program_size(+Clauses, -Literals) is det.
%   Heads count too.
program_size(Clauses, Literals) :- foldl(add_literals, Clauses, 0, Literals).

add_literals(Clause, Before, After) :-
    ( Clause = (_ :- Body) -> comma_list(Body, Goals), length(Goals, Count) ; Count = 0 ),
    After is Before + Count + 1.

%!  program_weight(+Clauses, -Weight) is det.
%   The size, and what makes a short program suspect: half a literal for a constant in a head, and one and a half for
%   an argument that a clause ignores. The recursive search prices its own clauses alike.
program_weight(Clauses, Weight) :-
    program_size(Clauses, Size),
    findall(Extra, ( member(Clause, Clauses), suspect_argument(Clause, Extra) ), Extras),
    sum_list([Size|Extras], Weight).

suspect_argument(Clause, Extra) :-
    ( Clause = (Head :- _) -> true ; Head = Clause ),
    Head =.. [_|Arguments],
    term_singletons(Clause, Ignored),
    member(Argument, Arguments),
    ( nonvar(Argument) -> Extra = 0.5 ; member(Variable, Ignored), Variable == Argument, Extra = 1.5 ).
