:- module(cellogic_own_background,
          [ load_background/2           % +File, -Module
          ]).
:- use_module(library(lists), [append/3]).
:- use_module('../background/library', []).
:- use_module('../support/search', [refuse/3]).
:- use_module(registry, [declared/6, domain_module/2]).

/** <module> A user's own file of primitives and metarules

The file is written as registry.pl describes, but needs no header: it gets a
module that sees the library and the registry. It is a program, and is run.
*/

:- thread_local loading/0, load_error/1.

%!  load_background(+File, -Module) is det.
%
%   Module holds what File defines, in the domain `own`. Refuses a file with an error.

load_background(File, Module) :-
    (   absolute_file_name(File, Path, [access(read), file_errors(fail)]),
        exists_file(Path)
    ->  true
    ;   refuse(bad_input, "Cannot read the background file ~w.", [File])
    ),
    setup_call_cleanup(assertz(loading), loaded(Path, Module), retractall(loading)),
    (   retract(load_error(Message))
    ->  retractall(load_error(_)),
        refuse(bad_input, "The background file has an error: ~w", [Message])
    ;   forall(Module:primitive(Step, Inputs, Output, _, _), usable(Module, Step, Inputs, Output))
    ).

loaded(Path, Module) :-
    (   catch(setup_call_cleanup(open(Path, read, In), first_term(In, First), close(In)), error(_, _), fail),
        subsumes_term((:- module(_, _)), First)
    ->  First = (:- module(Module, _)),
        load_files(Module:Path, [encoding(utf8)]),
        register(Module)
    ;   atom_concat('cellogic background ', Path, Module),
        set_module(Module:base(cellogic_library)),
        register(Module),
        load_files(Module:Path, [encoding(utf8)])
    ).

first_term(In, Term) :-
    read_term(In, Read, []),
    ( subsumes_term((:- encoding(_)), Read) -> first_term(In, Term) ; Term = Read ).

register(Module) :-
    module_property(cellogic_registry, file(Registry)),
    format(string(Source), ":- use_module(~q).~n:- background(own).~n", [Registry]),
    atom_concat(Module, ' header', Name),
    setup_call_cleanup(open_string(Source, In), load_files(Module:Name, [stream(In)]), close(In)).

usable(Module, Step, Inputs, Output) :-
    (   callable(Step), is_list(Inputs)
    ->  functor(Step, Name, Parameters),
        ( Output == test -> Arguments = Inputs ; append(Inputs, [Output], Arguments) ),
        length(Arguments, Count),
        Arity is Parameters + Count
    ;   refuse(bad_input, "In the background file, write primitive(Step, [InputType], OutputType, Cost, English).", [])
    ),
    (   declared(Step, Other, _, _, _, _),
        \+ domain_module(own, Other)
    ->  refuse(bad_input, "The library has a primitive ~q already. Give yours another name.", [Name])
    ;   current_predicate(Module:Name/Arity)
    ->  true
    ;   refuse(bad_input, "The background file declares the primitive ~q, but does not define ~q.", [Name, Name/Arity])
    ).

:- multifile user:message_hook/3.

user:message_hook(Error, error, _) :-
    loading,
    message_to_string(Error, Text),
    (   Error \= error(syntax_error(_), _),
        source_location(File, Line)
    ->  format(string(Located), "~w:~d: ~w", [File, Line, Text])
    ;   Located = Text
    ),
    normalize_space(string(Message), Located),
    assertz(load_error(Message)).
