:- module(cellogic_extract_likeness,
          [ line_likeness/6,            % +Sample, +Positive, +Negative, -Like, -Leaning, -Unlike
            shared_column/2,            % +Examples, -Anchor
            value_norm/2,               % +Examples, -Norm
            value_oddity/4              % +Norm, +Text, +Value, -Oddity
          ]).
:- use_module(library(apply), [foldl/4, maplist/3]).
:- use_module(library(lists), [append/3, max_list/2, member/2, nth1/3, prefix/2]).
:- use_module(library(ordsets), [ord_intersect/2, ord_intersection/2, ord_subtract/3, ord_union/2]).
:- use_module(library(solution_sequences), [limit/2]).
:- use_module('../background/token_patterns', [code_at/3, run_end/4, run_start/4]).
:- use_module(sample).
:- use_module(tokens, [head_tokens/3, label_before/3, whole_occurrence/3]).
:- use_module('../background/cuts', [trim/2]).
:- use_module('../background/letters', [char_class/2]).
:- set_prolog_flag(optimise, true).

/** <module> Which lines and values resemble the examples

This is the evidence from the text that has no example. It ranks the programs
that fit, and is no part of any.
*/

%!  line_likeness(+Sample, +Positive, +Negative, -Like, -Leaning, -Unlike) is det.
%
%   All but Sample are masks. A line that is as near to a negative as to a positive one is in none.

line_likeness(Sample, Positive, Negative, Like, Leaning, Unlike) :-
    sample_lines(Sample, Lines),
    sample_memo(Sample, outlines, Outlines, maplist(outline, Lines, Outlines)),
    masked_outlines(Positive, Outlines, Wanted),
    masked_outlines(Negative, Outlines, Unwanted),
    sort(Outlines, Distinct),
    findall(Outline-Verdict, ( member(Outline, Distinct), verdict(Outline, Wanted, Unwanted, Verdict) ), Verdicts),
    items_mask(judged(Verdicts, like), Outlines, Like),
    items_mask(judged(Verdicts, leaning), Outlines, Leaning),
    items_mask(judged(Verdicts, unlike), Outlines, Unlike).

judged(Verdicts, Wanted, Outline) :- memberchk(Outline-Verdict, Verdicts), Verdict == Wanted.

masked_outlines(Mask, Outlines, Distinct) :-
    findall(Outline, limit(60, ( mask_index(Mask, Index), nth1(Index, Outlines, Outline) )), Found),
    sort(Found, Distinct).

verdict(Outline, Wanted, Unwanted, Verdict) :-
    foldl(nearer(Outline), Wanted, 0, Near),
    foldl(nearer(Outline), Unwanted, 0, Far),
    (   Near >= 0.6, ( Near > Far + 0.15 ; Near > 0.999, Far < 0.999 ) -> Verdict = like
    ;   ( Near < 0.35 ; Near < 0.6, Far >= 0.6, Far > Near + 0.15 ) -> Verdict = unlike
    ;   Near > Far -> Verdict = leaning
    ;   Verdict = unclear
    ).

% Half for how the lines begin, and half for the pairs of neighboring tokens that they share.
nearer(outline(Pairs, Start), outline(OtherPairs, OtherStart), Best0, Best) :-
    agreement(Start, OtherStart, 0, Same, Longest),
    Shared is 2 * popcount(Pairs /\ OtherPairs) / (popcount(Pairs) + popcount(OtherPairs)),
    Best is max(Best0, (Same / Longest + Shared) / 2).

agreement([Kind|Kinds], [Kind|Others], Count, Same, Longest) :- !,
    Next is Count + 1,
    agreement(Kinds, Others, Next, Same, Longest).
agreement(Kinds, Others, Same, Same, Longest) :-
    length(Kinds, Left), length(Others, Right),
    Longest is Same + max(Left, Right).

% A line's tokens as small integers, with a phrase, and a number, as one token each.
outline(Line, outline(Pairs, Start)) :-
    head_tokens(Line, 160, Tokens),
    ( Tokens = [blanks-Indent|Rest] -> true ; Indent = "", Rest = Tokens ),
    kinds(Rest, Kinds),
    term_hash(Indent, Hash),
    foldl(with_pair, Kinds, 0-0, _-Pairs0),
    Pairs is Pairs0 \/ 1 << (Hash mod 251),
    length(Start0, 7),
    ( prefix(Start0, Kinds) -> Start = Start0 ; Start = Kinds ).

with_pair(Kind, Before-Pairs0, Kind-Pairs) :- Pairs is Pairs0 \/ 1 << ((Before * 37 + Kind * 101) mod 251).

kinds([], [4]).
kinds([Class-String|Tokens], Kinds) :-
    (   Tokens = [_-Joiner, Class-_|Rest], joins(Class, Joiner)
    ->  kinds([Class-String|Rest], Kinds)
    ;   code_part(Class, Tokens, Rest)
    ->  kinds([Class-String|Rest], Kinds)
    ;   Class == letters, prose_sign(Tokens, Rest)
    ->  kinds([Class-String|Rest], Kinds)
    ;   ( String == " " ; Class == blanks, Tokens == [] )
    ->  kinds(Tokens, Kinds)
    ;   Class == blanks, Tokens = [sign-"|"|_]
    ->  kinds(Tokens, Kinds)
    ;   String == "|", Tokens = [blanks-_|Rest]
    ->  kinds([Class-String|Rest], Kinds)
    ;   String == "-", Tokens = [digits-_|_]
    ->  kinds(Tokens, Kinds)
    ;   Class == sign, Tokens = [_-String|_]
    ->  kinds(Tokens, Kinds)
    ;   ( memberchk(Class-Kind, [letters-1, digits-2, blanks-3]) -> true ; string_code(1, String, Kind) ),
        Kinds = [Kind|Others],
        kinds(Tokens, Others)
    ).

% Letters and digits that touch, or that a hyphen joins, are one code.
code_part(Class, Tokens, Rest) :-
    ( Tokens = [sign-"-", Next-_|Rest] -> true ; Tokens = [Next-_|Rest] ),
    memberchk(Class, [letters, digits]),
    memberchk(Next, [letters, digits]).

% Punctuation such as names and sentences have, which says nothing of a line's layout.
prose_sign([sign-Sign|Rest], Rest) :-
    memberchk(Sign, [",", "."]),
    ( Rest = [Class-Next|_] -> ( Next == " " ; Class == sign, Sign == "." ) ; true ).
prose_sign([blanks-" ", sign-"&"|Rest], Rest).

joins(letters, Joiner) :- memberchk(Joiner, [" ", "-", "'", "_", ".", "&"]).
joins(digits, Joiner) :- memberchk(Joiner, [",", "."]).

%!  value_norm(+Examples, -Norm) is det.
%
%   Norm is what the values of Examples, a list of Text-Value, have in common.

value_norm(Examples, norm(Always, Ever, Longest, around(Lefts, Rights, Anchors), Whole)) :-
    ( forall(member(Text-Value, Examples), whole_occurrence(Value, Text, _)) -> Whole = true ; Whole = false ),
    findall(Traits, ( member(_-Value, Examples), traits(Value, Traits) ), Each),
    ord_intersection(Each, Always),
    ord_union(Each, Ever),
    findall(Length, ( member(_-Value, Examples), string_length(Value, Length) ), Lengths),
    max_list(Lengths, Longest),
    shared_edges(left, Examples, Lefts),
    shared_edges(right, Examples, Edges),
    ( Edges == [gap], next_column(Examples, Column) -> Rights = padded_to(Column) ; Rights = Edges ),
    findall(Anchor, shared_anchor(Examples, Anchor), Anchors).

% Examples with different neighbors may still agree that none is cut out of a run of words.
shared_edges(Side, Examples, Shared) :-
    findall(Edges, ( member(Text-Value, Examples), edges(Side, Text, Value, Edges) ), Each),
    ord_intersection(Each, Common),
    (   Common == [], \+ ( member(Edges, Each), Edges == [1-letter] )
    ->  Shared = no_word
    ;   Shared = Common
    ).

next_column([Text-Value|Examples], Column) :-
    anchored(reaches(Column), Text, Value),
    forall(member(Line-Other, Examples), anchored(reaches(Column), Line, Other)).

shared_anchor(Examples, Columns) :- findall(Column, shared_column(Examples, Column), Columns), Columns \== [].
shared_anchor(Examples, [label(Label)]) :-
    Examples = [Text-Value, _|_],
    once(( sub_string(Text, From, _, _, Value), label_before(Text, From, Label),
           forall(member(Line-Other, Examples), anchored(label(Label), Line, Other)) )).

anchored(starts(Column), Text, Value) :- sub_string(Text, Column, _, _, Value).
anchored(ends(Column), Text, Value) :- sub_string(Text, From, Length, _, Value), Column is From + Length.
anchored(reaches(Column), Text, Value) :- anchored(ends(To), Text, Value), run_end(blanks, Text, To, Column).
anchored(label(Label), Text, Value) :-
    sub_string(Text, From, _, _, Value),
    sub_string(Text, 0, From, _, Before),
    once(sub_string(Before, _, _, _, Label)),
    label_before(Text, From, Label).

%!  shared_column(+Examples, -Anchor) is nondet.
%
%   Anchor is starts(Column) or ends(Column) for all the values, and padding brought them there.

shared_column([Text-Value, Second|Examples], Anchor) :-
    member(Anchor, [starts(Column), ends(Column)]),
    once(( anchored(Anchor, Text, Value),
           forall(member(Line-Other, [Second|Examples]), anchored(Anchor, Line, Other)),
           padded([Text-Value, Second|Examples], Column) )).

padded(Examples, Column) :-
    member(Line-_, Examples),
    sub_string(Line, 0, Column, _, Before),
    \+ sub_string(Before, _, _, _, "\n"),
    run_end(blanks, Before, 0, Indent),
    sub_string(Before, Indent, _, 0, Bare),
    sub_string(Bare, _, _, _, "  ").

%!  value_oddity(+Norm, +Text, +Value, -Oddity) is det.
%
%   Oddity is `alien` for a value that is badly cut, `other` for another kind of value in the
%   examples' place, `misplaced` for one with other neighbors than they have, `unusual`, or `usual`.

value_oddity(norm(Always, Ever, Longest, Around, Whole), Text, Value, Oddity) :-
    traits(Value, Traits),
    ord_subtract(Always, Traits, Lost),
    ord_subtract(Traits, Ever, New),
    findall(x, ( misplaced(Around, Text, Value) ; runs_on(Ever, New) ), Faults),
    (   (   Faults = [_, _|_]
        ;   member(Trait, New), divides(Trait, Longest), \+ trim(Text, Value)
        ;   Whole == true, sub_string(Text, _, _, _, Value), \+ whole_occurrence(Value, Text, _)
        )
    ->  Oddity = alien
    ;   another_kind(Always, Lost, New)
    ->  ( Faults == [], \+ trim(Text, Value), \+ memberchk(space, New) -> Oddity = other ; Oddity = alien )
    ;   Faults \== []
    ->  Oddity = misplaced
    ;   ( Lost \== [] ; New \== [] ; string_length(Value, Length), Length > 3 * Longest + 5 )
    ->  Oddity = unusual
    ;   Oddity = usual
    ).

another_kind(Always, Lost, _) :-
    memberchk(digit, Lost),
    ( memberchk(first(digit), Always) ; \+ memberchk(letter, Always) ).
another_kind(_, Lost, _) :- ( memberchk(letter, Lost) ; memberchk(sign(0'@), Lost) ).
another_kind(Always, _, New) :- memberchk(letter, New), memberchk(digit, Always).

% The examples are single words and this has taken in a number, or they are numbers and this has taken in more.
runs_on(Ever, New) :- memberchk(space, New), once(( memberchk(digit, New) ; Ever == [digit, first(digit)] )).

divides(gap, _).
divides(unbalanced, _).
divides(sign(Code), _) :- memberchk(Code, `<>|`).
divides(sign(0'=), Longest) :- Longest < 20.            % a longer value is free text

misplaced(around(Lefts, Rights, Anchors), Text, Value) :-
    (   strays(left, Lefts, Text, Value)
    ;   strays(right, Rights, Text, Value)
    ;   member(Choices, Anchors), \+ ( member(Anchor, Choices), anchored(Anchor, Text, Value) )
    ).

strays(right, padded_to(Column), Text, Value) :- !,     % a value that fills its column has no gap after it
    strays(right, [gap], Text, Value),
    \+ anchored(reaches(Column), Text, Value).
strays(Side, Usual, Text, Value) :-
    Usual \== [],
    edges(Side, Text, Value, Edges),
    ( Usual == no_word -> Edges == [1-letter] ; \+ ord_intersect(Usual, Edges) ).

traits(Value, Traits) :-
    ( sub_string(Value, 0, 200, _, Start) -> true ; Start = Value ),
    string_codes(Start, All),
    sort(All, Codes),
    All = [First|_],
    char_class(First, Class),
    maplist(code_trait, Codes, Plain),
    findall(Trait, structure_trait(Value, Codes, Trait), Others),
    append([first(Class)|Others], Plain, Found),
    sort(Found, Traits).

code_trait(Code, Trait) :-
    char_class(Code, Class),
    ( Class == other -> Trait = sign(Code) ; ( Class == upper ; Class == lower ) -> Trait = letter ; Trait = Class ).

structure_trait(Value, Codes, gap) :- once(( memberchk(0'\t, Codes) ; sub_string(Value, _, _, _, "  ") )).
structure_trait(_, Codes, unbalanced) :-
    member(Open-Close, [0'(-0'), 0'[-0']]),
    ( memberchk(Open, Codes) -> \+ memberchk(Close, Codes) ; memberchk(Close, Codes) ).
structure_trait(Value, Codes, unbalanced) :-
    memberchk(0'", Codes), split_string(Value, "\"", "", Parts), length(Parts, Count), Count mod 2 =:= 0.

% What stands beside Value in Text. A value may occur more than once, and any of its places will do.
edges(Side, Text, Value, Edges) :-
    findall(Edge, limit(5, ( sub_string(Text, From, Length, _, Value), edge(Side, Text, From, Length, Edge) )), Found),
    sort(Found, Edges).

edge(left, Text, From, _, Edge) :-
    run_start(blanks, Text, From, Place),
    Width is From - Place,
    beside(Text, Place, Width, From, Edge).
edge(right, Text, From, Length, Edge) :-
    To is From + Length,
    run_end(blanks, Text, To, End),
    Place is End + 1, Width is End - To, Next is To + 1,
    beside(Text, Place, Width, Next, Edge).

beside(Text, Place, Width, Next, Edge) :-
    (   \+ code_at(Place, Text, _) -> Edge = end
    ;   ( Width > 1 ; code_at(Next, Text, 0'\t) ) -> Edge = gap
    ;   code_at(Place, Text, Code), code_trait(Code, Trait), Edge = Width-Trait
    ).
