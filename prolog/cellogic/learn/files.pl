:- module(learn_files,
          [ load_background/3,          % +File, +Module, -Notes
            free_background/1,          % +Module
            read_examples/4,            % +File, +Module, -Positives, -Negatives
            file_terms/3                % +File, +Module, -Terms
          ]).
:- use_module(library(lists), [member/2]).
:- use_module(library(modules), [in_temporary_module/3]).
:- use_module('../support/search', [refuse/3]).

/** <module> The Prolog files of a task

Most are long lists of facts, which are asserted several times faster than the compiler loads them. A file with a
directive that matters, or with grammar rules, goes to the compiler.
*/

:- thread_local loading/0, complaint/1, skipped/1.

%!  load_background(+File, +Module, -Notes) is det.
%   Define File's predicates in Module. Its directives are run. As consult/1 does, it leaves out the clauses of a
%   predicate that ISO reserves, and Notes say so.
load_background(File, Module, Notes) :-
    retractall(skipped(_)),
    (   reading(File, In, assert_clauses(In, Module))
    ->  true
    ;   empty(Module),
        compile(File, Module)
    ),
    findall(Indicator, skipped(Indicator), All),
    sort(All, Skipped),
    findall(Note, ( member(Indicator, Skipped),
                    format(string(Note), "bk.pl: ~q is built into Prolog, so its clauses are left out.", [Indicator]) ),
            Notes).

%!  free_background(+Module) is det.
free_background(Module) :-
    abolish_module_tables(Module),
    findall(File, ( source_file_property(File, load_context(Module, _, _)),
                    \+ source_file_property(File, module(_)) ), Consulted),
    forall(member(File, [Module|Consulted]), unload_file(File)),
    % Unloading keeps this record, which would bar the next task from consulting the same file.
    retractall(system:'$load_context_module'(_, Module, _)),
    empty(Module).

empty(Module) :-
    forall(( current_predicate(_, Module:Head), predicate_property(Module:Head, dynamic),
             \+ predicate_property(Module:Head, imported_from(_)) ),
           retractall(Module:Head)).

:- meta_predicate reading(+, -, 0).
reading(File, In, Goal) :-
    setup_call_cleanup(open(File, read, In, [encoding(utf8), bom(true)]),
                       catch(Goal, error(Error, Where), unreadable(File, In, Error, Where)),
                       close(In)).

unreadable(File, In, Error, Where) :-
    ( Where = file(_, Line, _, _) -> true ; Where = stream(_, Line, _, _) -> true ; line_count(In, Line) ),
    message_to_string(error(Error, _), Message),
    file_base_name(File, Name),
    refuse(bad_input, "~w, line ~d: ~w", [Name, Line, Message]).

assert_clauses(In, Module) :-
    repeat,
    read_term(In, Term, [module(Module)]),
    (   Term == end_of_file
    ->  !
    ;   needs_compiler(Term)
    ->  !, fail
    ;   Term \= (:- _),
        catch(assertz(Module:Term), error(permission_error(_, _, _), _), redefine(Module, Term)),
        fail
    ).

needs_compiler((:- Directive)) :- Directive \= style_check(_), Directive \= discontiguous(_).
needs_compiler((?- _)).
needs_compiler((_ --> _)).
needs_compiler((_ => _)).

% The compiler lets a file define its own succ/2, though not one of ISO's predicates.
redefine(Module, Clause) :-
    ( Clause = (Head :- _) -> true ; Head = Clause ),
    (   predicate_property(system:Head, iso)
    ->  functor(Head, Name, Arity), assertz(skipped(Name/Arity))
    ;   redefine_system_predicate(Module:Head), assertz(Module:Clause)
    ).

compile(File, Module) :-
    retractall(complaint(_)),
    reading(File, In,
            setup_call_cleanup(assertz(loading), load_files(Module:Module, [stream(In)]), retractall(loading))),
    (   complaint(Line-Message)
    ->  file_base_name(File, Name),
        refuse(bad_input, "~w, line ~d: ~w", [Name, Line, Message])
    ;   true
    ).

:- multifile user:message_hook/3.

user:message_hook(Term, Kind, _) :-
    loading,
    (   Term = error(permission_error(modify, static_procedure, Indicator), _)
    ->  strip_module(Indicator, _, Plain), assertz(skipped(Plain))
    ;   Kind == error
    ->  ( source_location(_, Line) -> true ; Line = 1 ),
        message_to_string(Term, Message),
        assertz(complaint(Line-Message))
    ;   Kind == warning
    ).

%!  file_terms(+File, +Module, -Terms) is det.
%   The terms of File, read with Module's operators. Nothing is run.
file_terms(File, Module, Terms) :- reading(File, In, stream_terms(In, Module, Terms)).

stream_terms(In, Module, Terms) :-
    read_term(In, Term, [module(Module)]),
    ( Term == end_of_file -> Terms = [] ; Terms = [Term|Rest], stream_terms(In, Module, Rest) ).

%!  read_examples(+File, +Module, -Positives, -Negatives) is det.
%   The arguments of pos/1 and neg/1, in order. Rules for them may call the background.
read_examples(File, Module, Positives, Negatives) :-
    file_terms(File, Module, Terms),
    (   signed(Terms, Positives, Negatives)
    ->  true
    ;   catch(in_temporary_module(Own, set_module(Own:base(Module)), derived(Own, Terms, Positives, Negatives)),
              error(Error, _),
              faulty_rule(Error))
    ).

derived(Module, Terms, Positives, Negatives) :-
    dynamic([Module:pos/1, Module:neg/1]),
    forall(( member(Term, Terms), Term \= (:- _) ), assertz(Module:Term)),
    findall(Example, call(Module:pos, Example), Positives),
    findall(Example, call(Module:neg, Example), Negatives).

faulty_rule(Error) :-
    (   Error = existence_error(procedure, _:Indicator)
    ->  refuse(bad_input, "exs.pl calls ~q, which is not defined.", [Indicator])
    ;   message_to_string(error(Error, _), Message),
        refuse(bad_input, "exs.pl: ~w", [Message])
    ).

signed([], [], []).
signed([Term|Terms], Positives, Negatives) :- signed(Term, Terms, Positives, Negatives).

signed(pos(Example), Terms, [Example|Positives], Negatives) :- signed(Terms, Positives, Negatives).
signed(neg(Example), Terms, Positives, [Example|Negatives]) :- signed(Terms, Positives, Negatives).
