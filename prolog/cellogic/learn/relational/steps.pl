:- module(relational_steps,
          [ single_steps/3,             % +Space, +Types, -Steps
            step_index/3,               % +Space, +Types, -Index
            applied_steps/3,            % +Index, +Rows, -Results
            step_literals/4             % +Index, +Number, +Ports, -Literals
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [append/3, member/2, nth1/3, nth1/4]).
:- use_module(library(pairs), [group_pairs_by_key/2, pairs_values/2]).
:- use_module('../../support/effort', [bounded/2, work_done/1, work_end/2]).
:- use_module('../../support/sets', [merged/2]).
:- use_module(clauses, [may_add/2, runnable/3]).
:- use_module(space, [literal_rows/4, remembered/4]).
:- set_prolog_flag(optimise, true).

/** <module> The steps by which a clause grows

A step is one literal, or two that a new variable chains, and is attached to the clause at up to three variables, its
ports. It is step(Ports, Literals, Rows), with its table on the ports, which is computed once. Chains carry the search
over literals that tell nothing alone, such as size(Piece, Size) before small(Size). A step that holds in no positive
example is never made.
*/

chain_work(400_000).            % inferences, for all the chains of some types of port

%!  single_steps(+Space, +Types, -Steps) is det.
%   The steps of one literal, with ports of Types. Some may lack an input that a chain would give them.
single_steps(Space, Types, Steps) :- remembered(Space, single(Types), found_singles(Space, Types), Steps).

found_singles(Space, Types, Steps) :-
    space{relations: Relations, pos: Pos} :< Space,
    maplist(port, Types, Ports),
    term_variables(Ports, Variables),
    findall(step(Ports, [Literal], Rows),
            (   arg(Relation, Relations, relation(Name, Columns, _, _)),
                arguments(Space, Name, Columns, Ports, Arguments),
                Literal = lit(Relation, Arguments),
                literal_rows(Space, Literal, Variables, Rows),
                once(( member(_-Bits, Rows), Bits /\ Pos =\= 0 ))
            ),
            Steps).

arguments(Space, Name, Columns, Ports, Arguments) :-
    (   Name = same(One, Other)
    ->  Ports = [], Arguments = [h(One), h(Other)]
    ;   maplist(port, Columns, Slots),
        placed(Ports, Slots),
        maplist(filled(Space, Ports), Slots, Arguments)
    ;   Ports = [Port], Port = v(_, Type), Columns = [Type, Type], Arguments = [Port, Port]
    ).

port(Type, v(_, Type)).

placed([], _).
placed([Port|Ports], Slots) :- nth1(_, Slots, Port, Others), placed(Ports, Others).

% Of the literals that hold in the same examples the first is kept, so those that speak of the head come first.
filled(Space, Ports, Slot, Argument) :-
    arg(2, Slot, Type),
    (   member(Port, Ports), Port == Slot
    ->  Argument = Slot
    ;   get_dict(head_types, Space, Types),
        nth1(Place, Types, Type),
        Argument = h(Place)
    ;   may_add(Space, Type),
        Argument = Slot
    ).

%!  step_index(+Space, +Types, -Index) is det.
%   Index leads from the values of ports of Types to the steps that hold there. It is `none` if there are no steps.
step_index(Space, Types, Index) :- remembered(Space, index(Types), built_index(Space, Types), Index).

built_index(Space, Types, Index) :-
    single_steps(Space, Types, Singles),
    findall(Step, ( member(Step, Singles), is_runnable(Space, Step) ), Runnable),
    chains(Space, Types, Chains),
    append(Runnable, Chains, All),
    distinct_steps(All, Steps),
    indexed(Steps, all, Index).

is_runnable(Space, step(Ports, Literals, _)) :- runnable(Space, Literals, Ports).

% Of the steps with one table, the first is the shortest.
distinct_steps(Steps, Distinct) :- sort(3, @<, Steps, Distinct).

% Keys are the values of all ports, or for the tails of chains those of the first, with the rest beside the number.
indexed([], _, none) :- !.
indexed(Steps, By, index(Count, Trie)) :-
    length(Steps, Count),
    trie_new(Trie),
    entry(By, Values, Number, Key, Entry),
    findall(Key-(Entry-Bits), ( nth1(Number, Steps, step(_, _, Rows)), member(Values-Bits, Rows) ), Pairs),
    keysort(Pairs, Sorted),
    group_pairs_by_key(Sorted, Groups),
    forall(member(Key-Entries, Groups), trie_insert(Trie, Key, Entries)),
    forall(nth1(Number, Steps, step(Ports, Literals, _)), trie_insert(Trie, Number, Ports-Literals)).

entry(all, Values, Number, Values, Number).
entry(first, [First|Others], Number, [First], Number-Others).

%!  step_literals(+Index, +Number, +Ports, -Literals) is det.
step_literals(index(_, Trie), Number, Ports, Literals) :- trie_lookup(Trie, Number, Ports-Literals).

%!  applied_steps(+Index, +Rows, -Results) is det.
%   Results has an argument for each step: the examples in which it holds for some row.
applied_steps(index(Count, Trie), Rows, Results) :-
    length(Zeros, Count),
    zeros(Zeros),
    compound_name_arguments(Results, results, Zeros),
    applied_rows(Rows, Trie, Results).

zeros([]).
zeros([0|Zeros]) :- zeros(Zeros).

applied_rows([], _, _).
applied_rows([Values-Bits|Rows], Trie, Results) :-
    ( trie_lookup(Trie, Values, Entries) -> true ; Entries = [] ),
    accumulate(Entries, Bits, Results),
    applied_rows(Rows, Trie, Results).

accumulate([], _, _).
accumulate([Number-Own|Entries], Bits, Results) :-
    arg(Number, Results, Old),
    New is Old \/ (Own /\ Bits),
    setarg(Number, Results, New),
    accumulate(Entries, Bits, Results).

%   A link leads from the first port to a new variable, and a tail from there to the second port, if there is one.
chains(Space, [First|Others], Chains) :-
    Others \= [_, _|_],
    !,
    get_dict(relations, Space, Relations),
    findall(Type, ( arg(_, Relations, relation(_, Columns, _, _)), nth1(_, Columns, First, Rest), member(Type, Rest),
                    may_add(Space, Type) ), Types),
    sort(Types, Middles),
    findall(Count-chain(Link, Tails),
            (   member(Middle, Middles),
                tails(Space, [Middle|Others], Tails),
                Tails \== none,
                distinct_singles(Space, [First, Middle], Links),
                member(Link, Links),
                arg(3, Link, Rows),
                length(Rows, Count)
            ),
            Sized),
    keysort(Sized, Smallest),
    chain_work(Work),
    work_end(Work, End),
    findall(Chain, ( member(_-chain(Link, Tails), Smallest), chained(Space, End, Link, Tails, Chain) ), Chains).
chains(_, _, []).

% Two literals with one table may still differ in what they need bound.
distinct_singles(Space, Types, Steps) :-
    single_steps(Space, Types, Singles),
    findall(Needs-Rows-Step,
            (   member(Step, Singles),
                Step = step(Ports, Literals, Rows),
                findall(Place, ( nth1(Place, Ports, Port), runnable(Space, Literals, [Port]) ), Places),
                ( runnable(Space, Literals, []) -> Needs = [] ; Needs = [Places] )
            ),
            Keyed),
    sort(1, @<, Keyed, Distinct),
    pairs_values(Distinct, Steps).

tails(Space, Types, Tails) :- remembered(Space, tails(Types), built_tails(Space, Types), Tails).

built_tails(Space, Types, Tails) :- distinct_singles(Space, Types, Steps), indexed(Steps, first, Tails).

chained(Space, End, step([First, Middle], [Link], LinkRows), Tails, Step) :-
    work_done(Now),
    Left is (End - Now) // 2,
    Left > 1000,
    Tails = index(_, Trie),
    bounded(( joined_rows(LinkRows, Trie, Pairs), merged(Pairs, Merged), by_tail(Merged, Groups) ), Left),
    get_dict(pos, Space, Pos),
    member(Number-Rows, Groups),
    once(( member(_-Bits, Rows), Bits /\ Pos =\= 0 )),
    step_literals(Tails, Number, [Middle|Others], [Tail]),
    Step = step([First|Others], [Link, Tail], Rows),
    is_runnable(Space, Step).

joined_rows([], _, []).
joined_rows([[Value, Middle]-Bits|Rows], Trie, Pairs) :-
    ( trie_lookup(Trie, [Middle], Entries) -> true ; Entries = [] ),
    joined_entries(Entries, Value, Bits, Pairs, Rest),
    joined_rows(Rows, Trie, Rest).

joined_entries([], _, _, Pairs, Pairs).
joined_entries([(Number-Others)-Own|Entries], Value, Bits, Pairs, Rest) :-
    Both is Own /\ Bits,
    ( Both == 0 -> Pairs = More ; Pairs = [[Number, Value|Others]-Both|More] ),
    joined_entries(Entries, Value, Bits, More, Rest).

by_tail(Merged, Groups) :- maplist(tail_row, Merged, Keyed), group_pairs_by_key(Keyed, Groups).

tail_row([Number|Values]-Bits, Number-(Values-Bits)).
