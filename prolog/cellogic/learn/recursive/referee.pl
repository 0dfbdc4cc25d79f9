:- module(recursive_referee,
          [ start_contest/0,
            best/1,                     % -Best
            cost_to_beat/1,             % -Cost
            handicap/1,                 % +Cost
            error_cost/2,               % +Task, -Cost
            submit/3,                   % +Problem, +Clauses, +Cost
            with_counterexamples/2,     % +Problem, -Current
            forget_counterexamples/0,
            other_answers/3             % +Problem, +Clauses, -Answers
          ]).
:- use_module(library(apply), [foldl/5, include/3, maplist/2, maplist/3]).
:- use_module(library(lists), [append/2, append/3, member/2, nth1/3, subtract/3]).
:- use_module(library(prolog_code), [comma_list/2]).
:- use_module(library(solution_sequences), [distinct/2, limit/2]).
:- use_module('../bias', [allowed/3]).
:- use_module('../outcome', [better/1, limit_hit/1]).
:- use_module(work, [first/3, outcome/3, work_done/1]).

/** <module> Judging whole programs by running them

The search reasons about a sample of the examples, and runs clauses backwards. Here a program is held to the bias and
run as a user would run it, on every example. What it gets wrong joins the sample.
*/

:- meta_predicate with_program(+, +, 0).

:- thread_local
    standing/1,                         % best(Cost, Clauses, Errors, Work)
    judged/1,                           % Digest
    counterexample/2.                   % Sign, Example

% A program that ends on every negative example is worth this many literals more.
endless_cost(4).
most_counterexamples(60).

%!  start_contest is det.
start_contest :- retractall(standing(_)), forget_counterexamples.

%!  forget_counterexamples is det.
forget_counterexamples :- retractall(counterexample(_, _)), retractall(judged(_)).

%!  best(-Best) is semidet.
%   Best is best(Cost, Clauses, Errors, Work): the cheapest program so far, and the work done when it was found.
best(Best) :- standing(Best).

%!  cost_to_beat(-Cost) is det.
cost_to_beat(Cost) :- ( standing(best(Known, _, _, _)) -> Cost = Known ; Cost = 1_000_000_000 ).

%!  handicap(+Extra) is det.
%   Add Extra to the cost of the best program.
handicap(Extra) :-
    retract(standing(best(Cost0, Clauses, Errors, _))),
    !,
    Cost is Cost0 + Extra,
    work_done(Work),
    assertz(standing(best(Cost, Clauses, Errors, Work))).

%!  error_cost(+Task, -Literals) is det.
%   What one example on the wrong side costs.
error_cost(Task, Cost) :- ( get_dict(noisy, Task, true) -> Cost = 1 ; Cost = 100 ).

%!  with_counterexamples(+Problem, -Current) is det.
with_counterexamples(Problem, Current) :-
    problem{pos: Pos0, neg: Neg0} :< Problem,
    findall(Example, counterexample(pos, Example), MorePos),
    findall(Example, counterexample(neg, Example), MoreNeg),
    append(Pos0, MorePos, Pos),
    append(Neg0, MoreNeg, Neg),
    put_dict(_{pos: Pos, neg: Neg}, Problem, Current).

%!  submit(+Problem, +Clauses, +Cost) is det.
%   Keep Clauses if they are the best so far. Cost is theirs before errors.
%   @throws refuted if they err on examples outside Problem's sample, which with_counterexamples/2 adds from then on.
submit(Problem, Clauses, Cost) :-
    get_dict(task, Problem, Task),
    variant_sha1(Clauses, Digest),
    (   \+ judged(Digest),
        assertz(judged(Digest)),
        within_bias(Task, Clauses)
    ->  judge(Problem, Clauses, Cost)
    ;   true
    ).

judge(Problem, Clauses, Cost0) :-
    problem{task: Task, module: Module, closed: Closed, pos: Pos, neg: Neg} :< Problem,
    task{pos: Positives, neg: Negatives, noisy: Noisy} :< Task,
    with_program(Module, Clauses, ( foldl(run(Module), Positives, OnPositives, 0, Loops),
                                    foldl(run(Module), Negatives, OnNegatives, Loops, _) )),
    findall(Example, ( member(Outcome-Example, OnPositives), Outcome \== true ), Missed),
    findall(Example, member(true-Example, OnNegatives), Proved),
    ( Closed == true, Proved == [] -> other_answers(Problem, Clauses, Wrong) ; Wrong = Proved ),
    length(Missed, Misses),
    length(Wrong, Mistakes),
    Errors is Misses + Mistakes,
    error_cost(Task, Each),
    ( ( memberchk(endless-_, OnNegatives) ; memberchk(error-_, OnNegatives) ) -> endless_cost(Extra) ; Extra = 0 ),
    Cost is Cost0 + Extra + Each * Errors,
    cost_to_beat(Bound),
    (   Cost < Bound, Missed \== Positives, ( Noisy == true ; Wrong == [] )
    ->  retractall(standing(_)),
        work_done(Work),
        assertz(standing(best(Cost, Clauses, Errors, Work))),
        better(Clauses)
    ;   true
    ),
    (   Noisy == false,
        findall(Example, ( \+ ( member(Known, Pos), memberchk(Known, Missed) ), member(false-Example, OnPositives) ),
                Failed),
        news(pos, Failed, Pos, NewPos),
        news(neg, Wrong, Neg, NewNeg),
        append(NewPos, NewNeg, [New|More]),
        predicate_property(counterexample(_, _), number_of_clauses(Count)),
        most_counterexamples(Most),
        Count < Most
    ->  maplist(assertz, [New|More]),
        throw(refuted)
    ;   true
    ).

news(Sign, Examples, Known, News) :-
    subtract(Examples, Known, Unknown),
    findall(Size-counterexample(Sign, Example), ( member(Example, Unknown), term_size(Example, Size) ), Sized),
    sort(Sized, Sorted),
    first(4, Sorted, Smallest),
    findall(New, member(_-New, Smallest), News).

with_program(Module, Clauses, Goal) :-
    setup_call_cleanup(maplist(added(Module), Clauses, References), once(Goal), maplist(erase, References)).

added(Module, Clause, Reference) :- assertz(Module:Clause, Reference).

% A program that has looped a few times gets less benefit of the doubt.
run(Module, Example, Outcome-Example, Loops0, Loops) :-
    term_size(Example, Size),
    ( Loops0 < 2 -> Inferences is 50_000 + 300 * Size ; Inferences is 2000 + 30 * Size ),
    outcome(\+ \+ Module:Example, Inferences, Outcome),
    ( Outcome == endless -> Loops is Loops0 + 1 ; Loops = Loops0 ).

%!  other_answers(+Problem, +Clauses, -Answers) is det.
%   What the program answers to the inputs of the positive examples, besides those examples: a few for each.
other_answers(Problem, Clauses, Answers) :-
    problem{task: Task, module: Module, outputs: Outputs, pos: Sample} :< Problem,
    get_dict(pos, Task, Positives),
    with_program(Module, Clauses,
                 findall(Some, ( member(Example, Sample), question(Example, Outputs, Question),
                                 outcome(findall(Question, limit(3, other(Module, Question, Positives)), Some),
                                         50_000, true) ),
                         Lists)),
    append(Lists, All),
    sort(All, Answers).

other(Module, Question, Positives) :-
    distinct(Question, Module:Question),
    ground(Question),
    \+ memberchk(Question, Positives).

question(Example, Outputs, Question) :-
    Example =.. [Name|Arguments],
    findall(Argument, ( nth1(Position, Arguments, Given), ( memberchk(Position-_, Outputs) -> true ; Argument = Given ) ),
            Open),
    Question =.. [Name|Open].

within_bias(Task, Clauses) :-
    length(Clauses, Count),
    at_most(Task, max_clauses, Count),
    forall(member(Clause, Clauses), clause_within_bias(Task, Clause)),
    allowed(Task, Clauses, Allowed),
    length(Allowed, Count).

clause_within_bias(Task, Clause) :-
    ( Clause = (Head :- Body) -> comma_list(Body, Goals) ; Head = Clause, Goals = [] ),
    length(Goals, Literals),
    at_most(Task, max_body, Literals),
    term_variables(Clause, Variables),
    length(Variables, Count),
    at_most(Task, max_vars, Count),
    task{head: Target, body: Preds, var_counts: Counts} :< Task,
    forall(member(Type-(Least-Most), Counts),
           ( include(has_type([Head|Goals], [Target|Preds], Type), Variables, Typed),
             length(Typed, Number),
             between(Least, Most, Number) )).

has_type(Literals, Preds, Type, Variable) :-
    member(Literal, Literals),
    functor(Literal, Name, Arity),
    memberchk(pred(Name, Arity, Types, _), Preds),
    nth1(Position, Types, Type),
    arg(Position, Literal, Argument),
    Argument == Variable,
    !.

at_most(Task, Setting, Count) :-
    get_dict(Setting, Task, Most),
    (   ( Most == none ; Count =< Most )
    ->  true
    ;   Limit =.. [Setting, Most],
        limit_hit(Limit),
        fail
    ).
