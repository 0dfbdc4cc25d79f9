:- module(cellogic_reading,
          [ text_terms/2                % +Text, -Terms
          ]).
:- use_module(library(apply), [maplist/2]).
:- use_module(library(occurs), [sub_term/2]).
:- use_module('../support/search', [refuse/3]).

/** <module> Read Prolog text as data

Nothing in the text runs: a directive is a term like any other, and the parser
of a quasi quotation is never called.
*/

%!  text_terms(+Text, -Terms:list) is det.
%   Terms are the clauses of Text, with '$variable'(Name) for each variable.
text_terms(Text, Terms) :-
    setup_call_cleanup(
        open_string(Text, In),
        catch(stream_terms(In, Terms), error(Formal, Context), unreadable(Formal, Context, In)),
        close(In)).

stream_terms(In, Terms) :-
    read_options(Names, Quotations, Start, Options),
    read_term(In, Term, Options),
    (   Term == end_of_file,
        at_end_of_stream(In)
    ->  Terms = []
    ;   fault(Term, Quotations, Fault)
    ->  stream_position_data(line_count, Start, Line),
        refuse(bad_input, "Line ~d: ~w.", [Line, Fault])
    ;   maplist(name_variable, Names),
        term_variables(Term, Anonymous),
        maplist(=('$variable'('_')), Anonymous),
        Terms = [Term|Rest],
        stream_terms(In, Rest)
    ).

%   Asking for the quasi quotations is what keeps their parsers from being called.
read_options(Names, Quotations, Start,
             [ variable_names(Names), quasi_quotations(Quotations), term_position(Start),
               double_quotes(string), module(cellogic_reading)
             ]).

fault(_, [_|_], "quasi quotations are not allowed").
fault(Term, _, "'$variable'/1 and text_column/1 are reserved") :-
    sub_term(Part, Term),
    compound(Part),
    ( Part = '$variable'(_) ; Part = text_column(_) ).

name_variable(Name = '$variable'(Name)).

unreadable(syntax_error(What), Context, In) :-
    !,
    (   nonvar(Context),
        Context = stream(_, Line, _, _)
    ->  true
    ;   line_count(In, Line)
    ),
    message_to_string(error(syntax_error(What), _), Words),
    refuse(bad_input, "Line ~d: ~w.", [Line, Words]).
unreadable(resource_error(_), _, In) :-
    !,
    line_count(In, Line),
    refuse(bad_input, "Line ~d: the term is too large or too deeply nested.", [Line]).
unreadable(Formal, Context, _) :-
    throw(error(Formal, Context)).
