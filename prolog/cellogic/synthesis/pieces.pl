:- module(cellogic_pieces,
          [ piece_group/4,              % +Scene, +Tails, -Rests, -Least
            group_pieces/5,             % +Scene, +Tails, +Rests, +Budget, -Candidates
            framing_piece/6,            % +Scene, +Wanted, +Side, -Rests, -Program, -Cost
            best_candidates/3,          % +Candidates, +Budget, -Best
            spelling_cost/2             % +Text, -Cost
          ]).
:- use_module(library(apply), [foldl/4, foldl/5, maplist/2, maplist/3, maplist/4]).
:- use_module(library(lists), [append/3, last/2, member/2, memberchk/2, nth1/3, sum_list/2]).
:- use_module(library(pairs), [group_pairs_by_key/2]).
:- use_module(library(solution_sequences), [limit/2]).
:- use_module('../background/editing/identifiers', [reversed_text/3]).
:- use_module('../background/letters', [char_class/2, recased/3]).
:- use_module('../background/patterns', [run_edges/2]).
:- use_module('../background/strings', [word_tokens/2]).
:- use_module(bias).
:- use_module(closure, [chained/3]).
:- use_module(registry, [known/4, known_column/3, memo/4]).
:- use_module(run, [run_on_all/3]).
:- use_module(scene).
:- use_module(shapes, [failure_cost/2, is_long/1, misfit/4]).
:- use_module(surroundings, [misplacement/6]).
:- set_prolog_flag(optimise, true).

/** <module> The programs that give the start of what is wanted

A piece is a constant, a known text, or what a primitive proposes when it is run
backward. Pieces are checked on the examples when they are found, grouped by
what they leave to explain, and run on the probes only if that can be explained.

A candidate is `candidate(Score, Cost, Program, Outputs)`. Outputs are those on
the probes, and Score adds the cost of failing there.
*/

most_tried(30).                 % pieces of one group that are run on the probes
most_kept(5).                   % candidates for one goal
most_spelled(700).              % characters: no budget pays for more
margin(4).                      % by which a kept candidate may be worse than the best

%!  piece_group(+Scene, +Tails, -Rests, -Least) is nondet.
%
%   Some piece of cost Least begins each of Tails, and leaves Rests. Long pieces come first.

piece_group(Scene, Tails, Rests, Least) :-
    scene_view(Scene, View),
    memo(View, groups(Tails), Groups, groups(Scene, Tails, Groups)),
    member(Rests-Least, Groups).

groups(Scene, Tails, Groups) :-
    findall(Rests-(Cost-Piece), checked_piece(Scene, Tails, Rests, Cost, Piece), Found),
    keysort(Found, Sorted),
    group_pairs_by_key(Sorted, ByRests),
    scene_view(Scene, View),
    most_tried(Most),
    findall(Left-(Rests-Least),
            ( member(Rests-Pieces, ByRests),
              sort(Pieces, Cheapest),
              Cheapest = [Least-_|_],
              memo(View, pieces(Tails, Rests), Tried, findall(Piece, limit(Most, member(Piece, Cheapest)), Tried)),
              maplist(string_length, Rests, Lengths),
              sum_list(Lengths, Left) ),
            Keyed),
    keysort(Keyed, Longest),
    findall(Group, member(_-Group, Longest), Groups).

checked_piece(Scene, Tails, Rests, Cost, piece(Start, Steps, Others)) :-
    scene_bias(Scene, Bias),
    (   long_edit(Scene, Tails, Source) *-> Sources = [Source], Steps0 = [], Parameters = 0
    ;   piece(Scene, Tails, Sources, Steps0, Parameters)
    ),
    foldl(add_step(Bias), Steps0, Parameters, StepsCost),
    started(Sources, Steps0, Start, Steps, SourcesCost, Inputs, Others),
    foldl(run_on_all, Steps, Inputs, Values),
    maplist(rest_after, Values, Tails, Rests),
    Rests \== Tails,
    foldl(add_seam, Values, Rests, 0, Seam),
    Cost is SourcesCost + StepsCost + Seam.

% That an edit gives a long answer whole is no chance, and to look for its pieces would take seconds.
long_edit(Scene, Tails, Source) :-
    once(( member(Tail, Tails), is_long(Tail) )),
    scene_view(Scene, View),
    known(View, text, Source, Tails),
    \+ ( known_column(View, _, Texts), maplist(holds_part, Texts, Tails) ).

holds_part(Text, Part) :- sub_string(Text, _, _, _, Part), !.

add_step(Bias, Step, Cost0, Cost) :- bias_step(Bias, Step, _, _, Own), Cost is Cost0 + Own.

rest_after(Value, Tail, Rest) :- string(Value), string_concat(Value, Rest, Tail), !.

% The program that Steps are to follow, and its values. Several sources meet in the first step.
started([source(Cost, Program, Values, Others)], Steps, Program, Steps, Cost, Values, Others) :- !.
started(Sources, [Step|Steps], Program, Steps, Cost, Values, rerun) :-
    maplist(arg(2), Sources, Programs),
    Program =.. [combination, Step|Programs],
    maplist(arg(1), Sources, Costs),
    sum_list(Costs, Cost),
    findall(column(N), nth1(N, Sources, _), Columns),
    Combined =.. [combination, Step|Columns],
    Sources = [source(_, _, Firsts, _)|_],
    findall(Row,
            ( nth1(Index, Firsts, _),
              findall(Value, ( member(source(_, _, Own, _), Sources), nth1(Index, Own, Value) ), Arguments),
              Row =.. [row|Arguments] ),
            Rows),
    run_on_all(Combined, Rows, Values).

% Pieces seldom meet in the middle of a word, and still less of a number.
add_seam(Value, Rest, Seam0, Seam) :-
    (   string_length(Value, Length), Length > 0,
        string_code(Length, Value, Last), string_code(1, Rest, Next),
        char_class(Last, Class), char_class(Next, Class),
        memberchk(Class-Cost, [digit-1.8, lower-1.2, upper-0.6])
    ->  Seam is max(Seam0, Cost)
    ;   Seam = Seam0
    ).

piece(Scene, Tails, [source(Cost, constant(Text), Values, Others)], [], 0) :-
    constant_start(Tails, Text),
    constant_cost(Scene, Tails, Text, Cost),
    scene_probes(Scene, Probes),
    findall(Text, member(_, Tails), Values),
    findall(Text, member(_, Probes), Others).
piece(Scene, Tails, [Source], Steps, Cost) :-
    Tails = [Tail|_],
    (   sub_string(Tail, 0, 1, _, First) -> string_lower(First, Initial) ; Initial = "" ),
    scene_texts(Scene, Texts),
    member(Own-Source, Texts),
    ( Own == Initial -> true ; Own == "" ),
    arg(3, Source, Values),
    (   Cut = [], Cost = 0, Parts = Values
    ;   arg(1, Source, Whole), Whole < 7,
        between(1, 4, Count),
        Values = [Value|_], string_length(Value, Length), Length > Count,
        Cut = [first_chars(Count)],
        (   string_code(1, Value, Code), char_class(Code, digit) -> Rarity = 1 ; Rarity = -0.4 ),
        Cost is 0.9*log(Count) + Rarity,
        run_on_all(first_chars(Count), Values, Parts)
    ),
    recased(Parts, Tails, Case),
    append(Cut, Case, Steps).
piece(Scene, Tails, Sources, Steps, Cost) :-
    scene_bias(Scene, Bias),
    scene_view(Scene, View),
    bias_module(Bias, Module),
    catch(Module:backward(View, Tails, Sources, Steps, Cost), error(_, _), fail).

constant_start([Tail|Tails], Text) :-
    foldl(common_start, Tails, Tail, Common),
    run_edges(Common, [_|Edges]),
    most_spelled(Most),
    member(Length, Edges), Length =< Most,
    sub_string(Common, 0, Length, _, Text).

common_start(Text, Start0, Start) :- shared_length(Text, Start0, 0, Length), sub_string(Text, 0, Length, _, Start).

shared_length(Text, Other, Length0, Length) :-
    Next is Length0 + 1,
    (   string_code(Next, Text, Code), string_code(Next, Other, Code)
    ->  shared_length(Text, Other, Next, Length)
    ;   Length = Length0
    ).

% Several examples that agree on a text are evidence that it is fixed. One that every input holds was likelier copied.
constant_cost(Scene, Tails, Text, Cost) :-
    spelling_cost(Text, Spelling),
    scene_examples(Scene, Examples),
    length(Examples, Count),
    scene_view(Scene, View),
    split_string(Text, " \t\n.,;:-_/\\()[]{}<>@#=+*'\"|", "", Words),
    foldl(add_copied(View), Words, 0, Copied),
    ( Count < 3, Words = [First|_], memberchk(First, ["st", "nd", "rd", "th"]) -> Ordinal = 2 ; Ordinal = 0 ),
    % People do not type an example in order to have it repeated on every row.
    (   maplist(==(Text), Tails), scene_wanted(Scene, Tails) -> Idle is 4/Count ; Idle = 0 ),
    Cost is 0.5 + Spelling/sqrt(Count) + Copied + Ordinal + Idle.

%!  spelling_cost(+Text, -Cost) is det.

spelling_cost(Text, Cost) :- string_codes(Text, Codes), foldl(add_character, Codes, 0, Cost).

add_character(0'0, Cost0, Cost) :- !, Cost is Cost0 + 0.8.     % by far the commonest digit in a fixed text
add_character(Code, Cost0, Cost) :-
    char_class(Code, Class),
    memberchk(Class-Own, [space-0.2, other-0.4, digit-2.2, upper-1.5, lower-1.1]),
    Cost is Cost0 + Own.

add_copied(View, Word, Cost0, Cost) :-
    (   Word \== "",
        known_column(View, _, Values),
        ( maplist(holds_word(Word), Values) -> true ; maplist(built_on(Word), Values) )
    ->  string_length(Word, Length),
        Cost is Cost0 + min(4, 2.4 + 0.5*Length)
    ;   Cost = Cost0
    ).

holds_word("0", Text) :- !, word_tokens(Text, Tokens), memberchk("0", Tokens).     % most long numbers hold one
holds_word(Word, Text) :- string_lower(Word, Lower), sub_atom_icasechk(Text, _, Lower).

% Word is a number of Text with zeros before it, or opens or closes with one of its words.
built_on(Word, Text) :-
    string_length(Text, Length), Length =< 100,
    string_lower(Word, Lower), string_lower(Text, Folded),
    word_tokens(Folded, Tokens),
    member(Token, Tokens),
    (   string_concat("0", Token, Lower) -> true
    ;   string_length(Token, Size), Size >= 4, ( string_concat(Token, _, Lower) ; string_concat(_, Token, Lower) )
    ),
    !.

%!  group_pieces(+Scene, +Tails, +Rests, +Budget, -Candidates) is det.

group_pieces(Scene, Tails, Rests, Budget, Candidates) :-
    scene_view(Scene, View),
    memo(View, ranked(Tails, Rests), Ranked, ranked_pieces(Scene, Tails, Rests, Ranked)),
    best_candidates(Ranked, Budget, Candidates).

ranked_pieces(Scene, Tails, Rests, Ranked) :-
    scene_view(Scene, View),
    memo(View, pieces(Tails, Rests), Pieces, fail),
    maplist(string_concat, Values, Rests, Tails),
    tried(Pieces, Scene, Values, inf, Candidates),
    best_candidates(Candidates, inf, Ranked).

tried([Cost-Piece|Pieces], Scene, Values, Best0, Candidates) :-
    margin(Margin),
    Cost - Margin < Best0,
    !,
    findall(Candidate, probed(Scene, Values, Cost, Piece, Candidate), Found),
    foldl(least_score, Found, Best0, Best),
    append(Found, More, Candidates),
    tried(Pieces, Scene, Values, Best, More).
tried(_, _, _, _, []).

least_score(candidate(Score, _, _, _), Least0, Least) :- ( Score < Least0 -> Least = Score ; Least = Least0 ).

probed(Scene, Values, Cost0, piece(Start, Steps, Others), candidate(Score, Cost, Program, Outputs)) :-
    (   Others == rerun -> scene_probes(Scene, Probes), run_on_all(Start, Probes, Inputs) ; Inputs = Others ),
    foldl(run_on_all, Steps, Inputs, Plain),
    foldl(then, Steps, Start, Found),
    (   Program = Found, Outputs = Plain, Extra = 0
    ;   % Trimming changes no example, but may put the other rows right.
        run_on_all(trim, Plain, Outputs),
        Outputs \== Plain,
        run_on_all(trim, Values, Values),
        Extra = 0.7,
        then(trim, Found, Program)
    ),
    scene_view(Scene, View),
    misfit(View, Values, Outputs, Misfit),
    failure_cost(Outputs, Failures),
    (   column_read(Start, View, Texts, OtherTexts)
    ->  misplacement(View, Texts, Values, OtherTexts, Outputs, Misplaced)
    ;   Misplaced = 0
    ),
    Cost is Cost0 + Extra + Misfit + Misplaced,
    Score is Cost + Failures.

column_read(chain(First, _), View, Texts, Others) :- !, column_read(First, View, Texts, Others).
column_read(Program, View, Texts, Others) :-
    Program \= constant(_),
    known_column(View, source(_, Column, _, Others), Texts),
    ( Column == Program -> true ; Column == identity ),
    !.

then(Step, Program, Longer) :- chained(Program, Step, Longer).

%!  framing_piece(+Scene, +Wanted, +Side, -Rests, -Program, -Cost) is nondet.
%
%   Program gives the `start` or the `end` of Wanted, and is plain enough to stand beside a
%   list or a choice: a whole column, or all the fixed text that several examples share there.

framing_piece(Scene, Wanted, start, Rests, Program, Cost) :-
    scene_view(Scene, View),
    known_column(View, source(Cost, Program, _, _), Values),
    \+ memberchk("", Values),
    maplist(rest_after, Values, Wanted, Rests),
    \+ memberchk("", Rests).
framing_piece(Scene, Wanted, Side, Rests, constant(Text), Cost) :-
    Wanted = [_, _|_],
    (   Side == start
    ->  longest_constant(Wanted, Text), maplist(string_concat(Text), Rests, Wanted)
    ;   maplist(mirrored, Wanted, Mirrored), longest_constant(Mirrored, Back), mirrored(Back, Text),
        maplist(rest_before(Text), Wanted, Rests)
    ),
    \+ maplist(==(""), Rests),
    constant_cost(Scene, Wanted, Text, Cost).

% It ends with a space or a mark, since letters may agree by chance.
longest_constant(Texts, Longest) :-
    findall(Text,
            ( constant_start(Texts, Text),
              string_length(Text, Length), string_code(Length, Text, Code),
              char_class(Code, Class), memberchk(Class, [space, other]) ),
            Starts),
    last(Starts, Longest).

rest_before(End, Text, Rest) :- string_concat(Rest, End, Text).

mirrored(Text, Back) :- reversed_text(characters, Text, Back).

%!  best_candidates(+Candidates, +Budget, -Best) is det.
%
%   Of the candidates that behave alike on the probes, only the best is kept.

best_candidates(Candidates, Budget, Best) :-
    (   sort(Candidates, Sorted), Sorted = [candidate(Least, _, _, _)|_]
    ->  most_kept(Most),
        margin(Margin),
        (   Budget == inf -> Bound is Least + Margin ; Bound is min(Budget, Least + Margin) ),
        distinct_within(Sorted, Bound, Most, [], Best)
    ;   Best = []
    ).

distinct_within([Candidate|Candidates], Bound, Room, Seen, Best) :-
    Candidate = candidate(Score, _, _, Outputs),
    Room > 0,
    Score =< Bound,
    !,
    (   memberchk(Outputs, Seen)
    ->  distinct_within(Candidates, Bound, Room, Seen, Best)
    ;   Best = [Candidate|More],
        Less is Room - 1,
        distinct_within(Candidates, Bound, Less, [Outputs|Seen], More)
    ).
distinct_within(_, _, _, _, []).
