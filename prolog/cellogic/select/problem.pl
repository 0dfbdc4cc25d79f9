:- module(cellogic_select_problem,
          [ with_problem/6,             % +Db, +Table, +Examples, +Preferred, -Problem, :Goal
            problem_examples/2,
            problem_sample/2,
            problem_features/2,
            problem_positives/2,
            problem_negatives/2,
            problem_size/2,
            problem_view/2
          ]).
:- use_module(library(aggregate), [aggregate_all/3]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [append/2, last/2, member/2, memberchk/2]).
:- use_module(library(ordsets), [ord_union/3]).
:- use_module(library(record), [(record)/1, op(_, _, record)]).
:- use_module('../support/search', [on_release/2]).
:- use_module(features, [table_tree/3, tree_features/2]).
:- use_module(rules, [table_tuple/3]).
:- use_module(saturation, [forget_scope/1, rows_bits/3, saturate/4]).
:- set_prolog_flag(optimise, true).

/** <module> One learning problem: the colored rows, and a sample of the table

A rule is checked against the scope of the colored rows and their neighbors. How many rows it
selects is estimated on the scope of a fixed sample, which is the whole table
unless that is large, and which is kept for the next call on the same tables.
*/

:- record problem(examples, sample, features, positives, negatives, size, view).

:- dynamic kept_sample/5.               % Db, Table, Generation, Tree, Sample

:- meta_predicate with_problem(+, +, +, +, -, 0).

whole_table_up_to(6000).
sample_rows(2500).
stretch_rows(200).
screen_rows(30).
sample_cells(400000).           % bounds the sample of a wide table, or of one with many rows below each of its own

%!  with_problem(+Db, +Table, +Examples, +Preferred, -Problem, :Goal) is semidet.
%
%   Run Goal once on a Problem. Examples is `Wanted-Unwanted`: a list of sets
%   of rows, from each of which a rule must select one, and a set of rows that
%   it must not select. Preferred lists the colored columns as `Table-Header`.

with_problem(Db, Table, Wanted-Unwanted, Preferred, Problem, Goal) :-
    table_tuple(Db, Table, Tuple),
    arg(1, Tuple, Row),
    findall(Row, Db:Tuple, AllRows),
    Every =.. [rows|AllRows],
    functor(Every, _, Size),
    table_sample(Db, Table, Every, Tree, Sample),
    tree_features(Tree, Plain),
    priced_features(Plain, Db, Table, Preferred, Features),
    append([Unwanted|Wanted], Unsorted),
    sort(Unsorted, Colored),
    length(Wanted, Blue),
    length(Unwanted, Red),
    Draws is Blue + min(3, Red),
    stretch(Every, Colored, Draws, Stretch),
    (   Stretch = stretch(Nearby, _, _) -> ord_union(Colored, Nearby, Rows) ; Rows = Colored ),
    setup_call_cleanup(
        saturate(Db, Tree, Rows, Scope),
        ( maplist(rows_bits(Scope), Wanted, Positives),
          rows_bits(Scope, Unwanted, Negatives),
          stretch_view(Stretch, Scope, View),
          make_problem([ examples(Scope), sample(Sample), features(Features), positives(Positives),
                         negatives(Negatives), size(Size), view(View)
                       ], Problem),
          once(Goal) ),
        forget_scope(Scope)).

%   stretch(+Every, +Colored, +Draws, -Stretch) is det.
%
%   Stretch is `stretch(SomeRows, RowCount, Chance)` for the part of the table
%   that the user may have had in view, or `none` if the colored rows are far apart.

stretch(Every, Colored, Draws, stretch(Rows, Count, Chance)) :-
    functor(Every, _, Size),
    Colored = [First|_],
    last(Colored, Last),
    row_index(Every, First, 1, Size, Low),
    row_index(Every, Last, 1, Size, High),
    Margin is max(4, (High - Low) // 3),
    (   Low =< 20 + 2*(High - Low) -> From = 1 ; From is Low - Margin ),
    screen_rows(Screen),
    To is min(Size, max(High + Margin, From + Screen - 1)),
    Count is To - From + 1,
    2*Count =< Size,
    !,
    % Most people start at the top. Any other screenful is one of many.
    (   From =:= 1 -> Prior = 1 ; Prior is 0.2*Count/Size ),
    Chance is log(Prior) + Draws*log(Size/Count),
    stretch_rows(Most),
    scattered(Every, From, Count, Most, Rows).
stretch(_, _, _, none).

row_index(Every, Row, Low, High, Index) :-
    Middle is (Low + High) // 2,
    arg(Middle, Every, Found),
    (   Low >= High -> Index = Low
    ;   Found < Row -> Above is Middle + 1, row_index(Every, Row, Above, High, Index)
    ;   row_index(Every, Row, Low, Middle, Index)
    ).

stretch_view(none, _, none).
stretch_view(stretch(Rows, Count, Chance), Scope, view(Bits, Count, Chance)) :- rows_bits(Scope, Rows, Bits).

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

table_sample(Db, Table, Every, Tree, Sample) :-
    generation(Db, Generation),
    (   kept_sample(Db, Table, Generation, Tree, Sample)
    ->  true
    ;   forget_sample(Db, Table),
        table_tree(Db, Table, Tree),
        sampled_rows(Db, Tree, Every, Rows),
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

sampled_rows(Db, Tree, Every, Rows) :-
    functor(Every, _, Size),
    cells_per_row(Db, Size, Tree, Cells),
    whole_table_up_to(Small), sample_rows(Usual), sample_cells(Budget),
    (   Size =< Small -> Most = Size ; Most = Usual ),
    Count is min(Most, max(200, round(Budget/Cells))),
    scattered(Every, 1, Size, Count, Rows).

cells_per_row(Db, Size, node(Table, Features, Branches), Cells) :-
    once(Db:table_size(Table, Rows)),
    length(Features, Width),
    aggregate_all(sum(Below), (member(_-Node, Branches), cells_per_row(Db, Size, Node, Below)), Rest),
    Cells is Rest + max(1, Width)*Rows/Size.

% One row from each of up to Most equal parts, at an offset that varies, so that no period in the table is hit.
scattered(Every, From, Size, Most, Rows) :-
    Count is min(Size, Most),
    Last is Count - 1,
    findall(Row,
            ( between(0, Last, Part),
              Start is Part*Size // Count,
              Length is (Part + 1)*Size // Count - Start,
              Index is From + Start + (((Part*2654435761) mod 4294967296)*Length >> 32),
              arg(Index, Every, Row) ),
            Unsorted),
    sort(Unsorted, Rows).
