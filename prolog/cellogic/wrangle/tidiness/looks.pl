:- module(cellogic_looks,
          [ cell_look/2,                % +Cell, -Look
            unlikeness/3,               % +Looks, +Others, -Distance
            roughness/2,                % +Looks, -Distance
            spread/3,                   % +Count, +Items, -Some
            share/3,                    % :Test, +Items, -Share
            variety/2,                  % +Items, -Share
            mean/2                      % +Numbers, -Mean
          ]).
:- use_module(library(apply), [include/3]).
:- use_module(library(lists), [append/3, sum_list/2]).
:- use_module('../grid').
:- set_prolog_flag(optimise, true).
:- meta_predicate share(1, +, -).

/** <module> What cells look like, and how unlike they are

```
Look = blank
     | amount(Marks, Magnitude, Grain)  % $1,200.50: "$", 3.08, fraction
     | code(Marks, Length)              % digits among other marks, as in a date
     | words(Length)
```

Magnitudes and lengths are logarithms. Distances run from 0 to 1.
*/

%!  cell_look(+Cell, -Look) is det.

cell_look(blank, blank).
cell_look(cell(Text, _, _, _), Look) :-
    (   split_string(Text, "", "0123456789.-", [""]), number_string(Number, Text)
    ->  amount(Number, "", Look)
    ;   split_string(Text, "0123456789", "0123456789.,", Parts),
        string_length(Text, Length),
        text_look(Parts, Text, Length, Look)
    ).

text_look([_], Text, Length, Look) :-
    \+ ( sub_string(Text, _, 1, 0, Last), char_type(Last, digit(_)) ),
    \+ ( string_code(1, Text, First), code_type(First, digit) ),
    !,
    (   Length < 5, no_value(Text) -> Look = blank ; Size is log(Length), Look = words(Size) ).
text_look(Parts, Text, Length, Look) :-
    atomics_to_string(Parts, Marks),
    string_length(Marks, Count),
    Size is log(Length),
    (   Count =< 3, split_string(Text, "", "$\u20AC\u00A3%()+- ", [Core]),
        split_string(Core, "", "0123456789.,", [""]),
        split_string(Core, ",", "", Groups), atomics_to_string(Groups, Plain), number_string(Number, Plain)
    ->  split_string(Marks, "", "()+- ", [Unit]), amount(Number, Unit, Look)
    ;   sub_string(Text, _, 1, _, "e"), Count =< 3, catch(number_string(Number, Text), error(_, _), fail)
    ->  amount(Number, "", Look)
    ;   Count =< 10
    ->  Look = code(Marks, Size)
    ;   Look = words(Size)
    ).

no_value(Text) :-
    split_string(Text, "", "-\u2013\u2014.?*", [Rest]),
    memberchk(Rest, ["", "NA", "N/A", "n/a", "NaN", "nan", "null", "NULL"]).

amount(Number, Marks, amount(Marks, Magnitude, Grain)) :-
    (   Number =:= 0 -> Magnitude = zero, Grain = whole
    ;   Magnitude is log10(min(1.0e30, abs(Number))),
        (   Number =:= truncate(Number) -> Grain = whole ; Grain = fraction )
    ).

distance(amount(Marks, Size, Grain), amount(Marks2, Size2, Grain2), Distance) :-
    !,
    (   Marks == Marks2 -> Unit = 0 ; Unit = 0.4 ),
    (   Size == Size2 -> Scale = 0
    ;   ( Size == zero ; Size2 == zero ) -> Scale = 0.15
    ;   Grain == Grain2 -> Scale is 0.3*min(2, abs(Size - Size2))
    ;   Scale is 0.15 + 0.3*min(2, abs(Size - Size2))
    ),
    Distance is min(1, Unit + Scale).
distance(code(Marks, Size), code(Marks2, Size2), Distance) :-
    !,
    (   Marks == Marks2 -> Form = 0 ; Form = 0.2 ),
    Distance is Form + 0.4*min(1, abs(Size - Size2)).
distance(words(Size), words(Size2), Distance) :- !, Distance is 0.3*min(2, abs(Size - Size2)).
distance(Look, Other, Distance) :- ( ( Look = code(_, _) ; Other = code(_, _) ) -> Distance = 0.7 ; Distance = 1 ).

%!  unlikeness(+Looks, +Others, -Distance) is semidet.
%
%   The mean distance between Looks and Others, place by place. Fails if no place is filled in both.

unlikeness(Looks, Others, Distance) :- distances(Looks, Others, 0, 0, Distance).

distances([], _, Sum, Count, Mean) :- Count > 0, Mean is Sum/Count.
distances([Look|Looks], [Other|Others], Sum0, Count0, Mean) :-
    (   ( Look == blank ; Other == blank )
    ->  distances(Looks, Others, Sum0, Count0, Mean)
    ;   distance(Look, Other, Distance), Sum is Sum0 + Distance, Count is Count0 + 1,
        distances(Looks, Others, Sum, Count, Mean)
    ).

%!  roughness(+Looks, -Distance) is det.
%
%   How unlike Looks are among themselves. Each is compared with one a third of
%   the way on, since neighbors in a sorted column are always alike.

roughness(Looks, Distance) :-
    include(\==(blank), Looks, Filled),
    length(Filled, Count),
    Shift is min(Count, Count // 3 + 1),
    length(Front, Shift),
    append(Front, Back, Filled),
    append(Back, Front, Turned),
    (   unlikeness(Filled, Turned, Mean) -> Distance = Mean ; Distance = 0 ).

%!  spread(+Count, +Items, -Some) is det.
%
%   Some are at most Count of Items, from all over them. The steps are uneven, so as not to keep time with a cycle.

spread(Count, Items, Some) :-
    length(Items, Length),
    (   Length =< Count
    ->  Some = Items
    ;   findall(Index,
                ( between(1, Count, N), Index is 1 + truncate(Length*float_fractional_part((N - 1)*0.618034)) ),
                Indexes),
        sort(Indexes, Sorted),
        picked(Sorted, Items, Some)
    ).

%!  share(:Test, +Items, -Share) is det.
%!  variety(+Items, -Share) is det.
%!  mean(+Numbers, -Mean) is det.
%
%   The share of Items that pass Test, the share that are distinct, and their mean; 0 if there are none.

share(Test, Items, Share) :- include(Test, Items, Passed), part_of(Passed, Items, Share).

variety(Items, Share) :- sort(Items, Distinct), part_of(Distinct, Items, Share).

part_of(Some, All, Share) :- length(Some, Count), length(All, Length), Share is Count/max(1, Length).

mean(Numbers, Mean) :- sum_list(Numbers, Sum), length(Numbers, Length), Mean is Sum/max(1, Length).
