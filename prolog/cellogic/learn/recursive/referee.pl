:- module(recursive_referee,
          [ start_contest/0,
            enter/2,                    % +Task, +Clauses
            best/1,                     % -Best
            cost_to_beat/1,             % -Cost
            prefer_a_function/2,        % +Problem, :Search
            seeks_a_function/0,
            close_world/0,
            error_cost/2,               % +Task, -Cost
            submit/3,                   % +Problem, +Clauses, +Cost
            until_unrefuted/2           % +Problem, :Search
          ]).
:- use_module(library(apply), [foldl/5, include/3, maplist/2]).
:- use_module(library(lists), [append/3, is_set/1, member/2, nth1/3, subtract/3]).
:- use_module(library(prolog_code), [comma_list/2]).
:- use_module(library(solution_sequences), [distinct/2, limit/2]).
:- use_module('../../support/effort', [bounded/2, outcome/3, work_done/1]).
:- use_module('../../support/sets', [first/3]).
:- use_module('../bias', [allowed/3]).
:- use_module('../coverage', [calls_itself/1, program_coverage/3, program_weight/2, with_program/3]).
:- use_module('../outcome', [better/1, within_limit/3]).

/** <module> Judging whole programs by running them

The search reasons about a sample of the examples, and runs clauses backwards. Here a program is held to the bias and
run as a user would run it, on every example. What it gets wrong joins the sample.
*/

:- meta_predicate
    prefer_a_function(+, 1),
    until_unrefuted(+, 1).

:- thread_local
    standing/1,                         % best(Cost, Clauses, Errors, Work)
    closed/0,
    handicapped/0,                      % the best program stands at more than its cost
    judged/1,                           % Digest
    counterexample/2.                   % Sign, Example

% A program that ends on every negative example is worth this many literals more. In a table with cycles, the
% right program may be one that does not.
endless_cost(Problem, Cost) :- ( get_dict(tables, Problem, true) -> Cost = 1.5 ; Cost = 4 ).

most_counterexamples(60).

%!  start_contest is det.
start_contest :- maplist(retractall, [standing(_), closed, handicapped, judged(_), counterexample(_, _)]).

%!  enter(+Task, +Clauses) is det.
%   Clauses, another learner's program, are the ones to beat.
enter(Task, Clauses) :-
    program_coverage(Task, Clauses, coverage(Missed, Wrong)),
    append(Missed, Wrong, Mistaken),
    length(Mistaken, Errors),
    program_weight(Clauses, Size),
    error_cost(Task, Each),
    Cost is Size + Each * Errors,
    stand(Cost, Clauses, Errors).

%!  best(-Best) is semidet.
%   Best is best(Cost, Clauses, Errors, Work): the cheapest program so far, and the work done when it was found.
best(Best) :- standing(Best).

%!  cost_to_beat(-Cost) is det.
cost_to_beat(Cost) :- ( standing(best(Known, _, _, _)) -> Cost = Known ; Cost = 1_000_000_000 ).

%!  prefer_a_function(+Problem, :Search) is det.
%   If each input has one answer in the examples, a program that gives it others as well would hardly have led to those
%   examples. If the best program does, Search is called on a problem in which those answers are negative examples,
%   and may spend a literal more for each. If it finds a program, they stay negative examples.
prefer_a_function(Problem, Search) :-
    problem{outputs: Outputs, starts: Starts, noise: Noise} :< Problem,
    (   Outputs \== [], Noise =:= 0, \+ closed, is_set(Starts),
        standing(best(Cost, Clauses, 0, Found)),
        other_answers(Problem, Clauses, [Other|Others])
    ->  length(Starts, Count),
        length([Other|Others], Spare),
        Raised is Cost + min(Count, Spare) + 0.25,
        findall(counterexample(Sign, Example), counterexample(Sign, Example), Known),
        setup_call_cleanup(( stand(Raised, Clauses, 0), assertz(handicapped), close_world ),
                           ignore(call(Search, Problem)),
                           unless_beaten(Raised, best(Cost, Clauses, 0, Found), Known))
    ;   true
    ).

unless_beaten(Raised, Best, Counterexamples) :-
    (   cost_to_beat(Raised)
    ->  start_contest,
        maplist(assertz, [standing(Best)|Counterexamples])
    ;   true
    ).

%!  seeks_a_function is semidet.
%   The search is inside prefer_a_function/2, and has found nothing yet.
seeks_a_function :- handicapped.

%!  close_world is det.
%   From now on, an answer to the input of a positive example is wrong unless it is a positive example.
close_world :- assertz(closed), retractall(judged(_)).

stand(Cost, Clauses, Errors) :-
    retractall(standing(_)),
    retractall(handicapped),
    work_done(Work),
    assertz(standing(best(Cost, Clauses, Errors, Work))).

%!  error_cost(+Task, -Literals) is det.
%   What one example on the wrong side costs.
error_cost(Task, Cost) :- ( get_dict(noisy, Task, true) -> Cost = 1 ; Cost = 100 ).

%!  until_unrefuted(+Problem, :Search) is det.
%   Call Search on Problem with the counterexamples so far in its sample, and again whenever submit/3 finds more.
until_unrefuted(Problem, Search) :-
    problem{pos: Pos0, neg: Neg0} :< Problem,
    findall(Example, counterexample(pos, Example), MorePos),
    findall(Example, counterexample(neg, Example), MoreNeg),
    append(Pos0, MorePos, Pos),
    append(Neg0, MoreNeg, Neg),
    put_dict(_{pos: Pos, neg: Neg}, Problem, Current),
    catch(ignore(call(Search, Current)), refuted, until_unrefuted(Problem, Search)).

%!  submit(+Problem, +Clauses, +Cost) is det.
%   Keep Clauses if they are the best so far. Cost is theirs before errors.
%   @throws refuted if they err on examples outside Problem's sample, for until_unrefuted/2 to catch.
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
    problem{task: Task, module: Module, pos: Pos, neg: Neg} :< Problem,
    task{pos: Positives, neg: Negatives, noisy: Noisy} :< Task,
    with_program(Module, Clauses, ( foldl(run(Module), Positives, OnPositives, 0, Loops),
                                    foldl(run(Module), Negatives, OnNegatives, Loops, _) )),
    findall(Example, ( member(Outcome-Example, OnPositives), Outcome \== true ), Missed),
    findall(Example, member(true-Example, OnNegatives), Proved),
    ( closed, Proved == [] -> other_answers(Problem, Clauses, Wrong) ; Wrong = Proved ),
    length(Missed, Misses),
    length(Wrong, Mistakes),
    Errors is Misses + Mistakes,
    error_cost(Task, Each),
    ( member(Bad-_, OnNegatives), Bad \== true, Bad \== false -> endless_cost(Problem, Extra) ; Extra = 0 ),
    ( only_peeks(Problem, Clauses) -> Doubt = 1.5 ; Doubt = 0 ),
    Cost is Cost0 + Extra + Doubt + Each * Errors,
    cost_to_beat(Bound),
    (   Cost < Bound, Missed \== Positives, ( Noisy == true ; Wrong == [] )
    ->  stand(Cost, Clauses, Errors),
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

% A yes or no that looks only at the start of a list fits a few examples by chance, as when two even numbers come first.
only_peeks(Problem, Clauses) :-
    problem{task: Task, outputs: [], starts: Starts} :< Problem,
    get_dict(recursion, Task, true),
    \+ calls_itself(Clauses),
    once(( member(Start, Starts), memberchk([_|_], Start) )).

news(Sign, Examples, Known, News) :-
    include(ground, Examples, Ground),
    subtract(Ground, Known, Unknown),
    findall(Size-counterexample(Sign, Example), ( member(Example, Unknown), term_size(Example, Size) ), Sized),
    sort(Sized, Sorted),
    first(4, Sorted, Smallest),
    findall(New, member(_-New, Smallest), News).

% A program that has looped a few times gets less benefit of the doubt.
run(Module, Example, Outcome-Example, Loops0, Loops) :-
    term_size(Example, Size),
    ( Loops0 < 2 -> Inferences is 50_000 + 300 * Size ; Inferences is 2000 + 30 * Size ),
    outcome(\+ \+ Module:Example, Inferences, Outcome),
    ( Outcome == endless -> Loops is Loops0 + 1 ; Loops = Loops0 ).

%   What the program answers to the inputs of the positive examples, besides those examples: a few for each. A question
%   that gets no answer stands for itself.
other_answers(Problem, Clauses, Answers) :-
    problem{task: Task, module: Module, outputs: Outputs, pos: Sample} :< Problem,
    get_dict(pos, Task, Positives),
    with_program(Module, Clauses,
                 findall(Answer, ( member(Example, Sample), question(Example, Outputs, Question),
                                   other_answer(Module, Question, Example, Positives, Answer) ), All)),
    sort(All, Answers).

other_answer(Module, Question, Example, Positives, Answer) :-
    (   bounded(findall(Question, limit(4, distinct(Question, Module:Question)), [First|Rest]), 50_000)
    ->  member(Answer, [First|Rest]),
        \+ ( ground(Answer), memberchk(Answer, Positives) )
    ;   bounded(Module:Example, 50_000),
        Answer = Question
    ).

question(Example, Outputs, Question) :-
    Example =.. [Name|Arguments],
    findall(Argument, ( nth1(Position, Arguments, Given),
                        ( memberchk(Position-_, Outputs) -> true ; Argument = Given ) ), Open),
    Question =.. [Name|Open].

within_bias(Task, Clauses) :-
    length(Clauses, Count),
    within_limit(Task, max_clauses, Count),
    forall(member(Clause, Clauses), clause_within_bias(Task, Clause)),
    allowed(Task, Clauses, Allowed),
    length(Allowed, Count).

clause_within_bias(Task, Clause) :-
    ( Clause = (Head :- Body) -> comma_list(Body, Goals) ; Head = Clause, Goals = [] ),
    length(Goals, Literals),
    within_limit(Task, max_body, Literals),
    term_variables(Clause, Variables),
    length(Variables, Count),
    within_limit(Task, max_vars, Count),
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
