:- module(relational_beam,
          [ best_clauses/6              % +Space, +Pool, +Aim, +Width-End, +Known, -Candidates
          ]).
:- use_module(library(apply), [foldl/4, maplist/3, partition/4]).
:- use_module(library(lists), [append/2, append/3, member/2]).
:- use_module('../../support/sets', [first/3]).
:- use_module(candidates).
:- use_module(clauses, [fits/2]).
:- use_module(features, [bridges/4, extensions/3]).
:- use_module(space, [has_work/1]).
:- set_prolog_flag(optimise, true).

/** <module> A beam search for the best clause

A body grows by a feature from the pool, by a step on one of its features, or by a bridge between two. Each must rule
out a negative, and keep enough positives to beat the best clause so far. Half of the beam goes by information gain,
and half by precision.
*/

default_body(8).
finished_per_level(3).
near(0.7).                      % a clause worth this share of the best is kept too, as it may suit the cover better

%!  best_clauses(+Space, +Pool, +Aim, +Width-End, +Known, -Candidates) is det.
%   Candidates are the good clauses met on the way. The search also starts from just above the best of Known. It
%   goes no deeper once the count of inferences passes End.
best_clauses(Space, Pool, Aim, Width-End, Known, Candidates) :-
    longest_body(Space, Longest),
    trie_new(Seen),
    Aim = aim(_, Pos, Neg),
    Prior is log((popcount(Pos) + popcount(Neg)) / float(popcount(Pos))),
    Search = search(Space, Aim, Width, Longest, Prior, Seen),
    candidates(Space, Aim, [[]], Trivial),
    append(Trivial, Known, Had),
    foldl(higher(Aim), Had, 0.0-[], Bar0-Best),
    findall(Body, generalization(Space, Best, Body), Starts),
    children(Search, Pool, Bar0, [], Children),
    narrowed(Children, Width, Narrow),
    maplist(children(Search, Narrow, Bar0), Starts, Lists),
    append([Children|Lists], All),
    levels(Search, End, Narrow, Bar0-Best, All, Found),
    trie_destroy(Seen),
    append(Trivial, Found, Candidates).

% A constant is a literal here, but not to the bias.
longest_body(Space, Longest) :-
    get_dict(task, Space, Task),
    task{max_body: Most, constants: Constants, open_constants: Open} :< Task,
    ( Most == none -> default_body(Literals) ; Literals = Most ),
    ( Constants == [], Open == false -> Longest = Literals ; Longest is Literals + 3 ).

higher(Aim, candidate(Size, Bits, Features, _), Bar0-Best0, Higher) :-
    worth(Aim, Size, Bits, Worth),
    ( Worth > Bar0 -> Higher = Worth-Features ; Higher = Bar0-Best0 ).

% Below the root, only the short features and the most telling long ones are tried.
narrowed(Children, Width, Pool) :-
    sort(1, @>=, Children, Sorted),
    maplist(arg(5), Sorted, Features),
    partition(is_short, Features, Short, Long),
    Most is Width * 50,
    first(Most, Short, Shorts),
    Fewer is Width * 25,
    first(Fewer, Long, Longs),
    append(Shorts, Longs, Pool).

is_short(f(Size, _, _)) :- Size =< 2.

levels(_, _, _, _, [], []) :- !.
levels(Search, End, Pool, Top0, Children, Candidates) :-
    Search = search(Space, Aim, Width, _, _, _),
    Top0 = Bar0-_,
    finished(Search, Bar0, Children, Bodies),
    candidates(Space, Aim, Bodies, Found),
    foldl(higher(Aim), Found, Top0, Top),
    Top = Bar-_,
    sort(1, @>=, Children, ByGain),
    sort(2, @>=, Children, ByPrecision),
    Half is (Width + 1) // 2,
    beam(ByGain, Search, Bar, Half, [], Beam, Beam1),
    beam(ByPrecision, Search, Bar, Half, [], Beam1, []),
    maplist(children_until(End, Search, Pool, Bar), Beam, Lists),
    append(Lists, Next),
    append(Found, More, Candidates),
    levels(Search, End, Pool, Top, Next, More).

children_until(End, Search, Pool, Bar, Body, Children) :-
    ( has_work(End) -> children(Search, Pool, Bar, Body, Children) ; Children = [] ).

finished(search(Space, _, _, _, _, _), Bar, Children, Bodies) :-
    sort(3, @>=, Children, Sorted),
    finished_per_level(Most),
    near(Share),
    Least is Share * Bar,
    finished(Sorted, Space, Least, Most, [], Bodies).

finished([child(_, _, Worth, _, Feature, Others)|Children], Space, Least, Count, Taken, Bodies) :-
    Count > 0,
    Worth > Least,
    !,
    Body = [Feature|Others],
    body(Body, _, Bits),
    (   \+ memberchk(Bits, Taken), body_literals(Body, Literals), fits(Space, Literals)
    ->  Bodies = [Body|Rest],
        Left is Count - 1,
        finished(Children, Space, Least, Left, [Bits|Taken], Rest)
    ;   finished(Children, Space, Least, Count, Taken, Bodies)
    ).
finished(_, _, _, _, _, []).

% Bodies that differ only in where a threshold stands would fill the beam, so one is taken of each shape.
beam([child(_, _, _, Open, Feature, Others)|Children], Search, Bar, Count, Shapes, Beam, Tail) :-
    Count > 0,
    !,
    (   Open > Bar,
        body_literals([Feature|Others], Literals),
        maplist(shape, Literals, Shape),
        \+ ( member(Taken, Shapes), Taken =@= Shape ),
        admitted(Search, [Feature|Others], Body)
    ->  Beam = [Body|Rest],
        Left is Count - 1,
        beam(Children, Search, Bar, Left, [Shape|Shapes], Rest, Tail)
    ;   beam(Children, Search, Bar, Count, Shapes, Beam, Tail)
    ).
beam(_, _, _, _, _, Beam, Beam).

shape(Literal, Shape) :-
    ( Literal = test(Operator, Argument, _), Operator \== (=) -> Shape = Operator-Argument ; Shape = Literal ).

% A copy, since the pool's features may be added again.
admitted(search(Space, aim(_, Pos, Neg), _, _, _, Seen), Features, Body) :-
    body(Features, Size, Bits),
    Key is Bits /\ (Pos \/ Neg),
    \+ ( trie_lookup(Seen, Key, Known), Known =< Size ),
    body_literals(Features, Literals),
    fits(Space, Literals),
    trie_update(Seen, Key, Size),
    sort(2, @=<, Features, Sorted),
    copy_term(Sorted, Body).

children(Search, Pool, Bar, Body, Children) :-
    Search = search(Space, aim(Kind, _, Neg), _, Longest, _, _),
    body(Body, Size, Bits),
    Negatives is popcount(Bits /\ Neg),
    (   Size < Longest
    ->  fewest_positives(Kind, Bar, Size, Fewest),
        splits(Body, [], Space, Splits),
        foldl(scored(Search, Fewest, Negatives), [Pool-Body|Splits], Children, [])
    ;   Children = []
    ).

% With fewer, no child of a body of Size is worth nearly as much as Bar.
fewest_positives(Kind, Bar, Size, Fewest) :-
    near(Share),
    Least is Share * Bar,
    ( Kind == exact -> Fewest is max(1, ceiling(Least * (Size + 5))) ; Fewest is ceiling(Least) + Size + 3 ).

% Each way to replace one feature or two, with the features that stay.
splits([], _, _, []).
splits([Feature|After], Before, Space, [Longer-Others|Splits]) :-
    append(Before, After, Others),
    extensions(Space, Feature, Longer),
    pairs(After, Before, Feature, Space, Splits, Rest),
    splits(After, [Feature|Before], Space, Rest).

pairs([], _, _, _, Splits, Splits).
pairs([Right|After], Before, Left, Space, [Bridges-Others|Splits], Rest) :-
    append(Before, After, Others),
    bridges(Space, Left, Right, Bridges),
    pairs(After, [Right|Before], Left, Space, Splits, Rest).

scored(search(_, aim(Kind, Pos0, Neg0), _, Longest, Prior, _), Fewest, Most, Features-Others, Children, Rest) :-
    body(Others, Size, Bits),
    Pos is Pos0 /\ Bits,
    Neg is Neg0 /\ Bits,
    scores(Features, Pos, Fewest, scoring(Kind, Neg, Most, Size, Longest, Prior, Others), Children, Rest).

% Open is the most that a longer body could be worth.
scores([], _, _, _, Children, Children).
scores([Feature|Features], Pos, Fewest, Scoring, Children, Rest) :-
    Feature = f(Own, Bits, _),
    Positives is popcount(Bits /\ Pos),
    (   Positives >= Fewest,
        Scoring = scoring(Kind, Neg, Most, Before, Longest, Prior, Others),
        Negatives is popcount(Bits /\ Neg),
        Negatives < Most,
        Size is Before + Own,
        Size =< Longest
    ->  Gain is Positives * (Prior + log(Positives / (Positives + Negatives + 0.5))) / (Size + 8),
        Precision is Positives / (Negatives + 3.0) / (Size + 2),
        worth(Kind, Size, Positives, Negatives, Worth),
        ( Negatives > 0, Size < Longest -> Longer is Size + 1, worth(Kind, Longer, Positives, 0, Open) ; Open = 0 ),
        Children = [child(Gain, Precision, Worth, Open, Feature, Others)|More]
    ;   Children = More
    ),
    scores(Features, Pos, Fewest, Scoring, More, Rest).
