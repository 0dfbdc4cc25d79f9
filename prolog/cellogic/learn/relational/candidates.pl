:- module(relational_candidates,
          [ worth/4,                    % +Aim, +Size, +Bits, -Worth
            worth/5,                    % +Kind, +Size, +Positives, +Negatives, -Worth
            body/3,                     % +Features, -Size, -Bits
            body_literals/2,            % +Features, -Literals
            generalization/3,           % +Space, +Features, -Shorter
            candidates/4                % +Space, +Aim, +Bodies, -Candidates
          ]).
:- use_module(library(apply), [exclude/3, include/3, maplist/3]).
:- use_module(library(lists), [append/2, append/3, max_member/2, member/2, nth1/4, select/3, select/4]).
:- use_module('../../support/sets', [merged/2]).
:- use_module('../bias', [allowed/3]).
:- use_module('../coverage', [program_coverage/3]).
:- use_module(clauses, [fits/2, prolog_clause/3, unbound_outputs/3]).
:- use_module(features, [first_features/2, literal_features/3]).
:- use_module(space, [conjunction_rows/4, head_rows/3, mentions/2, remembered/4]).
:- use_module(values, [thresholds/5]).
:- set_prolog_flag(optimise, true).

/** <module> What a body is worth, and finishing it as a candidate clause

A body is a list of features. An aim is aim(Kind, Pos, Neg): the examples that still count, and `exact`, or
noisy(Caution) if a clause may cover negatives, each at the price of Caution positives.
A candidate is candidate(Size, Bits, Features, Clause), where Size counts the body's literals.
*/

%!  worth(+Aim, +Size, +Bits, -Worth) is det.
worth(aim(Kind, Pos, Neg), Size, Bits, Worth) :-
    Positives is popcount(Bits /\ Pos),
    Negatives is popcount(Bits /\ Neg),
    worth(Kind, Size, Positives, Negatives, Worth).

%!  worth(+Kind, +Size, +Positives, +Negatives, -Worth) is det.
%   With noise, what a clause saves of the description. Without, its positives for its length, if it has no negative.
worth(exact, Size, Positives, Negatives, Worth) :-
    ( Negatives =:= 0 -> Worth is Positives / (Size + 4.0) ; Worth = 0.0 ).
worth(noisy(Caution), Size, Positives, Negatives, Worth) :- Worth is Positives - Caution * Negatives - Size - 1.0.

%!  body(+Features, -Size, -Bits) is det.
body(Features, Size, Bits) :- body(Features, 0, Size, -1, Bits).

body([], Size, Size, Bits, Bits).
body([f(Own, Some, _)|Features], Size0, Size, Bits0, Bits) :-
    Size1 is Size0 + Own,
    Bits1 is Bits0 /\ Some,
    body(Features, Size1, Size, Bits1, Bits).

%!  body_literals(+Features, -Literals) is det.
body_literals(Features, Literals) :- maplist(arg(3), Features, Lists), append(Lists, Literals).

%!  generalization(+Space, +Features, -Shorter) is nondet.
%   Shorter lacks a feature, a literal, or a variable with its literals.
generalization(Space, Features, Shorter) :-
    select(f(Size, _, Literals), Features, Others),
    (   Shorter = Others
    ;   Size > 1,
        (   nth1(_, Literals, _, Rest)
        ;   term_variables(Literals, Variables),
            member(Variable, Variables),
            exclude(mentions([Variable]), Literals, Rest),
            length(Rest, Left),
            Left > 0,
            Left < Size - 1
        ),
        literal_features(Space, Rest, Parts),
        append(Others, Parts, Shorter)
    ).

%!  candidates(+Space, +Aim, +Bodies, -Candidates) is det.
%   Bodies without the literals that they can spare, as far as the bias allows them and Prolog agrees with the tables.
candidates(Space, Aim, Bodies, Candidates) :-
    findall(Candidate, ( member(Body, Bodies), once(finished(Space, Aim, Body, Candidate)) ), Finished),
    get_dict(task, Space, Task),
    maplist(arg(4), Finished, Clauses),
    ( Clauses == [] -> Allowed = [] ; allowed(Task, Clauses, Allowed) ),
    include(is_among(Allowed), Finished, Candidates).

is_among(Clauses, candidate(_, _, _, Clause)) :- member(Other, Clauses), Other =@= Clause, !.

finished(Space, Aim, Body, candidate(Size, Bits, Features, Clause)) :-
    ( reduced(Space, Aim, Body, Reduced) ; Reduced = Body ),
    with_outputs(Space, Aim, Reduced, Bound),
    get_dict(all, Space, All),
    sort(2, @=<, Bound, Features),
    body_literals(Features, Literals),
    fits(Space, Literals),
    prolog_clause(Space, Literals, Clause),
    body(Features, Size, Some),
    (   get_dict(complete, Space, true)
    ->  Bits is Some /\ All
    ;   remembered(Space, proved(Clause), proved_bits(Space, Clause), Bits)
    ),
    worth(Aim, Size, Bits, Worth),
    Worth > 0.

reduced(Space, Aim, Body, Reduced) :-
    body_worth(Aim, Body, Worth),
    findall(More-Other,
            (   ( generalization(Space, Body, Other) ; recut(Space, Aim, Body, Other) ),
                body_worth(Aim, Other, More),
                More > Worth
            ),
            Better),
    ( sort(1, @>=, Better, [_-Best|_]) -> reduced(Space, Aim, Best, Reduced) ; Reduced = Body ).

% One threshold moves to where it does best beside the other literals.
recut(Space, Aim, Body, [f(Size, Bits, Moved)|Others]) :-
    select(f(Size, _, Literals), Body, Others),
    select(test(Operator, Argument, _), Literals, test(Operator, Argument, Value), Moved),
    Operator \== (=),
    (   Argument = h(Place)
    ->  head_rows(Space, Place, Rows)
    ;   exclude(==(test(Operator, Argument, Value)), Moved, Rest),
        term_variables(Argument, Column),
        conjunction_rows(Space, Rest, Column, Unmerged),
        merged(Unmerged, Rows)
    ),
    body(Others, _, Beside),
    space{pos: AllPos, neg: AllNeg} :< Space,
    Pos is AllPos /\ Beside,
    Neg is AllNeg /\ Beside,
    thresholds(Operator, Rows, Pos, Neg, Cuts),
    findall(Worth-Count-Cut,
            (   member(Cut, Cuts),
                Cut = _-Some,
                body_worth(Aim, [f(Size, Some, [])|Others], Worth),
                Count is popcount(Some /\ Pos)
            ),
            Ranked),
    max_member(_-_-(Value-Bits), Ranked).

body_worth(Aim, Body, Worth) :- body(Body, Size, Bits), worth(Aim, Size, Bits, Worth).

with_outputs(Space, Aim, Body, Bound) :-
    body_literals(Body, Literals),
    unbound_outputs(Space, Literals, Places),
    (   Places == []
    ->  Bound = Body
    ;   remembered(Space, first, first_features(Space), Features),
        findall(Worth-Bind-Feature,
                (   member(Feature, Features),
                    body_literals([Feature|Body], Longer),
                    unbound_outputs(Space, Longer, Fewer),
                    Fewer \== Places,
                    length(Fewer, Left),
                    Bind is -Left,
                    body_worth(Aim, [Feature|Body], Worth)
                ),
                Options),
        max_member(_-_-Best, Options),
        with_outputs(Space, Aim, [Best|Body], Bound)
    ).

% The tables hold only a part of what code can prove.
proved_bits(Space, Clause, Bits) :-
    space{task: Task, pos: Pos} :< Space,
    task{pos: Positives, neg: Negatives} :< Task,
    program_coverage(Task, [Clause], coverage(Missed, Wrong)),
    example_bits(Missed, Positives, 1, 0, Unproved),
    First is Pos + 1,
    example_bits(Wrong, Negatives, First, 0, Proved),
    Bits is (Pos xor Unproved) \/ Proved.

example_bits([], _, _, Bits, Bits).
example_bits([Wanted|Others], [Example|Examples], Bit, Bits0, Bits) :-
    ( Example == Wanted -> Bits1 is Bits0 \/ Bit, Rest = Others ; Bits1 = Bits0, Rest = [Wanted|Others] ),
    Next is Bit << 1,
    example_bits(Rest, Examples, Next, Bits1, Bits).
