:- module(cellogic_serve,
          [ start/3,                    % +Root, :Emit, :Solve
            serve/2                     % +Request, +Bulk
          ]).
:- use_module(library(apply), [maplist/2]).
:- use_module('../support/search', [supervised/3]).
:- use_module(store, [add_rows/3, make_database/4, free/1]).
:- use_module(wire, [term_wire/3, bulk_strings/3]).

/** <module> The Prolog end of a worker

Python calls serve/2 with the text of a request. Replies go back through one
callback, as a kind and a string: any number of `bulk` and `improved`, then one
of `answer`, `failed`, `stopped`, or a kind of error.
*/

:- meta_predicate start(+, 2, 2).

:- dynamic
    emitter/1,
    library_module/2,                   % File, Module
    loading/0,
    load_error/1.

%!  start(+Root, :Emit, :Solve) is det.
%   Root holds library(cellogic). Replies are sent by call(Emit, Kind, Text).
%   Solve is this process's clingo, for support/clingo.pl.
start(Root, Emit, Solve) :-
    assertz(cellogic_search:embedded_clingo(Solve)),
    assertz(emitter(Emit)),
    asserta(user:file_search_path(library, Root)),
    set_prolog_flag(encoding, utf8),
    set_prolog_flag(debug_on_error, false),
    set_prolog_flag(stack_limit, 2_147_483_648),
    nb_setval(cellogic_stoppable, false),
    on_signal(int, _, stop).

%   The worker raises this signal to stop a goal. A late one does nothing.
:- public stop/1.
stop(_Signal) :-
    (   nb_current(cellogic_stoppable, true)
    ->  throw(time_limit_exceeded)
    ;   true
    ).

%!  serve(+Request:text, +Bulk:text) is det.
serve(Request, Bulk) :-
    (   catch(read_and_handle(Request, Bulk), Error, report(Error))
    ->  true
    ;   emit(failed, "")
    ).

read_and_handle(Text, Bulk) :-
    term_string(Request, Text, [module(cellogic_serve)]),
    handle(Request, Bulk).

handle(rows(Table, Indicator, Rows), _) :-
    add_rows(Table, Indicator, Rows),
    emit(answer, "0").
handle(database(Db, Sources, Facts, Clauses), _) :-
    catch(make_database(Db, Sources, Facts, Clauses), Error, (free(Db), throw(Error))),
    emit(answer, "0").
handle(free(Module), _) :-
    free(Module),
    emit(answer, "0").
handle(ask(File, Goal, Columns, Seconds), Bulk) :-
    get_time(Start),
    load_library(File, Module),
    maplist(column_strings(Bulk), Columns),
    get_time(Now),
    Left is Seconds - (Now - Start),
    b_setval(cellogic_stoppable, true),
    supervised(Left, send(improved), call(Module:Goal, Answer)),
    b_setval(cellogic_stoppable, false),
    send(answer, Answer).

column_strings(Bulk, column(Strings, Start, Length, Blanks)) :-
    sub_string(Bulk, Start, Length, _, Joined),
    once(bulk_strings(Joined, Blanks, Strings)).

send(Kind, Term) :-
    \+ \+ ( term_wire(Term, Json, Bulks),
            sig_atomic(( maplist(emit(bulk), Bulks), emit(Kind, Json) ))
          ).

emit(Kind, Text) :-
    emitter(Emit),
    call(Emit, Kind, Text),
    !.

%   The loader prints errors and goes on, which would leave half a library in use.
load_library(File, Module) :-
    library_module(File, Module),
    !.
load_library(File, Module) :-
    absolute_file_name(File, Path, [access(read)]),
    setup_call_cleanup(
        assertz(loading),
        load_files(user:Path, [if(not_loaded), imports([])]),
        retractall(loading)),
    (   retract(load_error(Message))
    ->  throw(error(cellogic(broken, Message), _))
    ;   source_file_property(Path, module(Module))
    ->  true
    ;   Module = user
    ),
    assertz(library_module(File, Module)).

:- multifile user:message_hook/3.

user:message_hook(Error, error, _Lines) :-
    loading,
    error_line(Error, Line),
    (   source_location(File, Number),
        Error \= error(syntax_error(_), _)
    ->  format(string(Message), "~w:~d: ~w", [File, Number, Line])
    ;   Message = Line
    ),
    assertz(load_error(Message)),
    fail.

report(time_limit_exceeded) :-
    !,
    emit(stopped, "").
report(error(cellogic(Kind, Message), _)) :-
    !,
    emit(Kind, Message).
report(Error) :-
    ( Error == '$aborted' ; Error = unwind(_) ),    % these go on past catch/3, and end the worker
    !,
    emit(broken, "the goal aborted or halted the engine.").
report(error(resource_error(_), _)) :-
    !,
    emit(memory, "").
report(Error) :-
    error_line(Error, Line),
    emit(error, Line).

error_line(Error, Line) :-
    (   Error = error(_, _),
        catch(message_to_string(Error, Text), _, fail)
    ->  true
    ;   format(string(Text), "Unhandled exception: ~W", [Error, [quoted(true), max_depth(10)]])
    ),
    normalize_space(string(Line), Text).
