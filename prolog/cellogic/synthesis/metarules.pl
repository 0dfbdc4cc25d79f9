:- module(cellogic_metarules, []).
:- use_module(registry, [background/1]).
:- use_module('../background/basics', [shorter/2]).
:- background(core).

/** <module> The shapes that a program can have

A program is a primitive with its parameters, or the name of a metarule with a
program in each hole, as in `chain(word(2), upper_case)`. Each hole that holds a
metarule is an invented predicate. The clauses of `metarule(Program, Cost, Clauses)`
define `p(In, Out)`, and say both how the program runs and how it is searched for.

The input of a whole program is the term `row(Text, ...)`.
*/

metarule(chain(Q, R), 0,
         [ (p(A, B) :- call(Q, A, C), call(R, C, B)) ]).
metarule(concatenation(Q, R), 0.6,
         [ (p(A, B) :- call(Q, A, C), call(R, A, D), string_concat(C, D, B)) ]).
metarule(combination(F, Q, R), 0,
         [ (p(A, B) :- call(Q, A, C), call(R, A, D), call(F, C, D, B)) ]).
metarule(combination(F, Q, R, S), 0,
         [ (p(A, B) :- call(Q, A, C), call(R, A, D), call(S, A, E), call(F, C, D, E, B)) ]).
metarule(conditional(Q, Test, Then, Else), 3,
         [ (p(A, B) :- call(Q, A, C), call(Test, C), !, call(Then, A, B)),
           (p(A, B) :- call(Else, A, B)) ]).
metarule(fallback(Q, R), 3,
         [ (p(A, B) :- call(Q, A, B), !),
           (p(A, B) :- call(R, A, B)) ]).
metarule(map(Split, Q, Join), 2,
         [ (p(A, B) :- call(Split, A, Parts), maplist(Q, Parts, Results), call(Join, Results, B)) ]).
metarule(filter(Split, Test, Join), 2,
         [ (p(A, B) :- call(Split, A, Parts), include(Test, Parts, Kept), call(Join, Kept, B)) ]).
metarule(recursion(Q), 3,
         [ (p(A, B) :- call(Q, A, C), shorter(C, A), !, p(C, B)),
           (p(A, A) :- true) ]).
