:- module(cellogic_extract_conditions,
          [ line_conditions/4,          % +Sample, +Positives, +Suspects, -Conditions
            value_conditions/3,         % +Examples, +Values, -Conditions
            text_test/3                 % +Text, -Test, -Cost
          ]).
:- use_module(library(lists), [append/3, last/2, member/2, nextto/3, nth1/3]).
:- use_module(library(solution_sequences), [distinct/2, limit/2]).
:- use_module(marks, [blank_line/1, mark_step/4]).
:- use_module('../background/token_patterns', [sequence_span/4]).
:- use_module(records, [line_nearby/3]).
:- use_module(sample).
:- use_module(tokens).
:- use_module('../background/cuts', [trim/2]).

/** <module> The conditions that all of the examples' lines meet

A condition is

  - `line(Offset, Test)` or `not_line(Offset, Test)`: on the line itself or a neighbor;
  - `value(Test)`: on the value that is cut out;
  - `every(Step, Remainder)` or `from_line(Number)`: on the line's number.

They are listed as option(Cost, Condition, Mask), with the lines that meet them.
*/

%!  line_conditions(+Sample, +Positives, +Suspects, -Conditions) is det.
%
%   Positives lists the examples' lines. Suspects is `Negative-Unlike`, masks of
%   the lines that must be left out and of those that perhaps should be.

line_conditions(Sample, Positives, Negative-Unlike, Conditions) :-
    test_mask(Sample, blank_line, Blank),
    Barred is Negative /\ \Blank,
    Suspect is Barred \/ (Unlike /\ \Blank),
    findall(Cost-Condition, proposed(Sample, Positives, Barred, Suspect, Condition, Cost), Proposed),
    sort(Proposed, Sorted),
    indexes_mask(Positives, Positive),
    findall(option(Cost, Condition, Mask),
            distinct(Mask, ( member(Cost-Condition, Sorted),
                             condition_mask(Condition, Sample, Mask),
                             Positive /\ \Mask =:= 0 )),
            Conditions).

proposed(Sample, [First|Positives], Barred, Suspect, line(Offset, Test), Cost) :-
    (   Offset = 0, Far = 0
    ;   Barred =\= 0, member(Offset, [-1, 1, -2, 2, -3, 3, -4, 4]), Far is 0.8 + 0.3 * abs(Offset)
    ),
    nearby(Sample, First, Offset, Text),
    text_test(Text, Test, TestCost),
    forall(( member(Line, Positives), nearby(Sample, Line, Offset, Other) ), holds(Test, Other)),
    ( Offset =:= 0 -> Useful = Suspect ; Useful = Barred ),
    \+ forall(( mask_index(Useful, Line), nearby(Sample, Line, Offset, Other) ), holds(Test, Other)),
    length([First|Positives], Count),
    chance(Test, Count, Luck),
    Cost is TestCost + Far + Luck.
proposed(Sample, Positives, Barred, Suspect, not_line(Offset, Test), Cost) :-
    member(Offset-Far, [0-1.2, -1-2.6, 1-2.6]),
    ( Offset =:= 0 -> Useful = Suspect ; Useful = Barred ),
    findall(Text, ( mask_index(Useful, Line), nearby(Sample, Line, Offset, Text) ), Texts),
    spread(Texts, Text),
    text_test(Text, Test, TestCost),
    TestCost < 1.9,
    \+ ( member(Line, Positives), nearby(Sample, Line, Offset, Other), holds(Test, Other) ),
    Cost is TestCost + Far.
proposed(Sample, Positives, _, _, Condition, Cost) :-
    sample_numbers(Sample, All),
    findall(Number, ( member(Line, Positives), nth1(Line, All, Number) ), Numbers),
    by_number(Numbers, Condition, Cost).

by_number([First|_], from_line(First), 2.6) :- First > 1.
by_number(Numbers, every(Step, Remainder), Cost) :-
    findall(Gap, ( nextto(Number, Next, Numbers), Gap is Next - Number ), Gaps),
    sort(Gaps, [Step]),
    Step > 1,
    Numbers = [First|_],
    Remainder is First mod Step,
    ( Gaps = [_] -> Cost = 3.8 ; Cost = 2.8 ).

% A word that one or two lines share may well be chance.
chance(Test, Count, Luck) :-
    (   compound(Test), arg(1, Test, Pattern), is_list(Pattern), member(Literal, Pattern), string(Literal),
        text_tokens(Literal, Tokens), memberchk(letters-_, Tokens)
    ->  Luck is max(0, 3 - Count) * 0.25
    ;   Luck = 0
    ).

spread(Texts, Text) :-
    length(Texts, Count),
    Step is max(1, Count // 3),
    nth1(Index, Texts, Text),
    ( (Index - 1) mod Step =:= 0 -> true ; Index =:= Count ).

nearby(Sample, Line, Offset, Text) :-
    sample_document(Sample, Document),
    line_nearby(line(Document, Line), Offset, Text).

condition_mask(line(Offset, Test), Sample, Mask) :-
    test_mask(Sample, Test, Own),
    sample_lines(Sample, Lines),
    length(Lines, Count),
    range_mask(1, Count, All),
    (   holds(Test, "")
    ->  Mask is All /\ \((All /\ \Own) >> Offset)
    ;   Mask is All /\ (Own >> Offset)
    ).
condition_mask(not_line(Offset, Test), Sample, Mask) :- condition_mask(line(Offset, Test), Sample, Met), Mask is \Met.
condition_mask(every(Step, Remainder), Sample, Mask) :-
    sample_numbers(Sample, Numbers),
    items_mask(leaves(Step, Remainder), Numbers, Mask).
condition_mask(from_line(First), Sample, Mask) :- sample_numbers(Sample, Numbers), items_mask(=<(First), Numbers, Mask).

leaves(Step, Remainder, Number) :- Number mod Step =:= Remainder.

%!  text_test(+Text, -Test, -Cost) is nondet.
%
%   Text passes Test.

text_test(Text, blank_line, 0.8) :- blank_line(Text), !.
text_test(Text, Test, Cost) :-
    head_tokens(Text, 200, Tokens),
    distinct(Test, passed(Text, Tokens, Test, PatternCost)),
    once(mark_step(Test, test, Own, _)),
    content_cost(Test, Content),
    Cost is Own + PatternCost + Content.

% Words, and above all the last one, are more often what a line says than how it is laid out.
content_cost(ends_like(Pattern), 1.0) :- last(Pattern, Word), string(Word), holds(ends_like([letters]), Word), !.
content_cost(Test, Cost) :-
    (   ( Test = opens_like(Pattern) ; Test = ends_like(Pattern) ), Pattern = [_, _|_]
    ->  fragility(Pattern, Cost)
    ;   Cost = 0
    ).

passed(_, Tokens, indented_by(Indent), 0) :- ( Tokens = [blanks-Indent|_] -> true ; Indent = "" ).
passed(_, [blanks-_|_], begins_like([blanks]), 0).
passed(_, Tokens, opens_like(Pattern), Cost) :-
    ( Tokens = [blanks-_|Rest] -> true ; Rest = Tokens ),
    first_pattern(Rest, 4, Pattern, Cost).
passed(Text, _, opens_like([capitals]), 0.6) :- holds(opens_like([capitals]), Text).
passed(Text, _, ends_like(Pattern), Cost) :-
    trim(Text, Bare),
    tail_tokens(Bare, 40, Tokens),
    last_pattern(Tokens, 3, Pattern, Cost).
passed(_, Tokens, has_mark(Pattern), Cost) :-
    limit(60, append(_, [Token|Rest], Tokens)),
    inner_pattern(Token, Rest, Pattern, Cost).
passed(Text, _, has_marks(Pattern, Count), 0) :-
    member(Pattern, [[blanks], [gap], [","], ["\t"], ["|"], [";"], ["."]]),
    findall(x, sequence_span(Pattern, Text, _, _), Found),
    length(Found, Count),
    ( Count > 0 -> true ; Pattern == [blanks] ).
passed(Text, _, looks_like(Pattern), Cost) :-
    trim(Text, Bare),
    text_shape(Bare, Pattern, ShapeCost),
    Cost is ShapeCost + 1.2.

inner_pattern(sign-Sign, _, [Sign], 0.3).
inner_pattern(blanks-"\t", _, ["\t"], 0.3).
inner_pattern(digits-_, _, [digits], 0.4).
inner_pattern(digits-Digits, _, [Digits], 2.2) :- string_length(Digits, Length), Length > 1.
inner_pattern(digits-_, [sign-Sign, digits-_|_], [digits, Sign, digits], 0.8).
inner_pattern(letters-Word, _, [Word], Cost) :-
    string_length(Word, Length),
    Length > 1,
    ( holds(looks_like([capitals]), Word) -> Cost = 0.3 ; Length > 3 -> Cost = 0.5 ; Cost = 0.9 ).
inner_pattern(letters-Word, [sign-Sign|_], [Label], 0.55) :- string_concat(Word, Sign, Label).
inner_pattern(letters-Word, [sign-"=", _-Value|_], [Setting], 1.0) :- atomics_to_string([Word, "=", Value], Setting).
inner_pattern(blanks-" ", [Class-Word, blanks-_|_], [Alone], Cost) :-
    ( Class == digits -> Cost = 1.8 ; Cost = 0.9 ),
    atomics_to_string([" ", Word, " "], Alone).

%!  value_conditions(+Examples, +Values, -Conditions) is det.
%
%   Examples are the wanted values, and Values has one for each line.

value_conditions([First|Examples], Values, Conditions) :-
    findall(option(Cost, value(Test), Mask),
            ( value_test(First, Test, Cost),
              forall(member(Example, Examples), holds(Test, Example)),
              items_mask(value_passes(Test), Values, Mask)
            ),
            Conditions).

value_test(Value, looks_like(Pattern), Cost) :-
    text_shape(Value, Pattern, ShapeCost),
    Cost is 1.3 + ShapeCost.
value_test(Value, opens_like(Pattern), Cost) :-
    head_tokens(Value, 30, Tokens),
    first_pattern(Tokens, 1, Pattern, PatternCost),
    Cost is 1.4 + 1.5 * PatternCost.

value_passes(Test, Value) :- Value \== '', holds(Test, Value).
