:- module(cellogic_ends,
          [ strip_characters/4,         % +End, +Characters, +Text, -Rest
            stripped_of/3,              % +What, +Text, -Rest
            without_prefix/3,           % +Prefix, +Text, -Rest
            without_suffix/3,           % +Suffix, +Text, -Rest
            ensure_prefix/3,            % +Prefix, +Text, -Result
            ensure_suffix/3             % +Suffix, +Text, -Result
          ]).
:- encoding(utf8).
:- use_module(library(apply), [exclude/3]).
:- use_module(library(lists), [member/2]).
:- use_module('../../synthesis/registry').
:- use_module(evidence).
:- use_module('../strings').
:- background(editing).
:- set_prolog_flag(optimise, true).

/** <module> What is taken from the ends of a text, or added there, where it is needed */

primitive(strip_characters(End, Characters), [text], text, 2.4,
          [input, "without any of", quoted(Characters), "at", Words]) :- spoken(End, Words).
primitive(stripped_of(What), [text], text, 2, [input, "without its", Words]) :- spoken(What, Words).
primitive(without_prefix(Prefix), [text], text, 2.2, [input, "without a leading", quoted(Prefix)]).
primitive(without_suffix(Suffix), [text], text, 2.2, [input, "without a final", quoted(Suffix)]).
primitive(ensure_prefix(Prefix), [text], text, 1.5, [input, "with", quoted(Prefix), "in front unless it is there"]).
primitive(ensure_suffix(Suffix), [text], text, 1.5, [input, "with", quoted(Suffix), "at the end unless it is there"]).

%!  strip_characters(+End, +Characters, +Text, -Rest) is semidet.
%
%   End is `the_start`, `the_end` or `both_ends`.

strip_characters(End, Characters, Text, Rest) :-
    split_string(Text, "", Characters, [Core]),
    (   ( End == both_ends ; Core == "" )
    ->  Rest = Core
    ;   around_first(Core, Text, Before, After),
        ( End == the_start -> string_concat(Core, After, Rest) ; End == the_end, string_concat(Before, Core, Rest) )
    ).

%!  stripped_of(+What, +Text, -Rest) is semidet.

stripped_of(leading_zeros, Text, Rest) :-
    (   sub_string(Text, 0, 1, _, "0")
    ->  strip_characters(the_start, "0", Text, Bare),
        ( string_code(1, Bare, Code), alphanumeric(Code) -> Rest = Bare ; string_concat("0", Bare, Rest) )
    ;   Rest = Text
    ).
stripped_of(outer_quotes, Text, Rest) :-
    trimmed(Text, Trimmed),
    (   sub_string(Trimmed, 0, 1, _, Open),
        quote_pair(Open, Close),
        sub_string(Trimmed, _, 1, 0, Close),
        sub_string(Trimmed, 1, _, 1, Inside)
    ->  Rest = Inside
    ;   Rest = Text
    ).
stripped_of(outer_punctuation, Text, Rest) :- marks(Text, Marks), strip_characters(both_ends, Marks, Text, Rest).
stripped_of(leading_punctuation, Text, Rest) :- marks(Text, Marks), strip_characters(the_start, Marks, Text, Rest).
stripped_of(final_punctuation, Text, Rest) :- marks(Text, Marks), strip_characters(the_end, Marks, Text, Rest).

quote_pair("\"", "\"").
quote_pair("'", "'").
quote_pair("`", "`").
quote_pair("“", "”").
quote_pair("‘", "’").
quote_pair("„", "“").
quote_pair("«", "»").

%!  without_prefix(+Prefix, +Text, -Rest) is det.
%!  without_suffix(+Suffix, +Text, -Rest) is det.

without_prefix(Prefix, Text, Rest) :- ( string_concat(Prefix, After, Text) -> Rest = After ; Rest = Text ).

without_suffix(Suffix, Text, Rest) :- ( string_concat(Before, Suffix, Text) -> Rest = Before ; Rest = Text ).

%!  ensure_prefix(+Prefix, +Text, -Result) is semidet.
%!  ensure_suffix(+Suffix, +Text, -Result) is semidet.
%
%   A blank cell is given nothing.

ensure_prefix(Prefix, Text, Result) :-
    Text \== "", without_prefix(Prefix, Text, Rest), string_concat(Prefix, Rest, Result).

ensure_suffix(Suffix, Text, Result) :-
    Text \== "", without_suffix(Suffix, Text, Rest), string_concat(Rest, Suffix, Result).

                 /*******************************
                 *           PROPOSALS          *
                 *******************************/

forward(text, Values, Wanted, Step, Cost) :-
    shown(Values, Wanted, Examples),
    (   member(What-Own, [ leading_zeros-(-0.6), outer_quotes-(-0.9), outer_punctuation-1.6,
                           final_punctuation-1.2, leading_punctuation-1.2 ]),
        Step = stripped_of(What),
        edits(Step, Examples, _),
        sign_risk(Step, Examples, Values, Risk),
        Cost is Own + Risk
    ;   changed_example(Examples, Input, Output),
        end_step(Input, Output, Examples, Values, Step, Cost),
        gives_outputs(Step, Examples)
    ).

% "$5" to "5" is no reason to turn "-$5" into "5".
sign_risk(Step, Examples, Values, Risk) :-
    (   call(Step, "-1", "1"),
        \+ some_input_has(Examples, "-"),
        member(Value, Values),
        split_string(Value, "-", " $€£", ["", _])
    ->  Risk = 6
    ;   Risk = 0
    ).

end_step(Input, Output, Examples, Values, Step, Cost) :-
    string_lower(Input, LowerInput), string_lower(Output, LowerOutput),
    once(sub_string(LowerInput, Start, _, Left, LowerOutput)),
    (   Left =:= 0, Start > 0, sub_string(Input, 0, Start, _, Affix), Step = without_prefix(Affix)
    ;   Start =:= 0, Left > 0, sub_string(Input, _, Left, 0, Affix), Step = without_suffix(Affix)
    ;   stripped_characters(Examples, Affix),
        member(End, [the_start, the_end, both_ends]),
        Step = strip_characters(End, Affix)
    ),
    naming_cost(Affix, Values, Naming),
    ( End == both_ends, Start * Left =:= 0 -> Cost is Naming + 1 ; Cost = Naming ).
end_step(Input, Output, _, Values, Step, Cost) :-
    (   string_concat(Affix, Input, Output), Step = ensure_prefix(Affix)
    ;   string_concat(Input, Affix, Output), Step = ensure_suffix(Affix)
    ),
    % With no value that has it already, this is plain concatenation.
    once(( member(Value, Values), call(Step, Value, Value) )),
    typing_cost(Affix, Cost).

stripped_characters(Examples, Characters) :-
    findall(Code,
            ( member(example(Input, Output, _), Examples),
              around_first(Output, Input, Before, After),
              string_concat(Before, After, Ends), string_codes(Ends, Stripped), member(Code, Stripped) ),
            All),
    sort(All, Codes),
    exclude(alphanumeric, Codes, Marks),
    ( Codes = [_] -> true ; Codes == Marks, Codes \== [] ),
    string_codes(Characters, Codes).
