:- module(cellogic_replacing,
          [ replace_text/4,             % +Old, +New, +Text, -Result
            remove_text/3,              % +Old, +Text, -Result
            replace_first/4,            % +Old, +New, +Text, -Result
            replace_last/4,             % +Old, +New, +Text, -Result
            replace_each/3,             % +Pairs, +Text, -Result
            replace_words/3,            % +Pairs, +Text, -Result
            replace_runs/4,             % +Characters, +New, +Text, -Result
            replace_separators/3,       % +New, +Text, -Result
            swap_characters/4           % +From, +To, +Text, -Result
          ]).
:- use_module(library(apply), [foldl/4, include/3, maplist/3]).
:- use_module(library(lists), [append/3, last/2, member/2, memberchk/2, reverse/2]).
:- use_module(library(pairs), [pairs_keys/2, pairs_keys_values/3]).
:- use_module('../../synthesis/registry').
:- use_module(evidence).
:- use_module('../strings').
:- background(editing).
:- set_prolog_flag(optimise, true).

/** <module> Find and replace, learned by aligning each input with its output */

primitive(replace_text(Old, New), [text], text, 1.8, [input, "with every", quoted(Old), "replaced by", quoted(New)]).
primitive(remove_text(Old), [text], text, 2.0, [input, "without any", quoted(Old)]).
primitive(replace_first(Old, New), [text], text, 4.2,
          [input, "with the first", quoted(Old), "replaced by", quoted(New)]).
primitive(replace_last(Old, New), [text], text, 4.4,
          [input, "with the last", quoted(Old), "replaced by", quoted(New)]).
primitive(replace_each(Pairs), [text], text, 1.8, [input, "with"|Words]) :- pairs_english(Pairs, Words).
primitive(replace_words(Pairs), [text], text, 1.5, [input, "with the whole word"|Words]) :- pairs_english(Pairs, Words).
primitive(replace_runs(Characters, New), [text], text, 2.4,
          [input, "with each run of", quoted(Characters), "replaced by", quoted(New)]).
primitive(replace_separators(New), [text], text, 2.5,
          [input, "with", quoted(New), "for each run of spaces and punctuation"]).
primitive(swap_characters(From, To), [text], text, 3,
          [input, "with each of", quoted(From), "changed to its counterpart in", quoted(To)]).

pairs_english(Pairs, Words) :-
    (   is_list(Pairs), foldl(pair_english, Pairs, [_|Listed], []) -> Words = Listed ; Words = [] ).

pair_english(Old-New, ["and", quoted(Old), "replaced by", quoted(New)|Words], Words).

%!  replace_text(+Old, +New, +Text, -Result) is semidet.
%!  remove_text(+Old, +Text, -Result) is semidet.
%!  replace_first(+Old, +New, +Text, -Result) is det.
%!  replace_last(+Old, +New, +Text, -Result) is det.
%
%   A text without Old stays as it is.

replace_text(Old, New, Text, Result) :- replaced(Old, New, Text, Result).

remove_text(Old, Text, Result) :- split_at(Old, Text, Parts), atomics_to_string(Parts, Result).

replace_first(Old, New, Text, Result) :-
    (   around_first(Old, Text, Before, After) -> atomics_to_string([Before, New, After], Result) ; Result = Text ).

replace_last(Old, New, Text, Result) :-
    findall(Start-Left, sub_string(Text, Start, _, Left, Old), Places),
    (   last(Places, Start-Left)
    ->  sub_string(Text, 0, Start, _, Before),
        sub_string(Text, _, Left, 0, After),
        atomics_to_string([Before, New, After], Result)
    ;   Result = Text
    ).

%!  replace_each(+Pairs, +Text, -Result) is semidet.
%
%   Pairs holds Old-New. What one pair wrote is not read by the next, so two marks can trade places.

replace_each([], Text, Text).
replace_each([Old-New|Pairs], Text, Result) :-
    split_at(Old, Text, Parts),
    maplist(replace_each(Pairs), Parts, Results),
    joined(New, Results, Result).

%!  replace_words(+Pairs, +Text, -Result) is det.
%
%   As replace_each/3 for whole runs of letters or digits: "St" is not found in "Stone".

replace_words(Pairs, Text, Result) :-
    (   member(Old-_, Pairs), contains(Text, Old)
    ->  word_tokens(Text, Tokens),
        maplist(counterpart(Pairs), Tokens, Parts),
        atomics_to_string(Parts, Result)
    ;   Result = Text
    ).

counterpart(Pairs, Old, New) :- ( memberchk(Old-Found, Pairs) -> New = Found ; New = Old ).

%!  replace_runs(+Characters, +New, +Text, -Result) is det.
%!  replace_separators(+New, +Text, -Result) is det.
%
%   A run at either end is dropped.

replace_runs(Characters, New, Text, Result) :- pieces(Characters, Text, Pieces), joined(New, Pieces, Result).

replace_separators(New, Text, Result) :- marks(Text, Marks), replace_runs(Marks, New, Text, Result).

%!  swap_characters(+From, +To, +Text, -Result) is semidet.
%
%   Fails on a letter or digit that From lacks, since nothing says what it becomes.

swap_characters(From, To, Text, Result) :-
    string_codes(From, Keys),
    string_codes(To, Values),
    pairs_keys_values(Pairs, Keys, Values),
    string_codes(Text, Codes),
    maplist(swapped(Pairs), Codes, Swapped),
    string_codes(Result, Swapped).

swapped(Pairs, Code, New) :- ( memberchk(Code-Found, Pairs) -> New = Found ; \+ alphanumeric(Code), New = Code ).

                 /*******************************
                 *           PROPOSALS          *
                 *******************************/

forward(text, Values, Wanted, Step, Cost) :-
    shown(Values, Wanted, Examples),
    changed_example(Examples, Input, Output),
    (   mark_step(Examples, Values, Input, Output, Step, Own),
        edits(Step, Examples, Doubt),
        Cost is Own + Doubt
    ;   whole_step(Examples, Input, Output, Step, Pairs),
        gives_outputs(Step, Examples),
        edits(Step, Examples, Doubt),
        foldl(add_pair_cost(Values), Pairs, Doubt, Cost)
    ;   character_map(Examples, Step, Cost)
    ).

% Steps on punctuation may give a part of the output. The new separator is read
% off the output, between two words that are neighbors in the input.
mark_step(Examples, Values, Input, Output, Step, Cost) :-
    marks(Input, Marks),
    pieces(Marks, Input, [First, Second|Words]),
    string_lower(Output, Lower),
    once(new_separator([First, Second|Words], Input, Lower, Old, New)),
    typing_cost(New, Typing),
    string_length(Old, Length),
    (   ( New == "" -> Step = remove_text(Old) ; Step = replace_text(Old, New) ),
        Cost is Typing + 0.3 * Length
    ;   New \== "",
        (   Step = replace_separators(New),
            (   several_marks(Examples) -> Cost = Typing
            ;   \+ has_any(New, ".,"), grouped_variously(Values) -> Cost is Typing - 0.9
            ;   Cost is Typing + 2.2
            )
        ;   marks(Old, Run),
            ( Characters = Run ; Marks \== Run, Characters = Marks ),
            string_length(Characters, Count),
            Step = replace_runs(Characters, New),
            Cost is Typing + 0.3 * Count
        )
    ).

several_marks(Examples) :-
    findall(Input, member(example(Input, _, _), Examples), Inputs),
    atomics_to_string(Inputs, All), marks(All, Marks), string_length(Marks, Count), Count > 1.

% Long codes of digits, such as phone numbers, that the column parts in more than one way.
grouped_variously(Values) :-
    forall(member(Value, Values),
           ( string_length(Value, Length), Length >= 7, split_string(Value, "", "0123456789 ./()-", [""]),
             \+ string_code(1, Value, 0'-) )),
    maplist(marks, Values, Marks),
    sort(Marks, [_, _|_]).

new_separator([First, Second|Words], Input, Output, Old, New) :-
    string_lower(First, Left),
    string_lower(Second, Right),
    around_first(First, Input, _, InputRest),
    around_first(Left, Output, _, OutputRest),
    around_first(Second, InputRest, Before, _),
    around_first(Right, OutputRest, After, _),
    (   Before \== After
    ->  string_length(After, Length), Length =< 5,
        Old = Before, New = After
    ;   new_separator([Second|Words], InputRest, OutputRest, Old, New)
    ).

whole_step(Examples, Input, Output, Step, Pairs) :-
    alignment(Input, Output, FirstPairs),
    (   foldl(add_alignment, Examples, FirstPairs, All),
        sort(All, Distinct),
        longest_first(Distinct, Pairs),
        pairs_step(Pairs, Step)
    ;   FirstPairs = [Old0-New0|_],
        ( Old-New = Old0-New0 ; narrowed(Old0, New0, Old, New) ),
        Pairs = [Old-New],
        pairs_step(Pairs, Step)
    ).
whole_step(_, Input, Output, Step, [Old-New]) :-
    single_difference(Input, Output, Old, New),
    pairs_step([Old-New], Step).

pairs_step([Old-New], Step) :-
    (   New == "" -> Step = remove_text(Old) ; Step = replace_text(Old, New) ).
pairs_step([Old-New], replace_first(Old, New)).
pairs_step([Old-New], replace_last(Old, New)).
pairs_step(Pairs, replace_each(Pairs)) :- Pairs = [_, _|_].
pairs_step(Pairs, replace_words(Pairs)) :-
    forall(member(Old-_, Pairs), ( word_tokens(Old, [_]), string_code(1, Old, Code), alphanumeric(Code) )).

add_pair_cost(Values, Old-New, Cost0, Cost) :-
    naming_cost(Old, Values, Naming),
    % What New keeps of Old need not be spelled out.
    ( narrowed(Old, New, _, Fresh) -> typing_cost(Fresh, Own), Typing is Own + 0.5 ; typing_cost(New, Typing) ),
    ( splits_word(Old, Values) -> Risk = 2.5 ; Risk = 0 ),
    Cost is Cost0 + Naming + Typing + Risk + 0.2.

% A letter or two from inside a word are also found in words that were not meant.
splits_word(Old, Values) :-
    string_length(Old, Length), Length =< 2,
    marks(Old, ""),
    \+ ( member(Value, Values), contains(Value, Old), word_tokens(Value, Tokens), memberchk(Old, Tokens) ).

longest_first(Pairs, Sorted) :-
    findall(Length-Pair, ( member(Pair, Pairs), Pair = Old-_, string_length(Old, Length) ), Keyed),
    sort(1, @>=, Keyed, Ordered),
    pairs_keys_values(Ordered, _, Sorted).

add_alignment(example(Input, Output, _), Pairs0, Pairs) :- alignment(Input, Output, Own), append(Own, Pairs0, Pairs).

% One stretch inside a word differs: "colour" and "color" give "u"-"".
single_difference(Input, Output, Old, New) :-
    narrowed(Input, Output, Old, New),
    string_length(Input, Whole), string_length(Old, Length),
    2 * Length < Whole.

narrowed(Old0, New0, Old, New) :-
    string_codes(Old0, OldCodes0), string_codes(New0, NewCodes0),
    common_start(OldCodes0, NewCodes0, OldCodes1, NewCodes1),
    reverse(OldCodes1, OldCodes2), reverse(NewCodes1, NewCodes2),
    common_start(OldCodes2, NewCodes2, OldCodes3, NewCodes3),
    reverse(OldCodes3, OldCodes), reverse(NewCodes3, NewCodes),
    OldCodes \== [], OldCodes \== OldCodes0,
    string_codes(Old, OldCodes), string_codes(New, NewCodes).

common_start([Code|Left0], [Code|Right0], Left, Right) :- !, common_start(Left0, Right0, Left, Right).
common_start(Left, Right, Left, Right).

%   alignment(+Input, +Output, -Pairs) is semidet.
%
%   Pairs holds Old-New for each stretch of tokens that differs. After a difference, the
%   texts meet again at the nearest token that both hold. Some word must stay.

alignment(Text, Text, []) :- !.
alignment(Input, Output, Pairs) :-
    word_tokens(Input, Left),
    word_tokens(Output, Right),
    differences(Left, Right, lost, Found),
    sort(Found, Pairs),
    \+ Pairs = [_, _, _, _, _, _, _|_].

differences([], [], kept, []) :- !.
differences([Token|Left], [Other|Right], Words0, Pairs) :-
    same_token(Token, Other),
    !,
    ( string_code(1, Token, Code), alphanumeric(Code) -> Words = kept ; Words = Words0 ),
    differences(Left, Right, Words, Pairs).
differences(Left0, Right0, Words, Pairs) :-
    between(1, 6, Size),
    between(1, Size, Taken),
    Given is Size - Taken,
    length(Old, Taken), append(Old, Left, Left0),
    length(New, Given), append(New, Right, Right0),
    meet(Left, Right),
    !,
    atomics_to_string(Old, OldText),
    atomics_to_string(New, NewText),
    (   New == [], marks(OldText, Marks), string_length(Marks, Count), Count =:= Taken
    ->  findall(Mark-"", member(Mark, Old), Pairs, Rest)
    ;   Pairs = [OldText-NewText|Rest]
    ),
    differences(Left, Right, Words, Rest).

meet([], []).
meet([Token|_], [Other|_]) :- same_token(Token, Other).

same_token(Token, Other) :- ( Token == Other -> true ; string_lower(Token, Lower), string_lower(Other, Lower) ).

% Each entry of a map explains one character, so the evidence is in the repeats.
character_map(Examples, swap_characters(From, To), Cost) :-
    forall(member(example(Input, Output, _), Examples), ( string_length(Input, Size), string_length(Output, Size) )),
    foldl(add_code_pairs, Examples, All, []),
    sort(All, Pairs),
    pairs_keys(Pairs, Keys),
    sort(Keys, Keys),
    include(differs, All, Seen),
    include(differs, Pairs, Changed),
    length(Seen, Uses), length(Changed, Count),
    Count >= 2, Uses >= 2 * Count,
    pairs_keys_values(Pairs, _, Values),
    string_codes(From, Keys), string_codes(To, Values),
    string_lower(From, LowerFrom), \+ string_lower(To, LowerFrom),
    Cost is 1.2 * Count.

add_code_pairs(example(Input, Output, _), Pairs0, Pairs) :-
    string_codes(Input, Keys), string_codes(Output, Values),
    pairs_keys_values(Own, Keys, Values),
    append(Own, Pairs, Pairs0).

differs(Old-New) :- Old \== New.
