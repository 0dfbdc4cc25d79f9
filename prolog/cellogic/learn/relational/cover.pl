:- module(relational_cover,
          [ greedy_cover/3,             % +Space, +Candidates, -Program
            best_cover/4,               % +Space, +Candidates, +Program0, -Program
            program_cost/3,             % +Space, +Program, -Cost
            kind/2,                     % +Space, -Kind
            worthiest/3,                % +Candidates, +Aim, -Best
            remaining_aim/3             % +Space, +Program, -Aim
          ]).
:- use_module(library(apply), [foldl/4, maplist/3]).
:- use_module(library(lists), [member/2, nth1/3, select/3]).
:- use_module(library(pairs), [pairs_values/2]).
:- use_module('../../support/clingo', [clingo/4]).
:- use_module('../outcome', [within_limit/3]).
:- use_module(candidates, [worth/4]).
:- set_prolog_flag(optimise, true).

/** <module> Choosing a program among the candidate clauses

A program is a list of candidates. A greedy choice steers the search, and clingo makes the last one.
*/

most_offered(60).               % candidates that clingo gets
most_conflicts(1500).

%!  remaining_aim(+Space, +Program, -Aim) is det.
%   What a clause that joins Program should cover, and avoid.
remaining_aim(Space, Program, aim(Kind, Pos, Neg)) :-
    space{task: Task, pos: AllPos, neg: AllNeg} :< Space,
    ( get_dict(noisy, Task, true) -> Kind = noisy(1) ; Kind = exact ),
    foldl(with_bits, Program, 0, Covered),
    Pos is AllPos /\ \Covered,
    Neg is AllNeg /\ \Covered.

with_bits(candidate(_, Bits, _, _), Covered0, Covered) :- Covered is Covered0 \/ Bits.

%!  program_cost(+Space, +Program, -Cost) is det.
%   Cost is Missed-Size, or with noise 0-Length, where the length of the description adds the size and the errors.
program_cost(Space, Program, Cost) :-
    remaining_aim(Space, Program, aim(Kind, Pos, Neg)),
    foldl(with_size, Program, 0, Size),
    Missed is popcount(Pos),
    get_dict(neg, Space, AllNeg),
    ( Kind == exact -> Cost = Missed-Size ; Length is Size + Missed + popcount(AllNeg xor Neg), Cost = 0-Length ).

with_size(candidate(Body, _, _, _), Size0, Size) :- Size is Size0 + Body + 1.

%!  greedy_cover(+Space, +Candidates, -Program) is det.
%   The worthiest clause is added while one helps. Then each in turn is dropped, if the gap is cheaper to fill anew.
greedy_cover(Space, Candidates, Program) :-
    findall(Cost-Cover,
            (   kind(Space, Kind),
                filled(Space, Kind, Candidates, [], First),
                exchanged(Space, Candidates, First, Cover),
                program_cost(Space, Cover, Cost)
            ),
            Covers),
    keysort(Covers, [_-Program|_]).

%!  kind(+Space, -Kind) is multi.
%   The kinds of aim to cover with. With noise, one loose clause saves most at first, and leaves no room for several
%   precise ones that save more together. So covering is also tried with dearer negatives.
kind(Space, Kind) :-
    get_dict(task, Space, Task),
    ( get_dict(noisy, Task, true) -> member(Kind, [noisy(1), noisy(2), noisy(5)]) ; Kind = exact ).

filled(Space, Kind, Candidates, Program0, Program) :-
    remaining_aim(Space, Program0, aim(Plain, Pos, Neg)),
    (   worthiest(Candidates, aim(Kind, Pos, Neg), Best), has_room(Space, Program0)
    ->  filled(Space, Kind, Candidates, [Best|Program0], Program)
    ;   Kind \== Plain
    ->  filled(Space, Plain, Candidates, Program0, Program)
    ;   pruned(Space, Program0, Program)
    ).

%!  worthiest(+Candidates, +Aim, -Best) is semidet.
%   Fails if none is worth anything.
worthiest(Candidates, Aim, Best) :- worthiest(Candidates, Aim, 0, none, Best), Best \== none.

worthiest([], _, _, Best, Best).
worthiest([Candidate|Candidates], Aim, Bar, Best0, Best) :-
    Candidate = candidate(Size, Bits, _, _),
    worth(Aim, Size, Bits, Worth),
    (   Worth > Bar
    ->  worthiest(Candidates, Aim, Worth, Candidate, Best)
    ;   worthiest(Candidates, Aim, Bar, Best0, Best)
    ).

has_room(Space, Program) :-
    get_dict(task, Space, Task),
    length([_|Program], Count),
    within_limit(Task, max_clauses, Count).

pruned(Space, Program0, Program) :-
    program_cost(Space, Program0, Cost),
    (   select(_, Program0, Fewer), program_cost(Space, Fewer, Lower), Lower @< Cost
    ->  pruned(Space, Fewer, Program)
    ;   Program = Program0
    ).

exchanged(Space, Candidates, Program0, Program) :-
    program_cost(Space, Program0, Cost),
    (   \+ ( length(Program0, Count), Count > 16 ),
        select(_, Program0, Fewer),
        kind(Space, Kind),
        filled(Space, Kind, Candidates, Fewer, Other),
        program_cost(Space, Other, Lower),
        Lower @< Cost
    ->  exchanged(Space, Candidates, Other, Program)
    ;   Program = Program0
    ).

%!  best_cover(+Space, +Candidates, +Program0, -Program) is det.
%   Program is clingo's choice, if that is cheaper than Program0.
best_cover(Space, Candidates, Program0, Program) :-
    (   worth_choosing(Space, Candidates, Program0),
        offered(Space, Candidates, Program0, Offered),
        cover_facts(Space, Offered, Program0, Facts),
        most_conflicts(Conflicts),
        format(atom(Limit), "--solve-limit=~d", [Conflicts]),
        clingo(['learn/cover'], Facts, [arguments(['--heuristic=Domain', Limit])], Atoms),
        findall(Candidate, ( member(chosen(Number), Atoms), nth1(Number, Offered, Candidate) ), Chosen),
        maplist(program_cost(Space), [Chosen, Program0], [Cost, Cost0]),
        Cost @< Cost0
    ->  Program = Chosen
    ;   Program = Program0
    ).

% One clause that leaves nothing to cover is no puzzle.
worth_choosing(Space, Candidates, Program) :-
    length(Program, Chosen),
    length(Candidates, Count),
    Count > Chosen,
    ( Chosen > 1 -> true ; program_cost(Space, Program, Missed-_), Missed > 0 ).

% The program's own clauses, and those that could best stand in for each.
offered(Space, Candidates, Program, Offered) :-
    findall(Rank-Candidate,
            (   ( Others = [] ; select(_, Program, Others) ),
                remaining_aim(Space, Others, Aim),
                findall(Worth-Other, ( member(Other, Candidates), Other = candidate(Size, Bits, _, _),
                                       worth(Aim, Size, Bits, Worth), Worth > 0 ), Scored),
                sort(1, @>=, Scored, Sorted),
                nth1(Rank, Sorted, _-Candidate)
            ),
            Ranked),
    keysort(Ranked, ByRank),
    pairs_values(ByRank, Ordered),
    most_offered(Most),
    foldl(offer(Most), Ordered, Program, Offered).

offer(Most, Candidate, Offered0, Offered) :-
    arg(2, Candidate, Bits),
    (   length(Offered0, Count), Count < Most, \+ memberchk(candidate(_, Bits, _, _), Offered0)
    ->  Offered = [Candidate|Offered0]
    ;   Offered = Offered0
    ).

% Examples that the same clauses cover are one group.
cover_facts(Space, Offered, Program, Facts) :-
    space{task: Task, pos: Pos, neg: Neg} :< Space,
    foldl(with_bits, Offered, 0, Covered),
    foldl(split_groups, Offered, [Covered], Groups),
    findall(Fact,
            (   nth1(Number, Offered, candidate(Body, Bits, _, _)),
                (   Size is Body + 1, Fact = candidate(Number, Size)
                ;   memberchk(candidate(_, Bits, _, _), Program), Fact = greedy(Number)
                ;   nth1(Index, Groups, Group), Group /\ Bits =\= 0, Fact = covers(Number, Index)
                )
            ;   nth1(Index, Groups, Group),
                Gain is popcount(Group /\ Pos) - popcount(Group /\ Neg),
                Fact = group(Index, Gain)
            ;   get_dict(noisy, Task, true), Fact = noisy
            ;   get_dict(max_clauses, Task, Most), Most \== none, Fact = max_clauses(Most)
            ),
            Facts).

split_groups(candidate(_, Bits, _, _), Groups, Split) :-
    findall(Part, ( member(Group, Groups), ( Part is Group /\ Bits ; Part is Group /\ \Bits ), Part \== 0 ), Split).
