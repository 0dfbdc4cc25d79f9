:- module(learn_relational,
          [ learn_relational/2          % +Task, -Clauses
          ]).
:- use_module(library(apply), [include/3, maplist/3]).
:- use_module(library(lists), [append/3, max_list/2, member/2]).
:- use_module(library(ordsets), [ord_subtract/3]).
:- use_module(library(modules), [in_temporary_module/3]).
:- use_module(coverage, [has_tables_only/1, program_coverage/3]).
:- use_module(outcome, [limit_hit/1]).
:- use_module(relational/rounds, [searched/2]).
:- use_module(relational/space, [new_space/3]).

/** <module> Learning clauses with no recursion, from the examples up

The search sees a sample of a large task. The program is then run on every example, and those that it gets wrong join
the sample, until there are none.
*/

most_samples(6).

%!  learn_relational(+Task, -Clauses) is det.
learn_relational(Task0, Clauses) :-
    with_defaults(Task0, Task),
    task{pos: Positives, neg: Negatives} :< Task,
    sample_sizes(Task, MostPos, MostNeg),
    spread(MostPos, Positives, Pos),
    spread(MostNeg, Negatives, Neg),
    most_samples(Most),
    ( Pos == [] -> Clauses = [] ; from_sample(Most, Task, Pos, Neg, Clauses) ).

% Under noise some long clause always fits a little better, so limits that the bias leaves open are set.
with_defaults(Task0, Task) :-
    task{noisy: Noisy, head: Head, body: Body, max_vars: Vars0, max_body: Literals0} :< Task0,
    (   Noisy == true
    ->  maplist(arg(2), [Head|Body], Arities),
        max_list(Arities, Widest),
        ( Vars0 == none -> Vars is max(6, 2 * Widest) ; Vars = Vars0 ),
        ( Literals0 == none -> Literals = 6 ; Literals = Literals0 ),
        put_dict(_{max_vars: Vars, max_body: Literals}, Task0, Task)
    ;   Task = Task0
    ).

% Code has to be run on each example. With noise, the sample keeps the share of positives, which the cost depends on.
sample_sizes(Task, MostPos, MostNeg) :-
    task{pos: Positives, neg: Negatives, noisy: Noisy} :< Task,
    ( has_tables_only(Task) -> Most = 3000 ; Most = 200 ),
    (   Noisy == true
    ->  length(Positives, Some),
        length(Negatives, Others),
        MostPos is max(1, 2 * Most * Some // max(1, Some + Others)),
        MostNeg is 2 * Most - MostPos + 1
    ;   MostPos = Most,
        MostNeg = Most
    ).

% Steps of the golden ratio fall in with no period of the file's order.
spread(Most, Examples, Sample) :-
    length(Examples, Count),
    (   Count =< Most
    ->  Sample = Examples
    ;   compound_name_arguments(All, examples, Examples),
        findall(Index,
                ( between(1, Most, Step), Index is 1 + floor(Count * float_fractional_part(Step * 0.61803398875)) ),
                Indexes),
        sort(Indexes, Distinct),
        findall(Example, ( member(Index, Distinct), arg(Index, All, Example) ), Sample)
    ).

from_sample(Left, Task, Pos, Neg, Clauses) :-
    put_dict(_{pos: Pos, neg: Neg}, Task, Sample),
    in_temporary_module(Store, true, search(Sample, Store, Found)),
    (   get_dict(noisy, Task, false),
        Sample \== Task,
        program_coverage(Task, Found, coverage(Missed, Wrong)),
        sort(Pos, Tried),
        sort(Missed, AllMissed),
        ord_subtract(AllMissed, Tried, Untried),
        Untried-Wrong \== []-[]
    ->  (   Left > 1
        ->  joined(Untried, Pos, MorePos),
            joined(Wrong, Neg, MoreNeg),
            Fewer is Left - 1,
            from_sample(Fewer, Task, MorePos, MoreNeg, Clauses)
        ;   limit_hit(effort),
            include(is_consistent(Task), Found, Clauses)
        )
    ;   Clauses = Found
    ).

search(Task, Store, Clauses) :- new_space(Task, Store, Space), searched(Space, Clauses).

joined(Errors, Examples, More) :- spread(500, Errors, Some), append(Examples, Some, More).

is_consistent(Task, Clause) :-
    put_dict(pos, Task, [], Negatives), program_coverage(Negatives, [Clause], coverage(_, [])).
