:- module(cellogic_identifiers,
          [ restyled/4,                 % +Style, +Digits, +Text, -Styled
            slug/3,                     % +Separator, +Text, -Slug
            letter_cased/3,             % +How, +Text, -Result
            acronym/4,                  % +Which, +Mark, +Text, -Acronym
            reversed_text/3             % +What, +Text, -Reversed
          ]).
:- encoding(utf8).
:- use_module(library(apply), [convlist/3, include/3, maplist/3]).
:- use_module(library(lists), [member/2, memberchk/2, nth0/3, reverse/2, same_length/2]).
:- use_module('../../synthesis/registry').
:- use_module('../letters', [char_class/2, sentence_case/2, upper_case/2]).
:- use_module(characters, [keep_only/3, plain_letters/3]).
:- use_module(evidence).
:- use_module('../strings').
:- background(editing).
:- set_prolog_flag(optimise, true).

/** <module> The styles of identifiers and headings, slugs, and acronyms */

primitive(restyled(Style, Digits), [text], text, 2, [input, "in", Words|Rest]) :-
    spoken(Style, Words),
    ( Digits == digits_apart -> Rest = ["with its digits apart"] ; Rest = [] ).
primitive(slug(Separator), [text], text, 2.2, [input, "as a slug with", quoted(Separator)]).
primitive(letter_cased(How), [text], text, 2, [input, "with", Words]) :- spoken(How, Words).
primitive(acronym(Which, Mark), [text], text, 2.1, ["the initials of the", Words, "of", input|Rest]) :-
    spoken(Which, Words),
    ( Mark == "" -> Rest = [] ; Rest = ["each followed by", quoted(Mark)] ).
primitive(reversed_text(What), [text], text, 3, ["the", What, "of", input, "in reverse"]).

%!  restyled(+Style, +Digits, +Text, -Styled) is semidet.
%
%   Text may be in any style. Digits is `digits_attached` ("line1") or `digits_apart` ("line_1").

restyled(Style, Digits, Text, Styled) :-
    style(Style, FirstCase, OtherCase, Separator),
    identifier_words(Digits, Text, [First|Words]),
    word_in(FirstCase, First, Head),
    maplist(word_in(OtherCase), Words, Tail),
    joined(Separator, [Head|Tail], Styled).

style(snake_case, lower, lower, "_").
style(camel_case, lower, capital, "").
style(pascal_case, capital, capital, "").
style(kebab_case, lower, lower, "-").
style(constant_case, upper, upper, "_").
style(capitalized_words_with_acronyms, raised, raised, " ").
style(capitalized_words, capital, capital, " ").
style(separate_words, same, same, " ").
style(small_words, lower, lower, " ").
style(the_words_of_a_sentence, capital, lower, " ").
style(camel_case_with_acronyms, lower, raised, "").
style(pascal_case_with_acronyms, raised, raised, "").
style(words_with_underscores, same, same, "_").
style(train_case, capital, capital, "-").
style(dot_case, lower, lower, ".").

word_in(same, Word, Word).
word_in(lower, Word, Lower) :- string_lower(Word, Lower).
word_in(upper, Word, Upper) :- upper_case(Word, Upper).
word_in(capital, Word, Capital) :- sentence_case(Word, Capital).
word_in(raised, Word, Raised) :- letter_cased(a_capital_first, Word, Raised).

identifier_words(Digits, Text, Words) :-
    string_codes(Text, Codes),
    spaced(Codes, other, Digits, Spaced),
    string_codes(Line, Spaced),
    pieces(" ", Line, Words).

spaced([], _, _, []).
spaced([Code|Codes], Before, Digits, Spaced) :-
    char_class(Code, Class),
    (   ( Code =:= 0'\' ; Code =:= 0'’ ) -> Spaced = Rest
    ;   ( Class == other ; Class == space ) -> Spaced = [0'\s|Rest]
    ;   starts_word(Class, Before, Codes, Digits) -> Spaced = [0'\s, Code|Rest]
    ;   Spaced = [Code|Rest]
    ),
    spaced(Codes, Class, Digits, Rest).

starts_word(upper, lower, _, _).
starts_word(upper, Before, [Next|Codes], _) :-
    ( Before == upper ; Before == digit ),
    char_class(Next, lower),
    % The plural of an acronym is one word, as in "userIDs".
    \+ ( Next =:= 0's, \+ ( Codes = [After|_], char_class(After, lower) ) ).
starts_word(digit, Before, _, digits_apart) :- Before \== digit.
starts_word(Class, digit, _, digits_apart) :- Class \== digit.

%!  slug(+Separator, +Text, -Slug) is semidet.
%
%   Small plain letters and digits, with Separator between the words. "iPhone" stays one word.

slug(Separator, Text, Slug) :-
    plain_letters(without_accents, Text, Plain),
    string_lower(Plain, Lower),
    identifier_words(digits_attached, Lower, Words),
    joined(Separator, Words, Slug).

%!  letter_cased(+How, +Text, -Result) is semidet.

letter_cased(a_capital_first, Text, Result) :- first_in(upper, Text, Result).
letter_cased(a_small_letter_first, Text, Result) :- first_in(lower, Text, Result).
letter_cased(a_capital_first_in_each_word, Text, Result) :-
    split_string(Text, " ", "", Words), maplist(first_in(upper), Words, Raised), joined(" ", Raised, Result).
letter_cased(capitals_as_in_a_headline, Text, Result) :-
    string_lower(Text, Lower),
    split_string(Lower, " ", "", [First|Words]),
    first_in(upper, First, Head),
    headline(Words, Tail),
    joined(" ", [Head|Tail], Result).
letter_cased(a_capital_first_in_each_sentence, Text, Result) :-
    string_lower(Text, Lower), split_string(Lower, " ", "", Words), sentences(Words, start, Raised),
    joined(" ", Raised, Result).
letter_cased(its_case_swapped, Text, Result) :-
    string_chars(Text, Characters), maplist(other_case, Characters, Parts), atomics_to_string(Parts, Result).

first_in(Case, Text, Result) :-
    (   sub_string(Text, 0, 1, Left, First)
    ->  sub_string(Text, 1, Left, 0, Rest), word_in(Case, First, New), string_concat(New, Rest, Result)
    ;   Result = Text
    ).

headline([], []).
headline([Word|Words], [New|Rest]) :-
    ( Words \== [], small_word(Word) -> New = Word ; first_in(upper, Word, New) ),
    headline(Words, Rest).

sentences([], _, []).
sentences([Word|Words], Place, [New|Rest]) :-
    ( Place == start -> first_in(upper, Word, New) ; New = Word ),
    (   sub_string(Word, _, 1, 0, Last) -> ( has_any(Last, ".!?") -> Next = start ; Next = inside ) ; Next = Place ),
    sentences(Words, Next, Rest).

other_case(Character, Other) :-
    string_lower(Character, Lower),
    ( atom_string(Character, Lower) -> upper_case(Lower, Other) ; Other = Lower ).

small_word(Word) :-
    memberchk(Word, [ "a", "an", "and", "as", "at", "but", "by", "for", "from", "in", "nor", "of", "on", "or", "the",
                      "to", "with" ]).

%!  acronym(+Which, +Mark, +Text, -Acronym) is semidet.
%
%   Which is `words`, `capitalized_words`, or `main_words`, which leaves out "of" and its like.

acronym(Which, Mark, Text, Acronym) :-
    pieces(" \t\n\xA0\-–/_.,;:()[]\"&", Text, Words),
    convlist(initial(Which, Mark), Words, [First|Initials]),
    atomics_to_string([First|Initials], Spaced),
    trimmed(Spaced, Acronym).

initial(Which, Mark, Word, Initial) :-
    string_code(1, Word, Code),
    counted(Which, Code, Word),
    char_code(Letter, Code),
    string_concat(Letter, Mark, Initial).

counted(words, Code, _) :- alphanumeric(Code).
counted(capitalized_words, Code, _) :- char_class(Code, upper).
counted(main_words, Code, Word) :- alphanumeric(Code), string_lower(Word, Lower), \+ small_word(Lower).

%!  reversed_text(+What, +Text, -Reversed) is semidet.

reversed_text(characters, Text, Reversed) :-
    string_codes(Text, Codes), reverse(Codes, Back), string_codes(Reversed, Back).

                 /*******************************
                 *           PROPOSALS          *
                 *******************************/

forward(text, Values, Wanted, Step, Cost) :-
    shown(Values, Wanted, Examples),
    changed_example(Examples, Input, Output),
    (   string_lower(Input, Lower), string_lower(Output, Lower)
    ->  member(How-Cost, [ a_capital_first-0.3, a_capital_first_in_each_word-1.4, capitals_as_in_a_headline-1.4,
                           a_capital_first_in_each_sentence-1.8, a_small_letter_first-1.5, its_case_swapped-1.5 ]),
        Step = letter_cased(How),
        in_each_output(Step, Examples)
    ;   styling(Input, Output, Examples, Step, Cost)
    ).

styling(Input, Output, Examples, restyled(Style, Digits), Cost) :-
    identifier_words(digits_apart, Input, Words),
    string_lower(Output, Lower),
    sort(Words, Distinct),
    forall(member(Word, Distinct), ( string_lower(Word, Small), contains(Lower, Small) )),
    once(( member(example(Text, _, _), Examples), has_letter(Text) )),
    ( shows_hump(Examples) -> Hump = shown ; Hump = unseen ),
    findall(Known, style(Known, _, _, _), Styles),
    nth0(Rank, Styles, Style),
    member(Digits-Own, [digits_attached-0, digits_apart-1.6]),
    in_each_output(restyled(Style, Digits), Examples),
    edits(restyled(Style, Digits), Examples, Cut),
    style(Style, _, _, Separator),
    % Without a hump, the examples may as well be names, whose inner capitals start no word.
    (   Hump == shown -> Doubt = 0
    ;   \+ shows_case(restyled(Style, Digits), Examples) -> Doubt = 3
    ;   some_input_has(Examples, "_") -> Doubt = 0
    ;   Separator == " " -> Doubt = 2.5
    ;   Doubt = 0.6
    ),
    Cost is Doubt + Own + Cut + 0.08 * Rank.
styling(Input, Output, Examples, slug(Separator), Cost) :-
    member(Separator-Own, ["-"-0, "_"-0.1, "."-1.5, ""-1.5, " "-1.5]),
    contains(Output, Separator),
    has_letter(Input),
    in_each_output(slug(Separator), Examples),
    edits(slug(Separator), Examples, Cut),
    ( shows_case(slug(Separator), Examples) -> Cost is Own + Cut ; Cost is Own + Cut + 2.5 ).
styling(Input, Output, Examples, acronym(Which, Mark), Cost) :-
    has_letter(Input),
    member(Mark-MarkCost, [""-0, "."-0.5, ". "-0.8, " "-1]),
    contains(Output, Mark),
    member(Which-Own, [capitalized_words-0, words-0.2, main_words-0.5]),
    gives_pieces(acronym(Which, Mark), Examples, Results),
    % One initial is a first character.
    once(( member(Result, Results), string_codes(Result, Codes), include(alphanumeric, Codes, [_, _|_]) )),
    Cost is MarkCost + Own.
styling(Input, _, Examples, reversed_text(characters), Cost) :-
    edits(reversed_text(characters), Examples, _),
    % Single characters between marks may as well be a list in reverse.
    marks(Input, Marks), pieces(Marks, Input, Parts),
    ( member(Part, Parts), string_length(Part, Length), Length >= 3 -> Cost = 0 ; Cost = 2 ).

in_each_output(Step, Examples) :-
    forall(member(example(Input, Output, _), Examples), ( call(Step, Input, Result), contains(Output, Result) )).

% Where no letter changes, the examples ask only for other separators.
shows_case(Step, Examples) :-
    member(example(Input, _, _), Examples),
    call(Step, Input, Result),
    keep_only(letters, Input, Letters),
    \+ keep_only(letters, Result, Letters),
    !.

has_letter(Text) :- \+ keep_only(letters, Text, "").

shows_hump(Examples) :-
    member(example(Input, _, _), Examples),
    identifier_words(digits_attached, Input, Words),
    string_lower(Input, Lower),
    identifier_words(digits_attached, Lower, Plain),
    \+ same_length(Words, Plain),
    !.
