:- module(cellogic_extract_cuts,
          [ example_cuts/3,             % +Sample, +Examples, -Cuts
            cut_column/5                % +Sample, +Extent, +Program, -Texts, -Values
          ]).
:- use_module(library(aggregate), [aggregate_all/3]).
:- use_module(library(apply), [foldl/4, foldl/5, maplist/3, partition/4]).
:- use_module(library(lists), [append/3, member/2, nth1/3, reverse/2, same_length/2]).
:- use_module(library(solution_sequences), [distinct/2, limit/2]).
:- use_module(conditions, [text_test/3]).
:- use_module(likeness, [shared_column/2]).
:- use_module(marks).
:- use_module('../background/token_patterns', [code_at/3, sequence_span/4, run_end/4]).
:- use_module(records).
:- use_module(sample).
:- use_module(tokens).
:- use_module('../synthesis/replay', [replay_texts/3]).
:- use_module('../background/cuts').

/** <module> The ways to cut the examples' values out of their lines

Steps are read backward from the places where a value occurs: one or two that
drop what is left of it, and one that drops what is right of it. Steps that
behave alike on the sample are merged.
*/

%!  example_cuts(+Sample, +Examples, -Cuts) is det.
%
%   Examples holds Value-Lines, the lines on which each value may start. Each of
%   Cuts is cut(Cost, Extent, Program, Places), cheapest first. Places holds,
%   for each example, those of its lines on which the cut gives its value.

example_cuts(Sample, Examples, Cuts) :-
    findall(cut(Cost, Extent, Program, Places),
            ( limit(4, extent(Sample, Examples, Extent, ExtentCost)),
              extent_cut(Sample, Extent, Examples, Program, Places, CutCost),
              Cost is ExtentCost + CutCost
            ),
            Found),
    sort(1, @=<, Found, Cuts).

extent_cut(Sample, Extent, Examples, Program, Places, Cost) :-
    maplist(example_texts(Sample, Extent), Examples, Cases),
    ( forall(member(Value-_, Examples), trim(Value, Value)) -> Finish = [trim] ; Finish = [] ),
    findall(Cost0-Steps, ( limit(5, member(Case, Cases)), spot(Case, Spot), left_steps(Spot, Steps, Cost0) ), Proposed),
    cheapest(Proposed, Lefts),
    passages(Sample, Extent, Texts),
    foldl(earliest, Cases, Earliest, 0, _),     % steps that fit only where values recur must not crowd out the others
    partition(fits_on(Earliest), Lefts, Early, Late),
    ( Early == [] -> Most-Some = 9-Late ; member(Most-Some, [7-Early, 5-Late]) ),
    limit(Most, distinct(Rests, ( member(LeftCost-Left, Some),
                                  maplist(narrowed(Left), Cases, Narrowed),
                                  maplist(rest(Left), Texts, Rests) ))),
    findall(Cost0-Steps, ( limit(5, member(Case, Narrowed)), right_steps(Left, Case, Steps, Cost0) ), Endings),
    cheapest(Endings, Rights),
    limit(12, ( member(RightCost-Right, Rights),
                append(Right, Finish, Ending),
                maplist(case_lines(Ending), Narrowed, Places) )),
    append(Left, Ending, Steps),
    steps_program(Steps, Program),
    Cost is LeftCost + RightCost.
extent_cut(Sample, line, Examples, chain(Step, trim), Places, Cost) :-
    maplist(example_texts(Sample, line), Examples, Cases),
    findall(Text-Value, member(Value-[_-Text|_], Cases), Pairs),
    sample_lines(Sample, Lines),
    distinct(Step, fixed_columns(Pairs, Lines, Step, Bias)),
    maplist(case_lines([Step, trim]), Cases, Places),
    step_cost(Step, Bias, Cost).

earliest(Value-Options, Value-Kept, Previous, Line) :-
    ( member(Line-Text, Options), Line > Previous -> Kept = [Line-Text] ; Kept = Options, Line = Previous ).

fits_on(Cases, _-Steps) :- Steps \== [], maplist(narrowed(Steps), Cases, _).

% A column that is aligned on the left reaches to the next value, and one on the right back to a gutter.
fixed_columns(Pairs, _, in_columns(First, Last), Bias) :-
    Pairs = [Line-Example, _|_],
    limit(3, sub_string(Line, From, _, _, Example)),
    findall(Next,
            ( member(Text-Value, Pairs), sub_string(Text, From, Length, _, Value),
              To is From + Length, run_end(blanks, Text, To, Next) ),
            Nexts),
    same_length(Pairs, Nexts),
    sort(Nexts, [Last]),
    From > 0,
    First is From + 1,
    string_length(Example, Width),      % values of different widths do not fill one space by chance
    ( member(_-Other, Pairs), \+ string_length(Other, Width) -> Bias = -1.0 ; Bias = 0 ).
fixed_columns(Pairs, Lines, in_columns(First, Last), 0) :-
    shared_column(Pairs, ends(Last)),
    aggregate_all(max(Length), ( member(_-Value, Pairs), string_length(Value, Length) ), Widest),
    once(( between(Widest, Last, Back), First is Last - Back,
           \+ ( member(Line, Lines), \+ gutter(Line, First, Last) ) )).

gutter(Line, Column, Last) :-
    (   code_at(Column, Line, Code), code_at(Last, Line, End), code_type(End, digit) -> Code == 0'\s ; true ).

cheapest(Proposed, Sorted) :-
    findall(Cost-Steps, ( member(Extra-Steps, Proposed), foldl(step_cost, Steps, Extra, Cost) ), Costed),
    sort(Costed, Ordered),
    findall(Cost-Steps, distinct(Steps, member(Cost-Steps, Ordered)), Sorted).

cut_cost(text_after(_, _),   1.0).
cut_cost(text_from(_, _),    1.8).
cut_cost(text_before(_, _),  1.0).
cut_cost(text_until(_, _),   1.1).
cut_cost(text_through(_, _), 1.8).
cut_cost(token(_, _),        2.0).

% The steps that have no mark cut at a fixed column.
step_cost(Step, Cost0, Cost) :-
    ( cut_cost(Step, Own) -> true ; mark_step(Step, _, Own, _) -> true ; Own = 3.8 ),
    ( arg(1, Step, Pattern), is_list(Pattern), pattern_bias(Pattern, Bias) -> true ; Bias = 0 ),
    Cost is Cost0 + Own + Bias.

% Any word is a poor mark, and the name of a setting is a good one.
pattern_bias(Pattern, 0.5) :- memberchk(letters, Pattern).
pattern_bias([Label], -0.3) :- string(Label), looks_like([letters, "="], Label).

steps_program([], identity).
steps_program([Step|Steps], Program) :-
    ( Steps == [] -> Program = Step ; Program = chain(Step, Rest), steps_program(Steps, Rest) ).

run_steps(Steps, Text, Result) :- foldl(call, Steps, Text, Result).

rest(Steps, Text, Rest) :- ( Text \== '', run_steps(Steps, Text, Found) -> trim(Found, Rest) ; Rest = '' ).

% A case is Value-Options, and an option is Line-Text.
example_texts(Sample, Extent, Value-Lines, Value-Options) :-
    sample_document(Sample, Document),
    findall(Line-Text, ( member(Line, Lines), passage(Extent, line(Document, Line), Text) ), Options).

spot(Value-Options, spot(Before, Value, Text)) :-
    limit(8, ( member(_-Text, Options), limit(4, occurrence(Value, Text, From)) )),
    sub_string(Text, 0, From, _, Before).

% With no step on the left, the value may still be found by its shape.
narrowed([], Case, Case) :- !.
narrowed(Steps, Value-Options, Value-Kept) :-
    trim(Value, Bare),
    findall(Line-Rest, ( member(Line-Text, Options), run_steps(Steps, Text, Rest), opens_like([Bare], Rest) ), Kept),
    Kept \== [].

case_lines(Steps, Value-Options, Lines) :-
    findall(Line, ( member(Line-Text, Options), run_steps(Steps, Text, Result), Result == Value ), Lines),
    Lines \== [].

% Steps on the left

left_steps(_, [], 0).
left_steps(spot(Before, Value, Text), Steps, Cost) :-
    string_length(Before, From),
    From > 0,
    left_steps(Before, From, Value, Text, Steps, Cost).

left_steps(Before, From, _, Text, [text_after(Pattern, N)], Cost) :-
    tail_tokens(Before, 60, Tokens),
    (   Near = Tokens, To = From
    ;   append(Near, [blanks-Blanks], Tokens), string_length(Blanks, Width), To is From - Width
    ),
    ( last_pattern(Near, 5, Pattern, PatternCost) ; spacing(Pattern, PatternCost) ),
    \+ plain_space(Pattern),
    counted(Pattern, Text, _-To, N, CountCost),
    Cost is PatternCost + CountCost.
left_steps(_, From, Value, Text, [text_from(Pattern, N)], Cost) :-
    head_tokens(Value, 30, Tokens),
    ( first_pattern(Tokens, 3, Pattern, PatternCost) ; Pattern = [capitals], PatternCost = 0.4 ),
    counted(Pattern, Text, From-_, N, CountCost),
    Cost is PatternCost + CountCost.
left_steps(Before, From, _, Text, [text_after([Word], 1), text_after(Pattern, N)], Cost) :-
    tail_tokens(Before, 80, Tokens),
    reverse(Tokens, Backward),
    (   Backward = [sign-Sign|_], Pattern = [Sign], To = From
    ;   Backward = [blanks-Blanks, sign-Sign|_], Pattern = [Sign], string_length(Blanks, Width), To is From - Width
    ;   Backward = [blanks-_|_], Pattern = [blanks], To = From
    ),
    limit(5, ( member(Class-Word, Backward), ( Class == letters ; Class == sign, sub_string(")]>", _, _, _, Word) ) )),
    text_after([Word], 1, Text, Rest),
    string_length(Text, Length), string_length(Rest, Left),
    End is To - (Length - Left),
    once(counted(Pattern, Rest, _-End, N, CountCost)),
    Cost is 0.6 + CountCost.
left_steps(_, From, _, _, [skip_chars(From)], 0).

spacing([blanks], 0.1).
spacing([gap], 0.1).

plain_space([" "]).                     % `blanks` says the same, and is not put out by padding

%   The match of Pattern at Span is the Nth, from the start or from the end.
counted(Pattern, Text, Span, N, Cost) :-
    findall(From-To, sequence_span(Pattern, Text, From, To), Spans),
    once(nth1(Forward, Spans, Span)),
    length(Spans, Count),
    (   N = Forward, Base = 0
    ;   N is Forward - Count - 1, Base = 0.45
    ),
    ( abs(N) =:= 1 -> Cost = Base ; Cost is Base + 0.4 + 0.3 * log(abs(N)) ).

% Steps on the right

right_steps(_, _, [], 0).
right_steps(Left, Value-Options, [Step], Cost) :-
    limit(4, ( member(_-Text, Options), occurrence(Value, Text, From) )),
    string_length(Value, Length),
    To is From + Length,
    sub_string(Text, 0, From, _, Before),
    (   blank_line(Before), right_step(Value, Text, To, Step, Cost)
    ;   Left == [], whole_step(Value, Text, From-To, Step, Cost)
    ).

right_step(_, Text, To, Step, Cost) :-
    sub_string(Text, To, _, 0, After),
    head_tokens(After, 40, Tokens),
    (   Near = Tokens, From = To
    ;   Tokens = [blanks-Blanks|Near], string_length(Blanks, Width), From is To + Width
    ),
    ( first_pattern(Near, 3, Pattern, PatternCost) ; spacing(Pattern, PatternCost) ),
    \+ plain_space(Pattern),
    counted(Pattern, Text, From-_, N, CountCost),
    ( Step = text_before(Pattern, N) ; N > 0, Pattern = [_], Step = text_until(Pattern, N) ),
    ( Step = text_before(_, 1), spacing(Pattern, _) -> Strict = 0.2 ; Strict = 0 ),   % a line may end without blanks
    Cost is PatternCost + CountCost + Strict.
right_step(Value, Text, To, text_through(Pattern, N), Cost) :-
    tail_tokens(Value, 30, Tokens),
    last_pattern(Tokens, 2, Pattern, PatternCost),
    counted(Pattern, Text, _-To, N, CountCost),
    Cost is PatternCost + CountCost.
right_step(Value, _, _, opening_part(Pattern), Cost) :- text_shape(Value, Pattern, Cost).
right_step(_, Text, To, first_chars(Count), 0) :-
    sub_string(Text, To, _, 0, After),
    head_tokens(After, 200, Tokens),
    ( Tokens = [blanks-Blanks|_] -> string_length(Blanks, Width), Count is To + Width ; Count = To ).

whole_step(Value, Text, Span, token(Pattern, N), Cost) :-
    text_shape(Value, Pattern, ShapeCost),
    counted(Pattern, Text, Span, N, CountCost),
    Cost is ShapeCost + 1.5 * CountCost.
whole_step(Value, Text, _, quoted_cell(Separator, N), Cost) :-
    member(Separator, [",", ";", "\t", "|"]),
    split_string(Text, Separator, "", Parts),
    length(Parts, Count), Count > 1,
    Most is min(Count, 200),
    between(1, Most, N),
    quoted_cell(Separator, N, Text, Cell), Cell == Value,
    Cost is 0.2 * log(N).

% Values of several lines

extent(_, Examples, line, 0) :- \+ ( member(Value-_, Examples), sub_string(Value, _, _, _, "\n") ), !.
extent(Sample, Examples, Extent, Cost) :-
    sample_document(Sample, Document),
    foldl(example_block, Examples, Blocks, 0, _),
    findall(Cost0-Extent0, block_extent(Document, Blocks, Extent0, Cost0), Found),
    sort(Found, Sorted),
    distinct(Texts, ( member(Cost-Extent, Sorted),
                      forall(member(Block, Blocks), spans(Document, Extent, Block)),
                      passages(Sample, Extent, Texts) )).

example_block(Value-Lines, First-Last, Previous, Last) :-
    once(( member(First, Lines), First > Previous )),
    split_string(Value, "\n", "", Parts),
    length(Parts, Count),
    Last is First + Count - 1.

block_extent(_, [First-Last|_], lines(Count), 2.2) :- Count is Last - First + 1.
block_extent(_, _, until(blank_line), 1.0).
block_extent(Document, [Block, Second|Blocks], through(begins_like([Closing])), 0.6) :-
    findall(Text, ( member(_-Last, [Block, Second|Blocks]), arg(Last, Document, Text) ), Texts),
    sort(Texts, [Closing]),
    \+ blank_line(Closing),
    \+ has_mark([letters, " "], Closing).
block_extent(Document, [First-Last|_], until(Test), Cost) :-
    (   once(( between(1, 5, Offset), line_nearby(line(Document, Last), Offset, Text), \+ blank_line(Text) ))
    ;   line_text(line(Document, First), Text)
    ),
    text_test(Text, Test, Cost).
block_extent(Document, [_-Last|_], through(Test), Cost) :-
    line_text(line(Document, Last), Text),
    text_test(Text, Test, TestCost),
    Cost is TestCost + 0.3.

spans(Document, Extent, First-Last) :-
    passage(Extent, line(Document, First), Text),
    Count is Last - First + 1,
    lines_from(line(Document, First), Count, Block),
    trim(Block, Bare),
    trim(Text, Bare).

passage(line, Line, Text) :- line_text(Line, Text).
passage(lines(Count), Line, Text) :- lines_from(Line, Count, Text).
passage(until(Test), Line, Text) :- lines_until(Line, Test, Text).
passage(through(Test), Line, Text) :- lines_through(Line, Test, Text).

passages(Sample, line, Lines) :- !, sample_lines(Sample, Lines).
passages(Sample, Extent, Texts) :-
    sample_document(Sample, Document),
    compound_name_arity(Document, _, Count),
    sample_memo(Sample, passages(Extent), Texts,
                findall(Text, ( between(1, Count, N), any_passage(Extent, line(Document, N), Text) ), Texts)).

any_passage(Extent, Line, Text) :- ( passage(Extent, Line, Found) -> Text = Found ; Text = "" ).

%!  cut_column(+Sample, +Extent, +Program, -Texts, -Values) is det.
%
%   For each line of Sample, the text that Program is given and its value, which is `''` or "" if there is none.

cut_column(Sample, Extent, Program, Texts, Values) :-
    passages(Sample, Extent, Texts),
    replay_texts(Program, Texts, Values).
