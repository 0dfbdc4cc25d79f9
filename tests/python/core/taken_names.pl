% Prints what this SWI-Prolog defines that a table's predicate could collide with.
% python/cellogic/core/taken_names.txt is this output, merged over the supported versions.

everyday_library(Library) :-
    member(Library, [aggregate, apply, date, debug, dif, error, lists, option, ordsets, pairs,
                     solution_sequences, sort, strings, when, yall]).

taken(Name/Arity) :-
    member(Module, [system, user]),
    current_predicate(Module:Name/Arity).
taken(Name/Arity) :-
    module_property(Module, class(system)),
    exported(Module, Name/Arity).
taken(Name/Arity) :-
    everyday_library(Library),
    use_module(library(Library), []),
    absolute_file_name(library(Library), File, [file_type(prolog), access(read)]),
    module_property(Module, file(File)),
    exported(Module, Name/Arity).

exported(Module, Indicator) :-
    module_property(Module, exports(Exports)),
    member(Indicator, Exports).

main :-
    forall(( taken(Name/Arity), Arity >= 2, Name \== exported,
             atom_codes(Name, [First|_]), code_type(First, lower) ),
           format("~w/~w~n", [Name, Arity])).
