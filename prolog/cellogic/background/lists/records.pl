:- module(cellogic_cell_records,
          [ value_for/3,                % +Key, +Text, -Value
            nested_value/3,             % +Path, +Text, -Value
            nested_items/3,             % +Path, +Text, -Items
            csv_field/4                 % +Separator, +N, +Text, -Field
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [append/3, last/2, member/2, memberchk/2, nth1/3]).
:- use_module(library(solution_sequences), [limit/2]).
:- use_module('../../synthesis/registry').
:- use_module('../editing/evidence').
:- use_module('../strings').
:- use_module('../encodings/escapes', [unescaped//1]).
:- background(lists).
:- set_prolog_flag(optimise, true).

/** <module> Records inside a cell: JSON, key=value text, CSV and nested lists

One tolerant grammar reads JSON, printed dictionaries and `{{a, b}, {c}}`. Unlike
library(http/json), it keeps a number as it was written, so 1.50 stays "1.50".
*/

primitive(value_for(Key), [text], text, 1.6, ["the value of", quoted(Key), "in", input]).
primitive(nested_value(Path), [text], text, 1.2, ["the value at"|Words]) :- path_english(Path, Words).
primitive(nested_items(Path), [text], list(text), 1.6, English) :-
    ( Path == [] -> English = ["the items of", input] ; English = ["the items at"|Words], path_english(Path, Words) ).
primitive(csv_field(Separator, N), [text], text, 2, ["field", N, "of", input, "read as CSV with", quoted(Separator)]).

path_english(Path, [quoted(Text), "in", input]) :- ( ground(Path), is_list(Path) -> joined(".", Path, Text) ; true ).

%!  value_for(+Key, +Text, -Value) is semidet.
%
%   Value follows `Key=` or `Key:`, wherever in Text that stands. It is quoted, or
%   it runs to the next of `;&|`, a comma that is not inside a number, or the next key.

value_for(Key, Text, Value) :-
    sub_string(Text, Start, _, Left, Key),
    \+ ( string_code(Start, Text, Before), key_code(Before) ),
    sub_string(Text, _, Left, 0, After),
    string_codes(After, Codes),
    phrase(( blanks, [Sign], { memberchk(Sign, `=:`) }, assigned(Found) ), Codes, _),
    !,
    string_codes(Written, Found),
    trimmed(Written, Value).

key_code(Code) :- ( alphanumeric(Code) -> true ; memberchk(Code, `_-.`) ).

assigned(Codes) --> blanks, quoted(Codes), !.
assigned(Codes) --> bare_value(Codes).

bare_value([0',, A, B, C|Codes]) --> ",", [A, B, C], { digits([A, B, C]) }, !, bare_value(Codes).
bare_value([]) --> [Code], { memberchk(Code, `,;&|\n\r\t`) }, !.
bare_value([]) --> " ", word(_), ( "=" ; ": " ), !.
bare_value([Code|Codes]) --> [Code], !, bare_value(Codes).
bare_value([]) --> [].

digits(Codes) :- forall(member(Code, Codes), between(0'0, 0'9, Code)).

blanks --> [Code], { Code =< 0'\s }, !, blanks.
blanks --> [].

quoted(Codes) --> [Quote], { Quote =:= 0'" ; Quote =:= 0'\' }, !, quoted(Quote, Codes).

quoted(Quote, []) --> [Quote], !.
quoted(Quote, [Code|Codes]) --> ( unescaped(Code) -> [] ; [Code] ), quoted(Quote, Codes).

%!  nested_value(+Path, +Text, -Value) is semidet.
%!  nested_items(+Path, +Text, -Items) is semidet.
%
%   Path holds keys, and places that count from 1, or from -1 at the end. Fails on a JSON null.

nested_value(Path, Text, Value) :- tree(Text, Tree), at(Path, Tree, leaf(Value)).

nested_items(Path, Text, Items) :- tree(Text, Tree), at(Path, Tree, node(Children)), maplist(leaf, Children, Items).

leaf(_-leaf(Text), Text).

at([], Tree, Tree).
at([Step|Path], node(Children), Found) :-
    (   integer(Step)
    ->  ( Step > 0 -> Place = Step ; length(Children, Length), Place is Length + Step + 1, Place > 0 ),
        nth1(Place, Children, _-Child)
    ;   memberchk(Step-Child, Children)
    ),
    at(Path, Child, Found).

% A tree is leaf(Text), null or node(Children). A child is Key-Tree, and its Key is `none` in a list.
tree(Text, Tree) :- string_codes(Text, Codes), phrase(( blanks, node(Tree), blanks ), Codes).

node(node(Children)) -->
    [Open], { closer(Open, Close) }, blanks,
    ( [Close] -> { Children = [] } ; children(Close, Children) ).

closer(0'{, 0'}).
closer(0'[, 0']).
closer(0'(, 0')).

children(Close, [Child|Children]) -->
    child(Close, Child), blanks,
    ( [Close] -> { Children = [] } ; ",", blanks, children(Close, Children) ).

child(0'}, Key-Tree) -->
    ( quoted(Codes) -> [] ; word(Codes) ), blanks, ":", !,
    { string_codes(Key, Codes) }, blanks, value(Tree).
child(_, none-Tree) --> value(Tree).

word([Code|Codes]) --> [Code], { key_code(Code) }, ( word(Codes) -> [] ; { Codes = [] } ).

value(leaf(Text)) --> quoted(Codes), !, { string_codes(Text, Codes) }.
value(Tree) --> opens, !, node(Tree).
value(Tree) -->
    bare_item(Codes),
    { string_codes(Written, Codes), trimmed(Written, Text), ( Text == "null" -> Tree = null ; Tree = leaf(Text) ) }.

opens, [Open] --> [Open], { closer(Open, _) }.

bare_item([Code|Codes]) --> [Code], { Code =\= 0',, \+ closer(_, Code) }, !, bare_item(Codes).
bare_item([]) --> [].

%!  csv_field(+Separator, +N, +Text, -Field) is semidet.
%
%   A quoted field may hold Separator, and a doubled quote stands for one.

csv_field(Separator, N, Text, Field) :- integer(N), N > 0, csv_fields(Separator, Text, Fields), nth1(N, Fields, Field).

csv_fields(Separator, Text, Fields) :- split_string(Text, Separator, "", Parts), rejoined(Parts, Separator, Fields).

rejoined([], _, []).
rejoined([Part|Parts], Separator, [Field|Fields]) :-
    trimmed(Part, Bare),
    (   sub_string(Bare, 0, 1, _, "\"")
    ->  quoted_parts([Part|Parts], 0, Taken, Rest),
        joined(Separator, Taken, Whole), trimmed(Whole, Quoted),
        sub_string(Quoted, _, 1, 0, "\""),
        sub_string(Quoted, 1, _, 1, Inside),
        replaced("\"\"", "\"", Inside, Field)
    ;   Field = Bare, Rest = Parts
    ),
    rejoined(Rest, Separator, Fields).

quoted_parts([Part|Parts], Quotes0, [Part|Taken], Rest) :-
    split_string(Part, "\"", "", [_|Stretches]),
    length(Stretches, Count),
    Quotes is Quotes0 + Count,
    ( Quotes mod 2 =:= 0 -> Taken = [], Rest = Parts ; quoted_parts(Parts, Quotes, Taken, Rest) ).

                 /*******************************
                 *           PROPOSALS          *
                 *******************************/

forward(text, Values, Wanted, Step, Cost) :-
    shown(Values, Wanted, Examples),
    changed_example(Examples, Input, Output),
    string_lower(Output, Lower),
    limit(60, record_step(Input, Lower, Values, Step, Cost)),
    ( Step = nested_items(_) -> true ; gives_pieces(Step, Examples, _) ).

record_step(Input, Output, _, Step, Cost) :-
    tree(Input, Tree),
    path(Tree, Path, Found, Cost),
    (   Found = leaf(Value)
    ->  string_lower(Value, Lower), contains(Output, Lower), Step = nested_value(Path)
    ;   Found = node([none-leaf(_)|_]), Cost < 1, Step = nested_items(Path)
    ).
record_step(Input, Output, Values, value_for(Key), Cost) :-
    split_string(Input, "=:", " ", Parts),
    append(Fronts, [_], Parts),
    findall(Name, ( member(Front, Fronts), final_key(Front, Name) ), Names),
    sort(Names, Keys),
    member(Key, Keys),
    value_for(Key, Input, Value), string_lower(Value, Lower), contains(Output, Lower),
    naming_cost(Key, Values, Naming),
    Cost is max(0, Naming - 2).
record_step(Input, Output, Values, csv_field(Separator, N), Cost) :-
    once(( member(Value, Values), has_any(Value, "\"") )),
    member(Separator, [",", ";", "\t", "|"]),
    csv_fields(Separator, Input, Fields),
    Fields = [_, _|_],
    nth1(N, Fields, Field),
    Field \== "", string_lower(Field, Lower), contains(Output, Lower),
    Cost is log(N) / 5.

path(Tree, [], Tree, 0).
path(node(Children), [Step|Path], Found, Cost) :-
    length(Children, Length),
    nth1(Place, Children, Key-Child),
    (   Key \== none -> Step = Key, Own = 0.1
    ;   Step = Place, Own is 0.3 + log(Place) / 3
    ;   Step is Place - Length - 1, Step >= -2, Own is 0.2 - 0.4 * Step
    ),
    path(Child, Path, Found, Deeper),
    Cost is Own + Deeper.

final_key(Front, Key) :-
    split_string(Front, " \t\n,;&|?<([{", "", Words),
    last(Words, Key),
    string_codes(Key, [First|Codes]),
    \+ digits([First]),
    forall(member(Code, [First|Codes]), key_code(Code)).
