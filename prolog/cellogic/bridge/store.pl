:- module(cellogic_store,
          [ add_rows/3,                 % +Table, +Name/Arity, +Rows
            make_database/4,            % +Db, +Sources, +Facts, +Clauses
            free/1,                     % +Module
            stored/1                    % ?Module
          ]).
:- use_module(library(apply), [maplist/2]).
:- use_module(library(lists), [member/2]).
:- use_module(library(pairs), [group_pairs_by_key/2]).
:- use_module('../support/search', [release/1]).

/** <module> The tables and databases that a worker holds

A table is one predicate in a module of its own. A database is a module that
imports tables, so any number of databases share one copy of the rows and of
their indexes.
*/

:- dynamic
    stored/1,
    offers/3.                           % Module, Name/Arity, DefiningModule

%!  stored(?Module) is nondet.
%   Module is a table or a database that has not been freed.

%!  add_rows(+Table, +Indicator, +Rows:list) is det.
%   Add facts to the module Table, which is made on first use.
add_rows(Table, Indicator, Rows) :-
    (   stored(Table)
    ->  true
    ;   assertz(stored(Table)),
        allow_name(Table, Indicator),
        dynamic(Table:Indicator),
        offer(Table, Indicator)
    ),
    assert_all(Rows, Table).

assert_all([], _).
assert_all([Clause|Clauses], Module) :-
    assertz(Module:Clause),
    assert_all(Clauses, Module).

allow_name(Module, Name/Arity) :-
    (   current_predicate(system:Name/Arity)
    ->  functor(Head, Name, Arity),
        redefine_system_predicate(Module:Head)
    ;   true
    ).

offer(Module, Indicator) :-
    export(Module:Indicator),
    assertz(offers(Module, Indicator, Module)).

%!  make_database(+Db, +Sources:list, +Facts:list, +Clauses:string) is det.
%   Db holds Facts and the program text Clauses, and sees what the tables and
%   databases in Sources hold. The directives in Clauses run last.
make_database(Db, Sources, Facts, Clauses) :-
    assertz(stored(Db)),
    set_module(Db:base(user)),
    assert_all(Facts, Db),
    setup_call_cleanup(open_string(Clauses, In), read_program(In, Db, Directives), close(In)),
    forall(own_predicate(Db, Indicator), offer(Db, Indicator)),
    findall(Indicator-Home, (member(Source, Sources), offers(Source, Indicator, Home)), Pairs),
    sort(Pairs, Sorted),
    group_pairs_by_key(Sorted, Inherited),
    maplist(inherit(Db), Inherited),
    maplist(run_directive(Db), Directives).

read_program(In, Db, Directives) :-
    read_term(In, Term, [module(Db)]),
    (   Term == end_of_file
    ->  Directives = []
    ;   add_term(Term, Db, Directives, Rest),
        read_program(In, Db, Rest)
    ).

add_term((:- Goal), Db, Directives, Rest) :-
    !,
    (   declaration(Goal)
    ->  run_directive(Db, Goal),
        Directives = Rest
    ;   Directives = [Goal|Rest]
    ).
add_term((Head --> Body), Db, Rest, Rest) :-
    !,
    dcg_translate_rule((Head --> Body), Clause),
    assertz(Db:Clause).
add_term(Clause, Db, Rest, Rest) :-
    assertz(Db:Clause).

declaration(dynamic(_)).
declaration(op(_, _, _)).

run_directive(Db, Goal) :-
    (   Goal = op(Priority, Type, Name)
    ->  op(Priority, Type, Db:Name)
    ;   Goal = encoding(_)                      % meant for a file; this text is decoded already
    ->  true
    ;   call(Db:Goal)
    ->  true
    ;   throw(error(goal_failed(Goal, directive), _))
    ).

own_predicate(Module, Name/Arity) :-
    current_predicate(Name, Module:Head),
    \+ predicate_property(Module:Head, imported_from(_)),
    predicate_property(Module:Head, dynamic),
    functor(Head, Name, Arity).

%   A predicate with one home is imported. One with several gets a clause that
%   calls each, ahead of the database's own clauses.
inherit(Db, Indicator-[Home]) :-
    \+ offers(Db, Indicator, _),
    !,
    @(import(Home:Indicator), Db),
    assertz(offers(Db, Indicator, Home)).
inherit(Db, Name/Arity-Homes) :-
    functor(Head, Name, Arity),
    forall(member(Home, Homes), asserta(Db:(Head :- Home:Head))),
    (   offers(Db, Name/Arity, _)
    ->  true
    ;   offer(Db, Name/Arity)
    ).

%!  free(+Module) is det.
%   Run the goals of on_release/2, and give back the memory of Module's clauses.
free(Module) :-
    call_cleanup(release(Module), empty(Module)).

empty(Module) :-
    retractall(stored(Module)),
    retractall(offers(Module, _, _)),
    abolish_module_tables(Module),
    forall(own_predicate(Module, Name/Arity),
           ( functor(Head, Name, Arity),
             retractall(Module:Head)
           )),
    garbage_collect_clauses.
