:- module(relational_features,
          [ first_features/2,           % +Space, -Features
            extensions/3,               % +Space, +Feature, -Features
            bridges/4,                  % +Space, +Left, +Right, -Features
            literal_features/3,         % +Space, +Literals, -Features
            feature_pool/3              % +Space, +Work, -Pool
          ]).
:- use_module(library(apply), [exclude/3, maplist/2, maplist/3]).
:- use_module(library(lists), [append/2, append/3, list_to_set/2, member/2, nth1/3]).
:- use_module(library(pairs), [map_list_to_pairs/3, pairs_values/2]).
:- use_module('../../support/effort', [work_end/2]).
:- use_module('../../support/sets', [merged/2]).
:- use_module(clauses, [components/2, fits/2, runnable/3]).
:- use_module(space).
:- use_module(steps, [applied_steps/3, single_steps/3, step_index/3, step_literals/4]).
:- use_module(values, [value_test/5]).
:- set_prolog_flag(optimise, true).

/** <module> Features: the connected parts of a body

A feature is f(Size, Bits, Literals): literals that the body's own variables connect, and the examples in which they
hold. Features share only the head's variables, so a body covers the AND of its features, and what can be added to a
feature is worked out once, for every clause that has it.
*/

largest_product(2500).          % of the values of two variables that a step is to bridge
rows_projected(20_000).

%!  first_features(+Space, -Features) is det.
%   The features of one literal.
first_features(Space, Features) :-
    single_steps(Space, [], Steps),
    space{all: All, head_types: Types} :< Space,
    findall(f(1, Bits, [Literal]),
            (   member(step([], [Literal], [[]-Some]), Steps),
                runnable(Space, [Literal], []),
                is_start(Space, Literal),
                Bits is Some /\ All
            ;   nth1(Place, Types, Type),
                get_dict(task, Space, Task),
                get_dict(open_constants, Task, true),
                head_rows(Space, Place, Rows),
                value_test(Space, h(Place)-Type, Rows, Literal, Bits)
            ),
            Features).

% A constant must come before a literal that needs it as an input. Any other literal can be reached from the head.
is_start(Space, lit(_, Arguments)) :-
    (   memberchk(h(_), Arguments)
    ->  true
    ;   Arguments = [v(_, Type)],
        get_dict(relations, Space, Relations),
        once(( arg(_, Relations, relation(_, Types, Directions, _)), Types = [_, _|_],
               nth1(Place, Types, Type), nth1(Place, Directions, in) ))
    ).

%!  literal_features(+Space, +Literals, -Features) is semidet.
%   The features of a body. Fails if it cannot run, or a join is too large.
literal_features(Space, Literals, Features) :-
    runnable(Space, Literals, []),
    components(Literals, Components),
    maplist(component_feature(Space), Components, Features).

component_feature(Space, Literals, f(Size, Bits, Literals)) :-
    length(Literals, Size),
    remembered(Space, bits(Literals), component_bits(Space, Literals), Bits),
    Bits \== unknown.

component_bits(Space, Literals, Bits) :-
    ( conjunction_rows(Space, Literals, [], Rows) -> merged([[]-0|Rows], [_-Bits]) ; Bits = unknown ).

% The shortest feature for each set of examples.
distinct_features(Features, Distinct) :- sort(1, @=<, Features, Shortest), sort(2, @<, Shortest, Distinct).

%!  extensions(+Space, +Feature, -Features) is det.
%   Feature with one more step, where that rules out a negative example and keeps a positive one.
extensions(Space, f(_, Bits, Literals), Features) :-
    remembered(Space, extensions(Literals), found_extensions(Space, Bits, Literals), Features).

found_extensions(Space, Bits, Literals, Features) :-
    (   feature_table(Space, Literals, Variables, Rows)
    ->  findall(Feature, extension(Space, Bits, Literals, Variables, Rows, Feature), All),
        distinct_features(All, Features)
    ;   Features = []
    ).

feature_table(Space, Literals, Variables, Rows) :-
    literal_variables(Literals, Variables),
    Variables \== [],
    term_variables(Variables, Columns),
    conjunction_rows(Space, Literals, Columns, Rows).

extension(Space, Bits, Literals, Variables, Rows, Feature) :-
    ports(Variables, Rows, Ports, Types),
    step_index(Space, Types, Index),
    Index \== none,
    port_rows(Variables, Rows, Ports, Projection),
    stepped(Space, Index, Ports, Projection, Bits, Literals, Feature).
extension(Space, Bits, Literals, Variables, Rows, f(Size, Some, Longer)) :-
    get_dict(task, Space, Task),
    get_dict(open_constants, Task, true),
    (   member(Variable, Variables),
        port_rows(Variables, Rows, [Variable], Projection),
        Before = Literals
    ;   opening(Space, Literals, Before, Variable),
        term_variables(Variable, Column),
        conjunction_rows(Space, Before, Column, Unmerged),
        merged(Unmerged, Projection)
    ),
    arg(2, Variable, Type),
    value_test(Space, Variable-Type, Projection, Test, Some),
    Some \== Bits,
    append(Before, [Test], Longer),
    length(Longer, Size).

% Literals and one more, which brings in Variable.
opening(Space, Literals, Longer, Variable) :-
    literal_variables(Literals, Variables),
    member(Port, Variables),
    arg(2, Port, Type),
    remembered(Space, openings(Type), openings(Space, Type), Openings),
    member(Port-Literal, Openings),
    \+ repeats_a_row(Space, Literal, Literals),
    Literal = lit(_, Arguments),
    append(Literals, [Literal], Longer),
    member(Variable, Arguments),
    Variable = v(_, _),
    Variable \== Port.

% Kept without their tables, which would be copied at each use.
openings(Space, Type, Openings) :-
    single_steps(Space, [Type], Steps),
    findall(Port-Literal, ( member(step([Port], [Literal], _), Steps), runnable(Space, [Literal], [Port]) ), Openings).

% Each set of ports takes a pass over the table, so a large table with many variables gets only the small sets.
ports(Variables, Rows, Ports, Types) :-
    length(Variables, Width),
    length(Rows, Height),
    rows_projected(Most),
    (   Count = 1
    ;   Height * Width * (Width - 1) / 2 =< Most, Count = 2
    ;   Height * Width * (Width - 1) * (Width - 2) / 2 =< Most, Count = 3
    ),
    length(Ports, Count),
    sort(2, @=<, Variables, ByType),
    subsequence(Ports, ByType),
    maplist(arg(2), Ports, Types).

subsequence([], _).
subsequence([Item|Items], List) :- append(_, [Item|Rest], List), subsequence(Items, Rest).

port_rows(Variables, Rows, Ports, Projection) :-
    term_variables(Variables, Columns),
    term_variables(Ports, Kept),
    findall(Kept-Bits, member(Columns-Bits, Rows), Pairs),
    merged(Pairs, Projection).

stepped(Space, Index, Ports, Rows, Before, Literals, f(Size, Bits, Longer)) :-
    applied_steps(Index, Rows, Results),
    space{pos: Pos, neg: Neg} :< Space,
    Negatives is Before /\ Neg,
    arg(Number, Results, Bits),
    Bits /\ Pos =\= 0,
    Bits /\ Neg =\= Negatives,
    step_literals(Index, Number, Ports, Added),
    append(Literals, Added, Longer),
    length(Longer, Size).

%!  bridges(+Space, +Left, +Right, -Features) is det.
%   The features in which a variable of Left and one of Right are the same, or the ports of a step.
bridges(Space, f(_, LeftBits, Left), f(_, RightBits, Right), Features) :-
    (   ( ground(Left) ; ground(Right) )
    ->  Features = []
    ;   Bits is LeftBits /\ RightBits,
        remembered(Space, bridges(Left, Right), found_bridges(Space, Bits, Left, Right), Features)
    ).

found_bridges(Space, Bits, Left, Right, Features) :-
    maplist(variable_rows(Space), [Left, Right], [Lefts, Rights]),
    append(Left, Right, Literals),
    findall(Feature,
            ( member(One, Lefts), member(Other, Rights), bridge(Space, Bits, Literals, One, Other, Feature) ), All),
    distinct_features(All, Features).

variable_rows(Space, Literals, Projections) :-
    remembered(Space, variables(Literals), found_variable_rows(Space, Literals), Literals-Projections).

found_variable_rows(Space, Literals, Literals-Projections) :-
    (   feature_table(Space, Literals, Variables, Rows)
    ->  maplist(variable_projection(Variables, Rows), Variables, Projections)
    ;   Projections = []
    ).

variable_projection(Variables, Rows, Variable, Variable-Projection) :-
    port_rows(Variables, Rows, [Variable], Projection).

bridge(Space, Before, Literals, Variable-Left, Variable-Right, f(Size, Bits, Joined)) :-
    shared_bits(Left, Right, 0, Bits),
    Bits \== Before,
    get_dict(pos, Space, Pos),
    Bits /\ Pos =\= 0,
    list_to_set(Literals, Joined),
    length(Joined, Size).
bridge(Space, Bits, Literals, One, Other, Feature) :-
    One = v(_, OneType)-_,
    Other = v(_, OtherType)-_,
    ( OneType @=< OtherType -> [First-Left, Second-Right] = [One, Other] ; [First-Left, Second-Right] = [Other, One] ),
    length(Left, Many),
    length(Right, More),
    largest_product(Most),
    Many * More =< Most,
    maplist(arg(2), [First, Second], Types),
    step_index(Space, Types, Index),
    Index \== none,
    findall([X, Y]-Both,
            ( member([X]-Some, Left), member([Y]-Others, Right), Both is Some /\ Others, Both \== 0 ),
            Rows),
    stepped(Space, Index, [First, Second], Rows, Bits, Literals, Feature).

shared_bits([Key-Some|Left], [Other-Others|Right], Bits0, Bits) :-
    !,
    compare(Order, Key, Other),
    (   Order == (<) -> shared_bits(Left, [Other-Others|Right], Bits0, Bits)
    ;   Order == (>) -> shared_bits([Key-Some|Left], Right, Bits0, Bits)
    ;   Bits1 is Bits0 \/ (Some /\ Others), shared_bits(Left, Right, Bits1, Bits)
    ).
shared_bits(_, _, Bits, Bits).

%!  feature_pool(+Space, +Work, -Pool) is det.
%
%   Pool holds the short features, breadth first, as far as Work inferences reach. The literals that only bring in a
%   variable are followed too, and pairs of short features are bridged, though a search by gain would pass them by.

feature_pool(Space, Work, Pool) :-
    remembered(Space, first, first_features(Space), First),
    maplist(extensions(Space), First, Second),
    work_end(Work, End),
    trie_new(Seen),
    deeper(Space, End, Seen, First, Deeper),
    trie_destroy(Seen),
    append(Second, Short),
    paired(Space, Work, Short, Paired),
    append([[First, Short], Deeper, Paired], Lists),
    append(Lists, All),
    distinct_features(All, Distinct),
    space{all: Everything, neg: Neg} :< Space,
    exclude(tells_nothing(Everything, Neg), Distinct, Pool).

tells_nothing(Everything, Neg, f(_, Bits, _)) :- Bits /\ Neg =:= Everything /\ Neg.

deeper(Space, End, Seen, Level, Found) :-
    findall(Feature,
            ( member(Shorter, Level), has_work(End), one_longer(Space, Shorter, Feature), is_new(Seen, Feature) ),
            Next),
    (   Next == []
    ->  Found = []
    ;   commonest_first(Space, Next, Common),
        findall(Features, ( member(Feature, Common), has_work(End), extensions(Space, Feature, Features) ), Some),
        append(Some, More, Found),
        deeper(Space, End, Seen, Common, More)
    ).

paired(Space, Work, Features, Paired) :-
    findall(Feature, ( member(Feature, Features), arg(1, Feature, 2) ), Short),
    commonest_first(Space, Short, Common),
    Share is Work // 2,
    work_end(Share, End),
    findall(Bridges,
            (   nth1(Later, Common, Right),
                has_work(End),
                between(1, Later, Earlier),
                has_work(End),
                nth1(Earlier, Common, Shared),
                copy_term(Shared, Left),
                bridges(Space, Left, Right, Bridges)
            ),
            Paired).

% What holds in most positives can be part of most clauses.
commonest_first(Space, Features, Common) :-
    map_list_to_pairs(rarity(Space), Features, Keyed),
    keysort(Keyed, Sorted),
    pairs_values(Sorted, Common).

rarity(Space, f(_, Bits, _), Rarity) :- get_dict(pos, Space, Pos), Rarity is -popcount(Bits /\ Pos).

one_longer(Space, Shorter, Feature) :-
    Shorter = f(Size0, _, Literals),
    Size is Size0 + 1,
    Size =< 4,
    (   opening(Space, Literals, Longer, _),
        fits(Space, Longer),
        component_feature(Space, Longer, Feature)
    ;   extensions(Space, Shorter, Features),
        member(Feature, Features),
        arg(1, Feature, Size)
    ).

% The same literals in another order are mostly caught by sorting them with their variables hidden.
is_new(Seen, f(_, _, Literals)) :-
    map_list_to_pairs(hidden, Literals, Keyed),
    keysort(Keyed, Sorted),
    pairs_values(Sorted, Key),
    trie_insert(Seen, Key, true).

hidden(Literal, Shape) :- copy_term(Literal, Shape), term_variables(Shape, Variables), maplist(=(x), Variables).
