:- module(cellogic_strategies,
          [ first_choice/5,             % +Examples, +Probes, +Options, -Choice, -Widening
            every_file/1,               % -Choice
            primitive_name/2            % +Module, -Name
          ]).
:- use_module(library(lists), [append/3, delete/3, max_member/2, member/2, memberchk/2]).
:- use_module(library(option), [option/2, option/3]).
:- use_module(library(solution_sequences), [limit/2, order_by/2]).
:- use_module('../support/search', [refuse/3]).
:- use_module('../synthesis/registry', [domain_module/2]).
:- use_module('../synthesis/shapes', [is_long/1]).
:- use_module(estimates, [domain_chance/3, primitive_chance/4]).
:- use_module(features, [meta_features/3]).
:- use_module(weights, [known_primitives/2, primitive_weights/4]).

/** <module> Which background knowledge the search starts with

A choice is `choice(Modules, Dropped)`: those files, but for the primitives
named in Dropped. What the weights do not know is never left out on their word.
*/

% Leaving out what is needed costs far more than trying what is not, so the bars are low.
least_domain_chance(0.025).
least_primitive_chance(0.005).
most_ranked(12).                % primitives that the two ranking strategies keep

% The steps of general text serve every domain. Its search for cuts is costly, and waits unless it is likely to pay.
costly_text(cellogic_spans).

companion(numbers, units).
companion(units, numbers).
companion(dates, numbers).
companion(lists, numbers).
companion(editing, lists).
companion(encodings, numbers).
companion(names, contacts).
companion(contacts, names).
companion(web, contacts).

%!  first_choice(+Examples, +Probes, +Options, -Choice, -Widening) is det.
%
%   Widening says when all knowledge is to be tried after Choice: `never`,
%   `if_nothing` is found, or `if_unconvinced`. Options are domain(Name) and strategy(Name).

first_choice(Examples, Probes, Options, Choice, Widening) :-
    option(strategy(Strategy), Options, widening),
    (   Strategy \== widening -> Widening = never, Way = Strategy
    ;   option(domain(_), Options) -> Widening = if_nothing, Way = user_domain
    ;   Widening = if_unconvinced, Way = widening
    ),
    (   chosen(Way, Examples-Probes, Options, Choice)
    ->  true
    ;   refuse(bad_input, "There is no strategy ~q, or it needs a domain.", [Strategy])
    ).

%!  every_file(-Choice) is det.

every_file(choice(Modules, [])) :- findall(Module, domain_module(_, Module), Modules).

chosen(default, _, _, Choice) :- choice([], [], Choice).
chosen(freetext, _, _, Choice) :- choice([text, editing], [], Choice).
chosen(global, _, _, Choice) :- every_file(Choice).
chosen(user_domain, _, Options, Choice) :-
    option(domain(Domain), Options),
    group(Domain, Domains),
    choice(Domains, [], Choice).
chosen(inferred_domain, Examples-Probes, _, Choice) :-
    meta_features(Examples, Probes, Features),
    likeliest_group(Features, Domains),
    choice(Domains, [], Choice).
chosen(ranking, Examples-Probes, _, Choice) :-
    meta_features(Examples, Probes, Features),
    findall(Domain, known_primitives(Domain, _), Domains),
    best_ranked(Features, Domains, Choice).
chosen(inferred_domain_ranking, Examples-Probes, _, Choice) :-
    meta_features(Examples, Probes, Features),
    likeliest_group(Features, Domains),
    best_ranked(Features, Domains, Choice).
% The ranker only picks files here: a file does most of its work whichever of its primitives are wanted.
chosen(widening, Examples-Probes, _, choice(Kept, [])) :-
    meta_features(Examples, Probes, Features),
    least_domain_chance(DomainBar),
    least_primitive_chance(Bar),
    findall(Domain, ( domain_chance(Features, Domain, Chance), Chance >= DomainBar ), Likely),
    findall(Name, ( member(Domain, Likely), primitive_chance(Features, Domain, Name, Chance), Chance < Bar ), Dropped),
    % Another column may hold a parameter, such as the days to add to a date, which takes another domain to read.
    findall(Other, ( \+ memberchk(columns(1), Features), member(Domain, Likely), companion(Domain, Other) ), Others),
    append([text|Likely], Others, Domains),
    % The weights were fitted to short texts, and a long answer is mostly an edit.
    (   member(_-Output, Examples), is_long(Output)
    ->  choice([editing|Domains], [], choice(Modules, _))
    ;   choice(Domains, Dropped, choice(Modules, _))
    ),
    ( memberchk(text, Likely) -> Kept = Modules ; costly_text(Costly), delete(Modules, Costly, Kept) ).

group(Domain, [text, Domain|Companions]) :- findall(Other, companion(Domain, Other), Companions).

likeliest_group(Features, Domains) :-
    findall(Chance-Domain, ( domain_chance(Features, Domain, Chance), Domain \== text ), Chances),
    max_member(_-Likeliest, Chances),
    group(Likeliest, Domains).

best_ranked(Features, Domains, Choice) :-
    most_ranked(Most),
    findall(Name,
            limit(Most, order_by([desc(Chance)],
                                 ( member(Domain, Domains), primitive_chance(Features, Domain, Name, Chance) ))),
            Kept),
    findall(Name, ( primitive_weights(Name, _, _, _), \+ memberchk(Name, Kept) ), Dropped),
    choice(Domains, Dropped, Choice).

choice(Domains, Dropped, choice(Modules, Dropped)) :-
    findall(Module, ( domain_module(Domain, Module), once(let_in(Domain, Module, Domains, Dropped)) ), Modules).

% A primitive that was too rare in training to be ranked goes with the others of its file.
let_in(Domain, Module, Domains, Dropped) :-
    standing(Domain, Module, Standing),
    (   Standing == unknown
    ;   Standing = ranked(Names),
        memberchk(Domain, Domains),
        ( Names == [] ; member(Name, Names), \+ memberchk(Name, Dropped) )
    ).

:- dynamic known_standing/3.

standing(Domain, Module, Standing) :-
    (   known_standing(Domain, Module, Found)
    ->  true
    ;   (   known_primitives(Domain, Known), forall(primitive_name(Module, Name), memberchk(Name, Known))
        ->  findall(Name, ( primitive_name(Module, Name), primitive_weights(Name, _, _, _) ), Names),
            Found = ranked(Names)
        ;   Found = unknown
        ),
        assertz(known_standing(Domain, Module, Found))
    ),
    Standing = Found.

%!  primitive_name(+Module, -Name) is nondet.
%
%   The heads are read where they can be, since a declaration may need its parameters to run.

primitive_name(Module, Name) :-
    clause(Module:primitive(Step, _, _, _, _), Body),
    ( nonvar(Step) -> true ; catch(Module:Body, error(_, _), fail) ),
    functor(Step, Name, _).
