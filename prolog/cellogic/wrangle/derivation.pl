:- module(cellogic_wrangle_derivation,
          [ typed_text_step/4,          % +Table, +Examples, -Operator, -Cost
            column_recipe/5,            % +Table, +Rows, +Wanted, -Operator, -Cost
            column_likeness/3,          % +Rows, +Wanted, -Likeness
            split_step/4,               % +Table, +Values, -Operator, -Cost
            between_parts/4,            % +Start, +End, +Text, -Separator
            column_from_left/3,         % +Table, +Index, -Column
            text_tokens/2               % +Text, -Tokens
          ]).
:- use_module(library(aggregate), [aggregate_all/3]).
:- use_module(library(apply), [exclude/3, include/3, maplist/2, maplist/3, maplist/4]).
:- use_module(library(lists), [append/2, member/2, memberchk/2, nth1/3, numlist/3, same_length/2]).
:- use_module(library(occurs), [sub_term/2]).
:- use_module(library(ordsets), [ord_intersect/2, ord_intersection/3, ord_memberchk/2, ord_subset/2, ord_union/2]).
:- use_module(library(pairs), [pairs_keys_values/3]).
:- use_module(library(solution_sequences), [distinct/2, limit/2]).
:- use_module('../background/joins', [join/3, separator_in/3, split/3]).
:- use_module('../support/effort', [limited/3]).
:- use_module('../synthesis/inspect', [program_columns/3, renumbered/3]).
:- use_module('../synthesis/learn', [learn_transform/4]).
:- use_module('../synthesis/run', [run_program/3]).
:- use_module('../synthesis/typos', [near_miss/2]).
:- use_module(clues, [value_key/2]).
:- use_module(grid).
:- set_prolog_flag(optimise, true).

/** <module> How to get wanted text that is no whole cell of a table

It may be a part of a cell between separators, or several cells joined. Anything
else is left to the learner of `transform`.
*/

most_inferences(1500000).       % for one call of the learner
most_examples(12).
most_others(12).
most_sources(6).

% Some long program fits any two examples by chance.
highest_score(Examples, Score) :- Score is 9 + 3*Examples.

%!  column_from_left(+Table, +Index, -Column) is det.
%
%   As column_reference/3, but a column with no name is counted from the left, since rows of parts grow to the right.

column_from_left(Table, Index, Column) :-
    (   column_reference(Table, Index, Named), Named = named(_) -> Column = Named ; Column = at(Index) ).

%!  text_tokens(+Text, -Tokens:ordset) is det.
%
%   Tokens are the runs of letters and of digits, in small letters, or Text itself if it has none.

text_tokens(Text, Tokens) :-
    string_lower(Text, Lower),
    string_codes(Lower, Codes),
    runs(Codes, Runs),
    (   Runs == [], Text \== "" -> Tokens = [Text] ; sort(Runs, Tokens) ).

runs([], []).
runs([Code|Codes], Runs) :-
    (   class(Code, Class)
    ->  run(Codes, Class, Run, Rest), string_codes(Token, [Code|Run]), Runs = [Token|More]
    ;   Rest = Codes, Runs = More
    ),
    runs(Rest, More).

run([Code|Codes], Class, [Code|Run], Rest) :- class(Code, Class), !, run(Codes, Class, Run, Rest).
run(Rest, _, [], Rest).

class(Code, Class) :-
    (   Code >= 0'a, Code =< 0'z -> Class = letter
    ;   Code >= 0'0, Code =< 0'9 -> Class = digit
    ;   Code > 191, \+ between(0x2000, 0x2BFF, Code) -> Class = letter
    ).

%!  split_step(+Table, +Values:ordset, -Operator, -Cost) is nondet.
%
%   Operator splits a column so that some of Values become cells.

split_step(Table, Values, split_column(Column, Separator, Where), Cost) :-
    Values \== [],
    Table = table(_, Rows),
    transposed(Rows, Columns),
    nth1(Index, Columns, Cells),
    distinct(Separator-Where,
             ( limit(3, ( member(cell(Text, _, _, _), Cells), once(( member(Value, Values), inside(Value, Text) )) )),
               ( separator_in(Text, Separator, Price) ; Separator = " ", Price = 0.7 ),
               split(Separator, Text, Parts),
               useful_split(Parts, Text, Separator, Values, Where, Extra) )),
    column_from_left(Table, Index, Column),
    Cost is 1 + Price + Extra.

inside(Value, Text) :- Value \== Text, sub_string(Text, _, _, _, Value).

% Of two parts, both ways to split agree on this cell: the one that keeps the width fixed is safer.
useful_split(Parts, Text, Separator, Values, Where, Extra) :-
    Parts = [_, _|More],
    (   Where = every, ( More == [] -> Extra = 0.1 ; Extra = 0 ), Pieces = Parts
    ;   findall(Before, sub_string(Text, Before, _, _, Separator), Places),
        (   Where = first, Places = [At|_], ( More == [] -> Extra = 0 ; Extra = 0.3 )
        ;   Where = last, More \== [], append([_, [At]], Places), Extra = 0.5
        ),
        sub_string(Text, 0, At, _, Start),
        From is At + 1,
        sub_string(Text, From, _, 0, End),
        maplist(trimmed, [Start, End], Pieces)
    ),
    once(( member(Piece, Pieces), ord_memberchk(Piece, Values) )).

trimmed(Text, Trimmed) :- split_string(Text, "", " ", [Trimmed]).

%!  column_likeness(+Rows, +Wanted, -Likeness) is det.
%
%   Rows and Wanted have a list of text and a text for each example. Likeness is
%   `made_of` if each wanted text is all in its row, `related` if each shares something with it, and else `unlike`.

column_likeness(Rows, Wanted, Likeness) :-
    (   maplist(made_of, Rows, Wanted) -> Likeness = made_of
    ;   maplist(related, Rows, Wanted) -> Likeness = related
    ;   Likeness = unlike
    ).

made_of(Row, Text) :-
    text_tokens(Text, Tokens),
    join(" ", Row, Whole),
    string_lower(Whole, Lower),
    forall(member(Token, Tokens), sub_string(Lower, _, _, _, Token)).

related(Row, Text) :- ( Text == "" -> true ; once(( member(Own, Row), shares(Own, Text) )) ).

shares(Own, Text) :-
    Own \== "",
    (   sub_atom_icasechk(Own, _, Text) -> true ; text_tokens(Own, These), text_tokens(Text, Those), ord_intersect(These, Those) ).

%!  column_recipe(+Table, +Rows, +Wanted, -Operator, -Cost) is semidet.
%
%   Operator adds a column to Table that has Wanted in Rows, which are some of its rows as lists of text.

column_recipe(Table, Rows, Wanted, Operator, Cost) :-
    (   joining(Rows, Wanted, Indexes, Separator)
    ->  Operator = join_columns(Columns, Separator), Cost = 1.2
    ;   source_columns(Rows, Wanted, Sources),
        other_inputs(Table, Sources, Others),
        maplist(picked(Sources), Rows, Inputs),
        pairs_keys_values(Examples, Inputs, Wanted),
        learned(Examples, Others, Score, Whole)
    ->  length(Sources, Width),
        program_columns(Whole, Width, Read),
        ( Read == [] -> Used = [1] ; Used = Read ),
        renumbered(Whole, Used, Program),
        picked(Used, Sources, Indexes),
        Operator = derive_column(Columns, Program), Cost is 1 + 0.25*max(0, Score)
    ),
    maplist(column_from_left(Table), Indexes, Columns).

joining(Rows, Wanted, Indexes, Separator) :-
    transposed(Rows, Columns),
    findall(Index, ( nth1(Index, Columns, Texts), \+ maplist(==(""), Texts), maplist(occurs_in, Texts, Wanted) ), Parts),
    (   include(agrees(Columns, Wanted), Parts, Indexes), Indexes = [_, _|_], Separator = " "
    ;   limit(40, ( member(First, Parts), member(Second, Parts), First \== Second )),
        Indexes = [First, Second],
        once(( nth1(Example, Rows, Row), picked(Indexes, Row, [Start, End]), Start \== "", End \== "" )),
        nth1(Example, Wanted, Text),
        between_parts(Start, End, Text, Separator)
    ),
    maplist(joins_to(Indexes, Separator), Rows, Wanted).

%!  between_parts(+Start, +End, +Text, -Separator) is semidet.
%
%   Text is Start and End, with only marks or spaces between them.

between_parts(Start, End, Text, Separator) :-
    string_concat(Start, Rest, Text),
    string_concat(Separator, End, Rest),
    split_string(Separator, "", " ,;:-_/|.", [""]).

occurs_in(Part, Text) :- sub_string(Text, _, _, _, Part), !.

agrees(Columns, Wanted, Index) :- nth1(Index, Columns, Texts), maplist(blank_or_same, Texts, Wanted).

blank_or_same(Text, Wanted) :- ( Text == "" -> true ; Text == Wanted ).

joins_to(Indexes, Separator, Row, Text) :- picked(Indexes, Row, Parts), exclude(==(""), Parts, Filled), join(Separator, Filled, Text).

% The learner is quicker, and less tempted by chance, with only the columns that resemble the answers.
source_columns(Rows, Wanted, Sources) :-
    transposed(Rows, Columns),
    pairs_keys_values(Pairs, Rows, Wanted),
    most_sources(Most),
    findall(Index,
            limit(Most, ( nth1(Index, Columns, _),
                          once(( member(Row-Text, Pairs), Text \== "", nth1(Index, Row, Own), shares(Own, Text) )) )),
            Alike),
    length(Columns, Width),
    (   Alike \== [], Sources = Alike
    ;   Width =< 2*Most, numlist(1, Width, Sources), Sources \== Alike
    ).

other_inputs(table(_, Rows), Sources, Others) :-
    most_others(Most),
    findall(Texts, limit(Most, ( member(Row, Rows), picked(Sources, Row, Cells), maplist(cell_text, Cells, Texts) )), Others).

% The search meets the same question in many tables. The answers of the latest ones are kept.
:- thread_local answered/2.

learned(Examples, Others, Score, Program) :-
    variant_sha1(Examples-Others, Key),
    (   answered(Key, Answer)
    ->  true
    ;   ( learner_answer(Examples, Others, Found) -> Answer = Found ; Answer = none ),
        ( aggregate_all(count, answered(_, _), Count), Count > 200 -> retractall(answered(_, _)) ; true ),
        assertz(answered(Key, Answer))
    ),
    Answer = Score-Program.

% A program that fails gives a blank, so blank answers are shown to the learner only if that is not enough.
learner_answer(Examples, Others, Score-Program) :-
    exclude(blank_answer, Examples, Filled),
    ( Shown = Filled ; Filled \== Examples, Shown = Examples ),
    most_inferences(Most),
    catch(limited(learn_transform(Shown, Others, [], Learned), Most, Outcome),
          error(cellogic(no_program, _), _), fail),
    Outcome \== inference_limit_exceeded,
    Learned = learned(Score, Program, _, []),
    length(Examples, Count),
    highest_score(Count, Highest),
    Score =< Highest,
    \+ recites(Program, Shown),
    \+ far_fetched(Program, Shown),
    forall(( member(Inputs-"", Examples), Row =.. [row|Inputs], run_program(Program, Row, Output) ), Output == "").

blank_answer(_-"").

% A list of the examples' own answers would fit any column of any table.
recites(Program, Examples) :-
    length(Examples, Count),
    aggregate_all(count, ( member(_-Answer, Examples), once(( sub_term(Term, Program), Term == Answer )) ), Recited),
    aggregate_all(count, distinct(Answer, member(_-Answer, Examples)), Different),
    Different > 1, Recited > 0, Count < 3*Recited, Count < 2*Different.

% A few examples cannot bear out a choice between cases, nor one example letters of its own: a slip is likelier.
far_fetched(Program, Examples) :-
    length(Examples, Count),
    sub_term(Part, Program),
    (   Part = conditional(_, _, _, _), Count < 4, \+ memberchk(_-"", Examples)
    ;   Part = constant(Text), Count < 2, string_codes(Text, Codes), member(Code, Codes), code_type(Code, alnum)
    ),
    !.

%!  typed_text_step(+Table, +Examples, -Operator, -Cost) is nondet.
%
%   Operator gives a typed column whose values Table lacks. The learner is asked
%   only once the values that Table does hold stand in one row for each example.

typed_text_step(Table, Typed, Operator, Cost) :-
    text_step(Table, Typed, Operator, Own),
    (   header_depth(Table, 0) -> Cost is Own + 1 ; Cost = Own ).        % or the header would be rewritten too

text_step(Table, Typed, Operator, Cost) :-
    most_examples(Most),
    findall(Example, limit(Most, member(Example, Typed)), Examples),
    Table = table(Header, Rows),
    append(Examples, Values),
    sort(Values, Distinct),
    exclude(held(Rows), Distinct, Unheld),
    exclude(held(Header), Unheld, Lacking),
    Lacking \== [],
    (   split_step(Table, Lacking, Operator, Cost)
    ;   maplist(maplist(cell_text), Rows, Texts),
        maplist(example_row(Texts, Lacking), Examples, Own),
        sort(Own, Different),
        sort(Examples, Others),
        same_length(Different, Others),
        transposed(Examples, Columns),
        once(( member(Wanted, Columns), member(Value, Wanted), ord_memberchk(Value, Lacking) )),
        \+ mistyped(Own, Wanted),
        column_recipe(Table, Own, Wanted, Operator, Cost)
    ).

% A column that is copied right in some examples, and nearly so in the rest, needs no rule of its own.
mistyped(Rows, Wanted) :-
    transposed(Rows, Columns),
    member(Texts, Columns),
    pairs_keys_values(Pairs, Texts, Wanted),
    memberchk(Same-Same, Pairs),
    forall(( member(Text-Typed, Pairs), Text \== Typed ), ( near_miss(Typed, Text), \+ occurs_in(Typed, Text) )).

held(_, "") :- !.
held(Rows, Value) :-
    (   member(Row, Rows), memberchk(cell(Value, _, _, _), Row)
    ->  true
    ;   value_key(Value, Key),
        number(Key),
        member(Row, Rows), member(Cell, Row), cell_kind(Cell, number), cell_text(Cell, Text), value_key(Text, Key)
    ->  true
    ).

% Of the rows that hold the example's other values, the one that is most like the lacking ones.
example_row(Rows, Lacking, Example, Row) :-
    exclude(in_set([""|Lacking]), Example, Held),
    maplist(value_key, Held, Keys),
    sort(Keys, Needed),
    include(in_set(Lacking), Example, Sought),
    include(has_keys(Needed), Rows, Possible),
    (   Possible = [Row], Needed \== []
    ->  true
    ;   tokens_of(Sought, Tokens),
        aggregate_all(max(Shared, Own), ( member(Own, Possible), shared_length(Tokens, Own, Shared) ), max(Best, Row)),
        ( Best > 0 -> true ; Needed \== [] )
    ).

in_set(Set, Item) :- memberchk(Item, Set).

has_keys(Needed, Row) :-
    forall(( member(Key, Needed), string(Key) ), memberchk(Key, Row)),
    maplist(value_key, Row, Keys),
    sort(Keys, Own),
    ord_subset(Needed, Own).

tokens_of(Texts, Tokens) :- maplist(text_tokens, Texts, Lists), ord_union(Lists, Tokens).

shared_length(Tokens, Row, Length) :-
    tokens_of(Row, Own),
    ord_intersection(Tokens, Own, Shared),
    atomics_to_string(Shared, Joined),
    string_length(Joined, Length).
