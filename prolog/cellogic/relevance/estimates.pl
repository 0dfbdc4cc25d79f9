:- module(cellogic_estimates,
          [ domain_chance/3,            % +Features, ?Domain, -Chance
            primitive_chance/4          % +Features, ?Domain, ?Name, -Chance
          ]).
:- use_module(library(lists), [memberchk/2]).
:- use_module(weights, [domain_weights/3, primitive_weights/4]).
:- set_prolog_flag(optimise, true).

/** <module> The domain classifier and the primitive ranker: a logistic model for each domain and each primitive */

%!  domain_chance(+Features, ?Domain, -Chance) is nondet.
%!  primitive_chance(+Features, ?Domain, ?Name, -Chance) is nondet.
%
%   Chance is the probability that a task with these meta-features needs it.

domain_chance(Features, Domain, Chance) :-
    domain_weights(Domain, Intercept, Weights),
    chance(Features, Weights, Intercept, Chance).

primitive_chance(Features, Domain, Name, Chance) :-
    primitive_weights(Name, Domain, Intercept, Weights),
    chance(Features, Weights, Intercept, Chance).

chance([], _, Sum, Chance) :- Chance is 1/(1 + exp(-Sum)).
chance([Feature|Features], Weights, Sum0, Chance) :-
    ( memberchk(Feature = Weight, Weights) -> Sum is Sum0 + Weight ; Sum = Sum0 ),
    chance(Features, Weights, Sum, Chance).
