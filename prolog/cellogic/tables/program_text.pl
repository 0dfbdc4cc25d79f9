:- module(cellogic_program_text,
          [ text_goal/3,                % +Text, -Goal, -Bindings
            added_clauses/3             % +Db, +Text, -Clauses
          ]).
:- use_module(library(apply), [convlist/3]).
:- use_module(library(modules), [in_temporary_module/3]).
:- use_module(library(occurs), [sub_term/2]).
:- use_module('../support/search', [refuse/3]).

/** <module> Goals and clauses as a user types them

The last full stop may be left out. Nothing is run here.
*/

%!  text_goal(+Text, -Goal, -Bindings:list) is det.
%   Text is one goal, perhaps after `?-`. Bindings has Name = Variable.
text_goal(Text, Goal, Bindings) :-
    text_items(Text, Items),
    (   Items = [item(Term, Bindings, _)],
        callable(Term)
    ->  (   Term = (?- Goal)
        ->  true
        ;   Goal = Term
        )
    ;   refuse(bad_input, "A query is one goal, such as sheet_table(Table, _, _). Join goals with commas.", [])
    ).

%!  added_clauses(+Db, +Text, -Clauses:list) is det.
%   Clauses has [Predicate, Source] for each clause in Text, both as strings.
%   Refuses a clause for anything that Db or Prolog already defines.
added_clauses(Db, Text, Clauses) :-
    text_items(Text, Items),
    convlist(added_clause(Db), Items, Clauses).

added_clause(Db, item(Term, _, Source), [Predicate, Source]) :-
    (   subsumes_term((:- _), Term)
    ->  directive_key(Term, Predicate)
    ;   catch(clause_indicator(Term, Name/Arity), error(_, _), fail)
    ->  format(string(Predicate), "~q/~d", [Name, Arity]),
        (   is_defined(Db, Name/Arity)
        ->  refuse(bad_input, "~w is a table or is built in. Give the rule another name.", [Predicate])
        ;   true
        )
    ;   normalize_space(string(Line), Source),
        refuse(bad_input, "This is not a fact or rule that can be added: ~w", [Line])
    ).

%   Fails for the directives that a knowledge base makes needless.
directive_key((:- Directive), Key) :-
    \+ subsumes_term(discontiguous(_), Directive),
    Directive \== use_module(library(cellogic)),
    format(string(Key), "~q", [Directive]),
    (   subsumes_term(dynamic(_), Directive),
        \+ ( sub_term(Part, Directive), subsumes_term(_:_, Part) )
    ->  true
    ;   refuse(bad_input, "Only facts and rules can be added, not the directive ~w.", [Key])
    ).

clause_indicator(Term, Name/Arity) :-
    (   Term = (_ --> _), Term \= (_ :- _)
    ->  dcg_translate_rule(Term, Clause)
    ;   Clause = Term
    ),
    (   Clause = (Head :- Body)
    ->  true
    ;   Head = Clause, Body = true
    ),
    callable(Head),
    functor(Head, Name, Arity),
    \+ memberchk(Name/Arity, [(:)/2, (?-)/1, (=>)/2, '[|]'/2]),
    in_temporary_module(Module, true, assertz(Module:(compiles :- Body))).

is_defined(Db, Name/Arity) :-
    (   current_predicate(system:Name/Arity)
    ;   Arity =:= 2, memberchk(Name, [term_expansion, goal_expansion])
    ;   current_predicate(Db:Name/Arity),
        functor(Head, Name, Arity),
        predicate_property(Db:Head, implementation_module(Home)),
        \+ module_property(Home, class(library))
    ),
    !.

text_items(Text, Items) :-
    catch(read_items(Text, Items), error(syntax_error(What), Where), true),
    (   var(What)
    ->  true
    ;   string_concat(Text, "\n.", Ended),
        What == end_of_file
    ->  catch(read_items(Ended, Items), error(syntax_error(Then), There), unreadable(Text, Then, There))
    ;   unreadable(Text, What, Where)
    ).

read_items(Text, Items) :-
    setup_call_cleanup(open_string(Text, In), stream_items(In, Text, Items), close(In)).

stream_items(In, Text, Items) :-
    character_count(In, Start),
    read_term(In, Term, [variable_names(Bindings), module(cellogic_program_text)]),
    (   Term == end_of_file
    ->  Items = []
    ;   character_count(In, End),
        Length is End - Start,
        sub_string(Text, Start, Length, _, Source),
        Items = [item(Term, Bindings, Source)|Rest],
        stream_items(In, Text, Rest)
    ).

unreadable(Text, What, Where) :-
    message_to_string(error(syntax_error(What), _), Words),
    (   subsumes_term(stream(_, _, _, _), Where)
    ->  arg(4, Where, Offset)
    ;   string_length(Text, Offset)
    ),
    string_length(Text, Size),
    End is min(Size, Offset + 2),
    Start is max(0, End - 30),
    Length is End - Start,
    sub_string(Text, Start, Length, _, Part),
    normalize_space(string(Near), Part),
    refuse(bad_input, "~w, near `~w`.", [Words, Near]).
