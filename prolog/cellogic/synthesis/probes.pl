:- module(cellogic_probes,
          [ varied/4,                   % +Count, :Row, +Items, -Chosen
            surprising_rows/4           % +Program, +Probes, +Others, -Rows
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [member/2, memberchk/2, nth1/3]).
:- use_module(library(pairs), [group_pairs_by_key/2, pairs_values/2]).
:- use_module(library(solution_sequences), [distinct/2, limit/2]).
:- use_module(run, [run_program/3]).
:- use_module(shapes, [text_shape/2]).

/** <module> The few rows that stand for a whole column */

:- meta_predicate varied(+, 2, +, -).

most_looked_at(400).

%!  varied(+Count, :Row, +Items, -Chosen) is det.
%
%   Chosen are up to Count of Items, in their order. Each shape of row is drawn
%   from, the common ones first and most.

varied(Count, Row, Items, Chosen) :-
    length(Items, Size),
    (   Size =< Count
    ->  Chosen = Items
    ;   findall(Shape-(Index-Item), ( spread(Items, Index, Item), call(Row, Item, Own), row_shape(Own, Shape) ), Keyed),
        keysort(Keyed, Sorted),
        group_pairs_by_key(Sorted, Groups),
        findall(Turn-Member,
                ( member(_-Members, Groups),
                  length(Members, Many),
                  limit(Count, nth1(Draw, Members, Member)),
                  Member = Place-_,
                  Turn is Draw**2/sqrt(Many) + Place/1.0e6 ),
                Turns),
        keysort(Turns, InTurn),
        findall(Member, limit(Count, member(_-Member, InTurn)), Drawn),
        keysort(Drawn, InOrder),
        pairs_values(InOrder, Chosen)
    ).

spread(Items, Index, Item) :-
    length(Items, Size),
    most_looked_at(Most),
    Stride is (Size + Most - 1) // Most,
    nth1(Index, Items, Item),
    (Index - 1) mod Stride =:= 0.

row_shape(Row, Shapes) :- Row =.. [_|Texts], maplist(text_shape, Texts, Shapes).

%!  surprising_rows(+Program, +Probes, +Others, -Rows) is det.
%
%   Rows are a few on which Program fails, although it fails on no probe of their shape.

surprising_rows(Program, Probes, Others, Rows) :-
    findall(Shape, ( member(Probe, Probes), \+ run_program(Program, Probe, _), row_shape(Probe, Shape) ), Known),
    findall(Row,
            limit(3, distinct(Shape,
                              ( spread(Others, _, Row),
                                \+ run_program(Program, Row, _),
                                row_shape(Row, Shape),
                                \+ memberchk(Shape, Known) ))),
            Rows).
