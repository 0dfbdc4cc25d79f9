:- module(cellogic_select_listing,
          [ print_selection/2,          % +Db, +Queries
            selection_text/3            % +Db, +Queries, -Text
          ]).
:- use_module(library(apply), [foldl/4, include/3, maplist/3]).
:- use_module(library(listing), [portray_clause/3]).
:- use_module(library(lists), [member/2, memberchk/2]).
:- use_module(library(occurs), [occurrences_of_var/3, sub_term/2]).
:- use_module(library(settings), [set_setting/2, setting/2]).
:- use_module(rules, [query_clauses/3, table_tuple/3]).

/** <module> A query as Prolog source, with its variables named after their columns */

%!  print_selection(+Db, +Queries) is det.

print_selection(Db, Queries) :-
    % A goal that is wrapped gets a line for each argument, and most of a table's are `_`.
    setting(listing:line_width, Width),
    setup_call_cleanup(set_setting(listing:line_width, 0),
                       forall(member(Query, Queries), print_query(Db, Query)),
                       set_setting(listing:line_width, Width)).

print_query(Db, Query) :-
    query_clauses(Db, Query, Clauses),
    forall(member(Clause, Clauses),
           ( variable_names(Db, Clause, Names),
             portray_clause(current_output, Clause, [variable_names(Names)]) )).

%!  selection_text(+Db, +Queries, -Text:string) is det.

selection_text(Db, Queries, Text) :- with_output_to(string(Text), print_selection(Db, Queries)).

variable_names(Db, Clause, Names) :-
    term_variables(Clause, Variables),
    include(repeated(Clause), Variables, Repeated),
    foldl(name_variable(Db, Clause), Repeated, [], Names).

repeated(Clause, Variable) :- occurrences_of_var(Variable, Clause, Count), Count > 1.

name_variable(Db, Clause, Variable, Names, [Name=Variable|Names]) :-
    once(stem(Db, Clause, Variable, Stem)),
    once(( ( Name = Stem ; between(2, inf, Number), atom_concat(Stem, Number, Name) ),
           \+ memberchk(Name=_, Names) )).

stem(Db, Clause, Variable, Stem) :-
    sub_term(Goal, Clause),
    compound(Goal),
    arg(Argument, Goal, Found),
    Found == Variable,
    argument_stem(Db, Goal, Argument, Stem).
stem(_, _, _, 'Value').

argument_stem(_, aggregate_all(_, _, _), 3, 'Count').
argument_stem(_, sum_of(_, _, _), 3, 'Sum').
argument_stem(Db, Goal, Argument, Stem) :-
    functor(Goal, Table, Arity),
    Db:table_column(Table, 1, _, _),
    table_tuple(Db, Table, Tuple),
    functor(Tuple, _, Arity),
    (   Argument =:= 1
    ->  Stem = 'Row'
    ;   Position is Argument - 1,
        Db:table_column(Table, Position, Header, _),
        header_stem(Header, Stem)
    ).

% Only ASCII letters and digits are used, which are a variable's name in every locale.
header_stem(Header, Stem) :-
    atom_codes(Header, Codes),
    maplist(word_code, Codes, Spaced),
    split_string(Spaced, " ", "", Words),
    maplist(capitalized, Words, Parts),
    atomic_list_concat(Parts, Stem),
    sub_atom(Stem, 0, 1, _, First),
    char_type(First, upper(_)).

word_code(Code, Kept) :- ( Code < 128, code_type(Code, alnum) -> Kept = Code ; Kept = 0'\s ).

capitalized(Word, Capitalized) :-
    (   sub_string(Word, 0, 1, After, First)
    ->  sub_string(Word, 1, After, 0, Rest),
        string_upper(First, Upper),
        string_concat(Upper, Rest, Capitalized)
    ;   Capitalized = Word
    ).
