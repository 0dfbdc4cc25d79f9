:- module(recursive_metarules,
          [ task_metarules/2            % +Task, -Metarules
          ]).
:- use_module(library(apply), [maplist/2, maplist/3]).
:- use_module(library(lists), [member/2]).
:- use_module('../../support/search', [refuse/3]).

/** <module> Metagol's usual metarules, and the user's own

A metarule is meta(Substitution, Head, Body). An atom is a list that starts with its predicate, and Substitution lists
the variables that a clause gives values to: predicates, and perhaps constants.
*/

usual(identity,     [P, Q],       [P, A, B], [[Q, A, B]]).
usual(inverse,      [P, Q],       [P, A, B], [[Q, B, A]]).
usual(chain,        [P, Q, R],    [P, A, B], [[Q, A, C], [R, C, B]]).
usual(precon,       [P, Q, R],    [P, A, B], [[Q, A], [R, A, B]]).
usual(postcon,      [P, Q, R],    [P, A, B], [[Q, A, B], [R, B]]).
usual(conjunction,  [P, Q, R],    [P, A, B], [[Q, A, B], [R, A, B]]).
usual(long_chain,   [P, Q, R, S], [P, A, B], [[Q, A, C], [R, C, D], [S, D, B]]).
usual(property,     [P, Q],       [P, A],    [[Q, A]]).
usual(reflexive,    [P, Q],       [P, A],    [[Q, A, A]]).
usual(properties,   [P, Q, R],    [P, A],    [[Q, A], [R, A]]).
usual(neighbour,    [P, Q, R],    [P, A],    [[Q, A, B], [R, B]]).

%!  task_metarules(+Task, -Metarules) is det.
task_metarules(Task, Metarules) :-
    (   get_dict(metarules, Task, [Term|Terms])
    ->  maplist(own, [Term|Terms], Metarules)
    ;   findall(meta(Substitution, Head, Body), usual(_, Substitution, Head, Body), Metarules)
    ).

own(Term, meta(Substitution, Head, Body)) :-
    (   nonvar(Term), notation(Term, Substitution, Head, Body),
        is_list(Substitution), is_list(Body),
        maplist(is_atom(Substitution), [Head|Body])
    ->  true
    ;   \+ \+ ( numbervars(Term, 0, _),
                refuse(bad_input, "metarules.pl: ~p is not a metarule such as ~w. Its first list must name each \c
                                   variable that stands for a predicate.",
                       [Term, 'metarule([P,Q,R], [P,A,B], [[Q,A,C],[R,C,B]])']) )
    ).

notation(metarule(Substitution, Head, Body), Substitution, Head, Body).
notation(metarule(_, Substitution, Head, Body), Substitution, Head, Body).
notation(metarule(Substitution, (Head :- Body)), Substitution, Head, Body).
notation(metarule(_, Substitution, (Head :- Body)), Substitution, Head, Body).

is_atom(Substitution, Atom) :-
    is_list(Atom),
    Atom = [Predicate|_],
    ( atom(Predicate) -> true ; var(Predicate), member(Variable, Substitution), Variable == Predicate -> true ).
