:- module(cellogic_inspect,
          [ program_node/2,             % +Program, -Node
            program_part/2,             % +Program, -Part
            program_columns/3,          % +Program, +Width, -Columns
            renumbered/3                % +Program, +Columns, -Renumbered
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [member/2, nth1/3, same_length/2]).
:- use_module('../background/basics', []).
:- use_module('../background/cuts', []).
:- use_module('../background/letters', []).
:- use_module(metarules, []).
:- use_module(registry, [declared/6, domain_module/2]).

/** <module> What a program is made of

Only what a file of background knowledge declares counts as a part of a program.
The commonest files are loaded at once, and the rest of the library when a program
needs it, so that a worker that only replays starts fast.
*/

%!  program_node(+Program, -Node) is semidet.
%
%   Node is `step(Module, InputTypes, OutputType, English)` for a primitive, or
%   `metarule(Module, Clauses)`, whose clauses have `hole(Part)` in each hole.

program_node(Program, Node) :-
    callable(Program),
    (   loaded_node(Program, Found)
    ->  true
    ;   module_property(cellogic_inspect, file(Here)),
        absolute_file_name('../background/library', Library, [relative_to(Here), file_type(prolog), access(read)]),
        \+ source_file(Library),
        sig_atomic(use_module(Library, [])),    % a time-out must not leave half of it
        loaded_node(Program, Found)
    ),
    Node = Found.

loaded_node(Program, Node) :-
    (   Program =.. [Name|Parts],
        same_length(Parts, Holes),
        Template =.. [Name|Holes],
        domain_module(_, Module),
        Module:metarule(Template, _, Clauses),
        maplist(filled, Parts, Holes)
    ->  Node = metarule(Module, Clauses)
    ;   catch(declared(Program, Module, Inputs, Output, _, English), error(_, _), fail)
    ->  Node = step(Module, Inputs, Output, English)
    ).

filled(Part, Hole) :- ( var(Hole) -> Hole = hole(Part) ; Hole == Part ).

%!  program_part(+Program, -Part) is nondet.
%
%   Part is `Subprogram-Node`, for Program and for all that is inside it.

program_part(Program, Part) :-
    program_node(Program, Node),
    (   Part = Program-Node
    ;   Node = metarule(_, _),
        Program =.. [_|Holes],
        member(Hole, Holes),
        program_part(Hole, Part)
    ).

%!  program_columns(+Program, +Width, -Columns:ordset) is det.
%
%   Program reads these of a row's Width columns.

program_columns(Program, Width, Columns) :-
    findall(Column,
            ( program_part(Program, Step-step(_, Inputs, _, _)),
              memberchk(row, Inputs),
              ( Step = column(Column) -> true ; between(1, Width, Column) )
            ),
            Found),
    sort(Found, Columns).

%!  renumbered(+Program, +Columns, -Renumbered) is det.
%
%   Renumbered does to a row of just these Columns what Program does to the whole row.

renumbered(Program, Columns, Renumbered) :-
    (   Program = column(Old)
    ->  once(nth1(New, Columns, Old)),
        Renumbered = column(New)
    ;   program_node(Program, metarule(_, _))
    ->  Program =.. [Name|Holes],
        maplist(renumbered_in(Columns), Holes, News),
        Renumbered =.. [Name|News]
    ;   Renumbered = Program
    ).

renumbered_in(Columns, Program, Renumbered) :- renumbered(Program, Columns, Renumbered).
