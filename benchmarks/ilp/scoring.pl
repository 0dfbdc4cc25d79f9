:- module(scoring, []).
:- use_module(library(aggregate), [aggregate_all/3]).
:- use_module(library(apply), [exclude/3, maplist/3]).
:- use_module(library(assoc), [get_assoc/3, list_to_assoc/2]).
:- use_module(library(lists), [member/2]).
:- use_module(library(modules), [in_temporary_module/3]).
:- use_module(library(readutil), [read_file_to_terms/3]).
/** <module> Run a learned program on unseen examples

A script for a fresh swipl. It shares no code with the learner, so a fault there cannot flatter a score here.
*/

:- public main/0.

most_inferences(1_000_000).

%!  main is det.
%   Do what the command line says, and write the answer to a file, since bk.pl may print.
%   The arguments are `Answer Background examples File` or `Answer Background score Train Test Program`.
main :-
    current_prolog_flag(argv, [Answer, Background|Request]),
    set_prolog_flag(encoding, utf8),
    load_files(user:Background, []),
    catch(findall(Line, answer(Request, Line), Lines), error(Error, Where),
          ( message_to_string(error(Error, Where), Text), Lines = [error-Text] )),
    setup_call_cleanup(open(Answer, write, Out, [encoding(utf8)]),
                       forall(member(Key-Value, Lines), format(Out, "~w ~w~n", [Key, Value])),
                       close(Out)).

answer([examples, File], Sign-Text) :-
    examples(File, Examples),
    member(Sign-Atom, Examples),
    numbervars(Atom, 0, _),
    format(string(Text), "~W", [Atom, [quoted(true), numbervars(true), priority(999)]]).
answer([score, Train, Test, Program], Key-Count) :-
    examples(Train, Seen),
    examples(Test, Given),
    unseen(Seen, Given, Unseen),
    read_file_to_terms(Program, Terms, [module(user)]),
    exclude(directive, Terms, Clauses),
    install(Clauses, Given),
    maplist(verdict, Unseen, Verdicts),
    (   counted(Key, Verdict), aggregate_all(count, member(Verdict, Verdicts), Count)
    ;   Key = seen, length(Given, All), length(Unseen, Left), Count is All - Left
    ;   Key = size, aggregate_all(count, ( member(Clause, Clauses), literal(Clause) ), Count)
    ).

counted(positives, pos-_).
counted(negatives, neg-_).
counted(true_positives, pos-proved).
counted(false_positives, neg-proved).
counted(undecided, _-undecided).

directive((:- _)).
directive((?- _)).

% A file may give its examples by rules. They are gone again before any program runs.
examples(File, Examples) :-
    read_file_to_terms(File, Terms, [module(user)]),
    exclude(directive, Terms, Clauses),
    in_temporary_module(Module, dynamic([Module:pos/1, Module:neg/1]), scoring:signed(Module, Clauses, Examples)).

signed(Module, Clauses, Examples) :-
    forall(member(Clause, Clauses), assertz(Module:Clause)),
    findall(Sign-Atom, ( member(Sign, [pos, neg]), call(Module:Sign, Atom) ), Examples).

unseen(Seen, Given, Unseen) :-
    findall(Hash-seen, ( member(_-Atom, Seen), variant_sha1(Atom, Hash) ), Pairs),
    sort(Pairs, Distinct),
    list_to_assoc(Distinct, Known),
    exclude(known(Known), Given, Unseen).

known(Known, _-Atom) :- variant_sha1(Atom, Hash), get_assoc(Hash, Known, _).

install(Clauses, Examples) :-
    findall(Name/Arity, ( defined(Clauses, Examples, Head), functor(Head, Name, Arity) ), All),
    sort(All, Predicates),
    forall(member(Predicate, Predicates), claim(Predicate)),
    forall(member(Clause, Clauses), assertz(user:Clause)).

defined(_, Examples, Head) :- member(_-Head, Examples).
defined(Clauses, _, Head) :- member(Clause, Clauses), ( Clause = (Head :- _) -> true ; Head = Clause ).

% Otherwise the library's last/2 would answer for a learner that found nothing.
claim(Name/Arity) :-
    functor(Head, Name, Arity),
    (   current_predicate(user:Name/Arity), predicate_property(user:Head, imported_from(From))
    ->  ( module_property(From, class(system)) -> redefine_system_predicate(user:Head) ; abolish(user:Name/Arity) )
    ;   true
    ),
    dynamic(user:Name/Arity).

verdict(Sign-Atom, Sign-Verdict) :-
    most_inferences(Most),
    (   catch(call_with_inference_limit(user:Atom, Most, Result), _, Result = inference_limit_exceeded)
    ->  ( Result == inference_limit_exceeded -> Verdict = undecided ; Verdict = proved )
    ;   Verdict = failed
    ).

% Succeeds once for each literal, the head included.
literal(Term) :-
    (   compound(Term), compound_name_arguments(Term, Name, [Left, Right]), memberchk(Name, [:-, ',', ;, ->])
    ->  ( literal(Left) ; literal(Right) )
    ;   true
    ).
