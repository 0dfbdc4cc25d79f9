:- module(cellogic_extract_sample,
          [ document_sample/4,          % +Document, +Wanted, +Extra, -Sample
            sample_lines/2,             % +Sample, -Lines
            sample_document/2,          % +Sample, -Document
            sample_numbers/2,           % +Sample, -Numbers
            sample_live/2,              % +Sample, -Mask
            sample_index/3,             % +Sample, +Number, -Index
            sample_memo/4,              % +Sample, +Key, -Value, :Goal
            test_mask/3,                % +Sample, +Test, -Mask
            items_mask/3,               % :Test, +Items, -Mask
            indexes_mask/2,             % +Indexes, -Mask
            range_mask/3,               % +First, +Last, -Mask
            mask_index/2,               % +Mask, -Index
            holds/2                     % +Test, +Text
          ]).
:- use_module(library(apply), [foldl/4]).
:- use_module(library(lists), [append/3, max_list/2, member/2, nextto/3, nth1/3]).
:- use_module(marks, []).
:- set_prolog_flag(optimise, true).

/** <module> The lines that the learner looks at, and sets of them as integers

A short document is its own sample. Of a long one, the sample has the start, the
end, and the lines around the examples. Bit N of a mask stands for line N of the
sample, so "the line above passes" is a shift, and a conjunction is one `/\`.
*/

:- meta_predicate sample_memo(+, +, -, 0), items_mask(1, +, -).

%!  document_sample(+Document, +Wanted, +Extra, -Sample) is det.
%
%   Sample holds the lines numbered in Wanted and Extra, with their neighbors.

document_sample(Document, Wanted, Extra, sample(Short, Lines, Numbers, Live, Table)) :-
    compound_name_arity(Document, _, Count),
    max_list(Wanted, Last),
    append(Wanted, Extra, Centers),
    findall(N, ( sampled_range(Count, Last, Centers, From, To), between(From, To, N), N > 0, N =< Count ), All),
    sort(All, Numbers),
    findall(Line, ( member(N, Numbers), arg(N, Document, Line) ), Lines),
    compound_name_arguments(Short, document, Lines),
    findall(Index-N, nth1(Index, Numbers, N), Indexed),
    findall(Near, ( nextto(Index-N, _-Next, Indexed), Next > N + 1, between(-3, 4, By), Near is Index + By ), Seams),
    length(Lines, Size),
    range_mask(1, Size, Whole),
    indexes_mask(Seams, Dead),          % lines beside a seam have false neighbors
    Live is Whole /\ \Dead,
    trie_new(Table).

sampled_range(_, _, _, 1, 250).
sampled_range(_, Last, _, Last, To) :- To is Last + 120.
sampled_range(Count, _, _, From, Count) :- From is Count - 40.
sampled_range(_, _, Centers, From, To) :- member(N, Centers), From is N - 10, To is N + 30.

sample_document(sample(Document, _, _, _, _), Document).
sample_lines(sample(_, Lines, _, _, _), Lines).
sample_numbers(sample(_, _, Numbers, _, _), Numbers).
sample_live(sample(_, _, _, Live, _), Live).

%!  sample_index(+Sample, +Number, -Index) is semidet.
%
%   Line Number of the document is line Index of Sample.

sample_index(sample(_, _, Numbers, _, _), Number, Index) :- once(nth1(Index, Numbers, Number)).

%!  sample_memo(+Sample, +Key, -Value, :Goal) is semidet.
%
%   Goal gives Value, and succeeds at most once for each ground Key.

sample_memo(sample(_, _, _, _, Table), Key, Value, Goal) :-
    (   trie_lookup(Table, Key, Stored)
    ->  Value = Stored
    ;   once(Goal),
        trie_update(Table, Key, Value)
    ).

%!  holds(+Test, +Text) is semidet.
%!  test_mask(+Sample, +Test, -Mask) is det.

holds(Test, Text) :- call(cellogic_extract_marks:Test, Text).

test_mask(Sample, Test, Mask) :-
    sample_lines(Sample, Lines),
    sample_memo(Sample, test(Test), Mask, items_mask(cellogic_extract_marks:Test, Lines, Mask)).

%!  items_mask(:Test, +Items, -Mask) is det.

items_mask(Test, Items, Mask) :- items_mask(Items, Test, 1, 0, Mask).

items_mask([], _, _, Mask, Mask).
items_mask([Item|Items], Test, Index, Mask0, Mask) :-
    ( call(Test, Item) -> Mask1 is Mask0 \/ 1 << Index ; Mask1 = Mask0 ),
    Next is Index + 1,
    items_mask(Items, Test, Next, Mask1, Mask).

%!  indexes_mask(+Indexes, -Mask) is det.
%!  range_mask(+First, +Last, -Mask) is det.
%!  mask_index(+Mask, -Index) is nondet.

indexes_mask(Indexes, Mask) :- foldl(with_bit, Indexes, 0, Mask).

with_bit(Index, Mask0, Mask) :- Mask is Mask0 \/ 1 << max(0, Index).

range_mask(First, Last, Mask) :- ( Last < First -> Mask = 0 ; Mask is 1 << (Last + 1) - 1 << First ).

mask_index(Mask, Index) :-
    Mask > 0,
    ( Index is lsb(Mask) ; Rest is Mask /\ (Mask - 1), mask_index(Rest, Index) ).
