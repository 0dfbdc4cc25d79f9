:- module(cellogic_lookups,
          [ lookup/5,                   % :Table, +KeyHeader, +ValueHeader, +Key, -Value
            lookup_number/5,            % :Table, +KeyHeader, +ValueHeader, +Key, -Number
            with_lookups/2,             % +Options, :Goal
            cell_as_text/2              % +Cell, -Text
          ]).
:- use_module(library(apply), [include/3, maplist/2, maplist/3]).
:- use_module(library(lists), [member/2]).
:- use_module(library(option), [option/2, option/3]).
:- use_module(library(solution_sequences), [limit/2]).
:- use_module('../support/search', [on_release/2]).
:- use_module('../synthesis/registry').
:- use_module(letters, [lower_case/2, title_case/2, upper_case/2]).
:- use_module(numbers, [text_number/2]).
:- background(lookups).

/** <module> The workbook's other tables, as lookups

The learner finds the tables in the module of its option `database(Db)`, and
leaves out the one that `filling(Table)` names. Inside with_lookups/2 it also
computes with the numbers that it looks up.
*/

:- meta_predicate
    lookup(:, +, +, +, -),
    lookup_number(:, +, +, +, -),
    with_lookups(+, 0).

:- dynamic index/4.                     % Db, Table, KeyHeader-ValueHeader-Match, Trie

primitive(lookup(Table, Key, Value), [text], text, 0.6, ["the", Value, "in", Table, "whose", Key, "is", input]).
primitive(lookup_number(Table, Key, Value), [text], number, 0.8,
          ["the", Value, "in", Table, "whose", Key, "is", input]).

forward(text, Keys, Wanted, lookup_number(Table, Key, Header), 0.5) :-
    nb_current(cellogic_lookup_scope, scope(Db, Filling)),
    Wanted \== [],
    Keys = [First|_],
    Db:table_column(Table, _, Key, _),
    Table \== Filling,
    found(Db, Table, Key, Key, First, _),
    Db:table_column(Table, _, Header, _),
    Header \== Key,
    findall(Text, limit(10, member(Text, Keys)), Sample),
    include(has_number(Db:Table, Key, Header), Sample, Known),
    length(Sample, Tried),
    length(Known, Count),
    2 * Count > Tried.

has_number(Table, KeyHeader, ValueHeader, Key) :- lookup_number(Table, KeyHeader, ValueHeader, Key, _).

backward(View, Tails, [Source], [Step|Cased], Cost) :-
    view_option(View, database(Db)),
    memo(View, lookups, Found, findall(Lookup, example_lookup(View, Db, Lookup), Found)),
    member(found(Source, Step, Values), Found),
    (   maplist(begins, Tails, Values)
    ->  Cased = []
    ;   member(Case, [upper_case, lower_case, title_case]),
        maplist(begins_cased(Case), Tails, Values)
    ->  Cased = [Case]
    ),
    % A value of one character is in many outputs by chance.
    ( Values = [Only], string_length(Only, 1) -> Cost = 1.2 ; Cost = 0 ).

begins(Tail, Value) :- string_concat(Value, _, Tail).

begins_cased(Case, Tail, Value) :- call(Case, Value, Cased), begins(Tail, Cased).

example_lookup(View, Db, found(Source, lookup(Table, Key, Header), Values)) :-
    lookup_tables_in(Db),
    current_predicate(Db:table_column/4),
    Db:table_column(Table, _, Key, _),
    \+ view_option(View, filling(Table)),
    known(View, text, Source, Keys),
    Keys = [First|_],
    found(Db, Table, Key, Key, First, _),
    Db:table_column(Table, _, Header, _),
    maplist(lookup(Db:Table, Key, Header), Keys, Values),
    Values \== Keys,
    \+ maplist(==(""), Values).

%!  with_lookups(+Options, :Goal) is semidet.
%
%   Programs that Goal learns or runs as terms find their tables in the module
%   of `database(Db)`. A printed program finds them in its own module.

with_lookups(Options, Goal) :-
    (   option(database(Db), Options)
    ->  option(filling(Table), Options, []),
        lookup_tables_in(Db),
        b_setval(cellogic_lookup_scope, scope(Db, Table)),
        once(Goal),
        b_setval(cellogic_lookup_scope, none)
    ;   once(Goal)
    ).

lookup_tables_in(Db) :- nb_setval(cellogic_lookup_tables, Db).

%!  lookup(:Table, +KeyHeader, +ValueHeader, +Key, -Value) is semidet.
%
%   Value is under ValueHeader in the rows of Table that have Key under
%   KeyHeader: exactly or, if none has, but for case and spacing. Fails where
%   those rows disagree.

lookup(Caller:Table, KeyHeader, ValueHeader, Key, Value) :-
    ( Caller == cellogic_lookups -> nb_current(cellogic_lookup_tables, Db) ; Db = Caller ),
    found(Db, Table, KeyHeader, ValueHeader, Key, Value),
    string(Value).

%!  lookup_number(:Table, +KeyHeader, +ValueHeader, +Key, -Number) is semidet.

lookup_number(Table, KeyHeader, ValueHeader, Key, Number) :-
    lookup(Table, KeyHeader, ValueHeader, Key, Text),
    text_number(Text, Number).

found(Db, Table, KeyHeader, ValueHeader, Key, Value) :-
    (   indexed(Db, Table, KeyHeader-ValueHeader-exact, Exact),
        trie_lookup(Exact, Key, Found)
    ->  true
    ;   indexed(Db, Table, KeyHeader-ValueHeader-loose, Loose),
        key(loose, Key, Plain),
        trie_lookup(Loose, Plain, Found)
    ),
    Value = Found.

key(exact, Key, Key).
key(loose, Key, Plain) :-
    split_string(Key, " \t\r\n\xA0\", "", Words),
    atomics_to_string(Words, Joined),
    lower_case(Joined, Plain).

indexed(Db, Table, How, Trie) :-
    index(Db, Table, How, Trie),
    !.
indexed(Db, Table, KeyHeader-ValueHeader-Match, Trie) :-
    trie_new(Trie),
    forall(( key_value(Db, Table, KeyHeader, ValueHeader, Text, Value), key(Match, Text, Key), Key \== "" ),
           add_entry(Trie, Key, Value)),
    assertz(index(Db, Table, KeyHeader-ValueHeader-Match, Trie)),
    on_release(Db, retractall(index(Db, _, _, _))).

key_value(Db, Table, KeyHeader, ValueHeader, Key, Value) :-
    findall(_, Db:table_column(Table, _, _, _), Cells),
    Cells \== [],
    Row =.. [Table, _|Cells],
    maplist(cell_under(Db, Table, Row), [KeyHeader, ValueHeader], [KeyCell, ValueCell]),
    call(Db:Row),
    cell_as_text(KeyCell, Key),
    cell_as_text(ValueCell, Value).

cell_under(Db, Table, Row, Header, Cell) :-
    once(Db:table_column(Table, Position, Header, _)),
    Argument is Position + 1,
    arg(Argument, Row, Cell).

add_entry(Trie, Key, Value) :-
    (   trie_lookup(Trie, Key, Earlier)
    ->  ( Earlier == Value -> true ; trie_update(Trie, Key, ambiguous) )
    ;   trie_insert(Trie, Key, Value)
    ).

%!  cell_as_text(+Cell, -Text:string) is det.
%
%   Text is a value of the knowledge base as programs read it: ISO for dates and times.

cell_as_text(Cell, Text) :-
    (   float(Cell)
    ->  format(string(Short), "~15g", [Cell]),
        (   sub_string(Short, _, _, _, "e")
        ->  Places is max(0, 14 - floor(log10(abs(Cell)))),
            format(string(Long), "~*f", [Places, Cell]),
            without_zeros(Places, Long, Text)
        ;   Text = Short
        )
    ;   atomic(Cell)
    ->  atom_string(Cell, Text)
    ;   typed_text(Cell, Text)
    ).

without_zeros(Places, Long, Text) :-
    (   Places > 0, string_concat(Shorter, "0", Long)
    ->  Fewer is Places - 1,
        without_zeros(Fewer, Shorter, Text)
    ;   Text = Long
    ).

typed_text(bool(Truth), Text) :- atom_string(Truth, Lower), upper_case(Lower, Text).
typed_text(error(_), "").
typed_text(date(Year, Month, Day), Text) :-
    format(string(Text), "~|~`0t~d~4+-~|~`0t~d~2+-~|~`0t~d~2+", [Year, Month, Day]).
typed_text(time(Hour, Minute, Seconds), Text) :-
    ( integer(Seconds) -> Places = 0, Width = 2 ; Places = 6, Width = 9 ),
    format(string(Text), "~|~`0t~d~2+:~|~`0t~d~2+:~|~`0t~*f~*+", [Hour, Minute, Places, Seconds, Width]).
typed_text(datetime(Year, Month, Day, Hour, Minute, Seconds), Text) :-
    typed_text(date(Year, Month, Day), Date),
    typed_text(time(Hour, Minute, Seconds), Time),
    atomics_to_string([Date, " ", Time], Text).
typed_text(duration(Seconds), Text) :-
    Whole is abs(round(Seconds)),
    Hours is Whole // 3600, Minutes is Whole // 60 mod 60, Rest is Whole mod 60,
    typed_text(time(Hours, Minutes, Rest), Clock),
    ( Seconds < 0 -> string_concat("-", Clock, Text) ; Text = Clock ).
