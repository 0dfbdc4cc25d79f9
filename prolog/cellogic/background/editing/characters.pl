:- module(cellogic_characters,
          [ keep_only/3,                % +Kind, +Text, -Kept
            drop_all/3,                 % +Kind, +Text, -Rest
            tidied/3,                   % +What, +Text, -Tidy
            plain_letters/3,            % +How, +Text, -Plain
            count_of/3,                 % +Kind, +Text, -Count
            occurrences_of/3            % +Part, +Text, -Count
          ]).
:- encoding(utf8).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [member/2, memberchk/2]).
:- use_module('../../synthesis/registry').
:- use_module('../letters', [char_class/2]).
:- use_module(evidence).
:- use_module('../strings').
:- autoload('../facts/plain_letters', [unaccented/2, transliterated/2]).
:- background(editing).
:- set_prolog_flag(optimise, true).

/** <module> Keeping, dropping, simplifying and counting kinds of characters */

primitive(keep_only(Kind), [text], text, 2, ["only the", Words, "of", input]) :- spoken(Kind, Words).
primitive(drop_all(Kind), [text], text, 2, [input, "without its", Words]) :- spoken(Kind, Words).
primitive(tidied(What), [text], text, 1.5, [input, "with its", Words, "tidied"]) :- spoken(What, Words).
primitive(plain_letters(How), [text], text, 1.5, [input, "in plain letters,", Words]) :- spoken(How, Words).
primitive(count_of(Kind), [text], number, 2.5, ["the number of", Words, "in", input]) :- spoken(Kind, Words).
primitive(occurrences_of(Part), [text], number, 3.5, ["how often", quoted(Part), "occurs in", input]).

%!  keep_only(+Kind, +Text, -Kept) is det.
%!  drop_all(+Kind, +Text, -Rest) is det.
%
%   Kind is one of of_kind/3.

keep_only(Kind, Text, Kept) :- string_codes(Text, Codes), sifted(Codes, Kind, In, _), string_codes(Kept, In).

drop_all(Kind, Text, Rest) :- string_codes(Text, Codes), sifted(Codes, Kind, _, Out), string_codes(Rest, Out).

sifted([], _, [], []).
sifted([Code|Codes], Kind, In, Out) :-
    char_class(Code, Class),
    (   of_kind(Kind, Class, Code)
    ->  In = [Code|In1], sifted(Codes, Kind, In1, Out)
    ;   Out = [Code|Out1], sifted(Codes, Kind, In, Out1)
    ).

of_kind(digits, digit, _).
of_kind(letters, Class, _) :- ( Class == lower -> true ; Class == upper ).
of_kind(capitals, upper, _).
of_kind(small_letters, lower, _).
of_kind(letters_and_digits, Class, _) :- Class \== other, Class \== space.
of_kind(letters_and_spaces, Class, _) :- Class \== other, Class \== digit.
of_kind(digits_and_points, Class, Code) :- ( Class == digit -> true ; Code =:= 0'. ).
of_kind(digits_and_plus_signs, Class, Code) :- ( Class == digit -> true ; Code =:= 0'+ ).
of_kind(punctuation, other, _).
of_kind(spaces, space, _).
of_kind(vowels, _, Code) :- memberchk(Code, `aeiouAEIOU`).
of_kind(quotes, other, Code) :- memberchk(Code, `"'“”‘’„«»`).
of_kind(brackets, other, Code) :- memberchk(Code, `()[]{}`).
of_kind(emoji, _, Code) :-
    Code >= 0x200D,
    (   between(0x1F000, 0x1FAFF, Code) -> true
    ;   between(0x2600, 0x27BF, Code) -> true
    ;   memberchk(Code, [0x200D, 0x2B50, 0xFE0F])
    ).
of_kind(non_ascii_characters, _, Code) :- Code > 127.
of_kind(non_printing_characters, _, Code) :-
    (   Code < 127 -> Code < 32
    ;   Code < 160 -> true
    ;   between(0x200B, 0x200F, Code) -> true
    ;   between(0x202A, 0x202E, Code) -> true
    ;   memberchk(Code, [0xAD, 0x2060, 0xFEFF])
    ).

%!  tidied(+What, +Text, -Tidy) is det.
%
%   `spaces` leaves one plain space between words, and none at the ends.
%   `typography` writes curly quotes, dashes and full-width characters as a keyboard does.

tidied(spaces, Text, Tidy) :- blanks(Blanks), pieces(Blanks, Text, Words), joined(" ", Words, Tidy).
tidied(typography, Text, Tidy) :- respelled(keyboard_mark, Text, Tidy).

keyboard_mark(Code, Mark) :-
    (   memberchk(Code, `“”„«»″`) -> Mark = "\""
    ;   memberchk(Code, `‘’‚′`) -> Mark = "'"
    ;   memberchk(Code, `‐‑‒–—−`) -> Mark = "-"
    ;   Code =:= 0'… -> Mark = "..."
    ;   between(0xFF01, 0xFF5E, Code) -> Narrow is Code - 0xFEE0, string_codes(Mark, [Narrow])
    ;   string_codes(Mark, [Code])
    ).

%!  plain_letters(+How, +Text, -Plain) is semidet.
%
%   How is `without_accents`, `with_e_for_umlauts`, or `as_ascii`, which also
%   spells out Greek and Cyrillic, and fails on a script that it does not know.

plain_letters(How, Text, Plain) :- respelled(plain_letter(How), Text, Plain).

plain_letter(without_accents, Code, Letters) :-
    ( unaccented(Code, Found) -> Letters = Found ; string_codes(Letters, [Code]) ).
plain_letter(with_e_for_umlauts, Code, Letters) :-
    plain_letter(without_accents, Code, Base),
    ( memberchk(Code, `äöüÄÖÜ`) -> string_concat(Base, "e", Letters) ; Letters = Base ).
plain_letter(as_ascii, Code, Letters) :- transliterated(Code, Letters).

respelled(Spelling, Text, Result) :-
    (   ascii(Text)
    ->  Result = Text
    ;   string_codes(Text, Codes),
        maplist(respelled_code(Spelling), Codes, Parts),
        atomics_to_string(Parts, Result)
    ).

respelled_code(Spelling, Code, Part) :- ( Code < 128 -> char_code(Part, Code) ; call(Spelling, Code, Part) ).

%!  count_of(+Kind, +Text, -Count) is det.
%!  occurrences_of(+Part, +Text, -Count) is semidet.

count_of(characters, Text, Count) :- !, string_length(Text, Count).
count_of(words, Text, Count) :- !, blanks(Blanks), pieces(Blanks, Text, Words), length(Words, Count).
count_of(characters_other_than_spaces, Text, Count) :- !, drop_all(spaces, Text, Rest), string_length(Rest, Count).
count_of(Kind, Text, Count) :- keep_only(Kind, Text, Kept), string_length(Kept, Count).

occurrences_of(Part, Text, Count) :- split_at(Part, Text, [_|Rest]), length(Rest, Count).

                 /*******************************
                 *           PROPOSALS          *
                 *******************************/

forward(text, Values, Wanted, Step, Cost) :-
    shown(Values, Wanted, Examples),
    (   sifting(Examples, Step, Own),
        edits(Step, Examples, Doubt),
        number_risk(Step, Examples, Values, Risk),
        Cost is Own + Doubt + Risk
    ;   cleaning(Examples, Step, Cost),
        changes(Step, Examples)
    ;   maplist(written_count, Wanted, Counts),
        counting(Examples, Step, Cost),
        maplist(counts(Step), Examples, Counts)
    ).

sifting(Examples, Step, Cost) :-
    findall(Input, member(example(Input, _, _), Examples), Inputs),
    atomics_to_string(Inputs, Read),
    string_codes(Read, All),
    sort(All, Codes),
    string_codes(Alphabet, Codes),
    findall(Lower, member(example(_, _, Lower), Examples), Outputs),
    atomics_to_string(Outputs, Written),
    sieve(Step, Own),
    % The alphabet is short, and tells at once whether the step can be of use.
    call(Step, Alphabet, Kept),
    Kept \== Alphabet, Kept \== "",
    string_lower(Kept, LowerKept),
    split_string(LowerKept, "", Written, [""]),
    % Examples that hold no punctuation do not ask to drop it.
    ( keep_only(punctuation, Alphabet, ""), call(Step, "-", "") -> Cost is Own + 1.4 ; Cost = Own ).

sieve(keep_only(digits), 0).
sieve(keep_only(letters_and_digits), 0.1).
sieve(keep_only(capitals), 0.2).
sieve(keep_only(letters), 0.5).
sieve(keep_only(letters_and_spaces), 2.2).
sieve(keep_only(digits_and_points), 2.2).
sieve(keep_only(digits_and_plus_signs), 2.2).
sieve(keep_only(small_letters), 3).
sieve(drop_all(spaces), -0.1).
sieve(drop_all(punctuation), 0.2).
sieve(drop_all(digits), 0.4).
sieve(drop_all(quotes), 0.1).
sieve(drop_all(brackets), 0.1).
sieve(drop_all(letters), 2.2).
sieve(drop_all(vowels), 2).
sieve(drop_all(non_printing_characters), -0.2).
sieve(drop_all(emoji), -0.9).
sieve(drop_all(non_ascii_characters), 0.8).

% "1,200" to "1200" is no reason to turn "3.50" into "350", or "-4" into "4".
number_risk(Step, Examples, Values, Risk) :-
    (   member(Mark, [".", "-"]),
        call(Step, Mark, ""), call(Step, "1", "1"),
        \+ some_input_has(Examples, Mark),
        member(Value, Values),
        mark_of_number(Mark, Value)
    ->  Risk = 6
    ;   Risk = 0
    ).

mark_of_number(".", Text) :-
    split_string(Text, ".", "", [_, Decimals]), string_code(1, Decimals, Code), char_class(Code, digit).
mark_of_number("-", Text) :- split_string(Text, "-", " $€£", ["", _]).

cleaning(Examples, tidied(spaces), Cost) :-
    ( edits(tidied(spaces), Examples, Doubt) -> Cost is min(Doubt, 0.4) ; Cost = 1.5 ).
cleaning(Examples, Step, Cost) :-
    once(( member(example(Input, Output, _), Examples),
           \+ ascii(Input),
           split_string(Input, "", Output, [Lost]), Lost \== "" )),
    (   Step = tidied(typography), Cost = 0.5
    ;   keep_only(letters, Lost, Letters), \+ ascii(Letters),
        member(How-Cost, [without_accents-0, with_e_for_umlauts-2.2, as_ascii-2.2]),
        Step = plain_letters(How),
        ( How == without_accents -> true ; gives_pieces(Step, Examples, _) )
    ).

% A count is the one short number of its output.
written_count(Output, Count) :-
    split_string(Output, " ", "", Words),
    member(Word, Words),
    string_length(Word, Length), between(1, 4, Length),
    split_string(Word, "", "0123456789", [""]),
    !,
    number_string(Count, Word).

counts(Step, example(Input, _, _), Count) :- call(Step, Input, Count).

counting(_, count_of(Kind), Cost) :-
    member(Kind-Cost, [ characters-0, words-0.3, characters_other_than_spaces-2.5, letters-2.5, digits-2.5,
                        capitals-3, vowels-3 ]).
counting(Examples, occurrences_of(Part), Cost) :-
    once(( member(example(Input, Output, _), Examples), Output \== "0" )),
    word_tokens(Input, Tokens),
    findall(Character, ( Examples = [_, _, _|_], sub_string(Input, _, 1, _, Character) ), Characters, Tokens),
    sort(Characters, Parts),
    member(Part, Parts),
    typing_cost(Part, Typing),
    Cost is 1 + min(2 * Typing, 4).
