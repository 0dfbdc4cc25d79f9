:- module(cellogic_entities,
          [ explains/3,                 % :Goal, +Values, +Wanted
            overlaps/3,                 % :Goal, +Values, +Wanted
            example/4,                  % +Values, +Wanted, -Value, -Output
            sample/3,                   % +Count, +Values, -Sample
            spelling_key/2,             % +Text, -Key
            all_digits/1,               % +Text
            hex_number/2,               % +Text, -Number
            without/3,                  % +Characters, +Text, -Rest
            pieces/4,                   % +Text, +Separators, +Padding, -Pieces
            cut_at_first/4,             % +Mark, +Text, -Before, -After
            around_last/4               % +Marks, +Text, -Before, -After
          ]).
:- encoding(utf8).
:- use_module(library(lists), [last/2, memberchk/2]).
:- reexport(strings, [has_any/2, has_digit/1, joined/3]).
:- set_prolog_flag(optimise, true).

/** <module> What the readers of names, contacts and web addresses have in common */

:- meta_predicate explains(2, +, +), overlaps(2, +, +).

%!  explains(:Goal, +Values, +Wanted) is semidet.
%
%   On each example, Goal gives text that stands in the output as a word of its own,
%   in any case. A table of codes is large enough to match parts of words by chance.

explains(Goal, Values, Wanted) :- on_examples(Wanted, Values, Goal, stands_in, false).

%!  overlaps(:Goal, +Values, +Wanted) is semidet.
%
%   On each example, Goal gives text from which some of the output could be cut.

overlaps(Goal, Values, Wanted) :- on_examples(Wanted, Values, Goal, shares_text, false).

on_examples([], _, _, _, true).
on_examples([Output|Outputs], [Value|Values], Goal, Test, Seen) :-
    (   call(Goal, Value, Text), Text \== ""
    ->  string_lower(Text, Part),
        string_lower(Output, Whole),
        call(Test, Part, Whole),
        on_examples(Outputs, Values, Goal, Test, true)
    ;   ( Output == "" ; call(Goal, Value, "") )
    ->  on_examples(Outputs, Values, Goal, Test, Seen)
    ).

stands_in(Part, Whole) :-
    sub_string(Whole, Before, Length, _, Part),
    End is Before + Length,
    word_edge(Whole, Before),
    word_edge(Whole, End),
    !.

word_edge(Text, Place) :-
    \+ ( Place > 0,
         string_code(Place, Text, Left),
         Next is Place + 1,
         string_code(Next, Text, Right),
         code_type(Left, alnum), code_type(Right, alnum) ).

shares_text(Part, Whole) :-
    (   sub_string(Whole, _, _, _, Part)
    ;   string_length(Whole, Length), Length > 1, sub_string(Part, _, _, _, Whole)
    ),
    !.

%!  example(+Values, +Wanted, -Value, -Output) is nondet.

example([Value|_], [Output|_], Value, Output).
example([_|Values], [_|Outputs], Value, Output) :- example(Values, Outputs, Value, Output).

%!  sample(+Count, +Values, -Sample) is det.
%
%   Sample holds the first Count of Values that are text and not blank.

sample(Count, [Value|Values], Sample) :-
    Count > 0,
    !,
    (   string(Value), Value \== ""
    ->  Sample = [Value|Rest], Left is Count - 1
    ;   Sample = Rest, Left = Count
    ),
    sample(Left, Values, Rest).
sample(_, _, []).

%!  spelling_key(+Text, -Key:atom) is det.
%
%   Key is Text in small letters, without spaces and punctuation. tools/entity_facts.py makes the same keys.

spelling_key(Text, Key) :-
    string_lower(Text, Lower),
    split_string(Lower, " \t\xA0\.,'’()&/_-", "", Parts),
    atomic_list_concat(Parts, Key).

%!  all_digits(+Text) is semidet.

all_digits(Text) :- Text \== "", split_string(Text, "", "0123456789", [""]).

%!  without(+Characters, +Text, -Rest) is det.

without(Characters, Text, Rest) :-
    split_string(Text, Characters, "", Parts),
    atomics_to_string(Parts, Rest).

%!  pieces(+Text, +Separators, +Padding, -Pieces) is det.
%
%   As split_string/4, without the empty pieces.

pieces(Text, Separators, Padding, Pieces) :-
    split_string(Text, Separators, Padding, All),
    ( memberchk("", All) -> not_empty(All, Pieces) ; Pieces = All ).

not_empty([], []).
not_empty([Piece|All], Pieces) :-
    ( Piece == "" -> Pieces = Rest ; Pieces = [Piece|Rest] ),
    not_empty(All, Rest).

%!  cut_at_first(+Mark, +Text, -Before, -After) is det.
%
%   Where Text has no Mark, all of it is Before.

cut_at_first(Mark, Text, Before, After) :-
    (   sub_string(Text, Start, _, Left, Mark)
    ->  sub_string(Text, 0, Start, _, Before),
        sub_string(Text, _, Left, 0, After)
    ;   Before = Text, After = ""
    ).

%!  around_last(+Marks, +Text, -Before, -After) is semidet.
%
%   Text is cut at the last of its characters that is one of Marks.

around_last(Marks, Text, Before, After) :-
    split_string(Text, Marks, "", [_, Second|More]),
    last([Second|More], Last),
    string_length(Last, Length),
    Cut is Length + 1,
    sub_string(Text, 0, _, Cut, Before),
    After = Last.

%!  hex_number(+Text, -Number) is semidet.

hex_number(Text, Number) :-
    Text \== "",
    split_string(Text, "", "0123456789abcdefABCDEF", [""]),
    string_concat("0x", Text, Literal),
    number_string(Number, Literal).
