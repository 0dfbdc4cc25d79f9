:- module(recursive_problem,
          [ task_problems/2             % +Task, -Problems
          ]).
:- use_module(library(apply), [include/3, maplist/3]).
:- use_module(library(lists), [append/3, list_to_set/2, member/2, nth0/3, nth1/3, union/3]).
:- use_module(library(pairs), [map_list_to_pairs/3, pairs_keys/2, pairs_values/2]).
:- use_module('../../support/sets', [first/3]).
:- use_module('../coverage', [has_tables_only/1]).
:- use_module(operators, [head_modes/2, task_operators/3]).
:- use_module(vocabulary, [scope/5]).

/** <module> A task as the search sees it

| Key | Value |
|---|---|
| `task`, `module`, `name`, `operators` | the task, its background, the target's name, and task_operators/3 |
| `modes`, `arguments` | the head's modes, and all its positions |
| `inputs`, `outputs` | the positions of inputs, and a Position-Type for each output |
| `pos`, `neg` | the sample, smallest first |
| `starts`, `scale` | the inputs of `pos`, and how many examples each stands for |
| `input_scope`, `head_scope` | the vocabularies over the inputs, and over all arguments |
| `noise`, `slack` | the shares of negative examples that may be proved, and of positive ones that may be missed |
| `patience` | the inferences after which a test on the sample counts as endless |
| `tables`, `max_body`, `max_clauses` | whether the background is facts, and the bias's limits or wide ones |
*/

%!  task_problems(+Task, -Problems) is det.
%   One problem for each way to read the head.
task_problems(Task, Problems) :-
    task{module: Module, head: pred(Name, Arity, _, _), pos: Positives, neg: Negatives, noisy: Noisy} :< Task,
    ( Noisy == true -> Count = 24, Noise = 0.3 ; Count = 12, Noise = 0 ),
    sample(Positives, Count, Pos),
    sample(Negatives, Count, Neg),
    length(Positives, All),
    length(Pos, Sampled),
    Scale is All / max(1, Sampled),
    append(Pos, Neg, Examples),
    term_size(Examples, Cells),
    Patience is 100_000 + 20 * Cells,
    ( has_tables_only(Task) -> Tables = true ; Tables = false ),
    maplist(limit_or(Task), [max_body-12, max_clauses-8], [Body, Clauses]),
    findall(Position, between(1, Arity, Position), Arguments),
    (   Pos == []
    ->  Problems = []
    ;   task_operators(Task, Examples, Operators),
        Common = problem{task: Task, module: Module, name: Name, operators: Operators, arguments: Arguments,
                         pos: Pos, neg: Neg, scale: Scale, noise: Noise, slack: Noise,
                         patience: Patience, tables: Tables, max_body: Body, max_clauses: Clauses},
        findall(Modes, head_modes(Operators, Modes), Readings),
        maplist(reading(Common, Examples), Readings, Problems)
    ).

limit_or(Task, Setting-Default, Limit) :-
    get_dict(Setting, Task, Given),
    ( Given == none -> Limit = Default ; Limit = Given ).

%   Small examples are quick to test, but the very smallest say little, so the sample is spread over the smaller half.
%   It has several sizes if the examples do: on lists of one element, the tail is just the empty list.
sample(Examples, Count, Sample) :-
    include(ground, Examples, Ground),
    list_to_set(Ground, Distinct),
    map_list_to_pairs(term_size, Distinct, Sized),
    keysort(Sized, Sorted),
    length(Sorted, Length),
    Stride is max(1, Length // (2 * Count)),
    findall(Pair, ( nth0(Index, Sorted, Pair), Index mod Stride =:= 0, Index // Stride < Count ), Spread),
    sort(1, @<, Sorted, OnePerSize),
    first(5, OnePerSize, Varied),
    union(Varied, Spread, Both),
    keysort(Both, Ascending),
    pairs_values(Ascending, Sample).

reading(Common, Examples, Modes, Problem) :-
    findall(Position-Type, nth1(Position, Modes, in(Type)), Inputs),
    findall(Position-Type, nth1(Position, Modes, out(Type)), Outputs),
    findall(Position-Type, ( nth1(Position, Modes, Mode), arg(1, Mode, Type) ), All),
    pairs_keys(Inputs, Positions),
    get_dict(pos, Common, Pos),
    maplist(values_at(Inputs), Pos, Starts),
    put_dict(_{modes: Modes, inputs: Positions, outputs: Outputs, starts: Starts}, Common, Read),
    maplist(example_scope(Read, Examples), [Inputs, All], [InputScope, HeadScope]),
    put_dict(_{input_scope: InputScope, head_scope: HeadScope}, Read, Problem).

example_scope(Problem, Examples, Seeds, Scope) :-
    findall(Number-Values, ( nth1(Number, Examples, Example), values_at(Seeds, Example, Values) ), Samples),
    scope(Problem, Seeds, Seeds, Samples, Scope).

values_at(Seeds, Example, Values) :-
    findall(Value, ( member(Position-_, Seeds), arg(Position, Example, Value) ), Values).
