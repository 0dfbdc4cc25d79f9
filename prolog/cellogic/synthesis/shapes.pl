:- module(cellogic_shapes,
          [ text_shape/2,               % +Text, -Shape
            is_long/1,                  % +Text
            misfit/4,                   % +View, +Examples, +Outputs, -Cost
            failure_cost/2              % +Outputs, -Cost
          ]).
:- use_module(library(apply), [foldl/4, include/3, maplist/2, maplist/3]).
:- use_module(library(lists), [last/2, member/2, memberchk/2]).
:- use_module(library(ordsets), [ord_subtract/3, ord_union/2]).
:- use_module('../background/letters', [char_class/2]).
:- use_module(registry, [memo/4]).
:- set_prolog_flag(optimise, true).

/** <module> What a program does on the rows with no example, as a cost

The right program parses the whole column, and its answers look like the examples'.
*/

misfit_weight(5.0).

%!  text_shape(+Text, -Shape:list) is det.
%
%   Shape has a class for each run of letters, digits or spaces, and the code of each mark.

text_shape(Text, Shape) :- string_codes(Text, Codes), shape(Codes, none, Shape).

shape([], _, []).
shape([Code|Codes], Before, Shape) :-
    char_class(Code, Class),
    (   Class == other -> Shape = [Code|More] ; Class == Before -> Shape = More ; Shape = [Class|More] ),
    shape(Codes, Class, More).

%!  is_long(+Text) is semidet.
%
%   Text is running text or a long list, whose shape is no other row's.

is_long(Text) :- string_length(Text, Length), Length > 150.

%!  misfit(+View, +Examples, +Outputs, -Cost) is det.
%
%   Cost grows with how unlike the texts Examples the Outputs are. Failures do not count here.

misfit(View, Examples, Outputs, Cost) :-
    memo(View, misfit(Examples, Outputs), Cost, measured_misfit(Examples, Outputs, Cost)).

measured_misfit(Examples, Outputs, Cost) :-
    maplist(is_long, Examples),
    !,
    include(==(""), Outputs, Blank),
    length(Blank, Blanks), length(Outputs, Count),
    misfit_weight(Weight),
    Cost is Weight*Blanks/(Count + 1).
measured_misfit(Examples, Outputs, Cost) :-
    maplist(text_shape, Examples, Shapes),
    maplist(sort, Shapes, Sets),
    ord_union(Sets, Classes),
    maplist(string_length, Examples, Lengths),
    sort(Lengths, Sizes),
    foldl(add_distance(like(Shapes, Classes, Sizes)), Outputs, 0-0, Sum-Count),
    misfit_weight(Weight),
    Cost is Weight*Sum/(Count + 1).

add_distance(_, none, Total, Total) :- !.
add_distance(Like, Text, Sum0-Count0, Sum-Count) :-
    text_shape(Text, Shape),
    string_length(Text, Length),
    (   Like = like(Shapes, _, Sizes), numeral(Shape), Shapes = [Usual|_], numeral(Usual)
    ->  numeral_distance(Shapes, Sizes, Shape, Text, Distance)
    ;   distance(Like, Shape, Length, Distance)
    ),
    Sum is Sum0 + Distance,
    Count is Count0 + 1.

numeral([0'-|Shape]) :- !, Shape = [digit|_], numeral(Shape).
numeral([digit]).
numeral([digit, 0'., digit]).

% A sign or a fraction is nothing new among numbers, but a leading zero is where an example has a single digit.
numeral_distance(Shapes, Sizes, Shape, Text, Distance) :-
    string_length(Text, Length),
    (   Shape == [digit], Length > 1, string_code(1, Text, 0'0), memberchk(1, Sizes) -> Distance = 0.8
    ;   Shapes-Shape = [[digit]|_]-[digit], Sizes = [Size], Size >= 6, 2*Length =< Size -> Distance = 0.5     % no such code
    ;   memberchk(Shape, Shapes) -> distance(like(Shapes, [], Sizes), Shape, Length, Distance)
    ;   Distance = 0.1
    ).

distance(like(Shapes, Classes, Sizes), Shape, Length, Distance) :-
    (   memberchk(Shape, Shapes)
    ->  (   Sizes = [Size], Length =\= Size
        ->  ( Shapes = [_] -> Distance = 0.04 ; Distance = 0.15 )
        ;   Distance = 0
        )
    ;   Shape == []
    ->  Distance = 1.2
    ;   ( Shapes = [_, _|_] -> true ; memberchk(digit, Classes) ),
        \+ ( member(Class, [digit, lower, upper]), memberchk(Class, Shape), memberchk(Class, Classes) ),
        member(Usual, [digit, lower, upper]), memberchk(Usual, Classes)
    ->  Distance = 2.6                  % a word among numbers is worse than no answer
    ;   Classes == [digit], Shape = [digit, Mark, digit, Mark, digit|_], Mark \== 0',
    ->  Distance = 0.8                  % several numbers in place of one
    ;   sort(Shape, Own),
        ord_subtract(Own, Classes, Foreign),
        foldl(add_foreign, Foreign, 0, Novelty),
        Shape = [First|_],
        last(Shape, Last),
        edge_cost(First, member([Edge|_], Shapes), Edge, Opening),
        edge_cost(Last, ( member(Known, Shapes), last(Known, Edge) ), Edge, Closing),
        (   Shapes = [_, _|_], sort(Shapes, [_]) -> Base = 0.25 ; Base = 0.08 ),
        Distance is min(1.2, Base + Novelty + Opening + Closing)
    ).

add_foreign(Class, Cost0, Cost) :-
    (   Class == digit -> Cost is Cost0 + 0.4
    ;   Class == space -> Cost is Cost0 + 0.06
    ;   integer(Class) -> Cost is Cost0 + 0.15
    ;   Cost is Cost0 + 0.3
    ).

:- meta_predicate edge_cost(+, 0, ?, -).

% A stray space or mark at either end is the usual sign of a cut in the wrong place.
edge_cost(Class, Known, Edge, Cost) :-
    (   \+ \+ ( Edge = Class, Known ) -> Cost = 0
    ;   ( Class == space ; integer(Class) ) -> Cost = 0.35
    ;   Cost = 0.15
    ).

%!  failure_cost(+Outputs, -Cost) is det.

failure_cost(Outputs, Cost) :-
    failures(Outputs, 0, Failed, 0, Count),
    (   Failed =:= 0 -> Cost = 0 ; Cost is 0.8 + 8*Failed/(Count + 1) ).

failures([], Failed, Failed, Count, Count).
failures([Output|Outputs], Failed0, Failed, Count0, Count) :-
    (   Output == none -> Failed1 is Failed0 + 1 ; Failed1 = Failed0 ),
    Count1 is Count0 + 1,
    failures(Outputs, Failed1, Failed, Count1, Count).
