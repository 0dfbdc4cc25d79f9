:- module(cellogic_extract_fields,
          [ ranked_finders/5            % +Sample, +Frame, +Examples, +Cuts, -Finders
          ]).
:- use_module(library(apply), [foldl/4, foldl/5, maplist/3, maplist/4]).
:- use_module(library(lists), [append/3, last/2, member/2, nth1/3]).
:- use_module(library(pairs), [pairs_keys/2]).
:- use_module(library(solution_sequences), [distinct/2, limit/2]).
:- use_module(conditions, [line_conditions/4, value_conditions/3]).
:- use_module(cuts, [cut_column/5]).
:- use_module(likeness).
:- use_module(sample).
:- use_module(tokens, [head_tokens/3, label_before/3, occurrence/3]).

/** <module> Choose the cut and the conditions that find one field

A finder must give the examples, and nothing on the lines before and between
them. Its score adds to its cost a charge for what it does to the rest of the
text: lines like the examples' that it misses, and unlike lines and odd values
that it takes. Each charge grows as a logarithm, since one cause tends to account
for many lines.
*/

charge(missed,    3.2).
charge(unlike,    3.4).
charge(alien,     4.2).
charge(skipped,   1.8).                 % a line that may be a record, where the examples follow one another
charge(other,     1.0).                 % of another kind, but just where the examples are, on a line like theirs
charge(misplaced, 1.6).
charge(unusual,   0.3).
charge(hole,      1.3).
charge(uneven,    0.5).

slack(2.0).                             % finders this near to the best are kept as its rivals

%!  ranked_finders(+Sample, +Frame, +Examples, +Cuts, -Finders) is det.
%
%   Each of Finders is finder(Score, Conditions, Extent, Program, Lines, Taken),
%   best first, where Lines are the examples' and Taken is a mask. Frame is
%   `start`, or in(Place, Starts, Scope, Empty) for a field inside records: Starts
%   are the first lines of the examples' records, Scope is a mask of the lines
%   that can count, and Empty one of those on which it must not be found.

ranked_finders(Sample, Frame, Examples, Cuts, Finders) :-
    findall(Lines-Cut, aligned_cut(Frame, Examples, Cuts, Lines, Cut), Unsorted),
    sort([2, 1], @=<, Unsorted, Aligned),
    findall(Lines, limit(4, distinct(Lines, member(Lines-_, Aligned))), Alignments),
    pairs_keys(Examples, Values),
    foldl(alignment_finders(Sample, Frame, Values, Aligned), Alignments, [], Found),
    sort(1, @=<, Found, Finders).

% It is unlikely that the first example, or one that repeats, also stands on a line that is no record.
aligned_cut(Frame, Examples, Cuts, Lines, cut(Cost, Extent, Program, Places)) :-
    member(cut(Own, Extent, Program, Places), Cuts),
    alignment(Frame, Places, Lines),
    (   Lines = [First|_], Places = [[First|_]|_], \+ passes_a_repeat(Examples, Lines)
    ->  Cost = Own
    ;   Cost is Own + 2.5
    ).

passes_a_repeat([Value-_, Value-Options|_], [Previous, Line|_]) :-
    member(Early, Options), Previous < Early, Early < Line.
passes_a_repeat([_|Examples], [_|Lines]) :- passes_a_repeat(Examples, Lines).

alignment(start, [Firsts|Places], [First|Lines]) :-
    limit(3, member(First, Firsts)),
    foldl(next_line, Places, Lines, First, _).
alignment(in(_, _, _, _), Places, Lines) :- maplist(nth1(1), Places, Lines).

next_line(Options, Line, Previous, Line) :- member(Line, Options), Line > Previous, !.

alignment_finders(Sample, Frame, Values, Aligned, Lines, Found0, Found) :-
    scene(Sample, Frame, Values, Lines, Scene),
    findall(Cut, member(Lines-Cut, Aligned), Cuts),
    Cuts = [cut(Cheapest, _, _, _)|_],
    findall(Trial, limit(24, distinct(Column, ( member(Cut, Cuts), arg(1, Cut, Cost), Cost < Cheapest + 6,
                                                 trial(Sample, Scene, Cut, Column, Trial) ))), Trials),
    sort(1, @=<, Trials, Promising),
    foldl(trial_finders(Sample, Scene), Promising, Found0, Found).

% What is known of each line, once the examples' lines are settled.
scene(Sample, Frame, Values, Lines, scene(Values, Lines, Scope, Negative, Like-Expected, Unlike)) :-
    indexes_mask(Lines, Positive),
    last(Lines, Last),
    range_mask(1, Last, Early),
    sample_live(Sample, Live),
    Passed is Early /\ Live /\ \Positive,
    line_likeness(Sample, Positive, Passed, Like0, Leaning, Unlike0),
    relabelled(Sample, Values, Lines, Passed, Like0-Unlike0, Like2-Unlike2),
    vacant(Sample, Values, Lines, Passed, Vacant),
    Like1 is Like2 /\ \Vacant,
    Unlike1 is Unlike2 \/ Vacant,
    (   Frame = in(Place, Starts, Allowed, Empty)
    ->  foldl(skipped, Starts, Lines, Empty, Skipped),
        ( Place = line(_) -> Negative = Empty ; Negative is Skipped /\ \Positive ),
        Scope is Allowed /\ Live \/ Positive,
        Expected = 0,
        (   Place == line(0), Empty =:= 0 -> Like = Scope, Unlike = 0
        ;   Place == line(0) -> Like is Like1 /\ Scope, Unlike = 0
        ;   Like is Like1 /\ Live /\ \Early, Unlike = Unlike1
        )
    ;   Negative = Passed,
        Scope is Live \/ Positive,
        flagged(Sample, Lines, Passed, Flagged),
        Like is (Like1 \/ Flagged /\ \Unlike1) /\ Live /\ \Early,
        Unlike = Unlike1,
        ( consecutive(Lines) -> Expected is Leaning /\ Live /\ \(Like \/ Unlike \/ Early) ; Expected = 0 )
    ).

consecutive(Lines) :- Lines = [First, _, _|_], last(Lines, Last), length(Lines, Count), Last - First < Count.

% The lines that are blank in the examples' column, if one of those was passed over.
vacant(Sample, Values, Lines, Passed, Vacant) :-
    sample_lines(Sample, Texts),
    findall(Text-Value, ( nth1(I, Lines, Line), nth1(I, Values, Value), nth1(Line, Texts, Text) ), Pairs),
    shared_column(Pairs, Anchor),
    ( Anchor = ends(Last) -> Column is Last - 1 ; Anchor = starts(Column) ),
    items_mask(blank_at(Column), Texts, Vacant),
    Lines = [First|_],
    (Vacant /\ Passed) >> First =\= 0,
    !.
vacant(_, _, _, _, 0).

blank_at(Column, Text) :- Before is max(0, Column - 1), sub_string(Text, Before, 3, _, "   ").

skipped(Start, Line, Mask0, Mask) :-
    First is min(Start, Line), Last is max(Start, Line),
    range_mask(First, Last, Between),
    Mask is Mask0 \/ Between.

% The lines with a word in capitals, such as ERROR, that all examples have and none of the lines passed over.
flagged(Sample, [First, Second|Lines], Passed, Mask) :-
    popcount(Passed) > 1,
    sample_document(Sample, Document),
    arg(First, Document, Text),
    head_tokens(Text, 200, Tokens),
    member(letters-Word, Tokens),
    string_length(Word, Length), Length > 2,
    holds(looks_like([capitals]), Word),
    test_mask(Sample, has_mark([Word]), Mask),
    Mask /\ Passed =:= 0,
    forall(member(Line, [Second|Lines]), getbit(Mask, Line) =:= 1),
    !.
flagged(_, _, _, 0).

% Where lines were passed over and the examples share a tag or a label, such as "Fax:", a line without it is not one.
relabelled(Sample, Values, Lines, Passed, Like0-Unlike0, Like-Unlike) :-
    (   test_mask(Sample, blank_line, Blank),
        Passed /\ \Blank =\= 0,
        sample_document(Sample, Document),
        findall(Test, shared_label(Document, Values, Lines, Passed /\ \Blank, Test), [Label|Labels])
    ->  test_mask(Sample, Label, Mask),
        foldl(also_passing(Sample), Labels, Mask, Labelled),
        ( Labelled /\ Passed =:= 0 -> Like is Labelled /\ \Unlike0 ; Like is Labelled /\ Like0 ),
        Unlike is Unlike0 \/ \Labelled
    ;   Like = Like0, Unlike = Unlike0
    ).

also_passing(Sample, Test, Mask0, Mask) :- test_mask(Sample, Test, Own), Mask is Mask0 /\ Own.

shared_label(Document, Values, Lines, Passed, Test) :-
    (   maplist(tag(Document), Lines, Tests)
    ;   Lines = [First|_], msb(Passed) > First,         % a title alone does not show that the label matters
        maplist(label(Document), Values, Lines, Tests)
    ),
    sort(Tests, [Test]).

tag(Document, Line, opens_like([Tag])) :-
    arg(Line, Document, Text),
    holds(opens_like(["<", letters]), Text),
    head_tokens(Text, 80, Tokens),
    once(member(letters-Name, Tokens)),
    string_concat("<", Name, Tag).

label(Document, Value, Line, has_mark([Label])) :-
    arg(Line, Document, Text),
    occurrence(Value, Text, From),
    label_before(Text, From, Label),
    !.

% Hope is the least score that conditions could bring the cut to.
trial(Sample, Scene, cut(Cost, Extent, Program, _), Column, trial(Hope, Cost, Extent, Program, Column, Got, Odd)) :-
    Scene = scene(Values, Lines, Scope, _, Like-Expected, _),
    cut_column(Sample, Extent, Program, Texts, Column),
    sample_memo(Sample, norm(Extent, Values, Lines), Norm,
                ( findall(Text-Value, ( nth1(I, Lines, Line), nth1(I, Values, Value), nth1(Line, Texts, Text) ), Pairs),
                  value_norm(Pairs, Norm) )),
    term_hash(Extent-Norm, Key),
    foldl(graded(Sample, Key-Norm, Scope), Texts, Column, 1-grades(0, 0, 0, 0, 0),
            _-grades(Got, Strange, Different, Misplaced, Unusual)),
    Alien is Strange \/ (Different /\ \(Like \/ Expected)),
    Other is Different /\ \Alien,
    Odd = odd(Alien, Other, Misplaced, Unusual),
    charged(missed, Like /\ \Got, Missed),
    Hope is Cost + Missed - log(popcount(Got)).

graded(Sample, Key-Norm, Scope, Text, Value, Line-Grades0, Next-Grades) :-
    Next is Line + 1,
    (   ( Value == '' ; Value == "" ; getbit(Scope, Line) =:= 0 )
    ->  Grades = Grades0
    ;   sample_memo(Sample, oddity(Key, Line, Value), Oddity, value_oddity(Norm, Text, Value, Oddity)),
        Bit is 1 << Line,
        with_grade(Oddity, Bit, Grades0, Grades)
    ).

with_grade(Oddity, Bit, grades(Got0, Alien0, Other0, Misplaced0, Unusual0),
           grades(Got, Alien, Other, Misplaced, Unusual)) :-
    Got is Got0 \/ Bit,
    ( Oddity == alien -> Alien is Alien0 \/ Bit ; Alien = Alien0 ),
    ( Oddity == other -> Other is Other0 \/ Bit ; Other = Other0 ),
    ( Oddity == misplaced -> Misplaced is Misplaced0 \/ Bit ; Misplaced = Misplaced0 ),
    ( Oddity == unusual -> Unusual is Unusual0 \/ Bit ; Unusual = Unusual0 ).

charged(Kind, Mask, Charge) :- charge(Kind, Weight), Charge is Weight * log(1 + popcount(Mask)).

trial_finders(_, _, Trial, Found, Found) :-
    arg(1, Trial, Hope),
    slack(Slack),
    member(finder(Score, _, _, _, _, _), Found),
    Hope > Score + Slack,
    !.
trial_finders(Sample, Scene, trial(_, Cost, Extent, Program, Column, Got, Odd), Found0, Found) :-
    Scene = scene(Values, Lines, Scope, Negative, _, Unlike),
    arg(1, Odd, Alien),
    (   Got /\ (Negative \/ Unlike \/ Alien) =:= 0
    ->  Options = []
    ;   Doubtful is Unlike /\ Scope,
        sample_memo(Sample, conditions(Lines, Negative, Doubtful), OnLines,
                    line_conditions(Sample, Lines, Negative-Doubtful, OnLines)),
        value_conditions(Values, Column, OnValues),
        append(OnLines, OnValues, All),
        sort(1, @=<, All, Sorted),
        findall(option(Extra, Condition, Taken),
                distinct(Taken,
                        ( member(option(Extra, Condition, Mask), Sorted), Taken is Mask /\ Got, Taken =\= Got )),
                Options)
    ),
    scored(Scene, Odd, Cost, [], Got, Root),
    beam(3, [Root], Options, Scene, Odd, Reached),
    findall(finder(Score, Conditions, Extent, Program, Lines, Taken),
            limit(3, ( member(node(Score, _, Conditions, Taken), Reached), Taken /\ Negative =:= 0 )),
            New),
    append(New, Found0, Found).

% Conjunctions of up to Depth more conditions, best first.
beam(0, Nodes, _, _, _, Nodes) :- !.
beam(Depth, Nodes, Options, Scene, Odd, Reached) :-
    findall(Node,
            ( limit(5, member(node(_, Cost0, Conditions, Taken0), Nodes)),
              member(option(Extra, Condition, Mask), Options),
              Taken is Taken0 /\ Mask,
              Taken =\= Taken0,
              Cost is Cost0 + Extra,
              scored(Scene, Odd, Cost, [Condition|Conditions], Taken, Node)
            ),
            Children),
    ranked_nodes(Children, Best),
    Deeper is Depth - 1,
    beam(Deeper, Best, Options, Scene, Odd, Further),
    append(Nodes, Further, All),
    ranked_nodes(All, Reached).

ranked_nodes(Nodes, Ranked) :-
    sort(1, @=<, Nodes, Sorted),
    sort(4, @<, Sorted, Distinct),
    sort(1, @=<, Distinct, Ranked).

scored(scene(_, Lines, _, Negative, Like-Expected, Unlike), odd(Alien, Other, Misplaced, Unusual),
       Cost, Conditions, Taken, node(Score, Cost, Conditions, Taken)) :-
    Kept is Taken /\ \Negative,
    charged(missed, Like /\ \Kept, Missed),
    charged(skipped, Expected /\ \Kept, Skipped),
    charged(unlike, Kept /\ Unlike, Strange),
    charged(alien, Kept /\ Alien, Foreign),
    charged(other, Kept /\ Other, Different),
    charged(misplaced, Kept /\ Misplaced, Astray),
    charged(unusual, Kept /\ Unusual, Rare),
    unevenness(Lines, Kept, Uneven),
    Wrong is popcount(Taken /\ Negative),
    ( Wrong =:= 0 -> Unfinished = 0 ; Unfinished is 1.5 + 2 * log(1 + Wrong) ),
    length(Lines, Count),
    ( popcount(Kept) =< Count -> Idle = 1.5 ; Idle = 0 ),
    Score is Cost + Missed + Skipped + Strange + Foreign + Different + Astray + Rare + Uneven + Unfinished + Idle
           - log(popcount(Kept)).

% Examples at even steps promise records at the same steps, and those at nearly even ones promise no long hole.
unevenness([First, Second, Third|_], Taken, Charge) :-
    Least is min(Second - First, Third - Second),
    Most is max(Second - First, Third - Second),
    Least > 0,
    !,
    ( Least =:= Most -> charged(uneven, Taken /\ \(Taken << Most), Uneven) ; Uneven = 0 ),
    (   Least > 2, Most =< 1.4 * Least
    ->  Reach is Most * 3 // 2,
        smeared(1, Reach, Taken << 1, Near),
        charged(hole, Taken /\ \Near /\ \(1 << First), Holes)
    ;   Holes = 0
    ),
    Charge is Uneven + Holes.
unevenness(_, _, 0).

% Each bit of Mask, which covers Width lines so far, covers Reach.
smeared(Width, Reach, Mask, Smeared) :-
    (   Width >= Reach
    ->  Smeared is Mask
    ;   Step is min(Width, Reach - Width),
        Wider is Width + Step,
        Longer is Mask \/ Mask << Step,
        smeared(Wider, Reach, Longer, Smeared)
    ).
