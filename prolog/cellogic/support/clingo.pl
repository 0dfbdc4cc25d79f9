:- module(cellogic_clingo,
          [ clingo/4                    % +Encodings, +Facts, +Options, -Atoms
          ]).
:- use_module(library(apply), [foldl/4, maplist/3]).
:- use_module(library(lists), [append/2, last/2, member/2]).
:- use_module(library(option), [option/2, option/3]).
:- use_module(search, [refuse/3, time_left/1]).
:- autoload(library(http/json), [atom_json_dict/3]).
:- autoload(library(process), [process_create/3, process_wait/2]).

/** <module> Calling clingo from Prolog

Plain swipl runs the program `clingo`, or else the Python package of that name, in a checkout's .venv or in python3.
A worker lends its own, as call(Solver, Request, Reply). Request is the seconds, the arguments and the program. Reply is
a status and then the atoms of the last model, or a message. Each of these is on a line.
*/

%!  clingo(+Encodings, +Facts, +Options, -Atoms) is semidet.
%
%   Atoms are the shown atoms of the best model of asp/Name.lp, for each Name in Encodings, and Facts. Fails if there
%   is none, or none was found in time. A tuple comes back as a comma list, or [] if empty. Options are:
%
%     - seconds(+Limit), which the deadline shortens
%     - arguments(+List) for clingo itself
%     - rules(+Text), more ASP, of the user's: an error in it is bad input
%     - optimal(-Bool), whether the search was exhausted

clingo(Encodings, Facts, Options, Atoms) :-
    option(rules(Rules), Options, ""),
    option(arguments(Arguments), Options, []),
    option(seconds(Limit), Options, 1.0e6),
    time_left(Left),
    Seconds is max(0.05, min(Limit, Left)),
    with_output_to(string(Program), write_program(Rules, Encodings, Facts)),
    (   cellogic_search:embedded_clingo(Solver)
    ->  solve_embedded(Solver, Seconds, Arguments, Program, Status, Lines)
    ;   solve_by_program(Seconds, Arguments, Program, Status, Lines)
    ),
    outcome(Status, Lines, Optimal),
    maplist(line_atom, Lines, Atoms),
    ( option(optimal(Found), Options) -> Found = Optimal ; true ).

% The user's rules come first, so that clingo's line numbers are theirs.
write_program(Rules, Encodings, Facts) :-
    format("~w~n#program base.~n", [Rules]),
    forall(member(Name, Encodings), ( encoding_file(Name, File), format("#include ~q.~n", [File]) )),
    forall(member(Fact, Facts), ( write_term(Fact, [quoted(true), ignore_ops(true)]), write('.\n') )).

% asp/ stands beside prolog/, in a checkout, a pack and a wheel.
encoding_file(Name, File) :-
    format(atom(Relative), "asp/~w.lp", [Name]),
    beside_prolog(Relative, Absolute),
    atom_string(Absolute, File).

beside_prolog(Relative, Absolute) :-
    module_property(cellogic_clingo, file(Here)),
    file_directory_name(Here, Folder),
    format(atom(Path), "~w/../../../~w", [Folder, Relative]),
    absolute_file_name(Path, Absolute).

outcome(exhausted, _, true).
outcome(found, _, false).
outcome(error, Lines, _) :-
    atomic_list_concat(Lines, ' ', Text),
    ( sub_atom(Text, Before, _, _, ':') -> Start is Before + 1, sub_atom(Text, Start, _, 0, Rest) ; Rest = Text ),
    normalize_space(string(Message), Rest),
    refuse(bad_input, "ASP, line ~w", [Message]).

line_atom(Line, Atom) :-
    foldl(replaced, [',)'-')', '()'-'[]'], Line, Readable),
    term_string(Atom, Readable).

replaced(Old-New, Text, Changed) :- atomic_list_concat(Parts, Old, Text), atomic_list_concat(Parts, New, Changed).

solve_embedded(Solver, Seconds, Arguments, Program, Status, Lines) :-
    atomic_list_concat(Arguments, ' ', Words),
    format(string(Request), "~6f~n~w~n~w", [Seconds, Words, Program]),
    call(Solver, Request, Reply),
    split_string(Reply, "\n", "", [Word|Lines]),
    atom_string(Status, Word).

solve_by_program(Seconds, Arguments, Program, Status, Lines) :-
    (   clingo_command(Command, Before) -> true
    ;   refuse(bad_input, "clingo was not found on PATH. Install it, as with `pip install clingo`.", [])
    ),
    Whole is ceiling(Seconds),
    atom_concat('--time-limit=', Whole, Limit),
    append([Before, ['--outf=2', '--quiet=1', '--warn=none', Limit], Arguments], All),
    process_create(Command, All, [stdin(pipe(In)), stdout(pipe(Out)), stderr(pipe(Errors)), process(Process)]),
    call_cleanup(exchange(In, Out, Errors, Program, Output, Complaint), process_wait(Process, _)),
    (   sub_string(Complaint, _, _, _, "error")
    ->  Status = error,
        split_string(Complaint, "*", "", [Message|_]),
        Lines = [Message]
    ;   catch(atom_json_dict(Output, Json, []), error(_, _), fail)
    ->  last_witness(Json, Status, Lines)
    ;   refuse(bad_input, "clingo did not run. Install it, as with `pip install clingo`. ~w", [Complaint])
    ).

exchange(In, Out, Errors, Program, Output, Complaint) :-
    forall(member(Stream, [In, Out, Errors]), set_stream(Stream, encoding(utf8))),
    call_cleanup(write(In, Program), close(In)),
    call_cleanup(read_string(Out, _, Output), close(Out)),
    call_cleanup(read_string(Errors, _, Complaint), close(Errors)).

last_witness(Json, Status, Lines) :-
    (   get_dict('Call', Json, [Call|_]), get_dict('Witnesses', Call, Witnesses), last(Witnesses, Witness)
    ->  get_dict('Value', Witness, Lines),
        get_dict('Models', Json, Models),
        ( get_dict('More', Models, "no") -> Status = exhausted ; Status = found )
    ;   Status = none,
        Lines = []
    ).

clingo_command(Command, Before) :-
    beside_prolog('.venv/bin/python', Checkout),
    member(Program-Before, [path(clingo)-[], Checkout-['-m', clingo], path(python3)-['-m', clingo]]),
    absolute_file_name(Program, Command, [access(execute), file_errors(fail)]).
