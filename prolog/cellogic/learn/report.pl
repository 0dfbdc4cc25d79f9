:- module(learn_report,
          [ wire_form/3,                % +Clauses, +Targets-Notes, -Answer
            learned_text/2,             % +Learned, -Text
            failure_text/3              % +Targets, +Notes, -Text
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module(library(prolog_code), [comma_list/2]).
:- use_module(coverage, [program_size/2]).

/** <module> A learned program as text, and in English what it covers and why not more */

shown_examples(3).

%!  wire_form(+Clauses, +Targets-Notes, -Answer) is det.
%   Answer is program(Source, English, Size, Coverages, Lines, CutShort), which holds only text and numbers.
wire_form(Clauses, Targets-Notes, program(Source, English, Size, Coverages, Lines, bool(CutShort))) :-
    lines(clause_source, Clauses, Source),
    lines(clause_english, Clauses, English),
    program_size(Clauses, Size),
    maplist(coverage_texts, Targets, Coverages),
    report_lines(Targets, Notes, Lines),
    ( member(target(_, _, _, _, Limits), Targets), memberchk(time, Limits) -> CutShort = true ; CutShort = false ).

%!  learned_text(+Learned, -Text:string) is det.
learned_text(learned(Clauses, Targets, Notes), Text) :-
    lines(clause_source, Clauses, Source),
    report_lines(Targets, Notes, Lines),
    lines(string_concat("% "), Lines, Comments),
    format(string(Text), "~w~n~w~n", [Source, Comments]).

%!  failure_text(+Targets, +Notes, -Text) is det.
failure_text(Targets, Notes, Text) :-
    findall(Line, ( member(Target, Targets), shortfall(Target, Line) ), Why),
    append(Why, Notes, Lines),
    atomic_list_concat(['No program was found.'|Lines], ' ', Text).

:- meta_predicate lines(2, +, -).
lines(Writer, Items, Text) :- maplist(Writer, Items, Lines), atomic_list_concat(Lines, '\n', Text).

literal_texts(Clause, Head, Goals) :-
    copy_term(Clause, Copy),
    numbervars(Copy, 0, _, [singletons(true)]),
    ( Copy = (First :- Body) -> comma_list(Body, Rest) ; First = Copy, Rest = [] ),
    maplist(term_text, [First|Rest], [Head|Goals]).

term_text(Term, Text) :-
    format(string(Text), "~W", [Term, [quoted(true), numbervars(true), spacing(next_argument), priority(999)]]).

clause_source(Clause, Text) :- clause_text(Clause, "~w.", "~w :- ~w.", ', ', Text).

clause_english(Clause, Text) :- clause_text(Clause, "~w always holds.", "~w holds if ~w.", ' and ', Text).

clause_text(Clause, Fact, Rule, And, Text) :-
    literal_texts(Clause, Head, Goals),
    atomic_list_concat(Goals, And, Body),
    ( Goals == [] -> format(string(Text), Fact, [Head]) ; format(string(Text), Rule, [Head, Body]) ).

coverage_texts(target(Indicator, Positives, Negatives, coverage(Missed, Wrong), _),
               coverage(Name, Positives, Negatives, MissedTexts, WrongTexts)) :-
    format(string(Name), "~q", [Indicator]),
    maplist(term_text, Missed, MissedTexts),
    maplist(term_text, Wrong, WrongTexts).

report_lines(Targets, Notes, Lines) :-
    findall(Line, ( member(Target, Targets), ( summary(Target, Line) ; shortfall(Target, Line) ) ), Own),
    append(Own, Notes, Lines).

summary(target(Indicator, Positives, Negatives, coverage(Missed, Wrong), _), Line) :-
    length(Missed, Misses),
    length(Wrong, Errors),
    Proved is Positives - Misses,
    format(string(Line), "~q covers ~D of ~D positive examples, and ~D of ~D negative ones.",
           [Indicator, Proved, Positives, Errors, Negatives]).

shortfall(target(_, _, _, coverage(Missed, Wrong), Limits), Line) :-
    (   Missed \== [], examples_line("Left uncovered", Missed, Line)
    ;   Wrong \== [], examples_line("Wrongly covered", Wrong, Line)
    ;   Missed \== [], reason(Limits, Line)
    ).

%   Under noise some examples are meant to be left, so a limit of the search's own is no news.
reason(Limits, "The time ran out.") :- memberchk(time, Limits).
reason(Limits, Line) :-
    findall(Text, ( member(Limit, Limits), compound(Limit), Limit \= default(_), term_text(Limit, Text) ), Texts),
    Texts \== [],
    atomic_list_concat(Texts, ' and ', Joined),
    format(string(Line), "The search was held back by ~w in bias.pl.", [Joined]).
reason(Limits, Line) :-
    (   memberchk(noise, Limits)
    ->  Line = "With noise, an example is left out if covering it would cost more than it saves."
    ;   member(default(Limit), Limits),
        format(string(Line), "The search went no further than ~w, which bias.pl can raise.", [Limit])
    ;   \+ memberchk(time, Limits),
        (   memberchk(effort, Limits),
            Line = "The search stopped when more of it seemed unlikely to help."
        ;   Line = "More background predicates may help or, if some examples are wrong, the noisy option."
        )
    ).

examples_line(Title, Examples, Line) :-
    shown_examples(Most),
    length(Examples, Count),
    Shown is min(Most, Count),
    length(First, Shown),
    append(First, _, Examples),
    maplist(brief_text, First, Texts),
    atomic_list_concat(Texts, ', ', Joined),
    Rest is Count - Shown,
    (   Rest =:= 0
    ->  format(string(Line), "~w: ~w.", [Title, Joined])
    ;   format(string(Line), "~w: ~w and ~D more.", [Title, Joined, Rest])
    ).

brief_text(Term, Text) :- format(string(Text), "~W", [Term, [quoted(true), spacing(next_argument), max_depth(12)]]).
