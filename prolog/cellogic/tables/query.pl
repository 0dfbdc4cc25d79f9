:- module(cellogic_query,
          [ query/5                     % +Db, +Text, +Limit, +Worker, -Answer
          ]).
:- use_module(library(apply), [exclude/3, maplist/4]).
:- use_module(library(occurs), [sub_term/2]).
:- use_module(library(rlimit), [rlimit/3]).
:- use_module(library(sandbox), [safe_goal/1]).
:- use_module(library(solution_sequences), [limit/2]).
:- use_module('../../cellogic', []).
:- use_module('../support/search', [refuse/3]).
:- use_module(allowed, [forbidden/3]).
:- use_module(program_text, [text_goal/3]).

/** <module> Run a user's query on a knowledge base

A query may be any Prolog. One that can be shown to change nothing runs in a
shared worker, on the tables that are already loaded. Any other is handed back,
to be run in a worker that is then thrown away. A confined query is checked
against an allow-list first, and its worker gets a limit on its memory.
*/

%!  query(+Db, +Text, +Limit, +Worker, -Answer) is det.
%   Answer is answers(Names, Rows, Printed), with at most Limit rows (`inf` for
%   all). Worker is `shared`, `own` or `confined`. If it is `shared`, Answer may
%   be `needs_own_worker`. A `confined` one must be thrown away afterwards.
query(Db, Text, Limit, Worker, Answer) :-
    text_goal(Text, Goal, Bindings),
    catch(answer(Db, Goal, Bindings, Limit, Worker, Answer), Error, explain(Error, Db)).

answer(Db, Goal, Bindings, Limit, confined, Answer) :-
    !,
    forall(forbidden(Db, Goal, Culprit), refuse_call(Db, Culprit)),
    limit_memory,
    answer(Db, Goal, Bindings, Limit, own, Answer),
    (   write_length(Answer, _, [max_length(1_000_000)])
    ->  true
    ;   refuse(bad_input, "The answers take over a million characters. Start a variable with _ to hide it.", [])
    ).
answer(Db, Goal, _, _, shared, needs_own_worker) :-
    \+ changes_nothing(Db, Goal),
    !.
answer(Db, Goal, Bindings, Limit, _, answers(Names, Rows, Printed)) :-
    exclude(is_hidden, Bindings, Shown),
    maplist(binding, Shown, Names, Row),
    (   Row == []
    ->  Most is min(1, Limit)
    ;   Most = Limit
    ),
    with_output_to(string(Printed), findall(Row, at_most(Most, Db:Goal), Rows)),
    (   acyclic_term(Rows)
    ->  true
    ;   refuse(bad_input, "An answer contains itself, so it cannot be shown.", [])
    ).

refuse_call(_, variable) :-
    !,
    refuse(bad_input, "A variable is not allowed as a goal here. Spell the goal out.", []).
refuse_call(Db, Name/Arity) :-
    (   Db:sheet_table(Name, _, _)
    ->  unknown_table(Db, Name, Arity)
    ;   refuse(bad_input, "~q/~d is not allowed here. Use the tables, and predicates on numbers, text and lists.",
               [Name, Arity])
    ).

%   Atoms and large integers lie outside the stacks, so the whole process needs a limit too.
limit_memory :-
    set_prolog_flag(stack_limit, 268_435_456),
    rlimit(core, _, 0),
    rlimit(data, _, 1_073_741_824).

is_hidden(Name = _) :- sub_atom(Name, 0, _, _, '_').

binding(Name = Variable, Name, Variable).

at_most(inf, Goal) :- !, call(Goal).
at_most(Most, Goal) :- limit(Most, Goal).

changes_nothing(Db, Goal) :-
    \+ ( ( Code = Goal ; added_clause(Db, Code) ), names_a_change(Code) ),
    catch(safe_goal(Db:Goal), error(Formal, Context), unsafe(Formal, Context)).

unsafe(existence_error(procedure, Goal), Context) :-
    throw(error(existence_error(procedure, Goal), Context)).

added_clause(Db, (Head :- Body)) :-
    current_predicate(_, Db:Head),
    \+ predicate_property(Db:Head, imported_from(_)),
    predicate_property(Db:Head, dynamic),
    clause(Db:Head, Body).

%   library(sandbox) allows these changes. It also insists that every goal is
%   spelled out, so they cannot be made without naming them.
names_a_change(Code) :-
    sub_term(Part, Code),
    callable(Part),
    functor(Part, Name, _, _),
    memberchk(Name, [ assert, asserta, assertz, retract, retractall, set_prolog_flag, use_module, load_files,
                      b_setval, nb_setval, nb_linkval, gensym, set_random, abort,
                      abolish_all_tables, abolish_table_subgoals, print_message, debug, nodebug ]),
    !.

:- multifile sandbox:safe_meta/2.

%   Our own predicates call tables by name, which the sandbox cannot follow.
sandbox:safe_meta(Module:Goal, []) :-
    cellogic_query:is_ours(Module:Goal).

:- public is_ours/1.

is_ours(Module:cell(_, _, _, _)) :-
    current_predicate(Module:column_place/5).
is_ours(Module:Goal) :-
    functor(Goal, Name, Arity),
    module_property(cellogic, exports(Exports)),
    memberchk(Name/Arity, Exports),
    predicate_property(cellogic:Goal, implementation_module(Module)),
    \+ ( predicate_property(Module:Goal, meta_predicate(Modes)),
         arg(_, Modes, Mode),
         ( integer(Mode) ; Mode == (^) ; Mode == (//) )
       ).

%   Errors in the goal are the user's to mend. Running out of time or memory is reported by the worker.
explain(error(existence_error(procedure, Culprit), _), Db) :-
    !,
    strip_module(Culprit, _, Plain),
    (   Plain = Name/Arity
    ->  true
    ;   functor(Plain, Name, Arity)
    ),
    unknown(Db, Name, Arity).
explain(Error, _) :-
    (   Error = error(cellogic(_, _), _)
    ;   Error = error(resource_error(_), _)
    ;   Error = unwind(_)
    ;   memberchk(Error, [time_limit_exceeded, '$aborted'])
    ),
    !,
    throw(Error).
explain(Error, _) :-
    (   Error = error(_, _)
    ->  message_to_string(Error, Text)
    ;   format(string(Text), "it threw ~W", [Error, [quoted(true), max_depth(10)]])
    ),
    normalize_space(string(Line), Text),
    (   subsumes_term(error(type_error(evaluable, ''/0), _), Error)
    ->  Advice = " A blank cell is '': test number(X) first."
    ;   Advice = ""
    ),
    refuse(bad_input, "The query stopped: ~w.~w", [Line, Advice]).

unknown(Db, Name, Arity) :-
    current_predicate(Db:Name/Arity),
    !,
    refuse(bad_input, "~q/~d was sought in another module. Give a learner the Db from knowledge_base(Db).",
           [Name, Arity]).
unknown(Db, Name, Arity) :-
    (   Db:sheet_table(Name, _, _)
    ->  unknown_table(Db, Name, Arity)
    ;   findall(Signature, limit(20, ( Db:sheet_table(Table, _, _), signature(Db, Table, Signature) )), Signatures),
        atomic_list_concat(Signatures, '; ', Listed),
        (   current_predicate(Db:Name/Other), Other \== Arity
        ->  refuse(bad_input, "There is no ~q/~d, but there is ~q/~d.", [Name, Arity, Name, Other])
        ;   Signatures == []
        ->  refuse(bad_input, "There is no ~q/~d, and the workbook holds no table.", [Name, Arity])
        ;   refuse(bad_input, "There is no ~q/~d. The tables are ~w.", [Name, Arity, Listed])
        )
    ).

unknown_table(Db, Name, Arity) :-
    signature(Db, Name, Signature),
    refuse(bad_input, "There is no ~q/~d. That table is ~w.", [Name, Arity, Signature]).

signature(Db, Table, Signature) :-
    findall(Header, Db:table_column(Table, _, Header, _), Headers),
    atomic_list_concat(['Row'|Headers], ', ', Arguments),
    format(string(Text), "~q(~w)", [Table, Arguments]),
    normalize_space(string(Signature), Text).
