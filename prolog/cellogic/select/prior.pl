:- module(cellogic_select_prior,
          [ generalized_test/4,         % +Type, +Generalizations, -Test, -Shape
            shape_cost/5                % +Shape, +Sample, +Feature, +Bits, -Cost
          ]).
:- use_module(library(apply), [foldl/4]).
:- use_module(library(lists), [last/2, max_member/2, member/2, memberchk/2]).
:- use_module(library(solution_sequences), [distinct/2, limit/2]).
:- use_module('../background/comparisons', [period_bounds/3]).
:- use_module(saturation, [feature_spread/4, test_bits/4]).
:- set_prolog_flag(optimise, true).

/** <module> The tests that a person would write, and how likely each is

A literal of the lgg says that the colored tracks last 310,387 ms or more. A
person means 300,000. This module turns each generalization into the tests
that imply no more than it does, and prices each one: its cost is minus the
natural logarithm of its prior probability, given the feature.
*/

most_texts(12).                 % of one row's related rows, whose words are tried

% share(Type, Operator, Share): how often a question about such a column uses the operator.
share(text,       equal,    0.50).
share(text,       one_of,   0.16).
share(text,       blank,    0.10).
share(text,       filled,   0.06).
share(text,       word,     0.14).
share(text,       any_case, 0.02).
share(text,       prefix,   0.05).
share(text,       suffix,   0.05).
share(text,       domain,   0.50).      % of an email address
share(number,     equal,    0.15).
share(number,     one_of,   0.02).
share(number,     blank,    0.08).
share(number,     filled,   0.04).
share(number,     bound,    0.30).
share(number,     range,    0.10).
share(total,      equal,    0.02).
share(total,      bound,    0.40).
share(total,      range,    0.03).
share(moment,     equal,    0.02).
share(moment,     blank,    0.15).
share(moment,     filled,   0.05).
share(moment,     bound,    0.20).
share(moment,     range,    0.05).
share(moment,     period,   0.45).
share(identifier, equal,    0.60).
share(identifier, one_of,   0.15).
share(identifier, blank,    0.40).
share(identifier, filled,   0.20).
share(identifier, bound,    0.03).
share(other,      equal,    0.90).
share(other,      one_of,   0.01).
share(other,      blank,    0.10).
share(other,      filled,   0.05).
share(mixed,      bound,    0.25).      % most often numbers or dates, with a few words such as "pending"
share(mixed,      range,    0.08).
share(mixed,      period,   0.40).
share(mixed,      Operator, Share) :- share(text, Operator, Share).

%!  generalized_test(+Type, +Generalizations, -Test, -Shape) is nondet.
%
%   Test may hold of all the examples behind Generalizations. Shape is
%   `Operator-Argument`, which is what its cost depends on.

generalized_test(Type, Generalizations, Test, Operator-Argument) :-
    test(Generalizations, Type, Test, Operator-Argument),
    share(Type, Operator, _).

test(Generalizations, Type, Test, Shape) :-
    member(Generalization, Generalizations),
    loosened(Generalization, Type, Test, Shape).
test(Generalizations, _, both(Lower, Upper), range-[LowChoices, HighChoices]) :-
    memberchk(from(Low), Generalizations),
    memberchk(up_to(High), Generalizations),
    Low @< High,
    limit(3, bound(lower, Low, Lower, LowChoices)),
    Lower = at_least(_),
    limit(4, bound(upper, High, Upper, HighChoices)).
test(_, _, filled, filled-free).

loosened(constant(''), _, Test, Shape) :- !, Test = blank, Shape = blank-free.
loosened(constant(Value), _, Test, equal-value) :-
    (   Value = date(_, _, _) -> Test = during(Value) ; Test = equal(Value) ).
loosened(among(Values), _, one_of(Values), one_of-values(Values)).
loosened(from(Low), _, Test, bound-[Choices]) :- bound(lower, Low, Test, Choices).
loosened(up_to(High), _, Test, bound-[Choices]) :- bound(upper, High, Test, Choices).
loosened(like(Values), Type, Test, Shape) :-
    most_texts(Most),
    distinct(Test, ( limit(Most, member(Value, Values)), part(Type, Value, Test, Shape) )).

% part(+Type, +Value, -Test, -Shape)
part(mixed, Value, Test, Shape) :-
    member(Type, [moment, text]),
    part(Type, Value, Test, Shape).
part(moment, Value, during(Period), period-[Choices]) :-
    day(Value, Y, M, D),
    Q is (M + 2) // 3,
    member(Period-Choices, [year(Y)-5, month(Y, M)-150, quarter(Y, Q)-120, month(M)-120, date(Y, M, D)-4000]).
part(text, Text, Test, Shape) :-
    atom(Text),
    Text \== '',
    text_words(Text, Words),
    text_part(Text, Words, Test, Shape).

text_part(_, Words, Test, Shape) :-
    limit(40, member(Word, Words)),
    atom_length(Word, Length),
    Length >= 2,
    (   Test = contains(Word), Shape = word-value
    ;   Length >= 3,
        atom_codes(Word, Codes),
        max_member(Highest, Codes),
        Highest < 128,
        downcase_atom(Word, Lower),
        Test = contains_in_any_case(Lower), Shape = any_case-value
    ).
text_part(Text, Words, starts_with(Prefix), prefix-Argument) :-
    (   Words = [Prefix|_], Argument = value
    ;   member(Length-Choices, [1-20, 2-300, 3-1500]), Argument = [Choices], sub_atom(Text, 0, Length, _, Prefix)
    ).
text_part(Text, Words, ends_with(Suffix), Operator-value) :-
    (   last(Words, Suffix), Operator = suffix
    ;   member(Mark-Operator, [(@)-domain, '.'-suffix]),
        limit(3, sub_atom(Text, Before, 1, _, Mark)),
        sub_atom(Text, Before, After, 0, Suffix),
        between(2, 40, After)
    ).

text_words(Text, Words) :-
    split_string(Text, " \t\n.,;:!?()[]{}<>\"/\\|@#&+=*_-", "", Parts),
    findall(Word, (member(Part, Parts), Part \== "", atom_string(Word, Part)), Words).

day(date(Y, M, D), Y, M, D).
day(datetime(Y, M, D, _, _, _), Y, M, D).

%   bound(+Side, +Value, -Test, -Choices) is nondet.
%
%   Test lets Value through, and is one of about Choices bounds that are as
%   round. The roundest come first.

bound(Side, Value, Test, Choices) :-
    distinct(Test, rounded(Value, Side, Test, Choices)).

rounded(Value, Side, Test, Choices) :-
    number(Value),
    !,
    abs(Value) < inf,
    (   round_number(Value, Side, Test, Choices)
    ;   exact(Side, Value, Test), Choices = 20000
    ).
rounded(Value, Side, Test, Choices) :-
    day(Value, Y, M, D),
    Q is (M + 2) // 3,
    member(Period-Choices, [year(Y)-6, quarter(Y, Q)-60, month(Y, M)-150, date(Y, M, D)-4000]),
    period_bounds(Period, Start, End),
    (   Side == lower -> Test = at_least(Start) ; Test = less_than(End) ).
rounded(datetime(Y, M, D, H, _, _), lower, at_least(datetime(Y, M, D, H, 0, 0)), 8000).
rounded(datetime(Y, M, D, H, _, _), upper, less_than(datetime(Y, M, D, Next, 0, 0)), 8000) :- H < 23, Next is H + 1.
rounded(time(H, _, _), lower, at_least(time(H, 0, 0)), 16).
rounded(time(H, _, _), upper, less_than(time(Next, 0, 0)), 16) :- H < 23, Next is H + 1.
rounded(Value, Side, Test, 50000) :- Value \= date(_, _, _), exact(Side, Value, Test).

exact(lower, Value, at_least(Value)).
exact(upper, Value, at_most(Value)).

round_number(Value, Side, Test, 3) :- bound_at(Side, Value, 0, Test).
round_number(Value, Side, Test, Choices) :-
    Value =\= 0,
    Exact is rationalize(Value),
    Magnitude is floor(log10(abs(Exact))),
    member(Step0-Choices, [10-8, 5-12, 1-24, 1r2-70, 1r10-300, 1r100-3000]),
    (   Magnitude >= 0 -> Step is Step0 * 10^Magnitude ; Step is Step0 rdiv 10^(-Magnitude) ),
    (   Side == lower
    ->  ( Multiple is floor(Exact rdiv Step) ; Multiple is ceiling(Exact rdiv Step) - 1 )
    ;   ( Multiple is ceiling(Exact rdiv Step) ; Multiple is floor(Exact rdiv Step) + 1 )
    ),
    Round is Multiple*Step,
    (   integer(Round) -> Bound = Round ; \+ integer(Value), Bound is float(Round) ),
    bound_at(Side, Value, Bound, Test).

bound_at(lower, Value, Bound, at_least(Bound))  :- Value >= Bound.
bound_at(lower, Value, Bound, more_than(Bound)) :- Value > Bound.
bound_at(upper, Value, Bound, at_most(Bound))   :- Value =< Bound.
bound_at(upper, Value, Bound, less_than(Bound)) :- Value < Bound.

%!  shape_cost(+Shape, +Sample, +Feature, +Bits, -Cost) is det.
%
%   Cost is that of a test of this shape, which passes the rows Bits of Sample.

shape_cost(Operator-Argument, Sample, Feature, Bits, Cost) :-
    arg(4, Feature, Type),
    feature_spread(Sample, Feature, Distinct, Occurrences),
    (   Type-Operator == number-equal, Distinct =< 2
    ->  once(share(other, equal, Share))            % a flag: "active is 0", not "active is at most 0"
    ;   once(share(Type, Operator, Share))
    ),
    argument_cost(Argument, Sample, Feature, Bits, Distinct-Occurrences, ArgumentCost),
    Cost is ArgumentCost - log(Share).

argument_cost(free, _, _, _, _, 0).
argument_cost(value, _, _, Bits, Spread, Cost) :- value_cost(Spread, Bits, Cost).
argument_cost(values(Values), Sample, Feature, _, Spread, Cost) :-
    foldl(add_value_cost(Sample, Feature, Spread), Values, 0, Ordered),
    length(Values, Count),
    % Order does not matter, and each further value halves the chance. Past a handful it is a list, not a rule.
    Cost is Ordered - lgamma(min(Count, 5) + 1) + 0.9*(Count - 2).
argument_cost([], _, _, _, _, 0).
argument_cost([Choices|More], Sample, Feature, Bits, Distinct-Occurrences, Cost) :-
    argument_cost(More, Sample, Feature, Bits, Distinct-Occurrences, Rest),
    % A column of few values has few bounds, round or not. The small term keeps the rounder one ahead.
    Cost is Rest + log(min(Choices, 4*Distinct + 1)) + 0.05*log(Choices).

add_value_cost(Sample, Feature, Spread, Value, Cost0, Cost) :-
    test_bits(Sample, Feature, equal(Value), Bits),
    value_cost(Spread, Bits, More),
    Cost is Cost0 + More.

% Half the time a person picks any value, and half the time one that they see often.
value_cost(Distinct-Occurrences, Bits, Cost) :-
    Cost is -log(0.5/(Distinct + 1) + 0.5*popcount(Bits)/(Occurrences + 1)).
