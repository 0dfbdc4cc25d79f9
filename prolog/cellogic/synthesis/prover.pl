:- module(cellogic_prover,
          [ prove/5,                    % +Scene, +Wanted, +Depth, +Budget, -Candidates
            with_effort/2               % +Inferences, :Goal
          ]).
:- use_module(library(apply), [maplist/2, maplist/3, maplist/4]).
:- use_module(library(lists), [append/2, append/3, member/2, memberchk/2, same_length/2]).
:- use_module(library(prolog_code), [comma_list/2]).
:- use_module(library(solution_sequences), [limit/2]).
:- use_module('../support/effort', [is_before/1, work_done/1, work_end/2]).
:- use_module('../support/sets', [first/3]).
:- use_module(bias).
:- use_module(guards, [branching/7, separating_test/5]).
:- use_module(pieces, [best_candidates/3, framing_piece/6, group_pieces/5, piece_group/4]).
:- use_module(registry, [known/4, known_column/3, memo/4]).
:- use_module(run, [before_cut/3, run_on_all/3]).
:- use_module(scene).
:- use_module(shapes, [failure_cost/2, misfit/4]).
:- set_prolog_flag(optimise, true).

/** <module> The meta-interpreter

As in Metagol, a goal is proved by a primitive, or by the body of a metarule,
whose holes become subgoals and so invented predicates. Three things differ:

  - A goal is about all the examples at once.
  - A body is proved from its output back to its input, so each literal is asked
    for a known value, and few ways to go on remain.
  - Goals are tabled, with the best few programs that behave differently.

Depth bounds the nesting of metarules. At depth 0 only concatenation is tried.
Deeper, it only frames another metarule with plain pieces. Budget bounds a program's score.
*/

:- meta_predicate with_effort(+, 0).

rival_margin(2.5).              % how much worse than the best a program may be, and still be looked for
least_piece(0.7).
framed_budget(5, 25).           % the least and the most for a map, filter or conditional inside a concatenation
framed_effort(1500000).

%!  with_effort(+Inferences, :Goal) is semidet.
%
%   After this many inferences no new goal is opened, and Goal ends with what
%   was found. Unlike a time limit, this gives the same answer on every run.

with_effort(Inferences, Goal) :-
    work_end(Inferences, Limit),
    b_setval(cellogic_effort, Limit),
    once(Goal).

effort_left :- b_getval(cellogic_effort, Limit), is_before(Limit).

%!  prove(+Scene, +Wanted, +Depth, +Budget, -Candidates) is det.
%
%   Candidates give each example its Wanted text, and are in order of their score.

prove(Scene, Wanted, Depth, Budget, Candidates) :-
    scene_view(Scene, view(Table, _, _)),
    rival_margin(Margin),
    (   trie_lookup(Table, goal(Wanted, Depth), Spent-Found),
        ( Spent >= Budget ; Found = [candidate(Score, _, _, _)|_], Score + Margin =< Spent )
    ->  true
    ;   least_piece(Least), Budget >= Least, effort_left
    ->  % Rounding up keeps a goal from being opened again for each slightly larger budget.
        Spent is ceiling(Budget/1.5)*1.5,
        open_goal(Scene, Wanted, Depth, Spent, Found),
        trie_update(Table, goal(Wanted, Depth), Spent-Found)
    ;   Found = []
    ),
    best_candidates(Found, Budget, Candidates).

open_goal(Scene, Wanted, Depth, Budget, Found) :-
    (   Depth > 0
    ->  Shallower is Depth - 1,
        prove(Scene, Wanted, Shallower, Budget, Start)
    ;   whole_pieces(Scene, Wanted, Budget, Start)
    ),
    scene_bias(Scene, Bias),
    findall(Cost-(Program-Clauses), ( bias_metarule(Bias, Program, Cost, Clauses), at_depth(Depth, Clauses) ), Rules),
    keysort(Rules, Cheapest),
    Best = best(Start),
    forall(( member(Cost-(Program-Clauses), Cheapest),
             instance(Clauses, Program, Cost, goal(Scene, Wanted, Depth, limit(Best, Budget)), Candidate) ),
           ( arg(1, Best, Before),
             best_candidates([Candidate|Before], Budget, After),
             nb_setarg(1, Best, After) )),
    arg(1, Best, Whole),
    (   Depth =:= 1, scene_wanted(Scene, Wanted), bias_breadth(Bias, narrow)
    ->  framed_candidates(Scene, Wanted, Whole, Framed),
        append(Whole, Framed, Found)
    ;   Found = Whole
    ).

% This is tried once, and on an effort of its own, so that it takes none from the larger budgets to come.
framed_candidates(Scene, Wanted, Known, Candidates) :-
    scene_view(Scene, View),
    framed_budget(_, Most),
    ( Known = [candidate(Score, _, _, _)|_] -> Budget is min(Most, Score) ; Budget = Most ),
    framed_effort(Effort),
    b_getval(cellogic_effort, Limit),
    work_done(Before),
    memo(View, framed, Candidates, with_effort(Effort, findall(Each, framed(Scene, Wanted, Budget, Each), Candidates))),
    work_done(After),
    Later is Limit + After - Before,
    b_setval(cellogic_effort, Later).

framed(Scene, Wanted, Budget, candidate(Score, Cost, Program, Outputs)) :-
    scene_bias(Scene, Bias),
    once(bias_metarule(Bias, concatenation(_, _), Join, _)),
    frame(Scene, Join, Wanted, Rests, Inner, Program, Own),
    Rests \== Wanted,
    Left is Budget - Own,
    framed_budget(Least, _), Left > Least,
    prove(Scene, Rests, 1, Left, Candidates),
    member(candidate(_, InnerCost, Inner, _), Candidates),
    checked(Scene, Wanted, Program, Outputs),
    failure_cost(Outputs, Failures),
    Cost is Own + InnerCost,
    Score is Cost + Failures.

% Program is Inner with all the pieces round it that can be taken off Wanted, which leaves Rests.
frame(Scene, Join, Wanted, Rests, Inner, Program, Cost) :-
    (   member(Side-Program, [start-concatenation(Piece, Within), end-concatenation(Within, Piece)]),
        framing_piece(Scene, Wanted, Side, Shorter, Piece, Own)
    ->  frame(Scene, Join, Shorter, Rests, Inner, Within, More),
        Cost is Join + Own + More
    ;   Rests = Wanted, Program = Inner, Cost = 0
    ).

at_depth(Depth, _-Clauses) :-
    (   Clauses = [(_ :- Body)], comma_list(Body, Literals), memberchk(string_concat(_, _, _), Literals),
        Literals = [_, _, _]
    ->  Depth =:= 0
    ;   Depth > 0
    ).

whole_pieces(Scene, Wanted, Budget, Candidates) :-
    (   maplist(==(""), Wanted)
    ->  scene_probes(Scene, Probes),
        findall("", member(_, Probes), Outputs),
        Candidates = [candidate(0.7, 0.7, constant(""), Outputs)]
    ;   once(piece_group(Scene, Wanted, Rests, _)), maplist(==(""), Rests)
    ->  group_pieces(Scene, Wanted, Rests, Budget, Candidates)
    ;   Candidates = []
    ).

% What may still be spent. It shrinks as programs are found. Only concatenations are searched for rivals.
allowance(goal(_, _, Depth, limit(Best, Budget)), Spent, Left) :-
    (   arg(1, Best, [candidate(Score, _, _, _)|_])
    ->  ( Depth =:= 0 -> rival_margin(Margin) ; Margin = 0.3 ),
        Left is min(Budget, Score + Margin) - Spent
    ;   Left is Budget - Spent
    ),
    Left > 0.

%   instance(+Clauses, ?Program, +Cost, +Goal, -Candidate) is nondet.

instance(Module-Clauses, Program, Cost0, Goal, candidate(Score, Cost, Program, Outputs)) :-
    allowance(Goal, Cost0, _),
    Goal = goal(Scene, Wanted, _, _),
    \+ calls_itself(Clauses),
    clauses(Clauses, Module, Goal, Cost0, Cost, Known),
    (   nonvar(Known)
    ->  Outputs = Known, Answers = Known
    ;   checked(Scene, Wanted, Program, Outputs),
        ( memberchk("", Wanted) -> Answers = Outputs ; maplist(answer, Outputs, Answers) )
    ),
    failure_cost(Answers, Failures),
    Score is Cost + Failures.
instance(_-Clauses, Program0, Cost0, Goal, candidate(Score, Cost, Program, Outputs)) :-
    % A recursion cannot be run backward, so its step is drawn from those that are known, and the whole is tested.
    calls_itself(Clauses),
    allowance(Goal, Cost0, Left),
    Goal = goal(Scene, Wanted, _, _),
    scene_view(Scene, View),
    known(View, text, source(StepCost, Source, _, _), Once),
    Once \== Wanted,
    StepCost < Left,
    term_variables(Program0, [Step]),
    (   Source = chain(column(N), Step) -> Program = chain(column(N), Program0)
    ;   known_column(View, source(_, identity, _, _), _), Step = Source, Program = Program0
    ),
    checked(Scene, Wanted, Program, Outputs),
    misfit(View, Wanted, Outputs, Misfit),
    failure_cost(Outputs, Failures),
    Cost is Cost0 + StepCost + Misfit,
    Score is Cost + Failures.

% To filter every part away is no better than to fail.
answer(Output, Answer) :- ( Output == "" -> Answer = none ; Answer = Output ).

calls_itself(Clauses) :- member((_ :- Body), Clauses), comma_list(Body, Literals), memberchk(p(_, _), Literals), !.

checked(Scene, Wanted, Program, Outputs) :-
    ground(Program),
    scene_examples(Scene, Examples),
    run_on_all(Program, Examples, Wanted),
    scene_probes(Scene, Probes),
    run_on_all(Program, Probes, Outputs).

% The guard of a clause divides the examples between that clause and the ones after it.
clauses([(p(In, Out) :- Body)], Module, Goal, Cost0, Cost, Outputs) :-
    !,
    comma_list(Body, Literals),
    arg(2, Goal, Wanted),
    made(Out, Wanted, body(Module, In, Literals), Goal, Cost0, Cost, Outputs).
clauses([(p(In, Out) :- Body)|Others], Module, Goal, Cost0, Cost, _) :-
    before_cut(Body, Guard, Rest),
    Goal = goal(Scene, Wanted, Depth, Limit),
    allowance(Goal, Cost0 + 2, _),
    branching(Guard, In-Out, Scene, Wanted, branch(Taken, TakenWanted), branch(Left, LeftWanted), Choice),
    effort_left,
    arg(1, Choice, Least),
    Cost1 is Cost0 + Least,
    (   Rest == true -> comma_list(Guard, Literals) ; comma_list(Rest, Literals) ),
    limit(3, made(Out, TakenWanted, body(Module, In, Literals), goal(Taken, TakenWanted, 1, Limit), Cost1, Cost2, _)),
    limit(2, clauses(Others, Module, goal(Left, LeftWanted, Depth, Limit), Cost2, Cost3, _)),
    Choice = choice(_, Extra, Chosen),
    call(Chosen),
    Cost is Cost3 + Extra.

%   made(+Variable, +Wanted, +Body, +Goal, +Cost0, -Cost, -Outputs) is nondet.
%
%   Fill the holes of Body so that Variable takes the Wanted values. Outputs
%   are its values on the probes, where they come for free.

made(Variable, Wanted, Body, Goal, Cost0, Cost, Outputs) :-
    producer(Variable, Body, Literal),
    literal(Literal, Wanted, Body, Goal, Cost0, Cost, Outputs).

producer(Variable, body(_, _, Literals), Literal) :-
    member(Literal, Literals),
    functor(Literal, _, Arity),
    Arity > 1,
    arg(Arity, Literal, Last),
    Last == Variable,
    !.

% The hole of call(Hole, In, Variable), where In is the clause's own input.
direct_hole(Variable, Body, Hole) :-
    producer(Variable, Body, call(Hole, From, _)),
    arg(2, Body, In),
    From == In.

literal(call(Hole, From, _), Wanted, body(_, In, _), Goal, Cost0, Cost, Outputs) :-
    From == In,
    !,
    maplist(string, Wanted),
    Goal = goal(Scene, _, Depth, _),
    Shallower is max(0, Depth - 1),
    allowance(Goal, Cost0, Left),
    prove(Scene, Wanted, Shallower, Left, Candidates),
    member(candidate(_, Own, Hole, Outputs), Candidates),
    Cost is Cost0 + Own.
literal(call(Step, From, _), Wanted, Body, Goal, Cost0, Cost, _) :-
    !,
    Goal = goal(Scene, _, _, _),
    scene_bias(Scene, Bias),
    (   bias_module(Bias, Module),
        catch(Module:inverse(Wanted, Step, Inputs, Parameters), error(_, _), fail),
        Inputs \== Wanted,
        bias_step(Bias, Step, _, _, Own),
        Cost1 is Cost0 + Own + Parameters,
        made(From, Inputs, Body, Goal, Cost1, Cost, _)
    ;   bias_breadth(Bias, wide),
        direct_hole(From, Body, First),
        after_first_step(Wanted, Goal, First, Step, Cost0, Cost)
    ).
literal(string_concat(Left, Right, _), Wanted, Body, Goal, Cost0, Cost, Outputs) :-
    direct_hole(Left, Body, Piece),
    !,
    Goal = goal(Scene, _, _, _),
    piece_group(Scene, Wanted, Rests, Least),
    \+ maplist(==(""), Rests),
    Cost1 is Cost0 + Least,
    made(Right, Rests, Body, Goal, Cost1, Cost2, Ends),
    allowance(Goal, Cost2 - Least, Allowed),
    group_pieces(Scene, Wanted, Rests, Allowed, Pieces),
    member(candidate(_, Own, Piece, Starts), Pieces),
    \+ ( Piece = constant(_), direct_hole(Right, Body, Rest), opens_with_constant(Rest) ),
    Cost is Cost2 - Least + Own,
    (   nonvar(Ends) -> maplist(joined, Starts, Ends, Outputs) ; true ).
literal(maplist(Hole, From, _), Wanted, Body, Goal, Cost0, Cost, _) :-
    !,
    known_parts(From, Body, Goal, Cost0, Cost1, Lists, Others),
    maplist(same_length, Lists, Wanted),
    append(Lists, EveryPart),
    append(Wanted, EveryResult),
    first(4, EveryPart, Parts),
    first(4, EveryResult, Results),
    Parts \== Results,
    findall(Part, limit(8, ( member(List, Others), List \== none, limit(2, member(Part, List)) )), Probes),
    inner_program(Goal, Parts, Results, Probes, Hole, Cost1, Cost).
literal(include(Test, From, _), Wanted, Body, Goal, Cost0, Cost, _) :-
    !,
    known_parts(From, Body, Goal, Cost0, Cost1, Lists, _),
    Lists \== Wanted,
    maplist(kept_marks, Lists, Wanted, MarkLists),
    append(Lists, Parts),
    append(MarkLists, Marks),
    Goal = goal(Scene, _, _, _),
    scene_bias(Scene, Bias),
    limit(3, separating_test(Bias, Parts, Marks, Test, Own)),
    Cost is Cost1 + Own.
literal(Literal, Wanted, Body, Goal, Cost0, Cost, _) :-
    % Any other literal of one input is an ordinary relation, which may run backward as it is.
    Literal \= call(_, _, _, _),
    term_variables(Literal, [From, To]),
    arg(1, Body, Module),
    maplist(run_backward(Module:Literal, From, To), Wanted, Inputs),
    made(From, Inputs, Body, Goal, Cost0, Cost, _).

% Two constants in a row are one, and would escape what a whole constant costs.
opens_with_constant(Program) :- nonvar(Program), ( Program = constant(_) ; Program = concatenation(constant(_), _) ), !.

run_backward(Literal, From, To, Output, Input) :-
    copy_term(Literal-From-To, Copy-Found-Output),
    catch(once(Copy), error(_, _), fail),
    Input = Found.

joined(Start, End, Whole) :- ( ( Start == none ; End == none ) -> Whole = none ; string_concat(Start, End, Whole) ).

known_parts(Variable, Body, Goal, Cost0, Cost, Lists, Others) :-
    direct_hole(Variable, Body, Split),
    Goal = goal(Scene, Wanted, _, _),
    maplist(string, Wanted),
    scene_view(Scene, View),
    limit(8, known(View, list(text), source(Own, Split, _, Others), Lists)),
    Cost is Cost0 + Own,
    allowance(Goal, Cost + 1, _).

kept_marks([], [], []).
kept_marks([Part|Parts], Kept, [Mark|Marks]) :-
    (   Kept = [Part|Rest] -> Mark = true ; Mark = false, Rest = Kept ),
    kept_marks(Parts, Rest, Marks).

% The rest of the program works on what a first step has cut out or cleaned.
after_first_step(Wanted, Goal, First, Rest, Cost0, Cost) :-
    Goal = goal(Scene, _, _, _),
    scene_view(Scene, View),
    limit(10, ( known(View, text, Source, Values),
                \+ known_column(View, Source, _),
                maplist(holds_text, Values, Wanted) )),
    Source = source(Own, First, _, Others),
    findall(Probe, ( member(Probe, Others), Probe \== none ), Probes),
    Cost1 is Cost0 + Own,
    inner_program(Goal, Values, Wanted, Probes, Rest, Cost1, Cost).

holds_text(Text, Part) :- string_lower(Part, Lower), sub_atom_icasechk(Text, _, Lower).

inner_program(Goal, Inputs, Wanted, Probes, Program, Cost0, Cost) :-
    allowance(Goal, Cost0, Left),
    Left > 1,
    effort_left,
    Goal = goal(Outer, _, _, _),
    scene_bias(Outer, Wide),
    narrowed(Wide, Bias),
    make_scene(Bias, Inputs, Wanted, Probes, Scene),
    prove(Scene, Wanted, 0, Left, Candidates),
    member(candidate(_, Own, Program, _), Candidates),
    Cost is Cost0 + Own.
