:- module(cellogic_guards,
          [ branching/7,                % +Guard, +Ends, +Scene, +Wanted, -Taken, -Left, -Choice
            separating_test/5           % +Bias, +Texts, +Marks, -Test, -Cost
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [append/3, member/2, memberchk/2, same_length/2]).
:- use_module(library(pairs), [group_pairs_by_key/2]).
:- use_module(library(prolog_code), [comma_list/2]).
:- use_module(library(solution_sequences), [distinct/2, limit/2, order_by/2]).
:- use_module(closure, [proposed_test/5]).
:- use_module(registry, [memo/4]).
:- use_module(run, [run_test/2]).
:- use_module(scene).

/** <module> Conditions that divide the examples between two clauses */

most_divisions(6).
most_tested(12).                % values that are tried as the subject of a test

%!  branching(+Guard, +Ends, +Scene, +Wanted, -Taken, -Left, -Choice) is nondet.
%
%   Guard, the start of a clause from In to Out (its Ends), holds for the
%   examples of the branch Taken, and not for those of Left. A branch is
%   `branch(Scene, Wanted)`. Many tests divide the examples alike, and the
%   branches are solved once for them all. So Choice is `choice(Least, Extra, Goal)`,
%   where Goal fills the holes of Guard in each way, at a cost of Least + Extra.

branching(Guard, In-Out, Scene, Wanted, Taken, Left, Choice) :-
    Wanted = [_, _|_],
    comma_list(Guard, Literals),
    division(Literals, In-Out, Scene, Marks, ProbeMarks, Choice),
    branch(Scene, Wanted, Marks, ProbeMarks, Taken),
    maplist(opposite, Marks, Others),
    maplist(opposite, ProbeMarks, OtherProbes),
    branch(Scene, Wanted, Others, OtherProbes, Left).

branch(Scene, Wanted, Marks, ProbeMarks, branch(Part, Kept)) :-
    part_of_scene(Scene, Marks, ProbeMarks, Part),
    marked(Marks, Wanted, Kept).

opposite(true, false).
opposite(false, true).

% A test on a known value.
division([call(Subject, From, Value), call(Test, Tested), true], In-_, Scene, Marks, ProbeMarks,
         choice(Least, Extra, cellogic_guards:chosen(Tests, Least, Subject-Test, Extra))) :-
    From-Value == In-Tested,
    scene_view(Scene, View),
    memo(View, divisions, Divisions, divisions(Scene, Divisions)),
    member(Marks-Tests, Divisions),
    Tests = [Least-(ProbeMarks-_)|_].
% The clause's own program, which fails on the other examples. It does so where a value that it reads is missing.
division([call(_, From, To), true], In-Out, Scene, Marks, ProbeMarks, choice(0, 0, true)) :-
    From-To == In-Out,
    scene_entries(Scene, Entries),
    limit(4, distinct(Marks,
                      ( member(entry(_, _, _, Values), Entries),
                        maplist(present, Values, Every),
                        divided(Scene, Every, Marks, ProbeMarks) ))).

chosen(Tests, Least, Choice, Extra) :- member(Cost-(_-Choice), Tests), Extra is Cost - Least.

present(Value, Mark) :- ( Value == none -> Mark = false ; Mark = true ).

divided(Scene, Every, Marks, ProbeMarks) :-
    scene_examples(Scene, Examples),
    same_length(Examples, Marks),
    append(Marks, ProbeMarks, Every),
    memberchk(true, Marks),
    memberchk(false, Marks).

divisions(Scene, Divisions) :-
    findall(Marks-Test, guard(Scene, Marks, Test), Found),
    sort(Found, Sorted),
    group_pairs_by_key(Sorted, Groups),
    most_divisions(Most),
    findall(Marks-Tests,
            limit(Most, order_by([asc(Least)],
                                 ( member(Marks-Every, Groups),
                                   Every = [Least-_|_],
                                   findall(Test, limit(4, distinct(Probes, ( member(Test, Every), Test = _-(Probes-_) ))), Tests) ))),
            Divisions).

guard(Scene, Marks, Cost-(ProbeMarks-(Subject-Test))) :-
    scene_bias(Scene, Bias),
    scene_entries(Scene, Entries),
    most_tested(Most),
    (   limit(3, ( member(Entry, Entries), Entry = entry(text, Price, _, _), Price < 0.7 ))
    ;   limit(Most, ( member(Entry, Entries), \+ arg(1, Entry, text) ))
    ;   limit(4, ( member(Entry, Entries), Entry = entry(text, Price, _, _), Price > 1.4 ))
    ),
    Entry = entry(Type, SubjectCost, Subject, Values),
    proposed_test(Bias, Type, Values, Test, TestCost),
    maplist(outcome(Test), Values, Every),
    divided(Scene, Every, Marks, ProbeMarks),
    Cost is SubjectCost + TestCost.

outcome(Test, Value, Mark) :- ( run_test(Test, Value) -> Mark = true ; Mark = false ).

%!  separating_test(+Bias, +Texts, +Marks, -Test, -Cost) is nondet.
%
%   Test holds for just the Texts that are marked `true`. Cheap tests come first.

separating_test(Bias, Texts, Marks, Test, Cost) :-
    marked(Marks, Texts, Kept),
    maplist(opposite, Marks, Others),
    marked(Others, Texts, Dropped),
    order_by([asc(Cost)],
             distinct(Test, ( member(Some, [Kept, Dropped]),
                              proposed_test(Bias, text, Some, Test, Cost),
                              maplist(outcome(Test), Texts, Marks) ))).
