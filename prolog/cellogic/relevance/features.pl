:- module(cellogic_meta_features,
          [ meta_features/3             % +Examples, +Probes, -Features
          ]).
:- use_module(library(lists), [append/3, last/2, member/2, memberchk/2]).
:- use_module(library(solution_sequences), [limit/2]).
:- use_module('../background/letters', [char_class/2]).
:- set_prolog_flag(optimise, true).

/** <module> What a task looks like, before any of it is solved

A feature is `in(Trait)` or `out(Trait)` if some input or output has that trait,
or an atom that says how an output relates to its input. Training reads the
features from here too, so a change here needs tools/train_relevance.py run again.
*/

most_rows(3).                   % of the examples, and of the probes
most_characters(120).

%!  meta_features(+Examples, +Probes, -Features:ordset) is det.
%
%   Examples are pairs of a row and its output, and Probes are rows.

meta_features(Examples, Probes, Features) :-
    most_rows(Most),
    findall(Feature,
            (   limit(Most, member(Row-Output, Examples)), example_feature(Row, Output, Feature)
            ;   limit(Most, member(Row, Probes)), row_feature(Row, Feature)
            ),
            Found),
    sort(Found, Features).

row_feature(Row, columns(Count)) :- functor(Row, _, Width), Count is min(3, Width).
row_feature(Row, in(Trait)) :- arg(_, Row, Text), runs(Text, Runs), trait(Runs, Trait).

example_feature(Row, _, Feature) :- row_feature(Row, Feature).
example_feature(Row, Output, Feature) :-
    runs(Output, Runs),
    (   trait(Runs, Trait), Feature = out(Trait)
    ;   Row =.. [_|Texts], atomic_list_concat(Texts, ' ', Input), relation(Input, Output, Runs, Feature)
    ).

%   runs(+Text, -Runs) is det.
%
%   A run is `digits-Codes`, `letters-Codes`, or `mark-[Code]` for any other character.

runs(Text, Runs) :-
    most_characters(Most),
    ( sub_string(Text, 0, Most, _, Start) -> true ; Start = Text ),
    string_codes(Start, Codes),
    code_runs(Codes, Runs).

code_runs([], []).
code_runs([Code|Codes], Runs) :-
    code_runs(Codes, Later),
    char_class(Code, Class),
    run_kind(Class, Kind),
    (   Kind \== mark, Later = [Kind-Same|Rest] -> Runs = [Kind-[Code|Same]|Rest] ; Runs = [Kind-[Code]|Later] ).

run_kind(digit, digits).
run_kind(upper, letters).
run_kind(lower, letters).
run_kind(space, mark).
run_kind(other, mark).

trait([Kind-_|_], starts(Kind)).
trait(Runs, ends(Kind)) :- last(Runs, Kind-_).
trait(Runs, Trait) :-
    member(Kind, [digits, letters]),
    findall(Kind, member(Kind-_, Runs), Found),
    length(Found, Count),
    Band is min(4, Count),
    Trait =.. [Kind, Band].
trait(Runs, Trait) :- member(Kind-Codes, Runs), run_trait(Kind, Codes, Trait).
trait(Runs, between_digits(Mark)) :-
    append(_, [digits-_, mark-[Code], digits-_|_], Runs),
    memberchk(Code-Mark, [0'.-point, 0',-comma, 0':-colon, 0'/-slash, 0'--dash]).
trait(Runs, number_then_word) :-
    append(_, [digits-_|Rest], Runs),
    ( Rest = [letters-_|_] -> true ; Rest = [mark-` `, letters-_|_] ).

run_trait(mark, [Code], Trait) :- ( Code < 127 -> char_code(Mark, Code), Trait = mark(Mark) ; Trait = symbol ).
run_trait(digits, Codes, digit_run(Band)) :- length(Codes, Length), Band is min(9, Length).
run_trait(digits, [0'0, _|_], leading_zero).
run_trait(digits, [Century, Next, _, _], year) :- memberchk([Century, Next], [`19`, `20`]).
run_trait(letters, [First|Rest], Trait) :-
    char_class(First, Class),
    ( last(Rest, Last) -> char_class(Last, End) ; End = alone ),
    Trait = word(Class, End).
run_trait(letters, Codes, accent) :- member(Code, Codes), Code > 127.
run_trait(letters, Codes, Trait) :- string_codes(Word, Codes), string_lower(Word, Lower), cue(Lower, Trait).

cue(Word, Trait) :- cue_words(Trait, Words), memberchk(Word, Words).
cue(Word, Trait) :- sub_string(Word, 0, 3, _, Start), cue_starts(Trait, Starts), memberchk(Start, Starts).

cue_words(clock_word, ["am", "pm", "utc", "gmt", "z", "h", "min", "sec"]).
cue_words(title, ["dr", "mr", "mrs", "ms", "prof", "jr", "sr", "phd", "iii"]).
cue_words(web_word, ["http", "https", "www", "com", "org", "net", "rgb"]).
cue_words(street_word, ["st", "street", "ave", "avenue", "rd", "road", "blvd", "lane", "apt", "suite"]).
cue_words(ordinal, ["st", "nd", "rd", "th"]).
cue_words(unit, ["m", "km", "cm", "mm", "mi", "ft", "in", "g", "kg", "mg", "lb", "oz", "l", "ml", "c", "f", "kb", "mb",
                 "gb"]).

cue_starts(month, ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]).
cue_starts(weekday, ["mon", "tue", "wed", "thu", "fri", "sat", "sun"]).
cue_starts(number_word, ["one", "two", "thr", "fou", "fiv", "six", "sev", "eig", "nin", "twe", "thi", "for", "fif"]).

relation(Input, Output, _, Feature) :-
    (   sub_string(Input, _, _, _, Output) -> Feature = copied
    ;   holds(Input, Output) -> Feature = recased
    ;   Feature = rewritten
    ).
relation(Input, Output, _, input_kept) :- sub_string(Output, _, _, _, Input), !.
relation(Input, Output, _, length(Order)) :-
    string_length(Input, Before),
    string_length(Output, After),
    ( 2*After < Before -> Order = halved ; compare(Order, After, Before) ).
relation(Input, _, Runs, Feature) :-
    member(Kind-Codes, Runs),
    string_codes(Run, Codes),
    (   holds(Input, Run) -> Feature = kept(Kind) ; Feature = new(Kind) ).

holds(Text, Part) :- string_lower(Part, Lower), sub_atom_icasechk(Text, _, Lower).
