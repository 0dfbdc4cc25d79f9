:- module(cellogic_layout,
          [ padded_text/5,              % +Side, +Width, +Character, +Text, -Padded
            truncated_text/5,           % +Limit, +Keep, +Mark, +Text, -Short
            truncated_at_word/4,        % +Limit, +Mark, +Text, -Short
            masked_text/6,              % +Kind, +First, +Last, +Mark, +Text, -Masked
            grouped_text/5,             % +From, +Size, +Separator, +Text, -Grouped
            tally_of/3                  % +Mark, +Count, -Tally
          ]).
:- encoding(utf8).
:- use_module(library(apply), [include/3, maplist/3]).
:- use_module(library(lists), [last/2, member/2, memberchk/2, min_list/2, nth0/3, reverse/2]).
:- use_module(library(pairs), [pairs_keys_values/3]).
:- use_module('../../synthesis/registry').
:- use_module('../letters', [char_class/2]).
:- use_module(ends, [strip_characters/4]).
:- use_module(evidence).
:- use_module('../strings').
:- background(editing).
:- set_prolog_flag(optimise, true).

/** <module> Padding, truncating, masking and grouping */

primitive(padded_text(Side, Width, Character), [text], text, 2,
          [input, "padded to", Width, "characters with", quoted(Character), "on", Words]) :- spoken(Side, Words).
primitive(truncated_text(Limit, Keep, Mark), [text], text, 3,
          [input, "cut to", Keep, "characters and", quoted(Mark), "where it has more than", Limit]).
primitive(truncated_at_word(Limit, Mark), [text], text, 4,
          [input, "cut to the words within", Limit, "characters and", quoted(Mark), "where it has more"]).
primitive(masked_text(Kind, First, Last, Mark), [text], text, 2,
          [input, "with", quoted(Mark), "for its", Words, "but the first", First, "and the last", Last]) :-
    spoken(Kind, Words).
primitive(grouped_text(From, Size, Separator), [text], text, 2.8,
          [input, "with", quoted(Separator), "after every", Size, "characters from", Words]) :- spoken(From, Words).
primitive(tally_of(Mark), [number], text, 2.5, [quoted(Mark), "repeated as often as", input]).

%!  padded_text(+Side, +Width, +Character, +Text, -Padded) is semidet.
%
%   Side is `the_left`, `the_right`, `both_sides`, or `both_sides_left_first`, where an odd
%   character goes to the left. A longer text is kept whole. Zeros go after a minus sign,
%   and are not put before a word such as "n/a".

padded_text(Side, Width, Character, Text, Padded) :-
    integer(Width),
    Text \== "",
    ( Character == "0" -> holds_figures(Text) ; true ),
    string_length(Text, Length),
    Missing is max(0, Width - Length),
    left_share(Side, Missing, Left),
    Right is Missing - Left,
    repeated(Character, Left, Before),
    repeated(Character, Right, After),
    (   Character == "0", string_concat("-", Digits, Text)
    ->  atomics_to_string([-, Before, Digits, After], Padded)
    ;   atomics_to_string([Before, Text, After], Padded)
    ).

holds_figures(Text) :- ( has_digit(Text) -> true ; split_string(Text, "", "abcdefABCDEF", [""]) ).

left_share(the_left, Missing, Missing).
left_share(the_right, _, 0).
left_share(both_sides, Missing, Left) :- Left is Missing // 2.
left_share(both_sides_left_first, Missing, Left) :- Left is (Missing + 1) // 2.

%!  truncated_text(+Limit, +Keep, +Mark, +Text, -Short) is semidet.
%!  truncated_at_word(+Limit, +Mark, +Text, -Short) is semidet.

truncated_text(Limit, Keep, Mark, Text, Short) :-
    integer(Limit),
    string_length(Text, Length),
    ( Length =< Limit -> Short = Text ; sub_string(Text, 0, Keep, _, Start), string_concat(Start, Mark, Short) ).

truncated_at_word(Limit, Mark, Text, Short) :-
    integer(Limit),
    string_length(Text, Length),
    (   Length =< Limit
    ->  Short = Text
    ;   findall(Place, ( between(1, Limit, Place), sub_string(Text, Place, 1, _, " ") ), Places),
        last([Limit|Places], Keep),
        truncated_text(Limit, Keep, Mark, Text, Short)
    ).

%!  masked_text(+Kind, +First, +Last, +Mark, +Text, -Masked) is semidet.
%
%   Kind is `characters`, `letters_and_digits`, `digits` or `characters_before_the_at_sign`.
%   Fails where nothing would be hidden, so that a short secret is not shown whole.

masked_text(characters_before_the_at_sign, First, Last, Mark, Text, Masked) :-
    !,
    around_first("@", Text, Mailbox, Domain),
    masked_text(characters, First, Last, Mark, Mailbox, Hidden),
    atomics_to_string([Hidden, @, Domain], Masked).
masked_text(Kind, First, Last, Mark, Text, Masked) :-
    integer(First), integer(Last),
    string_code(1, Mark, Cover),
    string_codes(Text, Codes),
    include(maskable(Kind), Codes, Maskable),
    length(Maskable, Count),
    End is Count - Last,
    End > First,
    covered(Codes, Kind, 0, First, End, Cover, Covered),
    string_codes(Masked, Covered).

maskable(characters, _).
maskable(letters_and_digits, Code) :- alphanumeric(Code).
maskable(digits, Code) :- char_class(Code, digit).

covered([], _, _, _, _, _, []).
covered([Code|Codes], Kind, Place, Start, End, Cover, [New|Rest]) :-
    (   maskable(Kind, Code)
    ->  ( Place >= Start, Place < End -> New = Cover ; New = Code ),
        Next is Place + 1
    ;   New = Code, Next = Place
    ),
    covered(Codes, Kind, Next, Start, End, Cover, Rest).

%!  grouped_text(+From, +Size, +Separator, +Text, -Grouped) is semidet.
%
%   From is `the_left` or `the_right`. Separators that Text has already are set anew.

grouped_text(From, Size, Separator, Text, Grouped) :-
    integer(Size), Size > 0,
    replaced(Separator, "", Text, Bare),
    string_length(Bare, Length),
    ( From == the_left -> First = Size ; From == the_right, First is (Length - 1) mod Size + 1 ),
    groups(Bare, 0, First, Size, Length, Groups),
    joined(Separator, Groups, Grouped).

groups(Text, Start, First, Size, Length, [Group|Groups]) :-
    Next is Start + First,
    (   Next >= Length
    ->  sub_string(Text, Start, _, 0, Group), Groups = []
    ;   sub_string(Text, Start, First, _, Group), groups(Text, Next, Size, Size, Length, Groups)
    ).

%!  tally_of(+Mark, +Count, -Tally) is semidet.

tally_of(Mark, Count, Tally) :- integer(Count), Count >= 0, repeated(Mark, Count, Tally).

                 /*******************************
                 *           PROPOSALS          *
                 *******************************/

forward(text, Values, Wanted, Step, Cost) :-
    shown(Values, Wanted, Examples),
    changed_example(Examples, Input, Output),
    layout_step(Input, Output, Examples, Step, Cost),
    edits(Step, Examples, _).
forward(number, Values, Wanted, tally_of(Mark), 0) :-
    shown(Values, Wanted, Examples),
    changed_example(Examples, _, Output),
    sub_string(Output, 0, 1, _, Mark),
    split_string(Output, "", Mark, [""]),
    gives_outputs(tally_of(Mark), Examples).

layout_step(Input, Output, Examples, padded_text(Side, Width, Character), Cost) :-
    around_first(Input, Output, _, _),
    % The shortest input shows the most padding.
    findall(Length-(In-Out), ( member(example(In, Out, _), Examples), string_length(In, Length) ), Keyed),
    keysort(Keyed, [Shortest-(Value-Whole)|_]),
    around_first(Value, Whole, Before, After),
    filler(Character, Own),
    run_length(Before, Character, last, Left),
    run_length(After, Character, first, Right),
    (   Left > 0, Side = the_left, Added = Left
    ;   Right > 0, Side = the_right, Added = Right
    ;   Left > 0, Right > 0, member(Side, [both_sides, both_sides_left_first]), Added is Left + Right
    ),
    Width is Shortest + Added,
    % Zeros after a whole number are likelier to be a change of scale.
    ( Character == "0", Right > 0, marks(Value, "") -> Cost = 3 ; padding_cost(Character, Added, Own, Cost) ).
layout_step(Input, Output, _, Step, Cost) :-
    member(Mark, ["...", "…", " ...", " …", ".."]),
    string_concat(Start, Mark, Output),
    string_concat(Start, Cut, Input),
    string_length(Start, Keep), string_length(Output, Length),
    (   member(Limit, [Keep, Length]), Step = truncated_text(Limit, Keep, Mark), Cost = 0
    ;   sub_string(Cut, 0, 1, _, " "),
        Most is Keep + 12,
        between(Keep, Most, Limit),
        Step = truncated_at_word(Limit, Mark),
        ( Limit mod 5 =:= 0 -> Cost = 0 ; Cost = 1 )
    ).
layout_step(Input, Output, _, masked_text(characters_before_the_at_sign, First, Last, Mark), Cost) :-
    around_first("@", Input, Mailbox, Domain),
    around_first("@", Output, Hidden, Domain),
    layout_step(Mailbox, Hidden, [], masked_text(characters, First, Last, Mark), Own),
    Cost is Own - 1.5.
layout_step(Input, Output, _, masked_text(Kind, First, Last, Mark), Cost) :-
    string_length(Input, Length), string_length(Output, Length),
    member(Mark, ["*", "X", "x", "#", "•", "●"]),
    has_any(Output, Mark),
    string_code(1, Mark, Cover),
    member(Kind-Own, [letters_and_digits-0, characters-0.3, digits-0.6]),
    string_codes(Input, Olds), string_codes(Output, News), pairs_keys_values(Pairs, Olds, News),
    findall(New, ( member(Old-New, Pairs), maskable(Kind, Old) ), Codes),
    findall(Place, nth0(Place, Codes, Cover), [First|Places]),
    last([First|Places], Final),
    length(Codes, Count),
    Last is Count - Final - 1,
    Cost is Own + 0.7 * (sign(First) + sign(Last)).
layout_step(Input, Output, _, grouped_text(From, Size, Separator), Cost) :-
    member(Separator, [" ", "-", ":", ".", ",", ", ", "/", "_", "|"]),
    split_at(Separator, Output, [First, Second|Groups]),
    string_length(Input, Length), string_length(Output, Longer), Longer > Length,
    member(From-Group-Own, [the_left-First-0, the_right-Second-0.7]),
    string_length(Group, Size),
    % One separator is as well explained by a position.
    (   Groups == [] -> Cost is Own + 3.5
    ;   word_tokens(Input, [First, Second|Groups]) -> Cost is Own + 0.8     % or by where letters and digits meet
    ;   Cost = Own
    ).

filler(" ", 0).
filler("0", 0.3).
filler("*", 1).
filler(".", 1).
filler("_", 1).
filler("-", 1).
filler("#", 1).
filler("=", 1).
filler("x", 1.5).
filler("X", 1.5).

% A single space or dash is more often a separator.
padding_cost(Character, Added, Own, Cost) :-
    (   Added < 2, Character \== "0" -> Cost is Own + 2.5
    ;   Added > 3 -> Cost = 0
    ;   Cost = Own
    ).

run_length(Text, Character, End, Length) :-
    split_string(Text, Character, "", Parts),
    ( End == first -> Ordered = Parts ; reverse(Parts, Ordered) ),
    blank_start(Ordered, Length).

blank_start(["", Next|Parts], Length) :- !, blank_start([Next|Parts], Shorter), Length is Shorter + 1.
blank_start(_, 0).

inverse(Outputs, grouped_text(the_left, Size, Separator), Inputs, 0.5) :-
    Outputs = [Output|_],
    marks(Output, Separator), string_length(Separator, 1),
    split_at(Separator, Output, [First, _, _|_]),
    string_length(First, Size), Size > 1,
    maplist(replaced(Separator, ""), Outputs, Inputs),
    maplist(grouped_text(the_left, Size, Separator), Inputs, Outputs).
inverse(Outputs, padded_text(Side, Width, Character), Inputs, Cost) :-
    filler(Character, Own),
    once(( member(Output, Outputs), split_string(Output, "", Character, [Core]), Core \== Output )),
    string_length(Output, Width),
    member(Side-End, [the_left-the_start, the_right-the_end, both_sides-both_ends, both_sides_left_first-both_ends]),
    % Dates and decimals begin and end with zeros, but are not padded as a whole.
    ( Character == "0" -> Side == the_left, marks(Output, "") ; true ),
    maplist(strip_characters(End, Character), Outputs, Inputs),
    maplist(padded_text(Side, Width, Character), Inputs, Outputs),
    maplist(string_length, Inputs, Lengths),
    min_list(Lengths, Shortest),
    Added is Width - Shortest,
    ( Character == "0" -> Added >= 1 ; Added >= 2 ),
    % Text that is centered is not also padded on one side.
    ( Character == "0" -> true ; memberchk(Core, Inputs) ),
    % Padding shows in examples of different lengths. On equal ones, it is as well a constant.
    ( Lengths = [_, _|_], sort(Lengths, [_]) -> Cost is Own + 2 ; Cost is Own + 0.3 ).
