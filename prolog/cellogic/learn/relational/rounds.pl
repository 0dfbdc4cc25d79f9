:- module(relational_rounds,
          [ searched/2                  % +Space, -Clauses
          ]).
:- use_module(library(apply), [foldl/4, maplist/3]).
:- use_module(library(lists), [append/3, select/3]).
:- use_module(library(pairs), [map_list_to_pairs/3, pairs_values/2]).
:- use_module(library(solution_sequences), [limit/2]).
:- use_module('../../support/effort', [work_end/2]).
:- use_module('../outcome', [better/1, limit_hit/1]).
:- use_module(beam, [best_clauses/6]).
:- use_module(candidates, [worth/4]).
:- use_module(cover).
:- use_module(features, [feature_pool/3]).
:- use_module(space, [has_time/0, has_work/1, local_space/2]).
:- set_prolog_flag(optimise, true).

/** <module> Rounds of covering, each with more effort, until more is unlikely to help

A round covers the positives clause by clause, and then looks for a better stand-in for each clause. All good clauses
that any search meets are kept, and the program is chosen among them.
*/

% effort(Round, Width, PoolWork, Work): the beam, and the inferences for the pool of features and for the round.
effort(1,  4,    40_000,  4_000_000).
effort(2, 10,   400_000,  6_000_000).
effort(3, 30, 2_000_000, 14_000_000).
effort(4, 90, 6_000_000, 30_000_000).
cheap_work(6_000_000).

%!  searched(+Space, -Clauses) is det.
searched(Space, Clauses) :-
    cheap_work(Work),
    work_end(Work, Cheap),
    (   local_space(Space, Local)
    ->  rounds(1, Local, Cheap, []-[], Near),
        Near = _-Nearest,
        ( convinces(Space, Nearest) -> Result = Near ; rounds(1, Space, Cheap, Near, Result) )
    ;   rounds(1, Space, Cheap, []-[], Result)
    ),
    Result = Candidates-Greedy,
    best_cover(Space, Candidates, Greedy, Program),
    program_clauses(Space, Program, Clauses).

program_clauses(Space, Program, Clauses) :-
    remaining_aim(Space, [], Aim),
    map_list_to_pairs(candidate_worth(Aim), Program, Pairs),
    sort(1, @>=, Pairs, Sorted),
    pairs_values(Sorted, Ordered),
    maplist(arg(4), Ordered, Clauses).

candidate_worth(Aim, candidate(Size, Bits, _, _), Worth) :- worth(Aim, Size, Bits, Worth).

rounds(Number, Space, Cheap, Known0-Program0, Result) :-
    effort(Number, Width, PoolWork, Work),
    feature_pool(Space, PoolWork, Pool),
    findall(Kind, kind(Space, Kind), Kinds),
    length(Kinds, Count),
    Share is Work // Count,
    foldl(covered(Space, Pool, Width, Share), Kinds, Known0, Known1),
    Rest is Share // 2,
    work_end(Rest, End),
    Round = round(Space, Pool, Width, End),
    cheaper(Space, Known1, Program0, Program1),
    ( Program1 = [_, _|_] -> foldl(stand_ins(Round, Program1), Program1, Known1, Known) ; Known = Known1 ),
    cheaper(Space, Known, Program1, Program),
    Next is Number + 1,
    (   convinces(Space, Program)
    ->  Result = Known-Program
    ;   effort(Next, _, _, _), has_time, is_worth_more(Number, Round, Cheap, Program0, Program)
    ->  rounds(Next, Space, Cheap, Known-Program, Result)
    ;   ( is_hopeless(Space, Pool, Program) -> true ; limit_hit(effort) ),
        Result = Known-Program
    ).

covered(Space, Pool, Width, Work, Kind, Known0, Known) :-
    work_end(Work, End),
    covering(round(Space, Pool, Width, End), [], 0, 0, Kind, Known0, Known).

may_go_on(round(_, _, _, End)) :- has_work(End).

cheaper(Space, Known, Program0, Program) :-
    greedy_cover(Space, Known, Greedy),
    maplist(program_cost(Space), [Greedy, Program0], [Cost, Cost0]),
    (   Cost @< Cost0
    ->  Program = Greedy,
        program_clauses(Space, Program, Clauses),
        better(Clauses)
    ;   Program = Program0
    ).

% Where no clause is found for the rest, one positive is aimed at alone, and given up if that fails too.
covering(Round, Program, GivenUp, Failures, Kind, Known0, Known) :-
    Round = round(Space, Pool, Width, _),
    remaining_aim(Space, Program, aim(_, Uncovered, Neg)),
    Pos is Uncovered /\ \GivenUp,
    Aim = aim(Kind, Pos, Neg),
    (   Pos =\= 0, Failures < Width, may_go_on(Round)
    ->  Seed is 1 << lsb(Pos),
        (   Failures == 0 -> found(Round, Aim, Known0, Known1)
        ;   is_separable(Pool, Seed, Neg) -> found(Round, aim(Kind, Seed, Neg), Known0, Known1)
        ;   Known1 = Known0
        ),
        (   worthiest(Known1, Aim, Best)
        ->  covering(Round, [Best|Program], GivenUp, Failures, Kind, Known1, Known)
        ;   Kind == exact
        ->  ( Failures == 0 -> More = GivenUp ; More is GivenUp \/ Seed ),
            Again is Failures + 1,
            covering(Round, Program, More, Again, Kind, Known1, Known)
        ;   Known = Known1
        )
    ;   Known = Known0
    ).

% The bottom clause of a positive, as far as the pool has it, covers no negative.
is_separable(_, _, 0) :- !.
is_separable([f(_, Bits, _)|Pool], Seed, Neg) :-
    ( Bits /\ Seed =:= 0 -> Left = Neg ; Left is Neg /\ Bits ),
    is_separable(Pool, Seed, Left).

stand_ins(Round, Program, Candidate, Known0, Known) :-
    (   may_go_on(Round),
        select(Same, Program, Others),
        Same == Candidate
    ->  arg(1, Round, Space),
        remaining_aim(Space, Others, Aim),
        found(Round, Aim, Known0, Known)
    ;   Known = Known0
    ).

% The last clause of a covering was sought with the same aim as its stand-in would be.
found(round(Space, Pool, Width, End), Aim, Known0, Known) :-
    get_dict(memo, Space, Memo),
    (   arg(2, Aim, Pos), Pos =\= 0,
        trie_insert(Memo, sought(Width, Aim), true)
    ->  best_clauses(Space, Pool, Aim, Width-End, Known0, New),
        append(Known0, New, All),
        sort(1, @=<, All, Shortest),
        sort(2, @<, Shortest, Known)
    ;   Known = Known0
    ).

% Another round follows one that paid. It also follows two cheap ones that left nothing, or only special cases.
is_worth_more(1, _, _, _, _) :- !.
is_worth_more(_, round(Space, _, _, _), _, Before, Program) :-
    maplist(description_length(Space), [Before, Program], [Length0, Length]),
    Length < Length0 * 0.93,
    !.
is_worth_more(2, round(Space, Pool, _, _), Cheap, _, Program) :-
    has_work(Cheap),
    remaining_aim(Space, Program, aim(Kind, Missed, _)),
    (   Kind \== exact
    ->  Program == []
    ;   Missed =\= 0
    ->  \+ is_hopeless(Space, Pool, Program)
    ;   findall(x, ( select(Candidate, Program, Others), \+ earns_its_place(Space, Others, Candidate) ), Weak),
        maplist(length, [Weak, Program], [Some, All]),
        Some * 2 > All
    ).

description_length(Space, Program, Length) :- program_cost(Space, Program, Missed-Size), Length is Missed + Size.

is_hopeless(Space, Pool, Program) :-
    remaining_aim(Space, Program, aim(_, Pos, Neg)),
    Last is msb(Pos \/ 1),
    \+ ( limit(30, ( between(0, Last, Index), getbit(Pos, Index) =:= 1 )),
         Seed is 1 << Index,
         is_separable(Pool, Seed, Neg) ).

% No errors, and each clause alone explains as many positives as it has literals. Chance rarely does that.
convinces(Space, Program) :-
    remaining_aim(Space, Program, aim(_, 0, Neg)),
    get_dict(neg, Space, Neg),
    forall(select(Candidate, Program, Others), earns_its_place(Space, Others, Candidate)).

earns_its_place(Space, Others, candidate(Size, Bits, _, _)) :-
    remaining_aim(Space, Others, aim(_, Pos, _)),
    popcount(Bits /\ Pos) > Size.
