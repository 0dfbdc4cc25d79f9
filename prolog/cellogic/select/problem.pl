:- module(cellogic_select_problem,
          [ with_problem/6,             % +Db, +Table, +Examples, +Preferred, -Problem, :Goal
            estimated_size/3,           % +Problem, +SampleBits, -Size
            problem_examples/2,
            problem_sample/2,
            problem_features/2,
            problem_positives/2,
            problem_negatives/2,
            problem_size/2,
            problem_wanted/2
          ]).
:- use_module(library(aggregate), [aggregate_all/3]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [append/2, last/2, member/2, memberchk/2]).
:- use_module(library(record), [(record)/1, op(_, _, record)]).
:- use_module('../support/search', [on_release/2]).
:- use_module(features, [table_tree/3, tree_features/2]).
:- use_module(rules, [table_tuple/3]).
:- use_module(saturation, [forget_scope/1, rows_bits/3, saturate/4, scope_all/2]).
:- set_prolog_flag(optimise, true).

/** <module> One learning problem: the colored rows, and a sample of the table

A rule is checked against the scope of the colored rows. How many rows it
selects is estimated on the scope of a fixed sample, which is the whole table
unless that is large, and which is kept for the next call on the same tables.
*/

:- record problem(examples, sample, features, positives, negatives, size, wanted).

:- dynamic kept_sample/5.               % Db, Table, Generation, Tree, Sample

:- meta_predicate with_problem(+, +, +, +, -, 0).

whole_table_up_to(6000).
sample_rows(2500).
sample_cells(400000).           % bounds the sample of a wide table, or of one with many rows below each of its own

%!  with_problem(+Db, +Table, +Examples, +Preferred, -Problem, :Goal) is semidet.
%
%   Run Goal once on a Problem. Examples is `Wanted-Unwanted`: a list of sets
%   of rows, from each of which a rule must select one, and a set of rows that
%   it must not select. Preferred lists the colored columns as `Table-Header`.

with_problem(Db, Table, Wanted-Unwanted, Preferred, Problem, Goal) :-
    table_sample(Db, Table, Tree, Sample),
    tree_features(Tree, Plain),
    priced_features(Plain, Db, Table, Preferred, Features),
    append([Unwanted|Wanted], Unsorted),
    sort(Unsorted, Rows),
    once(Db:table_size(Table, Size)),
    length(Wanted, Count),
    setup_call_cleanup(
        saturate(Db, Tree, Rows, Scope),
        ( maplist(rows_bits(Scope), Wanted, Positives),
          rows_bits(Scope, Unwanted, Negatives),
          make_problem([ examples(Scope), sample(Sample), features(Features), positives(Positives),
                         negatives(Negatives), size(Size), wanted(Count)
                       ], Problem),
          once(Goal) ),
        forget_scope(Scope)).

%!  estimated_size(+Problem, +SampleBits, -Size) is det.
%
%   Size is about how many rows of the table a rule selects. A rule that no
%   row of the sample meets still selects the colored ones, and may select more.

estimated_size(Problem, Bits, Estimate) :-
    problem_sample(Problem, Sample),
    problem_size(Problem, Size),
    scope_all(Sample, All),
    Sampled is msb(All) + 1,
    (   Sampled =:= Size
    ->  Estimate is max(1, popcount(Bits))
    ;   Estimate is (popcount(Bits) + 0.5)*Size/(Sampled + 0.5)
    ).

% The weight of each feature becomes a cost. Colored columns count for more, unless every column is colored.
priced_features(Plain, Db, Table, Preferred, Features) :-
    maplist(preferred_weight(Db, Table, Preferred), Plain, Weighted),
    aggregate_all(sum(Weight), member(feature(_, _, _, _, Weight), Weighted), Total),
    maplist(priced(Total), Weighted, Features).

preferred_weight(Db, Root, Preferred, feature(Id, Path, Attribute, Type, Weight0),
                 feature(Id, Path, Attribute, Type, Weight)) :-
    (   last(Path, Link) -> arg(2, Link, Table) ; Table = Root ),
    (   Attribute = column(Header), memberchk(Table-Header, Preferred)
    ->  emphasis(Db, Table, Preferred, Factor)
    ;   Path = [parent([Header], _, _)|_], memberchk(Root-Header, Preferred)
    ->  emphasis(Db, Root, Preferred, Own),
        Factor is sqrt(Own)
    ;   Factor = 1
    ),
    Weight is Weight0*Factor.

emphasis(Db, Table, Preferred, Factor) :-
    aggregate_all(count, Db:table_column(Table, _, _, _), Width),
    aggregate_all(count, member(Table-_, Preferred), Colored),
    (   Colored < Width -> Factor is 3*Width/Colored ; Factor = 1 ).

priced(Total, feature(Id, Path, Attribute, Type, Weight), feature(Id, Path, Attribute, Type, Cost)) :-
    Cost is log(Total/Weight).

table_sample(Db, Table, Tree, Sample) :-
    generation(Db, Generation),
    (   kept_sample(Db, Table, Generation, Tree, Sample)
    ->  true
    ;   forget_sample(Db, Table),
        table_tree(Db, Table, Tree),
        sampled_rows(Db, Tree, Rows),
        saturate(Db, Tree, Rows, Sample),
        assertz(kept_sample(Db, Table, Generation, Tree, Sample)),
        on_release(Db, forget_sample(Db, Table))
    ).

forget_sample(Db, Table) :-
    forall(retract(kept_sample(Db, Table, _, _, Sample)), forget_scope(Sample)).

% At a top level the facts can change between two calls.
generation(Db, Generations) :-
    findall(Generation,
            ( ( Fact = foreign_key(_, _, _, _) ; Db:table_size(Table, _), table_tuple(Db, Table, Fact) ),
              predicate_property(Db:Fact, last_modified_generation(Generation)) ),
            Generations).

sampled_rows(Db, Tree, Rows) :-
    Tree = node(Table, _, _),
    table_tuple(Db, Table, Tuple),
    arg(1, Tuple, Row),
    findall(Row, Db:Tuple, Every),
    length(Every, Size),
    cells_per_row(Db, Size, Tree, Cells),
    whole_table_up_to(Small), sample_rows(Usual), sample_cells(Budget),
    (   Size =< Small -> Most = Size ; Most = Usual ),
    Count is min(Most, max(200, round(Budget/Cells))),
    scattered(Every, Size, Count, Unsorted),
    sort(Unsorted, Rows).

cells_per_row(Db, Size, node(Table, Features, Branches), Cells) :-
    once(Db:table_size(Table, Rows)),
    length(Features, Width),
    aggregate_all(sum(Below), (member(_-Node, Branches), cells_per_row(Db, Size, Node, Below)), Rest),
    Cells is Rest + max(1, Width)*Rows/Size.

% One row from each of Count equal stretches, at an offset that varies, so that no period in the table is hit.
scattered(Every, Size, Count, Rows) :-
    Array =.. [rows|Every],
    Last is Count - 1,
    findall(Row,
            ( between(0, Last, Stretch),
              Start is Stretch*Size // Count,
              Length is (Stretch + 1)*Size // Count - Start,
              Index is Start + 1 + (((Stretch*2654435761) mod 4294967296)*Length >> 32),
              arg(Index, Array, Row) ),
            Rows).
